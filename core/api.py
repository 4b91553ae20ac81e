"""The Python interface: arrays in, results out."""

import math
from collections.abc import Callable, Collection, Mapping
from typing import TYPE_CHECKING, Any, BinaryIO, TypedDict, Unpack

import numpy as np
from numpy.typing import ArrayLike

from .analysis.choices import Analysis, Named
from .analysis.results import Results, run_on_columns
from .answers.inversion import Inverses, checked_readings, invert_at
from .answers.prediction import Predictions, checked_weight, predict_at
from .base.arrays import Floats
from .base.display import in_full
from .base.errors import InputError
from .fitting.each import Fits
from .fitting.estimators import fit_problem
from .fitting.fit import Fit
from .problem.data import Data
from .problem.groups import groups_by
from .problem.intake import data_of, variable_of, variables_of
from .problem.model import WEIGHT_RULES
from .problem.posing import pose

if TYPE_CHECKING:
    from pathlib import Path

    from .mistakes.audit import Audit


class Settings(TypedDict, total=False):
    intercept_at: float | None
    bounds: Mapping[str, tuple[float | None, float | None]]  # None for an open end
    fixed: Mapping[str, float]
    solver_defaults: bool
    sigma: ArrayLike | None  # each y's known standard deviation, in place of weights
    season: str | None  # "month", "quarter" or "weekday", where x holds dates
    exclude: Collection[int]  # row numbers: the file's for a frame from `read`, else from 1


def fit(
    x: ArrayLike,
    y: ArrayLike,
    model: str = "linear",
    intercept: bool = True,
    weights: ArrayLike | str | None = None,
    start: Mapping[str, float] | None = None,
    **settings: Unpack[Settings],
) -> Fit:
    """The least-squares fit of the numbers as typed. A row with a NaN or None is left out."""
    data, analysis = _given(x, y, model, intercept, weights, start, settings)
    return fit_problem(pose(data, analysis.checked_model(), analysis.exclude))


def compare(
    x: ArrayLike,
    y: ArrayLike,
    model: str = "linear",
    intercept: bool = True,
    weights: ArrayLike | str | None = None,
    start: Mapping[str, float] | None = None,
    **settings: Unpack[Settings],
) -> Results:
    """The fit, and the six Excel methods judged against it."""
    return run_on_columns(*_given(x, y, model, intercept, weights, start, settings))


def fit_each(
    x: ArrayLike,
    y: ArrayLike,
    by: ArrayLike,
    model: str = "linear",
    intercept: bool = True,
    weights: ArrayLike | str | None = None,
    start: Mapping[str, float] | None = None,
    *,
    share: str | Collection[str] = (),
    **settings: Unpack[Settings],
) -> Fits:
    """A fit for each value of `by`, in order of first appearance. `share` names what is the same for all."""
    data, analysis = _given(x, y, model, intercept, weights, start, settings)
    shared = [share] if isinstance(share, str) else list(share)
    return Fits(groups_by(data, by), analysis.checked_model(), analysis.exclude, shared)


def predict(fit: Fit, x: ArrayLike, confidence: float = 0.95, weight: ArrayLike | None = None) -> Predictions:
    """y at new x, with its intervals. `x` is shaped as for the fit; a DataFrame's columns match by name."""
    given, wanted = variables_of(x, "x"), [variable.name for variable in fit.problem.x]
    by_name = {variable.name: variable.values for variable in given}
    if len(set(wanted)) == len(wanted) and by_name.keys() >= set(wanted) and hasattr(x, "columns"):
        columns = [by_name[name] for name in wanted]
    else:
        columns = [variable.values for variable in given]
    fit.problem.data.check_points(columns)
    return predict_at(fit, columns, confidence, _new_weights(weight, len(columns[0])))


def invert(
    fit: Fit, y: ArrayLike, confidence: float = 0.95, readings: int = 1, weight: ArrayLike | None = None
) -> Inverses:
    """The x at which the curve reaches each y, with its interval for the mean of `readings` readings."""
    values = variable_of(y, "y").values
    return invert_at(fit, values, confidence, checked_readings(readings), _new_weights(weight, len(values)))


def check(workbook: "str | Path | bytes | BinaryIO") -> "Audit":
    """Every regression in an XLSX or XLSM workbook, refitted exactly, and what is wrong with them."""
    from .mistakes.audit import audit_workbook
    from .reading.reader import bytes_of

    return audit_workbook(bytes_of(workbook))


def _new_weights(weight: ArrayLike | None, count: int) -> Floats | None:
    """One for all the new points, or one for each."""
    if weight is None:
        return None
    weights = variable_of(weight, "weight").values
    if len(weights) not in (1, count):
        raise InputError("use.weight_count", count=count, given=len(weights))
    for extreme in (weights.min(initial=1), weights.max(initial=1)):
        checked_weight(float(extreme))
    return weights


def _given(
    x: ArrayLike,
    y: ArrayLike,
    model: str,
    intercept: bool,
    weights: ArrayLike | str | None,
    start: Mapping[str, float] | None,
    settings: Settings,
) -> tuple[Data, Analysis]:
    if unknown := settings.keys() - Settings.__optional_keys__:
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    rule, sigma = weights if isinstance(weights, str) else None, settings.get("sigma")
    if sigma is not None and weights is not None:
        raise InputError("lab.sigma_and_weights")
    if sigma is not None:
        weights = np.full(len(variable_of(y, "y").values), sigma) if isinstance(sigma, float | int) else sigma
    intercept_at = settings.get("intercept_at")
    analysis = Analysis(
        model=str(model),
        intercept=bool(intercept),
        intercept_at=None if intercept_at is None else str(intercept_at),
        weights=rule,
        sigma=None if sigma is None else "σ",
        start=_by_parameter(start, _number, 'start={"b": 0.5}'),
        bounds=_by_parameter(settings.get("bounds"), _ends, 'bounds={"b": (0, None)}'),
        fixed=_by_parameter(settings.get("fixed"), _number, 'fixed={"b": 0.5}'),
        solver_defaults=bool(settings.get("solver_defaults", False)),
        season=settings.get("season"),
        exclude=frozenset(settings.get("exclude", ())),
    )
    if rule is not None and analysis.weight_rule is None:
        raise InputError("input.unknown_weight_rule", rule=rule, rules=list(WEIGHT_RULES))
    return data_of(x, y, None if rule else weights), analysis


def _by_parameter(given: Any, spell: Callable[[Any], str], example: str) -> Named:
    try:
        return () if given is None else tuple((str(name), spell(value)) for name, value in given.items())
    except (AttributeError, TypeError, ValueError):
        raise InputError("input.bad_setting", text=str(given), example=example) from None


def _number(value: float) -> str:
    return in_full(float(value))


def _ends(bounds: tuple[float | None, float | None]) -> str:
    ends = zip(bounds, (-math.inf, math.inf), strict=True)
    return ":".join("" if end is None or end == open_end else _number(end) for end, open_end in ends)
