"""One plain statement: the methods agree, or which are off, why, and what to do in Excel."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from decimal import localcontext
from typing import NamedTuple

from ..base.display import rounded
from ..base.messages import Message
from ..base.notices import Cure, Notice
from ..fitting.fit import Fit
from ..fitting.wide import WIDE
from ..formula import Name, Number, power
from ..problem.centres import centre_of
from ..problem.data import Variable
from ..problem.posing import Problem
from . import cures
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
    message: Notice


class _Cause(NamedTuple):
    message: Message
    remedies: Iterable[cures.Remedy] = ()


def verdict_of(fit: Fit, methods: Mapping[str, MethodResult]) -> Verdict:
    applied = {name: result for name, result in methods.items() if result.status != "not_applicable"}
    off = cures.off_among(methods.items())
    if not fit.converged:
        advice = next((note for note in fit.notes if note.key == "nonlinear.far_from_zero"), None)
        notice = Notice("verdict.unconverged", cure=advice or Message("verdict.give_starts"))
        return Verdict(off, "unconverged", notice)
    if not off:
        return _agreement(fit, methods, len(applied))
    if off == ("solver",):
        cause = (
            _solver_cause(fit, methods["solver"]) or _data_cause(fit) or _Cause(Message("verdict.early_stop"))
        )
    else:
        cause = ("linest" in off and _digits_cause(fit)) or _data_cause(fit) or _coefficient_cause(fit)
    advice, cure = _advice(fit, cause, off)
    trusted = [
        Message("verdict.but_not_its_label") if label_misleads(fit, result.label_miss) else method_name(name)
        for name, result in applied.items()
        if result.agrees
    ]
    notice = Notice(
        "verdict.off" if advice else "verdict.off_for_good",
        *filter(None, [cure]),
        methods=[method_name(name) for name in off],
        cause=cause.message,
        advice=advice,
        trust=Message("verdict.trust", methods=trusted) if trusted else Message("verdict.trust_none"),
    )
    return Verdict(off, cause.message.code, notice)


def method_name(name: str) -> Message:
    return Message(f"methods.{name}")


def label_misleads(fit: Fit, miss: float | None) -> bool:
    """Whether retyping the label errs by more than a reader of the chart would shrug off."""
    low, high = fit.problem.y.extent
    return miss is not None and miss > 0.01 * ((high - low) or abs(high))


def _agreement(fit: Fit, methods: Mapping[str, MethodResult], applied: int) -> Verdict:
    key = "verdict.all_agree" if applied == len(methods) else "verdict.applicable_agree"
    key = "verdict.solver_agrees" if fit.estimator == "iterative" else key
    agreement = Notice(key, level="remark", count=applied, digits=AGREEMENT)
    if not label_misleads(fit, miss := methods["trendline"].label_miss):
        return Verdict((), None, agreement)
    key = "verdict.label" if math.isfinite(miss or 0) else "verdict.label_overflows"
    return Verdict((), "label", Notice(key, agreement=agreement, miss=rounded(miss, 2, grouped=True)))


def _advice(fit: Fit, cause: _Cause, off: tuple[str, ...]) -> tuple[Message | None, Cure | None]:
    found = cures.best_of(cause.remedies, off)
    if not found and off == ("solver",):
        if fit.problem.model.formula is None:  # only a formula takes starting values here
            return (Message("verdict.start_as_in_steps") if cures.reaching_start(fit) else None), None
        found = cures.best_of(cures.starting_near(fit), off)
    if not found:
        return None, None
    remedy, left = found
    partly = Message("verdict.partly", advice=remedy.advice, methods=[method_name(name) for name in left])
    return partly if left else remedy.advice, remedy.cure


def _solver_cause(fit: Fit, solver: MethodResult) -> _Cause | None:
    problem = fit.problem
    if problem.model.solver_defaults and solver.run is not None:
        negative = [j for j in solver.run.at_bound if fit.regression.values[j] < 0]
        held = [
            f"ln {p.name}" if p.exponentiated else p.name for p in problem.parameters if p.index in negative
        ]
        if held:
            remedies = cures.changing_options(problem, Message("verdict.allow_negative"))
            return _Cause(Message("verdict.non_negative", names=held), remedies)
        if solver.run.stop == "converged":
            remedies = cures.changing_options(problem, Message("verdict.tighten"))
            return _Cause(Message("verdict.loose_convergence"), remedies)
    if fit.estimator == "iterative":
        return _Cause(Message("verdict.early_stop" if (solver.digits or 0) >= 2 else "verdict.poor_start"))
    return None


def _digits_cause(fit: Fit) -> _Cause | None:
    """Digits that are lost as the numbers are read cannot be won back by any formula."""
    problem = fit.problem
    for variable in (*problem.x, problem.y):
        if variable.tails is not None and _offset_ratio(variable) > 10 ** (MOST_DIGITS - AGREEMENT):
            message = Message("verdict.too_many_digits", column=variable.name)
            return _Cause(message, cures.subtracting_in_sheet(problem, variable))
    return None


def _data_cause(fit: Fit) -> _Cause | None:
    """A cause in the numbers themselves, which costs every method that squares them."""
    problem = fit.problem
    for variable in (*problem.x, problem.y):
        size, order = max(map(abs, variable.extent)), 1 if variable is problem.y else problem.model.order
        if size and abs(math.log10(size)) * order > math.log10(_SAFE_MAGNITUDE):
            unit = float(f"1e{math.floor(math.log10(size))}")
            return _Cause(
                Message("verdict.magnitude", column=variable.name), cures.dividing(problem, variable, unit)
            )
    if fit.redundant:
        message = Message("verdict.redundant", terms=[problem.unknowns[j] for j in fit.redundant])
        return _Cause(message, cures.dropping(problem, fit.redundant))
    if _far_columns(problem, _LARGE_OFFSET ** (1 / _degree(problem))):
        return _offset_cause(problem)
    if _offset_ratio(problem.y) > _LARGE_OFFSET**2 and problem.has_constant and not problem.model.logarithmic:
        message = Message("verdict.offset", columns=[Message("verdict.quoted", name=problem.y.name)])
        return _Cause(message, cures.subtracting_in_sheet(problem, problem.y))
    return None


def _coefficient_cause(fit: Fit) -> _Cause:
    """Rounding is magnified both by alike terms and by a term's smallness beside y: the greater is named."""
    problem, exact = fit.problem, fit.exact
    with localcontext(WIDE):
        squares = [row[j] for j, row in enumerate(exact.gram)]
        inflations = [variance * square for variance, square in zip(exact.variances, squares, strict=True)]
        sizes = [
            (abs(exact.coefficients[p.index]) * squares[p.index].sqrt(), p.name)
            for p in problem.parameters
            if p.index is not None and exact.coefficients[p.index] and not p.exponentiated
        ]
        size, name = min(sizes, default=(0, ""))
        if size and exact.y_squares.sqrt() / size > max(inflations):
            return _Cause(Message("verdict.small", term=name))
    if (weights := problem.weight_variable) and weights.extent[1] > _UNEVEN_WEIGHTS * weights.extent[0]:
        return _Cause(Message("verdict.uneven_weights"))
    if _far_columns(problem, _NOTABLE_OFFSET):
        return _offset_cause(problem)
    if len(problem.x) == 1:
        return _Cause(Message("verdict.alike"))
    return _Cause(Message("verdict.collinear"), cures.dropping(problem, [inflations.index(max(inflations))]))


