"""The Summary's live blocks: type an x for its y, or a y for its x, each with its interval."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...answers.inversion import invert_at
from ...answers.prediction import predict_at
from ...base.arrays import Floats
from ...base.display import UNDEFINED
from ...base.messages import Message
from ...formula import derivative, to_excel
from ...problem.data import Variable
from ...problem.model import x_symbols
from ...sheets.cells import Area, Cell, Value
from .book import Page, text_literal
from .data_sheet import kind_of
from .live_fit import LiveFit

_ROWS = 4
_NEWTON_STEPS = 8
_DASH = text_literal(UNDEFINED)


def lay_out_predictions(page: Page, live: LiveFit, confidence: float, words: dict[str, str]) -> None:
    """The first row starts with the x of the data's last row."""
    fit, problem, working = live.fit, live.problem, live.working
    symbols, weight = x_symbols(len(problem.x)), problem.weight_column
    typed = [*problem.x, *filter(None, [weight])]
    point = [x.values[-1:] for x in problem.x]
    found = predict_at(fit, point, confidence, None if weight is None else float(weight.values[-1]))
    values = [float(column[0]) for column in (found.y, *found.ci, *found.pi)]
    on_working = [float(fit.curve.mean_at(point)[0]), float(fit.curve.spread(point)[0] ** 2)]

    keys = ("tables.ci_low", "tables.ci_high", "tables.pi_low", "tables.pi_high")
    titles = [
        Message("tables.predicted", y=problem.y.name),
        *(Message(k, percent=100 * confidence) for k in keys),
    ]
    page.section(Message("workbook.predict"), style="heading")
    page.line(*(variable.name for variable in typed), *titles, Message("tables.note"), style="header")
    working.section(
        Message("workbook.points"),
        "ln y" if fit.curve.logarithmic else "y",
        Message("workbook.curve_variance"),
    )
    for index in range(_ROWS):
        start, first = Area(page.next_row, 0), index == 0
        cells = {symbol: page.far(start.at(0, at)) for at, symbol in enumerate(symbols)}
        complete = f"COUNT({page.far(replace(start, width=len(symbols)))})={len(symbols)}"
        formulas = (live.at(live.mean, cells), live.variance_at(live.gradient, cells))
        mean, variance = _working_line(working, complete, formulas, on_working if first else None)

        y = page.far(start.at(0, len(typed)))
        reading = _reading_variance(live, cells | {"y": y}, page.far(start.at(0, len(symbols))))
        halves = [f"{live.sums.half_width}*SQRT({spread})" for spread in (variance, f"{variance}+{reading}")]
        results = [mean, *(f"{mean}{sign}{half}" for half in halves for sign in "-+")]
        ranges = live.data.source.ranges
        beyond = "+".join(f"({cells[s]}<MIN({ranges[s]}))+({cells[s]}>MAX({ranges[s]}))" for s in symbols)
        page.line(
            *(_input(variable, float(variable.values[-1]) if first else None) for variable in typed),
            *(
                _result(problem.y, value if first else "", f'IF({complete},{live.on_y_scale(result)},"")')
                for result, value in zip(results, values, strict=True)
            ),
            Cell("", f'IF({complete},IF({beyond}>0,{words["outside"]},""),"")'),
        )


def lay_out_inverses(page: Page, live: LiveFit, confidence: float, words: dict[str, str]) -> None:
    """The first row starts with the curve's y a third of the way across the data."""
    fit, problem, working = live.fit, live.problem, live.working
    x, weight = problem.x[0], problem.weight_column
    example = _example_y(live)
    new_weight = None if weight is None else float(weight.values[-1])
    path = _newton_path(live, example)
    found = invert_at(fit, np.array([example]), confidence, 1, new_weight)
    root, slope = path[-1:], fit.curve.slope()
    on_working = [
        *path,
        slope.mean_at([root])[0],
        fit.curve.spread([root])[0] ** 2,
        slope.spread([root])[0] ** 2,
    ]

    bounds = (Message(key, percent=100 * confidence) for key in ("toolpak.lower", "toolpak.upper"))
    typed: list[Value] = [problem.y.name, Message("tables.readings"), *([weight.name] if weight else [])]
    page.section(Message("workbook.invert"), style="heading")
    page.line(*typed, x.name, *bounds, Message("tables.note"), style="header")
    titles: tuple[Value, ...] = (*(f"x{step}" for step in range(_NEWTON_STEPS + 1)), Message("tables.slope"))
    working.section(
        Message("workbook.newton"),
        *titles,
        Message("workbook.curve_variance"),
        Message("workbook.slope_variance"),
    )
    for index in range(_ROWS):
        start, first = Area(page.next_row, 0), index == 0
        y, readings, given = (page.far(start.at(0, at)) for at in range(3))
        formulas = _newton_formulas(live, f"LN({y})" if fit.curve.logarithmic else y)
        *_, before, last, rate, variance, rate_variance = _working_line(
            working, f"ISNUMBER({y})", formulas, on_working if first else None
        )
        settled = f"IFERROR(ABS({last}-{before})<=1E-9*(MAX(data_x)-MIN(data_x))+1E-13*ABS({last}),FALSE)"
        flat = f"IFERROR(ABS({rate})<={live.sums.half_width}*SQRT({rate_variance}),FALSE)"
        reading = _reading_variance(live, {"x": last, "y": y}, given)
        half = f"{live.sums.half_width}*SQRT({variance}+{reading}/MAX(1,{readings}))/ABS({rate})"
        results = [last, *(f"IF({flat},{_DASH},{last}{sign}{half})" for sign in "-+")]
        outside = f"OR({last}<MIN(data_x),{last}>MAX(data_x))"
        note = f'IF({outside},{words["outside"]},IF({flat},{words["unbounded"]},""))'
        stored, stored_note = _inverse_values(
            path, x, bool(found.flat[0]), [end[0] for end in found.interval]
        )
        page.line(
            _input(problem.y, example if first else None),
            Cell(1.0, style="input"),
            *([_input(weight, new_weight if first else None)] if weight else []),
            *(
                _result(x, value if first else "", f'IF(ISNUMBER({y}),IF({settled},{result},{_DASH}),"")')
                for result, value in zip(results, stored, strict=True)
            ),
            Cell(
                stored_note if first else "",
                f'IF(ISNUMBER({y}),IF({settled},{note},{words["not_found"]}),"")',
            ),
        )
    if problem.model.family in ("polynomial", "formula"):
        page.note(Message("workbook.one_root"))


