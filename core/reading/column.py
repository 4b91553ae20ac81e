"""A column of a table. Its kind is told from a sample; its cells are read when they are first wanted."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
import pyarrow.compute as pc

from ..base.arrays import Floats, Integers, Mask, evenly_spaced
from ..base.display import CALENDAR_KINDS, SECONDS_A_DAY, Kind
from ..base.errors import InputError
from ..base.locales import date_order, decimal_mark
from ..base.messages import Message
from ..base.notices import Level
from . import arrow, sorts
from .date_grammar import months_in
from .dates import LIKELY_SERIALS
from .grid import Cells, Grid
from .numbers import NumberStyle, missing_codes, stray_zeros, unit_in
from .options import DateOrder, DecimalMark, Habits
from .readings import Reading, or_else, reading_of
from .set_aside import about_rows
from .vocabulary import is_one_of, mentions

_EXCELS_CENTURY = (10_959, 47_484)  # it reads two digits as a year from 1930 to 2029
_SAMPLE = 1000
_QUOTED_AT_MOST = 60


class Column:
    def __init__(self, name: str, grid: Grid, index: int, rows: Integers, habits: Habits) -> None:
        self.name = name
        self.position = grid.left + index
        self.index = index  # in the grid
        self.grid, self.rows, self._habits = grid, rows, habits

    @property
    def kind(self) -> Kind:
        # One cell that is no month makes 202504 a number, so there the sample cannot decide.
        return (self._reading if self.sampled.periods else self.sampled).kind

    @cached_property
    def values(self) -> Floats:
        values = self._reading.values
        return np.where(self._coded, np.nan, values) if self._coded.any() else values

    @cached_property
    def tails(self) -> Floats | None:
        reading = self._reading
        return reading.numbers.tails(self.cells(self.rows), self.values) if reading.long else None

    @cached_property
    def notes(self) -> tuple[Message, ...]:
        if self.kind == "text":
            return ()
        notes, gaps = list(self._reading.notes), np.flatnonzero(np.isnan(self.values) & ~self._coded)
        unlike = gaps[sorts.sorts_of(self.cells(self.rows[gaps])) >= sorts.NUMBER]
        if len(unlike):
            text = _shortened(self.text(unlike[0]))
            notes.append(Message("reading.unlike_cells", column=self.name, count=len(unlike), text=text))
        if len(coded := np.flatnonzero(self._coded)):
            level: Level = "warning" if self._reading.values[coded].max() < 0 else "question"
            code, numbers = self.text(coded[0]), self._numbers(coded)
            notes += about_rows(
                "reading.missing_code", numbers, level, "include", column=self.name, code=code
            )
        if self.kind == "number":
            numbers = self._numbers(stray_zeros(self.values))
            notes += about_rows("reading.stray_zeros", numbers, "question", "exclude", column=self.name)
        return tuple(notes)

    @cached_property
    def _coded(self) -> Mask:
        """The rows with a code such as -999, unless the user has said what stands for a gap."""
        values, options = self._reading.values, self._habits.options
        coded = np.isin(values, [] if options.missing or self.kind != "number" else missing_codes(values))
        coded[coded] = np.isin(self._numbers(coded), list(options.include), invert=True)
        return coded

    @property
    def stored_as_values(self) -> Mask | None:
        """By row, whether the workbook holds the value as it was read, not as text. None for text files."""
        if self.grid.stored is None:
            return None
        same = self.cells(self.rows).stored == self.values
        return np.asarray(same | self.grid.are_dated(self.rows, self.index))

    def written_like(self, pattern: str) -> Mask:
        """By row, whether the cell's whole text matches an RE2 `pattern`."""
        return arrow.to_numpy(pc.match_substring_regex(self.cells(self.rows).texts, f"^({pattern})$"))

    @cached_property
    def blank(self) -> Mask:
        blank = np.isnan(self.values)
        blank[blank] = sorts.sorts_of(self.cells(self.rows[blank])) <= sorts.MISSING
        return blank | self._coded

    def text(self, index: int) -> str:
        return self.grid.text(self.rows[index], self.index)

    def gap_reason(self, index: int) -> Message:
        text = self.text(index)
        sort = sorts.sorts_of(self.cells(self.rows[[index]]))[0]
        if not text:
            return Message("reading.blank", column=self.name)
        if sort <= sorts.MISSING or self._coded[index]:
            key = "reading.missing"
        elif sort == sorts.CENSORED:
            key = "reading.censored"
        elif sort >= sorts.NUMBER and self.kind != "text":
            key = "reading.unlike_column"
        else:
            key = "reading.not_a_number" if self.kind in ("number", "text") else "reading.not_a_date"
        return Message(key, column=self.name, text=_shortened(text))

    def parse(self, texts: Sequence[str], locale: str | None = None) -> Floats:
        """Values typed for this column, in its spelling. Where that leaves them open, in the locale's."""
        cells, reading = Cells.typed(texts), self._reading
        settled = self._habits.mark or self.shows_mark
        mark: DecimalMark = reading.numbers.mark if settled else "," if decimal_mark(locale) == "," else "."
        reading = replace(reading, numbers=replace(reading.numbers, mark=mark))
        values = reading.read(cells)
        if (dates := reading.dates) and not dates.order:
            # The locale's order if that reads them, but nobody puts the month first between points.
            orders: list[DateOrder] = [date_order(locale), "dmy", "mdy"]
            if orders[0] != "ymd" or "0000" in cells.shapes.forms[0]:
                orders.insert(0, "dmy" if re.match(r"00?\.", cells.shapes.forms[0]) else orders[0])
            tried = [replace(reading, dates=replace(dates, order=order)).read(cells) for order in orders]
            values = min(tried, key=lambda values: np.isnan(values).sum())
        values = or_else(values, NumberStyle().read(cells))
        if self.kind == "number":
            values = or_else(values, NumberStyle(",").read(cells))
            values = or_else(values, NumberStyle(mark, unit_in(self.name)).read(cells))
            if any("%" in form for form in self.sample.shapes.forms):  # 6 among 1% to 5% is not 600%
                bare = cells.shapes.each(lambda form: "%" not in form) > 0
                values[bare & (np.abs(values) >= max(1, 10 * np.abs(self.known).max()))] /= 100
        elif self.kind in CALENDAR_KINDS:  # a serial number may be typed, but 25 is no date in 1900
            least, most = min(LIKELY_SERIALS[0], np.nanmin(self.values)), 2 * LIKELY_SERIALS[1]
            values[(sorts.sorts_of(cells) != sorts.DATE) & ((values < least) | (values > most))] = np.nan
        if np.isnan(values).any():
            dated = self.kind not in ("number", "text")
            key = "reading.typed_not_a_date" if dated else "reading.typed_not_a_number"
            known, text = np.flatnonzero(~np.isnan(self.values)), texts[int(np.isnan(values).argmax())]
            example = self.text(known[-1]) if len(known) else "1.5"
            raise InputError(key, column=self.name, text=_shortened(text), example=example)
        return values

    @property
    def reads_other_cells(self) -> bool:
        """Whether a value takes more than its own cell: one above it, its century or its clock's round."""
        if (dates := self._reading.dates) and dates.period:
            return bool(dates.period < SECONDS_A_DAY or np.nanmax(self.values) - np.nanmin(self.values) >= 1)
        if (
            dates
            and self.kind in CALENDAR_KINDS
            and not any("0000" in form for form in self.sample.shapes.forms)
        ):
            early, late = _EXCELS_CENTURY
            if not self.sampled.periods and (self.known.min() < early or self.known.max() >= late):
                return True
        rewritten = (dates and dates.minutes_first) or self._reading.numbers.earliest
        return bool(rewritten or (np.diff(self.rows) <= 0).any())

    @property
    def shows_mark(self) -> bool:
        return any(re.search("[.,]0", form) for form in self.sample.shapes.forms)

    def filled_down(self, sources: Integers) -> "Column":
        """With each row's cell taken from the row of the table that `sources` gives."""
        return Column(self.name, self.grid, self.index, self.rows[sources], self._habits)

    @cached_property
    def filled_share(self) -> float:
        """Roughly what share of the cells are not empty."""
        return np.count_nonzero(self.sample.filled()) / max(1, len(self.sample))

    def values_in(self, rows: Integers, *, sampled: bool = False) -> Floats:
        """This column's values in other rows of its grid. A sample may do to tell how they are written."""
        return (self.sampled if sampled else self._reading).read(self.cells(rows))

    def out_of_time(self, rows: Integers) -> Mask:
        """Which of these rows of its grid hold a word among its dates, or a longer period than they name."""
        cells = self.cells(rows)
        whole = len(rows) == len(self.sampled.values) == len(self.rows)  # a cell may need those above it
        values = self.sampled.values if whole else self.sampled.read(cells)
        found = sorts.sorts_of(cells)
        if self.sampled.kind == "text":  # Q1 and W07 name periods too
            return np.asarray((found == sorts.TEXT) & (cells.shapes.each(lambda form: "0" not in form) > 0))
        words = np.isin(found, (sorts.TEXT, sorts.QUANTITY))
        if self.sampled.kind == "number" and np.nanmax(self.sampled.values) < 10_000:
            return np.isnan(values) & (words if self.tells_time else found == sorts.TEXT)
        periods = self.sample.shapes.each(months_in)
        usual = np.median(periods[periods >= 0]) if (periods >= 0).any() and not self.sampled.periods else 12
        longer = (cells.shapes.each(months_in) > usual) | _are_years(NumberStyle().read(cells))
        return (np.isnan(values) & words) | longer

    @cached_property
    def tells_time(self) -> bool:
        """Whether it holds dates, times or years."""
        if self.sampled.kind != "number":
            return self.sampled.kind != "text"
        values = self.known
        years, months = _are_years(values), _are_years(values // 100) & np.isin(values % 100, range(1, 13))
        if not years.all():
            return bool((years | months).all() and 0 < years.sum() < months.sum())
        steps = np.diff(np.unique(values))
        return bool(len(steps) > 1 and steps.max() == steps.min() <= 10) or mentions(self.name, "of_years")

    @property
    def numbers_rows(self) -> bool:
        """Whether its name says that it only tells the rows apart."""
        if is_one_of(self.name, "individual"):  # Mouse 1, 2, 3 are names, but Sample 0.31, 0.58 readings
            known = np.unique(self.known)
            long_codes = len(known) and not (known % 1).any() and known[0] > max(1000, 2 * np.ptp(known))
            return bool((np.diff(known) == 1).all() or long_codes)
        return self.sampled.kind == "number" and is_one_of(self.name, "row_number")

    @property
    def known(self) -> Floats:
        """The sampled values, without the gaps."""
        return self.sampled.values[~np.isnan(self.sampled.values)]

    @cached_property
    def sampled(self) -> Reading:
        """The reading of rows spread over the table, or of all of them if they are few or mostly blank."""
        cells = self.sample
        if len(self.rows) > _SAMPLE and (sorts.sorts_of(cells) >= sorts.TEXT).sum() < 20:
            cells = self.cells(self.rows)
        return reading_of(cells, self.name, self._habits)

    @cached_property
    def _reading(self) -> Reading:
        reading = self.sampled
        if len(reading.values) < len(self.rows):
            reading = reading_of(self.cells(self.rows), self.name, self._habits, reading)
        reading.values.flags.writeable = False
        return reading

    def _numbers(self, which: Integers | Mask) -> Integers:
        """Some rows as the user's file numbers them."""
        return self.rows[which] + self.grid.top + 1

    @cached_property
    def sample(self) -> Cells:
        return self.cells(self.rows[evenly_spaced(len(self.rows), _SAMPLE)])

    def cells(self, rows: Integers) -> Cells:
        cells = self.grid.cells(rows, [self.index])
        if not self._habits.options.missing:
            return cells
        # By its text or by its value, so that 0 also stands for 0.00.
        codes, style = Cells.typed(self._habits.options.missing), NumberStyle(self._habits.mark or ".")
        same_text = arrow.to_numpy(pc.is_in(cells.texts, codes.texts)) & (cells.lengths() > 0)
        numbers = or_else(style.read(codes), NumberStyle().read(codes))
        return cells.emptied(same_text | np.isin(style.read(cells), numbers))


def _are_years(values: Floats) -> Mask:
    return np.asarray((values >= 1800) & (values <= 2100) & (values == np.floor(values)))


def _shortened(text: str) -> str:
    return text if len(text) <= _QUOTED_AT_MOST else text[: _QUOTED_AT_MOST - 1] + "…"
