"""Which way a table runs, which row heads it and where its data start."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..base.arrays import Integers, Mask
from ..base.errors import InputError
from .grid import Grid
from .head import HEAD_ROWS, Head
from .names import are_units_of, is_units_row, loosely
from .options import ReadOptions
from .sorts import DATE, TEXT


@dataclass(frozen=True, eq=False)
class Layout:
    header: int | None  # the row that names the columns
    headings: list[int]  # that row, and the rows of groups and units around it
    start: int  # the first row that may be data
    value_columns: Integers
    passed_over: int = 0  # full rows of values above the table


def rows_to_turn(head: Head, options: ReadOptions, wanted: Sequence[str]) -> range | None:
    """The rows of a table that runs across the sheet, with x and y each in a row."""
    if options.layout == "columns" or not len(head.value_columns):
        return None
    if options.layout is None and (options.header_row is not None or not _runs_across(head, wanted)):
        return None
    counts = head.filled.sum(axis=1)
    rows = np.flatnonzero(2 * counts > counts[head.block].max())
    return range(rows[0], head.grid.height if rows[-1] == HEAD_ROWS - 1 else rows[-1] + 1)


def find_layout(head: Head, options: ReadOptions, wanted: Sequence[str]) -> Layout:
    grid = head.grid
    if options.header_row == 0:
        return _headless(head, _first_data_row(head) if len(head.value_columns) else 0)
    if options.header_row is not None:
        if not grid.top < options.header_row <= grid.top + grid.height:
            last = grid.top + grid.height
            raise InputError("reading.no_such_row", row=options.header_row, first=grid.top + 1, last=last)
        return _below(grid, options.header_row - 1 - grid.top)
    layout, words = _detected(head), _names_among(wanted, grid)
    named = {row: set(map(loosely, grid.texts(row))) for row in layout.headings}
    asked = set(map(loosely, words))
    if asked.issubset(set().union(*named.values())):
        # Both names in a row above the supposed header show that one to hold units.
        row = max((row for row in named if len(asked) > 1 and asked <= named[row]), default=layout.start)
        return replace(layout, header=row, start=row + 1) if row < layout.start else layout
    return layout if (header := head.row_with(words)) is None else _below(grid, header)


def _names_among(wanted: Sequence[str], grid: Grid) -> list[str]:
    """Without the words that may be column numbers."""
    words = [word.strip() for word in wanted]
    return [word for word in words if word and not (word.isdecimal() and float(word) <= grid.width)]


def _runs_across(head: Head, wanted: Sequence[str]) -> bool:
    rows, columns = len(head.block), len(head.value_columns)
    if columns < 2 or head.grid.width < 3 or head.grid.height > HEAD_ROWS:
        return False
    if words := _names_among(wanted, head.grid):
        row, column = head.row_with(words), head.column_with(words)
        if column is not None and column < head.value_columns[0] and (row is None or row in head.block[1:]):
            return True
        if row is not None and (len(words) > 1 or column != 0):
            return False
    above = head.sorts[: head.block[0]][head.wide[: head.block[0]]][-1:, head.value_columns]
    # A wide table's header may have many numbers in it, such as wavelengths, but it starts with names.
    named = (head.sorts[head.block[0], head.value_columns[:5]] == TEXT).sum() > 1
    if columns < 3 or named or 2 * (above == TEXT).sum() > columns:
        return False
    labels = (head.sorts[head.block, : head.value_columns[0]] == TEXT).any(axis=1).sum()
    return bool(rows <= 2 or (labels >= rows - 1 and columns > rows))


def _below(grid: Grid, header: int) -> Layout:
    head = Head(grid, header + 1)
    more_headings = np.append((head.fits == 0) & (head.misfits > 0) & head.wide, False)[:4].argmin()
    return Layout(header, list(range(header, header + 1 + more_headings)), header + 1, head.value_columns)


def _headless(head: Head, start: int) -> Layout:
    while start and head.wide[start - 1] and head.fits[start - 1]:  # rows with a stray word are still data
        start -= 1
    return Layout(None, [], start, head.value_columns)


def _detected(head: Head) -> Layout:
    if not len(head.value_columns):
        fullest = int(head.filled.sum(axis=1).argmax())
        return Layout(fullest, [fullest], fullest + 1, head.value_columns)
    first, solid = _first_data_row(head), head.solid()
    stack = _stack_above(head, first, solid)
    header = _best_header(head, stack)
    if (header is None or head.misfits[header] < len(head.value_columns)) and _names_by_numbers(head, first):
        header, stack = first, [*stack, first]
    if header is None:
        return _headless(head, first)
    headings = [row for row in stack if row == header or not head.fits[row]]
    passed_over = int((solid & (head.fits > 1))[:header].sum())
    return Layout(header, headings, header + 1, head.value_columns, passed_over)


def _first_data_row(head: Head) -> int:
    """The main block's first plain row, or that of an earlier block of the same table."""
    solid = head.solid()
    first, plain = head.block[solid[head.block]][0], np.flatnonzero(solid)
    wordy = head.wide & (2 * head.misfits >= len(head.value_columns)) & (head.fits <= head.misfits)
    headings = np.flatnonzero(wordy)
    for heading in headings[(plain[0] < headings) & (headings < first)][::-1].tolist():
        if _starts_table(head, heading, plain[plain < heading], headings):
            return int(plain[plain > heading][0])
    if (headings < plain[0]).any():
        return int(plain[0])
    # A lone number above an empty row, such as a year, is a title.
    lone = ~head.wide[plain] & np.append(head.empty, False)[plain + 1]
    return int(plain[lone.argmin()])


