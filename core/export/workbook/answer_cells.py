"""What the blocks of answers share: how many rows are live, and the look of their cells."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Protocol

import numpy as np

from ...base.arrays import Floats
from ...base.display import UNDEFINED
from ...base.messages import Message
from ...formula import Name, to_excel
from ...problem.data import Variable
from ...problem.model import WEIGHT
from ...problem.posing import Problem
from ...sheets.cells import Area, Cell, Value
from .book import Page, text_literal
from .data_sheet import kind_of
from .live_fit import LiveFit

MOST_LIVE, MOST_LISTED = 1000, 50_000
SPARE_ROWS = 4
DASH = text_literal(UNDEFINED)


def note_limits(page: Page, count: int) -> None:
    """Below a block of `count` answers."""
    if count > MOST_LIVE:
        page.note(Message("workbook.first_are_live", count=MOST_LIVE))
    if count > MOST_LISTED:
        page.note(Message("workbook.more_answers", count=count - MOST_LISTED))


def row_count(live: LiveFit | None, count: int) -> int:
    """With empty rows to type in, where those can be live."""
    return min(count, MOST_LISTED) + (SPARE_ROWS if live and count <= MOST_LIVE else 0)


def working_line(working: Page, wanted: str, formulas: Sequence[str], values: Sequence[float]) -> list[str]:
    """`values` are none for a row that is empty so far. Gives the cells' addresses."""
    stored = values or [math.nan] * len(formulas)
    pairs = zip(stored, formulas, strict=True)
    first = working.line(
        None, *(Cell(float(value), f"IF({wanted},{formula},{DASH})") for value, formula in pairs)
    )
    return [working.far(first.at(0, column)) for column in range(len(formulas))]


def reading_variance(live: LiveFit, point: dict[str, str], typed_weight: Area, page: Page) -> str:
    """Of one new reading, in units of σ²."""
    problem = live.problem
    if problem.weights is None:
        return "1"
    weight = to_excel(problem.weight_tree or Name(WEIGHT), point | {WEIGHT: page.far(typed_weight)})
    return f"IF({weight}>0,1/({weight}),NA())"


def as_in_column(problem: Problem, weights: Floats, y: Floats) -> Floats:
    """New points' weights as the weight column would hold them, which may be as σ."""
    if not problem.model.sigma:
        return weights
    return np.asarray((y if problem.model.logarithmic else 1) / np.sqrt(weights))


def typed(variable: Variable, value: float, formula: str | None = None) -> Cell:
    """A yellow cell, which is empty for NaN."""
    return Cell(None if math.isnan(value) else float(value), formula, "input", kind=kind_of(variable))


class Links(Protocol):
    """For a workbook whose Data sheet holds the unknowns and QC rows too."""

    def mean(self, column: str, rows: Sequence[int], nth: int | None = None) -> str | None:
        """Of a column's cells for these rows of the user's file, or of their `nth` reading alone."""

    def count(self, rows: Sequence[int]) -> str | None: ...


def linked(cell: Cell, formula: str | None) -> Cell:
    """What is read from the Data sheet is not there to be typed over."""
    return replace(cell, formula=formula, style="plain") if formula else cell


def result(variable: Variable, value: Value, formula: str | None) -> Cell:
    """Shown to about five digits of the column's range."""
    (low, high), kind = variable.extent, kind_of(variable)
    decimals = None
    if high - low > 1e-4 and max(-low, high) < 1e10:
        decimals = max(0, 4 - math.floor(math.log10(high - low)))
    # Bounds on a month are days within it.
    return Cell(value, formula, kind="date" if kind == "month" else kind, decimals=decimals)
