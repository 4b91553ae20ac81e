"""Bytes to a table: a text file's only one, or that of the right sheet of a workbook."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

import numpy as np

from ..base.errors import InputError
from .options import MAX_BYTES, ReadOptions
from .table import Table, table_in
from .text import read_text

WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # ZIP, and the compound file of XLS
_DETECT_ALL = ReadOptions()


def read_table(data: bytes, options: ReadOptions = _DETECT_ALL, wanted: Sequence[str] = ()) -> Table:
    """`wanted` are the columns that the user named. They steer the choice of sheet, header and layout."""
    if len(data) > MAX_BYTES:
        raise InputError("reading.too_large", limit=MAX_BYTES // 10**6)
    with np.errstate(over="ignore", invalid="ignore"):  # sums of values near 1e308 match no total
        if data.startswith(WORKBOOK_SIGNATURES):
            from .sheets import read_workbook

            return read_workbook(data, replace(options, separator=None, encoding=None), wanted)
        grid, options, notes = read_text(data, replace(options, sheet=None))
        table = table_in(grid, options, wanted)
    return replace(table, notes=notes + table.notes)


def bytes_of(source: str | Path | bytes | BinaryIO) -> bytes:
    if isinstance(source, bytes):
        return source
    if not isinstance(source, str | Path):
        return source.read()
    try:
        if Path(source).stat().st_size > MAX_BYTES:
            raise InputError("reading.too_large", limit=MAX_BYTES // 10**6)
        return Path(source).read_bytes()
    except OSError as error:
        raise InputError("reading.cannot_open", path=str(source), cause=error.strerror) from error
