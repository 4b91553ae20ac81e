"""x from y: the user's own readings and samples, and rows for more, each with its interval."""

import math
from dataclasses import dataclass, replace

import numpy as np

from ...analysis.reading_lines import distinct_names
from ...analysis.typed_in import DILUTION, INVERSE
from ...answers import Answers
from ...answers.inversion import Inverses, invert_at
from ...answers.roots import unbroken_around
from ...answers.samples import Origin
from ...base.display import in_full
from ...base.messages import Message, Translator
from ...fitting.fit import Fit
from ...formula import derivative
from ...sheets.cells import Area, Cell, Value
from . import newton
from .answer_cells import (
    DASH,
    MOST_LISTED,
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

_MOST_ARGUMENTS = 255
_MARKS = ("above_range", "below_loq", "below_range")  # the first that holds is shown


def lay_out_samples(
    page: Page, fit: Fit, live: LiveFit | None, answers: Answers, loq: str | None, t: Translator
) -> None:
    """`loq` is the cell that holds the limit of quantitation."""
    problem, diluted = fit.problem, answers.questions.diluted
    found, origins = _rows_of(fit, answers)
    x, weight = problem.x[0], problem.weight_column
    if not (rows := row_count(live, len(origins))):
        return
    inputs: list[Value] = [Message("tables.sample"), problem.y.name, Message("tables.readings")]
    inputs += [weight.name] if weight else []
    percent = 100 * answers.questions.confidence
    bounds = [Message(key, percent=percent) for key in ("toolpak.lower", "toolpak.upper")]
    page.section(Message("workbook.invert" if live else "tables.inverses"), style="heading")
    factor_title = [Message("lab.dilution")] if diluted else []
    page.line(*inputs, *factor_title, x.name, *bounds, Message("tables.note"), style="header")
    top = page.next_row
    page.names[INVERSE] = Area(top, 0, rows, len(inputs))
    if diluted:
        page.names[DILUTION] = Area(top, len(inputs), rows)
    on_working = _start_working(live, found) if live else []
    weights = as_in_column(problem, found.weights, found.y)
    # Such a curve has no value below 0, so no interval goes there.
    floor = 0.0 if unbroken_around(fit.curve, x, np.array(x.extent[1:]))[0][0] == 0 else None

    for index in range(rows):
        cells = [Cell(None, style="input"), typed(problem.y, math.nan)]
        cells.append(Cell(float(answers.questions.readings), style="input"))
        values: list[Value] = [""] * 4
        factor = 1.0
        if asked := index < len(found):
            cells, factor = _sample_cells(fit, found, index, origins[index]), origins[index].dilutions[0]
            values = [factor * float(column[index]) for column in (found.x, *found.interval)]
            values.append(_note(found, index, origins[index]))
        if weight:
            cells.append(typed(weight, weights[index] if asked else math.nan))
        times = f"*{Area(page.next_row, len(cells))}" if diluted else ""
        cells += [Cell(factor, style="input")] if diluted else []
        formulas: list[str] | list[None] = [None] * 4
        if live and (index < MOST_LIVE or not asked):
            exported = (found.y[index], found.x[index]) if asked and np.isfinite(found.x[index]) else None
            stored = on_working[index] if asked else []
            formulas = _formulas(page, live, exported, stored, _Finish(times, floor, loq), t)
        results = (result(x, *pair) for pair in zip(values[:-1], formulas, strict=False))
        page.line(*cells, *results, Cell(values[-1], formulas[-1]))
    note_limits(page, len(found))
    if problem.model.family in ("polynomial", "formula"):
        page.note(Message("workbook.one_root"))
    if diluted and len(origins) > len(answers.inverse_origins) and len(origins) <= MOST_LISTED:
        page.section(Message("lab.sample_means"), style="heading")
        page.line(Message("tables.sample"), x.name, Message("lab.cv"), *bounds, style="header")
        _means(page, fit, answers, Area(top, len(inputs) + 1))


@dataclass(frozen=True)
class _Finish:
    """What becomes of a root on its way to the page."""

    times: str
    floor: float | None
    loq: str | None


def _rows_of(fit: Fit, answers: Answers) -> tuple[Inverses, list[Origin]]:
    """A row for each sample; with dilutions, for each reading, since each is multiplied before the mean."""
    names = distinct_names(answers.inverse_origins)
    origins = [replace(o, name=name) for o, name in zip(answers.inverse_origins, names, strict=True)]
    if answers.each_reading is None or not answers.questions.diluted:
        return answers.inverses or invert_at(fit, np.empty(0)), origins
    found, marks = answers.each_reading
    each = ((origin, factor) for origin in origins for factor in origin.dilutions)
    return found, [
        replace(origin, readings=(), dilutions=(factor,), marks=own)
        for (origin, factor), own in zip(each, marks, strict=True)
    ]


def _means(page: Page, fit: Fit, answers: Answers, first: Area) -> None:
    """`first` is the first reading's result."""
    found, row, x = answers.inverses, first.row, fit.problem.x[0]
    assert found is not None
    origins = answers.inverse_origins
    for index, (origin, name) in enumerate(zip(origins, distinct_names(origins), strict=True)):
        cells = Area(row, first.column, len(origin.readings))
        row += cells.height
        note = Message("lab.interval_exported")
        if origin.marks:
            note = Message("lab.marks_exported", marks=[Message(f"lab.{mark}") for mark in origin.marks])
        page.line(
            name or None,
            result(x, float(found.x[index]), f"AVERAGE({cells})"),
            Cell(origin.cv, f"100*STDEV({cells})/ABS(AVERAGE({cells}))", decimals=1),
            *(result(x, float(end[index]), None) for end in found.interval),
            Cell(note, style="aside"),
        )


def _sample_cells(fit: Fit, found: Inverses, index: int, origin: Origin) -> list[Cell]:
    """Replicates stay in sight, as the arguments of their mean."""
    name = origin.name or (Message("workbook.from_row", row=origin.rows[0]) if origin.rows else None)
    mean = None
    if 1 < len(origin.readings) <= _MOST_ARGUMENTS:
        mean = f"AVERAGE({','.join(map(in_full, origin.readings))})"
    count = Cell(float(found.readings[index]), style="input")
    return [Cell(name, style="input"), typed(fit.problem.y, found.y[index], mean), count]


def _note(found: Inverses, index: int, origin: Origin) -> Value:
    if math.isnan(found.x[index]):
        return Message("workbook.not_found")
    if mark := next((mark for mark in _MARKS if mark in origin.marks), None):
        return Message(f"lab.{mark}")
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
    page: Page,
    live: LiveFit,
    exported: tuple[float, float] | None,
    stored: list[float],
    finish: _Finish,
    t: Translator,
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
    low = f"{last}-{half}" if finish.floor is None else f"MAX({in_full(finish.floor)},{last}-{half})"
    results = [
        last + finish.times,
        *(f"IF({flat},{DASH},({end}){finish.times})" for end in (low, f"{last}+{half}")),
    ]
    not_found, note = (
        text_literal(t("workbook.not_found")),
        f'IF({flat},{text_literal(t("tables.unbounded"))},"")',
    )
    tests = (
        f"{last}>MAX(data_x)",
        finish.loq and f"AND(ISNUMBER({finish.loq}),{last}<{finish.loq})",
        f"{last}<MIN(data_x)",
    )
    for mark, test in reversed([*zip(_MARKS, tests, strict=True)]):
        note = f"IF({test},{text_literal(t(f'lab.{mark}'))},{note})" if test else note
    settled = newton.settled_formula(before, last)
    choices = [*((formula, DASH) for formula in results), (note, not_found)]
    return [f'IF(ISNUMBER({y}),IF({settled},{formula},{otherwise}),"")' for formula, otherwise in choices]
