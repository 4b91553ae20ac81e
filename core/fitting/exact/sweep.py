"""The normal equations of many groups at once, solved in whole numbers.

Each entry of the matrix is an array of Python integers, one for each group. The sweep operator, in
Bareiss's form, divides only where that leaves no remainder, so a result is rounded once, at the end.
A group that needs any judgement, such as a redundant column or a perfect fit, is only marked.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import combinations_with_replacement

import numpy as np

from ...base.arrays import Floats, Integers, Mask
from ...base.decimals import are_computed, printed_tails
from ...formula import Name
from ...problem.data import Variable
from ...problem.model import Design
from ...problem.posing import Problem
from .limbs import DecimalColumn, WideColumn, span_of, widen
from .moments import MOST_ROWS_A_GROUP, TooWideError, moments_by_group
from .polynomials import ONE, Monomial, Polynomial, degree, expansion_of, product_of

Wholes = np.ndarray  # of Python integers
# Well inside the limits at which `solve_exactly` finds a column redundant or a term unresolved.
_MOST_INFLATION = 1e26
_LEAST_SHARE = 1e-26
_MOST_BITS = 200  # in a term's exponent, so that no square leaves float64's range


@dataclass(frozen=True, eq=False)
class Swept:
    """A row for each group, as `Solution` has them. Only the `plain` rows mean anything."""

    coefficients: Floats
    variances: Floats
    sse: Floats
    r_squared: Floats
    plain: Mask


@dataclass(frozen=True)
class _Column:
    """unit × Σ weight × monomial, where the monomials are of the columns' integers."""

    weights: dict[Monomial, int]
    unit: Fraction


@np.errstate(all="ignore")
def solve_groups(problem: Problem, design: Design, codes: Integers, count: int) -> Swept | None:
    """`codes` give each used row's group. None where the groups are better fitted one by one."""
    terms = expansion_of(design)
    atoms = terms.atoms
    polynomials: list[Polynomial] = [*terms.basis, terms.response, terms.observed, {ONE: 1}]
    variables, weights = [problem.variable_of(atom) for atom in atoms], problem.weight_variable
    highest = max(map(degree, polynomials))
    if not all(_moderate(v, highest) for v in variables) or (weights and not _moderate(weights, 1)):
        return None
    if problem.n > MOST_ROWS_A_GROUP and np.bincount(codes).max() > MOST_ROWS_A_GROUP:
        return None
    wide = [_widened(v, isinstance(atom, Name), codes) for v, atom in zip(variables, atoms, strict=True)]
    wide_weights = _widened(weights, problem.weight_column is not None, codes) if weights else None
    try:
        sums = moments_by_group(wide, wide_weights, terms.monomials, codes, count)
        columns = [_in_whole_numbers(polynomial, wide) for polynomial in polynomials]
        return _solved(sums, columns, wide_weights.unit if wide_weights else Fraction(1), design)
    except (TooWideError, OverflowError):
        return None


def _widened(variable: Variable, typed: bool, codes: Integers) -> WideColumn:
    """Whether a column holds computed values is decided for each group, as its own fit would."""
    wide = widen(variable, typed)
    if not typed or isinstance(wide, DecimalColumn) or wide.typed:
        return wide
    computed = np.bincount(codes, are_computed(variable.values))[codes] > 0
    if computed.all():
        return wide
    return widen(replace(variable, tails=np.where(computed, 0, printed_tails(variable.values))), typed)


def _solved(
    sums: dict[Monomial, Wholes], columns: Sequence[_Column], weight: Fraction, design: Design
) -> Swept:
    *fitted, observed, one = columns
    size, y = len(fitted) - 1, fitted[-1]

    def dot(left: _Column, right: _Column) -> Wholes:
        pairs = ((m, n, a * b) for m, a in left.weights.items() for n, b in right.weights.items())
        parts = [_times(sums[product_of(m, n)], factor) for m, n, factor in pairs]
        return sum(parts[1:], parts[0]) if parts else 0 * sums[ONE]

    gram = {(i, j): dot(fitted[i], fitted[j]) for i, j in combinations_with_replacement(range(size + 1), 2)}
    swept, determinant, regular = _sweep(gram, size)

    def real(entry: Wholes, unit: Fraction) -> Floats:
        return np.asarray(_times(entry, unit.numerator) / _times(determinant, unit.denominator), np.float64)

    def squares(entry: Wholes, column: _Column) -> Floats:
        return entry.astype(np.float64) * float(column.unit**2 * weight)

    coefficients = np.array([real(swept[j, size], y.unit / fitted[j].unit) for j in range(size)])
    variances = -np.array([real(swept[j, j], 1 / (fitted[j].unit ** 2 * weight)) for j in range(size)])
    sse = real(swept[size, size], y.unit**2 * weight)
    # R² = 1 − sse/total, taken whole so that a small one keeps its digits.
    total, left = gram[size, size], swept[size, size]
    if design.constant is not None:
        count, y_sum = dot(one, one), dot(one, y)
        total, left = total * count - y_sum * y_sum, left * count
    total = total * determinant
    regular &= total != 0
    r_squared = ((total - left) / np.where(regular, total, 1)).astype(np.float64)

    norms = np.array([squares(gram[j, j], fitted[j]) for j in range(size)])
    y_squares = squares(dot(observed, observed), observed)
    resolved = (coefficients == 0) | (coefficients**2 * norms > _LEAST_SHARE**2 * y_squares)
    plain = regular & resolved.all(axis=0) & (sse > _LEAST_SHARE * y_squares)
    plain &= size * (variances * norms).sum(axis=0) < _MOST_INFLATION
    return Swept(coefficients.T, variances.T, sse, r_squared, plain)


def _sweep(
    gram: dict[tuple[int, int], Wholes], size: int
) -> tuple[dict[tuple[int, int], Wholes], Wholes, Mask]:
    """[[−(XᵀX)⁻¹, b], [·, sse]] times det XᵀX; that determinant; and where it is not 0."""
    entries, regular = gram, np.ones(len(gram[0, 0]), bool)
    previous = np.ones(len(regular), object)
    for k in range(size):
        regular &= entries[k, k] != 0
        pivot = entries[k, k] if regular.all() else np.where(regular, entries[k, k], 1)
        line = [entries[min(i, k), max(i, k)] for i in range(size + 1)]
        swept = entries | {(k, k): -previous}
        for i, j in entries:
            if k not in (i, j):
                entry = entries[i, j] * pivot - line[i] * line[j]
                swept[i, j] = entry // previous if k else entry
        entries, previous = swept, pivot
        if not regular.all():  # their numbers would grow without bound
            entries = {place: np.where(regular, entry, 0) for place, entry in entries.items()}
    return entries, previous, regular


def _times(wholes: Wholes, factor: int) -> Wholes:
    return wholes if factor == 1 else wholes * factor


def _in_whole_numbers(polynomial: Polynomial, columns: Sequence[WideColumn]) -> _Column:
    weights = {m: weight * math.prod(columns[atom].unit for atom in m) for m, weight in polynomial.items()}
    unit = Fraction(
        math.gcd(*(weight.numerator for weight in weights.values())) or 1,
        math.lcm(*(weight.denominator for weight in weights.values())),
    )
    return _Column({monomial: int(weight / unit) for monomial, weight in weights.items()}, unit)


def _moderate(variable: Variable, power: int) -> bool:
    if not any(variable.extent):
        return True
    top = math.frexp(max(map(abs, variable.extent)))[1]
    return power * max(abs(top), abs(top - span_of(variable))) <= _MOST_BITS
