"""A table with some of its cells typed over. Every other cell and the account of rows stay as read."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from hashlib import sha256

import numpy as np

from ..base.arrays import Integers
from ..base.display import column_letter, place_of
from ..base.errors import InputError
from ..base.notices import Notice
from ..reading.column import Column
from ..reading.grid import Grid
from ..reading.options import Habits, area_of
from ..reading.table import Table

Typed = Mapping[tuple[int, int], str]  # by row and column of a grid

_MOST_NEW_ROWS, _MOST_NEW_COLUMNS = 100_000, 100


def digest_of(table: Table) -> str:
    """Tells the cells that a table was read from, before any edit, from all others."""
    sheet = table.sheet
    digest = sha256(f"{sheet.top} {sheet.left} {sheet.width} ".encode())
    digest.update(sheet.data.replace(b"\r\n", b"\n").rstrip())
    if sheet.stored is not None:
        digest.update(np.nan_to_num(sheet.stored).tobytes())
    return digest.hexdigest()


def edited(table: Table, edits: Sequence[tuple[str, str]]) -> Table:
    """`edits` are addresses with texts in the file's own spelling. A blank row or column typed in joins."""
    if not edits:
        return table
    places = {address: _place(table, address) for address, _ in edits}
    typed = {place: text for address, text in edits if (place := places[address])}
    outside = [address for address, place in places.items() if place is None]
    notes = list(table.notes)
    if outside:
        notes.append(
            Notice("data.outside", level="remark" if table.read_as.cells else "warning", cells=outside)
        )
    if not typed:
        return replace(table, notes=tuple(notes), edits=edits)
    grid = _typed_over(table.grid, typed)
    rows = _data_rows(table, grid, {row for row, _ in typed})
    header = (table.read_as.header_row or 0) - grid.top - 1
    columns = [
        Column(
            typed.get((header, old.index), "").strip() or old.name, grid, old.index, rows, _habits(table, old)
        )
        for old in table.columns
    ]
    names = list(table.names)
    habits = Habits(table.read_as, grid.separator, table.read_as.decimal)
    new = {index for (row, index), text in typed.items() if text.strip() and row >= header}
    for index in sorted(new - {column.index for column in columns}):
        name = typed.get((header, index), "").strip() or column_letter(grid.left + index)
        columns.append(Column(name, grid, index, rows, habits))
        names.append([name])
    numbers, inside = rows + grid.top + 1, [address for address, place in places.items() if place]
    notes.append(Notice("analysis.edited", level="remark", count=len(inside), cells=inside))
    return replace(
        table,
        columns=columns,
        rows=numbers,
        hidden=np.isin(numbers, table.rows[table.hidden]),
        notes=tuple(notes),
        edits=edits,
        grid=grid,
        names=names,
    )


def upright(table: Table, row: int, column: int) -> tuple[int, int]:
    """A cell's row from 1 and column from 0, as a table that runs across has them; and the reverse."""
    return (column + 1, row - 1) if table.read_as.layout == "rows" else (row, column)


def in_file(table: Table, row: int, column: int) -> str:
    """The text of any cell of the sheet, before any edit."""
    sheet = table.sheet
    row, column = row - 1 - sheet.top, column - sheet.left
    return sheet.text(row, column) if 0 <= row < sheet.height and column >= 0 else ""


def _place(table: Table, address: str) -> tuple[int, int] | None:
    """None outside the table. Such an edit waits, since another range or separator may take it in again."""
    grid = table.grid
    try:
        row, column = place_of(address)
    except ValueError:
        raise InputError("analysis.bad_edit", cell=address) from None
    if table.read_as.cells:
        rows, columns = area_of(table.read_as.cells)
        if row - 1 not in rows or column not in columns:
            return None
    number, position = upright(table, row, column)
    row, column = number - 1 - grid.top, position - grid.left
    inside = 0 <= row < grid.height + _MOST_NEW_ROWS and 0 <= column < grid.width + _MOST_NEW_COLUMNS
    return (row, column) if inside else None


