"""One plain statement: the methods agree, or which are off, why, and what to do in Excel."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import localcontext

from ..base.display import CALENDAR_KINDS, rounded, shown
from ..base.messages import Message
from ..fitting.fit import WIDE, Fit
from ..formula import Name, Number, power
from ..problem.data import Variable
from ..problem.posing import Problem, centre_of
from .referee import AGREEMENT, MOST_DIGITS, MethodResult

# An offset this many times a column's range costs sums of squares half their digits or so.
_LARGE_OFFSET = 300.0
_NOTABLE_OFFSET = 3.0
_UNEVEN_WEIGHTS = 1e7
_SAFE_MAGNITUDE = 1e140


@dataclass(frozen=True)
class Verdict:
    off: tuple[str, ...]  # the methods that failed or have too few correct digits
    cause: str | None
    message: Message


def verdict_of(fit: Fit, methods: Mapping[str, MethodResult]) -> Verdict:
    applied = {name: result for name, result in methods.items() if result.status != "not_applicable"}
    off = tuple(name for name, result in applied.items() if not result.agrees)
    if not fit.converged:
        cure = next((note for note in fit.notes if note.key == "nonlinear.far_from_zero"), None)
        return Verdict(
            off, "unconverged", Message("verdict.unconverged", cure=cure or Message("verdict.give_starts"))
        )
    if not off:
        if fit.estimator == "iterative":
            agreement = Message("verdict.solver_agrees", digits=AGREEMENT)
        elif len(applied) == len(methods):
            agreement = Message("verdict.all_agree", digits=AGREEMENT)
        else:
            agreement = Message("verdict.applicable_agree", count=len(applied), digits=AGREEMENT)
        if label_misleads(fit, miss := methods["trendline"].label_miss):
            key = "verdict.label" if math.isfinite(miss or 0) else "verdict.label_overflows"
            return Verdict(
                (), "label", Message(key, agreement=agreement, miss=rounded(miss, 2, grouped=True))
            )
        return Verdict((), None, agreement)
    if off == ("solver",):
        cause = _solver_cause(fit, methods["solver"]) or _data_cause(fit) or Message("verdict.early_stop")
    else:
        cause = ("linest" in off and _digits_cause(fit)) or _data_cause(fit) or _coefficient_cause(fit)
    trusted = [
        Message("verdict.but_not_its_label") if label_misleads(fit, result.label_miss) else method_name(name)
        for name, result in applied.items()
        if result.agrees
    ]
    trust = Message("verdict.trust", methods=trusted) if trusted else Message("verdict.trust_none")
    message = Message("verdict.off", methods=[method_name(name) for name in off], cause=cause, trust=trust)
    return Verdict(off, cause.code, message)


def method_name(name: str) -> Message:
    return Message(f"methods.{name}")


def label_misleads(fit: Fit, miss: float | None) -> bool:
    """Whether retyping the label errs by more than a reader of the chart would shrug off."""
    low, high = fit.problem.y.extent
    return miss is not None and miss > 0.01 * ((high - low) or abs(high))


def _solver_cause(fit: Fit, solver: MethodResult) -> Message | None:
    problem = fit.problem
    if problem.model.solver_defaults and solver.run is not None:
        negative = [j for j in solver.run.at_bound if fit.regression.values[j] < 0]
        held = ["ln " * p.exponentiated + p.name for p in problem.parameters if p.index in negative]
        if held:
            return Message("verdict.non_negative", names=held)
        if solver.run.stop == "converged":
            return Message("verdict.loose_convergence")
    if fit.estimator == "iterative":
        return Message("verdict.early_stop" if (solver.digits or 0) >= 2 else "verdict.poor_start")
    return None


def _digits_cause(fit: Fit) -> Message | None:
    """Digits that are lost as the numbers are read cannot be won back by any formula."""
    for variable in (*fit.problem.x, fit.problem.y):
        if variable.tails is not None and _offset_ratio(variable) > 10 ** (MOST_DIGITS - AGREEMENT):
            return Message("verdict.too_many_digits", column=variable.name)
    return None


def _data_cause(fit: Fit) -> Message | None:
    """A cause in the numbers themselves, which costs every method that squares them."""
    problem = fit.problem
    for variable in (*problem.x, problem.y):
        size, order = max(map(abs, variable.extent)), 1 if variable is problem.y else problem.model.order
        if size and abs(math.log10(size)) * order > math.log10(_SAFE_MAGNITUDE):
            return Message(
                "verdict.magnitude", column=variable.name, unit=f"1E{math.floor(math.log10(size)):+d}"
            )
    if fit.redundant:
        return Message("verdict.redundant", terms=[problem.unknowns[j] for j in fit.redundant])
    if _offset_ratio(max(problem.x, key=_offset_ratio)) > _LARGE_OFFSET ** (1 / _degree(problem)):
        return _offset_cause(problem)
    if _offset_ratio(problem.y) > _LARGE_OFFSET**2 and problem.has_constant and not problem.model.logarithmic:
        return _subtract(problem.y, 1)
    return None


def _coefficient_cause(fit: Fit) -> Message:
    """Rounding is magnified both by alike terms and by a term's smallness beside y: the greater is named."""
    problem, exact = fit.problem, fit.exact
    with localcontext(WIDE):
        squares = [row[j] for j, row in enumerate(exact.gram)]
        inflation = max(variance * square for variance, square in zip(exact.variances, squares, strict=True))
        sizes = [
            (abs(exact.coefficients[p.index]) * squares[p.index].sqrt(), p.name)
            for p in problem.parameters
            if p.index is not None and exact.coefficients[p.index] and not p.exponentiated
        ]
        size, name = min(sizes, default=(0, ""))
        if size and exact.y_squares.sqrt() / size > inflation:
            return Message("verdict.small", term=name)
    if (weights := problem.weight_variable) and weights.extent[1] > _UNEVEN_WEIGHTS * weights.extent[0]:
        return Message("verdict.uneven_weights")
    if _offset_ratio(max(problem.x, key=_offset_ratio)) > _NOTABLE_OFFSET:
        return _offset_cause(problem)
    return Message("verdict.collinear" if len(problem.x) > 1 else "verdict.alike")


