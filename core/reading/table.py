"""A table as it was read, and its assembly from a grid."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from ..base.arrays import Floats, Integers, Mask, evenly_spaced
from ..base.display import column_letter
from ..base.errors import InputError
from ..base.messages import Message
from ..base.notices import Cure, Notice
from .body import Body, find_body, usual_length
from .column import Column
from .grid import Grid
from .head import Head
from .layout import Layout, find_layout, rows_to_turn
from .names import column_names, loosely, unsplit
from .numbers import shown_mark
from .observations import Observations
from .options import MAX_COLUMNS, Habits, ReadOptions, area_of
from .set_aside import Reason, SetAsideRows, in_runs
from .splitting import SPACES

_BLOCKS_OFFERED = 5


@dataclass(frozen=True, eq=False)
class Table:
    columns: Sequence[Column]
    rows: Integers  # each data row's number in the user's file
    set_aside: SetAsideRows
    passed_over: SetAsideRows  # the rest of the account: titles above the header, and blank rows
    total_like: Integers  # the file's rows that may be summaries, whether or not they were left out
    hidden: Mask  # by data row: hidden or filtered out in the workbook
    notes: tuple[Message, ...]
    read_as: ReadOptions
    sheets: tuple[str, ...]
    sheet: Grid = field(repr=False)  # all the cells, as the file has them
    grid: Grid = field(repr=False)
    names: list[list[str]] = field(repr=False)  # all that each column answers to
    from_1904: bool = False  # the workbook's own serial numbers count from 1904, though ours never do
    edits: Sequence[tuple[str, str]] = ()  # the cells that were typed over

    def column(self, word: str) -> Column:
        """By its name, else by its number from 1, else by a name spelled in another case or width."""
        first, word = self.columns[0].position, word.strip()
        spellings = [
            [[column.name] for column in self.columns],
            [[str(column.position - first + 1)] for column in self.columns],
            self.names,
        ]
        for spell in (str, loosely):
            for names in spellings:
                for column, own in zip(self.columns, names, strict=True):
                    if word and spell(word) in map(spell, own):
                        return column
        raise InputError("reading.no_such_column", word=word, columns=[each.name for each in self.columns])

    def row_text(self, index: int) -> str:
        return self.grid.line(self.rows[index] - self.grid.top - 1)

    def total_values(self, column: Column) -> Floats:
        """The value of `column` in each row that was set aside, or NaN."""
        return column.values_in(self.set_aside.grid_rows)


def table_in(grid: Grid, options: ReadOptions, wanted: Sequence[str]) -> Table:
    chosen = grid if options.cells is None else grid.cropped(*area_of(options.cells))
    if chosen is None:
        raise InputError("reading.empty_range", text=options.cells)
    head, turned = _upright(chosen, options, wanted)
    sheet, separator, grid = grid, grid.separator, head.grid
    layout = find_layout(head, options, wanted)
    body = find_body(grid, layout, one_table=options.cells is not None)
    if not len(body.columns):
        raise InputError("reading.empty")
    sample = grid.cells(body.rows[evenly_spaced(len(body.rows), 300)], body.columns[:100])
    habits = Habits(options, separator, options.decimal or shown_mark(sample.shapes))
    names = _names(grid, layout, body)

    def columns_of(rows: Integers) -> list[Column]:
        places = zip(names, body.columns.tolist(), strict=True)
        return [Column(own[0], grid, index, rows, habits) for own, index in places]

    account = Observations(grid, body, options, columns_of)
    header_row = 0 if layout.header is None else grid.top + layout.header + 1
    return Table(
        columns=account.columns,
        rows=account.rows + (grid.top + 1),
        set_aside=SetAsideRows(grid, account.aside),
        passed_over=SetAsideRows(grid, account.around) if turned else _around(sheet, grid, account.around),
        total_like=account.total_like,
        hidden=np.zeros(len(account.rows), bool),
        notes=(*_layout_notes(grid, layout, body, turned), *account.notes),
        read_as=_read_as(habits, header_row, turned, account.columns),
        sheets=(),
        sheet=sheet,
        grid=grid,
        names=names,
    )


def _upright(grid: Grid, options: ReadOptions, wanted: Sequence[str]) -> tuple[Head, bool]:
    """The head of the table with its series in columns, and whether it had to be turned for that."""
    if not grid.height:
        raise InputError("reading.empty")
    head = Head(grid)
    across = rows_to_turn(head, options, wanted)
    if (len(across) if across else grid.width) > MAX_COLUMNS:
        raise InputError("reading.too_many_columns", limit=MAX_COLUMNS)
    return (Head(grid.turned(across)), True) if across else (head, False)


def _around(sheet: Grid, chosen: Grid, around: dict[Reason, Integers]) -> SetAsideRows:
    """With the rows of the sheet that lie above and below the chosen cells."""
    top = chosen.top - sheet.top
    outside = in_runs(np.r_[:top, top + chosen.height : sheet.height], Reason.OUTSIDE, Reason.ALL_OUTSIDE)
    return SetAsideRows(sheet, outside | {reason: rows + top for reason, rows in around.items()})


def _names(grid: Grid, layout: Layout, body: Body) -> list[list[str]]:
    # A separator at the end of every row of data adds no column.
    width = min(usual_length(grid, body.rows) or grid.width, body.columns[-1] + 1)
    rows = [grid.texts(row) for row in layout.headings]
    if grid.separator in SPACES and len(body.rows):
        for at, row in enumerate(layout.headings):
            if rows[at][0] == "#" or len(rows[at]) not in (width, width - 1):
                rows[at] = unsplit(grid.line(row), grid.line(body.rows[0]))
    if len(body.rows) and _has_row_labels(grid, layout, body.rows[0], width):
        rows = [["", *names] if len(names) == width - 1 else names for names in rows]
    main = 0 if layout.header is None else layout.headings.index(layout.header)
    return column_names(rows, main, body.columns.tolist(), grid.left)


def _has_row_labels(grid: Grid, layout: Layout, row: int, width: int) -> bool:
    """Whether a header that is one name short lacks the first, as R and pandas write it, or the last."""
    if grid.separator is None or width - 1 not in layout.value_columns:
        return False
    numbered = grid.separator in SPACES or (grid.separator == "\t" and grid.text(row, 0) in ("0", "1"))
    return numbered or grid.line(row).startswith('"') or 0 not in layout.value_columns


def _read_as(habits: Habits, header_row: int, turned: bool, columns: Sequence[Column]) -> ReadOptions:
    options, sampled = habits.options, [column.sampled for column in columns[:100]]
    orders = (reading.dates.order for reading in sampled if reading.dates and reading.dates.order)
    return replace(
        options,
        header_row=header_row,
        decimal=habits.mark or ("," if any(reading.numbers.mark == "," for reading in sampled) else "."),
        layout="rows" if turned else "columns",
        date_order=next(orders, options.date_order),
        months=any(reading.periods for reading in sampled) or options.months,
    )


def _layout_notes(grid: Grid, layout: Layout, body: Body, turned: bool) -> Iterator[Message]:
    if turned:
        cure = Cure("cure.layout_columns", layout="columns")
        yield Notice("reading.laid_out_in_rows", cure, first=grid.left + 1, last=grid.left + grid.width)
    elif body.others and len(body.rows):
        yield _other_tables_note(grid, body)
    if layout.header is None:
        return
    if len(body.inner_headings):
        rows = (body.inner_headings + grid.top + 1).tolist()
        yield Notice("reading.words_inside", Cure("cure.choose_header_row", header_row=...), rows=rows)
    named = len(grid.texts(layout.header))
    if grid.separator in (",", "\t") and named in body.columns and named < usual_length(grid, body.rows):
        yield Message("reading.more_cells_than_names")


def _other_tables_note(grid: Grid, body: Body) -> Notice:
    def address(rows: range) -> str:
        filled = np.array(rows)[~grid.bare(np.array(rows))]
        last = column_letter(grid.left + int(grid.lengths(filled).max()) - 1)
        return f"{column_letter(grid.left)}{grid.top + filled[0] + 1}:{last}{grid.top + filled[-1] + 1}"

    ranges = list(map(address, body.others[:_BLOCKS_OFFERED]))
    cures = [Cure("reading.read_cells", cells=cells) for cells in ranges]
    if body.others[0].start > body.rows[-1]:
        cures.append(Cure("reading.read_as_one", cells=address(range(grid.height))))
    first, last = (body.rows[[0, -1]] + grid.top + 1).tolist()
    return Notice(
        "reading.other_tables", *cures, first=first, last=last, count=len(body.others), cells=ranges
    )
