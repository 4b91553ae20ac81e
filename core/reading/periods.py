"""Months, weeks and days that are written as plain numbers: 202504, 2025.4, 04.2025, 2504, 20250401."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..base.arrays import Floats, Integers, Mask
from ..base.display import Kind
from ..base.messages import Message
from ..base.serials import moments_of
from .calendar import earliest_year, mondays, serials, turns_of_clock
from .grid import Cells
from .vocabulary import is_one_of, mentions

_CYCLES = {"month": (12,), "week": (52, 53), "day": (28, 29, 30, 31)}
_YEARS = (1900, 2100)


@dataclass(frozen=True)
class PeriodStyle:
    scale: int  # 1 for 2025.04, 100 for 202504, 10,000 for 20250401
    padded: bool = True  # whether April is .04 rather than .4
    month_first: bool = False  # 04.2025
    weeks: bool = False  # 202514 is a week
    short: bool = False  # 2504 is 202504

    @property
    def kind(self) -> Kind:
        return "date" if self.scale == 10_000 or self.weeks else "month"

    def read(self, cells: Cells, numbers: Floats) -> Floats:
        """Serial numbers; NaN where a number is no such period."""
        packed = np.where(np.abs(numbers) < 1e9, numbers, 0) * (100 if self.scale == 1 else 1)
        if self.month_first:
            packed = np.where(packed < 1300, packed % 100 * 10_000 + packed // 100, 0)
        whole = np.rint(packed).astype(np.int64)
        whole, day = np.divmod(whole, 100) if self.scale == 10_000 else (whole, np.ones_like(whole))
        year, month = np.divmod(whole, 100)
        if self.short:
            year = np.where((year >= 10) & (year < 50), year + 2000, 0)
        if not self.padded:
            month = np.where((month % 10 == 0) & ~_is_october(cells, year, month), month // 10, month)
        likely = (np.abs(packed - np.rint(packed)) < 1e-6) & (year >= _YEARS[0]) & (year <= _YEARS[1])
        return np.where(likely, mondays(year, month) if self.weeks else serials(year, month, day), np.nan)


def period_style(cells: Cells, numbers: Floats, name: str) -> PeriodStyle | None:
    """How every one of `numbers` can be read as a period, if it can."""
    least, most = np.fmin.reduce(numbers, initial=np.inf), np.fmax.reduce(numbers, initial=-np.inf)
    if 1.19 < least <= most < 12.21:
        # 1.2, 2.2, 3.2 are not the months of 2000, so some year must need all four decimals.
        style, sample = PeriodStyle(1, month_first=True), numbers[~np.isnan(numbers)][:1000]
        years = np.rint(sample % 1 * 10_000)
        likely = (years >= _YEARS[0]).all() and (years <= _YEARS[1]).all() and (years % 10).any()
        return style if likely and _reads_all(style, cells, numbers) else None
    for scale in (1, 100, 10_000):
        styles = []
        if _YEARS[0] * scale <= least <= most < (_YEARS[1] + 1) * scale:
            weeks = scale == 100 and mentions(name, "of_weeks")
            styles = [PeriodStyle(scale, padded, weeks=weeks) for padded in (True, scale > 1)]
        elif (
            scale > 1
            and most < 50 * scale
            and is_one_of(name, "short_month" if scale == 100 else "short_date")
        ):
            # Without a century only the name tells them from counts, so it must be the whole name.
            styles = [PeriodStyle(scale, short=True)]
        if found := next((style for style in styles if _reads_all(style, cells, numbers)), None):
            return found
    return None


def likelihood(style: PeriodStyle, days: Floats, name: str) -> Literal["likely", "possible", "no"]:
    """Whether numbers that can be periods are. They must run as periods do; a name only lowers the proof."""
    days = days[~np.isnan(days)]
    distinct, named = np.unique(days), mentions(name, "of_months")
    steps = np.rint(np.diff(distinct) / 30.44)
    if style.weeks or style.short or (named and (style.scale > 1 or len(distinct) < 2)):
        return "likely"
    # 1950.1, 1975.4 are measurements, and 2019.5, 2020.5 the middles of years.
    if len(distinct) < 2 or (style.scale < 10_000 and np.median(steps) > (6 if style.scale == 1 else 12)):
        return "no"
    if style.scale > 1:
        return "likely" if len(distinct) > 2 and not mentions(name, "of_codes") else "possible"
    # 2000.03, 2000.01, 2000.04 may be weighings, and 2025.1, 2025.2, 2025.3 tenths.
    onward = max(np.mean(np.diff(days) >= 0), np.mean(np.diff(days) <= 0)) > 0.8
    regular = len(distinct) > 2 and np.mean(steps == np.median(steps)) > 0.6
    late_months = (moments_of(distinct).astype("M8[M]").astype(int) % 12 >= 9).any()
    recent = np.datetime64("2001") <= moments_of(distinct[:1])[0] < np.datetime64("2040")
    early_months = style.padded and len(distinct) > 4 and recent and "(" not in name  # as in Mass (g)
    if named or (onward and regular and (late_months or early_months)):
        return "likely"
    return "possible" if onward else "no"


def cycle_of(numbers: Floats, name: str, unit: str) -> tuple[int, int]:
    """If years such as 98, 99, 00 or hours such as 23, 0, 1 come round: the first, and the round's length."""
    years, hours = mentions(name, "of_years"), is_one_of(name, "hour") or is_one_of(unit, "hour")
    if not (years or hours) or not np.isin(known := numbers[~np.isnan(numbers)], range(100)).all():
        return 0, 0
    steps = np.abs(np.diff(known))
    if years and (steps >= 90).any() and (np.minimum(steps, 100 - steps) <= 10).all():
        return earliest_year(known.astype(np.int64)), 100
    turns = turns_of_clock(known, 24) if hours else None
    return (int(known[0]), 24) if turns is not None and turns[-1] == 1 and known[-1] < known[0] else (0, 0)


