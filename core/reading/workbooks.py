"""A workbook's sheets as grids. Calamine reads the values; `marks` finds what it leaves out."""

import io
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, time, timedelta
from itertools import chain

import numpy as np
from numpy.typing import NDArray
from python_calamine import CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from ..base.arrays import Integers
from ..base.errors import InputError
from .grid import Grid
from .marks import Marks, Xlsx
from .ods import Sheet, ods_sheets
from .options import MAX_ROWS, MAX_WORKBOOK_CELLS
from .package import WORKBOOK, Package, refusing_damage

_MOMENTS = (date, time, timedelta)


class Workbook:
    def __init__(self, data: bytes) -> None:
        self._data, self._ods = data, dict[str, Sheet]()
        with refusing_damage():
            package = _checked(Package(data)) if data.startswith(b"PK") else None
            if package and "content.xml" in package.paths:
                self._ods = ods_sheets(package.open("content.xml"))
                visible = {name: sheet.visible for name, sheet in self._ods.items()}
            else:
                self._xlsx = Xlsx(package) if package else None
                self._book = CalamineWorkbook.from_filelike(io.BytesIO(data))
                sheets = [tab for tab in self._book.sheets_metadata if tab.typ == SheetTypeEnum.WorkSheet]
                visible = {sheet.name: sheet.visible == SheetVisibleEnum.Visible for sheet in sheets}
        self.names = tuple(visible)
        self.visible_first = sorted(visible, key=lambda name: not visible[name])

    def name_of(self, word: str) -> str:
        """The sheet that `word` names or numbers."""
        loosely = {name.strip().casefold(): name for name in self.names}
        numbered = {str(number): name for number, name in enumerate(self.names, 1)}
        if name := word if word in self.names else (numbered | loosely).get(word.strip().casefold()):
            return name
        raise InputError("reading.no_such_sheet", word=word, sheets=self.names)

    def sheet(self, name: str) -> tuple[Grid, Marks]:
        if ods := self._ods.get(name):
            return _scattered(ods.values, ods.places), ods.marks
        with refusing_damage():
            marks = self._xlsx.marks(name) if self._xlsx else _xls_marks(self._data, name)
            if self._xlsx and marks.scattered:
                file, places = self._xlsx.packed(name)
                sheet = CalamineWorkbook.from_filelike(file).get_sheet_by_name(name, load_merged_cells=False)
                values = [row[0] for row in sheet.to_python(skip_empty_area=False, preserve_errors=True)]
                return _scattered(values, places), marks
            sheet = self._book.get_sheet_by_name(name, load_merged_cells=marks.merged)
            _check_size(sheet.height * sheet.width)
            rows = sheet.to_python(preserve_errors=True)
        cells = np.fromiter(chain.from_iterable(rows), object, len(rows) * sheet.width)
        top, left = sheet.start or (0, 0)
        grid = _grid(cells, np.arange(0, len(cells) + 1, max(1, sheet.width)))
        merged = sheet.merged_cell_ranges if marks.merged else ()
        return replace(grid, top=top, left=left, merged=merged), marks


def _checked(package: Package) -> Package:
    """Before Calamine sees it: reading a part here fails at once if it is longer than it claims."""
    for path in sorted(package.xml_paths):
        if not path.startswith("xl/worksheets/"):
            part = package.read(path)
            if path == "META-INF/manifest.xml" and b"encryption-data" in part:
                raise InputError("reading.password")
    if not package.paths & {WORKBOOK, "content.xml"}:
        binary = "xl/workbook.bin" in package.paths
        raise InputError("reading.binary_workbook" if binary else "reading.not_a_table")
    return package


def _xls_marks(data: bytes, name: str) -> Marks:
    import xlrd  # type: ignore[import-untyped, unused-ignore]

    try:
        book = xlrd.open_workbook(
            file_contents=data, formatting_info=True, on_demand=True, ragged_rows=True, logfile=io.StringIO()
        )
        rows = book.sheet_by_name(name).rowinfo_map
    except Exception:  # xlrd is stricter than Calamine, and a file's values matter more than its marks
        return Marks()
    return Marks([row + 1 for row, info in rows.items() if info.hidden], {}, bool(book.datemode), merged=True)


def _check_size(cells: int) -> None:
    if cells > MAX_WORKBOOK_CELLS:
        raise InputError("reading.sheet_too_large", limit=MAX_WORKBOOK_CELLS)


def _scattered(values: Sequence[object], places: Sequence[tuple[int, int]]) -> Grid:
    """Each row ends at its last value, so a stray cell costs no more than the empty rows above it."""
    held = [index for index, value in enumerate(values) if not isinstance(value, str) or value.strip()]
    if not held:
        return Grid.of_texts([], 1)
    rows, columns = np.array(places)[held].T
    if rows.max() > MAX_ROWS:
        raise InputError("reading.too_many_rows", limit=MAX_ROWS)
    top, left = int(rows.min()), int(columns.min())
    lengths = np.ones(rows.max() - top + 1, np.int64)
    np.maximum.at(lengths, rows - top, columns - left + 1)
    firsts = np.append(0, np.cumsum(lengths))
    _check_size(firsts[-1])
    cells = np.full(firsts[-1], "", object)
    cells[firsts[rows - top] + columns - left] = np.fromiter(values, object, len(values))[held]
    return replace(_grid(cells, firsts), top=top, left=left)


def _grid(cells: NDArray[np.object_], firsts: Integers) -> Grid:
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
    return Grid(data, np.cumsum(lengths, dtype=np.int32), firsts, stored, dated=dated)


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