def _starts_table(head: Head, row: int, plain_above: Integers, headings: Integers) -> bool:
    """Whether a row of words between rows of values is a new header, not a repeated one or stray words."""
    last = plain_above[-1]
    earlier, texts = headings[headings < last], head.grid.texts(row)
    if len(head.grid.rows_like(row, earlier, np.union1d(head.used_columns, [1]))) or is_units_row(texts):
        return False
    if len(set(texts) - {""}) < min(2, len(head.used_columns)):
        return False
    set_apart = head.empty[last:row].any() or head.fits[last] < len(head.value_columns)
    if head.fits[row]:
        return bool(set_apart and not len(earlier))
    return bool(set_apart or not (len(earlier) or len(plain_above) > 2))


def _stack_above(head: Head, first: int, solid: Mask) -> list[int]:
    """The adjacent rows of words nearest above the data: names, their groups and their units."""
    stack: list[int] = []
    named = False
    for row in range(first - 1, -1, -1):
        if solid[row] or (named and (not head.wide[row] or len(stack) > 20)):
            break
        if head.wide[row] and head.misfits[row]:
            stack.insert(0, row)
            leads = head.filled[row, head.value_columns[:2]].any()  # sub-headings may start further right
            named = named or (leads and not (head.fits[row] or is_units_row(head.grid.texts(row))))
    return stack


def _best_header(head: Head, stack: list[int]) -> int | None:
    """The lowest of the fullest rows. One with values or units wins only where no other is as full."""

    width = len(head.used_columns)

    def merit(row: int) -> tuple[float, int]:
        cover = head.filled[row, head.value_columns[1:]].sum() + head.cover[row] / 1000
        if head.filled[row].sum() > 2 * width and (head.sorts[row] == DATE).any():
            return cover - 1, row  # a line about the run, wider than the table
        # Under a list of settings, the last row of words is the header.
        texts, under_names = head.grid.texts(row), row - 1 in stack[:2] and not head.fits[row - 1]
        if is_units_row(texts) or (under_names and are_units_of(head.grid.texts(row - 1), texts, width)):
            return cover - 0.75, -row
        return cover - 0.5 * bool(head.fits[row]), row

    header = max(stack, key=merit, default=None)
    # Among data without a header, a row with one stray word is still data.
    if header is None or head.misfits[header] >= head.fits[header]:
        return header
    return header if head.sorts[header, head.used_columns[0]] == TEXT else None


def _names_by_numbers(head: Head, row: int) -> bool:
    """Whether a row of numbers heads the columns: years in order, or 0, 1, 2 after a blank corner."""

    def whole_numbers(row: int) -> list[int]:
        texts = [head.grid.text(row, column) for column in head.value_columns.tolist()]
        return [int(text) for text in texts if text.isdecimal() and len(text) < 5]

    def years(numbers: list[int]) -> int:
        return sum(1900 <= number <= 2100 for number in numbers)

    numbers = whole_numbers(row)
    if len(numbers) < max(2, head.fits[row]):
        return False
    if not head.filled[row, head.used_columns[0]] and set(np.diff(numbers)) == {1}:
        return True
    in_order = set(np.sign(np.diff(numbers))) in ({1}, {-1})
    below = [years(whole_numbers(later)) for later in head.block[head.block > row][:5].tolist()]
    return in_order and years(numbers) == len(numbers) and len(below) > 0 and sum(below) < len(numbers)
