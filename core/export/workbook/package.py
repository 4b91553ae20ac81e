"""What XlsxWriter cannot write, put into the file that it made.

The data's rows, because it keeps an object for each cell and rounds numbers to 16 digits; the mark that
hides Solver's names; and the type of a formula whose result is empty text.
"""

import io
import re
from collections.abc import Callable, Iterator, Sequence
from zipfile import ZIP_DEFLATED, ZipFile

from ...base.arrays import Floats, blocks

_DATA_PART = "xl/worksheets/sheet1.xml"
_CELLS_A_BLOCK = 100_000


def finished(draft: bytes, columns: Sequence[Floats], progress: Callable[[float], None]) -> bytes:
    """In the draft, the data sheet holds only its header and its first and last row."""
    file = io.BytesIO()
    with ZipFile(io.BytesIO(draft)) as parts, ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as package:
        for name in parts.namelist():
            xml = parts.read(name).decode()
            # A part of over 2 GB needs the ZIP64 format, which some readers refuse in smaller files.
            huge = name == _DATA_PART and len(columns) * len(columns[0]) > 30_000_000
            with package.open(name, "w", force_zip64=huge) as part:
                for text in _with_rows(xml, columns, progress) if name == _DATA_PART else [_mended(xml)]:
                    part.write(text.encode())
    return file.getvalue()


def _mended(xml: str) -> str:
    xml = re.sub(r'(<definedName name="solver_\w+" localSheetId="\d+")', r'\1 hidden="1"', xml)
    return re.sub(r"(<c [^>]*)(><f[^<]*</f><v></v>)", r'\1 t="str"\2', xml)


def _with_rows(xml: str, columns: Sequence[Floats], progress: Callable[[float], None]) -> Iterator[str]:
    start, end, count = xml.index('<row r="2"'), xml.index("</sheetData>"), len(columns[0])
    looks = re.findall(r'<c r="([A-Z]+)2"( s="\d+")?>', xml)
    cells = (
        f'<c r="{letter}{{0}}"{look}><v>{{{at}!r}}</v></c>' for at, (letter, look) in enumerate(looks, 1)
    )
    row = f'<row r="{{0}}">{"".join(cells)}</row>'.format
    yield xml[:start]
    for rows in blocks(count, _CELLS_A_BLOCK // len(columns)):
        numbers = map(str, range(rows.start + 2, rows.stop + 2))
        yield "".join(map(row, numbers, *(column[rows].tolist() for column in columns))).replace(".0<", "<")
        progress(rows.stop / count)
    yield xml[end:]
