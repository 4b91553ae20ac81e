"""Formulas as Excel wants them typed where the decimal mark is a comma."""

import re

from ..base.locales import decimal_mark
from ..reading import Table

_TEXT = "\"[^\"]*\"|'[^']*'"  # a text, or a sheet's name
_MARKS = re.compile(rf"{_TEXT}|(?<=\d)\.(?=\d)|,")
_ARRAYS_OF_ONE_ROW = re.compile(rf"{_TEXT}|(\{{(?:{_TEXT}|[^{{}};\"'])*\}})")


def mark_for(table: Table | None, locale: str | None) -> str:
    """A comma if the file or the user's locale has one."""
    return "," if table and table.read_as.decimal == "," else decimal_mark(locale)


def formula_with(decimal: str, formula: str) -> str:
    if decimal == ".":
        return formula
    # Countries differ in how they part an array's columns, but all part its rows with a semicolon.
    upright = _ARRAYS_OF_ONE_ROW.sub(lambda part: f"TRANSPOSE({part[1]})" if part[1] else part[0], formula)
    return _MARKS.sub(lambda mark: {".": ",", ",": ";"}.get(mark[0], mark[0]), upright)
