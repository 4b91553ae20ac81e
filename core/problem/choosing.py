"""From a table to the columns to fit: those the user named, and a sensible guess for the rest."""

import re
from collections.abc import Sequence

import numpy as np

from ..base.display import CALENDAR_KINDS
from ..base.errors import InputError
from ..base.messages import Message
from ..base.notices import Cure, Notice
from ..reading import Column, Table
from .data import Data, Variable

_DATED = (*CALENDAR_KINDS, "month_count")
_SERIAL_NUMBER = re.compile(r"id|.*[ _]id|no\.?|nr\.?|#|index|row|番号|通番|連番|項番|№", re.IGNORECASE)
_PERIOD = re.compile(r"(fiscal )?year|fy|quarter|month|week|day|period|年度?|西暦|月|週|期", re.IGNORECASE)


def choose(
    table: Table,
    x: Sequence[str] | None = None,
    y: str | None = None,
    weights: str | None = None,
    x_count: int = 1,
) -> Data:
    """The named columns. With `x` None, `x_count` columns are guessed; with `x` empty, x is 1, 2, 3…"""
    weight_column = None if weights is None else _numeric(table.column(weights))
    x_columns = None if x is None else [_numeric(table.column(word)) for word in x]
    y_column = None if y is None else _numeric(table.column(y))
    notes = list(table.notes)
    if x_columns is None or y_column is None:
        taken = [weight_column, y_column, *(x_columns or [])]
        free = [column for column in numeric_columns(table) if not any(column is t for t in taken)]
        needed = (y_column is None) + (x_count if x_columns is None else 0)
        x_columns, y_column = _guess(free, x_columns, y_column, x_count)
        if len(free) > needed or (x is y is None and x_columns and x_columns[0] is not free[0]):
            notes.append(
                Notice(
                    "input.columns_guessed",
                    Cure("cure.choose_columns", x=..., y=...),
                    x=[c.name for c in x_columns],
                    y=y_column.name,
                )
            )
    if any(column is y_column for column in x_columns):
        raise InputError("input.x_is_y", column=y_column.name)
    for column in [*x_columns, y_column, weight_column]:
        notes += column.notes if column else ()
    x_variables = tuple(map(Variable.of, x_columns))
    if not x_variables:
        notes.append(Message("input.against_order", y=y_column.name))
        if texts := [column.name for column in table.columns if column.kind == "text" and x is None]:
            notes.append(Message("input.read_as_text", columns=texts))
        x_variables = (Variable("1, 2, 3…", np.arange(1.0, len(table.rows) + 1)),)
    weight_variable = None if weight_column is None else Variable.of(weight_column)
    return Data(x_variables, Variable.of(y_column), weight_variable, table, tuple(notes))


def numeric_columns(table: Table) -> list[Column]:
    columns = [column for column in table.columns if column.kind != "text"]
    if not len(table.rows):
        raise InputError("input.header_only", columns=[column.name for column in table.columns])
    if not columns:
        raise InputError("input.no_numbers", columns=[column.name for column in table.columns])
    return columns


def _numeric(column: Column) -> Column:
    if column.kind == "text":
        raise InputError("input.text_column", column=column.name)
    return column


def _guess(
    free: list[Column], x: list[Column] | None, y: Column | None, x_count: int
) -> tuple[list[Column], Column]:
    needed = (y is None) + (x_count if x is None else 0)
    measured = [column for column in free if not _SERIAL_NUMBER.fullmatch(column.name)]
    if len(measured) >= needed:
        free = measured
    if y is None:
        y = next((column for column in free if column.name.lower() == "y"), None)
    if x is None:
        candidates = [column for column in free if column is not y]
        if len(free) > needed:
            candidates.sort(key=_unlikeliness_as_x)
        elif x_count == 1:  # two columns are x, then y, but nobody fits dates against amounts
            candidates.sort(key=lambda column: column.kind not in _DATED)
        x = candidates[: min(x_count, len(candidates) - (y is None))]
    if y is None:
        rest = [column for column in free if not any(column is chosen for chosen in x)]
        if not rest:
            raise InputError("input.no_y")
        after = x[-1].position if x else -1
        y = min(rest, key=lambda column: (column.kind != "number", column.position < after))
    return x, y


def _unlikeliness_as_x(column: Column) -> tuple[bool, bool]:
    named_x = re.fullmatch(r"x\d*", column.name, re.IGNORECASE)
    in_time = column.kind in _DATED or _PERIOD.fullmatch(column.name)
    return not named_x, not in_time
