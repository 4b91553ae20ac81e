"""A fitted curve in float64, in a form that can be evaluated anywhere without cancellation."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..base.arrays import Floats, blocks
from ..formula import Call, Node, derivative, evaluate
from ..formula.printing import OF_ANGLES
from ..formula.tree import walk
from ..problem.model import x_symbols

_LARGE_ANGLE = 2.0**24  # Excel stops at 2²⁷, and later rows and forecasts need room


@dataclass(frozen=True, eq=False)
class Curve:
    """Its methods take one array for each x column."""

    mean: Node  # on the scale that was fitted: ln y when `logarithmic`
    gradient: tuple[Node, ...]
    covariance_factor: Floats  # the variance of `mean` is σ² × |gradient @ covariance_factor|²
    logarithmic: bool = False

    @property
    def tree(self) -> Node:
        """The curve on y's own scale."""
        return Call("EXP", (self.mean,)) if self.logarithmic else self.mean

    def at(self, x: Sequence[Floats]) -> Floats:
        return values_at(self.tree, x)

    def mean_at(self, x: Sequence[Floats]) -> Floats:
        return values_at(self.mean, x)

    @np.errstate(all="ignore")
    def loadings(self, x: Sequence[Floats]) -> Floats:
        """Rows by directions: how each independent error in the fit moves the curve at x."""
        columns, gradient = _by_symbol(x), np.empty((len(self.gradient), len(x[0])))
        for row, tree in zip(gradient, self.gradient, strict=True):
            row[:] = evaluate(tree, columns)
        # Multiplied this way round, each direction lies contiguous, which is several times as fast.
        if not np.isfinite(gradient.sum()):
            # A curve that rests on a limit, as at 0 to a negative power, gives ∞ × 0. The search takes 0.
            gradient[np.isnan(gradient) & np.isfinite(self.mean_at(x))] = 0
        return (self.covariance_factor.T @ gradient).T

    def variance(self, x: Sequence[Floats]) -> Floats:
        """Of `mean` at x, in units of σ²."""
        variance = np.empty(len(x[0]))
        for block in blocks(len(variance)):
            loadings = self.loadings([column[block] for column in x])
            np.einsum("ij,ij->i", loadings, loadings, out=variance[block])
        return variance

    def spread(self, x: Sequence[Floats]) -> Floats:
        """The standard error of `mean` at x, in units of σ."""
        variance = self.variance(x)
        return np.sqrt(variance, out=variance)

    def has_large_angles(self, x: Sequence[Floats]) -> bool:
        """Whether SIN, COS or TAN is given an angle near those for which Excel is reported to give #NUM!."""
        parts = (part for tree in (self.mean, *self.gradient) for part in walk(tree))
        angles = {
            part.arguments[0] for part in parts if isinstance(part, Call) and part.function in OF_ANGLES
        }
        return any(np.abs(values_at(angle, x)).max() >= _LARGE_ANGLE for angle in angles)

    def slope(self) -> "Curve":
        """The derivative of `mean` by the one x, with its own uncertainty."""
        return Curve(
            derivative(self.mean, "x"),
            tuple(derivative(g, "x") for g in self.gradient),
            self.covariance_factor,
        )


def values_at(tree: Node, x: Sequence[Floats]) -> Floats:
    """In blocks, so that the tree's intermediate results take no long arrays."""
    values = np.empty(x[0].shape)
    for block in blocks(len(values)):
        values[block] = evaluate(tree, _by_symbol([column[block] for column in x]))
    return values


def _by_symbol(x: Sequence[Floats]) -> dict[str, Floats]:
    return dict(zip(x_symbols(len(x)), x, strict=True))
