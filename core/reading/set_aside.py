"""The rows that are not data, each with its reason."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from typing import overload

import numpy as np

from ..base.arrays import Integers
from ..base.messages import Message
from .grid import Grid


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
    TOTAL = "reading.total_row"


@dataclass(frozen=True)
class SetAside:
    row: int
    text: str
    reason: Message


class SetAsideRows(Sequence[SetAside]):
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

    @overload
    def __getitem__(self, index: int) -> SetAside: ...
    @overload
    def __getitem__(self, index: slice) -> list[SetAside]: ...
    def __getitem__(self, index: int | slice) -> SetAside | list[SetAside]:
        if isinstance(index, slice):
            return [self[each] for each in range(len(self))[index]]
        row, reason = int(self.grid_rows[index]), self._reasons[self._codes[index]]
        return SetAside(self._grid.top + row + 1, self._grid.line(row), Message(reason.value))
