"""The fit as a Vega-Lite chart, for the page, the report and picture files.

Fields have fixed names, and users' text appears only in titles and values. Altair builds the layers
once; each chart is that template with its own axes and data.
"""

import json
from collections.abc import Sequence
from functools import cache
from textwrap import wrap
from typing import Any
from unicodedata import east_asian_width

import altair as alt
import numpy as np

from ..answers.axes import least_positive, spans_decades
from ..answers.prediction import predict_at
from ..answers.questions import Answers
from ..base.arrays import Floats, Integers, evenly_spaced
from ..base.display import CALENDAR_KINDS, SECONDS_A_DAY, Kind, printable, shown
from ..base.messages import Message, Translator
from ..fitting.fit import Fit
from ..problem.data import Variable

Spec = dict[str, Any]

POINT_COLOUR, FIT_COLOUR, SECOND_COLOUR, MUTED_COLOUR = "#2f7ed8", "#21915a", "#d98e04", "#999999"
MOST_POINTS = 1000
# Vega's default would print a year as 2,015 and a timestamp as 1.7e+9.
NUMBER_LABELS = "format(datum.value, abs(datum.value) < 1e4 ? '.13~g' : ',.13~g')"
_SCALE: Spec = {"nice": False, "padding": 14}
_AXIS: Spec = {"labelOverlap": "greedy", "labelSeparation": 8, "labelPadding": 4, "titlePadding": 6}
TITLE_WIDTHS = {"x": 80, "y": 36}  # in Latin letters; a longer line would run off the chart
_BAND_SHADES = {"charts.prediction_band": "#2fae6f47", "charts.confidence_band": "#2fae6f80"}
_CURVE_POINTS = 300
_SERIAL_OF_1970 = 25_569


@np.errstate(all="ignore")
def fit_chart(
    fit: Fit,
    t: Translator,
    others: Sequence[tuple[Message, Fit]] = (),
    answers: Answers | None = None,
    named: Sequence[int] = (),
) -> Spec:
    """Points and curve, with `others` dashed. With `answers`, the bands and the points asked about too.

    With several x columns, y is drawn against its fitted value. The `named` rows survive thinning.
    """
    problem = fit.problem
    x, y = _horizontal(fit, t), problem.y
    datasets = {"points": _points(fit, x, named), "curves": [], "bands": [], "asked": []}
    legend = [t("charts.fit") if others else "", *(t(name) for name, _ in others)]
    if len(problem.x) > 1:
        ends = np.array([fit.fitted.min(), fit.fitted.max()])
        datasets["curves"] = _records(x, y, ends, {"y": ends}, series=legend[0], dashed=False)
    else:
        asked_x, asked_y = _asked(answers)
        grid = _grid(fit, asked_x)
        for name, each in zip(legend, (fit, *(other for _, other in others)), strict=True):
            heights = {"y": _without_poles(each.curve.at([grid]), y, asked_y)}
            datasets["curves"] += _records(x, y, grid, heights, series=name, dashed=each is not fit)
        if answers is not None:
            bands = predict_at(fit, [grid], answers.questions.confidence, answers.questions.new_weight)
            for name, (low, high) in zip(_BAND_SHADES, (bands.pi, bands.ci), strict=True):
                datasets["bands"] += _records(x, y, grid, {"y": low, "y2": high}, band=t(name))
            datasets["asked"] = _records(x, y, asked_x, {"y": asked_y})

    colours = {"domain": legend, "range": [FIT_COLOUR, SECOND_COLOUR, MUTED_COLOUR]}
    hidden = {} if len(legend) > 1 and len(problem.x) == 1 else {"legend": None}
    bands_layer, curves_layer, points_layer, asked_layer = _layers()
    tooltip = [("row", "#"), ("x_text", "x"), ("y_text", "y")]
    layers = [
        _encoded(curves_layer, color=curves_layer["encoding"]["color"] | {"scale": colours} | hidden),
        _encoded(
            points_layer,
            fill=_point_colours(fit, t),
            tooltip=[{"field": field, "title": title} for field, title in tooltip],
        ),
    ]
    if datasets["bands"]:
        shades = {"domain": [t(name) for name in _BAND_SHADES], "range": list(_BAND_SHADES.values())}
        bands_layer = _encoded(bands_layer, fill=bands_layer["encoding"]["fill"] | {"scale": shades})
        layers = [bands_layer, *layers, asked_layer]
    return {
        "encoding": {"x": axis("x", x), "y": axis("y", y)},
        "layer": layers,
        "resolve": {"scale": {"fill": "independent", "color": "independent"}},
        "params": [{"name": "point_size", "value": 70 if fit.n <= 60 else 30 if fit.n <= 600 else 12}],
        "datasets": {layer["data"]["name"]: datasets[layer["data"]["name"]] for layer in layers},
        "config": {"legend": {"orient": "top", "title": None, "labelLimit": 400}},
    }


