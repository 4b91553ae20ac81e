"""The rows that are not data, each with its reason."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum

import numpy as np

from ..base.arrays import Integers
from ..base.messages import Message
from ..base.notices import Cure, Level, Notice
from .grid import Grid

_LONGEST_LISTED = 100  # rows in a run; of a longer one, the first stands for all


class Reason(Enum):
    UNITS = "reading.units_row"
    HEADER = "reading.repeated_header"
    OTHER_TABLE = "reading.other_table_row"
    COMMENT = "reading.comment_row"
    WORDS = "reading.no_numbers_row"
    RAGGED = "reading.ragged_row"
    UNDATED = "reading.undated_row"
    TITLE = "reading.title_row"
    BLANK = "reading.blank_row"
    BLANKS = "reading.blank_rows"
    OUTSIDE = "reading.outside_row"
    ALL_OUTSIDE = "reading.outside_rows"
    TOTAL = "reading.total_row"


@dataclass(frozen=True)
class SetAside:
    row: int
    text: str
    reason: Message


class SetAsideRows:
    """In the file's order. There may be a million, so each is worded when it is asked for."""

    def __init__(self, grid: Grid, by_reason: dict[Reason, Integers]) -> None:
        rows = np.concatenate([np.empty(0, np.int64), *by_reason.values()])
        order = np.argsort(rows)
        self.grid_rows = rows[order]
        self.numbers = self.grid_rows + (grid.top + 1)  # in the user's file
        self._grid, self._reasons = grid, list(by_reason)
        self._codes = np.repeat(np.arange(len(by_reason)), list(map(len, by_reason.values())))[order]

    def __len__(self) -> int:
        return len(self.grid_rows)

    def __iter__(self) -> Iterator[SetAside]:
        return map(self.__getitem__, range(len(self)))

    def __getitem__(self, index: int) -> SetAside:
        row, reason = int(self.grid_rows[index]), self._reasons[self._codes[index]]
        return SetAside(self._grid.top + row + 1, self._grid.line(row), Message(reason.value))


def in_runs(rows: Integers, each: Reason, whole_run: Reason) -> dict[Reason, Integers]:
    starts = np.flatnonzero(np.diff(rows, prepend=-2) > 1)
    lengths = np.diff(starts, append=len(rows))
    long = lengths > _LONGEST_LISTED
    return {each: rows[np.repeat(~long, lengths)], whole_run: rows[starts[long]]}


def about_rows(key: str, numbers: Integers, level: Level, cure: str, **values: object) -> Iterator[Notice]:
    """If there are any such rows of the file, a notice whose `cure` is to include or to exclude them."""
    if rows := numbers.tolist():
        other_way = Cure(Message(f"reading.{cure}", rows=rows), **{cure: frozenset(rows)})
        yield Notice(key, other_way, level=level, rows=rows, answers="", **values)
