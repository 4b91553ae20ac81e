"""A column of dates or times, as Excel's serial numbers."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ..base.arrays import Floats, Integers, Mask
from ..base.display import SECONDS_A_DAY, Kind, shown
from ..base.messages import Message
from ..base.notices import Cure, Notice
from .calendar import earliest_year, in_century, over_centuries, serials, turns_of_clock, years_on
from .date_fields import ABSENT, Fields, column_fields
from .date_grammar import ERA_STARTS
from .grid import Cells
from .numbers import NumberStyle
from .options import DateOrder, Habits

_SOME_YEAR = 2001  # for dates without one, which must fit the same whenever they are read
LIKELY_SERIALS = (10_000, 80_000)  # 1927 to 2119


@dataclass(frozen=True)
class DateStyle:
    kind: Kind = "date"
    order: DateOrder | None = None
    short_days: bool = False  # whether Apr-25 is a day rather than a month
    first_month: int = 1  # months before it, if they have no year, belong to the next
    first_year: int = 0
    first_time: float = 0.0  # in seconds; times before it belong to the clock's next round
    period: int = 0  # the seconds in a round, if the times pass noon or midnight
    minutes_first: bool = False  # whether 21:25 is minutes and seconds
    earliest: int = 1950  # of the years that two digits stand for
    zone: float = 0.0

    def read(self, cells: Cells) -> Floats:
        """Cells on their own, such as dates typed for a prediction."""
        fields = Fields(cells, self.minutes_first)
        year, month, day = self.calendar(fields)
        year = np.where(year == ABSENT, self.first_year + (month < self.first_month), year)
        return self.values(fields, year, month, day)

    def calendar(self, fields: Fields) -> tuple[Integers, Integers, Integers]:
        year, month, day = fields["year"], fields["month"], fields["day"]
        if "first" in fields:
            first, second, third = fields["first"], fields["second"], fields["third"]
            y, m, d = (third, second, first) if self.order == "dmy" else (third, first, second)
            if self.order == "ymd":
                y, m, d = np.where(fields.has("third"), [first, second, third], [y, m, d])
            year = np.where(fields.has("third"), y, year)
            month, day = np.where(fields.has("first"), [m, d], [month, day])
        if "year_or_day" in fields:
            short, either = fields.has("year_or_day"), fields["year_or_day"]
            if self.short_days:
                day = np.where(short, either, day)
            else:
                year = np.where(short, either, year)
        return np.where((year >= 0) & (year < 100), in_century(year, self.earliest), year), month, day

    def values(self, fields: Fields, year: Integers, month: Integers, day: Integers) -> Floats:
        if self.kind == "number":  # years of an era
            return np.where((year > 1000) & (month == ABSENT), year, np.nan)
        if self.kind == "month_count":
            alone = (month >= 1) & (month <= 12) & (day == ABSENT) & ~fields.has("year")
            return np.where(alone, month + 12 * year, np.nan)
        days = serials(year, month, np.where(day == ABSENT, 1, day))
        seconds = fields.seconds - np.nan_to_num(fields.zone - self.zone)
        if self.kind == "time":  # a workbook gives 25:00 as one o'clock on day 1
            if self.period:
                seconds += self.period * np.ceil((self.first_time - seconds) / self.period).clip(0)
            days = np.where(month == ABSENT, 0 * seconds, days)
            days[days > 366] = np.nan
        return np.asarray((days * SECONDS_A_DAY + np.nan_to_num(seconds)) / SECONDS_A_DAY)


def read_dates(cells: Cells, name: str, habits: Habits) -> tuple[DateStyle, Floats, list[Message]]:
    fields = column_fields(cells)
    zone = next(iter(fields.zone[~np.isnan(fields.zone)]), 0.0)
    style = DateStyle(short_days=_has_short_days(fields), zone=zone, minutes_first=fields.minutes_first)
    orders = _likely_orders(fields, style, name, habits)
    style = _with_century(replace(style, order=orders[0] if orders else None), fields)
    year, month, day = style.calendar(fields)
    if (short := _short_years(fields) & (year != ABSENT)).any():
        year[short] = over_centuries(year[short])
    style = replace(style, kind=_kind(fields, year, month, day))
    yearless = (year == ABSENT) & (month >= 1) & (month <= 12)
    if yearless.any():
        style, year = _with_years(style, year, month, day, yearless)
    values = style.values(fields, year, month, day)
    if style.kind == "time" and not style.minutes_first:
        style, values = _counted_on(style, values)
    notes = list(_notes(style, name, values, yearless))
    if len(orders) > 1:
        notes.append(_two_way_note(cells, fields, values, name, orders[1]))
    return style, _with_plain_serials(cells, values, style.kind), notes


def _with_century(style: DateStyle, fields: Fields) -> DateStyle:
    years = style.calendar(fields)[0]
    return replace(style, earliest=earliest_year(years[_short_years(fields) & (years != ABSENT)]))


def _short_years(fields: Fields) -> Mask:
    return fields.has("third", "year_or_day") | (fields.has("year") & (fields["year"] < 100))


def _has_short_days(fields: Fields) -> bool:
    """Apr-25 is Excel's way to show a month, but Apr-01, Apr-02, Apr-03 are days."""
    short = fields.has("year_or_day")
    numbers, months = fields["year_or_day"][short], fields["month"][short]
    if len(numbers) < 2 or numbers.min() < 1 or numbers.max() > 31:
        return False
    return bool(fields.has("day").any() or np.mean((np.diff(months) == 0) & (np.diff(numbers) != 0)) > 0.5)


