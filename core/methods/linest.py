"""LINEST: a QR factorisation. Weights enter as √w times every column, the constant's included."""

import numpy as np

from ..excel.kernels import LeastSquares, least_squares
from ..problem.posing import Problem
from .outcome import Estimate, Outcome


def linest_of(problem: Problem) -> LeastSquares:
    if problem.weights is None:
        return least_squares(problem.columns, problem.response, problem.has_constant)
    roots = np.sqrt(problem.weights)
    columns = [roots * column for column in problem.columns]
    if problem.has_constant:
        columns.insert(0, roots)
    return least_squares(columns, roots * problem.response, constant=False)


def solve(problem: Problem) -> Outcome:
    result = linest_of(problem)
    dropped = tuple(index + result.constant for index in result.dropped)
    return Estimate(tuple(result.coefficients.tolist()), dropped)
