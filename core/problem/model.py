"""What to fit, and how a model that is linear in its coefficients splits into terms."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import starmap
from typing import Literal

from ..base.errors import InputError
from ..base.messages import Message
from ..formula import (
    Call,
    Formula,
    Name,
    Node,
    Number,
    divide,
    parse,
    power,
    split_linear,
    substitute,
    subtract,
)
from .seasons import Seasons

MAX_X_COLUMNS = 64
POLYNOMIALS = {f"poly{order}": order for order in range(2, 11)}
MODELS = ("linear", *POLYNOMIALS, "exp", "log", "power")
WEIGHT_RULES = {
    f"1/{name}{suffix}": divide(Number(1.0), power(Name(name), Number(exponent)))
    for name in "xy"
    for suffix, exponent in [("", 1.0), ("^2", 2.0)]
}
WEIGHT = "#w"  # the weight column's name in trees, which no typed parameter can have
Family = Literal["linear", "polynomial", "exp", "log", "power", "formula"]


@dataclass(frozen=True)
class Model:
    name: str = "linear"  # one of MODELS, or a formula
    intercept: bool = True
    intercept_at: float | None = None  # Excel's "Set Intercept"
    weight_rule: str | None = None  # one of WEIGHT_RULES
    start: Mapping[str, float] = field(default_factory=dict)
    bounds: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    fixed: Mapping[str, float] = field(default_factory=dict)
    solver_defaults: bool = False  # run Solver as Excel does until its options are changed
    subtract: Mapping[str, float] = field(default_factory=dict)  # an amount to take off x, by its column
    season: str | None = None  # one of SEASONS
    sigma: bool = False  # the weight column holds each y's known standard deviation

    def __post_init__(self) -> None:
        if self.formula is not None and (not self.intercept or self.intercept_at is not None):
            raise InputError("input.intercept_in_formula")
        if self.intercept_at is not None and not self.intercept:
            raise InputError("input.intercept_twice")
        if self.intercept_at is not None and self.logarithmic and self.intercept_at <= 0:
            raise InputError("input.intercept_not_positive")
        parameters = self.formula.parameters if self.formula else ()
        spelled = {name.casefold(): name for name in parameters}
        for setting in ("start", "bounds", "fixed"):
            given = getattr(self, setting)
            if unknown := [name for name in given if name.casefold() not in spelled]:
                key = "input.unknown_parameter" if parameters else "input.parameters_need_formula"
                raise InputError(key, names=unknown, parameters=parameters)
            object.__setattr__(self, setting, {spelled[name.casefold()]: given[name] for name in given})
        for value in (*self.start.values(), *self.fixed.values(), self.intercept_at or 0):
            if not math.isfinite(value):
                raise InputError("input.not_a_number", text=str(value))
        if parameters and not self.free_parameters:
            raise InputError("input.all_fixed")

    @cached_property
    def formula(self) -> Formula | None:
        return None if self.name in MODELS else parse(self.name)

    @property
    def family(self) -> Family:
        families: dict[str, Family] = {"linear": "linear", "exp": "exp", "log": "log", "power": "power"}
        return "polynomial" if self.name in POLYNOMIALS else families.get(self.name, "formula")

    @property
    def order(self) -> int:
        return POLYNOMIALS.get(self.name, 1)

    @property
    def logarithmic(self) -> bool:
        """Whether ln y is fitted in place of y, as Excel's trendline does."""
        return self.name in ("exp", "power")

    @property
    def constant_name(self) -> str:
        return "intercept" if self.family in ("linear", "polynomial") else "a"

    def subtracted(self, x_names: Sequence[str]) -> dict[str, float]:
        """The amounts that apply. In any other model they would change the curve itself."""
        if self.family not in ("linear", "polynomial", "exp"):
            return {}
        return {name: self.subtract[name] for name in x_names if self.subtract.get(name)}

    @property
    def x_count(self) -> int:
        """How many x columns the model needs at least."""
        return max(int(name[1:] or 1) for name in self.formula.variables) if self.formula else 1

    @property
    def free_parameters(self) -> tuple[str, ...]:
        return (
            tuple(name for name in self.formula.parameters if name not in self.fixed) if self.formula else ()
        )


