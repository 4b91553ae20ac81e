"""Lists, arrays and pandas objects as columns to fit."""

from datetime import date, datetime, time, timedelta
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..base.arrays import Floats, Integers, blocks
from ..base.decimals import typed_tails
from ..base.display import Kind
from ..base.errors import InputError
from ..base.serials import days_of
from .data import Data, Variable
from .model import MAX_X_COLUMNS

_NUMBERS = Real | Decimal | np.bool_


def data_of(x: ArrayLike, y: ArrayLike, weights: ArrayLike | None) -> Data:
    x_variables, y_variable = variables_of(x, "x"), variable_of(y, "y")
    weight_variable = None if weights is None else variable_of(weights, "weights")
    data = Data(x_variables, y_variable, weight_variable, numbered=_file_rows(y, x))
    for variable in data.variables:
        if len(variable.values) != len(y_variable.values):
            sizes = {"count": len(variable.values), "y_count": len(y_variable.values)}
            raise InputError("input.unequal_lengths", column=variable.name, **sizes)
    return data


def _file_rows(*columns: object) -> Integers | None:
    """The index of a frame that `read` made."""
    for index in (getattr(column, "index", None) for column in columns):
        if getattr(index, "name", None) == "row" and (rows := np.array(index)).dtype.kind == "i":
            return rows.astype(np.int64)
    return None


def variable_of(values: ArrayLike, name: str) -> Variable:
    variables = variables_of(values, name)
    if len(variables) > 1:
        raise InputError("input.one_column_only", name=name, count=len(variables))
    return variables[0]


def variables_of(values: Any, name: str) -> tuple[Variable, ...]:
    """One variable for each column, named as pandas names it, else x, or x1, x2…

    Each is a copy, so that a fit stays as it is whatever the caller does with the arrays.
    """
    if hasattr(values, "columns") and hasattr(values, "items") and len(values.columns):
        return tuple(_variable(_array(column, name).copy(), str(label)) for label, column in values.items())
    array = _array(values, name)
    if array.ndim < 2:
        label = getattr(values, "name", None)
        return (_variable(np.atleast_1d(array).copy(), name if label is None else str(label)),)
    if array.ndim > 2 or not array.shape[1]:
        raise InputError("input.bad_shape", name=name)
    if array.shape[1] > MAX_X_COLUMNS:
        raise InputError("input.too_many_x", count=array.shape[1], limit=MAX_X_COLUMNS)
    names = [name] if array.shape[1] == 1 else [f"{name}{j + 1}" for j in range(array.shape[1])]
    return tuple(map(_variable, _columns(array), names))


def _array(values: Any, name: str) -> np.ndarray:
    if isinstance(values, np.ma.MaskedArray):
        return np.where(np.ma.getmaskarray(values), np.nan, values.data)
    try:
        array = np.asarray(values)
    except ValueError:
        raise InputError("input.bad_shape", name=name) from None
    # NumPy turns the numbers beside a text into text too, which would hide the cell to blame.
    return np.asarray(values, object) if array.dtype.kind == "U" else array


def _columns(array: np.ndarray) -> np.ndarray:
    """Each column contiguous. Copying in blocks reads the rows from memory once, not once a column."""
    if array.T.flags.c_contiguous:
        return array.T.copy()
    columns = np.empty(array.shape[::-1], array.dtype)
    for rows in blocks(len(array), 2048):
        columns[:, rows] = array[rows].T
    return columns


def _variable(array: np.ndarray, name: str) -> Variable:
    if array.dtype == object:
        return _from_objects(array, name)
    kind: Kind = "number"
    tails = None
    match array.dtype.kind:
        case "M":
            values = days_of(array)
            kind = "datetime" if np.any(values % 1 > 0) else "date"
        case "m" if np.datetime_data(array.dtype)[0] not in ("Y", "M"):  # these have no length in days
            values, kind = days_of(array), "time"
        case "f" if array.itemsize < 8:
            values = array.astype(str).astype(np.float64)  # a float32 0.1 stands for one tenth too
        case "f" | "b" | "i" | "u":
            values = np.ascontiguousarray(array, dtype=np.float64)
            tails = _integer_tails(array, values) if array.dtype.kind == "i" and len(array) else None
        case _:
            raise InputError("input.not_numbers", column=name, text=str(array[0]) if len(array) else "")
    return Variable(name, values, kind, tails)


def _integer_tails(integers: np.ndarray, values: Floats) -> Floats | None:
    """Whole numbers past 2^53, such as nanosecond timestamps, keep their last digits."""
    if not 2**53 < np.abs(values).max() < 2**63:
        return None
    ones = integers == 0
    return typed_tails(values + ones, integers + ones, np.zeros(len(values), np.int64))


def _from_objects(array: np.ndarray, name: str) -> Variable:
    """The first cell sets the sort: NumPy would read a number among dates as microseconds since 1970."""
    blank = np.array([_is_blank(cell) for cell in array.tolist()], bool)
    cells = array[~blank].tolist()
    sort = next((sort for sort in (date, time, timedelta) if cells and isinstance(cells[0], sort)), _NUMBERS)
    if odd := [cell for cell in cells if not isinstance(cell, sort)]:
        key = "input.mixed" if isinstance(odd[0], date | time | timedelta | _NUMBERS) else "input.not_numbers"
        raise InputError(key, column=name, text=str(odd[0]))
    try:
        known = _variable(_uniform(cells, sort), name)
    except OverflowError:
        raise InputError("input.out_of_range", columns=[name]) from None
    values, tails = np.full(len(array), np.nan), np.zeros(len(array))
    values[~blank], tails[~blank] = known.values, 0 if known.tails is None else known.tails
    return Variable(name, values, known.kind, None if known.tails is None else tails)


def _is_blank(cell: object) -> bool:
    """None, NaN, and pandas' NA and NaT, which are told by name so that pandas need not be loaded."""
    return (
        cell is None
        or type(cell).__name__ in ("NAType", "NaTType")
        or (isinstance(cell, float) and cell != cell)
    )


def _uniform(cells: list[Any], sort: object) -> np.ndarray:
    if sort is date:
        naive = [cell.replace(tzinfo=None) if isinstance(cell, datetime) else cell for cell in cells]
        return np.array(naive, "datetime64[us]")
    if sort is time:
        cells = [datetime.combine(date.min, cell, tzinfo=None) - datetime.min for cell in cells]
    if sort in (time, timedelta):
        return np.array(cells, "timedelta64[us]")
    whole = all(isinstance(cell, int) and abs(cell) < 2**63 for cell in cells)
    return np.array(cells, np.int64 if whole else np.float64)
