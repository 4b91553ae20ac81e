"""What Calamine does not tell of an XLSX sheet: hidden rows, formulas without values, and where cells lie."""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from string import digits
from xml.etree.ElementTree import Element, iterparse, tostring
from zipfile import ZipFile

from ..base.display import column_index
from .options import area_of
from .package import Package

# Parsing takes longer than all the rest of a fit, so a long sheet without any of these is spared it.
_SIGNS_OF_HIDING = (b'hidden="1', b'hidden="t', b"hidden='")
_SIGNS_OF_NO_VALUE = (b"</f></c>", b"</f><v/>", b"</f><v />", b"</f><v></v>")
_LONG = 1_000_000  # bytes
_BYTES_A_CELL = 8  # a full sheet has about forty


@dataclass
class Marks:
    hidden_rows: list[int] = field(default_factory=list)  # from 1
    unsaved_formulas: dict[int, str] = field(default_factory=dict)  # the first's address, by column from 0
    from_1904: bool = False
    merged: bool = False  # whether any cells may be
    scattered: bool = False  # whether the rectangle around the cells is far larger than their number


class Xlsx:
    def __init__(self, package: Package) -> None:
        self._package, self._paths, book = package, package.sheet_paths, package.workbook
        switched_on = {key for part in book for key, value in part.items() if value in ("1", "true")}
        self._uncalculated, self._from_1904 = "fullCalcOnLoad" in switched_on, "date1904" in switched_on

    def marks(self, name: str) -> Marks:
        xml, marks = self._package.read(self._paths[name]), Marks(from_1904=self._from_1904)
        marks.merged = b"mergeCell" in xml
        signs = (*_SIGNS_OF_NO_VALUE, b"</f><v>0<") if self._uncalculated else _SIGNS_OF_NO_VALUE
        plain = len(xml) > _LONG and _is_full(xml) and not any(sign in xml for sign in signs)
        if plain and not any(sign in xml for sign in _SIGNS_OF_HIDING):
            return marks
        height = width = 0
        formulas: list[tuple[int, str, str | None]] = []
        for number, row in _rows(xml):
            if row.get("hidden") in ("1", "true"):
                marks.hidden_rows.append(number)
            for column, cell in () if plain else _cells(row):
                height, width = max(height, number), max(width, column + 1)
                if cell[0].tag.endswith("}f"):
                    value = cell[-1].text if len(cell) > 1 else None
                    formulas.append((column, cell.get("r", ""), "text" if cell.get("t") == "str" else value))
        # Programs that write workbooks but cannot calculate leave a formula's value out, or make every one 0.
        all_zero = self._uncalculated and len(formulas) > 1 and all(value == "0" for *_, value in formulas)
        for column, address, value in formulas:
            if all_zero or not value:
                marks.unsaved_formulas.setdefault(column, address)
        marks.scattered = _BYTES_A_CELL * height * width > max(_LONG, len(xml))
        return marks

    def packed(self, name: str) -> tuple[io.BytesIO, list[tuple[int, int]]]:
        """The workbook with this sheet's cells moved into column A, and the places that they had.

        Calamine holds a sheet as a full rectangle, out to its farthest cell.
        """
        places, data = [], Element("sheetData")
        for number, row in _rows(self._package.read(self._paths[name])):
            for column, cell in _cells(row):
                places.append((number - 1, column))
                cell.set("r", f"A{len(places)}")
                data.append(cell)
        with ZipFile(file := io.BytesIO(), "w") as copy:
            copy.writestr(self._paths[name], b"<worksheet>%b</worksheet>" % tostring(data))
            for part in self._package.xml_paths - set(self._paths.values()):
                copy.writestr(part, self._package.read(part))
        file.seek(0)
        return file, places


def _is_full(xml: bytes) -> bool:
    """Whether the sheet states a size that agrees with its last row and its columns, and that it fills."""
    stated = re.search(rb'<dimension ref="(\w+:\w+)"', xml[:10_000])
    last = re.compile(rb'<row r="(\d+)"').match(xml, xml.rfind(b"<row "))
    if not stated or not last:
        return False
    rows, columns = area_of(stated[1].decode())
    wider = b' r="[A-Z][A-Z]' if columns.stop <= 26 else b' r="[A-Z][A-Z][A-Z]'
    size = _BYTES_A_CELL * rows.stop * columns.stop
    return int(last[1]) <= rows.stop and size <= len(xml) and not re.search(wider, xml)


def _rows(xml: bytes) -> Iterator[tuple[int, Element]]:
    number = 0
    for _, element in iterparse(io.BytesIO(xml)):
        if element.tag.endswith("}row"):
            number = int(element.get("r", number + 1))
            yield number, element
            element.clear()


def _cells(row: Element) -> Iterator[tuple[int, Element]]:
    """Those that hold more than a format, each with its column."""
    column = -1
    for cell in row:
        letters = cell.get("r", "").rstrip(digits)
        column = column_index(letters) if letters else column + 1
        if len(cell):
            yield column, cell