def thinning_note(fit: Fit) -> list[Message]:
    return [Message("charts.thinned", shown=MOST_POINTS, count=fit.n)] if fit.n > MOST_POINTS else []


def axis(field: str, variable: Variable) -> Spec:
    """The encoding of a column's values, after `plotted`."""
    encoding: Spec = {"field": field}
    # Vega-Lite would paste the field's own title into an expression; the axis's stays text.
    style = _AXIS | {"title": title_lines(variable.name, TITLE_WIDTHS[field])}
    if not _is_temporal(variable):
        labels = style | {"labelExpr": NUMBER_LABELS, "tickCount": 7}
        return encoding | {"type": "quantitative", "scale": _SCALE | {"zero": False}, "axis": labels}
    days = variable.extent[1] - variable.extent[0]
    clock = "%H:%M:%S" if days < 0.01 else "%H:%M"
    formats: dict[Kind, str] = {"time": clock, "datetime": f"%m-%d {clock}" if days < 7 else "%Y-%m-%d"}
    pattern = formats.get(variable.kind, "%Y-%m" if days > 200 else "%Y-%m-%d")
    ticks = 7 if variable.kind in formats else max(1, min(7, int(days)))
    labels = style | {"format": pattern, "tickCount": ticks}
    return encoding | {"type": "temporal", "scale": _SCALE | {"type": "utc"}, "axis": labels}


def title_lines(text: str, width: int) -> list[str]:
    """Any text as a title: whole, on as many lines as it needs.

    The renderer aborts on a character that XML forbids, and without the space that ends each line,
    Vega would take `constructor` for a name of its own.
    """
    if any(east_asian_width(letter) in "WF" for letter in text):
        width //= 2
    return [f"{line} " for line in wrap(printable(text), width, max_lines=8, placeholder="…")] or [""]


def plotted(values: Floats, variable: Variable) -> list[float | None]:
    """Dates become Vega's milliseconds since 1970."""
    if _is_temporal(variable):
        values = (values - _SERIAL_OF_1970) * (1000 * SECONDS_A_DAY)
    result: list[float | None] = np.where(np.isfinite(values), values, np.array(None)).tolist()
    return result


def unplotted(place: float, variable: Variable) -> float:
    """The reverse of `plotted`."""
    return place / (1000 * SECONDS_A_DAY) + _SERIAL_OF_1970 if _is_temporal(variable) else place


@cache
def _layers() -> list[Spec]:
    def chart(name: str) -> alt.Chart:
        return alt.Chart(alt.NamedData(name))

    bands = chart("bands").mark_area().encode(y2="y2:Q", fill="band:N")
    dashes = alt.StrokeDash(
        "dashed:N", scale=alt.Scale(domain=[False, True], range=[[1, 0], [6, 4]]), legend=None
    )
    curves = chart("curves").mark_line(strokeWidth=2.5).encode(color="series:N", strokeDash=dashes)
    points = chart("points").mark_point(
        filled=True, size=alt.expr("point_size"), opacity=0.8, cursor="pointer"
    )
    asked = chart("asked").mark_point(shape="diamond", filled=True, size=110, opacity=1, color=SECOND_COLOUR)
    layers: list[Spec] = alt.layer(bands, curves, points, asked).to_dict(validate=False)["layer"]
    return layers


def _encoded(layer: Spec, **channels: object) -> Spec:
    return layer | {"encoding": layer.get("encoding", {}) | channels}


def _point_colours(fit: Fit, t: Translator) -> Spec:
    """With a legend only where some point is left out."""
    colours: Spec = {"field": "used", "type": "nominal", "legend": None}
    if len(fit.problem.excluded):
        used, left_out = (json.dumps(t(key)) for key in ("charts.used", "charts.left_out"))
        colours["legend"] = {"labelExpr": f"datum.value ? {used} : {left_out}"}
    return colours | {"scale": {"domain": [True, False], "range": [POINT_COLOUR, MUTED_COLOUR]}}