def _inverse_values(
    path: Floats, x: Variable, flat: bool, ends: Sequence[float]
) -> tuple[list[float], Value]:
    (low, high), root = x.extent, float(path[-1])
    if not abs(root - path[-2]) <= 1e-9 * (high - low) + 1e-13 * abs(root):
        return [math.nan] * 3, Message("workbook.not_found")
    note = (
        Message("tables.outside") if not low <= root <= high else Message("tables.unbounded") if flat else ""
    )
    return [root, *map(float, ends)], note


def _example_y(live: LiveFit) -> float:
    (low, high), (least, most) = live.problem.x[0].extent, live.problem.y.extent
    y = float(live.fit.curve.at([np.array([low + (high - low) / 3])])[0])
    if not math.isfinite(y):
        return least
    return round(y, 2 - math.floor(math.log10(min(most - least, abs(y)) or 1)))


def _newton_formulas(live: LiveFit, target: str) -> list[str]:
    """From the first crossing on the drawn curve, or else its nearest point; then the slope and variances."""
    working, curve = live.working, live.curve
    assert curve is not None

    def part(column: int, skip: int, drop: int) -> str:
        return working.far(Area(curve.row + skip, curve.column + column, curve.height - drop))

    crossing = f"MATCH(TRUE,SIGN({part(1, 0, 1)}-{target})<>SIGN({part(1, 1, 1)}-{target}),0)"
    gaps = f"ABS({part(1, 0, 0)}-{target})"
    nearest = f"INDEX({part(0, 0, 0)},MATCH(MIN({gaps}),{gaps},0))"
    formulas = [f"IFERROR((INDEX({part(0, 0, 1)},{crossing})+INDEX({part(0, 1, 1)},{crossing}))/2,{nearest})"]
    slope = derivative(live.mean, "x")
    for column in range(1, _NEWTON_STEPS + 1):
        x = str(Area(working.next_row, column))
        step = f"({target}-({live.at(live.mean, {'x': x})}))/({live.at(slope, {'x': x})})"
        formulas.append(f"{x}*EXP({step}/{x})" if _steps_in_logarithm(live) else f"{x}+{step}")
    root = {"x": str(Area(working.next_row, _NEWTON_STEPS + 1))}
    gradients = (live.gradient, [derivative(tree, "x") for tree in live.gradient])
    ends = [live.at(slope, root), *(live.variance_at(gradient, root) for gradient in gradients)]
    return [*formulas, *ends]


def _newton_path(live: LiveFit, y: float) -> Floats:
    """What the cells of `_newton_formulas` hold."""
    curve, area = live.fit.curve, live.curve
    assert area is not None
    target = np.log(y) if curve.logarithmic else y
    points = np.linspace(*live.problem.x[0].extent, area.height)
    gaps = curve.mean_at([points]) - target
    crossings = np.flatnonzero(np.diff(np.sign(gaps)))
    x = (
        points[crossings[0] : crossings[0] + 2].mean(keepdims=True)
        if len(crossings)
        else points[[np.abs(gaps).argmin()]]
    )
    path = [x]
    for _ in range(_NEWTON_STEPS):
        step = (target - curve.mean_at([x])) / curve.slope().mean_at([x])
        path.append(x := x * np.exp(step / x) if _steps_in_logarithm(live) else x + step)
    return np.concatenate(path)


def _steps_in_logarithm(live: LiveFit) -> bool:
    """These models are straight in ln x, so one step lands on the root and none goes below 0."""
    return live.problem.model.family in ("log", "power")


def _working_line(
    working: Page, wanted: str, formulas: Sequence[str], values: Sequence[float] | None
) -> list[str]:
    areas = [Area(working.next_row, column) for column in range(1, len(formulas) + 1)]
    working.line(
        None,
        *(
            Cell(float(values[at]) if values else math.nan, f"IF({wanted},{formula},{_DASH})", array=area)
            for at, (area, formula) in enumerate(zip(areas, formulas, strict=True))
        ),
    )
    return [working.far(area) for area in areas]


def _reading_variance(live: LiveFit, point: dict[str, str], typed_weight: str) -> str:
    """Of one new reading, in units of σ²."""
    problem = live.problem
    if problem.weights is None:
        return "1"
    weight = typed_weight if problem.weight_tree is None else to_excel(problem.weight_tree, point)
    return f"IF({weight}>0,1/({weight}),NA())"


def _input(variable: Variable, value: float | None) -> Cell:
    return Cell(value, style="input", kind=kind_of(variable))


def _result(variable: Variable, value: Value, formula: str) -> Cell:
    """Shown to about five digits of the column's range."""
    (low, high), kind = variable.extent, kind_of(variable)
    decimals = (
        4 - math.floor(math.log10(high - low)) if high - low > 1e-4 and max(-low, high) < 1e10 else None
    )
    # Bounds on a month are days within it.
    return Cell(
        value, formula, kind="date" if kind == "month" else kind, decimals=decimals and max(decimals, 0)
    )
