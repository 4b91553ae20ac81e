"""Cells in rows and columns, each with the value that it shows and the formula behind it."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Literal

from ..base.display import Kind, column_letter
from ..base.messages import Message


class Error(Enum):
    DIVISION = "#DIV/0!"
    NOT_AVAILABLE = "#N/A"
    NUMBER = "#NUM!"


Value = Message | Error | str | float | None
# A `wide` cell, an `aside` or a `note` is text that runs on over the cells to its right.
Style = Literal[
    "plain",
    "title",
    "heading",
    "header",
    "answer",
    "in_full",
    "input",
    "wide",
    "aside",
    "note",
    "status",
    "alarm",
]


@dataclass(frozen=True)
class Area:
    """A cell or a range, counted from 0. It prints as its relative address."""

    row: int
    column: int
    height: int = 1
    width: int = 1

    def __str__(self) -> str:
        return self._address("")

    @property
    def absolute(self) -> str:
        return self._address("$")

    def at(self, row: int, column: int = 0) -> "Area":
        return Area(self.row + row, self.column + column)

    def _address(self, lock: str) -> str:
        corners = (self.at(0), self.at(self.height - 1, self.width - 1))
        addresses = (f"{lock}{column_letter(cell.column)}{lock}{cell.row + 1}" for cell in corners)
        return ":".join(dict.fromkeys(addresses))


@dataclass(frozen=True)
class Cell:
    value: Value
    formula: str | None = None  # without its "="
    style: Style = "plain"
    array: Area | None = None  # the range that an array formula fills
    kind: Kind = "number"
    decimals: int | None = None  # None to go by the value


class Grid:
    """Cells by row and column, laid down a line at a time."""

    def __init__(self, top: int = 0, left: int = 0) -> None:
        self.cells: dict[tuple[int, int], Cell] = {}
        self.next_row, self.left = top, left

    @property
    def width(self) -> int:
        return max(column for _, column in self.cells) + 1

    def put(self, area: Area, cell: Cell) -> Area:
        self.cells[area.row, area.column] = cell
        return area

    def line(self, *cells: Cell | Value, style: Style = "plain") -> Area:
        """The next row. What comes back is its cell after the label."""
        start = Area(self.next_row, self.left)
        for offset, cell in enumerate(cells):
            self.put(start.at(0, offset), cell if isinstance(cell, Cell) else Cell(cell, style=style))
        self.next_row += 1
        return start.at(0, 1)

    def section(self, *titles: Value, style: Style = "header") -> None:
        """A row of titles, a blank row below whatever came before."""
        self.next_row += bool(self.cells)
        self.line(*titles, style=style)

    def block(self, labels: Sequence[Value], values: Iterable[Iterable[Value]], formula: str | None) -> Area:
        """Labelled rows that one array formula fills."""
        rows = [list(row) for row in values]
        area = Area(self.next_row, self.left + 1, len(rows), len(rows[0]))
        for label, row in zip(labels, rows, strict=True):
            cells = (Cell(checked(value), formula, array=area if formula else None) for value in row)
            self.line(label, *cells)
        return area


def checked(value: Value, error: Error = Error.NUMBER) -> Value:
    """Excel has no NaN or infinity: it shows an error."""
    return error if isinstance(value, float) and not math.isfinite(value) else value
