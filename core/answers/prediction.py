"""y for new x, with the confidence interval of the curve and the prediction interval of one reading."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..base.arrays import Floats, Mask, finite
from ..base.distributions import checked_level
from ..base.errors import InputError
from ..fitting.fit import Fit
from ..formula import Name
from ..problem.model import WEIGHT, x_symbols
from ..problem.posing import Problem, on_rows

Interval = tuple[float, float]


@dataclass(frozen=True, eq=False)
class Predictions:
    """One entry a point. What is undefined is NaN; an interval is a pair of arrays, low and high."""

    x: Sequence[Floats]
    y: Floats
    ci: tuple[Floats, Floats]
    pi: tuple[Floats, Floats]
    outside: Mask  # of the data's range
    weights: Floats  # of a new reading there

    def __len__(self) -> int:
        return len(self.y)

    def to_dicts(self) -> list[dict[str, object]]:
        ci, pi = (zip(low.tolist(), high.tolist(), strict=True) for low, high in (self.ci, self.pi))
        points = zip(np.array(self.x).T.tolist(), self.y.tolist(), ci, pi, self.outside.tolist(), strict=True)
        return [
            {
                "x": list(map(finite, x)),
                "y": finite(y),
                "ci": bounded(curve),
                "pi": bounded(reading),
                "outside": outside,
            }
            for x, y, curve, reading, outside in points
        ]


@np.errstate(all="ignore")
def predict_at(
    fit: Fit, x: Sequence[Floats], confidence: float = 0.95, weights: float | Floats | None = None
) -> Predictions:
    """`weights` are the new points' own, or their σ, which a fit with such a column needs for `pi`."""
    mean, spread = fit.curve.mean_at(x), fit.curve.spread(x)
    if seasons := fit.problem.seasons:
        mean = np.where(seasons.unseen(x[0]), np.nan, mean)
    on_y_scale = np.exp if fit.curve.logarithmic else np.asarray
    y = on_y_scale(mean)
    half_width = unit_half_width(fit, confidence)
    of_curve = half_width * spread
    weights = new_weights(fit.problem, x, y, weights)
    of_reading = half_width * np.hypot(spread, weights**-0.5)
    return Predictions(
        x,
        y,
        (on_y_scale(mean - of_curve), on_y_scale(mean + of_curve)),
        (on_y_scale(mean - of_reading), on_y_scale(mean + of_reading)),
        outside_range(fit.problem, x),
        weights,
    )


def unit_half_width(fit: Fit, confidence: float) -> float:
    """t × σ, the half-width for a spread of 1; NaN when no rows are left to estimate σ from."""
    checked_level(confidence)
    return math.nan if fit.scale is None else fit.critical_value(confidence) * fit.scale


def checked_weight(weight: float) -> float:
    if not 0 < weight < math.inf:
        raise InputError("use.bad_new_weight", weight=float(weight))
    return weight


def new_weights(problem: Problem, x: Sequence[Floats], y: Floats, given: float | Floats | None) -> Floats:
    """The weight of a new reading at each point; NaN where it has none that can be used."""
    if problem.weights is None:
        return np.ones(len(y))
    given = np.broadcast_to(math.nan if given is None else given, len(y))
    values = {
        **dict(zip(x_symbols(len(x)), x, strict=True)),
        "y": y,
        WEIGHT: np.where(given > 0, given, np.nan),
    }
    weights = on_rows(problem.weight_tree or Name(WEIGHT), values, len(y))
    return np.where((weights > 0) & (weights < np.inf), weights, np.nan)


def outside_range(problem: Problem, x: Sequence[Floats]) -> Mask:
    beyond = [(values < v.extent[0]) | (values > v.extent[1]) for values, v in zip(x, problem.x, strict=True)]
    return np.asarray(np.any(beyond, axis=0))


def bounded(interval: Interval) -> list[float] | None:
    return list(interval) if all(map(math.isfinite, interval)) else None
