"""Solver: iteration on the sum of squares over the rows, from 0 or from a formula's starting values."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from ..base.arrays import ONE_THREAD, Floats, blocks
from ..base.messages import Message
from ..formula import Node, derivative
from ..problem.model import formula_tree
from ..problem.posing import Problem, on_rows
from .outcome import Declined, Estimate, Outcome
from .quasi_newton import Search

EXCEL_CONVERGENCE = 1e-4
_TIGHT_CONVERGENCE = 1e-22  # coefficients hold only half the digits that their sum of squares does
# The work is bounded by a count, not by the clock, so that the answer repeats.
_MOST_EVALUATIONS = 3000
_MOST_CELLS = 3e8

# For given values of the unknowns: the residuals, and the Jacobian's columns.
Residuals = Callable[[list[float]], tuple[Floats, Sequence[Floats]]]


class _Block(NamedTuple):
    """Some rows, set apart once for all the passes that the search makes over them."""

    residuals: Residuals
    y: Floats
    weights: Floats | None


def start_of(problem: Problem) -> Floats:
    """A formula starts from 1, since at 0 most formulas have no slope to follow."""
    default = 1.0 if problem.design is None else 0.0
    return np.array([problem.model.start.get(name, default) for name in problem.unknowns])


def bounds_of(problem: Problem) -> Floats:
    """Each unknown's lowest and highest value."""
    return np.array([problem.model.bounds.get(name, (-np.inf, np.inf)) for name in problem.unknowns], float)


def solve(problem: Problem, start: Floats | None = None) -> Outcome:
    model, start = problem.model, start_of(problem) if start is None else start
    parts = _blocks_of(problem)
    scales, y_norm = _scales(parts, start)
    ends = bounds_of(problem)
    if model.solver_defaults:
        ends[np.isinf(ends[:, 0]) & (ends[:, 1] >= 0), 0] = 0.0
    affordable = _MOST_CELLS / (problem.n * len(start) * (10 if problem.design is None else 1))
    run = Search(
        partial(_objective, parts),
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


def _blocks_of(problem: Problem) -> list[_Block]:
    if problem.design is None:
        tree = formula_tree(problem.model, len(problem.x))
        trees = [tree, *(derivative(tree, name) for name in problem.unknowns)]
        residuals_in = partial(_formula_residuals, problem, trees)
    else:
        residuals_in = partial(_linear_residuals, problem, np.ones(min(problem.n, ONE_THREAD)))
    weights = problem.weights
    return [
        _Block(residuals_in(rows), problem.response[rows], None if weights is None else weights[rows])
        for rows in blocks(problem.n, ONE_THREAD)
    ]


def _linear_residuals(problem: Problem, ones: Floats, rows: slice) -> Residuals:
    y, columns, constant = problem.response[rows], [x[rows] for x in problem.columns], problem.has_constant
    jacobian = [ones[: len(y)], *columns] if constant else columns

    def residuals(values: list[float]) -> tuple[Floats, Sequence[Floats]]:
        misses = y - (values[0] if constant else 0.0)
        for value, column in zip(values[constant:], columns, strict=True):
            misses -= value * column
        return misses, jacobian

    return residuals


def _formula_residuals(problem: Problem, trees: Sequence[Node], rows: slice) -> Residuals:
    """`trees` are the formula and its derivatives."""
    y, variables = problem.y.values[rows], {name: v.values[rows] for name, v in problem.variables.items()}

    def residuals(values: list[float]) -> tuple[Floats, Sequence[Floats]]:
        known = variables | dict(zip(problem.unknowns, values, strict=True))
        fitted, *jacobian = (on_rows(tree, known, len(y)) for tree in trees)
        return y - fitted, jacobian

    return residuals


def _objective(parts: Sequence[_Block], at: Floats) -> tuple[float, Floats]:
    values, products = at.tolist(), []
    for residuals, _, weights in parts:
        misses, jacobian = residuals(values)
        weighted = misses if weights is None else weights * misses
        products.append([weighted.dot(column) for column in (misses, *jacobian)])
    sums = np.array(products).sum(axis=0)
    return float(sums[0]), -2 * sums[1:]


def _scales(parts: Sequence[_Block], start: Floats) -> tuple[Floats, float]:
    """Automatic scaling: the norm of each column of the Jacobian at the start, and y's."""
    squares = np.zeros(len(start) + 1)
    for residuals, y, weights in parts:
        columns = (y, *residuals(start.tolist())[1])
        squares += [column.dot(column if weights is None else weights * column) for column in columns]
    norms = np.sqrt(squares)
    return np.where((norms[1:] > 0) & (norms[1:] < np.inf), norms[1:], 1.0), float(norms[0])
