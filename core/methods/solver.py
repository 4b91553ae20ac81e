"""Solver: iteration on the sum of squares over the rows, from 0 or from a formula's starting values."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from ..base.arrays import Floats, blocks
from ..base.messages import Message
from ..formula import derivative
from ..problem.model import formula_tree
from ..problem.posing import Problem, on_rows
from .outcome import Declined, Estimate, Outcome
from .quasi_newton import Search

EXCEL_CONVERGENCE = 1e-4
_TIGHT_CONVERGENCE = 1e-22  # coefficients hold only half the digits that their sum of squares does
_BLOCK_ROWS = 8000
# The work is bounded by a count, not by the clock, so that the answer repeats.
_MOST_EVALUATIONS = 3000
_MOST_CELLS = 3e8

# For given values of the unknowns and a block of rows: the residuals, and the Jacobian's columns.
Residuals = Callable[[Floats, slice], tuple[Floats, Sequence[Floats]]]


def start_of(problem: Problem) -> Floats:
    """A formula starts from 1, since at 0 most formulas have no slope to follow."""
    default = 1.0 if problem.design is None else 0.0
    return np.array([problem.model.start.get(name, default) for name in problem.unknowns])


def solve(problem: Problem, start: Floats | None = None) -> Outcome:
    model, start = problem.model, start_of(problem) if start is None else start
    residuals = _formula_residuals(problem) if problem.design is None else _linear_residuals(problem)
    scales, y_norm = _scales(problem, residuals, start)
    ends = np.array([model.bounds.get(name, (-np.inf, np.inf)) for name in problem.unknowns], dtype=float)
    if model.solver_defaults:
        ends[np.isinf(ends[:, 0]) & (ends[:, 1] >= 0), 0] = 0.0
    affordable = _MOST_CELLS / (problem.n * len(start) * (10 if problem.design is None else 1))
    run = Search(
        partial(_objective, problem, residuals),
        scales,
        ends[:, 0],
        ends[:, 1],
        y_norm,
        EXCEL_CONVERGENCE if model.solver_defaults else _TIGHT_CONVERGENCE,
        int(min(_MOST_EVALUATIONS, max(40 + 3 * len(start), affordable))),
    ).run(start)
    if run is None:
        return Declined(
            Message("methods.bad_start" if problem.design is None else "methods.overflow"), "failed"
        )
    return Estimate(run.path[-1].values, run=run)


def _linear_residuals(problem: Problem) -> Residuals:
    ones = np.ones(min(problem.n, _BLOCK_ROWS))

    def residuals(values: Floats, rows: slice) -> tuple[Floats, Sequence[Floats]]:
        columns = [column[rows] for column in problem.columns]
        misses = problem.response[rows] - (values[0] if problem.has_constant else 0.0)
        for value, column in zip(values[problem.has_constant :], columns, strict=True):
            misses -= value * column
        return misses, [ones[: len(misses)], *columns] if problem.has_constant else columns

    return residuals


def _formula_residuals(problem: Problem) -> Residuals:
    tree = formula_tree(problem.model, len(problem.x))
    slopes = [derivative(tree, name) for name in problem.unknowns]

    def residuals(values: Floats, rows: slice) -> tuple[Floats, Sequence[Floats]]:
        known: dict[str, float | Floats] = {name: v.values[rows] for name, v in problem.variables.items()}
        known |= zip(problem.unknowns, values.tolist(), strict=True)
        fitted, *columns = (on_rows(node, known, rows.stop - rows.start) for node in (tree, *slopes))
        return problem.y.values[rows] - fitted, columns

    return residuals


def _objective(problem: Problem, residuals: Residuals, values: Floats) -> tuple[float, Floats]:
    sums = np.zeros(len(values) + 1)
    for rows in blocks(problem.n, _BLOCK_ROWS):
        misses, columns = residuals(values, rows)
        weighted = misses if problem.weights is None else problem.weights[rows] * misses
        sums += [weighted.dot(column) for column in (misses, *columns)]
    return float(sums[0]), -2 * sums[1:]


def _scales(problem: Problem, residuals: Residuals, start: Floats) -> tuple[Floats, float]:
    """Automatic scaling: the norm of each column of the Jacobian at the start, and y's."""
    squares = np.zeros(len(start) + 1)
    for rows in blocks(problem.n, _BLOCK_ROWS):
        columns = (problem.response[rows], *residuals(start, rows)[1])
        squares += [c.dot(c if problem.weights is None else problem.weights[rows] * c) for c in columns]
    norms = np.sqrt(squares)
    return np.where((norms[1:] > 0) & (norms[1:] < np.inf), norms[1:], 1.0), float(norms[0])
