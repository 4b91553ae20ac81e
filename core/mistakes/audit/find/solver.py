"""Stored Solver models whose objective is a sum of squared residuals."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from .... import formula as f
from ....base.arrays import Floats
from ....base.errors import InputError
from ....formula.tree import ONE, TWO, ZERO
from ....problem.model import Model, x_symbols
from ....problem.posing import on_rows
from ..book.blocks import Block, Unfollowed
from ..book.book import Book
from ..book.evaluation import evaluate
from ..book.library import first_number
from ..book.places import Area, Place
from ..book.tree import Node, Ref, joined, walk
from ..regression import Regression, Unchecked, Use
from .tracing import Tracer

_MINIMISE, _REACH = "2", "3"
_AT_MOST, _AT_LEAST = "1", "3"
_MOST_VARIABLES = 200  # Solver's own limit


@dataclass(frozen=True, eq=False)
class _Column:
    """One place in the formula of a term, over all the terms."""

    values: Floats
    places: list[Place | None]

    @property
    def node(self) -> Node:
        known = [place for place in self.places if place]
        if len(known) == len(self.places) and (area := Area.around(known)).size == len(set(known)):
            return Ref.to(area)
        return Block.of_numbers(self.values[:, None])


def solver_models(book: Book, sheet: str) -> Iterator[Regression | Unchecked]:
    """It stands at its objective cell."""
    goal = _setting(book, sheet, "typ")
    if goal != _MINIMISE and (goal, _setting(book, sheet, "val")) != (_REACH, "0"):
        return
    tracer = None
    try:
        objective, variables = (_cells(book, sheet, name) for name in ("opt", "adj"))
        if objective and variables:
            tracer = Tracer(book, objective[0], variables)
            if found := _regression(book, tracer, objective[0]):
                yield found
    except Unfollowed as unfollowed:
        if tracer and tracer.has_squares:
            yield Unchecked(objective[0], unfollowed.reason)


def _setting(book: Book, sheet: str, name: str) -> str:
    return book.names.get((sheet, f"solver_{name}"), "")


def _cells(book: Book, sheet: str, name: str) -> list[Place]:
    text = _setting(book, sheet, name)
    nodes = walk(book.stored_tree(f"({text})", sheet)) if text else ()
    areas = [node.area(Place(sheet, 0, 0)) for node in nodes if isinstance(node, Ref)]
    return [area.place(index) for area in areas for index in range(min(area.size, _MOST_VARIABLES))]


def _regression(book: Book, tracer: Tracer, objective: Place) -> Regression | None:
    parameters = set(tracer.parameters.values())
    terms = [term for term in tracer.terms(Ref.to(objective.area), objective) if _has(term, parameters)]
    if len(terms) < 3 or not _square(terms[0], parameters):
        return None
    term, columns = _unified(terms, tracer)
    square = _square(term, parameters)
    if not (square and (sides := _sides(square[0], parameters))):
        raise Unfollowed("audit.solver_untraced")
    (observed, curve), values = sides, {name: column.values for name, column in columns.items()}
    x_names = [name for name in f.names(curve) if name in columns]
    if not x_names:
        raise Unfollowed("audit.solver_untraced")
    symbols = [f.Name(symbol) for symbol in x_symbols(len(x_names))]
    curve = f.substitute(curve, dict(zip(x_names, symbols, strict=True)))
    cells = {name: place for place, name in tracer.parameters.items()}
    now = {name: first_number(book.block(cells[name].area)) for name in f.names(curve) if name in cells}
    model, order = _model(curve, symbols, now, _bounds(book, objective.sheet, tracer))
    y: Node = Block.of_numbers(on_rows(observed, values, len(terms))[:, None])
    if isinstance(observed, f.Name):
        y = columns[observed.name].node
    return Regression(
        book,
        "solver",
        [Use(objective, y, _side_by_side([columns[name] for name in x_names], objective))],
        model,
        weights=None if square[1] == ONE else on_rows(square[1], values, len(terms)),
        stored={cells[name]: now[name] for name in order},
        non_negative=_setting(book, objective.sheet, "neg") == "1",
    )


def _has(node: f.Node, parameters: set[str]) -> bool:
    return not parameters.isdisjoint(f.names(node))


def _unified(terms: list[f.Node], tracer: Tracer) -> tuple[f.Node, dict[str, _Column]]:
    """The one formula of all the terms, over columns of data. What is the same in each is a number."""
    shapes, leaves = set(), []
    for term in terms:
        numbered = [name for name in f.names(term) if name.isdigit()]
        shapes.add(f.substitute(term, {name: f.Name(str(j)) for j, name in enumerate(numbered)}))
        leaves.append([tracer.data[int(name)] for name in numbered])
    if len(shapes) > 1:
        raise Unfollowed("audit.solver_untraced")
    columns: dict[str, _Column] = {}
    replacements: dict[str, f.Node | float] = {}
    for j, cells in enumerate(zip(*leaves, strict=True)):
        column = _Column(np.array([value for _, value in cells]), [place for place, _ in cells])
        if np.isnan(column.values).any():
            raise Unfollowed("audit.solver_untraced")
        same = [name for name, known in columns.items() if np.array_equal(known.values, column.values)]
        if same or not np.ptp(column.values):
            replacements[str(j)] = f.Name(same[0]) if same else float(column.values[0])
        else:
            columns[str(j)] = column
    return f.substitute(shapes.pop(), replacements), columns


def _square(term: f.Node, parameters: set[str]) -> tuple[f.Node, f.Node] | None:
    """The residual and its weight, if the term is their w·r²."""
    match term:
        case f.Binary("^", f.Binary("/", residual, scale), power) if power == TWO and not _has(
            scale, parameters
        ):
            return residual, f.divide(ONE, f.power(scale, TWO))
        case f.Binary("^", f.Call("ABS", (residual,)) | residual, power) if power == TWO:
            return residual, ONE
        case f.Binary("*", left, right) if _has(left, parameters) and _has(right, parameters):
            return (left, ONE) if _shape(left) == _shape(right) else None
        case f.Binary("*", weight, inner) if not _has(weight, parameters):
            return _square(f.Binary("*", inner, weight), parameters) if _has(inner, parameters) else None
        case f.Binary("*" | "/" as operator, inner, weight) if not _has(weight, parameters):
            square = _square(inner, parameters)
            return square and (square[0], f.Binary(operator, square[1], weight))
    return None


def _shape(node: f.Node) -> f.Node:
    return f.substitute(node, {name: 0 for name in f.names(node) if name.isdigit()})


def _sides(residual: f.Node, parameters: set[str]) -> tuple[f.Node, f.Node] | None:
    """What was observed, and the curve: y − a·x − b and a·x + b − y give the same."""
    match residual:
        case f.Negate(inner):
            return _sides(inner, parameters)
        case f.Binary("-", observed, curve) if not _has(observed, parameters):
            return observed, curve
        case f.Binary("-", curve, observed) if not _has(observed, parameters):
            return observed, curve
        case f.Binary("-", f.Binary("-", observed, first), second):
            return _sides(f.Binary("-", observed, f.Binary("+", first, second)), parameters)
    return None


def _bounds(book: Book, sheet: str, tracer: Tracer) -> dict[str, tuple[float, float]]:
    """Of constraints, only a variable's own limits are followed."""
    bounds: dict[str, tuple[float, float]] = {}
    count = _setting(book, sheet, "num")
    for number in range(1, 1 + int(count if count.isdecimal() else 0)):
        cells, relation = _cells(book, sheet, f"lhs{number}"), _setting(book, sheet, f"rel{number}")
        if cells == _cells(book, sheet, "opt") and relation == _AT_LEAST:
            continue  # such as that a sum of squares is not negative
        if relation not in (_AT_MOST, _AT_LEAST) or not set(cells) <= set(tracer.parameters):
            raise Unfollowed("audit.solver_constrained")
        if set(_cells(book, sheet, f"rhs{number}")) & set(tracer.parameters):
            raise Unfollowed("audit.solver_constrained")
        limits = evaluate(book, book.stored_tree(_setting(book, sheet, f"rhs{number}"), sheet), cells[0])
        for cell, limit in zip(cells, np.resize(limits.operands, len(cells)).tolist(), strict=True):
            low, high = bounds.get(tracer.parameters[cell], (-np.inf, np.inf))
            bounds[tracer.parameters[cell]] = (low, limit) if relation == _AT_MOST else (limit, high)
    return bounds


def _model(
    curve: f.Node, x: list[f.Name], now: dict[str, float], bounds: dict[str, tuple[float, float]]
) -> tuple[Model, list[str]]:
    """With the variable cells in the order of its coefficients."""
    split = None if bounds else f.split_linear(curve, list(now))
    if split and split[0] == ZERO and len(by_term := dict(zip(split[1], now, strict=True))) == len(now):
        choices: list[list[f.Node]] = [[ONE, *x], [*x]]
        for terms in choices:
            if set(terms) == set(by_term):
                return Model(intercept=ONE in terms), [by_term[term] for term in terms]
    try:
        limits = {name: ends for name, ends in bounds.items() if name in now}
        return Model(f.to_excel(curve), start=now, bounds=limits), list(now)
    except InputError:
        raise Unfollowed("audit.solver_untraced") from None


def _side_by_side(columns: list[_Column], at: Place) -> Node:
    nodes = [column.node for column in columns]
    areas = [node.area(at) for node in nodes if isinstance(node, Ref)]
    if len(nodes) == 1:
        return nodes[0]
    if len(areas) == len(nodes) and all(area.shape[1] == 1 for area in areas):
        return joined(areas)
    return Block.of_numbers(np.column_stack([column.values for column in columns]))
