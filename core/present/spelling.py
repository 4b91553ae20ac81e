"""Formulas as Excel wants them typed where the decimal mark is a comma."""

import re

# Text, a sheet's name, an array constant of one row, a decimal point, or a separator.
_PARTS = re.compile(r""""[^"]*"|'[^']*'|\{[^{};"]*,[^{};"]*\}|(?<=\d)\.(?=\d)|,""")


def formula_with(decimal: str, formula: str) -> str:
    return formula if decimal == "." else _PARTS.sub(_respelled, formula)


def _respelled(part: re.Match[str]) -> str:
    if part[0].startswith("{"):
        # Countries differ in how they part an array's columns, but all part its rows with a semicolon.
        return f"TRANSPOSE({part[0].replace(',', ';').replace('.', ',')})"
    return {".": ",", ",": ";"}.get(part[0], part[0])
