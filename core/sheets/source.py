"""Where a sheet's formulas find the data: at the user's own addresses, in a copy, or under names."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from ..base.tabular import Tabular
from ..problem.conversions import holds_its_values
from ..problem.data import Variable
from ..problem.model import WEIGHT
from ..problem.posing import Problem
from .cells import Area

EXCEL_ROWS = 1_048_576


@dataclass(frozen=True)
class Source:
    ranges: Mapping[str, str]  # by each column's name in trees
    all_x: str | None  # the x columns as one range, where they stand side by side in order
    top: int  # the first cell that is free for the working
    left: int
    # Where the data stand on the sheet itself. In the workbook they have a sheet of their own.
    areas: Mapping[str, Area] = field(default_factory=dict)
    own: bool = False  # those are the addresses in the user's file

    @property
    def beside(self) -> bool:
        return bool(self.areas)


def columns_of(problem: Problem) -> dict[str, Variable]:
    """The columns that a sheet needs, by their names in trees."""
    return problem.variables | ({} if problem.weight_column is None else {WEIGHT: problem.weight_column})


def source_on_sheet(problem: Problem) -> Source:
    """The user's own ranges if formulas on them would give this fit, else a clean copy at A1."""
    variables, table = columns_of(problem), problem.data.table
    own = _usable_in_place(problem)
    if own and table is not None:
        first, left = int(problem.rows[0]) - 1, max(column.position for column in table.columns) + 1
        positions = [variable.column.position for variable in variables.values() if variable.column]
    else:
        first, left, positions = 1, len(variables), list(range(len(variables)))
    areas = {symbol: Area(first, at, problem.n) for symbol, at in zip(variables, positions, strict=True)}
    count = len(problem.x)
    in_order = positions[:count] == list(range(positions[0], positions[0] + count))
    all_x = str(Area(first, positions[0], problem.n, count)) if in_order else None
    ranges = {symbol: str(area) for symbol, area in areas.items()}
    return Source(ranges, all_x, max(first - 1, 0), left, areas, own)


def _usable_in_place(problem: Problem) -> bool:
    table, columns = problem.data.table, [variable.column for variable in columns_of(problem).values()]
    return (
        table is not None
        and table.read_as.layout != "rows"
        and table.read_as.separator != " "
        and not table.edits
        and bool((np.diff(problem.rows) == 1).all())
        and not any(x.category for x in problem.x)
        and all(column and holds_its_values(table, column, problem.used) for column in columns)
    )


def cleaned_copy(problem: Problem) -> Tabular:
    """The rows used, to be pasted at A1. Dates are serial numbers, which every Excel reads alike."""
    variables = columns_of(problem).values()
    rows = np.column_stack([variable.values for variable in variables]).tolist()
    return Tabular([variable.name for variable in variables], rows)
