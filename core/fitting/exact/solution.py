"""The normal equations, from exact sums, solved with far more digits than their conditioning can use up."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal, localcontext
from fractions import Fraction

import numpy as np

from ...base.errors import InputError
from ...formula import Name, Node
from ...problem.model import Design
from ...problem.posing import Problem, centre_of
from ..curve import Curve
from .limbs import WIDEST_SPAN, WideColumn, span_of, widen
from .moments import TooWideError, moments
from .polynomials import (
    ONE,
    Monomial,
    Polynomial,
    difference,
    expand,
    monomial_tree,
    polynomial_tree,
    product_of,
    recentred,
)

Vector = list[Decimal]
Combination = dict[Monomial, Decimal]

ROUNDING_AT_15_DIGITS = Decimal("5e-15")
# A term this much smaller than y is below what the tails of typed numbers resolve.
_UNRESOLVED = Decimal("1e-28")
# Past this much cancellation among its terms, the curve is kept centred.
_HARMLESS_CANCELLATION = 1e4
_LARGEST_PLAIN_LOGARITHM = 100
_SHORT = Context(prec=30, Emin=MIN_EMIN, Emax=MAX_EMAX)


@dataclass(frozen=True, eq=False)
class Solution:
    """Sums are weighted, and on the scale that was fitted. Coefficients are in the design's order."""

    coefficients: Vector
    variances: Vector  # of the coefficients, in units of σ²
    directions: list[Vector]  # how each column of the curve's covariance factor moves the coefficients
    redundant: tuple[int, ...]
    gram: list[Vector]  # XᵀWX
    context: Context  # holds enough digits to work with `gram`
    rounding: Decimal  # the share of a column that counts as noise
    sse: Decimal
    total: Decimal  # LINEST's total sum of squares: about zero when no constant is fitted
    y_squares: Decimal
    y_variation: Decimal  # about y's mean
    term_sizes: Decimal  # Σ |coefficient| × the norm of its column
    curve: Curve
    centres: list[float]  # what the curve subtracts from each x; zeros when it needs no centring


class _Sums:
    """Inner products of combinations of monomials over the problem's rows."""

    def __init__(self, exact: dict[Monomial, Fraction]) -> None:
        self._sums = {monomial: _decimal(total) for monomial, total in exact.items()}

    def dot(self, left: Combination, right: Combination) -> Decimal:
        terms = (a * b * self._sums[product_of(m, n)] for m, a in left.items() for n, b in right.items())
        return sum(terms, Decimal())

    def variation(self, column: Combination) -> Decimal:
        return self.dot(column, column) - self.dot(column, {ONE: Decimal(1)}) ** 2 / self._sums[ONE]


