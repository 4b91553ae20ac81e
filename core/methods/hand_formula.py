"""Columns of x² and xy, then a = (mean(xy) − x̄·ȳ) / (mean(x²) − x̄²) and b = ȳ − a·x̄."""

import math
from dataclasses import dataclass

import numpy as np

from ..base.arrays import Floats, blocks
from ..base.messages import Message
from ..problem.posing import Problem
from .outcome import Declined, Estimate, Outcome


@dataclass(frozen=True)
class Means:
    x: float
    y: float
    xx: float
    xy: float

    @property
    def variance(self) -> float:
        return self.xx - self.x * self.x

    @property
    def covariance(self) -> float:
        return self.xy - self.x * self.y


def means_of(x: Floats, y: Floats, weights: Floats | None) -> Means:
    sums = np.zeros(4)
    for rows in blocks(len(x)):
        columns = (x[rows], y[rows], x[rows] * x[rows], x[rows] * y[rows])
        sums += [(column if weights is None else weights[rows] * column).sum() for column in columns]
    return Means(*(sums / (len(x) if weights is None else weights.sum())).tolist())


def solve(problem: Problem) -> Outcome:
    if len(problem.columns) != 1:
        return Declined(Message("methods.one_slope_only"))
    means = means_of(problem.columns[0], problem.response, problem.weights)
    if not (0 < means.xx < math.inf and math.isfinite(means.xy)):
        return Declined(Message("methods.overflow"), "failed")
    if not problem.has_constant:
        return Estimate((means.xy / means.xx,))
    if means.variance == 0:
        return Declined(Message("methods.variance_cancels"), "failed")
    slope = means.covariance / means.variance
    return Estimate((means.y - slope * means.x, slope))
