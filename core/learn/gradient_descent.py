"""Gradient descent on E from a = b = 0: (a, b) ← (a, b) − rate × (∂E/∂a, ∂E/∂b).

E is quadratic, so each step multiplies the distance left along an axis of its contours by
1 − rate × curvature. Any step, and the number of steps needed, follow from that without iterating.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from ..base.arrays import Floats
from .subject import Line, Subject

Outcome = Literal["arrived", "converges", "crawls", "bounces", "diverges"]
PATIENCE = 2000  # steps; a descent that needs more is crawling
CLOSE_ENOUGH = 1e-3  # the share of the distance that may be left along each axis
_FARTHEST = 1e4  # times the distance at the start: where a diverging path is cut off


@dataclass(frozen=True, eq=False)
class Bowl:
    """E over the slope and intercept for (x − shift) / scale, where x is the subject's."""

    subject: Subject
    shift: float
    scale: float

    @property
    def _mean(self) -> float:
        return (self.subject.x_mean - self.shift) / self.scale

    @property
    def _variation(self) -> float:
        return self.subject.x_variation / self.scale**2

    @cached_property
    def bottom(self) -> Floats:
        a = self.subject.best.a * self.scale
        return np.array([a, self.subject.y_mean - a * self._mean])

    @cached_property
    def _axes(self) -> tuple[Floats, Floats]:
        """The Hessian's eigenvalues, steepest first, and its eigenvectors as rows.

        Worked by hand, since with timestamps as x a library's smaller eigenvalue is all rounding.
        """
        n = self.subject.n
        cross = n * self._mean
        squares = self._variation + cross * self._mean
        half_gap = (squares - n) / 2
        root = math.hypot(half_gap, cross)
        steep = (squares + n) / 2 + root
        along = (root + half_gap, cross) if half_gap >= 0 else (cross, root - half_gap)
        u, v = np.array(along) / math.hypot(*along) if root else (1.0, 0.0)
        return 2 * np.array([steep, self._variation / steep * n]), np.array([[u, v], [-v, u]])

    @property
    def largest_rate(self) -> float:
        """The descent converges at any rate below this."""
        return 2 / float(self._axes[0][0])

    @property
    def elongation(self) -> float:
        """How many times longer than wide the contours are."""
        steep, gentle = np.sqrt(self._axes[0])
        return float(steep / gentle)

    @property
    def too_thin(self) -> bool:
        """Whether the contours merge into one line, however the axes are stretched."""
        return abs(self._mean) > 300 * math.sqrt(self._variation / self.subject.n)

    def line_at(self, point: Floats) -> Line:
        """A point of the bowl as a line of the subject."""
        a = float(point[0]) / self.scale
        return Line(a, float(point[1]) - a * self.shift)

    def path(self, rate: float, steps: int) -> Floats:
        """The start and each step's (a, b). It ends early once it has flown far out of sight."""
        factors = 1 - self._shrinkage(rate)
        if (growth := float(np.abs(factors).max())) > 1:
            steps = min(steps, math.ceil(math.log(_FARTHEST) / math.log(growth)))
        axes = self._axes[1]
        covered = 1 - factors ** np.arange(steps + 1)[:, None]
        return np.asarray(covered * (axes @ self.bottom) @ axes)

    def steps_needed(self, rate: float) -> float:
        """To come close enough along both axes; infinite if it never does."""
        needed = 0.0
        for shrinkage in self._shrinkage(rate)[self._axes[1] @ self.bottom != 0].tolist():
            if (gain := min(shrinkage, 2 - shrinkage)) <= 0:
                return math.inf
            needed = max(needed, math.log(CLOSE_ENOUGH) / math.log1p(-gain) if gain < 1 else 1)
        return float(np.ceil(needed))

    def outcome(self, rate: float) -> Outcome:
        needed = self.steps_needed(rate)
        if needed == math.inf and rate >= self.largest_rate:
            return "bounces" if rate == self.largest_rate else "diverges"
        return "crawls" if needed > PATIENCE else "converges" if needed else "arrived"

    def _shrinkage(self, rate: float) -> Floats:
        """The share of the distance that one step covers along each axis; 0 where there is none to cover."""
        curvatures, axes = self._axes
        return np.where(
            axes @ self.bottom != 0, 2 * (rate / self.largest_rate) * (curvatures / curvatures[0]), 0
        )

    def solver_path(self) -> Floats:
        """Solver's iterations as points of the bowl; none if it failed."""
        run = self.subject.comparison.methods["solver"].run
        b, a = np.array([step.values for step in run.path] if run else []).reshape(-1, 2).T
        return np.column_stack([a * self.scale, b + a * (self.subject.origin + self.shift)])

    def _contour(self, excess: float, points: int) -> Floats:
        """The ellipse on which E is `excess` above its least."""
        angles = np.linspace(0, math.tau, points)
        tilt = math.sqrt(excess) / math.sqrt(self._variation) * np.cos(angles)
        lift = math.sqrt(excess / self.subject.n) * np.sin(angles)
        return np.asarray(self.bottom + np.column_stack([tilt, lift - tilt * self._mean]))

    def contours(self, count: int = 13, points: int = 181) -> Floats:
        """From the outside in, each 0.6 times as wide as the last. The third passes through the start."""
        subject = self.subject
        start = subject.squares(Line(0.0, 0.0)) - subject.least or subject.n * subject.y_span**2
        return np.array([self._contour(start * 0.6 ** (2 * (level - 2)), points) for level in range(count)])


def bowl_of(subject: Subject, standardised: bool) -> Bowl:
    """For x as the user gave it, however far from 0, or for x standardised."""
    if not standardised:
        return Bowl(subject, -subject.origin, 1.0)
    return Bowl(subject, subject.x_mean, math.sqrt(subject.x_variation / subject.n))