def solve_exactly(problem: Problem, design: Design) -> Solution:
    atoms: list[Node] = []
    basis = [expand(tree, atoms) for tree in design.basis]
    # Powers of one x are redundant only when x has too few distinct values.
    one_atom = len(atoms) == 1
    offset = expand(design.offset, atoms)
    x_atoms = list(atoms)
    observed = expand(design.observed, atoms)
    exact, digits = _exact_sums(problem, atoms, [*basis, offset, observed])
    with localcontext(Context(prec=2 * digits + 60, Emin=MIN_EMIN, Emax=MAX_EMAX)) as context:
        sums = _Sums(exact)
        y = _decimals(observed)
        columns = [*map(_decimals, basis), _decimals(difference(observed, offset))]
        gram = [[sums.dot(left, right) for right in columns] for left in columns]
        norms = [_root(abs(row[j])) for j, row in enumerate(gram)]
        rounding = Decimal(10) ** -(digits // 2 + 15) if one_atom else ROUNDING_AT_15_DIGITS
        directions, squares = orthogonalise(gram, rounding)
        kept = [j for j, square in enumerate(squares[:-1]) if square]
        if len(kept) == (design.constant is not None) and design.terms:
            raise InputError("input.no_term_varies", terms=[term.name for term in design.terms])

        y_squares = sums.dot(y, y)
        unresolved = _root(y_squares) * _UNRESOLVED
        coefficients = [
            -weight if abs(weight) * norm > unresolved else Decimal()
            for weight, norm in zip(directions[-1][:-1], norms, strict=False)
        ]
        scales = {j: _SHORT.divide(1, _root(squares[j])) for j in kept}
        factor = [[weight * scale for weight in directions[j][:-1]] for j, scale in scales.items()]
        term_sizes = sum((abs(c) * norm for c, norm in zip(coefficients, norms, strict=False)), Decimal())
        centred = term_sizes > _root(y_squares) * Decimal(_HARMLESS_CANCELLATION) or (
            problem.model.logarithmic and abs(coefficients[0]) > _LARGEST_PLAIN_LOGARITHM
        )

        curve, centres = _curve(problem, x_atoms, [*basis, offset], coefficients, factor, centred)

        def resolved(square: Decimal) -> Decimal:
            return square if square > unresolved**2 else Decimal()

        return Solution(
            coefficients=coefficients,
            variances=_variances(factor, len(basis)),
            directions=factor,
            redundant=tuple(j for j in range(len(basis)) if j not in kept),
            gram=[row[:-1] for row in gram[:-1]],
            context=context,
            rounding=rounding,
            sse=resolved(squares[-1]),
            total=resolved(gram[-1][-1] if design.constant is None else sums.variation(columns[-1])),
            y_squares=y_squares,
            y_variation=resolved(sums.variation(y)),
            term_sizes=term_sizes,
            curve=curve,
            centres=centres,
        )


def restated(
    problem: Problem, exact: Solution, values: Vector, factor: list[Vector], rise: Decimal
) -> Solution:
    """At other coefficients, with another covariance factor, where the sum of squares is higher by `rise`."""
    assert problem.design is not None
    atoms: list[Node] = []
    columns = [expand(tree, atoms) for tree in (*problem.design.basis, problem.design.offset)]
    curve, centres = _curve(problem, atoms, columns, values, factor, any(exact.centres))
    return replace(
        exact,
        coefficients=values,
        variances=_variances(factor, len(values)),
        directions=factor,
        redundant=tuple(j for j in exact.redundant if not any(column[j] for column in factor)),
        sse=exact.sse + rise,
        curve=curve,
        centres=centres,
    )


def _variances(factor: Sequence[Vector], count: int) -> Vector:
    return [sum((column[j] ** 2 for column in factor), Decimal()) for j in range(count)]


def _exact_sums(
    problem: Problem, atoms: Sequence[Node], polynomials: Sequence[Polynomial]
) -> tuple[dict[Monomial, Fraction], int]:
    """The moments, and how many decimal digits the longest of them can have."""
    variables = [problem.variable_of(atom) for atom in atoms]
    columns = [widen(v, typed=isinstance(atom, Name)) for v, atom in zip(variables, atoms, strict=True)]
    weights: WideColumn | None = None
    if problem.weight_variable is not None:
        variables.append(problem.weight_variable)
        weights = widen(problem.weight_variable, typed=problem.weight_column is not None)
    monomials = sorted({ONE}.union(*polynomials))
    try:
        # Weights can make the smallest values count, so none may be cut off.
        if weights and any(any(v.extent) and span_of(v) > WIDEST_SPAN for v in variables):
            raise TooWideError
        exact = moments(columns, weights, monomials, problem.n)
    except TooWideError:
        raise InputError("input.too_wide", columns=[variable.name for variable in variables]) from None
    widest = max(sum(columns[atom].bits for atom in monomial) for monomial in monomials)
    return exact, math.ceil(
        (2 * widest + (weights.bits if weights else 0)) * math.log10(2) + math.log10(problem.n)
    )


def orthogonalise(gram: list[Vector], rounding: Decimal) -> tuple[list[Vector], Vector]:
    """Gram–Schmidt on the columns behind `gram`, the last of which is y.

    Direction j holds the weights that leave of column j what the earlier ones do not explain, and
    square j is the sum of squares left. It is 0 for a column that `rounding` alone could account for.
    """
    size = len(gram)
    noise = [rounding * _root(abs(row[j])) for j, row in enumerate(gram)]
    directions: list[Vector] = []
    squares: Vector = []
    for j, products in enumerate(gram):
        direction, square = [Decimal(i == j) for i in range(size)], products[j]
        for i in range(j):
            if squares[i]:
                earlier = directions[i][: i + 1]
                shared = sum((a * b for a, b in zip(earlier, products, strict=False)), Decimal())
                share = shared / squares[i]
                square -= share * shared
                direction[: i + 1] = [a - share * b for a, b in zip(direction, earlier, strict=False)]
        blur = sum((abs(weight) * amount for weight, amount in zip(direction, noise, strict=True)), Decimal())
        directions.append(direction)
        squares.append(square if square > blur**2 or j == size - 1 else Decimal())
    return directions, squares


def _curve(
    problem: Problem,
    atoms: Sequence[Node],
    columns: Sequence[Polynomial],
    coefficients: Vector,
    factor: Sequence[Vector],
    centred: bool,
) -> tuple[Curve, list[float]]:
    """Rewrite the solution about the data's centre before it is rounded. The last column is the offset."""
    degrees = [max(m.count(atom) for c in columns for m in [ONE, *c]) for atom in range(len(atoms))]
    centres = [centre_of(problem.variable_of(a), degree) for a, degree in zip(atoms, degrees, strict=True)]
    if amounts := problem.subtracted:  # the equation then shows the coefficients as they are reported
        centres = [amounts.get(problem.variable_of(atom).name, 0.0) for atom in atoms]
        centred = True
    shifted = [_decimals(recentred(column, centres)) for column in columns]
    monomials = sorted(set().union(*shifted[:-1]))
    in_mean = shifted if centred else [*map(_decimals, columns)]
    mean = _combined(in_mean, [*coefficients, Decimal(1)])
    loadings = [_combined(shifted, column) for column in factor]
    on_monomials = np.array([[loading.get(monomial, 0.0) for loading in loadings] for monomial in monomials])
    gradient = tuple(monomial_tree(monomial, atoms, centres) for monomial in monomials)
    if not centred:
        centres = [0.0] * len(atoms)
    return Curve(
        polynomial_tree(mean, atoms, centres), gradient, on_monomials, problem.model.logarithmic
    ), centres


def _combined(columns: Sequence[Combination], weights: Vector) -> dict[Monomial, float]:
    total: Combination = {}
    for column, weight in zip(columns, weights, strict=False):
        for monomial, amount in column.items():
            total[monomial] = total.get(monomial, 0) + amount * weight
    return {monomial: float(amount) for monomial, amount in total.items()}


def _root(square: Decimal) -> Decimal:
    """Roots only scale results, so they need few digits; at full length they are slow."""
    return _SHORT.sqrt(_SHORT.plus(square))


def _decimals(polynomial: Polynomial) -> Combination:
    return {monomial: _decimal(weight) for monomial, weight in polynomial.items()}


def _decimal(value: Fraction) -> Decimal:
    return Decimal(value.numerator) / value.denominator
