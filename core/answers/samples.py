"""x for each sample: its replicates averaged, its dilution undone, and its result marked."""

import math
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal

import numpy as np

from ..base.arrays import Floats, Integers, finite
from ..base.errors import InputError
from ..fitting.fit import Fit
from .inversion import Inverses, invert_at
from .prediction import unit_half_width

if TYPE_CHECKING:
    from ..reading import Column

Mark = Literal["above_range", "below_range", "below_loq", "not_reached", "partly_read", "disagree"]
_FACTOR = re.compile(r"(?:1 ?(?:[:/]|in) ?|[x×*] ?)?(\d+(?:\.\d+)?) ?(?:[x×]|倍|-? ?fold)?")
_UNDILUTED = ("", "-", "neat", "none", "undiluted", "原液", "なし")
_BEYOND_SCATTER = 2.0  # times that of the standards; near 0, any scatter is a large %CV


@dataclass(frozen=True)
class Origin:
    """Where a question came from and, for a sample, what became of each of its readings."""

    rows: tuple[int, ...] = ()  # none for a typed one
    name: str = ""
    readings: tuple[float, ...] = ()
    dilutions: tuple[float, ...] = ()
    each_x: tuple[float, ...] = ()  # with the dilution undone
    marks: tuple[Mark, ...] = ()

    @property
    def cv(self) -> float:
        """Of the readings' x, in per cent."""
        return _cv(self.each_x)

    def to_dict(self) -> dict[str, object]:
        about = {"rows": list(self.rows), "name": self.name or None}
        if not self.readings:
            return dict(about)
        each = zip(self.readings, self.dilutions, self.each_x, strict=True)
        return about | {
            "each": [{"y": finite(y), "dilution": factor, "x": finite(x)} for y, factor, x in each],
            "cv": finite(self.cv),
            "marks": list(self.marks),
        }


@dataclass(frozen=True, eq=False)
class Readings:
    """One entry for each value that was typed or stands in the table."""

    y: Floats
    dilutions: Floats
    weights: Floats  # as the weight column would hold them; NaN where there is none
    rows: Sequence[int | None]
    names: Sequence[str]


