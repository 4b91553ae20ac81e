"""x for each sample: its replicates averaged, its dilution undone, and its result marked."""

import math
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, compress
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
    counted: tuple[bool, ...] = ()  # whether each reading is in the result

    @property
    def dilutions_counted(self) -> list[float]:
        return list(dict.fromkeys(compress(self.dilutions, self.counted)))

    @property
    def cv(self) -> float:
        """Of the counted readings' x, in per cent."""
        return _cv(list(compress(self.each_x, self.counted)))

    def to_dict(self) -> dict[str, object]:
        about = {"rows": list(self.rows), "name": self.name or None}
        if not self.readings:
            return dict(about)
        each = zip(self.readings, self.dilutions, self.each_x, self.counted, strict=True)
        return about | {
            "each": [
                {"y": finite(y), "dilution": factor, "x": finite(x), "counted": counted}
                for y, factor, x, counted in each
            ],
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
    counts: Integers  # of the readings that the value is the mean of; 0 if not said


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
    def results(self, groups: Sequence[Sequence[int]], loq: float) -> tuple[Inverses, list[Origin]]:
        """Readings at one dilution give the x of their mean. A sample's is the mean of those, multiplied."""
        readings, portions = self.readings, self._counted(groups, loq)
        counted = [sorted(place for portion in own for place in portion) for own in portions]
        found = self._of_means(counted)
        on_curve = found.x
        if (readings.dilutions != 1).any():
            found, on_curve = self._multiplied(portions, found)
        sides, origins = self._sides(found.y, on_curve, found), []
        for index, group in enumerate(groups):
            each_x = tuple(self.each_x[list(group)].tolist())
            raised: dict[Mark, object] = {
                "above_range": sides[index] > 0,
                "below_range": sides[index] < 0,
                "below_loq": on_curve[index] < loq
                or (sides[index] < 0 < loq and math.isnan(on_curve[index])),
                "not_reached": math.isnan(on_curve[index]) and not found.flat[index],
                "partly_read": len(counted[index]) < len(group),
                "disagree": self.disagree(counted[index]),
            }
            origins.append(
                Origin(
                    tuple(dict.fromkeys(row for place in group if (row := readings.rows[place]))),
                    readings.names[group[0]],
                    tuple(readings.y[list(group)].tolist()),
                    tuple(readings.dilutions[list(group)].tolist()),
                    each_x,
                    tuple(mark for mark, holds in raised.items() if holds),
                    tuple(np.isin(group, counted[index]).tolist()),
                )
            )
        return found, origins

    def portions(self, groups: Sequence[Sequence[int]], loq: float) -> tuple[Inverses, list[Origin]]:
        """Each sample's readings at each of its dilutions, as a sample of their own."""
        return self.results([portion for group in groups for portion in self._by_dilution(group)], loq)

    def _counted(self, groups: Sequence[Sequence[int]], loq: float) -> list[list[list[int]]]:
        """Each sample's readings by dilution. A sample is diluted to bring it into range, so the dilutions
        that are in range and over the LOQ are taken alone; failing that, those that the curve reaches.
        """
        portions = list(map(self._by_dilution, groups))
        if all(len(own) == 1 for own in portions):
            return portions
        found = self._of_means([portion for own in portions for portion in own])
        ranks = np.isfinite(found.x) * (2 - (found.outside | found.flat | (found.x < loq)))
        by_sample = np.split(ranks, list(accumulate(map(len, portions[:-1]))))
        return [
            list(compress(own, rank == rank.max())) for own, rank in zip(portions, by_sample, strict=True)
        ]

    def _by_dilution(self, group: Sequence[int]) -> list[list[int]]:
        portions: dict[float, list[int]] = {}
        for place in group:
            portions.setdefault(self.readings.dilutions[place], []).append(place)
        return list(portions.values())

    def _of_means(self, groups: Sequence[Sequence[int]]) -> Inverses:
        order, sizes = np.concatenate(groups), np.array([len(group) for group in groups])

        firsts, said = np.cumsum(sizes) - sizes, self.readings.counts[order]
        shares = np.maximum(said, 1)
        totals = np.add.reduceat(shares, firsts)

        def means(values: Floats) -> Floats:
            return np.asarray(np.add.reduceat(values[order] * shares, firsts) / totals)

        # Variances average: σ is the root of one, and a weight the inverse.
        power = 2 if self.fit.problem.model.sigma else -1
        weights = means(self.readings.weights**power) ** (1 / power)
        counts = np.where((sizes > 1) | (said[firsts] > 0), totals, self.count)
        return invert_at(self.fit, means(self.readings.y), self.confidence, counts, weights)

    def _multiplied(self, portions: Sequence[list[list[int]]], whole: Inverses) -> tuple[Inverses, Floats]:
        """`whole` has an entry for each sample.

        Also gives the undiluted x that marks each sample: its farthest outside the data, else its highest.
        """
        listed = [portion for own in portions for portion in own]
        each = self._of_means(listed)
        factors, sizes = self.readings.dilutions[[portion[0] for portion in listed]], each.readings
        x, low, high, on_curve = np.full((4, len(portions)), np.nan)
        outside, flat = np.zeros((2, len(portions)), bool)
        middle, others = np.mean(self.fit.problem.x[0].extent), {}
        for index, (own, end) in enumerate(zip(portions, accumulate(map(len, portions)), strict=True)):
            read = list(range(end - len(own), end))
            if np.isnan(each.x[read]).any():
                continue
            roots, shares = each.x[read], factors[read] * sizes[read] / sizes[read].sum()
            x[index] = shares @ roots
            outside[index], flat[index] = each.outside[read].any(), each.flat[read].any()
            on_curve[index] = roots[np.abs(roots - middle).argmax()] if outside[index] else roots.max()
            if not flat[index]:
                half = self._half_width(each, read, shares)
                least, most = (shares @ reach[read] for reach in each.reach)
                low[index], high[index] = np.clip([x[index] - half, x[index] + half], least, most)
            if len(read) == 1 and read[0] in each.others:
                others[index] = [float(shares[0] * root) for root in each.others[read[0]]]
        found = replace(whole, x=x, interval=(low, high), outside=outside, flat=flat, others=others)
        return found, on_curve

    def _half_width(self, each: Inverses, read: list[int], shares: Floats) -> float:
        """The portions err each on its own, but the curve's error is common to them all."""
        curve, roots = self.fit.curve, [each.x[read]]
        rates = shares / curve.slope().mean_at(roots)
        errors = np.append(
            rates @ curve.loadings(roots), rates / np.sqrt(each.weights[read] * each.readings[read])
        )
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
