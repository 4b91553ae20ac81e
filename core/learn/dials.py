"""The values that a slider offers: round steps, and the exact answers among them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..base.display import rounded
from .subject import Line, Subject

_STEPS_EACH_WAY = 50


@dataclass(frozen=True)
class Dial:
    stops: tuple[float, ...]  # ascending, each with a label of its own
    digits: int

    def label(self, value: float) -> str:
        return rounded(value, self.digits)

    def nearest(self, value: float) -> float:
        return min(self.stops, key=lambda stop: abs(stop - value))


def dial(exact: Sequence[float], reach: float) -> Dial:
    """Stops to `reach` on either side of the `exact` values, which are stops themselves."""
    # A slider needs room to move, even where `reach` is lost in rounding.
    reach = max(reach, 1e-13 * max(map(abs, exact)))
    low, high = min(exact) - reach, max(exact) + reach
    size = max(-low, high)
    rough = max((high - low) / (2 * _STEPS_EACH_WAY), size * 1e-14)
    power = math.floor(math.log10(rough))
    units = next(units for units in (1, 2, 5, 10) if units * 10.0**power >= rough * 0.7)
    step = units * 10.0**power
    counts = range(math.floor(low / step), math.ceil(high / step) + 1)
    digits = max(5, math.floor(math.log10(size)) - power + 2)
    stops = [*(float(f"{count * units}e{power}") for count in counts), *reversed(exact)]
    return Dial(tuple(sorted({rounded(stop, digits): stop for stop in stops}.values())), digits)


@dataclass(frozen=True)
class LineDials:
    a: Dial
    b: Dial
    start: Line  # visibly wrong, so that there is something to improve


def line_dials(subject: Subject, reach: float, lift: float, *others: Line) -> LineDials:
    """Dials that swing the line by about `reach` in y, and that can stop on the best line and `others`.

    They start on a tilted line that lies `lift` × `reach` above the means.
    """
    lines = (subject.best, *others)
    swing = 1.5 * reach / float(np.ptp(subject.x))
    a = dial([line.a for line in lines], swing)
    b = dial([line.b for line in lines], reach / 2 + swing * abs(subject.x_mean))
    tilted = a.nearest(subject.best.a - math.copysign(0.3 * swing, subject.best.a))
    return LineDials(a, b, Line(tilted, b.nearest(subject.through_means(tilted).b + lift * reach)))
