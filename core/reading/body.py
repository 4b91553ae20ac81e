"""Which of the rows under the header are data. Totals, which look like data, are left to `totals`."""

from dataclasses import dataclass

import numpy as np

from ..base.arrays import Integers, Mask, blocks, evenly_spaced
from .grid import Grid
from .layout import Layout
from .names import is_units_row
from .set_aside import Reason
from .sorts import EMPTY, NUMBER, TEXT, Sorts, survey
from .splitting import SPACES


@dataclass(frozen=True, eq=False)
class Body:
    rows: Integers
    columns: Integers  # those with a name or a cell
    aside: dict[Reason, Integers]
    inner_headings: Integers  # rows of words among the data that may head another table


def usual_length(grid: Grid, rows: Integers) -> int:
    """How many cells most of `rows` have."""
    return int(np.bincount(grid.lengths(rows[evenly_spaced(len(rows), 1000)]), minlength=1).argmax())


def find_body(grid: Grid, layout: Layout) -> Body:
    rows, aside = np.arange(layout.start, grid.height), dict[Reason, Integers]()
    unled = _without_values(grid, rows, layout.value_columns[:1])
    odd = _without_values(grid, unled, layout.value_columns[1:20])
    sorts = survey(grid, odd, np.arange(grid.width))
    empty, valued = (sorts == EMPTY).all(axis=1), (sorts >= NUMBER).any(axis=1)
    if len(layout.value_columns):
        aside[Reason.UNITS] = np.array([row for row in layout.headings if row >= layout.start], np.int64)
        aside[Reason.HEADER] = _repeated_headings(grid, layout, rows, odd[~empty & ~valued])
        end = _end_of_table(grid, layout, odd, sorts, aside[Reason.HEADER])
        aside[Reason.OTHER_TABLE] = _without(rows[end - layout.start :], odd[empty])
        aside[Reason.COMMENT] = _comments(grid, layout, _without(unled, odd))
        aside[Reason.WORDS] = odd[~empty & ~valued & ~_are_gaps(grid, layout, odd, sorts)]
    rows = _without(rows, _without(odd[empty], _blank_cells(grid, rows, odd[empty], odd)))
    for reason, found in aside.items():
        aside[reason] = found[_among(found, rows)]
        rows = _without(rows, found)
    aside[Reason.RAGGED] = _ragged(grid, layout, rows)
    rows = _without(rows, aside[Reason.RAGGED])
    heading_like = (sorts[:, layout.value_columns] == TEXT).sum(axis=1) >= max(2, len(layout.value_columns))
    inner = np.intersect1d(odd[heading_like], aside.get(Reason.WORDS, rows[:0]))
    repeated = aside.get(Reason.HEADER, rows[:0])
    inner = np.union1d(inner, repeated[_among(repeated - 1, odd[empty])])  # a second series, or a new page
    inner = inner[(inner > rows[0]) & (inner < rows[-1])] if len(rows) else inner[:0]
    return Body(rows, _columns_in_use(grid, layout, rows), aside, inner)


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


def _blank_cells(grid: Grid, rows: Integers, empty: Integers, odd: Integers) -> Integers:
    """In a lone column, a few empty lines among the values are blank cells, and keep their places."""
    if grid.width > 1 or not len(values := _without(rows, odd)):
        return empty[:0]
    inside = empty[(empty > values[0]) & (empty < values[-1])]
    return inside if 2 * len(inside) < len(values) else empty[:0]


def _repeated_headings(grid: Grid, layout: Layout, rows: Integers, wordy: Integers) -> Integers:
    columns, found = np.arange(grid.width), rows[:0]
    for heading in layout.headings:
        has_values = (survey(grid, np.array([heading]), columns) >= NUMBER).any()
        found = np.union1d(found, grid.rows_like(heading, rows if has_values else wordy, columns))
    return found


def _end_of_table(grid: Grid, layout: Layout, odd: Integers, sorts: Sorts, repeats: Integers) -> int:
    """Another table starts where an empty row is followed by another header, and that by values."""
    wordy = ~(sorts >= NUMBER).any(axis=1)
    rows, sorts = odd[wordy], sorts[wordy]
    run = np.cumsum(np.diff(rows, prepend=-2) > 1)
    last_empty = np.maximum.accumulate(np.where((sorts == EMPTY).all(axis=1), run, 0))
    names, over_values = (sorts == TEXT).sum(axis=1), (sorts[:, layout.value_columns] == TEXT).sum(axis=1)
    heads = (
        (last_empty == run) & (names >= min(2, grid.width)) & (2 * over_values >= len(layout.value_columns))
    )
    heads &= ~np.isin(run, run[np.isin(rows, repeats)])
    for index in np.flatnonzero(heads)[:100]:
        together, texts = rows[run == run[index]], grid.texts(rows[index])
        between_values = together[0] > layout.start and together[-1] + 1 < grid.height
        if between_values and len(set(texts) - {""}) >= min(2, grid.width) and not is_units_row(texts):
            return int(together[0])
    return grid.height


def _comments(grid: Grid, layout: Layout, rows: Integers) -> Integers:
    """Rows of data that were switched off with a #."""
    if grid.separator is None or layout.value_columns[0] != 0:
        return rows[:0]
    shapes = grid.cells(rows, [0]).shapes
    return rows[
        shapes.each(lambda form: form.startswith("#") and not form[1:2].isalpha() and "##" not in form) > 0
    ]


def _are_gaps(grid: Grid, layout: Layout, odd: Integers, sorts: Sorts) -> Mask:
    """Rows without values that still hold a place in the series: NA, or a word in a lone column."""
    cells = sorts[:, layout.value_columns]
    gaps = ((cells > EMPTY) & (cells < TEXT)).any(axis=1)
    if len(layout.value_columns) == 1:
        values_below = grid.height - odd > np.arange(len(odd), 0, -1)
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
    slipped = (extra >= NUMBER) | (
        (extra != EMPTY) & (last >= NUMBER) & (width - 1 not in layout.value_columns)
    )
    if spaced:
        slipped |= (survey(grid, long, layout.value_columns) == TEXT).any(axis=1)
    return np.union1d(long[slipped], rows[(lengths < width) & (spaced and width > 2)])


def _columns_in_use(grid: Grid, layout: Layout, rows: Integers) -> Integers:
    columns = np.arange(grid.width)
    named = layout.header is not None and not (grid.separator in SPACES and len(rows))
    sample = np.append(np.array([layout.header] * named, np.int64), rows[evenly_spaced(len(rows), 50)])
    used = (survey(grid, sample, columns) != EMPTY).any(axis=0)
    for block in blocks(len(rows) * (not used.all()), max(1, 1_000_000 // max(1, grid.width))):
        used[~used] = (survey(grid, rows[block], columns[~used]) != EMPTY).any(axis=0)
    return np.flatnonzero(used)
