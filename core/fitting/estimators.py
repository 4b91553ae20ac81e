"""A problem's fit: the exact solution, or a formula's fully converged minimum."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from decimal import Decimal

import numpy as np

from ..base.arrays import Floats
from ..base.messages import Message
from ..formula import derivative, measured_from, substitute, to_excel
from ..problem.model import formula_tree
from ..problem.posing import Problem
from .curve import Curve
from .exact import Solution, solve_exactly
from .fit import Fit, Regression
from .statistics import with_statistics
from .wide import WIDE, sum_of_squares, variation_of

Progress = Callable[[float], None]


def fit_problem(problem: Problem, progress: Progress | None = None) -> Fit:
    if problem.design is None:
        fit = _fit_by_iteration(problem, progress)
        if any(note.key == "nonlinear.far_from_zero" for note in fit.notes):
            return _fit_from_first_x(problem, progress) or fit
        return fit
    return fit_of(problem, solve_exactly(problem, problem.design))


def fit_of(problem: Problem, exact: Solution) -> Fit:
    regression = Regression(
        exact.coefficients,
        [None if j in exact.redundant else variance for j, variance in enumerate(exact.variances)],
        len(exact.coefficients) - len(exact.redundant),
        # Rounded alike, so that a fit that explains nothing has an R² of 0 and not of 1E-68.
        WIDE.plus(exact.sse),
        WIDE.plus(exact.total),
        exact.y_squares,
        exact.y_variation,
    )
    return with_statistics(problem, regression, exact)


def _fit_from_first_x(problem: Problem, progress: Progress | None) -> Fit | None:
    """The same curve with its multiplier taken at the first x, where a float can hold it."""
    model, first = problem.model, min(problem.x[0].extent, key=abs)
    assert model.formula is not None
    tree = measured_from(model.formula.tree, first, set(model.free_parameters) - set(model.bounds))
    if tree == model.formula.tree:
        return None
    fit = _fit_by_iteration(replace(problem, model=replace(model, name=to_excel(tree))), progress)
    note = Message("fit.measured_from_first_x", formula=fit.problem.model.name)
    return replace(fit, notes=(note, *fit.notes)) if fit.converged else None


def _fit_by_iteration(problem: Problem, progress: Progress | None) -> Fit:
    from .nonlinear import fit_curve

    model, names = problem.model, problem.unknowns
    tree = formula_tree(model, len(problem.x))
    x = {symbol: variable.values for symbol, variable in problem.variables.items() if symbol != "y"}
    start = {name: value for name, value in model.start.items() if name in names}
    bounds = {name: ends for name, ends in model.bounds.items() if name in names}
    found = fit_curve(tree, names, x, problem.y.values, problem.weights, start, bounds, progress)
    return fit_at(
        problem, found.values, found.covariance_factor, found.determined, found.converged, found.notes
    )


def fit_at(
    problem: Problem,
    found: Sequence[float],
    factor: Floats,
    determined: Sequence[bool],
    converged: bool,
    notes: tuple[Message, ...],
) -> Fit:
    """A nonlinear formula at the values that were found, with their covariance factor."""
    if not np.isfinite(factor).all():
        raise problem.out_of_range()
    tree, names = formula_tree(problem.model, len(problem.x)), problem.unknowns
    values = dict(zip(names, found, strict=True))
    gradient = tuple(substitute(derivative(tree, name), values) for name in names)
    curve = Curve(substitute(tree, values), gradient, factor)

    y, weights = problem.y.values, problem.weights
    variation = variation_of(y, weights)
    regression = Regression(
        [Decimal(value) for value in found],
        [sum_of_squares(row) if known else None for row, known in zip(factor, determined, strict=True)],
        factor.shape[1],
        sum_of_squares(y - curve.at(problem.x_values), weights),
        variation,
        sum_of_squares(y, weights),
        variation,
    )
    return with_statistics(problem, regression, curve, converged, notes)