@dataclass(frozen=True)
class Term:
    name: str
    tree: Node  # the column that the coefficient multiplies


@dataclass(frozen=True)
class Design:
    """ln y or y = offset + constant + Σ coefficient × term. Its coefficients run constant first."""

    terms: tuple[Term, ...]
    constant: str | None  # the constant's name, where one is fitted
    observed: Node
    offset: Node  # the part with nothing to fit, such as a set intercept
    seasons: Seasons | None = None  # their terms come last

    @property
    def names(self) -> tuple[str, ...]:
        return (*([] if self.constant is None else [self.constant]), *(term.name for term in self.terms))

    @property
    def basis(self) -> tuple[Node, ...]:
        """One tree for each coefficient."""
        return (*([] if self.constant is None else [Number(1.0)]), *(term.tree for term in self.terms))

    @property
    def response(self) -> Node:
        return subtract(self.observed, self.offset)

    def with_seasons(self, seasons: Seasons) -> "Design":
        return replace(self, terms=(*self.terms, *starmap(Term, seasons.terms.items())), seasons=seasons)


def x_symbols(count: int) -> tuple[str, ...]:
    """What the x columns are called in trees."""
    return ("x",) if count == 1 else tuple(f"x{number}" for number in range(1, count + 1))


def formula_tree(model: Model, x_count: int) -> Node:
    """A typed formula with its held parameters filled in."""
    assert model.formula is not None
    return substitute(model.formula.tree, {**model.fixed, **({"x1": Name("x")} if x_count == 1 else {})})


def design_of(model: Model, x_names: Sequence[str]) -> Design | None:
    """The model's terms; None for a formula that only iteration can fit."""
    if len(x_names) > MAX_X_COLUMNS:
        raise InputError("input.too_many_x", count=len(x_names), limit=MAX_X_COLUMNS)
    if model.family == "formula":
        if model.x_count != len(x_names):
            raise InputError("input.formula_x_count", needed=model.x_count, given=len(x_names))
        return _formula_design(model, len(x_names))
    if model.family != "linear" and len(x_names) > 1:
        raise InputError("input.one_x_only", model=model.name, count=len(x_names))
    amounts = model.subtracted(x_names)
    columns = [
        subtract(Name(symbol), Number(amounts.get(name, 0.0)))
        for symbol, name in zip(x_symbols(len(x_names)), x_names, strict=True)
    ]
    if model.family == "linear":
        terms = list(map(Term, x_names, columns))
    elif model.family == "polynomial":
        names = [x_names[0], *(f"{x_names[0]}^{k}" for k in range(2, model.order + 1))]
        terms = [Term(name, power(columns[0], Number(float(k)))) for k, name in enumerate(names, 1)]
    else:
        terms = [Term("b", columns[0] if model.family == "exp" else Call("LN", (columns[0],)))]
    offset = 0.0 if model.intercept_at is None else model.intercept_at
    if model.logarithmic and model.intercept_at is not None:
        offset = math.log(offset)
    return Design(
        tuple(terms),
        model.constant_name if model.intercept and model.intercept_at is None else None,
        Call("LN", (Name("y"),)) if model.logarithmic else Name("y"),
        Number(float(offset)),
    )


def _formula_design(model: Model, x_count: int) -> Design | None:
    split = None if model.bounds else split_linear(formula_tree(model, x_count), model.free_parameters)
    if split is None:
        return None
    offset, basis = split
    terms = [Term(*pair) for pair in zip(model.free_parameters, basis, strict=True)]
    constant = next((term for term in terms if term.tree == Number(1.0)), None)
    others = tuple(term for term in terms if term is not constant)
    return Design(others, None if constant is None else constant.name, Name("y"), offset)


def model_name(name: str) -> Message | str:
    if name in POLYNOMIALS:
        return Message("tables.model_polynomial", order=POLYNOMIALS[name])
    return Message(f"tables.model_{name}") if name in ("linear", "exp", "log", "power") else name
