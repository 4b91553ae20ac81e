"""Excel formulas that turn a cell of the user's own sheet into the number that was fitted.

Each conversion is worked out here as Excel would, and offered only if it gives the column's values.
"""

import re
from collections.abc import Callable, Sequence
from datetime import datetime
from typing import TYPE_CHECKING

import numpy as np

from ..base.arrays import Floats, Integers, Mask, evenly_spaced
from ..base.display import CALENDAR_KINDS
from ..base.serials import days_of, moments_of
from ..formula import Name, Number, add, multiply, to_excel
from ..formula.of_rows import quoted

if TYPE_CHECKING:
    from ..reading import Column, Table

_DAYS_TO_1904 = 1462
_FIRST_TRUE_DATE = 61  # 1900-03-01
_CELLS_TRIED = 1000
_MOST_SUBSTITUTIONS = 5
_LOCAL_POINT = "MID(1/2,2,1)"  # the decimal mark of whichever Excel works it out

_NUMBER = r"[-+]?[$¥￥]?(\d[\d,.]*|[.,]\d+)([eE][-+]?\d+)?%?"
_TIME = r"\d+:\d\d(:\d\d(\.\d+)?)?( ?[AaPp][Mm])?"
_DAY = r"\d{1,4}[-/]\d\d?[-/]\d{1,4}|\d\d?\.\d\d?\.\d{4}|\d\d?-[A-Za-z]{3}-\d{2,4}|\d{4}年\d\d?月\d\d?日"
_DATE = rf"({_DAY})( {_TIME})?"
# What Excel takes for a value when it opens a text file; the reader understands a good deal more.
_PLAIN_TO_EXCEL = {"number": _NUMBER, "date": _DATE, "datetime": _DATE, "time": _TIME}

