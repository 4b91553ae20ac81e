"""A sheet as an HTML grid that looks like Excel's. A click on a cell shows it in the formula bar."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from ..base.display import column_letter, rounded, shown
from ..base.messages import Message, Translator
from ..formula import Name
from ..sheets.cells import Area, Cell, Error, checked
from ..sheets.sheet import Sheet
from ..sheets.source import columns_of
from .markup import part
from .spelling import formula_with

_FIRST_ROWS, _LAST_ROWS = 10, 2
_MOST_COLUMNS, _FIRST_COLUMNS, _LAST_COLUMNS = 14, 5, 3
_DIGITS = {"answer": 15, "input": 15}
Cells = dict[tuple[int, int], Cell]


class _Shown(NamedTuple):
    address: str
    value: str
    entry: str  # what the formula bar shows
    classes: list[str]
    span: int


def sheet_html(sheet: Sheet, t: Translator, decimal: str = ".") -> str:
    """For a sheet whose data stand beside the working. Long data and unused columns are elided."""
    cells = dict(_data_cells(sheet)) | sheet.cells
    rows = _with_gaps(sorted({row for row, _ in cells}))
    columns = _with_gaps(_shown_columns(sheet, sorted({column for _, column in cells})))
    selected = _first_selected(sheet)

    def cells_in(row: int) -> Iterator[_Shown | None]:
        """With one more at the end, under the column that takes up the spare width."""
        for index, column in enumerate([*columns, None]):
            if column is None or (cell := cells.get((row, column))) is None:
                yield None
                continue
            span = len(columns) - index + 1 if cell.style == "wide" else 1
            yield _shown(cell, Area(row, column), span, (row, column) == selected, t, decimal)
            if span > 1:
                return

    letters = [None if column is None else column_letter(column) for column in columns]
    lines = [(None, []) if row is None else (row + 1, list(cells_in(row))) for row in rows]
    return part("sheet", letters, lines, template="worksheet.html")


def _data_cells(sheet: Sheet) -> Iterator[tuple[tuple[int, int], Cell]]:
    data, count = sheet.source.areas["y"], sheet.problem.n
    first = max(_FIRST_ROWS, sheet.next_row - data.row)
    indices = np.union1d(np.arange(min(first, count)), np.arange(max(count - _LAST_ROWS, 0), count))
    addresses = [sheet.cells_in_row(index) for index in indices.tolist()]
    variables = columns_of(sheet.problem)
    for name in (*variables, *sheet.helpers):
        variable = variables.get(name)
        column = (sheet.source.areas[name] if variable else sheet.helper_area(name)).column
        if data.row:
            title = variable.name if variable else sheet.helpers[name].title
            yield (data.row - 1, column), Cell(title, style="header")
        values = sheet.values(Name(name), indices).tolist()
        for index, value, in_row in zip(indices.tolist(), values, addresses, strict=True):
            if variable:
                yield (data.row + index, column), Cell(value, kind=variable.kind)
            else:
                yield (data.row + index, column), Cell(checked(value), sheet.row_formula(name, in_row))


def _shown_columns(sheet: Sheet, used: Sequence[int]) -> list[int]:
    """Of the data, the helpers and the working, each whole or, if very wide, its two ends."""
    parts = groupby(used, lambda column: (column >= sheet.source.left) + (column >= sheet.left))
    kept: list[int] = []
    for run in (list(columns) for _, columns in parts):
        kept += run if len(run) <= _MOST_COLUMNS else run[:_FIRST_COLUMNS] + run[-_LAST_COLUMNS:]
    return kept


def _with_gaps(used: Sequence[int]) -> list[int | None]:
    """None stands for a run of rows or columns that is left out. A single one stays, empty."""
    places: list[int | None] = []
    for previous, place in zip([-1, *used], used, strict=False):
        if place > previous + 1:
            places.append(place - 1 if place == previous + 2 else None)
        places.append(place)
    return places


def _first_selected(sheet: Sheet) -> tuple[int, int]:
    """The cell that best shows what the method does."""
    formulas = [(place, cell.formula) for place, cell in sheet.cells.items() if cell.formula]
    working = (
        place for place, formula in sorted(formulas) if not formula.isalnum() and "EXP(" not in formula[:4]
    )
    return next(working, formulas[0][0])


def _shown(cell: Cell, area: Area, span: int, selected: bool, t: Translator, decimal: str) -> _Shown:
    entry = _text(cell, 15, t) if cell.formula is None else formula_with(decimal, f"={cell.formula}")
    classes = {
        cell.style: cell.style != "plain",
        "number": isinstance(cell.value, float),
        "error": isinstance(cell.value, Error),
        "formula": cell.formula is not None,
        "selected": selected,
    }
    return _Shown(
        str(area),
        _text(cell, _DIGITS.get(cell.style, 10), t),
        f"{{{entry}}}" if cell.array else entry,
        [name for name, holds in classes.items() if holds],
        span,
    )


def _text(cell: Cell, digits: int, t: Translator) -> str:
    match cell.value:
        case Error():
            return cell.value.value
        case Message():
            return t(cell.value)
        case float() | int():
            return (
                shown(cell.value, cell.kind, digits) if cell.kind != "number" else rounded(cell.value, digits)
            )
    return cell.value or ""
