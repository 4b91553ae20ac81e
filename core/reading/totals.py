"""Rows of totals, averages and other summaries.

A label alone can mislead, and so can arithmetic alone (1, 2, 3). The plainer a label is, the less arithmetic
it needs. The matrices here have a row for each row of the table and a column for each column of numbers.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..base.arrays import Floats, Integers, Mask, evenly_spaced
from ..base.display import column_letter
from .column import Column
from .grid import Grid
from .labels import WORDS, Label, label_of
from .sums import close, may_hold_summary, near_mean, spans, unlabelled_summaries

_CLOSING_ROWS = 15  # where any statistic is looked for; elsewhere only sums and means are
_COLUMNS_CHECKED = 20
_SAMPLE = 1000


@dataclass(frozen=True, eq=False)
class Totals:
    """Indices into a table's rows."""

    labelled: Integers
    unlabelled: Integers
    doubted: Integers  # labelled as totals, but kept as data
    central: Integers  # a last row that equals the mean, as a real one may, and is kept


def find_totals(grid: Grid, rows: Integers, columns: Sequence[Column]) -> Totals:
    columns = _without_side_notes(columns[:100])
    numeric = [column for column in columns if column.sampled.kind == "number"][:_COLUMNS_CHECKED]
    if len(rows) < 2 or not numeric:
        return Totals(rows[:0], rows[:0], rows[:0], rows[:0])
    labelled = doubted = rows[:0]
    at, labels, displaced = _labels(grid, rows, columns)
    if len(at):
        summary = displaced | _are_summaries(_matrix(numeric), at, labels)
        labelled, doubted = at[summary], at[~summary & (labels == Label.SUM)]
    kept = np.delete(rows, labelled) if len(labelled) else rows
    unlabelled, central = _by_arithmetic(grid, kept, columns, numeric, labelled)
    return Totals(labelled, np.searchsorted(rows, unlabelled), doubted, np.searchsorted(rows, central))


def _by_arithmetic(
    grid: Grid, kept: Integers, columns: Sequence[Column], numeric: Sequence[Column], labelled: Integers
) -> tuple[Integers, Integers]:
    """Those of the `kept` rows that are summaries, and the last if it only may be one."""
    blank = np.flatnonzero(grid.unfilled(kept, columns[0].index))
    if len(kept) < 3 or not (len(blank) or _may_hold_summary(grid, kept, numeric)):
        return kept[:0], kept[:0]
    dates = [column for column in columns if column.sampled.kind not in ("number", "text")]
    dated = any(not np.isnan(_read(grid, kept[-1:], column)[0]) for column in dates)
    named = any(column.sampled.kind == "text" for column in columns) and not dates
    values = np.delete(_matrix(numeric), labelled, axis=0)
    found = unlabelled_summaries(values, blank, dated=dated, named=named)
    return kept[found], kept[-1:] if not (len(found) or dated) and near_mean(values) else kept[:0]


def _read(grid: Grid, rows: Integers, column: Column) -> Floats:
    return column.sampled.read(grid.cells(rows, [column.index]))


def _may_hold_summary(grid: Grid, rows: Integers, numeric: Sequence[Column]) -> bool:
    """A look at a sample spares a long table the reading of all its columns."""
    if len(rows) <= _SAMPLE:
        return True
    sample = np.union1d(rows[evenly_spaced(len(rows), _SAMPLE)], rows[-2:])
    return may_hold_summary(np.array([_read(grid, sample, column) for column in numeric]).T)


def _without_side_notes(columns: Sequence[Column]) -> list[Column]:
    """Mean and its value may stand beside rows of data: past an empty column, or in two nearly empty ones."""
    fullest = max(column.filled_share for column in columns)
    valued = np.array([column.sampled.kind != "text" for column in columns])
    sparse = np.array([2 * column.filled_share <= fullest for column in columns])
    named = np.array([column.name != column_letter(column.position) for column in columns])
    group = np.cumsum(np.diff([column.index for column in columns], prepend=0) > 1)
    main = valued & ~sparse & (named | (group == group[valued.argmax()]))
    note = valued & sparse
    note[:-1] |= note[1:] & sparse[:-1]
    kept = ~note & (group <= group[main].max(initial=group[valued.argmax()]))
    return [columns[at] for at in np.flatnonzero(kept).tolist()]


