"""From a table as it was read to the columns to fit."""

from ..problem.choosing import choose
from ..problem.data import Data
from ..reading import Table
from ..reading.editing import edited
from .choices import Analysis


def prepared(table: Table, analysis: Analysis) -> Table:
    """With all that the analysis does to its cells. A table that is prepared already stays as it is."""
    return table if table.edits == analysis.edits else edited(table, analysis.edits)


def columns_of(table: Table, analysis: Analysis) -> Data:
    x = () if analysis.against_order else analysis.x or None
    return choose(table, x, analysis.y, analysis.weight_column, analysis.checked_model().x_count)
