"""A formula with its bounds, and what its shape tells about its parameters."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations

import numpy as np

from ...base.arrays import Floats, Mask
from ...formula import Binary, Call, Node, Number, derivative, names, split_linear
from ...formula.tree import walk
from .program import Program
from .rows import Rows

WAVES = ("SIN", "COS", "TAN")
Bounds = Mapping[str, tuple[float, float]]


class Curve:
    """tree = offset + Σ linear parameter · basis, where offset and basis hold the other parameters.

    A `held` parameter is neither linear nor nonlinear: each point keeps its own value of it.
    """

    def __init__(
        self, tree: Node, parameters: Sequence[str], bounds: Bounds, held: str | None = None
    ) -> None:
        self.tree, self.parameters, self.bounds = tree, tuple(parameters), bounds
        ends = [bounds.get(name, (-np.inf, np.inf)) for name in parameters]
        self.lower, self.upper = np.array(ends, float).reshape(-1, 2).T
        free = [name for name in parameters if name != held]
        linear = max(_jointly_linear(tree, free), _jointly_linear(tree, free[::-1]), key=len)
        self.linear = [index for index, name in enumerate(parameters) if name in linear]
        self.nonlinear = [index for index, name in enumerate(parameters) if name not in (*linear, held)]
        # The nonlinear parameters of each summed part, such as one peak's centre and width.
        groups = dict.fromkeys(tuple(self.nonlinear_in(part)) for part in self.split(tree))
        self.components = [list(group) for group in groups if group]
        self.values = Program([tree], parameters)
        self.values_and_slopes = Program([tree, *(derivative(tree, name) for name in parameters)], parameters)
        self._denominators = Program(_denominators(tree), parameters)
        powers = [n for n in walk(tree) if isinstance(n, Binary) and n.operator == "^" and names(n.right)]
        self._bases = Program((node.left for node in powers), parameters)
        self._exponents = Program((node.right for node in powers), parameters)

    def within(self, bounds: Bounds) -> "Curve":
        return Curve(self.tree, self.parameters, {**self.bounds, **bounds})

    def split(self, tree: Node) -> tuple[Node, ...]:
        """The offset, then the basis, of this tree or of one that is linear in the same parameters."""
        parts = split_linear(tree, [self.parameters[index] for index in self.linear])
        assert parts is not None
        return (parts[0], *parts[1])

    def nonlinear_in(self, node: Node) -> list[int]:
        """The nonlinear parameters in a node, by first appearance."""
        found = [self.parameters.index(name) for name in names(node) if name in self.parameters]
        return [index for index in found if index in self.nonlinear]

    def alike(self) -> list[tuple[list[int], list[int]]]:
        """Pairs of components that may be two of a kind."""
        pairs = combinations(self.components, 2)
        return [(one, other) for one, other in pairs if len(one) == len(other) and set(one).isdisjoint(other)]

    def arguments_of(self, *functions: str) -> list[Node]:
        calls = (node for node in walk(self.tree) if isinstance(node, Call) and node.function in functions)
        return list(dict.fromkeys(argument for call in calls for argument in call.arguments))

    def fitted(self, points: Floats, rows: Rows) -> Floats:
        """Points × rows, on the scale of the residuals."""
        return self.values(points, rows)[:, 0] * rows.scale

    def breaks(self, points: Floats, rows: Rows) -> Mask:
        """Whether the curve fails between the rows: at a pole, or as a negative number to the power x.

        Or in a row, as 0 to a negative power, where float64 may reach a limit but Excel gives an error.
        """
        denominators = self._denominators(points, rows)
        poles = ((denominators.min(axis=2) < 0) & (denominators.max(axis=2) > 0)).any(axis=1)
        bases = self._bases(points, rows)
        faulty = (bases < 0) | ((bases == 0) & (self._exponents(points, rows) < 0))
        return np.asarray(poles | faulty.any(axis=(1, 2)))


def _jointly_linear(tree: Node, candidates: Iterable[str]) -> list[str]:
    linear: list[str] = []
    for name in candidates:
        if split_linear(tree, [*linear, name]):
            linear.append(name)
    return linear


def _denominators(tree: Node) -> Iterable[Node]:
    for node in walk(tree):
        match node:
            case Binary("/", _, denominator):
                yield denominator
            case Binary("^", base, Number(exponent)) if exponent < 0:
                yield base
