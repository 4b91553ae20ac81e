"""Formulas that find where the data end, and whether they have changed since the export."""

import math

import numpy as np

from ...base.display import in_full
from ...base.messages import Message, Translator
from ...problem.model import WEIGHT
from ...problem.posing import Problem
from ...sheets.cells import Area, Cell
from .book import Page, text_literal
from .data_sheet import DataSheet


def data_state(working: Page, data: DataSheet, t: Translator) -> tuple[str, Cell]:
    """The address of the data's last row number, and a cell that says in words what state they are in."""
    count = data.problem.n
    working.line(working.name, style="title")
    working.note(Message("workbook.working_hint"))
    checksums = [
        title
        for n in (1, 2)
        for title in (Message("workbook.checksum", number=n), Message("workbook.exported"))
    ]
    titles = (Message("workbook.last_row"), Message("workbook.count"), *checksums)
    working.section(Message("workbook.data"), *titles, Message("workbook.changed_column"))
    top = working.next_row
    rows = np.arange(2.0, count + 2)
    waves = {"SIN": np.sin(rows), "COS": np.cos(rows)}
    for symbol in data.variables:
        _column_line(working, data, symbol, waves)
    ends, filled, changes = (str(Area(top, column, len(data.variables))) for column in (1, 2, 7))

    # A row that is still being typed does not count yet.
    last = working.formula(Message("workbook.last_row"), f"MIN({ends})", count + 1.0)
    counts = (f"COUNT({data.span(symbol, symbol, last)})" for symbol in data.variables)
    # Excel takes a blank for 0 in some formulas and skips it in others, so none is given a faulty row.
    faults = {"workbook.gap": f"MIN({','.join(counts)})<{last}-1"}
    for key, symbol in _positive_columns(data.problem).items():
        faults[key] = f"MIN({data.span(symbol, symbol, last)})<=0"
    if squared := _squared_in_weights(data.problem):
        faults["workbook.bad_weight"] = f"COUNTIF({data.span(squared, squared, last)},0)>0"
    formula = f"IF(OR({','.join(faults.values())}),NA(),{last})"
    used = working.formula(Message("workbook.last_row_used"), formula, count + 1.0)

    tests = faults | {
        "workbook.unfinished": f"MAX({ends},{filled})>{last}",
        # This range moves as the charts' does when rows are inserted or deleted.
        "workbook.outgrown": f"COUNT({data.charted(next(iter(data.variables)))})<{last}-1",
        "workbook.changed": f"OR({last}<>{count + 1},COUNTIF({changes},0)<ROWS({changes}))",
    }
    states = [*tests, "workbook.unchanged"]
    branches = "".join(f"IF({test},{number}," for number, test in enumerate(tests.values(), 1))
    formula = f"{branches}{len(states)}{')' * len(tests)}"
    state = working.formula(Message("workbook.state"), formula, float(len(states)))
    working.start_arrays()
    words = ",".join(text_literal(t(key)) for key in states)
    return used, Cell(Message(states[-1]), f"CHOOSE(IF(ISNUMBER({state}),{state},1),{words})", "status")


def _positive_columns(problem: Problem) -> dict[str, str]:
    """The columns that must stay above 0, by the message that says why."""
    model, columns = problem.model, {}
    if model.logarithmic:
        columns["workbook.y_not_positive"] = "y"
    if model.family in ("log", "power"):
        columns["workbook.x_not_positive"] = "x"
    if problem.weight_column is not None:
        columns["workbook.bad_weight"] = WEIGHT
    elif model.weight_rule in ("1/x", "1/y"):
        columns["workbook.bad_weight"] = model.weight_rule[2]
    return columns


def _squared_in_weights(problem: Problem) -> str | None:
    return {"1/x^2": "x", "1/y^2": "y"}.get(problem.model.weight_rule or "")


def _column_line(working: Page, data: DataSheet, symbol: str, waves: dict[str, np.ndarray]) -> None:
    """Weighted by the sine and by the cosine of its row, no value can change without moving a sum."""
    variable, name, whole = data.variables[symbol], data.source.ranges[symbol], data.whole_column(symbol)
    count, scale = len(variable.values), float(f"{max(map(abs, variable.extent)) or 1:.0e}")
    # Room for the order of summing, and for a program that saves only 15 digits.
    tolerance = f"{2e-14 * math.sqrt(count) + 1e-15 * count:.0E}"
    cells, tests = [], []
    for index, (function, wave) in enumerate(waves.items()):
        total, now = float((variable.values / scale) @ wave), Area(working.next_row, 3 + 2 * index)
        cells += [Cell(total, f"SUMPRODUCT({name}/{in_full(scale)},{function}(ROW({name})))"), Cell(total)]
        tests.append(f"ABS({now}-{now.at(0, 1)})>{tolerance}")
    working.line(
        variable.name,
        Cell(count + 1.0, f"MATCH(9.9E+307,{whole})"),
        Cell(count + 1.0, f"COUNTA({whole})"),
        *cells,
        Cell(0.0, f"IF(OR({','.join(tests)}),1,0)"),
    )