def _offset_cause(problem: Problem) -> _Cause:
    """Moving x is a cure only where the model still draws the same curves afterwards."""
    columns = _far_columns(problem, _NOTABLE_OFFSET) or [max(problem.x, key=_offset_ratio)]
    if problem.has_constant and problem.model.family in ("log", "power"):
        remedies = cures.dividing(problem, columns[0], centre_of(columns[0]))
        return _Cause(Message("verdict.narrow_logarithm", column=columns[0].name), remedies)
    if problem.has_constant and (problem.model.family != "formula" or _is_polynomial(problem)):
        message = Message("verdict.offset", columns=[Message("verdict.quoted", name=x.name) for x in columns])
        return _Cause(message, cures.subtracting_from_x(problem, columns, _degree(problem)))
    return _Cause(Message("verdict.alike"))


def _is_polynomial(problem: Problem) -> bool:
    """Whether a formula's terms are the x columns, or x, x², x³… with none missing."""
    assert problem.design is not None
    terms, x = {term.tree for term in problem.design.terms}, Name("x")
    powers = {power(x, Number(float(exponent))) for exponent in range(1, len(terms) + 1)}
    return terms == powers or all(isinstance(term, Name) for term in terms)


def _degree(problem: Problem) -> int:
    return max(1, len(problem.design.terms)) if problem.design and len(problem.x) == 1 else 1


def _far_columns(problem: Problem, ratio: float) -> list[Variable]:
    return [x for x in problem.x if _offset_ratio(x, problem.subtracted.get(x.name, 0.0)) > ratio]


def _offset_ratio(variable: Variable, subtracted: float = 0.0) -> float:
    low, high = variable.extent
    return abs(low + high - 2 * subtracted) / (high - low) if high > low else 0.0
