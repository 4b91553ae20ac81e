"""What the user may say about a file, and how much of a file is read."""

from dataclasses import dataclass
from typing import Literal, get_args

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

    def __post_init__(self) -> None:
        for option, kind in (("decimal", DecimalMark), ("date_order", DateOrder), ("layout", Direction)):
            if (value := getattr(self, option)) not in (None, *get_args(kind)):
                choices = [f'"{choice}"' for choice in get_args(kind)]
                raise InputError("reading.bad_option", option=option, value=f'"{value}"', choices=choices)


@dataclass(frozen=True)
class Habits:
    """What the user and the whole file say about a column that leaves something open."""

    options: ReadOptions
    separator: str | None
    mark: DecimalMark | None  # None if no cell shows it
