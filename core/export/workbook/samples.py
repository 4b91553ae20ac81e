"""x from y: the user's own readings and samples, and rows for more, each with its interval."""

import math
from dataclasses import dataclass, replace

import numpy as np

from ...analysis.reading_lines import distinct_names
from ...analysis.results import Results
from ...analysis.typed_in import DILUTION, INVERSE
from ...answers import Answers
from ...answers.inversion import Inverses, invert_at
from ...answers.roots import unbroken_around
from ...answers.samples import Origin
from ...base.arrays import Floats
from ...base.display import in_full
from ...base.messages import Message, Translator
from ...fitting.curve import values_at
from ...fitting.fit import Fit
from ...formula import derivative
from ...sheets.cells import Area, Cell, Value
from . import newton
from .answer_cells import (
    DASH,
    MOST_LISTED,
    MOST_LIVE,
    Links,
    as_in_column,
    linked,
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
    page: Page,
    results: Results,
    live: LiveFit | None,
    loq: str | None,
    t: Translator,
    links: Links | None = None,
) -> None:
    """`loq` is the cell that holds the limit of quantitation."""
    fit, problem, answers = results.fit, results.problem, results.answers
    diluted, (found, origins) = answers.questions.diluted, _rows_of(fit, answers)
    x, weight = problem.x[0], problem.weight_column
    if not (rows := row_count(live, len(origins))):
        return
    inputs: list[Value] = [Message("tables.sample"), problem.y.name, Message("tables.readings")]
    inputs += [weight.name] if weight else []
    percent = 100 * answers.questions.confidence
    bounds = [Message(key, percent=percent) for key in ("toolpak.lower", "toolpak.upper")]
    if links is None:
        page.section(Message("workbook.invert" if live else "tables.inverses"), style="heading")
    scatters = x.kind == "number" and any(len(origin.readings) > 1 for origin in origins)
    few = live is not None and sum(len(origin.readings) for origin in origins) <= MOST_LIVE
    cv_title = [Message("lab.cv" if few else "lab.cv_exported")] if scatters else []
    factor_title = [Message("lab.dilution")] if diluted else []
    page.line(*inputs, *factor_title, x.name, *bounds, Message("tables.note"), *cv_title, style="header")
    top = page.next_row
    page.names[INVERSE] = Area(top, 0, rows, len(inputs))
    if diluted:
        page.names[DILUTION] = Area(top, len(inputs), rows)
    roots = found.x / [origin.dilutions[0] for origin in origins]
    scattered = {
        index: _scatter(origin, live if few else None, page.far(Area(top + index, 1)), links)
        for index, origin in enumerate(origins[:rows])
        if scatters and len(origin.readings) > 1
    }
    on_working = _start_working(live, found.y, roots) if live else []
    weights = as_in_column(problem, found.weights, found.y)
    # Such a curve has no value below 0, so no interval goes there.
    floor = 0.0 if unbroken_around(fit.curve, x, np.array(x.extent[1:]))[0][0] == 0 else None

    for index in range(rows):
        cells = [Cell(None, style="input"), typed(problem.y, math.nan)]
        cells.append(Cell(float(answers.questions.readings), style="input"))
        values: list[Value] = [""] * 4
        factor, scatter = Cell(1.0, style="input"), []
        if asked := index < len(found):
            origin = origins[index]
            cells = _sample_cells(fit, found, index, origin, links)
            factor = linked(
                replace(factor, value=origin.dilutions[0]),
                links.mean("dilution", origin.rows) if links else None,
            )
            values = [float(column[index]) for column in (found.x, *found.interval)]
            values.append(_note(found, index, origin))
            scatter = scattered.get(index, [])
        if weight:
            cells.append(typed(weight, weights[index] if asked else math.nan))
        times = f"*{Area(page.next_row, len(cells))}" if diluted else ""
        cells += [factor] if diluted else []
        formulas: list[str] | list[None] = [None] * 4
        if live and (index < MOST_LIVE or not asked):
            exported = (found.y[index], roots[index]) if asked and np.isfinite(roots[index]) else None
            stored = on_working[index] if asked else []
            formulas = _formulas(page, live, exported, stored, _Finish(times, floor, loq), t)
        answered = (result(x, *pair) for pair in zip(values[:-1], formulas, strict=False))
        page.line(*cells, *answered, Cell(values[-1], formulas[-1]), *scatter)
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
    """A row for each sample at each of its dilutions."""
    samples, names = answers.inverse_origins, distinct_names(answers.inverse_origins)
    found, origins = answers.portions or (answers.inverses or invert_at(fit, np.empty(0)), samples)
    each = (name for sample, name in zip(samples, names, strict=True) for _ in set(sample.dilutions))
    return found, [replace(origin, name=name) for origin, name in zip(origins, each, strict=True)]


