"""The chart's trendline, and its rounded label.

Excel's chart has a routine of its own, which is not published. This stand-in is independent of the
other five: it builds polynomials that are orthogonal on the data (Forsythe's three-term recurrence),
projects y on each in turn, and multiplies the result out.
"""

import math
import sys
from decimal import Decimal

import numpy as np

from ..base.arrays import ONE_THREAD, Floats, blocks
from ..base.messages import Message
from ..excel.labels import label_of
from ..problem.posing import Problem
from .outcome import Declined, Estimate, Outcome

HIGHEST_ORDER = 6


def solve(problem: Problem) -> Outcome:
    model = problem.model
    if reason := _why_not(problem):
        return Declined(reason)
    x = problem.columns[0]
    if model.order > 1 and not _has_distinct(x, len(problem.unknowns), count_zero=problem.has_constant):
        return Declined(Message("methods.too_few_distinct"), "failed")
    powers = _project(x, problem.response, model.order, problem.has_constant)
    if not np.isfinite(powers).all():
        return Declined(Message("methods.overflow"), "failed")
    if model.intercept_at is not None:
        constant = Decimal(repr(model.intercept_at))
    elif model.logarithmic:
        # A multiplier that overflows shows as 2E+308.
        constant = Decimal(f"{min(np.exp(powers[0]), sys.float_info.max):.15g}")
    else:
        constant = Decimal(f"{powers[0]:.15g}")
    label = label_of(model.family, constant, powers[1:].tolist())
    return Estimate(tuple(powers[not problem.has_constant :].tolist()), label=label)


def _why_not(problem: Problem) -> Message | None:
    model = problem.model
    obstacles = {
        "methods.trendline_types": model.family == "formula",
        "methods.trendline_one_x": len(problem.x) > 1,
        "seasons.no_trendline": problem.seasons is not None,
        "methods.trendline_order": model.order > HIGHEST_ORDER,
        "methods.no_weights": problem.weights is not None,
        "methods.trendline_intercept": not problem.has_constant and model.family in ("log", "power"),
    }
    return next((Message(key) for key, holds in obstacles.items() if holds), None)


def _has_distinct(x: Floats, count: int, count_zero: bool) -> bool:
    return any(len(np.unique(part if count_zero else part[part != 0])) >= count for part in (x[:1000], x))


def _project(x: Floats, y: Floats, order: int, constant: bool) -> Floats:
    """Ascending powers of the fit. Without a constant, the recurrence starts from x in place of 1."""
    previous, current = np.zeros(order + 2), np.eye(order + 2)[int(not constant)]
    powers = np.zeros(order + 2)
    steps: list[tuple[float, float, float]] = []
    previous_norm = math.inf
    for _ in range(order + constant):
        norm, moment, projection = _sums(x, y, constant, steps)
        share, centre, shrink = projection / norm, moment / norm, norm / previous_norm
        powers += share * current
        steps.append((share, centre, shrink))
        previous, current = current, np.roll(current, 1) - centre * current - shrink * previous
        previous_norm = norm
    return powers[:-1]


def _sums(x: Floats, y: Floats, constant: bool, steps: list[tuple[float, float, float]]) -> Floats:
    """Σp², Σx·p² and Σp·(what is left of y) for the next polynomial p."""
    sums, ones = np.zeros(3), np.ones(min(len(x), ONE_THREAD))
    for rows in blocks(len(x), ONE_THREAD):
        here, left = x[rows], y[rows]
        current = ones[: len(here)] if constant else here
        previous: Floats | float = 0.0
        for share, centre, shrink in steps:
            left = left - share * current
            previous, current = current, (here - centre) * current - shrink * previous
        sums += current.dot(current), (here * current).dot(current), current.dot(left)
    return sums
