"""What the user may say about a file, and how much of a file is read."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, get_args

from ..base.display import column_index
from ..base.errors import InputError

DecimalMark = Literal[".", ","]
DateOrder = Literal["mdy", "dmy", "ymd"]
Direction = Literal["columns", "rows"]

MAX_BYTES = 700_000_000  # as UTF-8 it may be three times as long, and offsets have 31 bits
MAX_UNPACKED_BYTES = 1_000_000_000
MAX_ROWS = 20_000_000
MAX_COLUMNS = 16_384
MAX_CELLS = 200_000_000
MAX_WORKBOOK_CELLS = 30_000_000


@dataclass(frozen=True)
class ReadOptions:
    """How to read a file. Whatever is `None` is told from the file itself."""

    sheet: str | None = None
    header_row: int | None = None  # the file's row number; 0 for no header
    separator: str | None = None  # " " stands for any run of spaces
    decimal: DecimalMark | None = None
    encoding: str | None = None
    date_order: DateOrder | None = None
    layout: Direction | None = None
    months: bool | None = None  # whether 202504 and 2025.10 are months
    keep_totals: bool = False
    fill_down: bool | None = None  # whether a blank x stands for the value above it
    cells: str | None = None  # such as D1:E5, D:E or 3:9: these cells alone
    include: frozenset[int] = frozenset()  # the file's rows that are data, whatever they look like
    missing: tuple[str, ...] = ()  # values that stand for a gap

    def __post_init__(self) -> None:
        for option, kind in (("decimal", DecimalMark), ("date_order", DateOrder), ("layout", Direction)):
            if (value := getattr(self, option)) not in (None, *get_args(kind)):
                choices = [f'"{choice}"' for choice in get_args(kind)]
                raise InputError("reading.bad_option", option=option, value=f'"{value}"', choices=choices)


@lru_cache(MAX_COLUMNS)
def area_of(cells: str) -> tuple[range, range]:
    """The rows and columns, from 0, of a range as Excel writes it."""
    plain = re.sub(r"[$\s]", "", unicodedata.normalize("NFKC", cells)).upper()
    corners = [re.fullmatch(r"([A-Z]{0,3})([1-9][0-9]{0,8})?", corner) for corner in plain.split(":")]
    letters = sorted(column_index(corner[1]) for corner in corners if corner and corner[1])
    numbers = sorted(int(corner[2]) for corner in corners if corner and corner[2])
    if len(corners) != 2 or {len(letters), len(numbers)} not in ({2}, {0, 2}):
        raise InputError("reading.bad_range", text=cells)
    rows = range(numbers[0] - 1, numbers[1]) if numbers else range(MAX_ROWS)
    return rows, range(letters[0], letters[1] + 1) if letters else range(MAX_CELLS)


@dataclass(frozen=True)
class Habits:
    """What the user and the whole file say about a column that leaves something open."""

    options: ReadOptions
    separator: str | None
    mark: DecimalMark | None  # None if no cell shows it
