"""A workbook's sheets as grids. Calamine reads the values; `markup` finds what it leaves out."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import date, time, timedelta
from itertools import chain

import numpy as np
from numpy.typing import NDArray
from python_calamine import CalamineWorkbook, CellError, PasswordError, SheetTypeEnum, SheetVisibleEnum

from ..base.errors import InputError
from .grid import Grid
from .marks import Marks, markup_of

_MOMENTS = (date, time, timedelta)


class Workbook:
    def __init__(self, data: bytes) -> None:
        with refusing_damage():
            self._marks_of = markup_of(data)
            self._book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [sheet for sheet in self._book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        self.names = tuple(sheet.name for sheet in sheets)
        self.visible_first = [
            s.name for s in sorted(sheets, key=lambda s: s.visible != SheetVisibleEnum.Visible)
        ]

    def name_of(self, word: str) -> str:
        """The sheet that `word` names or numbers."""
        loosely = {name.strip().casefold(): name for name in self.names}
        numbered = {str(number): name for number, name in enumerate(self.names, 1)}
        if name := word if word in self.names else (numbered | loosely).get(word.strip().casefold()):
            return name
        raise InputError("reading.no_such_sheet", word=word, sheets=self.names)

    def sheet(self, name: str) -> tuple[Grid, Marks]:
        with refusing_damage():
            marks = self._marks_of(name)  # first, since it refuses a sheet too large to load
            sheet = self._book.get_sheet_by_name(name, load_merged_cells=False)
            rows = sheet.to_python(preserve_errors=True)
        cells = np.fromiter(chain.from_iterable(rows), object, len(rows) * sheet.width)
        top, left = sheet.start or (0, 0)
        return replace(_grid(cells, max(1, sheet.width)), top=top, left=left), marks


@contextmanager
def refusing_damage() -> Iterator[None]:
    try:
        yield
    except (InputError, KeyboardInterrupt, SystemExit):
        raise
    except PasswordError:
        raise InputError("reading.password") from None
    except BaseException as error:  # damage raises anything, even a Rust panic, which is no Exception
        raise InputError("reading.damaged_workbook") from error


def _grid(cells: NDArray[np.object_], width: int) -> Grid:
    numeric = np.fromiter(map({float, int}.__contains__, map(type, cells)), bool, len(cells))
    stored = np.full(len(cells), np.nan)
    stored[numeric] = cells[numeric]
    written = np.flatnonzero(~numeric)
    written = written[cells[written] != ""]
    texts = [_text(cell).encode(errors="replace") for cell in cells[written]]
    # Every cell is followed by a tab, so a run of numbers is a run of tabs.
    lengths = np.ones(len(cells) + 1, np.int32)
    lengths[0], lengths[written + 1] = 0, np.fromiter(map(len, texts), np.int32, len(texts)) + 1
    tabs = np.diff(written, append=len(cells)).tolist()
    data = b"\t" * (written[0] if len(written) else len(cells))
    data += b"".join([text + b"\t" * count for text, count in zip(texts, tabs, strict=True)])
    dated = np.zeros(len(cells), bool)
    dated[written] = [isinstance(cell, _MOMENTS) for cell in cells[written]]
    starts, firsts = np.cumsum(lengths, dtype=np.int32), np.arange(0, len(cells) + 1, width)
    return Grid(data, starts, firsts, stored, dated=dated)


def _text(cell: object) -> str:
    """Dates and times are spelled out, and then read like those of a text file."""
    if isinstance(cell, str):
        return cell
    if isinstance(cell, date | time):
        return str(cell)
    if isinstance(cell, timedelta):
        hours, rest = divmod(abs(cell), timedelta(hours=1))
        return f"{'-' * (cell.days < 0)}{hours}{str(rest)[1:]}"
    return cell.value if isinstance(cell, CellError) else str(cell).upper()
