"""How likely the points are if they scatter about a line with normal noise, or with Laplace noise."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..base.arrays import Floats
from .subject import Line, Subject

Noise = Literal["normal", "laplace"]
NOISES: tuple[Noise, ...] = ("normal", "laplace")
_WIDTH_WITHOUT_SCATTER = 0.08  # of the picture's height


@dataclass(frozen=True, eq=False)
class Likelihood:
    subject: Subject
    noise: Noise
    most_likely: Line
    width: float  # σ, or Laplace's scale, held at its own most likely value

    def log_density(self, residuals: Floats) -> Floats:
        z = residuals / self.width
        if self.noise == "normal":
            return -z * z / 2 - math.log(self.width * math.sqrt(math.tau))
        return -np.abs(z) - math.log(2 * self.width)

    def relative_density(self, residuals: Floats) -> Floats:
        """1 on the line."""
        return np.exp(self.log_density(residuals) - self.log_density(np.zeros(1)))

    def log_likelihood(self, line: Line) -> float:
        return float(self.log_density(self.subject.y - line.at(self.subject.x)).sum())


def likelihood_of(subject: Subject, noise: Noise) -> Likelihood:
    """Of the drawn points alone, since Laplace's likelihood cannot be had from sums."""
    sample = subject.sample
    if not sample.least:
        # Without scatter the most likely width is 0, which has no curve; any width peaks on the same line.
        return Likelihood(sample, noise, sample.best, _WIDTH_WITHOUT_SCATTER * sample.y_span)
    if noise == "normal":
        return Likelihood(sample, noise, sample.best, math.sqrt(sample.least / sample.n))
    line = _least_absolute(sample)
    # Scatter in the last typed digit can vanish in float64.
    width = absolute_error(sample, line) / sample.n or math.sqrt(sample.least / sample.n)
    return Likelihood(sample, noise, line, width)


def absolute_error(subject: Subject, line: Line) -> float:
    """Σ|y − ax − b| over the drawn points."""
    return float(np.abs(subject.y - line.at(subject.x)).sum())


def _least_absolute(subject: Subject) -> Line:
    """Some best line passes through two of the points, so every pair is tried."""
    x, y = subject.x, subject.y - subject.y_mean
    left, right = np.nonzero(x[None, :] - x[:, None] > np.ptp(x) * 1e-100)
    slopes = (y[right] - y[left]) / (x[right] - x[left])
    heights = y[left] - slopes * x[left]
    errors = np.abs(y - slopes[:, None] * x - heights[:, None]).sum(axis=1)
    # The error is convex, so where lines tie, their average is as good and favours no point.
    tied = errors <= errors.min() * (1 + 1e-12)
    return Line(float(slopes[tied].mean()), float(heights[tied].mean()) + subject.y_mean)