def restart_notes(numbers: Floats, name: str, unit: str) -> Iterator[Message]:
    """Months 11, 12, 1, 2 may be a season or a span of time. They are fitted as written, as Excel does."""
    for cycle, ends in _CYCLES.items():
        if is_one_of(name, cycle) or is_one_of(unit, cycle):
            known = numbers[~np.isnan(numbers)]
            last = known[:-1][np.isin(known[:-1], ends) & (known[1:] == 1)]
            if len(last) and known.max() <= ends[-1]:
                yield Message("reading.starts_again", column=name, last=int(last[0]))


def _reads_all(style: PeriodStyle, cells: Cells, numbers: Floats) -> bool:
    if style.scale == 1 and style.padded and _has_short_january(numbers):
        return False
    return np.array_equal(np.isnan(style.read(cells, numbers)), np.isnan(numbers))


def _has_short_january(numbers: Floats) -> bool:
    """Whether .1 follows .12 where no month has a leading zero."""
    months = np.rint(numbers[~np.isnan(numbers)] * 100) % 100
    return bool(months.min() >= 10 and ((months[:-1] == 12) & (months[1:] == 10)).any())


def _is_october(cells: Cells, year: Integers, month: Integers) -> Mask:
    """A spreadsheet shows 2025.10 as 2025.1, which only its neighbours tell from January."""
    in_full = cells.shapes.each(lambda form: form.endswith(".00")).astype(bool)
    packed = year * 100 + month
    neighbours = [np.roll(packed, 1) - packed, np.roll(packed, -1) - packed]
    neighbours[0][:1] = neighbours[1][-1:] = 0
    beside_autumn = np.isin(neighbours, (80, 1)).any(axis=0)  # .9 and .11 of the same year
    return np.asarray((month == 10) & (in_full | beside_autumn))
