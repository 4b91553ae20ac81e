"""A window on the user's own sheet: each cell as the file has it, with what the analysis makes of it.

A *record* is one observation and a *field* one variable: a row and a column, unless the table runs across.
"""

import math
import re
from contextlib import suppress
from typing import Any

import numpy as np

from ..analysis.choices import Analysis
from ..analysis.results import Results
from ..analysis.roles import ROLES, Role, holders
from ..base.arrays import Integers
from ..base.display import Kind, address_of, place_of, rounded, shown
from ..base.errors import InputError
from ..base.messages import Message, Translator
from ..base.tabular import Cell, Tabular, Value
from ..fitting.fit import Fit
from ..problem.account import reason_not_fitted
from ..problem.calculated import Calculated, first_free
from ..problem.data import Data
from ..problem.editing import in_file, upright
from ..reading import Column, Table
from ..reading.set_aside import Reason

Json = dict[str, Any]
ROWS, COLUMNS = 150, 40  # of a window
_SPARE_ROWS = 30
_LIKE_A_NUMBER = re.compile(r"[-+−▲△(]?[$¥￥€£]?[.,]?\d")
_PLAIN_NUMBER = re.compile(r"-?\d[-+\d.,:/%eE]*")
_LONG_DECIMAL = re.compile(r"-?\d+\.\d{12,}(E[-+]\d+)?")


class OwnSheet:
    """`data` and `results` are None where the analysis is refused before it gets that far."""

    def __init__(self, table: Table, analysis: Analysis, data: Data | None, results: Results | None) -> None:
        self.table, self.analysis, self.data, self.results = table, analysis, data, results
        self.across = table.read_as.layout == "rows"
        self.columns = {column.position: column for column in table.columns}
        self.edits = {address.strip().upper(): text for address, text in analysis.edits}

    def window(self, top: int, left: int, t: Translator) -> Json:
        """Rows and columns count from 0 here, as they do in the grid that shows it."""
        height, width = self._extent()
        top, left = max(0, min(top, height - ROWS)), max(0, min(left, width - COLUMNS))
        rows, columns = range(top, min(top + ROWS, height)), range(left, min(left + COLUMNS, width))
        records, fields = (columns, rows) if self.across else (rows, columns)
        numbers, table = np.array(records) + 1, self.table
        indices = _places(numbers, table.rows)
        states = self._states(numbers, indices, t)
        return {
            "height": height,
            "width": width,
            "top": top,
            "left": left,
            "across": self.across,
            "used": height - _SPARE_ROWS,
            "header": (table.read_as.header_row or 0) - 1,
            "span": (table.rows[[0, -1]] - 1).tolist() if len(table.rows) else [-1, -1],
            "cells": [[self._cell(row + 1, at, indices) for at in columns] for row in rows],
            "records": {number - 1: state for number, state in states.items()},
            "fields": {at: self._field(self.columns[at]) for at in fields if at in self.columns},
        }

    @property
    def roles(self) -> list[Role]:
        """Those that a column has, or could have a use for."""
        unknowns = self.data is not None and bool((self.data.x[0].blank & ~self.data.y.blank).any())
        return [role for role in ROLES if unknowns or not role.of_unknowns or holders(self.analysis, role)]

    def _extent(self) -> tuple[int, int]:
        """With room to type a new row or column."""
        sheet, places = self.table.sheet, [(self.table.sheet.top + self.table.sheet.height, 0)]
        places += [(0, sheet.left + sheet.width - 1), upright(self.table, 1, first_free(self.table) - 1)]
        for address in self.edits:
            with suppress(ValueError):
                places.append(place_of(address))
        return max(row for row, _ in places) + _SPARE_ROWS, max(at for _, at in places) + 2

    def _cell(self, row: int, at: int, indices: dict[int, int]) -> Json:
        """`entry` is for the formula bar, where that differs, and `was` is what an edit replaced."""
        number, position = upright(self.table, row, at)
        if isinstance(column := self.columns.get(position), Calculated):
            if number == self.table.read_as.header_row:
                return {"text": column.name}
            if number not in indices:
                return {"text": ""}
            value, text = column.values[indices[number]], column.text(indices[number])
            text = text if math.isnan(value) else self._like_the_file(shown(value, column.kind))
            return {"text": text, "entry": f"={column.formula.text}", "number": column.kind != "text"}
        text = in_file(self.table, row, at)
        cell: Json = {"text": text}
        if (edit := self.edits.get(address_of(row, at))) is not None:
            cell = {"text": edit, "was": text}
        elif _LONG_DECIMAL.fullmatch(text):
            cell = {"text": rounded(float(text), 10), "entry": text}
        read = column is not None and column.kind != "text" and number in indices
        is_number = _LIKE_A_NUMBER.match(cell["text"]) if read else _PLAIN_NUMBER.fullmatch(cell["text"])
        return cell | {"number": True} if is_number else cell

    def _like_the_file(self, number: str) -> str:
        return number.replace(".", self.table.read_as.decimal or ".")

    def _field(self, column: Column) -> Json:
        roles = (role.field for role in ROLES if column.name in holders(self.analysis, role))
        return {
            "name": column.name,
            "role": next(roles, None),
            "numeric": column.kind != "text",
            "calculated": isinstance(column, Calculated),
        }

    def _states(self, numbers: Integers, indices: dict[int, int], t: Translator) -> dict[int, Json]:
        """For each record of the table: why it is not fitted, whether it can be put back, and its fit."""
        aside, by_user = self.table.set_aside, Message("fit.left_out_by_user")
        states: dict[int, Json] = {
            number: {"reason": t(aside[place].reason), "back": True}
            for number, place in _places(numbers, aside.numbers).items()
        }
        titles = self.table.passed_over
        for number, place in _places(numbers, titles.numbers).items():
            if titles[place].reason.key == Reason.TITLE.value:
                states[number] = {"reason": t(titles[place].reason), "title": True}
        asking: set[int] = set()
        fitted: dict[int, list[str]] = {}
        for fit in self.results.fits_in_rows(list(indices.values())) if self.results else ():
            own = _places(numbers, fit.problem.data.rows)
            fitted |= zip(own, _fitted(fit, np.array(list(own.values()), np.int64)), strict=True)
            asking.update(_places(numbers, fit.problem.data.rows[fit.problem.asking[0]]))
        for number, index in indices.items():
            beside = list(map(self._like_the_file, fitted.get(number, [])))
            left_out = number in self.analysis.exclude
            reason = by_user if left_out else self._reason(index)
            states[number] = {"reason": reason and t(reason), "back": left_out, "beside": beside}
            states[number]["asks"] = number in asking
        return states

    def _reason(self, index: int) -> Message | None:
        with suppress(InputError):  # a faulty filter, which the refusal names
            return reason_not_fitted(self.data, index) if self.data else None
        return None