def _likely_orders(fields: Fields, style: DateStyle, name: str, habits: Habits) -> list[DateOrder]:
    """The orders that read the most cells, and read them differently, the likeliest first."""
    if habits.options.date_order or "first" not in fields:
        return [habits.options.date_order] if habits.options.date_order else []
    european = fields.dotted or habits.mark == "," or habits.separator == ";"
    orders: list[DateOrder] = ["dmy", "mdy"] if european else ["mdy", "dmy"]
    if "third" in fields:
        orders.insert(0 if any(character >= "\u3040" for character in name) else 2, "ymd")
    readings: dict[DateOrder, Floats] = {}
    for order in orders:
        year, month, day = _with_century(replace(style, order=order), fields).calendar(fields)
        days = serials(np.where(year == ABSENT, 2000, year), month, day)[fields.has("first")]
        days = days[~np.isnan(days)]
        if not any(np.array_equal(days, other) for other in readings.values()):
            readings[order] = days
    most = max(map(len, readings.values()))
    return sorted(
        (order for order in readings if len(readings[order]) == most), key=lambda o: _oddness(readings[o])
    )


def _oddness(days: Floats) -> tuple[bool, bool, bool]:
    """Dates are likelier to be in order than not, to step by less than a year, and to step evenly."""
    steps = np.diff(days)
    steps = steps[steps != 0]
    if not len(steps):
        return False, False, False
    usual = np.median(np.abs(steps))
    return steps.min() < 0 < steps.max(), bool(usual > 360), np.abs(steps).max() > 100 * usual


def _kind(fields: Fields, year: Integers, month: Integers, day: Integers) -> Kind:
    dated, timed = month != ABSENT, ~np.isnan(fields.seconds)
    if (timed & ~dated).sum() > (dated & (year != 1900)).sum():
        return "time"
    if ((year != ABSENT) & ~dated).sum() > dated.sum():
        return "number"
    if (day != ABSENT).any():
        return "datetime" if np.nan_to_num(fields.seconds).any() else "date"
    return "month" if (year != ABSENT).any() else "month_count"


