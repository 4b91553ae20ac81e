"""What a chart of the fit draws under the user's settings, with the cells that it draws on."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...analysis.choices import Analysis
from ...answers.axes import least_positive
from ...answers.error_bars import error_bars
from ...base.arrays import Integers, evenly_spaced
from ...base.display import in_full
from ...base.messages import Message
from ...formula import Name
from ...present.figure import strip_heights
from ...problem.model import WEIGHT
from ...problem.posing import Problem
from ...sheets.cells import Area, Cell
from .book import Page
from .data_sheet import DataSheet, kind_of
from .live_fit import LiveFit

_MOST_ROWS = 500
_PREVIEWED_POINTS = 2000
_POINTS_A_DECADE = 15
_LONGEST_TITLE = 150
Link = list[str | int]  # a sheet, a row and a column
Series = dict[str, Any]  # in XlsxWriter's terms


@dataclass
class Frame:
    """What all the series of a chart have in common."""

    problem: Problem
    axes: tuple[dict[str, Any], dict[str, Any]]
    title: Link | None = None
    least_x: float | None = None  # where a curve on a log axis begins
    zero_at: float = 0.0


@dataclass
class Marks:
    """What is drawn of one fit."""

    count: int
    points: Series
    curve: Series
    zeros: Series | None = None
    means: Series | None = None
    residuals: Series | None = None


def plain_frame(problem: Problem, headers: Sequence[Link]) -> Frame:
    """`headers` are the cells that name x and y. As text, a name such as =A!B1 would be taken for a link."""
    x, y = (
        {"name": link if len(variable.name) <= _LONGEST_TITLE else None}
        for variable, link in zip((problem.x[0], problem.y), headers, strict=True)
    )
    return Frame(problem, (x, y))


def frame_as_set_up(frame: Frame, working: Page, analysis: Analysis) -> Frame:
    x, y = frame.problem.x[0], frame.problem.y
    frame.title = _in_a_cell(working, "figure.title", analysis.title)
    for axis, name in zip(frame.axes, ("x_title", "y_title"), strict=True):
        if link := _in_a_cell(working, f"figure.{name}", getattr(analysis, name)):
            axis["name"] = link
    if analysis.log_y and y.extent[0] > 0:
        frame.axes[1].update(_log_axis(y.extent[0]))
    if analysis.log_x and (least := least_positive(x)):
        frame.axes[0].update(_log_axis(least if x.extent[0] else least / 5))
        frame.least_x = least
        if not x.extent[0]:
            # Excel's log axis has no 0, so the zeros stand at its end, which is labelled 0.
            frame.zero_at = frame.least_x = end = frame.axes[0]["min"]
            frame.axes[0]["num_format"] = f'[<{np.format_float_positional(2 * end, 30)}]"0";General'
    return frame


def lay_out_marks(live: LiveFit, frame: Frame, analysis: Analysis, data: DataSheet | None = None) -> Marks:
    """Without a `data` sheet that has its rows alone, the points are copied."""
    problem, every = live.problem, np.arange(live.problem.n)
    marks = Marks(
        problem.n, data_points(data) if data else _rows(live, every, frame.zero_at), _curve(live, frame)
    )
    if data and frame.zero_at:
        marks.zeros = _rows(live, np.flatnonzero(problem.x[0].values == 0), frame.zero_at)
    if data and problem.model.sigma:
        marks.points |= _bars(data.charted(WEIGHT))
    if analysis.error_bars and not problem.model.sigma:
        marks.means = _means(live, frame.zero_at)
    if analysis.residual_strip:
        marks.residuals = _residuals(live, frame.zero_at)
    return marks


def data_points(data: DataSheet) -> Series:
    sample = evenly_spaced(data.problem.n, _PREVIEWED_POINTS)
    return {
        "categories": data.charted("x"),
        "values": data.charted("y"),
        # What a preview draws; Excel reads the cells.
        "categories_data": data.problem.x[0].values[sample].tolist(),
        "values_data": data.problem.y.values[sample].tolist(),
    }


def _in_a_cell(working: Page, label: str, title: str | None) -> Link | None:
    if not title:
        return None
    cell = working.line(Message(label), title[:_LONGEST_TITLE])
    return [working.name, cell.row, cell.column]


def _log_axis(least: float) -> dict[str, Any]:
    low = 10.0 ** math.floor(math.log10(least))
    return {"log_base": 10, "min": low, "major_unit": 10, "num_format": "General"}


def _bars(cells: str) -> Series:
    return {"y_error_bars": {"type": "custom", "plus_values": f"={cells}", "minus_values": f"={cells}"}}


def _curve(live: LiveFit, frame: Frame) -> Series:
    page, (low, high), even = live.working, live.problem.x[0].extent, live.curve
    assert even is not None
    if frame.least_x is None:
        x, y = (page.far(Area(even.row, even.column + at, even.height)) for at in (0, 2))
        return {"categories": x, "values": y}
    low = max(low, frame.least_x)
    count = min(2 + int(_POINTS_A_DECADE * math.log10(high / low)), _MOST_ROWS)
    page.section(Message("workbook.fitted_curve"), "x", "y")
    top, points = page.next_row, np.geomspace(low, high, count)
    for step, (at, y_there) in enumerate(
        zip(points.tolist(), live.fit.curve.at([points]).tolist(), strict=True)
    ):
        place = f"{in_full(low)}*(MAX({live.x})/{in_full(low)})^({step}/{count - 1})"
        height = live.on_y_scale(live.at(live.mean, {"x": str(Area(page.next_row, 1))}))
        page.line(None, Cell(at, place), Cell(y_there, height))
    return _series(live, top)


def _rows(live: LiveFit, indices: Integers, zero_at: float) -> Series:
    """Some rows of the data again, with their error bars where σ is known."""
    page, problem = live.working, live.problem
    sigma = problem.weight_column if problem.model.sigma else None
    columns = {"y": problem.y} | ({WEIGHT: sigma} if sigma else {})
    page.section(Message("workbook.data"), "x", *("y", "σ")[: len(columns)])
    top = page.next_row
    for index in indices[evenly_spaced(len(indices), _MOST_ROWS)].tolist():
        row = _row(live, index)
        cells = (Cell(float(variable.values[index]), row[symbol]) for symbol, variable in columns.items())
        _point(live, index, zero_at, *cells)
    return _series(live, top) | (_bars(page.far(Area(top, 3, page.next_row - top))) if sigma else {})


def _residuals(live: LiveFit, zero_at: float) -> Series:
    problem, heights = live.problem, strip_heights(live.fit)
    observed = problem.design.observed if problem.design else Name("y")
    live.working.section(Message("figure.residual"), "x", "y")
    top = live.working.next_row
    for index in evenly_spaced(problem.n, _MOST_ROWS).tolist():
        row = _row(live, index)
        height = f"({live.at(observed, row)}-({live.at(live.mean, row)}))"
        if problem.weights is not None:
            height += f"*SQRT({live.at(problem.weight_tree or Name(WEIGHT), row)})"
        _point(live, index, zero_at, Cell(float(heights[index]), height))
    return _series(live, top)


def _row(live: LiveFit, index: int) -> dict[str, str]:
    return {symbol: f"INDEX({cells},{index + 1})" for symbol, cells in live.ranges.items()}


def _point(live: LiveFit, index: int, zero_at: float, *cells: Cell) -> None:
    """A deleted row's x is an error, which a chart skips. Text would make it number its points."""
    variable, x = live.problem.x[0], _row(live, index)["x"]
    formula = f"IFERROR(IF({x}=0,{in_full(zero_at)},{x}),NA())"
    place = Cell(float(variable.values[index]) or zero_at, formula, kind=kind_of(variable))
    live.working.unguarded.add(live.working.line(None, place, *cells))


def _means(live: LiveFit, zero_at: float) -> Series | None:
    page, (x, means, deviations) = live.working, error_bars(live.problem)
    if not len(x):
        return None
    page.section(Message("figure.error_bars"), "x", "y", "SD")
    top = page.next_row
    for index in evenly_spaced(len(x), _MOST_ROWS).tolist():
        here = f"IF({live.x}={in_full(x[index])},{live.y})"
        cells = ((means, "AVERAGE"), (deviations, "STDEV"))
        page.line(
            None, float(x[index]) or zero_at, *(Cell(float(v[index]), f"{f}({here})") for v, f in cells)
        )
    return _series(live, top) | _bars(page.far(Area(top, 3, page.next_row - top)))


def _series(live: LiveFit, top: int) -> Series:
    x, y = (live.working.far(Area(top, column, live.working.next_row - top)) for column in (1, 2))
    return {"categories": x, "values": y}
