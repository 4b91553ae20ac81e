"""Least squares in plain fractions: slow, obvious, and independent of the product."""

import math
from fractions import Fraction


def typed(value):
    """The decimal of at most 15 digits that a float prints as, else the float itself."""
    text = f"{value:.15g}"
    return Fraction(text) if float(text) == value else Fraction(value)


def column(values):
    """As typed, unless some value needs more digits: then the floats themselves."""
    computed = any(float(f"{value:.15g}") != value for value in values if 1e-8 <= abs(value) < 1e15)
    return [Fraction(value) if computed else typed(value) for value in values]


def solve(rows, y, weights=None):
    """Coefficients, the sum of squares, and the diagonal of the inverse of XᵀWX."""
    size, weights = len(rows[0]), weights or [1] * len(y)

    def dot(left, right):
        return sum(Fraction(w) * a * b for w, a, b in zip(weights, left, right, strict=True))

    columns = list(zip(*rows, strict=True))
    matrix = [
        [*(dot(column, other) for other in (*columns, y)), *(Fraction(i == j) for j in range(size))]
        for i, column in enumerate(columns)
    ]
    for i in range(size):
        matrix[i] = [cell / matrix[i][i] for cell in matrix[i]]
        for j in set(range(size)) - {i}:
            matrix[j] = [a - matrix[j][i] * b for a, b in zip(matrix[j], matrix[i], strict=True)]
    coefficients = [row[size] for row in matrix]
    misses = [
        b - sum(c * a for c, a in zip(coefficients, row, strict=True)) for row, b in zip(rows, y, strict=True)
    ]
    return coefficients, dot(misses, misses), [matrix[i][size + 1 + i] for i in range(size)]


def polynomial(x, y, order=1, weights=None):
    return solve([[a**k for k in range(order + 1)] for a in column(x)], column(y), weights)


def digits(got, true):
    worst = max(abs(Fraction(a) - b) / (abs(b) or 1) for a, b in zip(got, true, strict=True))
    return max(0.0, -math.log10(max(worst, 1e-16)))