def _fitted(fit: Fit, indices: Integers) -> list[list[str]]:
    y = fit.problem.data.y
    with np.errstate(all="ignore"):
        fitted = fit.curve.at([x.values[indices] for x in fit.problem.data.x])
    residuals = y.values[indices] - fitted
    # The same decimals in every row, down to a hundredth of the scatter.
    scatter = fit.residual_sd if not fit.curve.logarithmic else None
    scale = scatter or 1e-3 * max(map(abs, fit.problem.y.extent)) or 1.0
    decimals = 2 - math.floor(math.log10(scale))

    def spelled(value: float, kind: Kind = "number") -> str:
        fixed = kind == "number" and -6 < decimals < 8 and abs(value) < 1e11
        return f"{value:z.{max(decimals, 0)}f}" if fixed else shown(value, kind, 6)

    return [
        [spelled(value, y.kind), spelled(residual)] if math.isfinite(value) else []
        for value, residual in zip(fitted.tolist(), residuals.tolist(), strict=True)
    ]


def _places(wanted: Integers, ascending: Integers) -> dict[int, int]:
    """Where each wanted number stands, for those that are there."""
    places = ascending.searchsorted(wanted)
    found = places < len(ascending)
    found[found] = ascending[places[found]] == wanted[found]
    return dict(zip(wanted[found].tolist(), places[found].tolist(), strict=True))


def edited_table(table: Table) -> Tabular:
    """Every row of data, with its edits and calculated columns."""

    def cells(column: Column) -> list[Cell]:
        values = enumerate(column.values.tolist())
        if column.kind == "number":
            return [column.text(index) if math.isnan(value) else value for index, value in values]
        plain = column.kind in ("text", "month_count")
        return [column.text(at) if plain or math.isnan(v) else Value(v, column.kind) for at, v in values]

    rows = list(zip(*map(cells, table.columns), strict=True))
    return Tabular([column.name for column in table.columns], rows)
