"""A column's cells read whole, as one kind of thing."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from ..base.arrays import Floats
from ..base.display import Kind, in_full, shown
from ..base.messages import Message
from ..base.notices import Cure, Notice
from . import arrow, sorts
from .date_fields import is_stopwatch
from .date_grammar import months_in
from .dates import DateStyle, read_dates
from .grid import Cells
from .numbers import NumberStyle, number_style
from .options import Habits
from .periods import PeriodStyle, cycle_of, likelihood, period_style, restart_notes
from .vocabulary import mentions


@dataclass(frozen=True, eq=False)
class Reading:
    """A column's values, and the conventions that they were read by."""

    kind: Kind
    values: Floats
    notes: tuple[Message, ...] = ()
    numbers: NumberStyle = NumberStyle()  # noqa: RUF009
    dates: DateStyle | None = None
    periods: PeriodStyle | None = None
    long: bool = False  # whether a cell is long enough for more than 15 digits

    def read(self, cells: Cells) -> Floats:
        """Other cells, by the same conventions."""
        values = self.numbers.read(cells)
        if self.periods:
            values = or_else(self.periods.read(cells, values), values)
        return or_else(self.dates.read(cells), values) if self.dates else values


def reading_of(cells: Cells, name: str, habits: Habits, sample: Reading | None = None) -> Reading:
    """As numbers, dates or text: whichever most cells are, or a `sample` of them was."""
    if sample is None:
        return _reader_for(cells)(cells, name, habits)
    dated = sample.dates and not sample.periods
    read = _read_text if sample.kind == "text" else _read_dates if dated else _read_numbers
    return read(cells, name, habits)


def _reader_for(cells: Cells) -> Callable[[Cells, str, Habits], Reading]:
    """Stray words make a column text only if there are more different ones than there are values."""
    if cells.plain is not None and np.isfinite(cells.plain).any():
        return _read_numbers
    found = sorts.sorts_of(cells)
    numbers, dates = np.isin(found, (sorts.NUMBER, sorts.QUANTITY)).sum(), (found == sorts.DATE).sum()
    words = arrow.take(cells.texts, np.flatnonzero(found == sorts.TEXT)).unique()
    # 平成29年, 30; 2021年1月, 2; 2021 Q4, Q1: only the first of a run may be written in full.
    first = cells.shapes.forms[cells.shapes.codes[(found >= sorts.NUMBER).argmax()]] if dates else ""
    leads = (
        (months_in(first) > 0 and "0" in first) or "元" in first or any(map(is_stopwatch, cells.shapes.forms))
    )
    small = leads and np.nan_to_num(NumberStyle().read(cells)).max() < 65
    if numbers + dates < max(1, len(words) - 3 * small):
        return _read_text
    return _read_dates if dates >= numbers or small else _read_numbers


def _read_text(cells: Cells, name: str, habits: Habits) -> Reading:
    return Reading("text", np.full(len(cells), np.nan))


def _read_dates(cells: Cells, name: str, habits: Habits) -> Reading:
    if mentions(name, "of_ratios") and not mentions(name, "of_months"):  # 1/20 and 1:20 are dilutions
        return _read_text(cells, name, habits)
    style, values, notes = read_dates(cells, name, habits)
    # Codes such as 2010-11, 2010-47 have the shape of months, and a few would pass for them.
    if (~np.isnan(values)).sum() <= 0.6 * (sorts.sorts_of(cells) == sorts.DATE).sum():
        return _read_numbers(cells, name, habits)
    return Reading(style.kind, values, tuple(notes), dates=style)


def _read_numbers(cells: Cells, name: str, habits: Habits) -> Reading:
    style, notes = number_style(cells, name, habits)
    values = style.read(cells)
    if np.isnan(values).all():
        return _read_text(cells, name, habits)
    earliest, cycle = cycle_of(values, name, style.unit)
    if cycle:
        values = (style := replace(style, earliest=earliest, cycle=cycle)).read(cells)
    if cycle == 24:
        notes.append(
            Message("reading.past_midnight", column=name, first=earliest, last=in_full(np.nanmax(values)))
        )
    notes += restart_notes(values, name, style.unit)
    reading = Reading("number", values, tuple(notes), style, long=cells.lengths().max() > 15)
    months = habits.options.months
    if months is False or style.unit or style.currency or not (periods := period_style(cells, values, name)):
        return reading
    days, row = periods.read(cells, values), int(np.isnan(values).argmin())
    text, date = cells.texts[row].as_py() or in_full(values[row]), shown(days[row], periods.kind)
    if (verdict := "likely" if months else likelihood(periods, days, name)) == "no":
        return reading
    likely = verdict == "likely"
    key, cure = (
        ("reading.read_as_months", "cure.no_months") if likely else ("reading.may_be_months", "cure.months")
    )
    note = Notice(key, Cure(cure, months=not likely), column=name, text=text, date=date)
    if likely:
        return Reading(periods.kind, days, () if months else (note,), style, DateStyle(), periods)
    return replace(reading, notes=(*notes, note))


def or_else(values: Floats, others: Floats) -> Floats:
    return np.where(np.isnan(values), others, values)
