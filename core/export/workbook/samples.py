"""x from y: the user's own readings and samples, and rows for more, each with its interval."""

import math

import numpy as np

from ...analysis.typed_in import INVERSE
from ...answers import Answers
from ...answers.inversion import Inverses, invert_at
from ...answers.questions import Origin
from ...base.display import in_full
from ...base.messages import Message, Translator
from ...fitting.fit import Fit
from ...formula import derivative
from ...sheets.cells import Area, Cell, Value
from . import newton
from .answer_cells import (
    DASH,
    MOST_LIVE,
    note_limits,
    reading_variance,
    result,
    row_count,
    typed,
    working_line,
)
from .book import Page, text_literal
from .live_fit import LiveFit

_MOST_ARGUMENTS = 255


def lay_out_samples(page: Page, fit: Fit, live: LiveFit | None, answers: Answers, t: Translator) -> None:
    problem, origins = fit.problem, answers.inverse_origins
    x, weight = problem.x[0], problem.weight_column
    if not (rows := row_count(live, len(origins))):
        return
    found = answers.inverses or invert_at(fit, np.empty(0))
    inputs: list[Value] = [Message("tables.sample"), problem.y.name, Message("tables.readings")]
    inputs += [weight.name] if weight else []
    percent = 100 * answers.questions.confidence
    bounds = (Message(key, percent=percent) for key in ("toolpak.lower", "toolpak.upper"))
    page.section(Message("workbook.invert" if live else "tables.inverses"), style="heading")
    page.line(*inputs, x.name, *bounds, Message("tables.note"), style="header")
    page.names[INVERSE] = Area(page.next_row, 0, rows, len(inputs))
    on_working = _start_working(live, found) if live else []

    for index in range(rows):
        cells = [Cell(None, style="input"), typed(problem.y, math.nan)]
        cells.append(Cell(float(answers.questions.readings), style="input"))
        values: list[Value] = [""] * 4
        if asked := index < len(found):
            cells = _sample_cells(fit, found, index, origins[index])
            values = [*(float(column[index]) for column in (found.x, *found.interval)), _note(found, index)]
        if weight:
            cells.append(typed(weight, found.weights[index] if asked else math.nan))
        formulas: list[str] | list[None] = [None] * 4
        if live and (index < MOST_LIVE or not asked):
            exported = (found.y[index], found.x[index]) if asked and np.isfinite(found.x[index]) else None
            formulas = _formulas(page, live, exported, on_working[index] if asked else [], t)
        results = (result(x, *pair) for pair in zip(values[:-1], formulas, strict=False))
        page.line(*cells, *results, Cell(values[-1], formulas[-1]))
    note_limits(page, len(found))
    if problem.model.family in ("polynomial", "formula"):
        page.note(Message("workbook.one_root"))


def _sample_cells(fit: Fit, found: Inverses, index: int, origin: Origin) -> list[Cell]:
    """Replicates stay in sight, as the arguments of their mean."""
    name = origin.name or (Message("workbook.from_row", row=origin.rows[0]) if origin.rows else None)
    mean = None
    if 1 < len(origin.readings) <= _MOST_ARGUMENTS:
        mean = f"AVERAGE({','.join(map(in_full, origin.readings))})"
    count = Cell(float(found.readings[index]), style="input")
    return [Cell(name, style="input"), typed(fit.problem.y, found.y[index], mean), count]


def _note(found: Inverses, index: int) -> Value:
    if math.isnan(found.x[index]):
        return Message("workbook.not_found")
    if found.outside[index]:
        return Message("tables.outside")
    return Message("tables.unbounded") if found.flat[index] else ""


def _start_working(live: LiveFit, found: Inverses) -> list[list[float]]:
    """Writes the working's header, and gives what each live row of it will hold."""
    titles = ("tables.slope", "workbook.curve_variance", "workbook.slope_variance")
    live.working.section(Message("workbook.newton"), *newton.step_titles(live), *map(Message, titles))
    y, curve, slope = found.y[:MOST_LIVE], live.fit.curve, live.fit.curve.slope()
    path = newton.step_values(live, newton.start_values(live, y, found.x[:MOST_LIVE]), y)
    root = path[-1:]
    columns = [*path, slope.mean_at(root), curve.spread(root) ** 2, slope.spread(root) ** 2]
    return [list(row) for row in zip(*columns, strict=True)]


def _formulas(
    page: Page, live: LiveFit, exported: tuple[float, float] | None, stored: list[float], t: Translator
) -> list[str]:
    """x, its two bounds and the note, for the page's next row."""
    start = Area(page.next_row, 0)
    y, readings = page.far(start.at(0, 1)), page.far(start.at(0, 2))
    steps = newton.step_formulas(live, newton.start_formula(live, y, exported), y)
    root = {"x": str(Area(live.working.next_row, len(steps)))}
    gradients = (live.gradient, [derivative(tree, "x") for tree in live.gradient])
    ends = [
        live.at(derivative(live.mean, "x"), root),
        *(live.variance_at(trees, root) for trees in gradients),
    ]
    *_, before, last, rate, variance, rate_variance = working_line(
        live.working, f"ISNUMBER({y})", steps + ends, stored
    )

    flat = f"IFERROR(ABS({rate})<={live.sums.half_width}*SQRT({rate_variance}),FALSE)"
    reading = reading_variance(live, {"x": last, "y": y}, start.at(0, 3), page)
    half = f"{live.sums.half_width}*SQRT({variance}+{reading}/MAX(1,{readings}))/ABS({rate})"
    results = [last, *(f"IF({flat},{DASH},{last}{sign}{half})" for sign in "-+")]
    outside, unbounded, not_found = (
        text_literal(t(key)) for key in ("tables.outside", "tables.unbounded", "workbook.not_found")
    )
    note = f'IF(OR({last}<MIN(data_x),{last}>MAX(data_x)),{outside},IF({flat},{unbounded},""))'
    settled = newton.settled_formula(before, last)
    choices = [*((formula, DASH) for formula in results), (note, not_found)]
    return [f'IF(ISNUMBER({y}),IF({settled},{formula},{otherwise}),"")' for formula, otherwise in choices]
