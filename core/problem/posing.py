"""Data and a model, checked at the door: a `Problem` that exists is finite and can be fitted."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..base.arrays import Floats, Integers, Mask, evenly_spaced
from ..base.display import CALENDAR_KINDS, in_full, shown
from ..base.errors import InputError
from ..base.notices import Cure
from ..formula import Name, Node, divide, evaluate, power, to_excel
from ..formula.tree import ONE, TWO
from .categories import indicators
from .data import Data, Variable
from .headers import check_weight_name
from .model import WEIGHT, WEIGHT_RULES, Design, Model, design_of, x_symbols
from .seasons import NO_SEASON, Seasons, seasons_in


@dataclass(frozen=True)
class Parameter:
    """A coefficient as it is reported."""

    name: str
    index: int | None  # its place among the problem's unknowns; None when it is held
    held_at: float | None = None
    exponentiated: bool = False  # the unknown is its logarithm


@dataclass(frozen=True, eq=False)
class Problem:
    data: Data
    model: Model
    design: Design | None  # None for a formula that only iteration can fit
    left_out: frozenset[int]  # row numbers that the user excluded
    used: Mask  # over the rows of `data`
    x: tuple[Variable, ...]  # from here on, the used rows alone
    y: Variable
    weight_column: Variable | None

    @property
    def n(self) -> int:
        return len(self.y.values)

    @cached_property
    def rows(self) -> Integers:
        return self.data.rows if self.n == len(self.used) else self.data.rows[self.used]

    @cached_property
    def excluded(self) -> Integers:
        """The indices into `data` of the rows that the user left out, one by one or by a filter."""
        data, unused = self.data, np.flatnonzero(~self.used)
        chosen = np.isin(data.rows[unused], list(self.left_out))
        if data.conditions:
            complete = np.all([np.isfinite(each.values[unused]) for each in (*data.x, data.y)], axis=0)
            chosen |= np.where(complete, ~data.wanted[unused], ~data.may_ask[unused])
        return unused[chosen]

    @cached_property
    def asking(self) -> tuple[Integers, Integers]:
        """The indices of the rows whose blank y asks for a prediction, and whose blank x for an inverse."""
        data, unused = self.data, np.setdiff1d(np.flatnonzero(~self.used), self.excluded, assume_unique=True)
        if not len(unused):
            return unused, unused
        has_x = np.all([np.isfinite(x.values[unused]) for x in data.x], axis=0)
        has_y_alone = data.x[0].blank[unused] & np.isfinite(data.y.values[unused]) & self.invertible
        return unused[data.y.blank[unused] & has_x], unused[has_y_alone]

    @cached_property
    def variables(self) -> dict[str, Variable]:
        """The columns by their names in trees."""
        return {**dict(zip(x_symbols(len(self.x)), self.x, strict=True)), "y": self.y}

    @property
    def x_values(self) -> tuple[Floats, ...]:
        return tuple(variable.values for variable in self.x)

    @property
    def subtracted(self) -> dict[str, float]:
        """What the model takes off each x before it uses it, by the column's name."""
        return self.model.subtracted([x.name for x in self.x])

    @property
    def is_line(self) -> bool:
        return self.model.family == "linear" and self.invertible

    @property
    def invertible(self) -> bool:
        """Whether the model is one curve over one x, so that x can be read from y."""
        return len(self.x) == 1 and not self.x[0].category and self.model.season is None

    @property
    def seasons(self) -> Seasons | None:
        return self.design.seasons if self.design else None

    @property
    def has_constant(self) -> bool:
        return self.design is not None and self.design.constant is not None

    @property
    def unknowns(self) -> tuple[str, ...]:
        """What is fitted, in the order that every method gives it."""
        return self.model.free_parameters if self.design is None else self.design.names

    @cached_property
    def parameters(self) -> tuple[Parameter, ...]:
        """What is reported, in the contract's order."""
        model, unknowns = self.model, self.unknowns
        if model.formula is not None:
            return tuple(
                Parameter(name, unknowns.index(name) if name in unknowns else None, model.fixed.get(name))
                for name in (*model.formula.parameters, *(self.seasons.terms if self.seasons else ()))
            )
        fitted = (
            Parameter(name, index, exponentiated=model.logarithmic and name == "a")
            for index, name in enumerate(unknowns)
        )
        held = (
            [] if model.intercept_at is None else [Parameter(model.constant_name, None, model.intercept_at)]
        )
        return (*held, *fitted)

    @cached_property
    def weight_tree(self) -> Node | None:
        if self.model.sigma:
            # The standard deviation of ln y is σ/y.
            above = power(Name("y"), TWO) if self.model.logarithmic else ONE
            return divide(above, power(Name(WEIGHT), TWO))
        return None if self.model.weight_rule is None else WEIGHT_RULES[self.model.weight_rule]

    @property
    def weight_formula(self) -> str | None:
        return None if self.weight_tree is None else to_excel(self.weight_tree, {WEIGHT: "σ"})

    @cached_property
    def controls(self) -> Integers:
        """The indices of the rows marked QC that have an x and a y."""
        data = self.data
        if data.controls is None:
            return np.empty(0, np.int64)
        complete = np.isfinite([variable.values for variable in (*data.x, data.y)]).all(axis=0)
        return np.setdiff1d(np.flatnonzero(data.controls & complete), self.excluded)

    @cached_property
    def weight_variable(self) -> Variable | None:
        return self.weight_column if self.weight_tree is None else self.variable_of(self.weight_tree)

    @property
    def weights(self) -> Floats | None:
        return None if self.weight_variable is None else self.weight_variable.values

    @cached_property
    def columns(self) -> tuple[Floats, ...]:
        """The design's terms in float64, as a sheet's helper columns would hold them."""
        return tuple(self.values_of(term.tree) for term in self.design.terms) if self.design else ()

    @cached_property
    def response(self) -> Floats:
        return self.values_of(self.design.response) if self.design else self.y.values

    def values_of(self, tree: Node) -> Floats:
        """A tree's value in each used row."""
        return self.variable_of(tree).values

    def variable_of(self, tree: Node) -> Variable:
        if isinstance(tree, Name):
            return self.variables[tree.name]
        if tree not in self._derived:
            names = {symbol: variable.name for symbol, variable in self.variables.items()} | {WEIGHT: "σ"}
            values = {symbol: variable.values for symbol, variable in self.variables.items()}
            if self.weight_column is not None:
                values[WEIGHT] = self.weight_column.values
            self._derived[tree] = Variable(to_excel(tree, names), on_rows(tree, values, self.n))
        return self._derived[tree]

    @cached_property
    def _derived(self) -> dict[Node, Variable]:
        return {}

    def out_of_range(self) -> InputError:
        return InputError("input.out_of_range", columns=[variable.name for variable in (*self.x, self.y)])


