"""What sort of thing a cell holds, judged by itself. The table's layout is told from these."""

import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from ..base.arrays import Integers
from .date_grammar import date_form
from .grid import Cells, Grid
from .number_grammar import number_form

Sorts = NDArray[np.int16]

# From NUMBER on, a cell holds a value. A QUANTITY is a number with a unit.
EMPTY, MISSING, ERROR, CENSORED, TEXT, NUMBER, QUANTITY, DATE = range(8)

_RULE = r"|[-=_~`+:| ]{3,}"
_MISSING = (
    r"[-.?*ー…‥・/×]|--|\.\.\.?|\*\*+|#?n\.?/?a\.?|<na>|[-+]?nan|nat|null|nil|none|missing|\\n|k\. ?a\.|#nv"
    r"|欠測|欠損|なし|不明|未定|未測定|該当なし|:(?: [a-z]{1,2})?"
)
_ERROR = r"#[a-z/0_]+[!?]|###+|err:000|[-+]?(inf|infinity|∞)"
_CENSORED = (
    r"[<>≤≥≦≧]=? ?([-.,0]+.*|l?lo[dq]|dl)|n\.?d\.?|bdl|blq|bql|[0.,]+ ?\w{,4}(未満|以下|以上|超)|不検出"
)


@lru_cache(4096)
def sort_of(form: str) -> int:
    lower = form.lower()
    for sort, pattern in ((EMPTY, _RULE), (MISSING, _MISSING), (ERROR, _ERROR), (CENSORED, _CENSORED)):
        if re.fullmatch(pattern, lower):
            return sort
    number = number_form(form)
    if number and not number.unit:
        return NUMBER
    return DATE if date_form(form) else QUANTITY if number else TEXT


def sorts_of(cells: Cells) -> Sorts:
    sorts = cells.shapes.each(sort_of)
    if cells.stored is not None:
        sorts[~np.isnan(cells.stored)] = NUMBER
    return sorts


def survey(grid: Grid, rows: Integers, columns: Sequence[int] | Integers) -> Sorts:
    """The sorts of `rows` by `columns`."""
    return sorts_of(grid.cells(rows, columns)).reshape(len(rows), len(columns))
