"""A calibration's standards calculated back through the curve, with their recovery."""

import numpy as np

from ...answers.inversion import recoveries
from ...base.messages import Message
from ...fitting.fit import Fit
from ...sheets.cells import Area, Cell, Value
from . import newton
from .answer_cells import MOST_LIVE, result
from .book import Page
from .data_sheet import kind_of
from .live_fit import LiveFit

_SPARE_ROWS = 20


def lay_out_standards(page: Page, fit: Fit, live: LiveFit | None) -> list[str]:
    """Gives the ranges of the known and the back-calculated x, where those are live and complete."""
    x, y, count = fit.problem.x[0], fit.problem.y, min(fit.n, MOST_LIVE)
    room = count + (_SPARE_ROWS if live and fit.n <= MOST_LIVE else 0)
    page.note(Message("workbook.standards_room", room=room) if live else Message("workbook.exported"))
    titles = (x.name, y.name, Message("tables.back_calculated"), Message("tables.recovery"))
    page.line(Message("workbook.number"), *titles, style="header")
    top = page.next_row
    known, readings = x.values[:count], y.values[:count]
    columns = (np.arange(1.0, count + 1), known, readings, *recoveries(fit, np.arange(count)))
    if live:
        live.working.section(Message("tables.recoveries"), *newton.step_titles(live))
    for index in range(room):
        values: list[Value] = [float(column[index]) if index < count else "" for column in columns]
        now = (known[index], readings[index]) if index < count else None
        formulas = _formulas(page, live, index + 1, now) if live else [None] * 5
        page.line(
            Cell(values[0], formulas[0]),
            Cell(values[1], formulas[1], kind=kind_of(x)),
            Cell(values[2], formulas[2], kind=kind_of(y)),
            result(x, values[3], formulas[3]),
            Cell(values[4], formulas[4], decimals=1),
        )
    return [page.far(Area(top, at, room)) for at in (1, 3)] if live and count == fit.n else []


def _formulas(page: Page, live: LiveFit, place: int, now: tuple[float, float] | None) -> list[str | None]:
    number, x, y, back = (page.far(Area(page.next_row, column)) for column in range(4))
    formulas = (
        f"INDEX({live.x},{number})",
        f"INDEX({live.y},{number})",
        newton.root_formula(live, x, y, now),
        f"100*{back}/{x}",
    )
    return [
        f'IF({place}>ROWS({live.y}),"",{place})',
        *(f'IF({number}="","",{formula})' for formula in formulas),
    ]
