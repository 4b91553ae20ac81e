"""The data that the lessons are taught on, and the sums that give any line's error without a pass over it."""

from dataclasses import dataclass
from decimal import Decimal, localcontext
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..base.arrays import Floats
from ..base.display import CALENDAR_KINDS, shown
from ..base.messages import Message
from ..fitting.alternatives import on_plain_x
from ..fitting.estimators import fit_problem
from ..methods.comparison import Comparison, compare_methods
from ..problem.centres import centre_of
from ..problem.intake import data_of
from ..problem.model import Model
from ..problem.posing import pose

MOST_POINTS = 60
# Sizes whose squares, summed over many rows, stay inside float64.
_SMALLEST, _LARGEST = 1e-140, 1e140
# Values that differ only past this share of their size leave too few floats between them for a picture.
_FINEST_SPREAD = 1e-13


class Line(NamedTuple):
    a: float
    b: float

    def at(self, x: Floats) -> Floats:
        return self.a * x + self.b


@dataclass(frozen=True, eq=False)
class Subject:
    """A straight-line fit with x measured from `origin`. Sums cover all rows; `x` and `y` may be a sample."""

    comparison: Comparison
    origin: float  # 0, unless x lies so far from 0 that any change of a would throw the line off the picture
    x: Floats
    y: Floats
    n: int
    x_mean: float
    y_mean: float
    x_variation: float  # Σ(x − x̄)²
    best: Line
    least: float  # the best line's sum of squares
    stand_in: Message | None  # why this is the worked example and not the user's data

    @property
    def sampled(self) -> bool:
        return len(self.x) < self.n

    @cached_property
    def sample(self) -> "Subject":
        """The drawn points, fitted on their own."""
        return _measured(_line(self.x, self.y), 0.0, None) if self.sampled else self

    @property
    def heights(self) -> Floats:
        """What a picture must show: the points, and the best line, which a sample may lie far from."""
        return np.append(self.y, self.best.at(self.x))

    @property
    def y_span(self) -> float:
        """The height that a picture needs; never 0."""
        return float(np.ptp(self.heights)) or abs(float(self.y[0])) or 1.0

    @property
    def x_name(self) -> Message | str:
        x = self.comparison.problem.x[0]
        if self.stand_in:
            return Message("learn.example_x")
        if not self.origin:
            return x.name
        key = "learn.days_from" if x.kind in (*CALENDAR_KINDS, "time") else "learn.measured_from"
        return Message(key, name=x.name, origin=shown(self.origin, x.kind, 15))

    @property
    def y_name(self) -> Message | str:
        return Message("learn.example_y") if self.stand_in else self.comparison.problem.y.name

    def through_means(self, a: float) -> Line:
        return self.best if a == self.best.a else Line(a, self.y_mean - a * self.x_mean)

    def residual_sum(self, line: Line) -> float:
        return self.n * (self.through_means(line.a).b - line.b)

    def squares(self, line: Line) -> float:
        """E = Σ(y − ax − b)²: the least, plus what a wrong slope costs, plus what a wrong height costs."""
        tilt, total = line.a - self.best.a, self.residual_sum(line)
        return self.least + self.x_variation * tilt * tilt + total / self.n * total

    def gradient(self, line: Line) -> tuple[float, float]:
        """∂E/∂a and ∂E/∂b."""
        by_b = -2 * self.residual_sum(line)
        return 2 * self.x_variation * (line.a - self.best.a) + self.x_mean * by_b, by_b


def subject_of(comparison: Comparison) -> Subject:
    problem = comparison.problem
    if not (problem.is_line and problem.has_constant and problem.weights is None):
        return _worked_example(Message("learn.not_a_line"))
    if problem.subtracted:  # the lessons choose an origin of their own
        comparison = compare_methods(on_plain_x(comparison.fit))
    if not _drawable(comparison):
        return _worked_example(Message("learn.cannot_draw"))
    low, high = problem.x[0].extent
    far = max(low, -high) > 2 * (high - low)
    return _measured(comparison, centre_of(problem.x[0]) if far else 0.0, None)


def _worked_example(reason: Message) -> Subject:
    return _measured(_line([4, 5, 9], [60, 85, 127]), 0.0, reason)


def _drawable(comparison: Comparison) -> bool:
    spans = []
    for variable in (*comparison.problem.x, comparison.problem.y):
        low, high = variable.extent
        size = max(-low, high) or 1.0
        spans.append(high - low or size)
        if size > _LARGEST or spans[-1] < max(_SMALLEST, size * _FINEST_SPREAD):
            return False
    return _SMALLEST < spans[1] / spans[0] < _LARGEST


def _measured(comparison: Comparison, origin: float, stand_in: Message | None) -> Subject:
    fit, problem = comparison.fit, comparison.problem
    (n, x_sum), (_, x_squares) = fit.exact.gram
    b, a = fit.exact.coefficients
    with localcontext(fit.exact.context):
        x_mean = float(x_sum / n - Decimal(repr(origin)))
        y_mean = float(a * x_sum / n + b)
        x_variation = float(x_squares - x_sum * x_sum / n)
        height = float(b + a * Decimal(repr(origin)))
    x, y = problem.x[0].values, problem.y.values
    x_size, y_size = (max(map(abs, variable.extent)) for variable in (problem.x[0], problem.y))
    x_mean, y_mean = _without_crumbs(x_mean, x_size), _without_crumbs(y_mean, y_size)
    best = Line(float(a), _without_crumbs(height, y_size))
    rows = _drawn_rows(x)
    return Subject(
        comparison, origin, x[rows] - origin, y[rows], fit.n, x_mean, y_mean, x_variation, best,
        fit.sse or 0.0, stand_in,
    )  # fmt: skip


def _without_crumbs(value: float, size: float) -> float:
    """Typed decimals are held to about 31 digits, so what is exactly 0 can come out as a crumb."""
    return value if abs(value) > size * 1e-26 else 0.0


def _drawn_rows(x: Floats) -> list[int]:
    """At random, since an even stride can fall in step with the rows; the two ends keep x varying."""
    if len(x) <= MOST_POINTS:
        return list(range(len(x)))
    shuffled = np.random.default_rng(0).choice(len(x), MOST_POINTS, replace=False).tolist()
    return list(dict.fromkeys([int(x.argmin()), int(x.argmax()), *shuffled]))[:MOST_POINTS]


def _line(x: ArrayLike, y: ArrayLike) -> Comparison:
    return compare_methods(fit_problem(pose(data_of(x, y, None), Model())))