def _with_years(
    style: DateStyle, year: Integers, month: Integers, day: Integers, yearless: Mask
) -> tuple[DateStyle, Integers]:
    """A missing year is counted on from the last one given above."""
    rows = np.flatnonzero((month >= 1) & (month <= 12))
    passed, given = years_on(month[rows]), ~yearless[rows]
    if given.any():
        source = np.maximum.accumulate(np.where(given, np.arange(len(rows)), given.argmax()))
        years = year[rows][source] + passed - passed[source]
    elif (leap := (month[rows] == 2) & (day[rows] == 29)).any():
        years = passed - passed[leap.argmax()] + _SOME_YEAR - 1
    else:
        years = passed + (0 if style.kind == "month_count" else _SOME_YEAR)
    year = year.copy()
    year[rows] = years
    # After a whole year of months, a typed Jan is the next January.
    counts = years * 12 + month[rows] - 1
    whole_year = style.kind in ("month", "month_count") and np.ptp(counts) >= 11
    first_year, months_before = divmod(int(counts.max() + 1 if whole_year else counts.min()), 12)
    return replace(style, first_year=first_year, first_month=months_before + 1), year


def _counted_on(style: DateStyle, times: Floats) -> tuple[DateStyle, Floats]:
    """Clock times that pass midnight, or on a twelve-hour clock noon."""
    known = np.flatnonzero(~np.isnan(times))
    seconds = (times[known] * SECONDS_A_DAY).round(6)
    twelve_hours = ((seconds >= 3600) & (seconds < 13 * 3600)).all()
    period = SECONDS_A_DAY // 2 if twelve_hours else SECONDS_A_DAY
    if (seconds > SECONDS_A_DAY).any() or (turns := turns_of_clock(seconds, period)) is None:
        return style, times
    seconds = seconds + turns * period
    times[known] = seconds / SECONDS_A_DAY
    first = seconds.max() + 1 if np.ptp(seconds) >= period else seconds.min()
    return replace(style, first_time=float(first), period=period), times


def _with_plain_serials(cells: Cells, values: Floats, kind: Kind) -> Floats:
    """A date that has lost its format is still a date."""
    if not np.isnan(values).any():
        return values
    ranges = {"time": (0, 1), "number": (1868, 2200), "month_count": (np.inf, np.inf)}
    least, most = ranges.get(kind, LIKELY_SERIALS)
    plain = NumberStyle(unit="年" * (kind == "number")).read(cells)
    if kind == "time":  # 45 min beside 1:30
        measured = NumberStyle(unit="s").read(cells) / SECONDS_A_DAY
        values = np.where(np.isnan(values) & np.isnan(plain), measured, values)
    if kind == "number":
        plain = np.where(plain < 65, plain + _eras_above(values), plain)
    return np.where(np.isnan(values) & (plain >= least) & (plain < most), plain, values)


def _eras_above(years: Floats) -> Floats:
    """For each row, year 0 of the era of the last year given above it: 30 under 平成29年 is 平成30年."""
    above = years[np.maximum.accumulate(np.where(np.isnan(years), 0, np.arange(len(years))))]
    starts = np.array([np.nan, *ERA_STARTS])
    return np.asarray(starts[np.searchsorted(ERA_STARTS, np.nan_to_num(above))])


def _notes(style: DateStyle, name: str, values: Floats, yearless: Mask) -> Iterator[Message]:
    if np.isnan(values).all():
        return
    first, last = (shown(float(value), style.kind) for value in (np.nanmin(values), np.nanmax(values)))
    if style.kind == "month_count" and np.nanmax(values) > 12:
        yield Message("reading.months_counted_on", column=name, first=first, last=last)
    elif style.kind != "month_count" and yearless.any():
        yield Message("reading.year_assumed", column=name, first=first, last=last)
    if style.minutes_first:
        yield Message("reading.minutes_first", column=name)
    if style.period:
        yield Message("reading.past_midnight", column=name, first=first, last=last)


def _two_way_note(cells: Cells, fields: Fields, values: Floats, name: str, other: DateOrder) -> Message:
    row = int((fields.has("first") & (fields["first"] != fields["second"]) & ~np.isnan(values)).argmax())
    text, day = cells.texts[row].as_py(), shown(float(values[row]), "date")
    cure = Cure("cure.date_order", date_order=other)
    return Notice(
        "reading.two_way_date", cure, level="question", column=name, text=text, date=day, answers=""
    )
