"""Bytes to a table, with an account of every row."""

from .column import Column
from .options import MAX_BYTES, MAX_COLUMNS, MAX_ROWS, ReadOptions
from .reader import read_table
from .set_aside import SetAside
from .table import Table

__all__ = [
    "MAX_BYTES",
    "MAX_COLUMNS",
    "MAX_ROWS",
    "Column",
    "ReadOptions",
    "SetAside",
    "Table",
    "read_table",
]
