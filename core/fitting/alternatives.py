"""Other curves for the same rows, all measured on one scale: the error in y itself."""

from dataclasses import dataclass, replace
from decimal import Decimal, localcontext

from ..base.errors import InputError
from ..base.messages import Message
from ..problem.centres import direct_formula
from ..problem.model import Model
from ..problem.posing import Problem, pose
from .estimators import fit_problem
from .fit import Fit
from .wide import WIDE, real, sum_of_squares

TRENDLINE_TYPES = ("linear", "poly2", "poly3", "exp", "log", "power")
# Fitting y itself is worth showing when it cuts the typical error by this share.
_WORTHWHILE_GAIN = 0.05


@dataclass(frozen=True)
class Alternative:
    model: str
    fit: Fit | None = None
    error: float | None = None
    reason: Message | None = None  # why there is no fit


def error_in_y(fit: Fit) -> float | None:
    """The residual standard deviation, taken in y's own units whatever scale was fitted."""
    if not fit.curve.logarithmic or not fit.residual_sd:
        return fit.residual_sd
    problem = fit.problem
    squares = sum_of_squares(problem.y.values - fit.curve.at(problem.x_values), problem.weights)
    with localcontext(WIDE):
        return real((squares / Decimal(fit.df)).sqrt())


def trendline_types(problem: Problem) -> list[Alternative]:
    names = (
        [*TRENDLINE_TYPES, problem.model.name] if problem.model.family == "polynomial" else [*TRENDLINE_TYPES]
    )
    return [_tried(problem, name) for name in dict.fromkeys(names)]


def direct_fit(fit: Fit) -> Alternative | None:
    """For a fit on logarithms: the same curve fitted on y itself, if that differs enough to matter."""
    on_logarithms = error_in_y(fit) if fit.curve.logarithmic else None
    if not on_logarithms:
        return None
    direct = _tried(fit.problem, direct_formula(fit.problem.model, fit.problem.x[0]))
    better = direct.error is not None and direct.error < (1 - _WORTHWHILE_GAIN) * on_logarithms
    return direct if better and direct.fit and direct.fit.converged else None


def with_rows_back(problem: Problem) -> Fit | None:
    """The fit before the user left rows out; None if those rows allow none."""
    try:
        return fit_problem(pose(problem.data, problem.model))
    except InputError:
        return None


def _tried(problem: Problem, name: str) -> Alternative:
    try:
        model = Model(
            name,
            weight_rule=problem.model.weight_rule,
            sigma=problem.model.sigma,
            season=problem.model.season,
        )
        fit = fit_problem(pose(problem.data, model, problem.left_out))
    except InputError as error:
        return Alternative(name, reason=error.message)
    return Alternative(name, fit, error_in_y(fit))


def on_plain_x(fit: Fit) -> Fit:
    """The same curve, with nothing subtracted from x."""
    problem = fit.problem
    return fit_problem(pose(problem.data, replace(problem.model, subtract={}), problem.left_out))
