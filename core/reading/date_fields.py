"""The years, months, days and seconds that a column's cells spell out."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np

from ..base.arrays import Floats, Integers, Mask
from .date_grammar import DateForm, date_form
from .grid import Cells
from .numbers import NumberStyle
from .shapes import Group

ABSENT = -1


@dataclass(frozen=True, eq=False)
class Fields:
    """The parts of each cell as written."""

    parts: dict[str, Integers]  # only those that some cell has
    seconds: Floats  # NaN where there is no time of day
    zone: Floats  # seconds ahead of UTC, or NaN
    dotted: bool

    def __getitem__(self, name: str) -> Integers:
        return self.parts.get(name, np.broadcast_to(np.int64(ABSENT), self.seconds.shape))

    def has(self, *names: str) -> Mask:
        return np.asarray(np.any([self[name] != ABSENT for name in names], axis=0))


def column_fields(cells: Cells) -> tuple[Fields, bool]:
    """As the whole column shows them to be meant, and whether 21:25 is then minutes and seconds."""
    fields = fields_of(cells)
    if minutes_first := _minutes_come_first(cells, fields):
        fields = fields_of(cells, minutes_first=True)
    return _with_short_years(_with_fiscal_years(_with_bare_months(cells, fields))), minutes_first


def fields_of(cells: Cells, minutes_first: bool = False) -> Fields:
    parts: dict[str, Integers] = defaultdict(lambda: np.full(len(cells), ABSENT))
    seconds, zone, dotted = np.full(len(cells), np.nan), np.full(len(cells), np.nan), False
    for form, group in cells.shapes.groups(date_form):
        found = {name: group.integers(*span) for name, span in form.spans.items()}
        if "hour" in found:
            seconds[group.rows], possible = _seconds(form, found, minutes_first)
            if not possible.all():  # such a cell is no date at all
                found = {name: np.where(possible, part, 0) for name, part in found.items()}
        if "zone_hour" in found:
            minutes = found["zone_hour"] * 60 + found.get("zone_minute", 0)
            zone[group.rows] = minutes * (-60 if form.words["zone"] == "-" else 60)
        for name, part in _date_parts(form, group, found).items():
            parts[name][group.rows] = part
        dotted |= form.words.get("mark") == "."
    return Fields(dict(parts), seconds, zone, dotted)


def _date_parts(form: DateForm, group: Group, found: dict[str, Integers]) -> dict[str, Integers]:
    names = ("year", "month", "day", "first", "second", "third", "year_or_day")
    parts, ones = {name: found[name] for name in names if name in found}, np.ones(len(group.rows), np.int64)
    if form.year_before_era:
        parts["year"] = form.year_before_era + found.get("year", ones)
    if form.month:
        parts["month"] = form.month * ones
    if "quarter" in found:
        parts["month"] = np.maximum(3 * found["quarter"] - 2, 0)
    return parts


def _seconds(form: DateForm, found: dict[str, Integers], minutes_first: bool) -> tuple[Floats, Mask]:
    hour, minute, second = found["hour"], found["minute"], found.get("seconds", 0 * found["hour"])
    # 12:34.5 is minutes and seconds, as in Excel.
    if (minutes_first or "fraction" in found) and "seconds" not in found:
        hour, minute, second = hour // 60, hour % 60, minute
    possible = (minute < 60) & (second <= 60)
    if form.afternoon is not None:
        hour = hour % 12 + 12 * (form.afternoon | (hour > 12))
    start, stop = form.spans.get("fraction", (0, 0))
    total = hour * 3600 + minute * 60 + second + found.get("fraction", 0) / 10.0 ** (stop - start)
    return np.where(possible, -total if "minus" in form.words else total, np.nan), possible


def _minutes_come_first(cells: Cells, fields: Fields) -> bool:
    """Beside 1:39:30, 21:25 is minutes and seconds if that makes the column a smoother series."""
    colons, timed = (
        cells.shapes.each(lambda form: form.count(":") * (not form.strip("0:."))),
        fields.seconds > 0,
    )
    short, long = timed & (colons == 1), timed & (colons == 2)
    if not (short.any() and long.any()) or fields.seconds[long].min() < 3600:
        return False
    as_minutes = np.where(short, fields.seconds / 60, fields.seconds)
    minutes, hours = (np.abs(np.diff(np.log(each[timed]))).sum() for each in (as_minutes, fields.seconds))
    return bool(as_minutes[short].max() < 3600 and minutes < hours)


def _with_bare_months(cells: Cells, fields: Fields) -> Fields:
    """2 and 3 under 2021年1月 are the months that follow it, as Q2 is the quarter under 2021 Q1."""
    if fields.parts.keys() != {"year", "month"} or fields.has("month").all():
        return fields
    plain = np.nan_to_num(NumberStyle().read(cells))
    if any(re.fullmatch("0000.?Q0", form) for form in cells.shapes.forms):
        for _, group in cells.shapes.groups(lambda form: form == "Q0"):
            plain[group.rows] = 3 * group.integers(1, 2) - 2
    months = np.where(np.isin(plain, range(1, 13)), plain, fields["month"]).astype(np.int64)
    return replace(fields, parts=fields.parts | {"month": months})


def _with_fiscal_years(fields: Fields) -> Fields:
    """2010/11, 2011/12 are years, which count as the one they start in."""
    if fields.parts.keys() != {"year", "month"}:
        return fields
    year, month = (fields[name][fields.has("year")] for name in ("year", "month"))
    spanning = (month == (year + 1) % 100).all() and year.min() < year.max()
    return replace(fields, parts={"year": fields["year"]}) if spanning else fields


def _with_short_years(fields: Fields) -> Fields:
    """11/24, 12/24, 01/25 are months and years, as are 24/11, 24/12, 25/01 and 24-Nov, 24-Dec, 25-Jan."""
    for names in (("first", "second"), ("second", "first"), ("month", "day")):
        if fields.parts.keys() != set(names):
            continue
        written, month, year = fields.has(names[1]), fields[names[0]], fields[names[1]]
        steps = np.abs(np.diff((12 * year + month)[written]))
        if month.max() <= 12 < year[written].min() < year.max() and steps.max() <= 3:
            parts = {"year": np.where(written, year, ABSENT), "month": month}
            return replace(fields, parts=parts)
    return fields
