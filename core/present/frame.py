"""A table as Python sees it: a DataFrame, with the account of its rows."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

import numpy as np

from ..base.display import CALENDAR_KINDS
from ..base.serials import durations_of, moments_of
from ..problem.words import words_of
from ..reading.column import Column
from ..reading.options import ReadOptions
from ..reading.reader import bytes_of, read_table

if TYPE_CHECKING:
    import pandas


def read(source: str | Path | bytes | BinaryIO, **options: Any) -> "pandas.DataFrame":
    """Read a text file or workbook as the page and the command do. `options` are those of `ReadOptions`.

    The index holds each row's number in the file. `attrs` holds the account: `read_as`, `sheets`,
    `warnings`, the rows that were `set_aside`, and the cells that were `unreadable` and became NaN.
    """
    import pandas

    table = read_table(bytes_of(source), ReadOptions(**options))
    cells = {column.name: _contents(column) for column in table.columns}
    frame = pandas.DataFrame(cells, pandas.Index(table.rows, name="row"), copy=False)
    valued = [column for column in table.columns if column.kind != "text"]
    notes = [*table.notes, *(note for column in valued for note in column.notes)]
    frame.attrs = {
        "read_as": asdict(table.read_as) | {"include": sorted(table.read_as.include)},  # JSON has no sets
        "sheets": list(table.sheets),
        "warnings": [note.to_dict() for note in notes],
        "set_aside": [
            {"row": row.row, "text": row.text, "reason": row.reason.text()} for row in table.set_aside
        ],
        "unreadable": [
            {"row": int(table.rows[index]), "column": column.name, "text": column.text(index)}
            for column in valued
            for index in np.flatnonzero(np.isnan(column.values) & ~column.blank).tolist()
        ],
    }
    return frame


def _contents(column: Column) -> Any:
    import pandas

    if column.kind == "text":
        words = words_of(column)
        return pandas.array([text or None for text in words.texts], "str")[words.codes]
    if column.kind == "time":
        return durations_of(column.values)
    if column.kind in CALENDAR_KINDS:
        return moments_of(column.values)
    column.values.flags.writeable = True  # the table is dropped, so the frame may own them
    return column.values
