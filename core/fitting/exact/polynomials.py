"""Trees multiplied out into polynomials, so that x¹⁰ or x1·x2 is the true power or product.

The polynomials' variables are *atoms*: a column, or a part such as LN(x) that float64 has to round.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import reduce
from typing import cast

from ...formula import Binary, Negate, Node, Number, add, multiply, power, subtract

Monomial = tuple[int, ...]  # sorted indices of atoms, one for each factor
Polynomial = dict[Monomial, Fraction]
ONE: Monomial = ()
_HIGHEST_DEGREE = 12
_MOST_MONOMIALS = 40


def expand(tree: Node, atoms: list[Node]) -> Polynomial:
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
    return {(atoms.index(tree),): Fraction(1)}


def degree(polynomial: Polynomial) -> int:
    return max(map(len, polynomial), default=0)


def product_of(first: Monomial, second: Monomial) -> Monomial:
    return tuple(sorted(first + second))


def recentred(polynomial: Polynomial, centres: Sequence[float]) -> Polynomial:
    """The same polynomial in terms of each atom's distance from its centre."""
    total: Polynomial = {}
    for monomial, weight in polynomial.items():
        factors = ({(atom,): Fraction(1), ONE: Fraction(centres[atom])} for atom in monomial)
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


def difference(left: Polynomial, right: Polynomial) -> Polynomial:
    return _sum(left, _product(right, {ONE: Fraction(-1)}))


def _multiplied_out(tree: Node, atoms: list[Node]) -> Polynomial | None:
    match tree:
        case Number(value):
            return {ONE: Fraction(repr(value))} if value else {}
        case Negate(operand):
            return difference({}, expand(operand, atoms))
        case Binary("+" | "-" | "*" as operator, left, right):
            combine = {"+": _sum, "-": difference, "*": _product}[operator]
            return combine(expand(left, atoms), expand(right, atoms))
        case Binary("/", left, Number(value)) if value:
            return _product(expand(left, atoms), {ONE: 1 / Fraction(repr(value))})
        case Binary("^", left, Number(value)) if value in range(1, _HIGHEST_DEGREE + 1):
            base = expand(left, atoms)
            return reduce(_product, [base] * int(value)) if len(base) <= 3 else None
    return None


def _sum(left: Polynomial, right: Polynomial) -> Polynomial:
    total = {monomial: left.get(monomial, Fraction()) + right.get(monomial, 0) for monomial in left | right}
    return {monomial: weight for monomial, weight in total.items() if weight}


def _product(left: Polynomial, right: Polynomial) -> Polynomial:
    total: Polynomial = defaultdict(Fraction)
    for first, first_weight in left.items():
        for second, second_weight in right.items():
            total[product_of(first, second)] += first_weight * second_weight
    return {monomial: weight for monomial, weight in total.items() if weight}
