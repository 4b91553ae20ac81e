"""Numbers, dates and cell addresses as text. Nothing else rounds."""

import math
import re
from datetime import datetime, timedelta
from decimal import Decimal
from functools import reduce
from typing import Literal

# What a column's numbers stand for. Dates, date-times and months are Excel serial numbers, a time is a
# fraction of a day, and a `month_count` is a month without a year, counted on across December.
Kind = Literal["number", "date", "datetime", "month", "month_count", "time", "text"]
CALENDAR_KINDS: tuple[Kind, ...] = ("date", "datetime", "month")
# A run of text, and whether it is raised as an exponent.
Run = tuple[str, bool]

UNDEFINED = "–"
SECONDS_A_DAY = 86_400
LAST_SERIAL = 2_958_465  # 9999-12-31


def rounded(value: float | Decimal | None, digits: int = 5, *, grouped: bool = False) -> str:
    """`digits` significant digits, but every digit of a whole part that a float can hold."""
    if value is None or (isinstance(value, float) and not math.isfinite(value)):
        return UNDEFINED
    if value == 0:
        return "0"
    mantissa, _, power = f"{value:.{digits - 1}e}".partition("e")
    if not -5 < int(power) < 15:
        return f"{_trimmed(mantissa)}E{int(power):+03d}"
    return _trimmed(f"{value:{',' if grouped else ''}.{max(0, digits - 1 - int(power))}f}")


def to_error(value: float, error: float) -> str:
    """Rounded at the second digit of its error, with the zeros that say so."""
    if not math.isfinite(value):
        return UNDEFINED
    place = Decimal(f"{max(error, abs(value) * 1e-13):.1e}").adjusted() - 1
    number = Decimal(value).quantize(Decimal(1).scaleb(place)) + 0  # adding turns -0 into 0
    if -6 < max(number.adjusted(), place + 1) < 12:
        return f"{number:f}"
    mantissa, _, power = f"{number:E}".partition("E")
    return f"{mantissa}E{int(power):+03d}" if number else "0"


def in_full(value: float) -> str:
    """The shortest text that reads back as the same float, spelled as Excel does."""
    return repr(float(value) + 0.0).removesuffix(".0").upper()


def shown(value: float | None, kind: Kind, digits: int = 7) -> str:
    """A value as its column would show it: a date as a date."""
    if value is None or not math.isfinite(value):
        return UNDEFINED
    if kind == "time":
        minutes, seconds = divmod(round(abs(value) * SECONDS_A_DAY), 60)
        return f"{'-' if value < 0 else ''}{minutes // 60}:{minutes % 60:02d}:{seconds:02d}"
    if kind in CALENDAR_KINDS and -600_000 < value < LAST_SERIAL:
        moment = moment_of(value)
        if kind == "datetime":
            return moment.isoformat(" ", "milliseconds" if moment.microsecond else "seconds")
        return moment.date().isoformat()[: 7 if kind == "month" and moment.day == 1 else 10]
    return rounded(value, digits)


def moment_of(serial: float) -> datetime:
    """The date of a serial number. Excel counts a 29 February 1900, so earlier dates sit a day apart."""
    days = serial + (0 < serial < 60)
    return datetime(1899, 12, 30) + timedelta(milliseconds=round(days * SECONDS_A_DAY * 1000))


def column_letter(index: int) -> str:
    """A for 0, Z for 25, AA for 26."""
    return (column_letter(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


def column_index(letters: str) -> int:
    """0 for A, 26 for AA."""
    return reduce(lambda number, letter: number * 26 + ord(letter) - ord("@"), letters, 0) - 1


def address_of(row: int, column: int) -> str:
    """B4 for row 4 and column 1: rows count from 1, as users see them, and columns from 0."""
    return f"{column_letter(column)}{row}"


def place_of(address: str) -> tuple[int, int]:
    """The reverse of `address_of`. Raises ValueError for what is no address."""
    if not (parts := re.fullmatch(r"([A-Z]{1,3})([1-9][0-9]{0,8})", address.strip().upper())):
        raise ValueError(address)
    return int(parts[2]), column_index(parts[1])


def printable(text: str) -> str:
    """Without the control characters that would steer a terminal, or any that XML forbids."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]", " ", text)


def _trimmed(number: str) -> str:
    return number.rstrip("0").rstrip(".") if "." in number else number