def _means(page: Page, fit: Fit, answers: Answers, first: Area) -> None:
    """`first` is the first row's result."""
    found, row, x = answers.inverses, first.row, fit.problem.x[0]
    assert found is not None
    origins = answers.inverse_origins
    for index, (origin, name) in enumerate(zip(origins, distinct_names(origins), strict=True)):
        columns = (first.column, first.column + 3, 2)
        cells, notes, counts = (Area(row, column, len(set(origin.dilutions))) for column in columns)
        row += cells.height
        if cells.height == 1:
            continue
        # Those without a note are in range. If there are none, all that have an x are taken.
        plain = f'ISNUMBER({cells})*(TRIM({notes})="")'
        taken = f"({plain}+ISNUMBER({cells})*(SUM({plain})=0))"
        mean = f"SUM(IF({taken},{cells}*{counts}))/SUM({taken}*{counts})"
        each = f"IF({taken},{cells})"
        cv = f"100*STDEV({each})/ABS(AVERAGE({each}))" if cells.height == len(origin.readings) else None
        note = Message("lab.interval_exported" if cv else "lab.cv_and_interval_exported")
        if origin.marks:
            note = Message("lab.marks_exported", marks=[Message(f"lab.{mark}") for mark in origin.marks])
        page.line(
            name or None,
            result(x, float(found.x[index]), mean),
            Cell(origin.cv, cv, decimals=1),
            *(result(x, float(end[index]), None) for end in found.interval),
            Cell(note, style="aside"),
        )


def _sample_cells(fit: Fit, found: Inverses, index: int, origin: Origin, links: Links | None) -> list[Cell]:
    """Replicates stay in sight, as the arguments of their mean."""
    name = origin.name or (Message("workbook.from_row", row=origin.rows[0]) if origin.rows else None)
    mean, several = None, len(origin.readings) > 1
    if several and len(origin.readings) <= _MOST_ARGUMENTS:
        mean = f"AVERAGE({','.join(map(in_full, origin.readings))})"
    reading, count = (
        typed(fit.problem.y, found.y[index], mean),
        Cell(float(found.readings[index]), style="input"),
    )
    if links is None or not origin.rows:
        return [Cell(name, style="input"), reading, count]
    counted = links.count(origin.rows) if several else None
    return [Cell(name), linked(reading, links.mean("y", origin.rows)), linked(count, counted)]


def _scatter(origin: Origin, live: LiveFit | None, mean: str, links: Links | None) -> list[Cell]:
    """The %CV of each reading's x. Once another mean is typed, the readings are no longer known."""
    formula = None
    if live and len(origin.readings) <= _MOST_ARGUMENTS:
        readings = list(map(in_full, origin.readings))
        if links and origin.rows:
            found = (links.mean("y", origin.rows, nth) for nth in range(len(readings)))
            readings = [link or fixed for link, fixed in zip(found, readings, strict=True)]
        roots = np.divide(origin.each_x, origin.dilutions)
        each_x, each_y = newton.roots_of(live, readings, np.array(origin.readings), roots)
        same = f"ABS({mean}-AVERAGE({each_y}))<=1E-12*ABS({mean})"
        formula = f"IF({same},100*STDEV({each_x})/ABS(AVERAGE({each_x})),{DASH})"
    disagree = (
        Message("lab.as_exported", text=Message("lab.disagree")) if "disagree" in origin.marks else None
    )
    return [Cell(origin.cv, formula, decimals=1), Cell(disagree, style="aside")]


def _note(found: Inverses, index: int, origin: Origin) -> Value:
    if math.isnan(found.x[index]):
        return Message("workbook.not_found")
    if mark := next((mark for mark in _MARKS if mark in origin.marks), None):
        return Message(f"lab.{mark}")
    return Message("tables.unbounded") if found.flat[index] else ""


def _start_working(live: LiveFit, y: Floats, roots: Floats) -> list[list[float]]:
    """Writes the working's header, and gives what each live row of it will hold."""
    titles = ("tables.slope", "workbook.curve_variance", "workbook.slope_variance")
    of_slope = (f"∂²y/∂x∂b{place}" for place in range(1, len(live.gradient) + 1))
    live.working.section(
        Message("workbook.newton"), *newton.step_titles(live), *map(Message, titles), *of_slope
    )
    y, curve, slope = y[:MOST_LIVE], live.fit.curve, live.fit.curve.slope()
    path = newton.step_values(live, newton.start_values(live, y, roots[:MOST_LIVE]), y)
    root = path[-1:]
    columns = [*path, slope.mean_at(root), curve.spread(root) ** 2, slope.spread(root) ** 2]
    columns += [values_at(tree, root) for tree in slope.gradient]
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
    # The slope's gradient has cells of its own, since in one formula it can be too long for Excel.
    of_slope = Area(live.working.next_row, len(steps) + 4, 1, len(live.gradient))
    ends = [
        live.at(derivative(live.mean, "x"), root),
        live.variance_at(root),
        live.variance_of(str(of_slope)),
    ]
    ends += [live.at(derivative(tree, "x"), root) for tree in live.gradient]
    cells = working_line(live.working, f"ISNUMBER({y})", steps + ends, stored)
    before, last, rate, variance, rate_variance = cells[len(steps) - 2 : len(steps) + 3]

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
        f"{last}>MAX({live.x})",
        finish.loq and f"AND(ISNUMBER({finish.loq}),{last}<{finish.loq})",
        f"{last}<MIN({live.x})",
    )
    for mark, test in reversed([*zip(_MARKS, tests, strict=True)]):
        note = f"IF({test},{text_literal(t(f'lab.{mark}'))},{note})" if test else note
    settled = newton.settled_formula(live, before, last)
    choices = [*((formula, DASH) for formula in results), (note, not_found)]
    return [f'IF(ISNUMBER({y}),IF({settled},{formula},{otherwise}),"")' for formula, otherwise in choices]
