"""Where a sheet's formulas find the data: at the user's own addresses, in a copy, or under names."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from ..problem.data import Variable
from ..problem.posing import Problem
from .cells import Area

EXCEL_ROWS = 1_048_576
WEIGHT = "#w"  # the weight column's name in trees, which no typed parameter can have

_REINTERPRETED = ("year_assumed", "past_midnight", "read_as_months")  # among the reader's notes
_TIME = r"\d+:\d\d(:\d\d(\.\d+)?)?"
_DATE = rf"(\d{{1,4}}[-/]\d\d?([-/]\d{{1,4}})?|\d{{4}}年\d\d?月(\d\d?日)?)([ T]{_TIME})?"
# What Excel takes for a value when it opens the file; the reader understands a good deal more.
_PLAIN_TO_EXCEL = {
    "number": r"[-+]?[$¥￥]?(\d[\d,.]*|[.,]\d+)([eE][-+]?\d+)?%?",
    "date": _DATE,
    "datetime": _DATE,
    "month": _DATE,
    "time": _TIME,
}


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
    table = problem.data.table
    return (
        table is not None
        and table.read_as.layout != "rows"
        and table.read_as.separator != " "
        and problem.rows[-1] - problem.rows[0] == problem.n - 1
        and all(_reads_alike(variable, problem) for variable in columns_of(problem).values())
    )


def _reads_alike(variable: Variable, problem: Problem) -> bool:
    """Whether the user's cells hold, for Excel, the numbers that were fitted."""
    column, pattern = variable.column, _PLAIN_TO_EXCEL.get(variable.kind)
    if column is None or pattern is None or any(note.code in _REINTERPRETED for note in column.notes):
        return False
    stored = column.stored_as_values  # SLOPE skips what a workbook keeps as text
    return bool((column.written_like(pattern) if stored is None else stored)[problem.used].all())