def _matrix(columns: Sequence[Column]) -> Floats:
    return np.array([column.values for column in columns]).T


def _labels(grid: Grid, rows: Integers, columns: Sequence[Column]) -> tuple[Integers, Integers, Mask]:
    """The labelled rows, the plainest label of each, and whether that stands where a value should."""
    found = np.union1d(grid.rows_with_words(rows, WORDS), rows[-_CLOSING_ROWS:])
    cells = grid.cells(found, [column.index for column in columns]).shapes.each(label_of)
    cells = cells.reshape(len(found), -1)
    # Quarters are a category too where many rows have one, or where they stand as merged cells.
    periods = cells == Label.PERIOD
    merged = np.array([column.filled_share < 0.8 for column in columns])
    cells[periods & (merged | (periods.sum(axis=0) > 0.45 * len(rows)))] = Label.NONE
    # A label that most rows have is a category.
    common = (cells == cells.max(axis=0)).sum(axis=0) > max(2, 0.6 * len(rows))
    cells[:, common] = Label.NONE
    valued = [
        index for index in np.flatnonzero(cells.any(axis=0)).tolist() if columns[index].sampled.kind != "text"
    ]
    plainest = cells.max(axis=1).astype(np.int64)
    labelled = np.flatnonzero(plainest)
    displaced = cells[labelled][:, valued].max(axis=1, initial=0) > Label.VAGUE_STATISTIC
    return np.searchsorted(rows, found[labelled]), plainest[labelled], displaced


def _are_summaries(values: Floats, at: Integers, labels: Integers) -> Mask:
    own, data = values[at], np.delete(values, at, axis=0)
    filled = ~np.isnan(own)
    incomplete = (~filled & (np.isnan(data).sum(axis=0) <= 0.1 * len(data))).any(axis=1)
    beyond = (np.abs(own) > np.fmax.reduce(np.abs(data), axis=0, initial=0)).sum(axis=1)
    opening, closing = at == np.arange(len(at)), at == np.arange(len(data), len(values))

    summary = _add_up(values, at, labels)
    summary |= (labels == Label.SUM) & (opening | closing | incomplete | (beyond > 0))
    summary |= (labels == Label.VAGUE_SUM) & closing & incomplete & (2 * beyond > filled.sum(axis=1))
    a_grade = ((labels == Label.MEAN) & ~summary & ~closing & ~incomplete).any()  # Good, Average, Poor
    summary |= (labels == Label.MEAN) & (incomplete | (closing & ~a_grade))
    summary |= (labels == Label.STATISTIC) & closing
    if (vague := (labels == Label.VAGUE_STATISTIC) & closing).any():
        summary[vague] = _match_statistics(own[vague], data)
    # Once the closing summaries have begun, no data follow.
    return np.asarray(summary | np.logical_or.accumulate(summary & closing))


def _add_up(values: Floats, at: Integers, labels: Integers) -> Mask:
    """Whether each labelled row holds the sums or means that its label promises, give or take rounding."""
    own, means = values[at], np.isin(labels, (Label.VAGUE_MEAN, Label.MEAN))[:, None]
    sums, counts = spans(values, at)
    near = close(own, np.where(means, sums / np.maximum(counts, 1), sums), np.where(means, 5e-3, 1e-3))
    most = 2 * near.sum(axis=2) > (~np.isnan(own)).sum(axis=1)
    telling = (near & (counts >= 3) & ~means).any(axis=2)  # one column is enough: rates do not add up
    promised = ~np.isin(labels, (Label.VAGUE_STATISTIC, Label.STATISTIC))
    return np.asarray((most | telling).any(axis=0) & promised)


def _match_statistics(own: Floats, data: Floats) -> Mask:
    """Whether each row of `own` holds the least, greatest, count or standard deviation of every column."""
    if len(data) < 2:
        return np.zeros(len(own), bool)
    count = (~np.isnan(data)).sum(axis=0)
    squares = np.nansum((data - np.nansum(data, axis=0) / np.maximum(count, 1)) ** 2, axis=0)
    matches = [own == exact for exact in (np.fmin.reduce(data), np.fmax.reduce(data), count)]
    matches.append(close(own, np.sqrt(squares / np.maximum(count - 1, 1)), 5e-3))
    return np.asarray((np.array(matches) | np.isnan(own)).all(axis=2).any(axis=0))
