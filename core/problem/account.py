"""Which rows were used, and why each of the others was not."""

import math
from collections.abc import Iterator
from heapq import merge
from typing import NamedTuple

import numpy as np

from ..base.display import shown
from ..base.messages import Message
from .data import Variable
from .posing import Problem


class Skipped(NamedTuple):
    row: int  # as the user's file numbers it
    text: str
    reason: Message


def skipped_count(problem: Problem) -> int:
    table = problem.data.table
    return len(problem.used) - problem.n + (len(table.set_aside) if table else 0)


def summary(problem: Problem) -> Message:
    count = skipped_count(problem)
    return Message("fit.rows_left_out" if count else "fit.rows_used", used=problem.n, left_out=count)


def skipped_rows(problem: Problem) -> Iterator[Skipped]:
    """In the file's order, and lazily: a view may want only the first few of a million."""
    table = problem.data.table
    set_aside = (Skipped(row.row, row.text, row.reason) for row in (table.set_aside if table else ()))
    return merge(set_aside, _unused_data_rows(problem), key=lambda skipped: skipped.row)


def _unused_data_rows(problem: Problem) -> Iterator[Skipped]:
    data, by_user = problem.data, Message("fit.left_out_by_user")
    reasons: dict[
        tuple[Variable, str], Message
    ] = {}  # one cell's text has one reason, however often it recurs
    for index in np.flatnonzero(~problem.used).tolist():
        reason = by_user
        if gap := next((variable for variable in data.variables if math.isnan(variable.values[index])), None):
            cell = gap, gap.column.text(index) if gap.column else ""
            reason = reasons.get(cell) or reasons.setdefault(cell, gap.gap_reason(index))
        if data.table is not None:
            text = data.table.row_text(index)
        else:
            text = ", ".join(shown(variable.values[index], variable.kind) for variable in data.variables)
        yield Skipped(int(data.rows[index]), text, reason)
