"""y from x: the user's own points and rows for more, each with its intervals."""

import math
from dataclasses import replace

from ...analysis.typed_in import PREDICT, PREDICT_NAMES
from ...answers import Answers
from ...base.messages import Message, Translator
from ...fitting.fit import Fit
from ...problem.model import x_symbols
from ...sheets.cells import Area, Cell, Value
from .answer_cells import (
    MOST_LIVE,
    as_in_column,
    note_limits,
    reading_variance,
    result,
    row_count,
    typed,
    working_line,
)
from .book import Page, text_literal
from .live_fit import LiveFit

_BOUNDS = ("tables.ci_low", "tables.ci_high", "tables.pi_low", "tables.pi_high")


def lay_out_predictions(page: Page, fit: Fit, live: LiveFit | None, answers: Answers, t: Translator) -> None:
    problem, found, origins = fit.problem, answers.predictions, answers.prediction_origins
    if not (rows := row_count(live, len(found))):
        return
    variables, inputs = list(problem.x), list(found.x)
    if problem.weight_column is not None:
        variables.append(problem.weight_column)
        inputs.append(as_in_column(problem, found.weights, found.y))
    named = any(origin.name for origin in origins)
    page.section(Message("workbook.predict" if live else "tables.predictions"), style="heading")
    page.line(
        *([Message("tables.sample")] if named else []),
        *(variable.name for variable in variables),
        Message("tables.predicted", y=problem.y.name),
        *(Message(key, percent=100 * answers.questions.confidence) for key in _BOUNDS),
        Message("tables.note"),
        style="header",
    )
    page.names[PREDICT] = Area(page.next_row, int(named), rows, len(variables))
    if named:
        page.names[PREDICT_NAMES] = Area(page.next_row, 0, rows)
    if live:
        scale = "ln y" if fit.curve.logarithmic else "y"
        live.working.section(Message("workbook.points"), scale, Message("workbook.curve_variance"))
    on_working = fit.curve.mean_at(found.x), fit.curve.spread(found.x) ** 2

    for index in range(rows):
        values: list[Value] = [""] * 6
        if asked := index < len(found):
            values = [float(column[index]) for column in (found.y, *found.ci, *found.pi)]
            values.append(Message("tables.outside") if found.outside[index] else "")
        formulas: list[str] | list[None] = [None] * 6
        if live and (index < MOST_LIVE or not asked):
            stored = [column[index] for column in on_working if asked]
            formulas = _formulas(page, live, Area(page.next_row, int(named)), len(variables), stored, t)
        page.line(
            *([Cell(origins[index].name if asked else None, style="input")] if named else []),
            *(
                typed(v, column[index] if asked else math.nan)
                for v, column in zip(variables, inputs, strict=True)
            ),
            *(result(problem.y, *pair) for pair in zip(values[:-1], formulas, strict=False)),
            Cell(values[-1], formulas[-1]),
        )
    note_limits(page, len(found))


def _formulas(
    page: Page, live: LiveFit, start: Area, width: int, stored: list[float], t: Translator
) -> list[str]:
    """y, its four bounds and the note, for the `width` yellow cells from `start` on."""
    symbols, ranges = x_symbols(len(live.problem.x)), live.ranges
    cells = {symbol: page.far(start.at(0, at)) for at, symbol in enumerate(symbols)}
    complete = f"COUNT({page.far(replace(start, width=len(symbols)))})={len(symbols)}"
    working = (live.at(live.mean, cells), live.variance_at(cells))
    mean, variance = working_line(live.working, complete, working, stored)

    point = cells | {"y": page.far(start.at(0, width))}
    reading = reading_variance(live, point, start.at(0, len(symbols)), page)
    halves = [f"{live.sums.half_width}*SQRT({spread})" for spread in (variance, f"{variance}+{reading}")]
    results = map(live.on_y_scale, [mean, *(f"{mean}{sign}{half}" for half in halves for sign in "-+")])
    beyond = "+".join(f"({cells[s]}<MIN({ranges[s]}))+({cells[s]}>MAX({ranges[s]}))" for s in symbols)
    note = f'IF({beyond}>0,{text_literal(t("tables.outside"))},"")'
    return [f'IF({complete},{formula},"")' for formula in (*results, note)]
