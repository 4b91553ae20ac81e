"""Right ranges, but another result: mismatched divisors, lost digits, Solver, and numbers left behind."""

import numpy as np

from ....base.display import rounded
from ....base.errors import InputError
from ....base.messages import Message
from ....fitting.fit import Fit
from ....methods.verdict import label_misleads
from ...matching import best_match
from ...parsing import parse
from ...rounding import fitted_with, harmless_miss, miss_with, printed_label
from ...sheet import Sheet, Trial
from ..book.library import COVARIANCES, DEVIATIONS, VARIANCES
from ..book.tree import Node, call, fixed
from ..find.by_hand import covariance_parts
from ..finding import Correction, Difference, Finding, Level
from ..regression import Regression, Use
from .corrections import (
    formula_for,
    formula_text,
    in_cell,
    in_cells,
    in_fitted_values,
    linest_of,
    worst,
)

_AGREEMENT = 1e-6
_SLIGHT = 0.005
_SOLVER_DOUBT, _SOLVER_MISTAKE = 0.001, 0.05  # shares by which the sum of squares is above its least


def divisors(regression: Regression) -> Finding | None:
    fit = regression.fit
    mismatches = {use: code for use in regression.uses if (code := _mismatch(regression, use))}
    if not (fit and mismatches):
        return None
    code = next(iter(mismatches.values()))

    def by_slope(use: Use) -> Node:
        return use.with_call(fixed(call("SLOPE", use.y, use.x), use.place))

    correction = in_cells(regression.book, [use for use in mismatches if mismatches[use] == code], by_slope)
    level: Level = "mistake" if 1 / fit.n >= _SLIGHT else "note"
    return Finding("covar_by_var", level, regression, Message(f"mistakes.{code}"), correction or Correction())


def _mismatch(regression: Regression, use: Use) -> str | None:
    if not (use.call and use.call.function == "/" and regression.fit):
        return None
    parts = covariance_parts(regression.book, use.call, use.place)
    assert parts is not None
    above, below = COVARIANCES[parts[0].function], (VARIANCES | DEVIATIONS)[parts[1].function]
    stored, slope = regression.book.value(use.place), regression.fit.coefficients[1] or 0.0
    # The formula may go on to multiply by n/(n−1).
    if above == below or (isinstance(stored, float) and np.isclose(stored, slope, _AGREEMENT, 0)):
        return None
    return "covar_by_var" if above < below else "covar_by_varp"


def stored_results(regression: Regression) -> Finding | None:
    """Whether the cells hold what their ranges give now."""
    if regression.kind == "solver":
        return _solver(regression)
    if regression.chart:
        return _label(regression)
    if regression.stored:
        return _coefficients(regression)
    ends = {use.place: use for use in (regression.uses[0], regression.uses[-1])}
    difference = worst([in_cell(regression.book, place, use.formula) for place, use in ends.items()])
    if not (difference and isinstance(difference.value, float) and difference.value):
        return None
    # A result that should be 0 is all rounding.
    noise = 1e-9 * float(np.nanmax(np.abs(regression.y.numbers), initial=0))
    if difference.size < 1e-4 or abs(difference.value - difference.right) < noise:
        return None
    if (
        not regression.fit
        or regression.fit.redundant
        or _rounding_of(regression.fit, regression) > _AGREEMENT
    ):
        return None
    return Finding("stale", "doubt", regression, Message("audit.not_recalculated"), Correction(difference))


def _coefficients(regression: Regression) -> Finding | None:
    fit, stored = regression.fit, list(regression.stored.values())
    if not fit or fit.redundant or len(stored) != len(fit.terms) or None in fit.coefficients:
        return None
    differences = [
        Difference(Message("audit.of_cell", cell=place.address), value, right or 0.0)
        for (place, value), right, error in zip(
            regression.stored.items(), fit.coefficients, fit.standard_errors, strict=True
        )
        if right and abs(value - right) > _AGREEMENT * (error or 0)
    ]
    difference = worst(differences[1:] if regression.stale and fit.problem.is_line else []) or worst(
        differences
    )
    miss = miss_with(fit, stored)
    if not difference or difference.size < _AGREEMENT or (fit.perfect and miss < 1e-9 * harmless_miss(fit)):
        return None
    fix = formula_text(linest_of(regression), regression.place) if regression.weights is None else None
    correction = Correction(difference, fix)
    harmless = miss <= harmless_miss(fit) and difference.size < _SLIGHT
    if regression.kind == "toolpak":
        cause = Message("audit.stale_report", y=regression.address("y"), x=regression.address("x"))
        return Finding("stale", "note" if harmless else "doubt", regression, cause, correction)
    if 1000 * _rounding_of(fit, regression) < min(difference.size, 1):
        return Finding(
            "stale", "doubt", regression, Message("audit.not_recalculated"), Correction(difference)
        )
    level: Level = "note" if harmless else "doubt" if miss <= harmless_miss(fit) else "mistake"
    by_matrices = _is_by_matrices(regression)
    cause = Message("audit.digits_in_matrices" if by_matrices else "audit.digits_in_linest")
    return Finding(
        "digits_lost", level, regression, cause, correction if by_matrices else Correction(difference)
    )