class Samples:
    """`count` is how many readings a lone value is the mean of, and `tolerance` the %CV allowed."""

    def __init__(self, fit: Fit, readings: Readings, confidence: float, count: int, tolerance: float) -> None:
        self.fit, self.readings, self.confidence = fit, readings, confidence
        self.count, self.tolerance = count, tolerance
        self.each = invert_at(fit, readings.y, confidence, count, readings.weights)
        self.each_x = self.each.x * readings.dilutions

    @np.errstate(all="ignore")
    def disagree(self, group: Sequence[int]) -> bool:
        if len(group) < 2:
            return False
        places, scale = list(group), self.fit.scale or 0.0
        x, factors = self.each_x[places], self.readings.dilutions[places]
        if np.isnan(x).any():
            x, expected = self.each.y[places], scale / np.sqrt(self.each.weights[places])
            if np.ptp(factors):
                return False
        else:
            slopes = self.fit.curve.slope().mean_at([self.each.x[places]])
            expected = scale * factors / np.sqrt(self.each.weights[places]) / np.abs(slopes)
        return bool(
            _cv(x.tolist()) > self.tolerance and not x.std(ddof=1) < _BEYOND_SCATTER * expected.mean()
        )

    @np.errstate(all="ignore")
    def results(
        self, groups: Sequence[Sequence[int]], diluted: bool, loq: float
    ) -> tuple[Inverses, list[Origin]]:
        """A sample's x is that of its mean reading; with dilutions, the mean of its readings' x."""
        readings = self.readings
        order, sizes = np.concatenate(groups), np.array([len(group) for group in groups])

        def means(values: Floats) -> Floats:
            return np.asarray(np.add.reduceat(values[order], np.cumsum(sizes) - sizes) / sizes)

        # Variances average: σ is the root of one, and a weight the inverse.
        power = 2 if self.fit.problem.model.sigma else -1
        weights = means(readings.weights**power) ** (1 / power)
        counts = np.where(sizes > 1, sizes, self.count)
        found = invert_at(self.fit, means(readings.y), self.confidence, counts, weights)
        on_curve = found.x
        if diluted:
            found, on_curve = self._multiplied(found, groups)
        sides, origins = self._sides(found.y, on_curve, found), []
        for index, group in enumerate(groups):
            each_x = tuple(self.each_x[list(group)].tolist())
            raised: dict[Mark, object] = {
                "above_range": sides[index] > 0,
                "below_range": sides[index] < 0,
                "below_loq": on_curve[index] < loq
                or (sides[index] < 0 < loq and math.isnan(on_curve[index])),
                "not_reached": math.isnan(on_curve[index]) and not found.flat[index],
                "partly_read": diluted and math.isfinite(found.x[index]) and any(map(math.isnan, each_x)),
                "disagree": self.disagree(group),
            }
            origins.append(
                Origin(
                    tuple(dict.fromkeys(row for place in group if (row := readings.rows[place]))),
                    readings.names[group[0]],
                    tuple(readings.y[list(group)].tolist()),
                    tuple(readings.dilutions[list(group)].tolist()),
                    each_x,
                    tuple(mark for mark, holds in raised.items() if holds),
                )
            )
        return found, origins

    def singly(self, order: Integers, loq: float) -> tuple[Inverses, list[tuple[Mark, ...]]]:
        found, origins = self.results([[place] for place in order.tolist()], False, loq)
        return found, [origin.marks for origin in origins]

    def _multiplied(self, found: Inverses, groups: Sequence[Sequence[int]]) -> tuple[Inverses, Floats]:
        """With the undiluted x that marks each sample: its farthest outside the data, else its highest."""
        each, factors = self.each, self.readings.dilutions
        x, low, high, on_curve = np.full((4, len(groups)), np.nan)
        outside, flat = np.zeros((2, len(groups)), bool)
        middle = np.mean(self.fit.problem.x[0].extent)
        for index, group in enumerate(groups):
            if not (read := [place for place in group if math.isfinite(each.x[place])]):
                continue
            x[index], outside[index] = self.each_x[read].mean(), each.outside[read].any()
            roots, flat[index] = each.x[read], each.flat[read].any()
            on_curve[index] = roots[np.abs(roots - middle).argmax()] if outside[index] else roots.max()
            if len(read) == 1:
                low[index], high[index] = (end[read[0]] * factors[read[0]] for end in each.interval)
            elif not flat[index]:
                half = self._half_width(read)
                least, most = (np.mean(end[read] * factors[read]) for end in each.reach)
                low[index], high[index] = np.clip([x[index] - half, x[index] + half], least, most)
        return replace(found, x=x, interval=(low, high), outside=outside, flat=flat, others={}), on_curve

    def _half_width(self, read: list[int]) -> float:
        """The readings err each on its own, but the curve's error is common to them all."""
        curve, roots = self.fit.curve, [self.each.x[read]]
        shares = self.readings.dilutions[read] / curve.slope().mean_at(roots) / len(read)
        errors = np.append(shares @ curve.loadings(roots), shares / np.sqrt(self.each.weights[read]))
        return unit_half_width(self.fit, self.confidence) * float(np.hypot.reduce(errors))

    def _sides(self, y: Floats, on_curve: Floats, found: Inverses) -> Integers:
        """1 above the standards and -1 below. A curve that only rises or falls tells this without an x."""
        low, high = self.fit.problem.x[0].extent
        sides = np.where(found.outside, np.where(on_curve > high, 1, -1), 0)
        heights = self.fit.curve.at([np.linspace(low, high, 200)])
        direction = np.sign(heights[-1] - heights[0])
        if (direction * np.diff(heights) >= 0).all():
            beyond = np.select([direction * (y - heights[-1]) > 0, direction * (y - heights[0]) < 0], [1, -1])
            return np.where(np.isnan(on_curve), beyond, sides)
        return sides


def dilution_of(text: str) -> float | None:
    """10, 10x, ×10, 1:10 and 1/10 all multiply by ten, and a blank by one."""
    plain = unicodedata.normalize("NFKC", text).strip().lower()
    if plain in _UNDILUTED:
        return 1.0
    plain = re.sub(r"(?<=\d),(?=\d{3}(\D|$))", "", plain).replace(",", ".")
    found = _FACTOR.fullmatch(plain)
    return float(found[1]) if found and 0 < float(found[1]) < math.inf else None


def dilutions_in(column: "Column", indices: Integers, rows: Integers) -> Floats:
    """`rows` numbers all the column's cells."""
    factors, stored = np.ones(len(indices)), column.stored_as_values
    for place, index in enumerate(indices.tolist()):
        text, value = column.text(index), column.values[index]
        plain = column.kind == "number" and value > 0 and not re.search("[/:]", text)
        # Excel turns a typed 1:10 into a time of day, and 1/10 into a date.
        retyped = column.kind not in ("number", "text") and stored is not None and stored[index]
        if retyped or not (factor := value if plain else dilution_of(text)):
            raise InputError("lab.bad_dilution", column=column.name, text=text[:40], rows=[int(rows[index])])
        factors[place] = factor
    return factors


def _cv(values: Sequence[float]) -> float:
    known = [value for value in values if math.isfinite(value)]
    if len(known) < 2 or not (mean := sum(known) / len(known)):
        return math.nan
    return 100 * math.hypot(*(value - mean for value in known)) / math.sqrt(len(known) - 1) / abs(mean)
