"""Cells and rectangles of cells. Rows and columns count from 0."""

import re
from typing import NamedTuple

from ....base.display import address_of, column_index

LAST_ROW, LAST_COLUMN = 1_048_575, 16_383


class Place(NamedTuple):
    sheet: str
    row: int
    column: int

    @classmethod
    def at(cls, sheet: str, address: str) -> "Place":
        letters = address.rstrip("0123456789")
        return cls(sheet, int(address[len(letters) :]) - 1, column_index(letters))

    @property
    def address(self) -> str:
        return address_of(self.row + 1, self.column)

    @property
    def area(self) -> "Area":
        return Area(self.sheet, self.row, self.column, self.row, self.column)

    def moved(self, down: int, across: int) -> "Place":
        return Place(self.sheet, self.row + down, self.column + across)


class Area(NamedTuple):
    """The bottom row and the right column belong to it. A linked file's sheet is named like [1]Data."""

    sheet: str
    top: int
    left: int
    bottom: int
    right: int

    @classmethod
    def at(cls, sheet: str, address: str) -> "Area":
        corners = address.split(":")
        return cls.around([Place.at(sheet, corner) for corner in corners])

    @classmethod
    def around(cls, places: list[Place]) -> "Area":
        sheets, rows, columns = zip(*places, strict=True)
        return cls(sheets[0], min(rows), min(columns), max(rows), max(columns))

    @property
    def shape(self) -> tuple[int, int]:
        return self.bottom - self.top + 1, self.right - self.left + 1

    @property
    def size(self) -> int:
        return self.shape[0] * self.shape[1]

    @property
    def first(self) -> Place:
        return Place(self.sheet, self.top, self.left)

    @property
    def last(self) -> Place:
        return Place(self.sheet, self.bottom, self.right)

    @property
    def address(self) -> str:
        return self.first.address if self.size == 1 else f"{self.first.address}:{self.last.address}"

    @property
    def full_address(self) -> str:
        return f"{quoted(self.sheet)}!{self.address}"

    def place(self, index: int) -> Place:
        """Counted row by row."""
        return self.first.moved(*divmod(index, self.shape[1]))

    def holds(self, place: Place) -> bool:
        within = self.top <= place.row <= self.bottom and self.left <= place.column <= self.right
        return within and place.sheet == self.sheet

    def span(self, across: bool) -> range:
        """Its rows, or its columns where the data run `across`."""
        return range(self.left, self.right + 1) if across else range(self.top, self.bottom + 1)

    def over(self, span: range, across: bool) -> "Area":
        """The same variables, over another span."""
        if across:
            return self._replace(left=span[0], right=span[-1])
        return self._replace(top=span[0], bottom=span[-1])

    def track(self, across: bool) -> tuple[str, range]:
        """Which variables it holds, whatever its span."""
        return self.sheet, self.span(not across)


def quoted(sheet: str) -> str:
    """A sheet's name as a formula needs it."""
    like_a_cell = re.fullmatch(r"[A-Z]{1,3}\d+|R\d*C?\d*|C\d*", sheet, re.IGNORECASE)
    if re.fullmatch(r"(?:\[\d+\])?[^\W\d]\w*", sheet) and not like_a_cell:
        return sheet
    return "'" + sheet.replace("'", "''") + "'"
