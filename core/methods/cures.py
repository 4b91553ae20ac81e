"""What may bring the methods that are off back to the fit. Each remedy is tried before it is given."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from ..base.arrays import Floats, evenly_spaced
from ..base.display import CALENDAR_KINDS, in_full, rounded, shown
from ..base.errors import InputError
from ..base.messages import Message
from ..base.notices import Cure
from ..fitting.estimators import fit_problem
from ..fitting.fit import Fit
from ..formula import Name, Number, substitute, subtract, to_excel
from ..problem.centres import centre_of
from ..problem.data import Data, Variable
from ..problem.model import Model, x_symbols
from ..problem.posing import Problem, pose
from . import METHODS, run_method
from .referee import MethodResult, judge
from .solver import bounds_of

_ROWS_TRIED = 20_000
_START_DIGITS = (2, 4, 7, 15)
# A multiple of this is the same number as a float and as a decimal, and with a date has only 15 digits.
_PART_OF_A_DAY = 2.0**-10


@dataclass(frozen=True)
class Remedy:
    advice: Message
    data: Data  # as they would be afterwards
    model: Model
    cure: Cure | None = None  # None for what only the user's own sheet can do


def off_among(methods: Iterable[tuple[str, MethodResult]]) -> tuple[str, ...]:
    """The methods that failed or have too few correct digits."""
    return tuple(name for name, result in methods if result.status != "not_applicable" and not result.agrees)


def best_of(remedies: Iterable[Remedy], off: tuple[str, ...]) -> tuple[Remedy, tuple[str, ...]] | None:
    """The first remedy that cures all, else the one that cures most, with the methods that it leaves off."""
    best, fewest = None, off
    for remedy in remedies:
        try:
            fit = fit_problem(pose(remedy.data, remedy.model))
        except InputError:
            continue
        left = off_among((name, judge(fit, run_method(name, fit.problem))) for name in METHODS)
        if set(left) < set(fewest):
            best, fewest = remedy, left
        if not fewest:
            break
    return (best, fewest) if best else None


def reaching_start(fit: Fit) -> tuple[float, ...] | None:
    """The fit's own values, rounded as far as still lets Solver reach it under the options that we advise."""
    problem = fit.problem
    problem = replace(problem, model=replace(problem.model, solver_defaults=False))
    low, high = bounds_of(problem).T
    for digits in _START_DIGITS:
        start = np.clip([float(f"{value:.{digits - 1}e}") for value in fit.regression.values], low, high)
        if judge(fit, run_method("solver", problem, start)).agrees:
            return tuple(start.tolist())
    return None


def starting_near(fit: Fit) -> Iterator[Remedy]:
    """The fit starts from these values too, so it is tried again with them."""
    if not (values := reaching_start(fit)):
        return
    model, start = fit.problem.model, dict(zip(fit.problem.unknowns, values, strict=True))
    typed = tuple((name, in_full(value)) for name, value in start.items())
    key = "verdict.start_with_options" if model.solver_defaults else "verdict.start"
    options = {"solver_defaults": False} if model.solver_defaults else {}
    yield Remedy(
        Message(key, values=[" = ".join(pair) for pair in typed]),
        _tried_rows(fit.problem),
        replace(model, start=start, solver_defaults=False),
        Cure("verdict.do_start", start=typed, **options),
    )


def subtracting_from_x(problem: Problem, columns: list[Variable], degree: int) -> Iterator[Remedy]:
    """The model's own doing, so that x stays the user's in every answer."""
    model, data = problem.model, _tried_rows(problem)
    for amounts in dict.fromkeys(zip(*(_amounts(x, degree) for x in columns), strict=True)):
        by_name = {x.name: amount for x, amount in zip(columns, amounts, strict=True)}
        advice = _subtract(columns, amounts)
        label = Message("verdict.do_subtract", amounts=[rounded(amount, 15) for amount in amounts])
        if model.formula is None:
            by_name = {**model.subtract, **by_name}
            cure = Cure(label, subtract=tuple((name, in_full(amount)) for name, amount in by_name.items()))
            yield Remedy(advice, data, replace(model, subtract=by_name), cure)
        else:
            formula = _with_x_moved(problem, by_name)
            fixed = tuple((name, in_full(value)) for name, value in model.fixed.items())
            cure = Cure(label, model=formula, fixed=fixed)
            yield Remedy(advice, data, replace(model, name=formula, start={}), cure)


