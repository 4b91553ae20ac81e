"""Trees multiplied out into polynomials, so that x¹⁰ or x1·x2 is the true power or product.

The polynomials' variables are *atoms*: a column, or a part such as LN(x) that float64 has to round.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache, reduce
from typing import cast

from ...formula import Binary, Negate, Node, Number, add, multiply, power, subtract
from ...problem.model import Design

Monomial = tuple[int, ...]  # sorted indices of atoms, one for each factor
Rational = Fraction | int  # an int wherever that will do, since it is many times as quick
Polynomial = dict[Monomial, Rational]
ONE: Monomial = ()
_HIGHEST_DEGREE = 12
_MOST_MONOMIALS = 40


@dataclass(frozen=True, eq=False)
class Expansion:
    """A design's trees, multiplied out."""

    atoms: Sequence[Node]
    x_atoms: Sequence[Node]  # the first of them: all but y's
    basis: Sequence[Polynomial]
    offset: Polynomial
    observed: Polynomial

    @property
    def response(self) -> Polynomial:
        return _difference(self.observed, self.offset)

    @property
    def monomials(self) -> list[Monomial]:
        return sorted({ONE}.union(*self.basis, self.offset, self.observed))


def expansion_of(design: Design) -> Expansion:
    atoms: list[Node] = []
    *basis, offset = (_expand(tree, atoms) for tree in (*design.basis, design.offset))
    x_atoms = list(atoms)
    return Expansion(atoms, x_atoms, basis, offset, _expand(design.observed, atoms))


def _expand(tree: Node, atoms: list[Node]) -> Polynomial:
    """Multiply a tree out, appending to `atoms` those that are new."""
    known = len(atoms)
    polynomial = _multiplied_out(tree, atoms)
    if (
        polynomial is not None
        and degree(polynomial) <= _HIGHEST_DEGREE
        and len(polynomial) <= _MOST_MONOMIALS
    ):
        return polynomial
    del atoms[known:]
    if tree not in atoms:
        atoms.append(tree)
    return {(atoms.index(tree),): 1}


def degree(polynomial: Polynomial) -> int:
    return max(map(len, polynomial), default=0)


@lru_cache(maxsize=2**13)
def product_of(first: Monomial, second: Monomial) -> Monomial:
    return tuple(sorted(first + second))


def recentred(polynomial: Polynomial, centres: Sequence[float]) -> Polynomial:
    """The same polynomial in terms of each atom's distance from its centre."""
    total: Polynomial = {}
    for monomial, weight in polynomial.items():
        factors: list[Polynomial] = [{(atom,): 1, ONE: _rational(centres[atom])} for atom in monomial]
        total = _sum(total, reduce(_product, factors, {ONE: weight}))
    return total


def monomial_tree(monomial: Monomial, atoms: Sequence[Node], centres: Sequence[float]) -> Node:
    factors = (
        power(subtract(atoms[atom], Number(centres[atom])), Number(float(monomial.count(atom))))
        for atom in dict.fromkeys(monomial)
    )
    return reduce(multiply, factors, cast("Node", Number(1.0)))


def polynomial_tree(
    weights: Mapping[Monomial, float], atoms: Sequence[Node], centres: Sequence[float]
) -> Node:
    terms = (
        multiply(Number(weights[monomial]), monomial_tree(monomial, atoms, centres))
        for monomial in sorted(weights, key=lambda monomial: (-len(monomial), monomial))
    )
    return reduce(add, terms, cast("Node", Number(0.0)))


def _difference(left: Polynomial, right: Polynomial) -> Polynomial:
    return _sum(left, {monomial: -weight for monomial, weight in right.items()})


def _multiplied_out(tree: Node, atoms: list[Node]) -> Polynomial | None:
    match tree:
        case Number(value):
            return {ONE: _rational(Decimal(repr(value)))} if value else {}
        case Negate(operand):
            return _difference({}, _expand(operand, atoms))
        case Binary("+" | "-" | "*" as operator, left, right):
            combine = {"+": _sum, "-": _difference, "*": _product}[operator]
            return combine(_expand(left, atoms), _expand(right, atoms))
        case Binary("/", left, Number(value)) if value:
            return _product(_expand(left, atoms), {ONE: 1 / Fraction(repr(value))})
        case Binary("^", left, Number(value)) if value in range(1, _HIGHEST_DEGREE + 1):
            base = _expand(left, atoms)
            return reduce(_product, [base] * int(value)) if len(base) <= 3 else None
    return None


def _rational(value: float | Decimal) -> Rational:
    numerator, denominator = value.as_integer_ratio()
    return numerator if denominator == 1 else Fraction(numerator, denominator)


def _sum(left: Polynomial, right: Polynomial) -> Polynomial:
    total = {monomial: left.get(monomial, 0) + right.get(monomial, 0) for monomial in left | right}
    return {monomial: weight for monomial, weight in total.items() if weight}


def _product(left: Polynomial, right: Polynomial) -> Polynomial:
    total: Polynomial = {}
    for first, first_weight in left.items():
        for second, second_weight in right.items():
            product = product_of(first, second)
            total[product] = total.get(product, 0) + first_weight * second_weight
    return {monomial: weight for monomial, weight in total.items() if weight}
