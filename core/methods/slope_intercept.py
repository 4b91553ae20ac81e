"""SLOPE and INTERCEPT: the means first, then sums of products about them."""

from ..base.messages import Message
from ..excel.kernels import centred_sums
from ..problem.posing import Problem
from .outcome import Declined, Estimate, Outcome


def solve(problem: Problem) -> Outcome:
    if len(problem.columns) != 1:
        return Declined(Message("methods.one_slope_only"))
    if not problem.has_constant:
        return Declined(Message("methods.always_intercept"))
    if problem.weights is not None:
        return Declined(Message("methods.no_weights"))
    sums = centred_sums(problem.columns[0], problem.response)
    return Estimate((sums.intercept, sums.slope))
