"""A formula whose constants stand for a regression's coefficients."""

from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

import numpy as np

from ....base.arrays import evenly_spaced
from ....fitting.fit import Fit
from ...rounding import printed_label
from ..book.blocks import Block, Unfollowed
from ..book.book import Book
from ..book.evaluation import evaluate
from ..book.places import Place
from ..book.tree import Call, Node, Ref, call, substituted, walk
from ..regression import Regression


@dataclass(frozen=True)
class Constant:
    node: Node  # a number in the formula, or a reference to a cell with a typed one
    value: float

    @cached_property
    def digits(self) -> int:
        return len(Decimal(f"{self.value:.15g}").normalize().as_tuple().digits)


@dataclass(frozen=True, eq=False)
class Typed:
    """A formula with a constant for each of a regression's coefficients, by their index."""

    book: Book
    tree: Node
    places: list[Place]
    regression: Regression
    fit: Fit
    constants: dict[int, Constant]
    flipped: int | None = None  # the one whose sign is wrong
    miscopied: bool = False  # whether one is only near its coefficient

    @property
    def right(self) -> list[float]:
        return shown(self.regression, self.fit)

    @property
    def digits(self) -> int:
        return sum(constant.digits for constant in self.constants.values())

    @cached_property
    def as_printed(self) -> bool:
        """Whether they are the very numbers of a chart's label, with its decimals."""
        if not (self.regression.chart and any(each.value % 1 for each in self.constants.values())):
            return False
        printed = printed_label(self.fit)[1]
        return all(abs(each.value) == abs(printed[j]) for j, each in self.constants.items())

    def with_nodes(self, nodes: dict[int, Node]) -> Node:
        """Each node is a coefficient with its own sign, which the formula may have elsewhere."""
        signed: dict[Node, Node] = {}
        for j, constant in self.constants.items():
            same_sign = (constant.value * self.right[j] > 0) != (j == self.flipped)
            signed[constant.node] = nodes[j] if same_sign else call("-", nodes[j])
        return _tidied(substituted(self.tree, signed))

    @cached_property
    def exact(self) -> Node:
        return self.with_nodes({j: self.right[j] for j in self.constants})

    @cached_property
    def has_form(self) -> bool:
        """Whether with the exact coefficients it is the curve, or its inverse, of one cell."""
        inputs: set[Node] = {node for node in walk(self.exact) if isinstance(node, Ref)}
        if len(inputs) != 1 or len(self.fit.problem.x) > 1:
            return False
        x = self.fit.problem.x_values[0][evenly_spaced(self.fit.n, 5)]
        y = self.fit.curve.at([x])
        for given, wanted in ((x, y), (y, x)):
            formula = substituted(self.exact, dict.fromkeys(inputs, Block.of_numbers(given)))
            try:
                got = evaluate(self.book, formula, self.places[0]).numbers.ravel()
            except Unfollowed:
                return False
            if got.shape == wanted.shape and np.allclose(got, wanted, 1e-7, 1e-7 * np.ptp(wanted)):
                return True
        return False

    @property
    def coefficients(self) -> list[float]:
        """As the formula has them."""
        values = list(self.right)
        for j, constant in self.constants.items():
            values[j] = float(np.copysign(constant.value, -values[j] if j == self.flipped else values[j]))
        return values


def shown(regression: Regression, fit: Fit) -> list[float]:
    """What the user had to copy from. A report prints even a coefficient that is only rounding noise."""
    if is_fresh_report(regression):
        return list(regression.stored.values())
    return [value or 0.0 for value in fit.coefficients]


def is_fresh_report(regression: Regression) -> bool:
    return regression.kind == "toolpak" and not regression.stale


def _tidied(node: Node) -> Node:
    """a−(−b) as a+b, and the like."""
    if not isinstance(node, Call):
        return node
    arguments = tuple(map(_tidied, node.arguments))
    match node.function, arguments:
        case "-", (Call("-", (inner,)),):
            return inner
        case "+" | "-", (left, right) if (positive := _without_minus(right)) is not None:
            return call("-" if node.function == "+" else "+", left, positive)
    return Call(node.function, arguments)


def _without_minus(node: Node) -> Node:
    match node:
        case Call("-", (inner,)):
            return inner
        case Call("*" | "/", (left, right)) if (positive := _without_minus(left)) is not None:
            return call(node.function, positive, right)
    return None
