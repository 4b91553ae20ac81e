"""The choice of a workbook's sheet, and what its marks mean for the table."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from ..base.errors import InputError
from ..base.messages import Message
from .column import Column
from .marks import Marks
from .options import ReadOptions
from .table import Table, table_in
from .vocabulary import is_one_of
from .workbooks import Workbook

_ENOUGH = 6  # three rows of two numbers


def read_workbook(data: bytes, options: ReadOptions, wanted: Sequence[str]) -> Table:
    """The first sheet with enough to fit, or else the one that comes nearest."""
    book = Workbook(data)
    tried: list[tuple[int, Table, Marks]] = []
    refusals: list[InputError] = []
    for name in book.visible_first if options.sheet is None else [book.name_of(options.sheet)]:
        try:
            grid, marks = book.sheet(name)
            table = table_in(grid, replace(options, sheet=name), wanted)
        except InputError as error:
            if error.message.code not in ("empty", "empty_range", "no_such_row"):
                raise  # the sheet that was meant may be this one
            refusals.append(error)
            continue
        tried.append((_merit(table, marks, wanted), table, marks))
        if tried[-1][0] >= _ENOUGH:
            break
    if not tried:
        raise next(iter(refusals), InputError("reading.empty"))
    _, table, marks = max(tried, key=lambda trial: trial[0])
    hidden = np.isin(table.rows, marks.hidden_rows) & (table.read_as.layout == "columns")
    notes = (*table.notes, *_formula_notes(table, marks, wanted))
    if rows := table.rows[hidden].tolist():
        notes += (Message("reading.hidden_rows", count=len(rows), rows=rows),)
    return replace(table, hidden=hidden, notes=notes, sheets=book.names, from_1904=marks.from_1904)


def _merit(table: Table, marks: Marks, wanted: Sequence[str]) -> int:
    """How many values, up to three each, the two best columns have; below 0 without the wanted ones."""
    try:
        columns = [table.column(word) for word in wanted]
    except InputError:
        return _merit(table, marks, ()) - 2 * _ENOUGH
    counts = {
        column: 3 if column.position in marks.unsaved_formulas else len(column.known)
        for column in (*columns, *table.columns[:100])
    }
    if not all(counts[column] for column in columns):
        return -1
    if len(wanted) > 1 and not any(word.strip().isdecimal() for word in wanted):
        return _ENOUGH
    measured = any(counts[column] and _is_measured(column) for column in counts)
    measured = measured and not is_one_of(table.read_as.sheet or "", "front_matter")
    return int(np.minimum(sorted(counts.values())[-2:], 3).sum()) - (0 if measured else 3)


def _is_measured(column: Column) -> bool:
    """A list of revisions or of contents has numbers and dates, but none that is measured and so varies."""
    return not (column.numbers_rows or column.tells_time or len(np.unique(column.known)) == 1)


def _formula_notes(table: Table, marks: Marks, wanted: Sequence[str]) -> Iterator[Message]:
    """Refuses a table whose x or y would be a column of formulas without values."""
    if not (unsaved := marks.unsaved_formulas):
        return
    needed = [table.column(word) for word in wanted]
    if sum(column.kind != "text" and column.position not in unsaved for column in table.columns[:100]) < 2:
        needed += table.columns
    for column in needed:
        if column.position in unsaved and not np.nan_to_num(column.values).any():
            raise InputError("reading.unsaved_formulas", cell=unsaved[column.position])
    yield Message("reading.unsaved_formulas", cell=next(iter(unsaved.values())))