def on_rows(tree: Node, values: Mapping[str, float | Floats], rows: int) -> Floats:
    """Evaluate a tree to one value a row, even if it is a constant."""
    result = evaluate(tree, values)
    return result if isinstance(result, np.ndarray) and result.ndim else np.full(rows, result)


def pose(data: Data, model: Model, left_out: Collection[int] = ()) -> Problem:
    """Drop each row that has a gap or was left out, and refuse what cannot be fitted."""
    problem = unchecked(data, model, left_out)
    if problem.n > 1 and any(x.category for x in data.x):
        x = tuple(each for x in data.x for each in indicators(x, problem.used))
        problem = unchecked(replace(data, x=x), model, left_out)
    _check_size(problem)
    if model.season is not None:
        problem = _with_seasons(problem, model.season)
    _check_logarithms(problem)
    _check_weights(problem)
    _check_terms(problem)
    return problem


def unchecked(data: Data, model: Model, left_out: Collection[int] = ()) -> Problem:
    """The rows to use, which may not allow a fit. It has no terms yet for categories or seasons."""
    if model.family not in ("linear", "formula") and (named := [x.name for x in data.x if x.category]):
        raise InputError("many.category_needs_line", column=named[0])
    if model.season is not None and (len(data.x) > 1 or design_of(model, [data.x[0].name]) is None):
        raise InputError("seasons.needs_linear", NO_SEASON)
    if data.weights is not None and not model.sigma:
        check_weight_name(data.weights.name)
    design = design_of(model, [variable.name for variable in data.x])
    used = np.isin(data.rows, list(left_out), invert=True) if left_out else np.ones(len(data.y.values), bool)
    present = frozenset(data.rows[~used].tolist() if left_out else ())
    if unknown := _unknown_rows(data, set(left_out) - present):
        raise InputError("input.unknown_rows", rows=unknown)
    if data.conditions:
        used &= data.wanted
    if data.controls is not None:
        used &= ~data.controls
    for variable in data.variables:
        if not all(map(math.isfinite, variable.extent)):
            _refuse_rows(np.isinf(variable.values) & used, data.rows, "input.infinite", column=variable.name)
            used &= ~np.isnan(variable.values)
    kept = data.variables if used.all() else tuple(variable.only(used) for variable in data.variables)
    x, (y, *weights) = kept[: len(data.x)], kept[len(data.x) :]
    return Problem(data, model, design, present, used, x, y, weights[0] if weights else None)


def _with_seasons(problem: Problem, name: str) -> Problem:
    assert problem.design is not None
    seasons = seasons_in(name, problem.x[0])
    if not seasons.terms:
        raise InputError("seasons.one_season", NO_SEASON, column=problem.x[0].name)
    design = problem.design.with_seasons(seasons)
    if problem.n < len(design.names):
        raise InputError("seasons.too_short", NO_SEASON, needed=len(design.names), count=problem.n)
    return replace(problem, design=design)


