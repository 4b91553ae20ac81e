"""The rows in which patterns are sought, in a form that is cheap to refit under a remedy."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...base.arrays import Floats, Integers, Mask, evenly_spaced
from ...fitting.fit import Fit
from .influence import scaled_residuals, standardised

# Any pattern large enough to report shows in this many rows. Runs keep neighbours together.
_RUNS, _RUN_ROWS = 128, 32
_LOST_DIRECTION = 1e-10


@dataclass(frozen=True, eq=False)
class Sample:
    """A least-squares fit of the residuals of some rows. Everything in it is weighted."""

    indices: Integers  # among the problem's rows, ascending
    root_weights: Floats
    basis: Floats  # rows by orthonormal directions that the model can follow
    residuals: Floats

    @property
    def df(self) -> int:
        return len(self.indices) - int(self.basis.shape[1])

    @cached_property
    def sse(self) -> float:
        return float(self.residuals @ self.residuals)

    @cached_property
    def standard(self) -> Floats:
        """Residuals in units of their own standard deviations; 0 where that is undefined."""
        sigma = (self.sse / max(self.df, 1)) ** 0.5 or 1.0
        values = standardised(self.residuals / sigma, np.einsum("ij,ij->i", self.basis, self.basis))
        return np.where(np.isnan(values), 0.0, values)

    def only(self, kept: Mask) -> "Sample":
        if kept.all():
            return self
        return _refitted(self.indices[kept], self.root_weights[kept], self.basis[kept], self.residuals[kept])

    def extended(self, directions: Floats) -> "Sample":
        basis = np.column_stack([self.basis, directions])
        return _refitted(self.indices, self.root_weights, basis, self.residuals)

    def evened(self, scatter: Floats) -> "Sample":
        """Weighted so that rows with this much scatter come out alike."""
        basis = self.basis / scatter[:, None]
        return _refitted(self.indices, self.root_weights / scatter, basis, self.residuals / scatter)

    def beyond(self, columns: Floats) -> Floats:
        """What the model cannot follow of each column, at unit length; zeros where that is nothing."""
        weighted = columns * self.root_weights[:, None]
        left = weighted - self.basis @ (self.basis.T @ weighted)
        lengths = np.linalg.norm(left, axis=0)
        directions: Floats = left / np.where(
            lengths > 1e-6 * np.linalg.norm(weighted, axis=0), lengths, np.inf
        )
        return directions


def sample_of(fit: Fit) -> Sample:
    problem, indices = fit.problem, np.arange(min(fit.n, _RUNS * _RUN_ROWS))
    if len(indices) < fit.n:
        indices = (evenly_spaced(fit.n - _RUN_ROWS + 1, _RUNS)[:, None] + np.arange(_RUN_ROWS)).ravel()
    roots = np.ones(len(indices)) if problem.weights is None else np.sqrt(problem.weights[indices])
    basis = fit.curve.loadings([x[indices] for x in problem.x_values]) * roots[:, None]
    return _refitted(indices, roots / roots.max(), basis, scaled_residuals(fit, indices))


def _refitted(indices: Integers, root_weights: Floats, columns: Floats, residuals: Floats) -> Sample:
    # The columns are near orthonormal already, so their Gram matrix loses nothing.
    squares, axes = np.linalg.eigh(columns.T @ columns)
    kept = squares > _LOST_DIRECTION * squares.max(initial=0.0)
    basis = columns @ (axes[:, kept] / np.sqrt(squares[kept]))
    return Sample(indices, root_weights, basis, residuals - basis @ (basis.T @ residuals))
