"""A calibration's standards calculated back through the curve, with their recovery."""

import numpy as np

from ...answers.inversion import recoveries
from ...base.messages import Message
from ...fitting.fit import Fit
from ...sheets.cells import Area, Cell, Value
from . import newton
from .answer_cells import DASH, MOST_LIVE, result, working_line
from .book import Page
from .data_sheet import kind_of
from .live_fit import LiveFit

_SPARE_ROWS = 20


def standards_page(name: str, fit: Fit, live: LiveFit | None, status: Cell) -> Page:
    page, count = Page(name, guarded=True), min(fit.n, MOST_LIVE)
    x, y, room = fit.problem.x[0], fit.problem.y, count + (_SPARE_ROWS if live and fit.n <= MOST_LIVE else 0)
    page.line(Message("tables.recoveries"), style="title")
    page.status(status)
    page.start_arrays()
    page.note(Message("use.recovery"))
    page.note(Message("workbook.standards_room", room=room) if live else Message("workbook.exported"))
    titles = (x.name, y.name, Message("tables.back_calculated"), Message("tables.recovery"))
    page.section(Message("workbook.number"), *titles)
    known, readings = x.values[:count], y.values[:count]
    columns = (np.arange(1.0, count + 1), known, readings, *recoveries(fit, np.arange(count)))
    if live:
        live.working.section(Message("tables.recoveries"), *newton.step_titles(live))
    # From the known x, the steps come to the nearest root.
    path = newton.step_values(live, known, readings) if live else []
    for index in range(room):
        values: list[Value] = [float(column[index]) if index < count else "" for column in columns]
        stored = [step[index] for step in path if index < count]
        formulas = _formulas(page, live, index + 1, stored) if live else [None] * 5
        page.line(
            Cell(values[0], formulas[0]),
            Cell(values[1], formulas[1], kind=kind_of(x)),
            Cell(values[2], formulas[2], kind=kind_of(y)),
            result(x, values[3], formulas[3]),
            Cell(values[4], formulas[4], decimals=1),
        )
    return page


def _formulas(page: Page, live: LiveFit, place: int, stored: list[float]) -> list[str | None]:
    number, x, y, back = (page.far(Area(page.next_row, column)) for column in range(4))
    steps = newton.step_formulas(live, x, y)
    *_, before, last = working_line(live.working, f"ISNUMBER({number})", steps, stored)
    formulas = (
        f"INDEX(data_x,{number})",
        f"INDEX(data_y,{number})",
        f"IF({newton.settled_formula(before, last)},{last},{DASH})",
        f"100*{back}/{x}",
    )
    return [
        f'IF({place}>ROWS(data_y),"",{place})',
        *(f'IF({number}="","",{formula})' for formula in formulas),
    ]