def _unknown_rows(data: Data, unknown: set[int]) -> list[int]:
    """A run may cross a total or a blank line, and a row stays left out while another range is chosen."""
    if data.table is None:
        return sorted(unknown)
    if data.table.read_as.cells or data.table.edits:
        return []
    sheet, header = data.table.sheet, data.table.read_as.header_row
    last = sheet.left + sheet.width if data.table.read_as.layout == "rows" else sheet.top + sheet.height
    return sorted(row for row in unknown if row == header or not 0 < row <= last)


def centre_of(variable: Variable, degree: int = 1) -> float:
    """A round number amid the values: subtracting it stops their powers from cancelling."""
    low, high = variable.extent
    if degree == 1 and variable.kind in CALENDAR_KINDS:
        return float(math.floor(low))
    if degree > 1:
        sample = np.sort(variable.values[evenly_spaced(len(variable.values), 1001)])
        low, high = float(sample[len(sample) * 35 // 100]), float(sample[len(sample) * 65 // 100])
    if low <= 0 <= high:
        return 0.0
    middle = low / 2 + high / 2
    return next(
        (near for digits in range(15) if low <= (near := float(f"{middle:.{digits}e}")) <= high), middle
    )


def direct_formula(problem: Problem) -> str:
    """The formula that fits an exponential or power model on y itself."""
    model, x = problem.model, problem.x[0]
    low, high = x.extent
    far_from_zero = abs(low) > 10 * (high - low)
    if model.family == "exp":
        centre = centre_of(x) if far_from_zero and model.intercept and model.intercept_at is None else 0
        growth = f"EXP(b*(x{'-' if centre > 0 else '+'}{in_full(abs(centre))}))" if centre else "EXP(b*x)"
    else:
        growth = f"(x/{in_full(centre_of(x))})^b" if far_from_zero and model.intercept else "x^b"
    if model.intercept_at is not None:
        return f"{in_full(model.intercept_at)}*{growth}"
    return f"a*{growth}" if model.intercept else growth


def _refuse_rows(faulty: Mask, rows: Integers, key: str, *cures: Cure, **values: object) -> None:
    if faulty.any():
        numbers = rows[faulty].tolist()
        raise InputError(key, *cures, Cure("cure.leave_out", exclude=numbers), rows=numbers, **values)


def _check_size(problem: Problem) -> None:
    needed = max(2, len(problem.unknowns))
    if problem.n < needed and problem.data.conditions and not problem.data.wanted.all():
        conditions = [condition.text for condition in problem.data.conditions]
        raise InputError("rows.too_few", count=problem.n, needed=needed, conditions=conditions)
    if problem.n < needed:
        names = [variable.name for variable in problem.data.variables]
        raise InputError("input.too_few_rows", count=problem.n, needed=needed, columns=names)
    # A few units in the last place are rounding (0.1 + 0.2 beside 0.3), not variation.
    if all(x.extent[1] - x.extent[0] <= 2 * math.ulp(x.extent[1]) for x in problem.x):
        first = problem.x[0]
        names = [x.name for x in problem.x]
        if any(x.tails is not None and np.ptp(x.tails) for x in problem.x):
            raise InputError("input.no_term_varies", terms=names)
        raise InputError("input.constant_x", columns=names, value=shown(first.extent[0], first.kind, 15))


def _check_logarithms(problem: Problem) -> None:
    x, y = problem.x[0], problem.y
    if problem.model.logarithmic and y.extent[0] <= 0:
        formula = direct_formula(problem)
        cure = Cure("cure.fit_y_itself", model=formula)
        _refuse_rows(
            y.values <= 0, problem.rows, "input.y_not_positive", cure, column=y.name, formula=formula
        )
    if problem.model.family in ("log", "power") and x.extent[0] <= 0:
        _refuse_rows(x.values <= 0, problem.rows, "input.x_not_positive", column=x.name)


def _check_weights(problem: Problem) -> None:
    rule, column = problem.model.weight_rule, problem.weight_column
    if column and problem.model.sigma:
        _refuse_rows(column.values <= 0, problem.rows, "lab.bad_sigma", column=column.name)
    if rule and "x" in rule and len(problem.x) > 1:
        raise InputError("input.weight_rule_one_x", rule=rule)
    if (weights := problem.weight_variable) and not 0 < weights.extent[0] <= weights.extent[1] < np.inf:
        faulty = ~((weights.values > 0) & (weights.values < np.inf))
        _refuse_rows(faulty, problem.rows, "input.bad_weight", weights=weights.name)


def _check_terms(problem: Problem) -> None:
    if problem.design is None:
        return
    if problem.model.family == "formula":
        for tree in (*problem.design.basis, problem.design.offset):
            undefined = ~np.isfinite(problem.values_of(tree))
            _refuse_rows(undefined, problem.rows, "input.term_undefined", term=to_excel(tree))
    if problem.model.family == "polynomial":
        x, order = problem.x[0], problem.model.order
        if abs(math.log10(max(map(abs, x.extent)))) * order > 300:
            raise InputError("input.out_of_range", columns=[x.name])
