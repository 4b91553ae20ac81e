"""A table of results, ready for any view: the page, the report, the terminal or the clipboard."""

import csv
import io
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from .display import Kind, in_full, rounded, shown, to_error
from .messages import Language, Message

# Excel would run =1+1 as a formula, and make a number of the name 007 or a date of 1-2.
_NOT_TAKEN_AS_TEXT = re.compile(r"\s*([=+@＝＋－＠-]|\d[\d.,:/eE%-]*$)")


@dataclass(frozen=True)
class Value:
    """A number that shows as its column does, so that a date stays a date."""

    number: float
    kind: Kind = "number"
    digits: int = 7
    error: float = math.nan  # if known, the number is rounded where this has its second digit


Cell = Message | Value | str | int | float | None  # None is an empty cell; NaN is an undefined number


@dataclass(frozen=True)
class Tabular:
    header: Sequence[Cell]
    rows: Sequence[Sequence[Cell]]
    title: Message | None = None
    count: int | None = None  # of rows in all, where `rows` are only the first

    def texts(self, language: Language) -> list[list[str]]:
        """The header, if there is one, and the rows, rounded for reading."""
        return [[text_of(cell, language) for cell in row] for row in self._lines]

    def delimited(self, language: Language, separator: str = "\t", decimal: str = ".") -> str:
        """With every digit, for Excel."""
        text = io.StringIO()
        writer = csv.writer(text, delimiter=separator, lineterminator="\n")
        writer.writerows([_for_excel(cell, language, decimal) for cell in row] for row in self._lines)
        return text.getvalue()

    def first(self, at_most: int) -> "Tabular":
        return replace(self, rows=self.rows[:at_most], count=self.count or len(self.rows))

    @property
    def cut_note(self) -> Message | None:
        cut = self.count is not None and self.count > len(self.rows)
        return Message("tables.first_rows", shown=len(self.rows), count=self.count) if cut else None

    @property
    def numeric(self) -> list[bool]:
        """By column, whether it holds numbers and so stands to the right."""
        return [any(map(is_number, column)) for column in zip(*self.rows, strict=True)] or [False] * len(
            self.header
        )

    @property
    def _lines(self) -> list[Sequence[Cell]]:
        return [self.header, *self.rows] if self.header else list(self.rows)


def is_number(cell: Cell) -> bool:
    return isinstance(cell, Value | int | float)


def text_of(cell: Cell, language: Language) -> str:
    match cell:
        case Message():
            return cell.text(language)
        case Value(number, "number", error=error) if 0 < error < math.inf:
            return to_error(number, error)
        case Value(number, kind, digits):
            return shown(number, kind, digits)
        case float():
            return rounded(cell, 7)
    return "" if cell is None else str(cell)


def _for_excel(cell: Cell, language: Language, decimal: str) -> str:
    if isinstance(cell, Value):
        if cell.kind not in ("number", "month_count") and math.isfinite(cell.number):
            return text_of(cell, language).replace(".", decimal)
        cell = cell.number
    if isinstance(cell, float):
        return in_full(cell).replace(".", decimal) if math.isfinite(cell) else ""
    text = text_of(cell, language)
    return f"'{text}" if not is_number(cell) and _NOT_TAKEN_AS_TEXT.match(text) else text
