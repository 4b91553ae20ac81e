"""A problem's exact sums, as decimals with far more digits than its conditioning can use up."""

import math
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal, localcontext

from ...base.errors import InputError
from ...formula import Name
from ...problem.posing import Problem
from .limbs import WIDEST_SPAN, WideColumn, span_of, widen
from .moments import TooWideError, moments
from .polynomials import ONE, Expansion, Monomial, Polynomial, Rational, product_of

Combination = dict[Monomial, Decimal]


class Sums:
    """Weighted inner products over the rows, of combinations of monomials. Use them in `context`."""

    def __init__(self, problem: Problem, terms: Expansion) -> None:
        variables = [problem.variable_of(atom) for atom in terms.atoms]
        columns = [widen(v, isinstance(atom, Name)) for v, atom in zip(variables, terms.atoms, strict=True)]
        weights: WideColumn | None = None
        if problem.weight_variable is not None:
            variables.append(problem.weight_variable)
            weights = widen(problem.weight_variable, typed=problem.weight_column is not None)
        monomials = terms.monomials
        try:
            # Weights can make the smallest values count, so none may be cut off.
            if weights and any(any(v.extent) and span_of(v) > WIDEST_SPAN for v in variables):
                raise TooWideError
            wholes = moments(columns, weights, monomials, problem.n)
        except TooWideError:
            raise InputError("input.too_wide", columns=[variable.name for variable in variables]) from None

        widest = max(sum(columns[atom].bits for atom in monomial) for monomial in monomials)
        bits = 2 * widest + (weights.bits if weights else 0)
        self.digits = math.ceil(bits * math.log10(2) + math.log10(problem.n))  # of the longest sum
        self.context = Context(prec=2 * self.digits + 60, Emin=MIN_EMIN, Emax=MAX_EMAX)
        with localcontext(self.context):
            units, weight = [_decimal(c.unit) for c in columns], _decimal(weights.unit if weights else 1)
            self._sums = {
                product: math.prod([units[atom] for atom in product], start=whole * weight)
                for product, whole in wholes.items()
            }

    def dot(self, left: Combination, right: Combination) -> Decimal:
        total = Decimal()
        for first, a in left.items():
            for second, b in right.items():
                total += a * b * self._sums[product_of(first, second)]
        return total

    def variation(self, column: Combination) -> Decimal:
        """The sum of squares about the mean."""
        return self.dot(column, column) - self.dot(column, {ONE: Decimal(1)}) ** 2 / self._sums[ONE]


def in_decimals(polynomial: Polynomial) -> Combination:
    return {monomial: _decimal(weight) for monomial, weight in polynomial.items()}


def _decimal(value: Rational) -> Decimal:
    return Decimal(value.numerator) / value.denominator
