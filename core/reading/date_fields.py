"""The years, months, days and seconds that a column's cells spell out."""

import re

import numpy as np

from ..base.arrays import Floats, Integers, Mask
from .date_grammar import DateForm, date_form
from .grid import Cells
from .numbers import NumberStyle

ABSENT = -1
_OF_A_DATE = {"year", "month", "day", "first", "second", "third", "year_or_day"}


class Fields(dict[str, Integers]):
    """The parts of each cell's date by name, if any cell has them, and its time of day."""

    def __init__(self, cells: Cells, minutes_first: bool = False) -> None:
        self.minutes_first, self.dotted = minutes_first, False
        self.seconds = np.full(len(cells), np.nan)
        self.zone = np.full(len(cells), np.nan)  # seconds ahead of UTC
        for form, group in cells.shapes.groups(date_form):
            found = {name: group.integers(*span) for name, span in form.spans.items()}
            possible = np.ones(len(group.rows), bool)
            if "hour" in found:
                self.seconds[group.rows] = seconds = _seconds(form, found, minutes_first)
                possible = ~np.isnan(seconds)  # 9:75 makes its cell no date at all
            if "zone_hour" in found:
                minutes = found["zone_hour"] * 60 + found.get("zone_minute", 0)
                self.zone[group.rows] = minutes * (-60 if form.words["zone"] == "-" else 60)
            for name, part in _date_parts(form, found).items():
                if name not in self:
                    self[name] = np.full(len(cells), ABSENT)
                self[name][group.rows] = part * possible
            self.dotted |= form.words.get("mark") == "."
        if minutes_first:  # 43.03 beside 1:40.91
            self.seconds = np.fmax(self.seconds, NumberStyle().read(cells))

    def __missing__(self, name: str) -> Integers:
        return np.broadcast_to(np.int64(ABSENT), self.seconds.shape)

    def has(self, *names: str) -> Mask:
        return np.asarray(np.any([self[name] != ABSENT for name in names], axis=0))


def column_fields(cells: Cells) -> Fields:
    """As the whole column shows them to be meant."""
    fields = Fields(cells)
    if _minutes_come_first(cells, fields):
        return Fields(cells, minutes_first=True)
    if fields.keys() == {"year", "month"}:
        year, month = (fields[name][fields.has("year")] for name in ("year", "month"))
        if (month == (year + 1) % 100).all() and year.min() < year.max():
            del fields["month"]  # 2010/11, 2011/12 are years, which count as the one they start in
        elif not fields.has("month").all():
            fields["month"] = _with_bare_months(cells, fields["month"])
    # 11/24, 12/24, 01/25 are months and years, as are 24/11, 24/12, 25/01 and 24-Nov, 24-Dec, 25-Jan.
    for names in (("first", "second"), ("second", "first"), ("month", "day")):
        if fields.keys() == set(names):
            written, month, year = fields.has(names[1]), fields[names[0]], fields[names[1]]
            steps = np.abs(np.diff((12 * year + month)[written]))
            if month.max() <= 12 < year[written].min() < year.max() and steps.max() <= 3:
                fields.clear()
                fields.update(year=year, month=month)
    return fields


def _date_parts(form: DateForm, found: dict[str, Integers]) -> dict[str, Integers | int]:
    parts: dict[str, Integers | int] = {name: found[name] for name in found.keys() & _OF_A_DATE}
    if form.year_before_era:
        parts["year"] = form.year_before_era + found.get("year", 1)
    if form.month:
        parts["month"] = form.month
    if "quarter" in found:
        parts["month"] = np.maximum(3 * found["quarter"] - 2, 0)
    return parts


def _seconds(form: DateForm, found: dict[str, Integers], minutes_first: bool) -> Floats:
    hour, minute, second = (found.get(name, 0 * found["hour"]) for name in ("hour", "minute", "seconds"))
    # 12:34.5 is minutes and seconds, as in Excel.
    if (minutes_first or "fraction" in found) and "seconds" not in found:
        hour, minute, second = hour // 60, hour % 60, minute
    if half := form.words.get("half") or form.words.get("meridiem"):
        minute = minute if "minute" in found else np.where(hour > 12, 60, 0)  # 53 pm is a length
        hour = hour % 12 + 12 * (half.startswith(("午後", "p")) | (hour > 12))
    start, stop = form.spans.get("fraction", (0, 0))
    total = hour * 3600 + minute * 60 + second + found.get("fraction", 0) / 10.0 ** (stop - start)
    return np.where((minute < 60) & (second <= 60), -total if "minus" in form.words else total, np.nan)


def is_stopwatch(form: str) -> bool:
    return bool(re.fullmatch(r"00?:00\.0+", form))


def _minutes_come_first(cells: Cells, fields: Fields) -> bool:
    """Beside 1:39:30, 21:25 is minutes and seconds if that makes the column a smoother series."""
    colons = cells.shapes.each(lambda form: 0 if form.strip("0:.") else form.count(":"))
    if any(map(is_stopwatch, cells.shapes.forms)) and (NumberStyle().read(cells) >= 1).any():
        return True
    timed = fields.seconds > 0
    short, long = timed & (colons == 1), timed & (colons == 2)
    if not (short.any() and long.any()) or fields.seconds[long].min() < 3600:
        return False
    as_minutes = np.where(short, fields.seconds / 60, fields.seconds)
    minutes, hours = (np.abs(np.diff(np.log(each[timed]))).sum() for each in (as_minutes, fields.seconds))
    return bool(as_minutes[short].max() < 3600 and minutes < hours)


def _with_bare_months(cells: Cells, months: Integers) -> Integers:
    """2 and 3 under 2021年1月 are the months that follow it, as Q2 is the quarter under 2021 Q1."""
    plain = np.nan_to_num(NumberStyle().read(cells))
    if any(re.fullmatch("0000.?Q0", form) for form in cells.shapes.forms):
        for _, group in cells.shapes.groups(lambda form: form == "Q0"):
            plain[group.rows] = 3 * group.integers(1, 2) - 2
    return np.where(np.isin(plain, range(1, 13)), plain, months).astype(np.int64)