def _offset_cause(problem: Problem) -> Message:
    """Moving x is a cure only where the model still draws the same curves afterwards."""
    x = max(problem.x, key=_offset_ratio)
    if problem.has_constant and problem.model.family in ("log", "power"):
        return Message("verdict.narrow_logarithm", column=x.name)
    if problem.has_constant and (problem.model.family != "formula" or _is_polynomial(problem)):
        return _subtract(x, _degree(problem))
    return Message("verdict.alike")


def _is_polynomial(problem: Problem) -> bool:
    """Whether a formula's terms are the x columns, or x, x², x³… with none missing."""
    assert problem.design is not None
    terms, x = {term.tree for term in problem.design.terms}, Name("x")
    powers = {power(x, Number(float(exponent))) for exponent in range(1, len(terms) + 1)}
    return terms == powers or all(isinstance(term, Name) for term in terms)


def _degree(problem: Problem) -> int:
    return max(1, len(problem.design.terms)) if problem.design and len(problem.x) == 1 else 1


def _offset_ratio(variable: Variable) -> float:
    low, high = variable.extent
    return abs(low + high) / (high - low) if high > low else 0.0


def _subtract(variable: Variable, order: int) -> Message:
    centre = centre_of(variable, order)
    amount = rounded(centre, 15, grouped=abs(centre) >= 1e4)
    if variable.kind in CALENDAR_KINDS:
        amount = f"{rounded(centre, 15)} ({shown(centre, 'date')})"
    return Message("verdict.offset", column=variable.name, amount=amount)
