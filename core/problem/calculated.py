"""Columns that the user adds by a formula. They stand past the last column that the sheet uses."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from ..base.arrays import Floats, Integers, Mask
from ..base.display import Kind, shown
from ..base.errors import InputError
from ..base.messages import Message
from ..base.notices import Notice
from ..formula import Call, Name
from ..reading import Column, Table
from ..reading.grid import Grid
from ..reading.names import loosely
from ..reading.options import Habits, ReadOptions
from ..reading.readings import Reading
from .calculating import RowFormula
from .conversions import file_width
from .words import Words

_AS_WRITTEN = Habits(ReadOptions(), None, ".")


class Calculated(Column):
    def __init__(self, name: str, text: str, table: Table, position: int) -> None:
        self.definition, self.formula = (name, text), RowFormula(text, table)
        self._table_rows, result = table.rows, self.formula.values()
        if isinstance(result, Words):
            grid = Grid.of_texts(np.array(result.texts, object)[result.codes].tolist(), 1)
            self._result = Reading("text", np.full(grid.height, np.nan))
        else:
            cells = np.arange(len(result) + 1)
            grid = Grid(b"\t" * len(result), cells.astype(np.int32), cells, result)
            self._result = Reading(self._kind(), result)
        super().__init__(name, replace(grid, left=position), 0, np.arange(grid.height), _AS_WRITTEN)

    @cached_property
    def sampled(self) -> Reading:
        return self._result

    @cached_property
    def blank(self) -> Mask:
        """Where a cell that it needs is blank, as opposed to where the formula fails."""
        inputs = [column.blank for column in self.formula.columns.values()]
        return np.asarray(np.isnan(self.values) & np.any(inputs, axis=0))

    @cached_property
    def notes(self) -> tuple[Message, ...]:
        """What bears on its inputs bears on it."""
        inputs = self.formula.columns.values()
        failed = np.isnan(self.values) & (self.kind != "text") & ('""' not in self.formula.text)
        for column in inputs:
            failed &= ~np.isnan(column.values) | (column.kind == "text")
        notes = [note for column in inputs for note in column.notes]
        if failed.any():
            notes.append(
                Notice("rows.formula_fails", column=self.name, rows=self._table_rows[failed].tolist())
            )
        return tuple(notes)

    def text(self, index: int) -> str:
        if self.kind == "text" or np.isnan(self.values[index]):
            return super().text(index)
        return shown(self.values[index], self.kind, 15)

    def gap_reason(self, index: int) -> Message:
        for column in self.formula.columns.values():
            if column.kind != "text" and np.isnan(column.values[index]):
                return column.gap_reason(index)
        return Message("rows.no_value", column=self.name)

    def values_in(self, rows: Integers, *, sampled: bool = False) -> Floats:
        return np.full(len(rows), np.nan)

    def _kind(self) -> Kind:
        match self.formula.tree:
            case Call("DATE"):
                return "date"
            case Name(name) if name in self.formula.columns:
                return self.formula.columns[name].kind
        return "number"


def calculated_in(table: Table) -> list[Calculated]:
    return [column for column in table.columns if isinstance(column, Calculated)]


def first_free(table: Table) -> int:
    """The position of the first column, or row of a table that runs across, that is not in use."""
    return max(file_width(table), *(column.position + 1 for column in table.columns))


def with_calculated(table: Table, definitions: Sequence[tuple[str, str]]) -> Table:
    """Each may use those before it."""
    for position, (name, text) in enumerate(definitions, first_free(table)):
        if not name.strip():
            raise InputError("rows.no_name", formula=text)
        if loosely(name) in (loosely(column.name) for column in table.columns):
            raise InputError("rows.name_taken", name=name)
        column = Calculated(name, text, table, position)
        remark = Notice("rows.calculated", level="remark", name=name, formula=column.formula.text)
        table = replace(
            table,
            columns=[*table.columns, column],
            notes=(*table.notes, remark),
            names=[*table.names, [name]],
        )
    return table
