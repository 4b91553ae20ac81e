"""The fit's chart as the user set it up: log axes, error bars, titles, and a strip of residuals beneath."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..analysis.choices import Analysis
from ..answers.axes import least_positive
from ..answers.error_bars import error_bars
from ..base.arrays import Floats, evenly_spaced
from ..base.messages import Translator
from ..fitting.fit import Fit
from ..problem.data import Variable
from ..problem.posing import Problem
from .charts import MOST_POINTS, MUTED_COLOUR, POINT_COLOUR, TITLE_WIDTHS, Spec, plotted, title_lines

STRIP_HEIGHT = 80
_TITLE_WIDTH = 90
_GAP_TO_ZERO = 6  # a zero stands where the least value over this would
_AXIS_ROOM = {"minExtent": 56, "maxExtent": 56}  # the same in the chart and the strip, so that they line up


def styled(chart: Spec, fit: Fit, analysis: Analysis) -> Spec:
    chart = with_settings(
        chart | {"datasets": chart["datasets"] | {"bars": bars_of(fit, analysis)}}, fit.problem, analysis
    )
    return lined_up(chart) if has_strip(fit, analysis) else chart


def lined_up(chart: Spec) -> Spec:
    """With axes that a strip beneath can match."""
    x, y = chart["encoding"]["x"], chart["encoding"]["y"]
    drawn = [
        record["x"]
        for records in chart["datasets"].values()
        for record in records
        if record.get("x") is not None
    ]
    scale = x["scale"] | {"domain": [min(drawn), max(drawn)]}
    return chart | {
        "encoding": chart["encoding"] | {"x": x | {"scale": scale}, "y": _with_axis(y, **_AXIS_ROOM)}
    }


def with_settings(chart: Spec, problem: Problem, analysis: Analysis) -> Spec:
    """What a chart of many series takes too. Any error bars are among its datasets already."""
    encoding, datasets = dict(chart["encoding"]), dict(chart["datasets"])
    layers, one_x = list(chart["layer"]), len(problem.x) == 1
    if datasets["bars"]:
        layers = [*_bar_layers(), *layers]
    else:
        del datasets["bars"]
    axes = (
        ("x", problem.x[0], analysis.log_x and one_x, analysis.x_title),
        ("y", problem.y, analysis.log_y, analysis.y_title),
    )
    for field, variable, logarithmic, title in axes:
        if logarithmic and (least := least_positive(variable)):
            datasets = {
                name: _on_log_axis(records, field, variable, least) for name, records in datasets.items()
            }
            encoding[field] = _log_axis(encoding[field], variable, least)
        if title:
            encoding[field] = _with_axis(encoding[field], title=title_lines(title, TITLE_WIDTHS[field]))
    heading = {"title": {"text": title_lines(analysis.title, _TITLE_WIDTH)}} if analysis.title else {}
    return chart | {"encoding": encoding, "datasets": datasets, "layer": layers} | heading


def has_strip(fit: Fit, analysis: Analysis) -> bool:
    return analysis.residual_strip and len(fit.problem.x) == 1


def residual_strip(chart: Spec, fits: Sequence[Fit], t: Translator) -> Spec:
    """To go beneath a chart that is `lined_up`, with a fit for each of its colours if it has any."""
    colour, title = chart["encoding"].get("color"), strip_title(fits[0].problem)
    records: list[Spec] = [
        record | {"series": name}
        for fit, name in zip(fits, colour["scale"]["domain"] if colour else [""], strict=True)
        for record in _residuals(fit, MOST_POINTS // len(fits))
    ]
    reach = 1.2 * max(abs(record["y"]) for record in records) or 1.0
    up = {
        "field": "y",
        "type": "quantitative",
        "scale": {"domain": [-reach, reach]},
        "axis": {"title": t(title), "tickCount": 3, "format": ".6~g", "labelPadding": 4, "titlePadding": 6}
        | _AXIS_ROOM,
    }
    zero = {
        "data": {"values": [{"y": 0}]},
        "mark": {"type": "rule", "color": MUTED_COLOUR},
        "encoding": {"y": up},
    }
    dots = {
        "data": {"name": "residuals"},
        "mark": {"type": "point", "filled": True, "size": 30, "color": POINT_COLOUR},
        "encoding": {"x": chart["encoding"]["x"], "y": up}
        | ({"color": colour | {"legend": None}} if colour else {}),
    }
    return {"layer": [zero, dots], "datasets": {"residuals": records}}


def strip_title(problem: Problem) -> str:
    if problem.weights is not None:
        return "figure.residual_in_sigmas" if problem.model.sigma else "figure.residual_weighted"
    return "figure.residual_of_ln" if problem.model.logarithmic else "figure.residual"


def strip_heights(fit: Fit) -> Floats:
    """Weighted, or the points that count least would be the only ones to be seen off the line."""
    weights = fit.problem.weights
    return fit.residuals if weights is None else fit.residuals * np.sqrt(weights)


def _residuals(fit: Fit, at_most: int) -> list[Spec]:
    problem, rows = fit.problem, evenly_spaced(fit.n, at_most)
    residuals = strip_heights(fit)[rows]
    points = zip(plotted(problem.x[0].values[rows], problem.x[0]), residuals.tolist(), strict=True)
    return [{"x": x, "y": y} for x, y in points]


def over_strip(chart: Spec, fits: Sequence[Fit], t: Translator) -> Spec:
    """The two as one picture."""
    strip, top = residual_strip(chart, fits, t), above_strip(chart)
    whole = {key: top.pop(key) for key in ("params", "config", "title") if key in top}
    datasets = top.pop("datasets") | strip.pop("datasets")
    apart = {"scale": {"color": "independent"}}  # which keeps a legend with the upper chart
    return whole | {
        "vconcat": [top, strip | {"height": STRIP_HEIGHT}],
        "resolve": apart,
        "datasets": datasets,
        "spacing": 6,
    }


def above_strip(chart: Spec) -> Spec:
    """The strip carries the x axis for both."""
    return chart | {
        "encoding": chart["encoding"] | {"x": _with_axis(chart["encoding"]["x"], title=None, labels=False)}
    }


def bars_of(fit: Fit, analysis: Analysis) -> list[Spec]:
    problem = fit.problem
    if not (problem.model.sigma or analysis.error_bars) or len(problem.x) > 1:
        return []
    x, y, half = error_bars(problem)
    rows = evenly_spaced(len(x), MOST_POINTS)
    columns = (
        plotted(x[rows], problem.x[0]),
        *(plotted((y + side * half)[rows], problem.y) for side in (-1, 1)),
    )
    return [{"x": at, "y": low, "y2": high} for at, low, high in zip(*columns, strict=True)]


def _bar_layers() -> list[Spec]:
    bars, cap = (
        {"data": {"name": "bars"}},
        {"type": "point", "shape": "M-1,0H1", "size": 80, "strokeWidth": 1.2},
    )
    look = {"color": POINT_COLOUR, "opacity": 0.9}
    return [
        bars | {"mark": {"type": "rule", "strokeWidth": 1.2} | look, "encoding": {"y2": {"field": "y2"}}},
        bars | {"mark": cap | look},
        bars | {"mark": cap | look, "transform": [{"calculate": "datum.y2", "as": "y"}]},
    ]


def _log_axis(encoding: Spec, variable: Variable, least: float) -> Spec:
    first, last = math.log10(least), math.log10(variable.extent[1])
    steps = (1,) if last - first > 2.5 else (1, 2, 5)
    powers = range(math.floor(first) - 1, math.ceil(last) + 2, 1 + int((last - first) // 12))
    ticks = [float(f"{step}e{power}") for power in powers for step in steps]
    scale: Spec = {"type": "log"}
    if variable.extent[0] == 0:
        # Logarithmic from the least value on, and straight over the short way from there to 0.
        scale = {"type": "symlog", "constant": least / _GAP_TO_ZERO}
        ticks = [0.0, *(tick for tick in ticks if tick > least / 2)]
    return _with_axis(encoding, values=ticks, tickCount=len(ticks)) | {"scale": encoding["scale"] | scale}


def _on_log_axis(records: list[Spec], field: str, variable: Variable, least: float) -> list[Spec]:
    """What lies off the axis is not drawn, but a bar or a band is cut at its end."""
    floor = 0.0 if variable.extent[0] == 0 else least / 10

    def placed(record: Spec) -> Spec:
        if record.get(field) is None or record[field] >= floor or ("row" in record and record[field] > 0):
            return record
        return record | {field: floor if field == "y" and (record.get("y2") or 0) > floor else None}

    return list(map(placed, records))


def _with_axis(encoding: Spec, **settings: Any) -> Spec:
    return encoding | {"axis": encoding["axis"] | settings}