def _is_temporal(variable: Variable) -> bool:
    within_a_day = variable.kind == "time" and 0 <= variable.extent[0] <= variable.extent[1] < 1
    return within_a_day or variable.kind in CALENDAR_KINDS


def _horizontal(fit: Fit, t: Translator) -> Variable:
    problem = fit.problem
    if len(problem.x) == 1:
        return problem.x[0]
    return Variable(t("tables.predicted", y=problem.y.name), fit.fitted, problem.y.kind)


def _drawn_rows(fit: Fit, named: Sequence[int]) -> Integers:
    """An even sample with the extremes, and the rows that the user left out, as indices into the data."""
    problem = fit.problem
    sample = evenly_spaced(fit.n, MOST_POINTS)
    if fit.n > MOST_POINTS:
        columns = (problem.x[0].values, problem.y.values, fit.residuals)
        sample = np.union1d(sample, [end(column) for column in columns for end in (np.argmin, np.argmax)])
        sample = np.union1d(sample, np.flatnonzero(np.isin(problem.rows, named)))
    if not problem.used.all():
        sample = np.flatnonzero(problem.used)[sample]
    return np.concatenate([sample, problem.excluded[evenly_spaced(len(problem.excluded), MOST_POINTS)]])


def _points(fit: Fit, x: Variable, named: Sequence[int]) -> list[Spec]:
    data, indices = fit.problem.data, _drawn_rows(fit, named)
    columns = [variable.values[indices] for variable in data.x]
    across, up = columns[0] if len(columns) == 1 else fit.curve.at(columns), data.y.values[indices]
    records = _records(x, fit.problem.y, across, {"y": up})
    details = zip(
        *(a.tolist() for a in (data.rows[indices], fit.problem.used[indices], across, up)), strict=True
    )
    for record, (row, used, x_value, y_value) in zip(records, details, strict=True):
        record.update(
            row=row, used=used, x_text=shown(x_value, x.kind, 12), y_text=shown(y_value, data.y.kind, 12)
        )
    return records


def _records(x: Variable, y: Variable, across: Floats, up: dict[str, Floats], **same: object) -> list[Spec]:
    columns = {"x": plotted(across, x)} | {field: plotted(values, y) for field, values in up.items()}
    return [dict(zip(columns, values, strict=True)) | same for values in zip(*columns.values(), strict=True)]


def _asked(answers: Answers | None) -> tuple[Floats, Floats]:
    if answers is None:
        return np.empty(0), np.empty(0)
    x, y = answers.predictions.x[0], answers.predictions.y
    if answers.inverses:
        # Where each reading meets the curve, which is before any dilution is undone.
        readings = [
            each
            for o in answers.inverse_origins[:MOST_POINTS]
            for each in zip(o.each_x, o.dilutions, o.readings, strict=True)
        ]
        found, factors, heights = np.array(readings).T
        x, y = np.append(x, found / factors), np.append(y, heights)
    drawn = np.flatnonzero(np.isfinite(x) & np.isfinite(y))[:MOST_POINTS]
    return x[drawn], y[drawn]


def _grid(fit: Fit, asked: Floats) -> Floats:
    """Fine within the data, and reaching to whatever was asked or left out."""
    problem, x = fit.problem, fit.problem.x[0]
    left_out = problem.data.x[0].values[problem.excluded]
    reach = np.concatenate([x.extent, asked, left_out])
    if problem.seasons:  # the curve means something only at the periods themselves
        return np.unique(np.concatenate([x.values[evenly_spaced(fit.n, MOST_POINTS)], x.extent, asked]))
    steps = 40 if problem.is_line else _CURVE_POINTS
    at_data = x.values[evenly_spaced(fit.n, steps)]
    if spans_decades(x) and (least := least_positive(x)):  # for a log axis
        at_data = np.append(at_data, np.geomspace(x.extent[0] or least / 100, x.extent[1], 100))
    return np.unique(np.concatenate([np.linspace(np.nanmin(reach), np.nanmax(reach), steps), at_data]))


def _without_poles(heights: Floats, y: Variable, asked: Floats) -> Floats:
    """A curve that shoots far past every point would squash them all into a line."""
    low, high = asked.min(initial=y.extent[0]), asked.max(initial=y.extent[1])
    margin = 10 * (high - low) or np.inf
    return np.where((heights >= low - margin) & (heights <= high + margin), heights, np.nan)
