"""The cells of an ODS file. Calamine would load all its sheets as full rectangles, whatever they hold."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from typing import IO
from xml.etree.ElementTree import Element, iterparse

from ..base.errors import InputError
from .marks import Marks
from .options import MAX_WORKBOOK_CELLS

_TABLE, _OFFICE, _STYLE, _TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("table", "office", "style", "text")
)


@dataclass
class Sheet:
    values: list[object] = field(default_factory=list)
    places: list[tuple[int, int]] = field(default_factory=list)
    marks: Marks = field(default_factory=Marks)
    visible: bool = True


def ods_sheets(content: IO[bytes]) -> dict[str, Sheet]:
    sheets, sheet, row, count, hiding, from_1904 = {}, Sheet(), 0, 0, set(), False
    for _, element in iterparse(content):
        if element.tag == _TABLE + "table-row":
            rows = range(row, row + int(element.get(_TABLE + "number-rows-repeated", 1)))
            row = rows.stop
            for columns, value in _cells(element):
                if (count := count + len(rows) * len(columns)) > MAX_WORKBOOK_CELLS:
                    raise InputError("reading.sheet_too_large", limit=MAX_WORKBOOK_CELLS)
                sheet.places += [(down, across) for down in rows for across in columns]
                sheet.values += [value] * (len(rows) * len(columns))
            filled = sheet.places and sheet.places[-1][0] in rows
            if filled and element.get(_TABLE + "visibility") in ("collapse", "filter"):
                sheet.marks.hidden_rows += range(rows.start + 1, row + 1)
            element.clear()
        elif element.tag == _TABLE + "table":
            sheet.visible, sheet.marks.from_1904 = element.get(_TABLE + "style-name") not in hiding, from_1904
            sheets[element.attrib[_TABLE + "name"]], sheet, row = sheet, Sheet(), 0
        elif element.tag == _STYLE + "style" and element.find(f"*[@{_TABLE}display='false']") is not None:
            hiding.add(element.get(_STYLE + "name"))
        elif element.tag == _TABLE + "null-date":
            from_1904 = element.get(_TABLE + "date-value", "").startswith("1904")
    return sheets


def _cells(row: Element) -> Iterator[tuple[range, object]]:
    column = 0
    for cell in row:
        columns = range(column, column + int(cell.get(_TABLE + "number-columns-repeated", 1)))
        column = columns.stop
        text = "\n".join("".join(line.itertext()) for line in cell.iterfind(_TEXT + "p"))
        if (number := cell.get(_OFFICE + "value")) and not text.startswith(("#", "Err:")):
            yield columns, float(number)
        elif day := cell.get(_OFFICE + "date-value"):
            yield columns, (datetime if "T" in day else date).fromisoformat(day)
        elif clock := re.fullmatch(r"(-?)PT(\d+)H(\d+)M([\d.]+)S", cell.get(_OFFICE + "time-value", "")):
            hours, minutes, seconds = (float(clock[1] + part) for part in clock.groups()[1:])
            yield columns, timedelta(hours=hours, minutes=minutes, seconds=seconds)
        elif text.strip():
            yield columns, text
