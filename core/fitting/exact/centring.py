"""A solution as a curve in float64. It is rewritten about the data's centre before it is rounded."""

from collections.abc import Sequence
from decimal import Decimal

import numpy as np

from ...problem.centres import centre_of
from ...problem.posing import Problem
from ..curve import Curve
from .polynomials import ONE, Expansion, Monomial, monomial_tree, polynomial_tree, recentred
from .sums import Combination, in_decimals


def centres_of(problem: Problem, terms: Expansion) -> list[float]:
    """One for each atom of the x columns."""
    variables = [problem.variable_of(atom) for atom in terms.x_atoms]
    if amounts := problem.subtracted:  # the equation then shows the coefficients as they are reported
        return [amounts.get(variable.name, 0.0) for variable in variables]
    monomials = {ONE}.union(*terms.basis, terms.offset)
    return [centre_of(x, max(m.count(atom) for m in monomials)) for atom, x in enumerate(variables)]


def curve_of(
    problem: Problem,
    terms: Expansion,
    coefficients: Sequence[Decimal],
    directions: Sequence[Sequence[Decimal]],
    centred: bool,
) -> Curve:
    """The gradient is always taken about the centres, and the mean only if it is `centred`."""
    atoms, columns, centres = terms.x_atoms, [*terms.basis, terms.offset], centres_of(problem, terms)
    shifted = [in_decimals(recentred(column, centres)) for column in columns]
    mean = _combined(shifted if centred else [*map(in_decimals, columns)], [*coefficients, Decimal(1)])
    monomials = sorted(set().union(*shifted[:-1]))
    loadings = [_combined(shifted, direction) for direction in directions]
    return Curve(
        polynomial_tree(mean, atoms, centres if centred else [0.0] * len(atoms)),
        tuple(monomial_tree(monomial, atoms, centres) for monomial in monomials),
        np.array([[loading.get(monomial, 0.0) for loading in loadings] for monomial in monomials]),
        problem.model.logarithmic,
    )


def _combined(columns: Sequence[Combination], weights: Sequence[Decimal]) -> dict[Monomial, float]:
    total: Combination = {}
    for column, weight in zip(columns, weights, strict=False):
        for monomial, amount in column.items():
            total[monomial] = total.get(monomial, 0) + amount * weight
    return {monomial: float(amount) for monomial, amount in total.items()}
