"""What the spelling of a column's cells was taken to mean, where another reader might take it otherwise."""

import math
from collections.abc import Iterator

from ..base.arrays import evenly_spaced
from ..base.messages import Message
from .data import Variable
from .posing import Problem

_CELLS_LOOKED_AT = 100


def convention_remarks(problem: Problem) -> list[Message]:
    columns: dict[str, list[str]] = {}
    for variable in problem.data.variables:
        for key in _conventions(variable):
            columns.setdefault(key, []).append(variable.name)
    return [Message(key, columns=names) for key, names in columns.items()]


def _conventions(variable: Variable) -> Iterator[str]:
    if variable.column is None:
        return
    reading, values = variable.column.sampled, variable.values
    if reading.dates and reading.dates.order == "mdy":
        yield "report.month_first"
    if reading.dates and reading.dates.order == "dmy":
        yield "report.day_first"
    if variable.kind != "number":
        return
    sample = evenly_spaced(len(values), _CELLS_LOOKED_AT).tolist()
    cells = [
        (variable.column.text(index), values[index]) for index in sample if not math.isnan(values[index])
    ]
    if reading.numbers.mark == "," and any("," in text for text, _ in cells):
        yield "report.decimal_comma"
    if any(text.endswith(("%", "％")) for text, _ in cells):
        yield "report.percent"
    if any(text.endswith((")", "）")) and value < 0 for text, value in cells):
        yield "report.brackets"
