"""Which of the rows under the header are data. Totals, which look like data, are left to `totals`."""

import re
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ..base.arrays import Integers, Mask, blocks, evenly_spaced
from ..base.errors import InputError
from .column import Column
from .grid import Grid
from .labels import label_of
from .layout import Layout
from .names import is_units_row
from .options import MAX_CELLS, Habits, ReadOptions
from .set_aside import Reason, in_runs
from .sorts import EMPTY, NUMBER, QUANTITY, TEXT, Sorts, survey
from .splitting import SPACES

_NO_HABITS = Habits(ReadOptions(), None, None)


@dataclass(frozen=True, eq=False)
class Body:
    rows: Integers
    columns: Integers  # those with a name or a cell
    aside: dict[Reason, Integers]
    around: dict[Reason, Integers]  # titles and blank rows, which nobody would take for data
    inner_headings: Integers  # rows of words among the data that may head another table
    others: list[range]  # the rows of each other table


def usual_length(grid: Grid, rows: Integers) -> int:
    """How many cells most of `rows` have."""
    return int(np.bincount(grid.lengths(rows[evenly_spaced(len(rows), 1000)]), minlength=1).argmax())


def find_body(grid: Grid, layout: Layout, *, one_table: bool) -> Body:
    """With `one_table`, the user has chosen the cells, and nothing among them starts another."""
    every, aside = np.arange(grid.height), dict[Reason, Integers]()
    unled = _without_values(grid, every, layout.value_columns[:1])
    bare = grid.bare(unled)
    odd = _without_values(grid, unled[~bare], layout.value_columns[1:20])
    if (grid.height - bare.sum()) * grid.width > MAX_CELLS:
        raise InputError("reading.too_many_cells", limit=MAX_CELLS)
    sorts = survey(grid, odd, np.arange(grid.width))
    empty, valued = (sorts == EMPTY).all(axis=1), (sorts >= NUMBER).any(axis=1)
    blank, wordy = np.sort(np.append(unled[bare], odd[empty])), odd[~empty & ~valued]
    rows, others = every[layout.start :], list[range]()
    blank = _without(blank, _blank_cells(grid, rows, blank, wordy))
    rows = _without(rows, blank)
    if len(layout.value_columns):
        aside[Reason.UNITS] = np.array([row for row in layout.headings if row >= layout.start], np.int64)
        aside[Reason.HEADER] = _repeated_headings(grid, layout, rows, wordy)
        if not one_table:
            end, others = _other_tables(grid, layout, blank, wordy, aside[Reason.HEADER])
            aside[Reason.HEADER] = aside[Reason.HEADER][aside[Reason.HEADER] < end]
            aside[Reason.OTHER_TABLE] = rows[np.searchsorted(rows, end) :]
        aside[Reason.COMMENT] = _comments(grid, layout, _without(unled[~bare], odd))
        aside[Reason.WORDS] = wordy[~_are_gaps(layout, rows, wordy, sorts[~empty & ~valued])]
    for reason, found in aside.items():
        aside[reason] = found[_among(found, rows)]
        rows = _without(rows, found)
    aside[Reason.RAGGED] = _ragged(grid, layout, rows)
    rows = _without(rows, aside[Reason.RAGGED])
    heading_like = (sorts[:, layout.value_columns] == TEXT).sum(axis=1) >= max(2, len(layout.value_columns))
    inner = np.intersect1d(odd[heading_like], aside.get(Reason.WORDS, rows[:0]))
    inner = inner[(inner > rows[0]) & (inner < rows[-1])] if len(rows) else inner[:0]
    above = _without(every[: layout.start if layout.header is None else layout.header], blank)
    around = {Reason.TITLE: above} | in_runs(blank, Reason.BLANK, Reason.BLANKS)
    return Body(rows, _columns_in_use(grid, layout, rows), aside, around, inner, others)


def _among(found: Integers, rows: Integers) -> Mask:
    """Which of `found` are in the ascending `rows`."""
    return np.asarray(np.searchsorted(rows, found, "right") > np.searchsorted(rows, found))


def _without(rows: Integers, found: Integers) -> Integers:
    found = found[_among(found, rows)]
    return np.delete(rows, np.searchsorted(rows, found)) if len(found) else rows


def _without_values(grid: Grid, rows: Integers, columns: Integers) -> Integers:
    """Those of `rows` that have no value in any of `columns`, and so need a closer look."""
    for column in columns.tolist():
        if len(rows):
            rows = rows[~grid.plainly_numeric(rows, column)]
            rows = rows[survey(grid, rows, [column])[:, 0] < NUMBER]
    return rows


def _blank_cells(grid: Grid, rows: Integers, blank: Integers, wordy: Integers) -> Integers:
    """In a lone column, a few empty lines among the values are blank cells, and keep their places."""
    if grid.width > 1 or not len(values := _without(_without(rows, blank), wordy)):
        return blank[:0]
    inside = blank[(blank > values[0]) & (blank < values[-1])]
    return inside if 2 * len(inside) < len(values) else blank[:0]


def _repeated_headings(grid: Grid, layout: Layout, rows: Integers, wordy: Integers) -> Integers:
    columns, found, wordy = np.arange(min(grid.width, 200)), rows[:0], wordy[wordy >= layout.start]
    for heading in layout.headings:
        has_values = (survey(grid, np.array([heading]), columns) >= NUMBER).any()
        found = np.union1d(found, grid.rows_like(heading, rows if has_values else wordy, columns))
    return found