# Each formula, with the same in Python: the year, month and day that a number stands for.
_PERIODS: dict[str, Callable[[float], tuple[float, float, float]]] = {
    "DATE(INT({0}/100),MOD({0},100),1)": lambda n: (n // 100, n % 100, 1),
    "DATE(2000+INT({0}/100),MOD({0},100),1)": lambda n: (2000 + n // 100, n % 100, 1),
    "DATE(INT({0}),ROUND(MOD({0},1)*100,0),1)": lambda n: (n // 1, round(n % 1 * 100), 1),
    "DATE(INT({0}/10000),MOD(INT({0}/100),100),MOD({0},100))": lambda n: (
        n // 10_000,
        n // 100 % 100,
        n % 100,
    ),
}
_DATE_SPELLING = {"年": "-", "月": "-", "日": "", "/": "-", ".": "-", "T": " "}
_MINUS_SIGNS = ("▲", "△", "−", "－", "(")


def file_width(table: "Table") -> int:
    """Columns from this position on were typed in or calculated here, and are not on the user's sheet."""
    sheet = table.sheet
    return sheet.top + sheet.height if table.read_as.layout == "rows" else sheet.left + sheet.width


def days_behind(table: "Table", column: "Column") -> int:
    """How far the workbook's own serial numbers for this column lie below ours."""
    return _DAYS_TO_1904 if table.from_1904 and column.kind in CALENDAR_KINDS else 0


def holds_its_values(table: "Table", column: "Column", rows: Mask) -> bool:
    """Whether these cells hold, for Excel, the very numbers that were read."""
    if days_behind(table, column) or column.sampled.periods or _passes_midnight(column):
        return False
    if column.position >= file_width(table) or column.reads_other_cells:
        return False
    if (stored := column.stored_as_values) is not None:
        return bool(stored[rows].all())
    pattern = _PLAIN_TO_EXCEL.get(column.kind)
    return pattern is not None and bool(column.written_like(pattern)[rows].all())


def converted(table: "Table", column: "Column", cell: str) -> str | None:
    """The column's value from `cell` alone, fit to stand anywhere in a formula. None if there is no way."""
    if column.position >= file_width(table) or column.reads_other_cells:
        return None
    sample = evenly_spaced(len(column.values), _CELLS_TRIED)
    sample = sample[np.isfinite(column.values[sample])]
    if not len(sample):
        sample = np.flatnonzero(np.isfinite(column.values))[:_CELLS_TRIED]
    values, texts = column.values[sample], [column.text(index) for index in sample.tolist()]
    if column.kind in CALENDAR_KINDS and values.min() < max(_FIRST_TRUE_DATE, days_behind(table, column)):
        return None  # Excel has no such dates
    if column.sampled.periods:
        return _in_our_days(_from_period(cell, texts, values), table, column)

    stored, pattern = column.stored_as_values, _PLAIN_TO_EXCEL.get(column.kind)
    if stored is None:
        is_value = np.array([bool(pattern and re.fullmatch(pattern, text, re.ASCII)) for text in texts])
    else:
        is_value = stored[sample]
    if _passes_midnight(column):
        return _over_midnight(cell, column.values) if is_value.all() else None
    if is_value.all():
        return _in_our_days(cell, table, column)
    texts = [text for text, plain in zip(texts, is_value, strict=True) if not plain]
    formula = _from_text(column, cell, texts, values[~is_value], pasted=stored is None)
    # In a paste, 12 kg may be the number 12 under a format, and 2025/4 any day of that month.
    if formula and (stored is None or stored.any()):
        value = f"DATE(YEAR({cell}),MONTH({cell}),1)" if column.kind == "month" else cell
        formula = f"IF(ISNUMBER({cell}),{value},{formula})"
    return _in_our_days(formula, table, column)


def counted(table: "Table", column: "Column | None", values: Floats, count: str) -> str | None:
    """`values`, one for each row of the sheet, from a formula that counts those rows from 1."""
    places = np.flatnonzero(np.isfinite(values))
    if column is not None and column.kind == "month" and values[places].min() >= _DAYS_TO_1904:
        months = moments_of(values[places]).astype("M8[M]").astype(float)  # 0 is January 1970
        years = months[0] // 12
        steps = _even_steps(months - 12 * years + 1, places)
        return _in_our_days(steps and f"DATE({1970 + years:.0f},{_linear(*steps, count)},1)", table, column)
    steps = _even_steps(values[places], places)
    if steps == (0, 1):
        return count
    return steps and f"({_linear(*steps, count)})"


def _even_steps(values: Floats, places: Integers) -> tuple[float, float] | None:
    """The value before the first place, and the step from each place to the next."""
    step = (values[-1] - values[0]) / max(1, places[-1] - places[0])
    start = values[0] - step * (places[0] + 1)
    return (start, step) if np.array_equal(start + step * (places + 1), values) else None


def _linear(start: float, step: float, count: str) -> str:
    return to_excel(add(Number(float(start)), multiply(Number(float(step)), Name(count))))


def _in_our_days(formula: str | None, table: "Table", column: "Column") -> str | None:
    days = days_behind(table, column)
    return f"({formula}+{days})" if formula and days else formula


def _passes_midnight(column: "Column") -> bool:
    return bool(column.kind == "time" and any(note.code == "past_midnight" for note in column.notes))


def _over_midnight(cell: str, values: Floats) -> str:
    """A time of day before the hours that have no readings belongs to the second day."""
    divide = (np.nanmin(values) + np.nanmax(values) - 1) / 2
    return f"({cell}+({cell}<{divide:.6f}))"


def _from_period(cell: str, texts: Sequence[str], values: Floats) -> str | None:
    for formula, parts_of in _PERIODS.items():
        try:
            numbers = (float(text.replace(",", ".")) for text in texts if text.isascii())
            parts = [tuple(map(int, parts_of(number))) for number in numbers]
            found = _serials([datetime(year, month, day) for year, month, day in parts])
        except ValueError:
            continue
        if np.array_equal(found, values):
            return formula.format(cell)
    return None


def _from_text(column: "Column", cell: str, texts: list[str], values: Floats, pasted: bool) -> str | None:
    """The text respelled with SUBSTITUTE until VALUE reads it alike in every country."""
    dated = column.kind in (*CALENDAR_KINDS, "time")
    spelling = _DATE_SPELLING if dated else _number_spelling(column, texts)
    if pasted and not dated and spelling.keys() & set("年月日"):
        return None  # 4月 may be how a date is shown
    formula, substitutions = cell, 0
    for old, new in spelling.items():
        if any(old in text for text in texts):
            texts = [text.replace(old, new) for text in texts]
            literal = _LOCAL_POINT if new == "." else quoted(new)
            formula, substitutions = f"SUBSTITUTE({formula},{quoted(old)},{literal})", substitutions + 1
    if column.kind == "month":
        day = "1" if texts[0].endswith("-") else "-1"
        formula, texts = f"{formula}&{quoted(day)}", [text + day for text in texts]
    try:
        found = [_moment_value(text) if dated else _number_value(text) for text in texts]
    except ValueError:
        return None
    alike = np.allclose(found, values, rtol=1e-15, atol=0)
    return f"VALUE({formula})" if alike and substitutions <= _MOST_SUBSTITUTIONS else None


def _number_spelling(column: "Column", texts: Sequence[str]) -> dict[str, str]:
    """Units and thousands go, and every minus sign becomes the plain one."""
    mark, unit = column.sampled.numbers.mark, column.sampled.numbers.unit
    spelling = {unit: ""} if unit and all(unit in text for text in texts) else {}
    bare = (text.replace(unit, "") if spelling else text for text in texts)
    words = {word for text in bare for word in re.findall(r"[▲△−－()]|[^-+\d.,% ▲△−－()]+", text)}
    for word in sorted(words - {"e", "E"}, key=lambda word: (-len(word), word)):
        spelling[word] = "-" if word in _MINUS_SIGNS else ""
    return spelling | {" ": "", "," if mark == "." else ".": "", mark: "."}


def _number_value(text: str) -> float:
    if not re.fullmatch(r"[-+]?[\d.]+([eE][-+]?\d+)?%?", text, re.ASCII):
        raise ValueError(text)
    return float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)


def _moment_value(text: str) -> float:
    pattern = r"(?:(\d{4})-(\d\d?)-(\d\d?))?(?:(?:^| )(\d+):(\d\d)(?::(\d\d))?)?"
    if not (found := re.fullmatch(pattern, text, re.ASCII)):
        raise ValueError(text)
    year, month, day, hours, minutes, seconds = (int(part or 0) for part in found.groups())
    days = float(_serials([datetime(year, month, day)])[0]) if year else 0.0
    return days + (hours * 3600 + minutes * 60 + seconds) / 86_400


def _serials(moments: Sequence[datetime]) -> Floats:
    return days_of(np.array(moments, "M8[s]"))
