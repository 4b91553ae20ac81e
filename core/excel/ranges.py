"""Worksheet functions' arguments: Python values in, grids of numbers or Excel's errors out."""

import math
from collections.abc import Iterable, Sequence
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from itertools import chain
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..base.arrays import Floats
from ..base.errors import InputError
from ..base.serials import days_of

_LISTS = (list, tuple, range)
_ROWS = (*_LISTS, np.ndarray)
_PLAIN_CELLS = {float, int, np.float64, type(None)}


class ExcelError(InputError):
    """Excel's whole result would be an error. `code` is that error, such as "#DIV/0!"."""

    def __init__(self, code: str, key: str, /, **values: object) -> None:
        self.code = code
        super().__init__(key, code=code, **values)


def grid(cells: object, name: str) -> Floats:
    """A range as rows by columns, with NaN for each blank, text and TRUE/FALSE. A flat list is a column."""
    try:
        values = _from_rows(cells) if isinstance(cells, _LISTS) else _from_array(np.asanyarray(cells))
    except OverflowError:
        raise ExcelError("#NUM!", "excel.infinite", name=name) from None
    except TypeError:
        raise ExcelError("#VALUE!", "excel.not_a_range", name=name) from None
    return values if values.ndim == 2 else values.reshape(-1, 1)


def full_grid(cells: object, name: str) -> Floats:
    """A range that must hold a number in every cell."""
    values = grid(cells, name)
    if not values.size:
        raise ExcelError("#VALUE!", "excel.not_a_range", name=name)
    if not _all_finite(values):
        _refuse_infinity(values, name)
        row, column = np.argwhere(np.isnan(values))[0] + 1
        raise ExcelError("#VALUE!", "excel.not_a_number", name=name, row=int(row), column=int(column))
    return values


def pairs(at_least: int, **ranges: object) -> tuple[Floats, Floats]:
    """The cells of two ranges, read row by row, where both hold a number."""
    first, second = (grid(cells, name).reshape(-1) for name, cells in ranges.items())
    if len(first) != len(second):
        raise ExcelError("#N/A", "excel.counts_differ", names=list(ranges), counts=[len(first), len(second)])
    if not (_all_finite(first) and _all_finite(second)):
        for name, values in zip(ranges, (first, second), strict=True):
            _refuse_infinity(values, name)
        usable = np.isfinite(first) & np.isfinite(second)
        first, second = first[usable], second[usable]
    if len(first) < at_least:
        raise ExcelError("#DIV/0!", "excel.too_few_pairs", needed=at_least, count=len(first))
    return first, second


def switch(value: object, name: str, omitted: bool) -> bool:
    """A TRUE/FALSE argument, which may also be a number, the word itself, or a one-cell range."""
    if value is None:
        return omitted
    cells = np.asarray(value, dtype=object)
    cell = cells.item() if cells.size == 1 else None
    if isinstance(cell, str) and cell.upper() in ("TRUE", "FALSE"):
        return cell.upper() == "TRUE"
    if isinstance(cell, Real | np.bool_):
        return bool(cell)
    raise ExcelError("#VALUE!", "excel.not_a_switch", name=name)


def size(values: Floats) -> str:
    return "{} × {}".format(*values.shape)


def _all_finite(values: Floats) -> bool:
    # A finite sum settles it in the quickest pass that NumPy has, with nothing allocated.
    return math.isfinite(np.einsum("i->", values.ravel("K"))) or bool(np.isfinite(values).all())


def _refuse_infinity(values: Floats, name: str) -> None:
    if np.isinf(values).any():
        raise ExcelError("#NUM!", "excel.infinite", name=name)


def _from_rows(rows: Sequence[Any]) -> Floats:
    is_row = {issubclass(kind, _ROWS) for kind in set(map(type, rows))}
    if True not in is_row:
        return _from_cells(rows)
    if False in is_row or len(set(map(len, rows))) > 1:
        raise TypeError("rows of unequal length")
    return _from_cells(list(chain.from_iterable(rows))).reshape(len(rows), -1)


def _from_array(array: NDArray[Any]) -> Floats:
    if array.ndim > 2:
        raise TypeError("more than rows and columns")
    # A masked array lists its masked cells as None.
    if array.dtype.kind in "fiu" and not hasattr(array, "mask"):
        return np.asarray(array, dtype=np.float64)
    if array.dtype.kind in "Mm":
        return days_of(array)
    return _from_cells(array.ravel().tolist()).reshape(array.shape)


def _from_cells(cells: Sequence[Any]) -> Floats:
    plain = _PLAIN_CELLS.issuperset(map(type, cells))
    return np.array(cells if plain else list(map(_number, cells)), dtype=np.float64)


def _number(cell: Any) -> float:
    match cell:
        case bool() | str() | None:
            return math.nan
        case np.datetime64() | np.timedelta64():
            return float(days_of(np.asarray(cell)))
        case float() | int() | Real() | Decimal():
            return float(cell)
        case datetime() if cell != cell:  # pandas' blank date
            return math.nan
        case datetime():
            return _number(np.datetime64(cell.replace(tzinfo=None)))
        case date():
            return _number(np.datetime64(cell))
        case time():
            return (datetime.combine(date.min, cell, tzinfo=None) - datetime.min) / timedelta(days=1)
        case timedelta():
            return cell / timedelta(days=1)
    if isinstance(cell, Iterable):
        raise TypeError("a collection in place of a cell")
    return math.nan
