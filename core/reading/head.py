"""The top of a grid, as the sorts of its cells. The table's place and direction are told from it."""

import re
from collections.abc import Sequence

import numpy as np

from ..base.arrays import Integers, Mask
from .grid import Grid
from .names import loosely
from .sorts import DATE, EMPTY, NUMBER, QUANTITY, TEXT, Sorts, survey

HEAD_ROWS, _HEAD_COLUMNS = 1000, 200


class Head:
    """Each row is measured against the columns in which the main block of rows holds values."""

    def __init__(self, grid: Grid, top: int = 0) -> None:
        self.grid, self.rows = grid, np.arange(top, min(grid.height, top + HEAD_ROWS))
        self.sorts = survey(grid, self.rows, np.arange(min(grid.width, _HEAD_COLUMNS)))
        self.filled: Mask = self.sorts != EMPTY
        self.empty: Mask = ~np.asarray(self.filled.any(axis=1))
        self.block = _main_block(self.empty, (self.sorts >= NUMBER).sum(axis=1), first=top > 0)

        body = self.sorts[self.block]
        self.value_columns = _value_columns(body)
        mostly_filled = np.flatnonzero(2 * (body != EMPTY).sum(axis=0) >= len(body))
        self.used_columns = np.union1d(mostly_filled, self.value_columns)

        usual = NUMBER + np.argmax([(body == sort).sum(axis=0) for sort in (NUMBER, QUANTITY, DATE)], axis=0)
        fitting = ((self.sorts == usual) | (self.sorts == NUMBER))[:, self.value_columns]
        self.fits: Integers = fitting.sum(axis=1)
        self.misfits: Integers = ((self.sorts[:, self.value_columns] >= TEXT) & ~fitting).sum(axis=1)
        # A header may leave its first cell blank, where a title fills only that.
        self.cover: Integers = self.filled[:, self.used_columns[1:]].sum(axis=1) + ~self.empty
        self.wide: Mask = ~self.empty & (self.cover >= min(2, len(self.used_columns)))

    def solid(self) -> Mask:
        """The rows that are plainly data; at least one is in the main block."""
        solid: Mask = (self.misfits == 0) & (2 * self.fits >= max(1, len(self.value_columns)))
        if not solid[self.block].any():
            solid[self.block[self.fits[self.block].argmax()]] = True
        return solid

    def row_with(self, words: Sequence[str]) -> int | None:
        return _first_shared([{row for row, _ in self._places(word)} for word in words])

    def column_with(self, words: Sequence[str]) -> int | None:
        return _first_shared([{column for _, column in self._places(word)} for word in words])

    def _places(self, word: str) -> list[tuple[int, int]]:
        name, rows = loosely(word), self.rows[self.wide][:30]
        if start := re.search(r"\w+", word):
            rows = np.union1d(rows, self.grid.rows_with_words(self.rows, start[0][:100])[:100])
        columns = range(self.sorts.shape[1])
        return [
            (row, at) for row in rows.tolist() for at in columns if loosely(self.grid.text(row, at)) == name
        ]


def _first_shared(found: list[set[int]]) -> int | None:
    return min(set.intersection(*found), default=None) if found else None


def _main_block(empty: Mask, values: Integers, *, first: bool) -> Integers:
    """The rows with values between two rows of words: the first such block, unless it is far outdone."""
    rows = np.flatnonzero(values)
    if not len(rows):
        return rows
    block = np.cumsum(~empty & (values == 0))[rows]
    # Settings above a table have one value to a row, so even many of them are outdone by three full rows.
    full, single = np.bincount(block, values[rows] > 1), np.bincount(block, values[rows] == 1)
    scores = full + np.minimum(single / 4, 2.5 + single / 200)
    enough = min(scores.max(), 3 if first else max(3, scores.max() / 2))
    largest = (full >= 3) & (
        np.bincount(block, values[rows]) > 2 * values.sum() / 3
    )  # as a short run of many wells is
    return np.asarray(rows[block == ((scores >= enough) | largest).argmax()])


def _value_columns(body: Sorts) -> Integers:
    values = (body >= NUMBER).sum(axis=0)
    mostly = values * (values >= (body == TEXT).sum(axis=0))
    return np.flatnonzero((mostly > 0) & (3 * mostly >= mostly.max(initial=0)))
