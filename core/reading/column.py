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
from ..base.notices import Cure, Level, Notice
from . import arrow, sorts
from .dates import LIKELY_SERIALS
from .grid import Cells, Grid
from .numbers import NumberStyle, missing_codes, stray_zeros
from .options import DateOrder, DecimalMark, Habits
from .readings import Reading, or_else, reading_of

_YEAR_NAME = r"(?i)year|\bfy\b|jahr|année|año|年|西暦"
_NUMBERING_NAME = (
    r"(?i)(.*[ _])?(id|no\.?|nr\.?|#|code|index)|row|№|rev(\.|ision)?|ver(\.|sion)?|page"
    r"|.*(番号|コード)|通番|連番|項番|版数?|改[訂定]|バージョン"
)
_SAMPLE = 1000
_QUOTED_AT_MOST = 60


class Column:
    def __init__(self, name: str, grid: Grid, index: int, rows: Integers, habits: Habits) -> None:
        self.name = name
        self.position = grid.left + index
        self.index = index  # in the grid
        self.grid, self.rows, self._habits = grid, rows, habits

    def __repr__(self) -> str:
        return f"Column({self.name!r})"

    @property
    def kind(self) -> Kind:
        # One cell that is no month makes 202504 a number, so there the sample cannot decide.
        return (self._reading if self.sampled.periods else self.sampled).kind

    @cached_property
    def values(self) -> Floats:
        return (
            np.where(self._coded, np.nan, self._reading.values) if self._coded.any() else self._reading.values
        )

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
        if self._coded.any():
            text, rows = (
                self.text(int(self._coded.argmax())),
                (self.rows[self._coded] + self.grid.top + 1).tolist(),
            )
            level: Level = "warning" if self._reading.values[self._coded].max() < 0 else "question"
            cure = Cure("reading.use_as_number", include=frozenset(rows))
            notes.append(
                Notice(
                    "reading.missing_code",
                    cure,
                    level=level,
                    column=self.name,
                    code=text,
                    rows=rows,
                    answers="",
                )
            )
        if self.kind == "number" and len(zeros := stray_zeros(self.values)):
            rows = (self.rows[zeros] + self.grid.top + 1).tolist()
            cure = Cure(Message("reading.exclude", rows=rows), exclude=frozenset(rows))
            notes.append(
                Notice("reading.stray_zeros", cure, level="question", column=self.name, rows=rows, answers="")
            )
        return tuple(notes)

    @cached_property
    def _coded(self) -> Mask:
        """The rows with a code such as -999, unless the user has said what stands for a gap."""
        values, options = self._reading.values, self._habits.options
        coded = np.isin(values, [] if options.missing or self.kind != "number" else missing_codes(values))
        coded[coded] = np.isin(self.rows[coded] + self.grid.top + 1, list(options.include), invert=True)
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
        sample = self.cells(self.rows[evenly_spaced(len(self.rows), _SAMPLE)])
        settled = self._habits.mark or any(re.search("0[.,]0", form) for form in sample.shapes.forms)
        mark: DecimalMark = reading.numbers.mark if settled else "," if decimal_mark(locale) == "," else "."
        if reading.dates and not reading.dates.order:
            reading = replace(reading, dates=replace(reading.dates, order=_typed_order(texts, locale)))
        values = replace(reading, numbers=replace(reading.numbers, mark=mark)).read(cells)
        values = or_else(values, NumberStyle().read(cells))
        if self.kind == "number":
            values = or_else(values, NumberStyle(",").read(cells))
        elif self.kind in CALENDAR_KINDS:  # a serial number may be typed, but 25 is no date in 1900
            plain, least = sorts.sorts_of(cells) != sorts.DATE, np.nanmin(self.values)
            values[plain & ((values < min(LIKELY_SERIALS[0], least)) | (values > 2 * LIKELY_SERIALS[1]))] = (
                np.nan
            )
        if np.isnan(values).any():
            dated = self.kind not in ("number", "text")
            key = "reading.typed_not_a_date" if dated else "reading.typed_not_a_number"
            known, text = np.flatnonzero(~np.isnan(self.values)), texts[int(np.isnan(values).argmax())]
            example = self.text(known[-1]) if len(known) else "1.5"
            raise InputError(key, column=self.name, text=_shortened(text), example=example)
        return values

    @property
    def reads_other_cells(self) -> bool:
        """Whether a value takes more than its own cell: one above it, or a count of the clock's rounds."""
        if (dates := self._reading.dates) and dates.period:
            return bool(dates.period < SECONDS_A_DAY or np.nanmax(self.values) - np.nanmin(self.values) >= 1)
        return bool((dates and dates.minutes_first) or (np.diff(self.rows) <= 0).any())

    def filled_down(self, sources: Integers) -> "Column":
        """With each row's cell taken from the row of the table that `sources` gives."""
        return Column(self.name, self.grid, self.index, self.rows[sources], self._habits)

    @cached_property
    def filled_share(self) -> float:
        """Roughly what share of the cells are not empty."""
        sample = self.rows[evenly_spaced(len(self.rows), _SAMPLE)]
        return 1 - int(self.grid.unfilled(sample, self.index).sum()) / max(1, len(sample))

    def values_in(self, rows: Integers, *, sampled: bool = False) -> Floats:
        """This column's values in other rows of its grid. A sample may do to tell how they are written."""
        return (self.sampled if sampled else self._reading).read(self.cells(rows))

    def out_of_time(self, rows: Integers) -> Mask:
        """Which of these rows of its grid hold a word among its dates, or a bare year among its months."""
        cells = self.cells(rows)
        whole = len(rows) == len(self.sampled.values) == len(self.rows)  # a cell may need those above it
        values = self.sampled.values if whole else self.sampled.read(cells)
        words = np.isin(sorts.sorts_of(cells), (sorts.TEXT, sorts.QUANTITY))
        years = _are_years(NumberStyle().read(cells))
        if self.sampled.kind == "number" and np.nanmax(self.sampled.values) < 10_000:
            return np.isnan(values) & words
        return (np.isnan(values) & words) | years

    @cached_property
    def tells_time(self) -> bool:
        """Whether it holds dates, times or years."""
        values = self.sampled.values[~np.isnan(self.sampled.values)]
        if self.sampled.kind != "number":
            return self.sampled.kind != "text"
        years, months = _are_years(values), _are_years(values // 100) & np.isin(values % 100, range(1, 13))
        if not years.all():
            return bool((years | months).all() and 0 < years.sum() < months.sum())
        steps = np.diff(np.unique(values))
        return bool((len(steps) > 1 and steps.max() == steps.min() <= 10) or re.search(_YEAR_NAME, self.name))

    @property
    def numbers_rows(self) -> bool:
        """Whether its name says that it only tells the rows apart."""
        return bool(re.fullmatch(_NUMBERING_NAME, self.name))

    @cached_property
    def sampled(self) -> Reading:
        """The reading of rows spread over the table, or of all of them if they are few or mostly blank."""
        cells = self.cells(self.rows[evenly_spaced(len(self.rows), _SAMPLE)])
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

    def cells(self, rows: Integers) -> Cells:
        cells = self.grid.cells(rows, [self.index])
        if not self._habits.options.missing:
            return cells
        # By its text or by its value, so that 0 also stands for 0.00.
        codes, style = Cells.typed(self._habits.options.missing), NumberStyle(self._habits.mark or ".")
        same_text = arrow.to_numpy(pc.is_in(cells.texts, codes.texts)) & (cells.lengths() > 0)
        numbers = or_else(style.read(codes), NumberStyle().read(codes))
        return cells.emptied(same_text | np.isin(style.read(cells), numbers))


def _typed_order(texts: Sequence[str], locale: str | None) -> DateOrder:
    """The locale's, but nobody puts the month first between points, or when it would be the 13th."""
    order = date_order(locale)
    for first, mark, second, third in re.findall(r"(?m)^(\d\d?)([-/.])(\d\d?)\b\W?(\d*)", "\n".join(texts)):
        if order == "ymd" and len(third) in (1, 2):
            continue
        if int(second) > 12:
            return "mdy"
        if mark == "." or int(first) > 12:
            return "dmy"
    return order


def _are_years(values: Floats) -> Mask:
    return np.isin(values, range(1800, 2101))


def _shortened(text: str) -> str:
    return text if len(text) <= _QUOTED_AT_MOST else text[: _QUOTED_AT_MOST - 1] + "…"