def _is_by_matrices(regression: Regression) -> bool:
    return any(use.call and use.call.function == "MMULT" for use in regression.uses)


def _rounding_of(fit: Fit, regression: Regression) -> float:
    """The relative error that float arithmetic may leave. The normal equations square it."""
    constant = [np.ones(fit.n)] if fit.problem.has_constant else []
    design = np.array([*constant, *fit.problem.columns]).T
    condition = np.linalg.cond(design / np.maximum(np.abs(design).max(axis=0), 1e-300))
    return float(np.finfo(float).eps * min(condition, 1e100) ** (2 if _is_by_matrices(regression) else 1))


def _label(regression: Regression) -> Finding | None:
    chart, fit = regression.chart, regression.fit
    if not (chart and fit and chart.shows_equation) or None in fit.coefficients:
        return None
    fix = formula_text(linest_of(regression), regression.place)
    if chart.label:
        try:
            claims = [claim for claim in parse(chart.label)[0] if claim.model == regression.model.name]
        except InputError:
            return None
        trial = Trial.of(Sheet.of(fit), fit)
        matches = [match for claim in claims if (match := best_match(claim, trial))]
        if not matches or any(match.holds for match in matches):
            return None
        difference = in_fitted_values(fitted_with(fit, matches[0].typed.tolist()[-len(fit.terms) :]), fit)
        cause = Message("audit.stale_label", label=chart.label.partition("\n")[0])
        return Finding("stale", "doubt", regression, cause, Correction(difference, fix))
    label, printed = printed_label(fit)
    if chart.formatted or not label_misleads(fit, miss_with(fit, printed)):
        return None
    correction = Correction(in_fitted_values(fitted_with(fit, printed), fit), fix)
    return Finding("rounded", "note", regression, Message("audit.rounded_label", label=label), correction)


def _solver(regression: Regression) -> Finding | None:
    fit, stored = regression.fit, list(regression.stored.values())
    if not (fit and fit.converged) or fit.sse is None or None in fit.coefficients:
        return None
    with np.errstate(all="ignore"):
        squares = np.square(fit.problem.y.values - fitted_with(fit, stored))
        sse = float(np.sum(squares if fit.problem.weights is None else squares * fit.problem.weights))
    # Where the fit is near perfect, any stop leaves a large share of next to nothing.
    excess = (sse - fit.sse) / (fit.sse + 1e-6 * float(fit.regression.y_variation) or 1)
    if not _SOLVER_DOUBT < excess < np.inf:
        return None
    best = dict(zip(regression.stored, fit.coefficients, strict=True))
    held = [
        place
        for place, value in regression.stored.items()
        if regression.non_negative and (right := best[place] or 0) < 0 <= value < -_AGREEMENT * right
    ]
    # Slopes of several x columns, such as the effects of advertising, are often kept from going negative.
    only_the_constant = fit.problem.has_constant and held == list(best)[:1]
    meant = bool(held) and len(fit.problem.x) > 1 and not only_the_constant
    never_run = not any(stored)
    level: Level = "mistake" if (excess > _SOLVER_MISTAKE or held) and not (meant or never_run) else "doubt"
    values = [
        Message("audit.cell_is", cell=place.address, value=rounded(value, 10))
        for place, value in best.items()
    ]
    cause = Message("mistakes.non_negative" if held else "audit.solver_stopped")
    cause = Message("audit.both", first=cause, second=Message("audit.best_values", values=values))
    difference = Difference(Message("audit.of_squares"), sse, fit.sse)
    return Finding("solver_short", level, regression, cause, Correction(difference, formula_for(regression)))


def hidden_rows(regression: Regression) -> Finding | None:
    if not (regression.chart and (regression.hidden & ~np.isnan(regression.y.numbers.ravel())).any()):
        return None
    cause = Message("audit.hidden", count=int(regression.hidden.sum()))
    return Finding("hidden_rows", "note", regression, cause, Correction())
