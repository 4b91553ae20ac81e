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
from .vocabulary import is_one_of

Sorts = NDArray[np.int16]

# From NUMBER on, a cell holds a value. A QUANTITY is a number with a unit.
EMPTY, MISSING, ERROR, CENSORED, TEXT, NUMBER, QUANTITY, DATE = range(8)


@lru_cache(4096)
def sort_of(form: str) -> int:
    if re.fullmatch(r"|[-=_~`+:| ]{3,}", form):  # a rule drawn in text
        return EMPTY
    for sort, words in ((MISSING, "missing"), (ERROR, "error"), (CENSORED, "censored")):
        if is_one_of(form, words):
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
    if not len(rows):
        return np.empty((0, len(columns)), np.int16)
    return sorts_of(grid.cells(rows, columns)).reshape(len(rows), len(columns))
