"""What XlsxWriter cannot write, put into the file that it made.

The data's rows, because it keeps an object for each cell and rounds numbers to 16 digits; the mark that hides
Solver's names; and that a chart skips blank cells, where the format's default draws them at 0.
"""

import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from xml.dom.minidom import parseString
from zipfile import ZIP_DEFLATED, ZipFile

from ...base.arrays import Floats, blocks
from ...base.display import column_letter
from .calculations import Calculations

_DATA_PART, _NAMES_PART = "xl/worksheets/sheet1.xml", "xl/workbook.xml"
_CELLS_A_BLOCK = 100_000


def finished(
    draft: bytes, columns: Sequence[Floats], calculations: Calculations, progress: Callable[[float], None]
) -> bytes:
    """In the draft, the data sheet holds only its header and its first and last row."""
    file = io.BytesIO()
    with ZipFile(io.BytesIO(draft)) as parts, ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as package:
        for name in parts.namelist():
            pieces: Iterable[bytes] = [xml := parts.read(name)]
            if name == _DATA_PART:
                pieces = _with_rows(xml, columns, calculations, progress)
            elif name == _NAMES_PART:
                pieces = [_with_solver_hidden(xml)]
            elif name.startswith("xl/charts/chart"):
                pieces = [_with_blanks_as_gaps(xml)]
            # A part of over 2 GB needs the ZIP64 format, which some readers refuse in smaller files.
            huge = name == _DATA_PART and len(columns) * len(columns[0]) > 30_000_000
            with package.open(name, "w", force_zip64=huge) as part:
                part.writelines(pieces)
    return file.getvalue()


def _with_solver_hidden(xml: bytes) -> bytes:
    document = parseString(xml)
    for name in document.getElementsByTagName("definedName"):
        if name.getAttribute("name").startswith("solver_"):
            name.setAttribute("hidden", "1")
    return document.toxml("UTF-8", standalone=True)


def _with_blanks_as_gaps(xml: bytes) -> bytes:
    document = parseString(xml)
    (chart,) = document.getElementsByTagName("c:chart")
    chart.appendChild(document.createElement("c:dispBlanksAs")).setAttribute("val", "gap")
    return document.toxml("UTF-8", standalone=True)


def _with_rows(
    xml: bytes, columns: Sequence[Floats], calculations: Calculations, progress: Callable[[float], None]
) -> Iterator[bytes]:
    document, count = parseString(xml), len(columns[0])
    (table,) = document.getElementsByTagName("sheetData")
    _, *stand_ins = table.getElementsByTagName("row")
    looks = [cell.getAttribute("s") for cell in stand_ins[0].getElementsByTagName("c")]
    for stand_in in stand_ins:
        table.removeChild(stand_in)
    mark = table.appendChild(document.createComment("rows"))
    before, after = document.toxml("UTF-8", standalone=True).split(mark.toxml().encode())

    formulas = calculations.formulas
    cells = (
        f'<c r="{column_letter(at)}{{0}}" s="{look}">{formulas.get(at, "")}<v>{{{at + 1}!r}}</v></c>'
        for at, look in enumerate(looks[: len(columns)])
    )
    row = f'<row r="{{0}}">{"".join(cells)}{{{len(columns) + 1}}}</row>'.format
    yield before
    for rows in blocks(count, _CELLS_A_BLOCK // len(columns)):
        numbers = map(str, range(rows.start + 2, rows.stop + 2))
        values = (column[rows].tolist() for column in columns)
        text = "".join(map(row, numbers, *values, calculations.cells(rows, looks)))
        yield text.replace(".0<", "<").encode()
        progress(rows.stop / count)
    yield after
