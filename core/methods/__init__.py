"""The six methods. Each is its own float64 computation, done as an Excel user's sheet does it."""

from collections.abc import Callable

import numpy as np

from ..base.arrays import Floats
from ..base.messages import Message
from ..problem.posing import Problem
from . import hand_formula, linest, matrix, slope_intercept, solver, trendline
from .outcome import Declined, Estimate, Outcome

__all__ = ["METHODS", "Declined", "Estimate", "Outcome", "run_method"]

METHODS: dict[str, Callable[[Problem], Outcome]] = {
    "formula": hand_formula.solve,
    "slope_intercept": slope_intercept.solve,
    "linest": linest.solve,
    "trendline": trendline.solve,
    "solver": solver.solve,
    "matrix": matrix.solve,
}


def run_method(name: str, problem: Problem, start: Floats | None = None) -> Outcome:
    """Only Solver takes a `start`."""
    if problem.design is None and name != "solver":
        return Declined(Message("methods.no_bounds" if problem.model.bounds else "methods.not_linear"))
    with np.errstate(all="ignore"):
        outcome = METHODS[name](problem) if start is None else solver.solve(problem, start)
    if isinstance(outcome, Estimate) and not np.isfinite(outcome.values).all():
        return Declined(Message("methods.overflow"), "failed")
    return outcome
