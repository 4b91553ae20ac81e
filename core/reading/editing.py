"""A small table as plain cells, and the table that those cells make once they are edited."""

from dataclasses import replace

import numpy as np

from ..base.display import in_full
from .column import Column
from .grid import Grid
from .options import Habits, ReadOptions
from .table import Table

# Each row's number in the user's file, or None for a new one, and its cells.
Rows = list[tuple[int | None, list[str]]]

_MOST_ROWS = 300
_MOST_COLUMNS = 30
_LAST_ROW = 2000


def is_editable(table: Table) -> bool:
    span = table.columns[-1].position - table.columns[0].position + 1
    return len(table.rows) <= _MOST_ROWS and span <= _MOST_COLUMNS and _last_row(table) <= _LAST_ROW


def rows_of(table: Table) -> Rows:
    _, *lines = table.grid()
    for place, column in enumerate(table.columns):
        gaps = np.flatnonzero(np.isnan(column.values) & (column.kind != "text"))
        for index in gaps.tolist():
            # "5 g" among kilograms is a gap, and must stay one when the others lose their unit.
            if column.gap_reason(index).code == "unlike_column":
                lines[index][place] = f"“{lines[index][place]}”"
    return list(zip(table.rows.tolist(), lines, strict=True))


def edited(table: Table, rows: Rows) -> Table:
    """Rows keep their numbers and the account stays. New rows follow the file's last."""
    by_number, last = {}, _last_row(table)
    for number, cells in rows:
        if any(cell.strip() for cell in cells):
            if number is None:
                number = last = last + 1
            by_number[number] = [_with_point(*pair, table) for pair in zip(cells, table.columns, strict=True)]
    numbers = np.array(sorted(by_number), dtype=np.int64)
    grid = _grid(table, by_number, last)
    # Left to be guessed again, the decimal mark of a whole column could turn on one typed cell.
    habits = Habits(ReadOptions(decimal=".", date_order=table.read_as.date_order, months=False), None, ".")
    columns = [
        Column(column.name, grid, column.position - grid.left, numbers - grid.top - 1, habits)
        for column in table.columns
    ]
    hidden = np.isin(numbers, table.rows[table.hidden])
    return replace(table, columns=columns, rows=numbers, hidden=hidden, _grid=grid)


def _last_row(table: Table) -> int:
    return max(
        int(table.rows.max(initial=table._grid.top)), table.set_aside[-1].row if table.set_aside else 0
    )


def _with_point(cell: str, column: Column, table: Table) -> str:
    return cell.replace(",", ".") if column.kind == "number" and table.read_as.decimal == "," else cell


def _grid(table: Table, by_number: dict[int, list[str]], last: int) -> Grid:
    """The cells at their places in the user's sheet, with the values of its totals."""
    top, left = table._grid.top, table.columns[0].position
    sheet = np.full((last - top, table.columns[-1].position - left + 1), "", dtype=object)
    places = [column.position - left for column in table.columns]
    for place, column in zip(places, table.columns, strict=True):
        totals = table.total_values(column).tolist()
        sheet[table.set_aside.grid_rows, place] = ["" if np.isnan(v) else in_full(v) for v in totals]
    for number, cells in by_number.items():
        sheet[number - top - 1, places] = cells
    return replace(Grid.of_texts(sheet.ravel().tolist(), sheet.shape[1]), top=top, left=left)