def _data_rows(table: Table, grid: Grid, touched: set[int]) -> Integers:
    before, header = table.grid, (table.read_as.header_row or 0) - grid.top - 1
    filled = {row for row in touched if any(grid.texts(row))}
    added = [row for row in filled if row > header and (row >= before.height or not any(before.texts(row)))]
    rows = table.rows - grid.top - 1
    rows = rows[np.isin(rows, [*touched - filled, *added], invert=True)]
    return np.insert(rows, rows.searchsorted(sorted(added)), sorted(added))


def _habits(table: Table, column: Column) -> Habits:
    """Left to be guessed again, the decimal mark of a whole column could turn on one typed cell."""
    reading, read_as = column.sampled, table.read_as
    mark = reading.numbers.mark if column.kind == "number" and column.shows_mark else read_as.decimal
    options = replace(
        read_as,
        decimal=mark,
        date_order=(reading.dates and reading.dates.order) or read_as.date_order,
        months=reading.periods is not None and column.kind != "number",
    )
    return Habits(options, table.grid.separator, mark)


def _typed_over(grid: Grid, typed: Typed) -> Grid:
    """Only the rows that were typed in are taken apart, so an edit costs little among a million."""
    grid = _lengthened(grid, max(row for row, _ in typed) + 1)
    end = (grid.separator or "\t").encode()[:1]
    width = max(grid.width, *(column + 1 for _, column in typed))
    lengths, counts = np.diff(grid.starts), np.diff(grid.firsts)
    pieces, done, short = [], 0, []
    for row in sorted({row for row, _ in typed}):
        first, stop = grid.firsts[row : row + 2]
        cells = [
            grid.data[grid.starts[at] : grid.starts[at + 1] - 1].rstrip(b"\r") for at in range(first, stop)
        ]
        cells += [b""] * (width - len(cells))
        for column in range(len(cells)):
            if (row, column) in typed:
                cells[column] = typed[row, column].encode(errors="replace")
        pieces += [grid.data[done : grid.starts[first]], end.join(cells), b"\n"]
        done, sizes = grid.starts[stop], [len(cell) + 1 for cell in cells]
        lengths[first:stop], counts[row] = sizes[: stop - first], len(cells)
        short += [(stop, size) for size in sizes[stop - first :]]
    places = [place for place, _ in short]
    lengths = np.insert(lengths, places, [size for _, size in short])
    firsts = np.append(0, np.cumsum(counts))
    over = [firsts[row] + column for row, column in typed]
    return replace(
        grid,
        data=b"".join([*pieces, grid.data[done:]]),
        starts=np.append(0, np.cumsum(lengths)).astype(np.int32),
        firsts=firsts,
        stored=_cleared(grid.stored, places, over, np.nan),
        dated=_cleared(grid.dated, places, over, False),
    )


def _lengthened(grid: Grid, height: int) -> Grid:
    """With blank rows below, up to `height`."""
    count = max(0, height - grid.height) * grid.width
    end, ends = int(grid.starts[-1]), [len(grid.starts) - 1] * count
    return replace(
        grid,
        data=grid.data[:end].ljust(end + count, b"\t"),
        starts=np.append(grid.starts, end + np.arange(1, count + 1)).astype(np.int32),
        firsts=np.append(grid.firsts, grid.firsts[-1] + np.arange(grid.width, count + 1, grid.width)),
        stored=_cleared(grid.stored, ends, [], np.nan),
        dated=_cleared(grid.dated, ends, [], False),
    )


def _cleared(
    by_cell: np.ndarray | None, new: list[int], over: list[int], nothing: object
) -> np.ndarray | None:
    """What a workbook holds for each cell, with `nothing` for cells put in before `new` and typed `over`."""
    if by_cell is None:
        return None
    by_cell = np.insert(by_cell, new, np.array(nothing))
    by_cell[over] = nothing
    return by_cell
