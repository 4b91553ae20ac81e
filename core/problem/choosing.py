"""From a table to the columns to fit: those the user named, and a sensible guess for the rest."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np

from ..base.display import CALENDAR_KINDS, column_letter
from ..base.errors import InputError
from ..base.messages import Message
from ..base.notices import Cure, Notice
from ..reading import Column, Table
from ..reading.vocabulary import is_one_of, mentions
from .data import Data, Variable
from .headers import is_dilution, is_error
from .replicates import written_once

_DATED = (*CALENDAR_KINDS, "month_count")
_COLUMNS_TRIED = 40
_FIRST_ROWS = ([0, 1, 2], [1, 2, 3])


def choose(
    table: Table,
    x: Sequence[str] | None = None,
    y: str | None = None,
    weights: str | None = None,
    x_count: int = 1,
    in_use: Sequence[Column] = (),
) -> Data:
    """The named columns. With `x` None, `x_count` columns are guessed; with `x` empty, x is 1, 2, 3…"""
    weight_column = None if weights is None else _numeric(table, weights)
    x_columns = None if x is None else [_numeric(table, word) for word in x]
    y_column = None if y is None else _numeric(table, y)
    notes = list(table.notes)
    if x_columns is None or y_column is None:
        taken = [weight_column, y_column, *(x_columns or []), *in_use]
        free = [column for column in numeric_columns(table) if column not in taken]
        needed = (y_column is None) + (x_count if x_columns is None else 0)
        x_columns, y_column = _guess(free, x_columns, y_column, x_count)
        # Two columns are x, then y, and need no word unless they were turned round or might have been.
        turned = x is y is None and x_columns and (x_columns[0] is not free[0] or _names_period(y_column))
        names = [column.name for column in x_columns]
        by_name = y_column.name.lower() == "y" and names and all(map(_named_x, x_columns))
        if (sum(not is_dilution(column.name) for column in free) > needed or turned) and not by_name:
            cure = Cure("cure.choose_columns", x=..., y=...)
            notes.append(Notice("input.columns_guessed", cure, x=names, y=y_column.name))
    if any(column is y_column for column in x_columns):
        raise InputError("input.x_is_y", column=y_column.name)
    for at, once in enumerate(x_columns):
        if (sources := written_once(table, once, y_column)) is not None:
            x_columns[at], count = once.filled_down(sources), int((sources != np.arange(len(sources))).sum())
            cure = Cure("reading.no_fill_down", fill_down=False)
            notes.append(Notice("reading.filled_down", cure, column=once.name, count=count))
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


def _numeric(table: Table, word: str) -> Column:
    column = table.column(word)
    if column.kind != "text":
        return column
    names = [other.name for other in numeric_columns(table)]
    if sum(bool(re.search(r"(19|20)\d\d", name)) for name in names) > max(2, len(names) / 2):
        raise InputError(
            "reading.years_across", Cure("reading.read_across", layout="rows"), column=column.name
        )
    text = next(filter(None, map(column.text, range(min(len(table.rows), 1000)))), "")[:40]
    cure = Cure("cure.choose_columns", x=..., y=...)
    key = "reading.text_column" if text else "reading.empty_column"
    raise InputError(key, cure, column=column.name, text=text, columns=names)


def _guess(
    free: list[Column], x: list[Column] | None, y: Column | None, x_count: int
) -> tuple[list[Column], Column]:
    """The likeliest columns among which a fit can be made, or else the likeliest."""
    if y is None and not free:
        raise InputError("input.no_y")
    guesses = _guesses(free[:_COLUMNS_TRIED], x, y, x_count)
    first = next(guesses)
    return next((guess for guess in chain([first], guesses) if _can_be_fitted(*guess)), first)


def _guesses(
    free: list[Column], x: list[Column] | None, y: Column | None, x_count: int
) -> Iterator[tuple[list[Column], Column]]:
    needed = (y is None) + (x_count if x is None else 0)
    fullest = max((column.filled_share for column in free), default=0)
    named = any(column.name != column_letter(column.position) for column in free)
    doubts = {column: _doubts(column, fullest, named) for column in free}
    if y is None and (y := next((column for column in free if column.name.lower() == "y"), None)):
        free, needed = [column for column in free if column is not y], needed - 1
    # Two columns are x, then y, but nobody fits dates or years against amounts.
    as_x = sorted(free, key=lambda column: (doubts[column], *_unlikeliness_as_x(column)))
    if len(free) == needed:
        as_x = sorted(free, key=lambda column: x_count == 1 and not _dated(column))
    count = min(x_count, len(free) - (y is None))
    for chosen in [x] if x is not None else (as_x[at : at + count] for at in range(len(free) - count + 1)):
        after = chosen[-1].position if chosen else -1
        rest = [column for column in free if column not in chosen]
        rest.sort(key=lambda column: (doubts[column], _counts_time(column, chosen), column.position < after))
        yield from ((chosen, column) for column in ([y] if y else rest))


def _doubts(column: Column, fullest: float, named: bool) -> int:
    """Row numbers, dilutions and an instrument's few settings beside its readings are seldom x or y."""
    unnamed = column.name == column_letter(column.position)
    sparse = column.filled_share < fullest * (0.5 if unnamed else 0.03)
    # pandas and R leave their row numbers without a name.
    index = unnamed and named and column.kind == "number" and column.known[:3].tolist() in _FIRST_ROWS
    switch = len(column.known) > 4 and np.isin(column.known, (0, 1)).all()
    wordy = len(column.known) / len(column.sampled.values) < column.filled_share / 2
    return 2 * (sparse or wordy) + bool(column.numbers_rows or _is_setting(column) or index or switch)


def _is_setting(column: Column) -> bool:
    return is_one_of(column.name, "replicate") or is_dilution(column.name) or is_error(column.name)


def _dated(column: Column) -> bool:
    if column.kind != "number":
        return column.kind in _DATED
    named = _names_period(column) or mentions(column.name, "of_years", "of_months")
    return column.tells_time and (named or bool((np.diff(column.known) == 1).all()))


def _counts_time(column: Column, x: list[Column]) -> bool:
    """As Month 1, 2, 3 does, and a pendulum's Period does not. Beside a year, they need no name."""
    if column.tells_time or (_names_period(column) and not (column.known % 1).any()):
        return True
    if not x or not x[0].tells_time or x[0].kind != "number" or len(column.values) < 13:
        return False
    with_decimals = np.array_equal(np.floor(column.values), x[0].values, equal_nan=True)
    return with_decimals or bool(np.mean((np.diff(column.values) == 1) & (column.values[1:] % 1 == 0)) > 0.8)


def _names_period(column: Column) -> bool:
    return is_one_of(column.name, "period")


def _unlikeliness_as_x(column: Column) -> tuple[bool, bool]:
    return not _named_x(column), not (_dated(column) or _names_period(column))


def _named_x(column: Column) -> bool:
    return bool(re.fullmatch(r"x\d*", column.name, re.IGNORECASE))


def _can_be_fitted(x: list[Column], y: Column) -> bool:
    values = [column.values for column in (*x, y)]
    complete = ~np.isnan(values).any(axis=0)
    varied = (each[complete].min() < each[complete].max() for each in values)
    return complete.sum() > len(x) + 1 and all(varied)
