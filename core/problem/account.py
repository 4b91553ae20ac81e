"""Which rows were used, and why each of the others was not."""

import math
from collections.abc import Iterator
from heapq import merge
from typing import NamedTuple

import numpy as np

from ..base.arrays import Mask
from ..base.display import shown
from ..base.messages import Message
from .data import Data, Variable
from .filtering import Condition
from .posing import Problem


class Skipped(NamedTuple):
    row: int  # as the user's file numbers it
    text: str
    reason: Message


def left_out_count(problem: Problem) -> int:
    table = problem.data.table
    return len(problem.used) - problem.n - _answered_count(problem) + (len(table.set_aside) if table else 0)


def summary(problem: Problem) -> Message:
    count, answered = left_out_count(problem), _answered_count(problem)
    rows = Message("fit.rows_left_out" if count else "fit.rows_used", used=problem.n, left_out=count)
    return Message("fit.rows_answered", rows=rows, count=answered) if answered else rows


def left_out_rows(problem: Problem) -> Iterator[Skipped]:
    """Those that were neither fitted nor answered. An unknown sample is a result, not a row left out."""
    unanswered = ~problem.used
    unanswered[np.concatenate([*problem.asking, problem.controls])] = False
    return _listed(problem, unanswered)


def skipped_rows(problem: Problem) -> Iterator[Skipped]:
    """All that were not fitted, titles and blank rows too."""
    table = problem.data.table
    around = (Skipped(row.row, row.text, row.reason) for row in (table.passed_over if table else ()))
    return merge(around, _listed(problem, ~problem.used), key=lambda skipped: skipped.row)


def _answered_count(problem: Problem) -> int:
    return sum(map(len, problem.asking)) + len(problem.controls)


def _listed(problem: Problem, unused: Mask) -> Iterator[Skipped]:
    """In the file's order, and lazily: a view may want only the first few of a million."""
    table = problem.data.table
    set_aside = (Skipped(row.row, row.text, row.reason) for row in (table.set_aside if table else ()))
    return merge(set_aside, _data_rows(problem, unused), key=lambda skipped: skipped.row)


def _data_rows(problem: Problem, unused: Mask) -> Iterator[Skipped]:
    data, by_user = problem.data, Message("fit.left_out_by_user")
    controls = set(problem.controls.tolist())
    # One cell's text has one reason, however often it recurs.
    reasons: dict[tuple[Variable, str], Message] = {}
    for index in np.flatnonzero(unused).tolist():
        reason = Message("lab.control_row") if index in controls else by_user
        gap = _gap(data, index)
        if failed := _failed(data, index, gap):
            reason = failed.reason
        elif gap:
            cell = gap, gap.column.text(index) if gap.column else ""
            reason = reasons.get(cell) or reasons.setdefault(cell, gap.gap_reason(index))
        if data.table is not None:
            text = data.table.row_text(index)
        else:
            text = ", ".join(shown(variable.values[index], variable.kind) for variable in data.variables)
        yield Skipped(int(data.rows[index]), text, reason)


def reason_not_fitted(data: Data, index: int) -> Message | None:
    """For a row that the user did not leave out by its number."""
    gap = _gap(data, index)
    if failed := _failed(data, index, gap):
        return failed.reason
    if gap:
        return gap.gap_reason(index)
    return Message("lab.control_row") if data.controls is not None and data.controls[index] else None


def _failed(data: Data, index: int, gap: Variable | None) -> Condition | None:
    """A gap in x or y is the better reason, where a condition on those fails for it."""
    for condition in data.conditions:
        if not condition.holds(data.rows[index]) and not (gap and gap.name in condition.names):
            return condition
    return None


def _gap(data: Data, index: int) -> Variable | None:
    return next((variable for variable in data.variables if math.isnan(variable.values[index])), None)
