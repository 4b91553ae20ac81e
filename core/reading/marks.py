"""What Calamine does not tell of a sheet: hidden rows, formulas without values, its calendar and its size.

The size comes first because Calamine holds a sheet as a full rectangle, out to its farthest cell.
"""

import io
import posixpath
import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial, reduce
from html import unescape
from zipfile import ZipFile

from ..base.errors import InputError
from .options import MAX_COLUMNS, MAX_UNPACKED_BYTES, MAX_WORKBOOK_CELLS


@dataclass(frozen=True)
class Marks:
    hidden_rows: list[int] = field(default_factory=list)  # from 1
    unsaved_formulas: dict[int, str] = field(default_factory=dict)  # the first's address, by column from 0
    from_1904: bool = False


def markup_of(data: bytes) -> Callable[[str], Marks]:
    """A function that gives the marks of a sheet by its name."""
    if not data.startswith(b"PK"):
        return partial(_xls_marks, data)
    archive = ZipFile(io.BytesIO(data))
    if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
        raise InputError("reading.unpacks_too_large", limit=MAX_UNPACKED_BYTES // 10**6)
    # Reading a part fails at once if it is longer than it claims. The sheets are read when they are chosen.
    names = [name for name in archive.namelist() if name.endswith((".xml", ".rels", ".bin"))]
    parts = {name: archive.read(name) for name in names if not name.startswith("xl/worksheets/")}
    if "content.xml" in parts:
        return _ods_marks(parts["content.xml"]).__getitem__
    if "xl/workbook.bin" in parts:
        raise InputError("reading.binary_workbook")
    if "xl/workbook.xml" not in parts:
        raise InputError("reading.not_a_table")
    paths = _sheet_paths(parts["xl/workbook.xml"], parts["xl/_rels/workbook.xml.rels"])
    uncalculated = b"fullCalcOnLoad" in parts["xl/workbook.xml"]
    from_1904 = any(
        tag.get("date1904") in ("1", "true") for tag in _tags(b"workbookPr", parts["xl/workbook.xml"])
    )
    return lambda name: replace(
        _xlsx_marks(archive.read(paths[name]), uncalculated=uncalculated), from_1904=from_1904
    )


def _attributes(tag: bytes) -> dict[str, str]:
    pairs = re.findall(r"""([\w-]+)\s*=\s*(["'])(.*?)\2""", tag.decode(errors="replace"))
    return {name: unescape(value) for name, _, value in pairs}


def _tags(name: bytes, xml: bytes) -> list[dict[str, str]]:
    return [
        _attributes(tag) for tag in re.findall(rb"""<(?:\w+:)?%b\s((?:[^<>"]|"[^"<]*")*+)>""" % name, xml)
    ]


def _sheet_paths(workbook: bytes, relationships: bytes) -> dict[str, str]:
    targets = {link["Id"]: link["Target"] for link in _tags(b"Relationship", relationships)}
    paths = {sheet["name"]: targets.get(sheet["id"], "") for sheet in _tags(b"sheet", workbook)}
    return {name: posixpath.normpath(posixpath.join("/xl", path))[1:] for name, path in paths.items()}


def _check_size(rows: int, columns: int) -> None:
    if rows * columns > MAX_WORKBOOK_CELLS:
        raise InputError("reading.sheet_too_large", rows=rows, columns=columns, limit=MAX_WORKBOOK_CELLS)


def _column_number(letters: bytes) -> int:
    return reduce(lambda number, letter: number * 26 + letter - ord("@"), letters, 0)


def _xlsx_marks(xml: bytes, *, uncalculated: bool) -> Marks:
    if prefix := re.search(rb"<(\w+:)worksheet\b", xml[:2000]):
        xml = xml.replace(b"<" + prefix[1], b"<").replace(b"</" + prefix[1], b"</")
    _check_size(*_extent(xml))
    hidden = (_enclosing(xml, b"<", found.start()) for found in re.finditer(rb"""hidden=["'][1t]""", xml))
    rows = [int(row[1]) for tag in hidden if (row := re.match(rb"""<row\b[^>]*?\sr=["'](\d+)""", tag))]
    return Marks(rows, _unsaved_formulas(xml, uncalculated=uncalculated))


def _enclosing(xml: bytes, opening: bytes, place: int) -> bytes:
    """The nearest tag that starts with `opening` before `place`."""
    start = max(0, xml.rfind(opening, max(0, place - 10_000), place))
    return xml[start : xml.find(b">", start)]


def _extent(xml: bytes) -> tuple[int, int]:
    """The last row in use, and the last column if it could matter. Cells with only a format end in `/>`."""
    end = xml.rfind(b"</c>")
    last = re.search(rb"""\sr=["'][A-Z]+(\d+)""", _enclosing(xml, b"<c ", end)) if end > 0 else None
    rows = int(last[1]) if last else xml.count(b"</row>")
    if rows * MAX_COLUMNS <= MAX_WORKBOOK_CELLS:
        return rows, 1
    letters = b"{1,3}" if rows * 26 > MAX_WORKBOOK_CELLS else b"{2,3}"  # else A to Z are within the limit
    columns = {found[1] for found in re.finditer(rb' r="([A-Z]%b)\d[^>]*+(?<!/)>' % letters, xml)}
    return rows, max(map(_column_number, columns), default=1)


def _unsaved_formulas(xml: bytes, *, uncalculated: bool) -> dict[int, str]:
    """Programs that write workbooks but cannot calculate leave a formula's value out, or make every one 0."""
    if b"</f>" not in xml:
        return {}
    all_zero = uncalculated and xml.count(b"</f>") == xml.count(b"</f><v>0</v>") > 1
    pattern = rb"</f><v>0<" if all_zero else rb"</f>\s*(?:<v ?/>|<v></v>|</c>)"
    first: dict[int, str] = {}
    for formula in re.finditer(pattern, xml):
        tag = _enclosing(xml, b"<c ", formula.start())
        if (cell := re.search(rb'\sr="(([A-Z]+)\d+)', tag)) and b't="str"' not in tag:
            first.setdefault(_column_number(cell[2]) - 1, cell[1].decode())
    return first


def _ods_marks(xml: bytes) -> dict[str, Marks]:
    """Calamine loads all the sheets of an ODS file at once, so all are measured here."""
    marks, cells = {}, 0
    from_1904 = any(tag.get("date-value", "").startswith("1904") for tag in _tags(b"null-date", xml))
    for table in xml.split(b"<table:table ")[1:]:
        hidden, row, height, width = list[range](), 0, 0, 0
        for line in re.split(rb"<table:table-row(?=[\s>])", table)[1:]:
            tag = line[: line.find(b">")]
            count = int(found[1]) if (found := re.search(rb'rows-repeated="(\d+)', tag)) else 1
            if (end := line.rfind(b"value-type=")) >= 0:
                repeats = re.findall(rb'columns-repeated="(\d+)', line[: line.find(b">", end)])
                filled = line.count(b"<table:table-cell", 0, end) + sum(map(int, repeats)) - len(repeats)
                height, width = row + count, max(width, filled)
                if re.search(rb'visibility="(collapse|filter)', tag):
                    hidden.append(range(row + 1, height + 1))
            row += count
        _check_size(height + cells // max(1, width), width)
        cells += height * width
        name = _attributes(table[: table.find(b'">') + 1])["name"]
        marks[name] = Marks([row for rows in hidden for row in rows], from_1904=from_1904)
    return marks


def _xls_marks(data: bytes, name: str) -> Marks:
    import xlrd  # type: ignore[import-untyped, unused-ignore]

    try:
        book = xlrd.open_workbook(
            file_contents=data, formatting_info=True, on_demand=True, logfile=io.StringIO()
        )
        rows = book.sheet_by_name(name).rowinfo_map
    except Exception:  # xlrd is stricter than Calamine, and a file's values matter more than its marks
        return Marks()
    return Marks([row + 1 for row, info in rows.items() if info.hidden], from_1904=bool(book.datemode))