def _other_tables(
    grid: Grid, layout: Layout, blank: Integers, wordy: Integers, repeats: Integers
) -> tuple[int, list[range]]:
    """Where this table ends, and the others. One starts with a title or a header after a blank row."""
    after_blank = _without(blank + 1, blank)[:10_000]
    after_blank = after_blank[after_blank < grid.height]
    # A title may look like a value, as Week 2 does, or a year over a header.
    sorts = survey(grid, after_blank, np.arange(min(grid.width, 20)))
    counted = (sorts.max(axis=1) == QUANTITY) & ((sorts != EMPTY).sum(axis=1) == 1) & (grid.width > 1)
    titles = after_blank[counted | _among(after_blank + 1, repeats)]
    wordy = np.unique(np.concatenate([wordy, repeats, titles]))
    valued = _without(_without(np.arange(grid.height), blank), wordy)
    data = valued[np.searchsorted(valued, layout.start) :]
    if not len(data):
        return grid.height, []
    starts = after_blank[_among(after_blank, wordy) & (after_blank < valued[-1])]
    starts = starts[np.diff(np.searchsorted(valued, starts), prepend=0) > 0][:200]
    sectioned = len(set(wordy[(wordy >= layout.start) & (wordy < data[0])]) - set(layout.headings)) > 0
    later = [
        int(start)
        for start in starts[np.searchsorted(data, starts) >= 2]
        if not _goes_on(grid, layout, start, data, repeats, sectioned=sectioned)
    ]
    top = min(layout.headings, default=layout.start)
    bounds = [0, *starts[starts < top].tolist(), top], [*later, grid.height]
    blocks = [range(*pair) for side in bounds for pair in pairwise(side)]
    others = [block for block in blocks if np.diff(np.searchsorted(valued, [block.start, block.stop]))[0] > 1]
    return bounds[1][0], [block for block in others if block.start > top or layout.passed_over > 1]


def _goes_on(
    grid: Grid, layout: Layout, start: int, data: Integers, repeats: Integers, *, sectioned: bool
) -> bool:
    """Whether the words at `start` are only a section's title, like the first's, or the top of a new page."""
    at = np.searchsorted(data, start)
    if start in repeats and data[at] - start <= len(layout.headings) + 1:
        leading = Column("", grid, layout.value_columns[0], data[at - 2 : at + 1], _NO_HABITS).values
        return bool(np.prod(np.diff(leading)) > 0)
    lone = all(sum(map(bool, grid.texts(row))) <= 1 for row in range(start, data[at]))
    summary = any(map(label_of, grid.texts(start)))
    return sectioned and not summary if lone else is_units_row(grid.texts(start))


def _comments(grid: Grid, layout: Layout, rows: Integers) -> Integers:
    """Rows of data that were switched off with a #."""
    if grid.separator is None or layout.value_columns[0] != 0:
        return rows[:0]
    shapes = grid.cells(rows, [0]).shapes
    return rows[shapes.each(lambda form: bool(re.match(r"#(?![^\W\d]|.*#)", form))) > 0]


def _are_gaps(layout: Layout, rows: Integers, wordy: Integers, sorts: Sorts) -> Mask:
    """Rows without values that still hold a place in the series: NA, or a word in a lone column."""
    cells = sorts[:, layout.value_columns]
    gaps = ((cells > EMPTY) & (cells < TEXT)).any(axis=1)
    if len(layout.value_columns) == 1:
        values_below = wordy < _without(rows, wordy).max(initial=0)
        gaps |= values_below & ((cells[:, 0] == TEXT) | (layout.value_columns[0] > 0))
    return np.asarray(gaps)


def _ragged(grid: Grid, layout: Layout, rows: Integers) -> Integers:
    """Rows whose cells have slipped out of their columns, as an unquoted 1,234 makes them."""
    if grid.separator in (None, "\t") or not len(rows):
        return rows[:0]
    spaced, width = grid.separator in SPACES, usual_length(grid, rows)
    if layout.header is not None and not spaced:
        named = int(grid.lengths(np.array([layout.header]))[0])
        width = named if named >= width or (grid.lengths(rows) == named).any() else width
    if grid.width <= width and not spaced:
        return rows[:0]
    lengths = grid.lengths(rows)
    long = rows[lengths > width]
    last, extra = survey(grid, long, [width - 1, width]).T
    # A remark after the last cell moves nothing.
    past_words = (last >= NUMBER) & (width - 1 not in layout.value_columns)
    slipped = (extra >= NUMBER) | ((extra != EMPTY) & past_words)
    if spaced:
        slipped |= (survey(grid, long, layout.value_columns) == TEXT).any(axis=1)
    return np.union1d(long[slipped], rows[(lengths < width) & (spaced and width > 2)])


def _columns_in_use(grid: Grid, layout: Layout, rows: Integers) -> Integers:
    columns = np.arange(grid.width)
    named = layout.header is not None and not (grid.separator in SPACES and len(rows))
    sample = np.array([*([layout.header] if named else []), *rows[evenly_spaced(len(rows), 50)]], np.int64)
    used = (survey(grid, sample, columns) != EMPTY).any(axis=0)
    for block in blocks(0 if used.all() else len(rows), max(1, 1_000_000 // max(1, grid.width))):
        used[~used] = (survey(grid, rows[block], columns[~used]) != EMPTY).any(axis=0)
    return np.flatnonzero(used)
