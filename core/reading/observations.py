"""Which of the rows that hold values are observations, by the evidence and then by the user's word."""

from collections.abc import Callable

import numpy as np

from ..base.arrays import Integers, Mask
from ..base.notices import Level, Notice
from .body import Body
from .column import Column
from .grid import Grid
from .options import ReadOptions
from .set_aside import Reason, about_rows
from .totals import Totals, find_totals
from .vocabulary import is_one_of

_WORTH_ASKING, _BEYOND_DOUBT = np.log([0.1, 1000])


def _dates_the_rows(column: Column, valued: list[Column]) -> bool:
    """Further right, dates that are in no order are only remarks, such as when a reagent expires."""
    if column is valued[0]:  # of two columns it is x, where a word is a gap
        return column.tells_time or (len(valued) > 2 and is_one_of(column.name, "period", "elapsed"))
    steps = np.diff(column.known)
    return column.tells_time and 4 * min((steps > 0).sum(), (steps < 0).sum()) < np.count_nonzero(steps)


class Observations:
    def __init__(
        self, grid: Grid, body: Body, options: ReadOptions, columns_of: Callable[[Integers], list[Column]]
    ) -> None:
        self.rows, self.columns, self.notes = body.rows, columns_of(body.rows), list[Notice]()
        self._first, self._columns_of = grid.top + 1, columns_of
        included = np.array(sorted(options.include), np.int64) - self._first
        self._included = included[(included >= 0) & (included < grid.height)]
        self.aside, self.around = (
            {reason: rows[self._open(rows)] for reason, rows in part.items()}
            for part in (body.aside, body.around)
        )
        self._tell("reading.ragged_rows", self.aside[Reason.RAGGED], "warning", "include")
        if not options.keep_totals:
            self._leave_out_undated(grid)
        totals = find_totals(grid, self.rows, self.columns)
        self.total_like = self.rows[totals.rows] + self._first
        if not options.keep_totals:
            self._leave_out_totals(totals)
        if len(self._included):
            self.rows = np.union1d(self.rows, self._included)
            self.columns = columns_of(self.rows)

    def _leave_out_undated(self, grid: Grid) -> None:
        """Codes, weights or a year's subtotal: a word stands where the table's dates do."""
        valued = [column for column in self.columns[:30] if column.sampled.kind != "text"]
        when = next((column for column in valued if _dates_the_rows(column, valued)), None)
        if when is None and is_one_of(self.columns[0].name, "period") and self.columns[0].kind == "text":
            when = self.columns[0]
        if when is None:
            return
        rows = self.rows[~grid.plainly_numeric(self.rows, when.index)] if len(self.rows) > 5000 else self.rows
        rows = rows[when.out_of_time(rows)]
        if (2 if when in valued else 4) * len(rows) <= len(self.rows):
            self._leave_out(Reason.UNDATED, rows)
            if when not in valued[:1]:  # a date further right may be "pending", and W1 follow "baseline"
                self._tell("reading.maybe_undated", rows, "question", "include")

    def _leave_out_totals(self, totals: Totals) -> None:
        rows, likely, sure = self.rows[totals.rows], totals.scores > 0, totals.scores > _BEYOND_DOUBT
        self._leave_out(Reason.TOTAL, rows[likely])
        self._tell("reading.sum_rows", rows[sure & ~totals.labelled], "warning", "include")
        doubted = np.where(totals.labelled, totals.scores < np.log(20), ~sure)
        self._tell("reading.maybe_total", rows[likely & doubted], "question", "include")
        possible = ~likely & (totals.scores > _WORTH_ASKING)
        self._tell("reading.maybe_total_kept", rows[possible], "question", "exclude")

    def _open(self, rows: Integers) -> Mask:
        """Which of `rows` the user has not declared to be data."""
        return np.isin(rows, self._included, invert=True)

    def _leave_out(self, reason: Reason, rows: Integers) -> None:
        self.aside[reason] = rows[self._open(rows)]
        if len(rows):
            self.rows = np.delete(self.rows, np.searchsorted(self.rows, rows))
            self.columns = self._columns_of(self.rows)

    def _tell(self, key: str, rows: Integers, level: Level, cure: str) -> None:
        self.notes += about_rows(key, rows[self._open(rows)] + self._first, level, cure)
