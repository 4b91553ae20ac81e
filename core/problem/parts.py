"""A column's cells as names, and some of a table's rows as a table of their own."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from ..base.arrays import Floats, Integers, Mask
from ..base.display import CALENDAR_KINDS, Kind, shown
from ..base.messages import Message
from ..reading.column import Column
from ..reading.readings import Reading
from ..reading.set_aside import SetAsideRows
from ..reading.table import Table
from .words import words_of


@dataclass(frozen=True, eq=False)
class Labels:
    names: Sequence[Any]  # in order of first appearance
    codes: Integers  # by row, its name's place; -1 for an empty cell


def labels_of(column: Column, at_most: int) -> Labels | None:
    """None if the cells have more than `at_most` names."""
    words = words_of(column)
    found, firsts = np.unique(words.codes, return_index=True)
    if len(found) > at_most + 1:
        return None
    texts = {int(words.codes[index]): _name_in(column, index) for index in np.sort(firsts).tolist()}
    places = {name: place for place, name in enumerate(dict.fromkeys(filter(None, texts.values())))}
    codes = np.full(len(words.texts), -1)
    codes[list(texts)] = [places.get(text, -1) for text in texts.values()]
    return Labels(list(places), codes[words.codes]) if len(places) <= at_most else None


def _name_in(column: Column, index: int) -> str:
    """A date has one name, however it is spelled."""
    if column.kind not in CALENDAR_KINDS or np.isnan(value := column.values[index]):
        return column.text(index)
    return shown(float(value), "datetime" if value % 1 else column.kind)


class Part(Column):
    """Cells picked from columns that have been read whole, so that a few rows are read as all were.

    It has what a fit needs of a column, and not what only the reader does.
    """

    def __init__(self, wholes: Sequence[Column], indices: Integers, which: Integers | None = None) -> None:
        """Cell i is row `indices[i]` of column `which[i]`, or of the only one."""
        self.name, self.position, self.index = joined_name(wholes), wholes[0].position, wholes[0].index
        self.wholes, self._indices = wholes, indices
        self._which = np.zeros(len(indices), np.int64) if which is None else which

    @cached_property
    def kind(self) -> Kind:
        return self.wholes[0].kind

    @cached_property
    def sampled(self) -> Reading:
        return self.wholes[0].sampled

    @cached_property
    def notes(self) -> tuple[Message, ...]:
        return tuple(note for whole in self.wholes for note in whole.notes)

    @cached_property
    def values(self) -> Floats:
        return self._picked(lambda whole: whole.values)

    @cached_property
    def tails(self) -> Floats | None:
        if all(whole.tails is None for whole in self.wholes):
            return None
        return self._picked(lambda whole: np.zeros(len(whole.values)) if whole.tails is None else whole.tails)

    @cached_property
    def blank(self) -> Mask:
        return self._picked(lambda whole: whole.blank)

    @property
    def stored_as_values(self) -> Mask | None:
        if self.wholes[0].stored_as_values is None:
            return None
        return self._picked(lambda whole: whole.stored_as_values)

    @property
    def reads_other_cells(self) -> bool:
        return any(whole.reads_other_cells for whole in self.wholes)

    def written_like(self, pattern: str) -> Mask:
        return self._picked(lambda whole: whole.written_like(pattern))

    def text(self, index: int) -> str:
        return self.wholes[int(self._which[index])].text(self._indices[index])

    def gap_reason(self, index: int) -> Message:
        return self.wholes[int(self._which[index])].gap_reason(self._indices[index])

    def parse(self, texts: Sequence[str], locale: str | None = None) -> Floats:
        return self.wholes[0].parse(texts, locale)

    def _picked(self, of: Callable[[Column], Any]) -> np.ndarray:
        if len(self.wholes) == 1:
            return np.asarray(of(self.wholes[0])[self._indices])
        rows, places = np.unique(self._indices, return_inverse=True)
        return np.asarray(np.array([of(whole)[rows] for whole in self.wholes])[self._which, places])


def joined_name(columns: Sequence[Column]) -> str:
    names = [column.name for column in columns]
    return ", ".join(names) if len(names) <= 3 else f"{names[0]} … {names[-1]}"


def table_part(table: Table, indices: Integers, whole: bool) -> Table:
    """These rows, under their numbers in the user's file. Rows set aside belong to the `whole` alone."""
    return replace(
        table,
        columns=[Part([column], indices) for column in table.columns],
        rows=table.rows[indices],
        hidden=table.hidden[indices],
        set_aside=table.set_aside if whole else SetAsideRows(table.sheet, {}),
    )
