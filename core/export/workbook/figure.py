"""What the user's settings for the figure add to the Summary's chart, with the cells that they draw on."""

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ...analysis.choices import Analysis
from ...answers.axes import least_positive
from ...answers.error_bars import error_bars
from ...base.arrays import Integers, evenly_spaced
from ...base.display import in_full
from ...base.messages import Message
from ...formula import Name
from ...problem.model import WEIGHT
from ...sheets.cells import Area, Cell
from .live_fit import LiveFit

_MOST_ROWS = 500
_POINTS_A_DECADE = 15
_LONGEST_TITLE = 150
Link = list[str | int]  # a sheet, a row and a column
Series = dict[str, Any]  # in XlsxWriter's terms


@dataclass
class Figure:
    title: Link | None = None
    axes: tuple[dict[str, Any], dict[str, Any]] = field(default_factory=lambda: ({}, {}))
    points: Series = field(default_factory=dict)  # what the data's own series gains
    curve: Series = field(default_factory=dict)  # the cells to draw the curve from, if not the usual ones
    zeros: Series | None = None
    means: Series | None = None
    residuals: Series | None = None


def lay_out_figure(live: LiveFit, analysis: Analysis) -> Figure:
    problem, figure = live.problem, Figure(_in_a_cell(live, "figure.title", analysis.title))
    x, y = problem.x[0], problem.y
    for axis, name in zip(figure.axes, ("x_title", "y_title"), strict=True):
        if link := _in_a_cell(live, f"figure.{name}", getattr(analysis, name)):
            axis["name"] = link
    if analysis.log_y and y.extent[0] > 0:
        figure.axes[1].update(_log_axis(y.extent[0]))
    zero_at = 0.0
    if analysis.log_x and (least := least_positive(x)):
        figure.axes[0].update(_log_axis(least if x.extent[0] else least / 5))
        figure.curve = _curve(live, figure.axes[0]["min"] if not x.extent[0] else least)
        if not x.extent[0]:
            # Excel's log axis has no 0, so the zeros stand at its end, which is labelled 0.
            zero_at = figure.axes[0]["min"]
            figure.axes[0]["num_format"] = f'[<{np.format_float_positional(2 * zero_at, 30)}]"0";General'
            figure.zeros = _rows(live, np.flatnonzero(x.values == 0), zero_at, residuals=False)
    if problem.model.sigma:
        figure.points = _bars(live.data.charted(WEIGHT))
    elif analysis.error_bars:
        figure.means = _means(live, zero_at)
    if analysis.residual_strip:
        figure.residuals = _rows(live, np.arange(problem.n), zero_at, residuals=True)
    return figure


def _in_a_cell(live: LiveFit, label: str, title: str | None) -> Link | None:
    """As text, a title such as =A!B1 would be taken for a link."""
    if not title:
        return None
    cell = live.working.line(Message(label), title[:_LONGEST_TITLE])
    return [live.working.name, cell.row, cell.column]


def _log_axis(least: float) -> dict[str, Any]:
    low = 10.0 ** math.floor(math.log10(least))
    return {"log_base": 10, "min": low, "num_format": "General"}


def _bars(cells: str) -> Series:
    return {"y_error_bars": {"type": "custom", "plus_values": f"={cells}", "minus_values": f"={cells}"}}


def _curve(live: LiveFit, low: float) -> Series:
    page, high = live.working, live.problem.x[0].extent[1]
    count = min(2 + int(_POINTS_A_DECADE * math.log10(high / low)), _MOST_ROWS)
    page.section(Message("workbook.fitted_curve"), "x", "y")
    top, points = page.next_row, np.geomspace(low, high, count)
    for step, (x, y) in enumerate(zip(points.tolist(), live.fit.curve.at([points]).tolist(), strict=True)):
        place = f"{in_full(low)}*(MAX(data_x)/{in_full(low)})^({step}/{count - 1})"
        height = live.on_y_scale(live.at(live.mean, {"x": str(Area(page.next_row, 1))}))
        page.line(None, Cell(x, place), Cell(y, height))
    return _series(live, top)


def _rows(live: LiveFit, indices: Integers, zero_at: float, residuals: bool) -> Series:
    """Some rows of the data again, with their y or their residual."""
    page, fit, problem = live.working, live.fit, live.problem
    page.section(Message("figure.residual" if residuals else "figure.zeros"), "x", "y")
    top, heights = page.next_row, fit.residuals if residuals else problem.y.values
    in_sigmas = residuals and problem.model.sigma
    if in_sigmas and problem.weights is not None:
        heights = heights * np.sqrt(problem.weights)
    for index in indices[evenly_spaced(len(indices), _MOST_ROWS)].tolist():
        row = {symbol: f"INDEX({name},{index + 1})" for symbol, name in live.data.source.ranges.items()}
        height = row["y"]
        if residuals:
            observed = problem.design.observed if problem.design else Name("y")
            height = f"({live.at(observed, row)}-({live.at(live.mean, row)}))"
        if in_sigmas and problem.weight_tree is not None:
            height += f"*SQRT({live.at(problem.weight_tree, row)})"
        x = Cell(
            float(problem.x[0].values[index]) or zero_at, f"IF({row['x']}=0,{in_full(zero_at)},{row['x']})"
        )
        page.line(None, x, Cell(float(heights[index]), height))
    return _series(live, top)


def _means(live: LiveFit, zero_at: float) -> Series | None:
    page, (x, means, deviations) = live.working, error_bars(live.problem)
    if not len(x):
        return None
    page.section(Message("figure.error_bars"), "x", "y", "SD")
    top = page.next_row
    for index in evenly_spaced(len(x), _MOST_ROWS).tolist():
        here = f"IF(data_x={in_full(x[index])},data_y)"
        cells = ((means, "AVERAGE"), (deviations, "STDEV"))
        page.line(
            None, float(x[index]) or zero_at, *(Cell(float(v[index]), f"{f}({here})") for v, f in cells)
        )
    return _series(live, top) | _bars(page.far(Area(top, 3, page.next_row - top)))


def _series(live: LiveFit, top: int) -> Series:
    x, y = (live.working.far(Area(top, column, live.working.next_row - top)) for column in (1, 2))
    return {"categories": x, "values": y}
