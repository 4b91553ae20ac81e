"""A table of results, ready for any view: the page, the report, the terminal or the clipboard."""

import csv
import io
import math
from collections.abc import Sequence
from dataclasses import dataclass

from .display import Kind, in_full, rounded, shown
from .messages import Language, Message


@dataclass(frozen=True)
class Value:
    """A number that shows as its column does, so that a date stays a date."""

    number: float
    kind: Kind


Cell = Message | Value | str | int | float | None  # None is an empty cell; NaN is an undefined number


@dataclass(frozen=True)
class Tabular:
    header: Sequence[Cell]
    rows: Sequence[Sequence[Cell]]
    title: Message | None = None

    def texts(self, language: Language) -> list[list[str]]:
        """The header, if there is one, and the rows, rounded for reading."""
        return [[text_of(cell, language) for cell in row] for row in self._lines]

    def delimited(self, language: Language, separator: str = "\t") -> str:
        """With every digit, for Excel."""
        text = io.StringIO()
        writer = csv.writer(text, delimiter=separator, lineterminator="\n")
        writer.writerows([_for_excel(cell, language) for cell in row] for row in self._lines)
        return text.getvalue()

    @property
    def _lines(self) -> list[Sequence[Cell]]:
        return [self.header, *self.rows] if self.header else list(self.rows)


def is_number(cell: Cell) -> bool:
    return isinstance(cell, Value | int | float)


def text_of(cell: Cell, language: Language) -> str:
    match cell:
        case Message():
            return cell.text(language)
        case Value(number, kind):
            return shown(number, kind)
        case float():
            return rounded(cell, 7)
    return "" if cell is None else str(cell)


def _for_excel(cell: Cell, language: Language) -> str:
    if isinstance(cell, Value):
        if cell.kind not in ("number", "month_count") and math.isfinite(cell.number):
            return text_of(cell, language)
        cell = cell.number
    if isinstance(cell, float):
        return in_full(cell) if math.isfinite(cell) else ""
    text = text_of(cell, language)
    # Excel would run text such as =1+1 as a formula.
    return f"'{text}" if not is_number(cell) and text.lstrip()[:1] in tuple("=+-@＝＋－＠") else text
