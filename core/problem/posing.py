"""Data and a model, checked at the door: a `Problem` that exists is finite and can be fitted."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..base.arrays import Floats, Integers, Mask
from ..base.errors import InputError
from ..formula import Name, Node, divide, evaluate, power, to_excel
from ..formula.tree import ONE, TWO
from .categories import indicators
from .data import Data, Variable
from .headers import check_weight_name
from .model import WEIGHT, WEIGHT_RULES, Design, Model, design_of, x_symbols
from .refusals import check_logarithms, check_size, check_terms, check_weights, refuse_rows, unknown_rows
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
        if not len(unused):
            return unused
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
    check_size(problem)
    if model.season is not None:
        problem = _with_seasons(problem, model.season)
    check_logarithms(problem)
    check_weights(problem)
    check_terms(problem)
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
    if unknown := unknown_rows(data, set(left_out) - present):
        raise InputError("input.unknown_rows", rows=unknown)
    if data.conditions:
        used &= data.wanted
    if data.controls is not None:
        used &= ~data.controls
    for variable in data.variables:
        if not all(map(math.isfinite, variable.extent)):
            refuse_rows(np.isinf(variable.values) & used, data.rows, "input.infinite", column=variable.name)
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
