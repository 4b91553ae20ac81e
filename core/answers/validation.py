"""The figures of a calibration: limits, lack of fit, each level's recovery, and the weightings compared."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..base.arrays import Floats, finite
from ..base.distributions import f_p_value
from ..base.errors import InputError
from ..base.messages import Message
from ..base.notices import Cure, Notice
from ..fitting.estimators import fit_problem
from ..fitting.fit import Fit
from ..problem.model import WEIGHT_RULES
from ..problem.posing import pose
from .diagnostics.influence import leverages
from .inversion import back_calculated
from .limits import Limits, limits_of

DEFAULT_TOLERANCE = 15.0
MOST_STANDARDS = 20_000  # each is calculated back under each weighting


@dataclass(frozen=True)
class LackOfFit:
    f: float
    df: tuple[int, int]
    p: float
    pure_error: float  # the sum of squares within the levels


@dataclass(frozen=True)
class Level:
    """The readings at one known x. `mean`, `rsd` and `recovery` are of `found`, and NaN where undefined."""

    x: float
    rows: tuple[int | None, ...]  # in the user's file; None for a typed one
    readings: tuple[float, ...]
    found: tuple[float, ...]  # each one's back-calculated x
    mean: float
    rsd: float
    recovery: float
    below_loq: bool

    def within(self, tolerance: float) -> bool | None:
        """None for a blank, which has no recovery."""
        if self.x == 0:
            return None
        return abs(self.recovery - 100) <= tolerance and not self.rsd > tolerance

    def to_dict(self, tolerance: float) -> dict[str, object]:
        figures = {name: finite(getattr(self, name)) for name in ("x", "mean", "rsd", "recovery")}
        return figures | {"n": len(self.rows), "within": self.within(tolerance), "below_loq": self.below_loq}


@dataclass(frozen=True)
class Weighting:
    rule: str | None
    error: float  # the sum of the standards' relative errors, in per cent; NaN if there is a `reason`
    reason: Message | None = None


@dataclass(frozen=True)
class Validation:
    limits: Limits
    lack_of_fit: LackOfFit | None  # None unless some x repeats
    levels: list[Level]
    weightings: list[Weighting]  # the best first

    def to_dict(self, tolerance: float = DEFAULT_TOLERANCE) -> dict[str, object]:
        limits, lack = self.limits, self.lack_of_fit
        return {name: finite(getattr(limits, name)) for name in ("lod", "loq", "sigma")} | {
            "sigma_source": limits.source,
            "lack_of_fit": lack and {"f": finite(lack.f), "df": list(lack.df), "p": lack.p},
            "tolerance": tolerance,
            "levels": [level.to_dict(tolerance) for level in self.levels],
            "weightings": [{"weights": each.rule, "error": finite(each.error)} for each in self.weightings],
        }


def validate(fit: Fit) -> Validation:
    """The figures that a laboratory reports of a calibration in one x."""
    problem = fit.problem
    if not problem.invertible:
        raise InputError("use.inverse_one_x")
    if fit.n > MOST_STANDARDS:
        return Validation(limits_of(fit), lack_of_fit(fit), [], [])
    weightings = [_weighted(fit, rule) for rule in (None, *WEIGHT_RULES)]
    weightings.sort(key=lambda each: math.inf if each.reason else each.error)
    standards = levels(fit, problem.rows.tolist(), problem.x[0].values, problem.y.values)
    return Validation(limits_of(fit), lack_of_fit(fit), standards, weightings)


@np.errstate(all="ignore")
def lack_of_fit(fit: Fit) -> LackOfFit | None:
    """The misses of the levels' means against the scatter within the levels, which no curve can remove."""
    problem = fit.problem
    which = np.unique(problem.x[0].values, return_inverse=True)[1]
    weights = np.ones(fit.n) if problem.weights is None else problem.weights
    residuals, totals = fit.residuals / (fit.residual_sd or 1), np.bincount(which, weights)
    means = np.bincount(which, weights * residuals) / totals
    lack, pure = totals @ means**2, weights @ (residuals - means[which]) ** 2
    # A series pays only its share of the parameters that others help to fix.
    spent = round(leverages(fit).sum()) if fit.shared else fit.regression.rank
    df = len(means) - spent, fit.n - len(means)
    if min(df) < 1 or not pure > 1e-20 * lack:
        return None
    f = float(lack / df[0] / (pure / df[1]))
    return LackOfFit(f, df, f_p_value(f, *df), float(pure * np.square(fit.residual_sd or 1)))


def controls(fit: Fit, typed: Sequence[tuple[float, float]] = ()) -> list[Level]:
    """QC samples, typed or in rows marked so, read against a curve that they had no part in."""
    data, indices = fit.problem.data, fit.problem.controls
    if not (fit.problem.invertible and len(typed) + len(indices)):
        return []
    x, y = np.array([*typed, *zip(data.x[0].values[indices], data.y.values[indices], strict=True)]).T
    return levels(fit, [None] * len(typed) + data.rows[indices].tolist(), x, y)


def control_notices(fit: Fit) -> list[Notice]:
    if not len(fit.problem.controls):
        return []
    rows = fit.problem.data.rows[fit.problem.controls].tolist()
    return [
        Notice("lab.controls_apart", Cure("lab.fit_controls", fit_controls=True), level="remark", rows=rows)
    ]


@np.errstate(all="ignore")
def levels(fit: Fit, rows: Sequence[int | None], x: Floats, y: Floats) -> list[Level]:
    back, loq, order = back_calculated(fit, x, y), limits_of(fit).loq, np.argsort(x, kind="stable")
    known, firsts = np.unique(x[order], return_index=True)
    return [
        Level(
            float(level),
            tuple(rows[place] for place in places.tolist()),
            tuple(y[places].tolist()),
            tuple(back[places].tolist()),
            float(back[places].mean()),
            *_percentages(level, back[places]),
            bool(level and back[places].mean() < loq),
        )
        for level, places in zip(known, np.split(order, firsts[1:]), strict=True)
    ]


def _percentages(known: float, found: Floats) -> tuple[float, float]:
    if known == 0:
        return math.nan, math.nan
    rsd = 100 * found.std(ddof=1) / abs(found.mean()) if len(found) > 1 else math.nan
    return float(rsd), float(100 * found.mean() / known)


@np.errstate(all="ignore")
def _weighted(fit: Fit, rule: str | None) -> Weighting:
    problem = fit.problem
    if problem.weight_column is not None or problem.model.weight_rule != rule:
        data, model = (
            replace(problem.data, weights=None),
            replace(problem.model, weight_rule=rule, sigma=False),
        )
        try:
            fit = fit_problem(pose(data, model, problem.left_out))
        except InputError as error:
            zero = error.message.key == "input.bad_weight"
            return Weighting(rule, math.nan, Message("lab.no_weight_at_zero") if zero else error.message)
    x, y = problem.x[0].values, problem.y.values
    errors = np.abs(back_calculated(fit, x[x != 0], y[x != 0]) / x[x != 0] - 1)
    if unread := int(np.isnan(errors).sum()):
        return Weighting(rule, math.nan, Message("lab.standards_unread", count=unread))
    return Weighting(rule, float(100 * errors.sum()))
