"""The cells of a text file or a sheet, addressed by row and column and cut out only when asked for."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..base.arrays import Floats, Integers, Mask, blocks, for_each_block
from ..base.display import in_full
from . import arrow
from .shapes import Shapes

_PADDING = " \t\r\n\0\x1a\xa0\u2009\u200b\u200e\u200f\u202f\u3000\ufeff"
_CELLS_AT_ONCE = 65_536


@dataclass(frozen=True, eq=False)
class Cells:
    """Cells without their padding and quotes. A workbook's number is in `stored`, and has no text."""

    texts: arrow.Strings
    stored: Floats | None = None

    @classmethod
    def typed(cls, texts: Sequence[str]) -> "Cells":
        return Grid.of_texts(texts, 1).cells(np.arange(len(texts)), [0])

    def __len__(self) -> int:
        return len(self.texts)

    @cached_property
    def shapes(self) -> Shapes:
        return Shapes(self.texts)

    @cached_property
    def plain(self) -> Floats | None:
        """The values, if every cell is a number that Arrow reads as it stands."""
        try:
            arrow.to_floats(self.texts[:20])  # failing is slow, so it is best done early
            return arrow.to_floats(self.texts)
        except ValueError:
            return None

    def lengths(self) -> arrow.Offsets:
        """Of each text, in bytes."""
        return np.diff(arrow.parts(self.texts)[1])

    def filled(self) -> Mask:
        return ~np.isnan(self.with_stored(np.where(self.lengths() > 0, 0, np.nan)))

    def emptied(self, which: Mask) -> "Cells":
        data, offsets = arrow.parts(self.texts)
        lengths = self.lengths()
        kept = data[offsets[0] :][np.repeat(~which, lengths)]
        stored = None if self.stored is None else np.where(which, np.nan, self.stored)
        return Cells(arrow.strings(kept, np.append(0, np.cumsum(lengths * ~which))), stored)

    def with_stored(self, values: Floats) -> Floats:
        """`values`, read from the texts, with the stored numbers in their places."""
        return values if self.stored is None else np.where(np.isnan(self.stored), values, self.stored)