def subtracting_in_sheet(problem: Problem, variable: Variable) -> Iterator[Remedy]:
    amount = centre_of(variable)
    values = variable.values - amount
    if variable.tails is None:
        yield _recalculated(problem, variable, values, _subtract([variable], [amount]))
    else:
        values += variable.values * variable.tails
        yield _recalculated(problem, variable, values, Message("verdict.remove_leading_digits"))


def dividing(problem: Problem, variable: Variable, unit: float) -> Iterator[Remedy]:
    advice = Message("verdict.divide", unit=rounded(unit, 15))
    yield _recalculated(problem, variable, variable.values / unit, advice)


def dropping(problem: Problem, unknowns: Iterable[int]) -> Iterator[Remedy]:
    """Only where the terms are whole columns."""
    places = [index - problem.has_constant for index in unknowns]
    if problem.model.family != "linear" or min(places) < 0:
        return
    data, names = _tried_rows(problem), [problem.x[place].name for place in places]
    kept = tuple(x for place, x in enumerate(data.x) if place not in places)
    if kept:
        cure = Cure(Message("verdict.do_drop", columns=names), x=tuple(x.name for x in kept), y=data.y.name)
        yield Remedy(Message("verdict.drop", columns=names), replace(data, x=kept), problem.model, cure)


def changing_options(problem: Problem, advice: Message) -> Iterator[Remedy]:
    cure = Cure("verdict.do_change_options", solver_defaults=False)
    yield Remedy(advice, _tried_rows(problem), replace(problem.model, solver_defaults=False), cure)


def _tried_rows(problem: Problem) -> Data:
    """The rows used, or an even sample of many."""
    rows = evenly_spaced(problem.n, _ROWS_TRIED)
    weights = problem.weight_column and problem.weight_column.only(rows)
    return Data(tuple(x.only(rows) for x in problem.x), problem.y.only(rows), weights)


def _recalculated(problem: Problem, variable: Variable, values: Floats, advice: Message) -> Remedy:
    new = Variable(variable.name, values)
    x = tuple(new if old is variable else old for old in problem.x)
    changed = replace(problem, x=x, y=new if variable is problem.y else problem.y)
    return Remedy(advice, _tried_rows(changed), problem.model)


def _amounts(variable: Variable, degree: int) -> tuple[float, ...]:
    """A whole day is the plainest, but leaves too much of a log that lasts for seconds."""
    centre, (low, high) = centre_of(variable, degree), variable.extent
    if variable.kind not in CALENDAR_KINDS:
        return centre, centre, centre
    amid = centre_of(replace(variable, kind="number"), degree)
    exact = math.floor((low + high) / 2 / _PART_OF_A_DAY + 0.5) * _PART_OF_A_DAY
    return (centre, amid, exact) if high - low > 1 else (centre, exact, amid)


def _subtract(columns: list[Variable], amounts: Iterable[float]) -> Message:
    def worded(variable: Variable, amount: float) -> str:
        if variable.kind in CALENDAR_KINDS:
            moment = shown(amount, "datetime" if amount % 1 else "date").partition(".")[0]
            return f"{rounded(amount, 15)} ({moment})"
        return rounded(amount, 15, grouped=abs(amount) >= 1e4)

    texts = [worded(variable, amount) for variable, amount in zip(columns, amounts, strict=True)]
    return Message("verdict.subtract", amounts=texts)


def _with_x_moved(problem: Problem, amounts: dict[str, float]) -> str:
    formula = problem.model.formula
    assert formula is not None
    symbols = formula.variables if len(problem.x) == 1 else x_symbols(len(problem.x))
    columns = problem.x * len(symbols) if len(problem.x) == 1 else problem.x
    moved = {
        symbol: subtract(Name(symbol), Number(amounts[x.name]))
        for symbol, x in zip(symbols, columns, strict=True)
        if x.name in amounts
    }
    return to_excel(substitute(formula.tree, moved))
