"""A sheet's XML to its values, formulas and hidden lines, in one pass.

The table reader's library gives neither formulas nor a date's serial number, which Excel calculates with.
"""

from array import array
from string import digits
from xml.etree.ElementTree import Element

import numpy as np

from ....base.display import column_index
from ....base.errors import InputError
from ....base.serials import days_of
from ....reading.options import MAX_WORKBOOK_CELLS
from ....reading.package import WORKBOOK, Package, refusing_damage
from .blocks import UNSAVED, Error
from .places import LAST_COLUMN, Area, Place
from .sheet import Formula, Sheet, blank
from .syntax import relative


def shared_texts(package: Package) -> list[str]:
    texts = []
    with refusing_damage():
        for path in package.linked(WORKBOOK, "sharedStrings"):
            for element in package.elements(path):
                if element.tag.endswith("}si"):
                    texts.append(_text_in(element))
                    element.clear()
    return texts


def read_sheet(package: Package, name: str, path: str, texts: list[str]) -> Sheet:
    reader = _Reader(Sheet(name, blank(0, 0)), texts)
    with refusing_damage():
        for element in package.elements(path):
            if element.tag.endswith("}row"):
                reader.read_row(element)
                element.clear()
            elif element.tag.endswith("}col") and _is_hidden(element):
                last = min(int(element.attrib["max"]), LAST_COLUMN + 1)
                reader.sheet.hidden_columns += range(max(0, int(element.attrib["min"]) - 1), last)
        return reader.finished()


class _Reader:
    def __init__(self, sheet: Sheet, texts: list[str]) -> None:
        self.sheet, self.texts, self.row = sheet, texts, -1
        self.rows, self.columns, self.numbers = array("q"), array("q"), array("d")
        self.others: dict[tuple[int, int], object] = {}
        self.by_text: dict[str, Formula] = {}
        self.shared: dict[str | None, Formula] = {}

    def read_row(self, row: Element) -> None:
        self.row, column = int(row.get("r", self.row + 2)) - 1, -1
        if _is_hidden(row):
            self.sheet.hidden_rows.append(self.row)
        for cell in row:
            letters = cell.get("r", "").rstrip(digits)
            column = column_index(letters) if letters else column + 1
            if not len(cell):  # only a format
                continue
            if cell[0].tag.endswith("}f"):
                self._read_formula(cell[0], Place(self.sheet.name, self.row, column))
            value = self._value(cell.get("t", "n"), cell[-1])
            self.rows.append(self.row)
            self.columns.append(column)
            self.numbers.append(value if isinstance(value, float) else np.nan)
            if not isinstance(value, float):
                self.others[self.row, column] = value

    def _value(self, kind: str, stored: Element) -> object:
        text = None if stored.tag.endswith("}f") else stored.text
        if kind == "n" and text:
            return float(text)
        if kind in ("inlineStr", "str"):
            return _text_in(stored) if len(stored) else text or ""
        if not text:
            return UNSAVED
        if kind == "d":
            return float(days_of(np.array(text.removesuffix("Z"), "M8[us]")))
        return self.texts[int(text)] if kind == "s" else text == "1" if kind == "b" else Error(text)

    def _read_formula(self, stored: Element, place: Place) -> None:
        formula = self.shared.get(stored.get("si"))
        if stored.text:
            text = relative(stored.text, place)
            formula = self.by_text.setdefault(text, Formula(text))
            if stored.get("t") == "shared":
                self.shared[stored.get("si", "")] = formula
            elif stored.get("t") == "array":
                self.sheet.arrays[place] = Area.at(place.sheet, stored.get("ref", place.address))
        if formula:
            formula.places.append(place)

    def finished(self) -> Sheet:
        sheet, rows, columns = self.sheet, np.asarray(self.rows), np.asarray(self.columns)
        height, width = int(rows.max(initial=0)) + 1, int(columns.max(initial=0)) + 1
        if height * width > MAX_WORKBOOK_CELLS:
            raise InputError("audit.sheet_too_large", sheet=sheet.name, limit=MAX_WORKBOOK_CELLS)
        sheet.used, sheet.formulas = blank(height, width), list(self.by_text.values())
        sheet.used.numbers[rows, columns] = self.numbers
        for cell, value in self.others.items():
            sheet.used.others[cell] = value
        # A program that cannot calculate stores 0 for every formula, which must not pass for data.
        stored = sheet.used.numbers[sheet.calculated] if sheet.formulas else np.empty(0)
        if len(stored) and not stored.any():
            sheet.used.numbers[sheet.calculated], sheet.used.others[sheet.calculated] = np.nan, UNSAVED
        return sheet


def _text_in(element: Element) -> str:
    """Without the phonetic guides that Japanese Excel stores beside it."""
    return "".join(part.text or "" for path in ("{*}t", "{*}r/{*}t") for part in element.iterfind(path))


def _is_hidden(line: Element) -> bool:
    return line.get("hidden") in ("1", "true")
