"""How well the model would have forecast the last periods, had it not seen them."""

from dataclasses import dataclass

import numpy as np

from ..base.arrays import Floats, Mask, finite
from ..base.errors import InputError
from ..fitting.estimators import fit_problem
from ..fitting.fit import Fit
from ..problem.groups import arrays_of
from ..problem.model import Model
from ..problem.posing import Problem, pose


@dataclass(frozen=True)
class Miss:
    mean_error: float  # the mean of |y − forecast|
    share: float  # that over the mean of |y|, which unlike a mean of percentages survives a y of 0

    def to_dict(self) -> dict[str, object]:
        return {"mean_error": finite(self.mean_error), "share": finite(self.share)}


@dataclass(frozen=True)
class HeldOut:
    periods: int
    model: Miss
    line: Miss | None  # None where the model is the plain line itself

    def to_dict(self) -> dict[str, object]:
        return {
            "periods": self.periods,
            "model": self.model.to_dict(),
            "line": self.line and self.line.to_dict(),
        }


def held_out(fit: Fit, ahead: int = 0) -> HeldOut | None:
    """Of a whole round of the seasons, else of `ahead` periods. None where too few rows would be left."""
    problem, seasons = fit.problem, fit.problem.seasons
    if len(problem.x) > 1:
        return None
    periods = np.unique(problem.x[0].values)
    count = min(ahead, len(periods) // 4)
    if seasons:
        levels = seasons.levels_at(periods)
        changes = np.flatnonzero(levels[1:] != levels[:-1]) + 1
        count = len(periods) - changes[-len(seasons.levels)] if len(changes) >= len(seasons.levels) else 0
    if not count:
        return None
    last = problem.x[0].values >= periods[-count]
    try:
        model = _miss(problem, problem.model, last)
        line = None if problem.is_line and problem.has_constant else _miss(problem, Model(), last)
    except InputError:
        return None
    return None if model is None else HeldOut(int(count), model, line)


@np.errstate(all="ignore")
def _miss(problem: Problem, model: Model, last: Mask) -> Miss | None:
    x, y = problem.x[0], problem.y
    earlier = problem.used.copy()
    earlier[problem.used] = ~last
    fit = fit_problem(pose(arrays_of(problem.data, earlier), model))
    if fit.redundant or ((seasons := fit.problem.seasons) and seasons.unseen(x.values[last]).any()):
        return None
    misses: Floats = np.abs(y.values[last] - fit.curve.at([x.values[last]]))
    return Miss(float(misses.mean()), float(misses.sum() / np.abs(y.values[last]).sum()))
