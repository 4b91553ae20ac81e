"""The normal equations, solved from exact sums."""

import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal, localcontext
from functools import cached_property
from operator import mul

from ...base.errors import InputError
from ...problem.model import Design
from ...problem.posing import Problem
from ..curve import Curve
from .centring import centres_of, curve_of
from .polynomials import Expansion, expansion_of
from .sums import Combination, Sums, in_decimals

Vector = list[Decimal]

ROUNDING_AT_15_DIGITS = Decimal("5e-15")
# A term this much smaller than y is below what the tails of typed numbers resolve.
_UNRESOLVED = Decimal("1e-28")
# Past this much cancellation among its terms, the curve is kept centred.
_HARMLESS_CANCELLATION = 10_000
_LARGEST_PLAIN_LOGARITHM = 100
_LARGEST_SQUARE = Decimal(sys.float_info.max) ** 2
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
    centred: bool  # whether the curve is written about `centres`
    problem: Problem
    terms: Expansion

    @cached_property
    def curve(self) -> Curve:
        with localcontext(self.context):
            return curve_of(self.problem, self.terms, self.coefficients, self.directions, self.centred)

    @cached_property
    def centres(self) -> list[float]:
        """What the curve subtracts from each x; zeros when it needs no centring."""
        return centres_of(self.problem, self.terms) if self.centred else [0.0] * len(self.terms.x_atoms)


def solve_exactly(problem: Problem, design: Design) -> Solution:
    terms = expansion_of(design)
    sums = Sums(problem, terms)
    with localcontext(sums.context):
        y, columns = in_decimals(terms.observed), [*map(in_decimals, (*terms.basis, terms.response))]
        gram = [[sums.dot(left, right) for right in columns] for left in columns]
        # Powers of one x are redundant only when x has too few distinct values.
        one_atom = len({atom for column in terms.basis for monomial in column for atom in monomial}) == 1
        rounding = Decimal(10) ** -(sums.digits // 2 + 15) if one_atom else ROUNDING_AT_15_DIGITS
        directions, squares = orthogonalise(gram, rounding)
        kept = [j for j, square in enumerate(squares[:-1]) if square]
        if len(kept) == (design.constant is not None) and design.terms:
            raise InputError("input.no_term_varies", terms=[term.name for term in design.terms])

        scales = {j: _SHORT.divide(1, _root(squares[j])) for j in kept}
        factor = [[weight * scale for weight in directions[j][:-1]] for j, scale in scales.items()]
        variances = _variances(factor, len(terms.basis))
        if not all(map(_within_range, variances, columns)):
            raise problem.out_of_range()

        norms = [_root(abs(row[j])) for j, row in enumerate(gram[:-1])]
        y_squares = sums.dot(y, y)
        y_norm = _root(y_squares)
        unresolved = y_norm * _UNRESOLVED
        coefficients = [
            -weight if abs(weight) * norm > unresolved else Decimal()
            for weight, norm in zip(directions[-1], norms, strict=False)
        ]
        term_sizes = _dot(map(abs, coefficients), norms)
        cancels = term_sizes > y_norm * _HARMLESS_CANCELLATION
        huge_multiplier = problem.model.logarithmic and abs(coefficients[0]) > _LARGEST_PLAIN_LOGARITHM

        def resolved(square: Decimal) -> Decimal:
            return square if square > unresolved**2 else Decimal()

        return Solution(
            coefficients=coefficients,
            variances=variances,
            directions=factor,
            redundant=tuple(j for j in range(len(terms.basis)) if j not in kept),
            gram=[row[:-1] for row in gram[:-1]],
            context=sums.context,
            rounding=rounding,
            sse=resolved(squares[-1]),
            total=resolved(gram[-1][-1] if design.constant is None else sums.variation(columns[-1])),
            y_squares=y_squares,
            y_variation=resolved(sums.variation(y)),
            term_sizes=term_sizes,
            centred=cancels or huge_multiplier or bool(problem.subtracted),
            problem=problem,
            terms=terms,
        )


def restated(exact: Solution, values: Vector, factor: list[Vector], rise: Decimal) -> Solution:
    """At other coefficients, with another covariance factor, where the sum of squares is higher by `rise`."""
    return replace(
        exact,
        coefficients=values,
        variances=_variances(factor, len(values)),
        directions=factor,
        redundant=tuple(j for j in exact.redundant if not any(column[j] for column in factor)),
        sse=exact.sse + rise,
    )


def _variances(factor: Sequence[Vector], count: int) -> Vector:
    rows = ([column[j] for column in factor] for j in range(count))
    return [_dot(row, row) for row in rows]


def _within_range(variance: Decimal, column: Combination) -> bool:
    """Whether float64 can hold the covariance factor of a coefficient, and of its column's monomials."""
    return all(variance * weight**2 < _LARGEST_SQUARE for weight in (Decimal(1), *column.values()))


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
                shared = _dot(earlier, products)
                share = shared / squares[i]
                square -= share * shared
                direction[: i + 1] = [a - share * b for a, b in zip(direction, earlier, strict=False)]
        blur = _dot(map(abs, direction), noise)
        directions.append(direction)
        squares.append(square if square > blur**2 or j == size - 1 else Decimal())
    return directions, squares


def _dot(left: Iterable[Decimal], right: Iterable[Decimal]) -> Decimal:
    return sum(map(mul, left, right), Decimal())


def _root(square: Decimal) -> Decimal:
    """Roots only scale results, so they need few digits; at full length they are slow."""
    return _SHORT.sqrt(_SHORT.plus(square))
