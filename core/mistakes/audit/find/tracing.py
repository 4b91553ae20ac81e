"""From Solver's objective back to its variable cells: the sum's terms, each as one formula."""

from collections import defaultdict
from functools import reduce

import numpy as np

from .... import formula as f
from ....formula.functions import FUNCTIONS
from ..book.blocks import Unfollowed
from ..book.book import Book
from ..book.evaluation import evaluate
from ..book.places import Area, Place
from ..book.tree import Call, Node, Ref, walk

_MOST_STEPS = 2_000_000
_DEEPEST = 60
_OPERATORS: dict[str, f.tree.Operator] = {"+": "+", "-": "-", "*": "*", "/": "/", "^": "^", "POWER": "^"}


class Tracer:
    """In its trees, a variable cell is named by its address, and a cell of data by a number from `data`."""

    def __init__(self, book: Book, objective: Place, variables: list[Place]) -> None:
        self.book, self.steps = book, 0
        # X1 would be read as the first x column.
        self.parameters = {place: place.address.replace("X", "X_") for place in variables}
        self.data: list[tuple[Place | None, float]] = []
        self.has_squares = False
        self._moved = self._dependents(objective)

    def terms(self, node: Node, at: Place, depth: int = 0) -> list[f.Node]:
        """What is summed. A root or a constant factor around the sum does not move its minimum."""
        node, at = self.book.followed(node, at)
        if depth > _DEEPEST or not isinstance(node, Call) or not self._depends(node, at):
            return []
        match node.function, node.arguments:
            case ("SQRT", (inner,)) | ("^" | "POWER", (inner, 0.5)):
                return self.terms(inner, at, depth + 1)
            case "*" | "/", (inner, factor) if self._is_positive(factor, at):
                return self.terms(inner, at, depth + 1)
            case "*", (factor, inner) if self._is_positive(factor, at):
                return self.terms(inner, at, depth + 1)
            case "SUM" | "AVERAGE", parts:
                return [term for part in parts for term in self._each(part, at)]
            case "SUMSQ", parts:
                return [f.Binary("^", term, f.Number(2)) for part in parts for term in self._each(part, at)]
            case "SUMXMY2", (left, right):
                return self._each(Call("^", (Call("-", (left, right)), 2.0)), at)
            case "SUMPRODUCT", (first, *others):
                return self._each(reduce(lambda left, right: Call("*", (left, right)), others, first), at)
        return []

    def _each(self, node: Node, at: Place, depth: int = 0) -> list[f.Node]:
        """One tree for each cell of the node's value."""
        self._step()
        if depth > _DEEPEST:
            raise Unfollowed("audit.solver_untraced")
        if isinstance(node, float):
            return [f.Number(node)]
        if isinstance(node, Ref):
            area = self.book.block(node.area(at)).area or at.area
            return [self._cell(area.place(index), depth + 1) for index in range(area.size)]
        if not isinstance(node, Call) or not self._depends(node, at):
            return [self._datum(None, value) for value in evaluate(self.book, node, at).operands.flat]
        parts = [self._each(argument, at, depth + 1) for argument in node.arguments]
        if node.function in ("SUMPRODUCT", "SUM"):
            rows = _aligned(parts) if node.function == "SUMPRODUCT" else [[n] for part in parts for n in part]
            if len(rows) > _DEEPEST:
                raise Unfollowed("audit.solver_untraced")
            return [reduce(f.add, (reduce(f.multiply, row) for row in rows))]
        return [_applied(node.function, row) for row in _aligned(parts)]

    def _cell(self, place: Place, depth: int) -> f.Node:
        self._step()
        if place in self.parameters:
            return f.Name(self.parameters[place])
        origin, index = self._origin(place)
        if origin.area not in self._moved:
            value = self.book.value(place)
            return self._datum(place, value if isinstance(value, float) else np.nan)
        trees = self._each(self.book.tree_at(origin), origin, depth)
        return trees[min(index, len(trees) - 1)]

    def _datum(self, place: Place | None, value: float) -> f.Node:
        self.data.append((place, float(value)))
        return f.Name(str(len(self.data) - 1))

    def _origin(self, place: Place) -> tuple[Place, int]:
        """The cell that holds its formula, and its place in that formula's array."""
        for first, area in self.book.sheet(place.sheet).arrays.items():
            if area.holds(place):
                return first, (place.row - first.row) * area.shape[1] + place.column - first.column
        return place, 0

    def _depends(self, node: Node, at: Place) -> bool:
        return any(isinstance(part, Ref) and part.area(at) in self._moved for part in walk(node))

    def _is_positive(self, node: Node, at: Place) -> bool:
        if isinstance(node, Call) and node.function.startswith("COUNT"):
            return True
        return not self._depends(node, at) and bool((evaluate(self.book, node, at).operands > 0).all())

    def _dependents(self, objective: Place) -> set[Area]:
        """The cells and ranges on the way to the objective that change with the variables."""
        users: dict[Area, list[Area]] = defaultdict(list)
        waiting = [objective.area]
        while waiting:
            area = waiting.pop()
            for source in self._sources(area):
                self._step()
                if source not in users:
                    waiting.append(source)
                users[source].append(area)
        waiting = [place.area for place in self.parameters]
        moved = set(waiting)
        while waiting:
            reached = set(users[waiting.pop()]) - moved
            moved |= reached
            waiting += reached
        return moved

    def _sources(self, area: Area) -> list[Area]:
        sheet = self.book.sheet(area.sheet)
        if area.size > 1:
            calculated = np.argwhere(sheet.calculated[area.top : area.bottom + 1, area.left : area.right + 1])
            cells = [area.first.moved(*offsets) for offsets in calculated.tolist()]
            return [place.area for place in (*cells, *filter(area.holds, self.parameters))]
        if (origin := self._origin(area.first)[0]) != area.first:
            return [origin.area]
        nodes = list(walk(self.book.tree_at(origin)))
        self.has_squares |= any(isinstance(node, Call) and _is_square(node) for node in nodes)
        return [node.area(origin) for node in nodes if isinstance(node, Ref)]

    def _step(self) -> None:
        self.steps += 1
        if self.steps > _MOST_STEPS:
            raise Unfollowed("audit.solver_untraced")


def _is_square(node: Call) -> bool:
    is_power = node.function in ("^", "POWER") and node.arguments[1:] == (2.0,)
    return is_power or node.function in ("SUMSQ", "SUMXMY2")


def _aligned(parts: list[list[f.Node]]) -> list[list[f.Node]]:
    """A single value goes with each cell of a range."""
    count = max(map(len, parts), default=1)
    if any(len(part) not in (1, count) for part in parts):
        raise Unfollowed("audit.solver_untraced")
    return [[part[index % len(part)] for part in parts] for index in range(count)]


def _applied(function: str, arguments: list[f.Node]) -> f.Node:
    match arguments:
        case [inner] if function in ("()", "+", "-"):
            return f.negate(inner) if function == "-" else inner
        case [left, right] if function in _OPERATORS:
            return f.Binary(_OPERATORS[function], left, right)
    if function in FUNCTIONS and len(arguments) in FUNCTIONS[function].arguments:
        return f.Call(function, tuple(arguments))
    raise Unfollowed("audit.unknown_function", function=function)
