"""From a table as it was read to the columns to fit."""

from contextlib import suppress
from dataclasses import replace

from ..base.errors import InputError
from ..base.notices import Notice
from ..problem.calculated import calculated_in, with_calculated
from ..problem.data import Data
from ..problem.editing import edited
from ..problem.filtering import Condition
from ..problem.headers import with_controls
from ..reading import Table
from .choices import Analysis
from .columns import chosen


def prepared(table: Table, analysis: Analysis) -> Table:
    """With all that the analysis does to its cells. A table that is prepared already stays as it is."""
    if table.edits != analysis.edits:
        table = edited(table, analysis.edits)
    return table if calculated_in(table) else with_calculated(table, analysis.calculated)


def columns_of(table: Table, analysis: Analysis) -> Data:
    data = _filtered(chosen(table, analysis), table, analysis)
    return data if analysis.fit_controls else with_controls(data)


def with_guesses(analysis: Analysis, table: Table) -> Analysis:
    """With x and y as a run takes them, or as it would for a plain line if the model is at fault."""
    for attempt in (analysis, Analysis(x=analysis.x, against_order=analysis.against_order, y=analysis.y)):
        with suppress(InputError):
            return analysis.naming(columns_of(table, attempt))
    return analysis


def _filtered(data: Data, table: Table, analysis: Analysis) -> Data:
    if not analysis.where:
        return data
    remark = Notice("rows.where", level="remark", conditions=analysis.where)
    conditions = tuple(Condition(text, table) for text in analysis.where)
    return replace(data, conditions=conditions, notes=(*data.notes, remark))