@dataclass(frozen=True, eq=False)
class Grid:
    """Rows of any lengths in one buffer, where every cell is followed by one byte that ends it."""

    data: bytes
    starts: arrow.Offsets  # where each cell starts, and where one more would
    firsts: Integers  # the index of each row's first cell, and of one more row's
    stored: Floats | None = None  # by cell; NaN for text
    separator: str | None = None  # None unless the cells were split from text
    top: int = 0  # rows and columns of the user's sheet that lie before this grid
    left: int = 0
    dated: Mask | None = None  # by cell: whether a workbook stores it as a date or time
    merged: Sequence[tuple[tuple[int, int], tuple[int, int]]] = ()  # each range's corners in the user's sheet

    @classmethod
    def of_texts(cls, texts: Sequence[str], width: int) -> "Grid":
        encoded = [text.encode(errors="replace") for text in texts]
        starts = np.cumsum([0, *map(len, encoded)]) + np.arange(len(texts) + 1)
        return cls(b"\t".join(encoded), starts.astype(np.int32), np.arange(0, len(texts) + 1, width))

    @property
    def height(self) -> int:
        return len(self.firsts) - 1

    @cached_property
    def width(self) -> int:
        return int(np.diff(self.firsts).max(initial=0))

    def lengths(self, rows: Integers) -> Integers:
        """How many cells each row has."""
        return self.firsts[rows + 1] - self.firsts[rows]

    def cells(self, rows: Integers, columns: Sequence[int] | Integers) -> Cells:
        """Row after row. Both must ascend."""
        if not len(rows) or not len(columns):
            nothing = arrow.strings(b"", np.zeros(1, np.int32))
            return Cells(nothing, None if self.stored is None else np.empty(0))

        def within(block: slice) -> arrow.Strings:
            cut = self.as_written(rows[block], columns)
            bare = arrow.parts(cut)[0].view(np.int8).min(initial=127) > ord('"')  # ASCII, and no padding
            return cut if bare else pc.utf8_trim(cut, characters=_PADDING + '"')

        texts = for_each_block(within, len(rows), 1 + _CELLS_AT_ONCE // len(columns))
        return Cells(pa.concat_arrays(list(texts)), self._stored_in(rows, columns))

    def as_written(self, rows: Integers, columns: Sequence[int] | Integers) -> arrow.Strings:
        return self._cut(self._locate(rows, columns)[2])

    def _stored_in(self, rows: Integers, columns: Sequence[int] | Integers) -> Floats | None:
        if self.stored is None:
            return None
        index, present, _ = self._locate(rows, columns)
        return np.where(present, self.stored[index], np.nan)

    def are_dated(self, rows: Integers, column: int) -> Mask:
        index, present, _ = self._locate(rows, [column])
        return np.zeros(len(rows), bool) if self.dated is None else self.dated[index] & present

    def bare(self, rows: Integers) -> Mask:
        """A quick look for rows with nothing at all in them."""
        first, stop = self.firsts[rows], self.firsts[rows + 1]
        found: Mask = self.starts[stop] - self.starts[first] == stop - first
        if self.stored is not None and found.any():
            found &= np.logical_and.reduceat(np.isnan(self.stored), self.firsts[:-1])[rows]
        return found

    def plainly_numeric(self, rows: Integers, column: int) -> Mask:
        """A quick look for cells that start and end with a digit, which spares most rows a closer one."""
        if (stored := self._stored_in(rows, [column])) is not None:
            return ~np.isnan(stored)
        raw = np.frombuffer(self.data or b" ", np.uint8)

        def within(block: slice) -> Mask:
            _, present, bounds = self._locate(rows[block], [column])
            first, last = raw.take(bounds[:, 0], mode="clip"), raw.take(bounds[:, 1] - 1, mode="clip")
            return present & (first - ord("0") < 10) & (last - ord("0") < 10)

        return np.concatenate(list(for_each_block(within, len(rows), _CELLS_AT_ONCE)))

    def rows_with_words(self, rows: Integers, pattern: str) -> Integers:
        """Those of `rows` in whose text `pattern` finds a word, in either case."""
        raw, found = np.frombuffer(self.data, np.uint8), [rows[:0]]
        for block in blocks(len(rows), _CELLS_AT_ONCE):
            first, last = rows[block][[0, -1]]
            bounds = np.minimum(self.starts[self.firsts[first : last + 2]], len(raw))
            if raw[bounds[0] : bounds[-1]].max(initial=0) >= ord("A"):
                lines = arrow.strings(self.data, bounds)
                matches = arrow.to_numpy(pc.match_substring_regex(lines, pattern, ignore_case=True))
                found.append(rows[block][matches[rows[block] - first]])
        return np.concatenate(found)

    def rows_like(self, model: int, rows: Integers, columns: Integers) -> Integers:
        """Those of `rows` that repeat row `model`."""
        for column in columns:
            if not len(rows):
                break
            wanted, cells = self.cells(np.array([model]), [column]), self.cells(rows, [column])
            same = arrow.to_numpy(pc.equal(cells.texts, wanted.texts[0]))
            if cells.stored is not None and wanted.stored is not None:
                same = same & np.isclose(cells.stored, wanted.stored, 0, 0, equal_nan=True)
            rows = rows[same]
        return rows

    def text(self, row: int, column: int) -> str:
        index = self.firsts[row] + column
        if index >= self.firsts[row + 1]:
            return ""
        if self.stored is not None and not np.isnan(self.stored[index]):
            return in_full(self.stored[index])
        return self.unquoted(self._between(index, index + 1))

    def unquoted(self, written: str) -> str:
        text = written.strip(_PADDING)
        if self.separator is not None and len(text) > 1 and text[0] == text[-1] == '"':
            return text[1:-1].replace('""', '"').strip(_PADDING)
        return text

    def texts(self, row: int) -> list[str]:
        return [self.text(row, column) for column in range(self.firsts[row + 1] - self.firsts[row])]

    def line(self, row: int) -> str:
        if self.separator is None:
            return "\t".join(self.texts(row)).rstrip()
        return self._between(self.firsts[row], self.firsts[row + 1]).rstrip("\r")

    def turned(self, rows: range) -> "Grid":
        """`rows` as the columns of a new grid."""
        order = np.arange(len(rows) * self.width).reshape(len(rows), -1).T.ravel()
        firsts = np.arange(0, len(order) + 1, len(rows))
        turned = self._rearranged(np.array(rows), np.arange(self.width), order, firsts)
        return replace(turned, top=self.left, left=self.top + rows[0], separator=self.separator and "\t")

    def cropped(self, rows: range, columns: range) -> "Grid | None":
        """What lies in these rows and columns of the user's sheet, if anything does."""
        down = np.arange(max(0, rows.start - self.top), min(self.height, rows.stop - self.top))
        across = np.arange(max(0, columns.start - self.left), min(self.width, columns.stop - self.left))
        if not len(down) or not len(across):
            return None
        kept = self._locate(down, across)[1]
        kept[:: len(across)] = True  # every row has a cell
        firsts = np.append(0, kept.reshape(len(down), -1).sum(axis=1).cumsum())
        cropped = self._rearranged(down, across, np.flatnonzero(kept), firsts)
        return replace(cropped, top=self.top + int(down[0]), left=self.left + int(across[0]))

    def _rearranged(self, rows: Integers, columns: Integers, order: Integers, firsts: Integers) -> "Grid":
        """Some cells of a rectangle, counted row after row, in this order and in new rows."""
        index, present, bounds = self._locate(rows, columns)
        index, present = index[order], present[order]
        data, offsets = arrow.parts(pc.utf8_rtrim(arrow.take(self._cut(bounds), order), characters="\r"))
        return replace(
            self,
            data=np.insert(data, offsets[1:], ord("\t")).tobytes(),
            starts=np.add(offsets, np.arange(len(offsets)), dtype=np.int32),
            firsts=firsts,
            stored=None if self.stored is None else np.where(present, self.stored[index], np.nan),
            dated=None if self.dated is None else self.dated[index] & present,
        )

    def _cut(self, bounds: arrow.Offsets) -> arrow.Strings:
        """The cells are every second text; what lies between them is never copied."""
        return arrow.take(arrow.strings(self.data, bounds.ravel()), np.arange(0, bounds.size, 2))

    def _between(self, first: int, stop: int) -> str:
        return self.data[self.starts[first] : self.starts[stop] - 1].decode()

    def _locate(
        self, rows: Integers, columns: Sequence[int] | Integers
    ) -> tuple[Integers, Mask, arrow.Offsets]:
        """Each cell's index, whether its row reaches it, and its first and end byte."""
        index, last = self.firsts[rows, None] + columns, self.firsts[1:][rows, None] - 1
        present, index = (index <= last).ravel(), np.minimum(index, last).ravel()
        bounds = np.empty((len(index), 2), np.int32)
        bounds[:, 1] = self.starts[1:].take(index) - 1
        bounds[:, 0] = np.where(present, self.starts.take(index), bounds[:, 1])
        return index, present, bounds
