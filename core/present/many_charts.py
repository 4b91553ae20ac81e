"""Many series in one chart: a few overlaid, and more as small multiples."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..analysis.results import Results
from ..base.arrays import evenly_spaced
from ..base.display import printable
from ..base.messages import Message, Translator
from ..fitting.fit import Fit
from .charts import FIT_COLOUR, MUTED_COLOUR, POINT_COLOUR, SECOND_COLOUR, Spec, axis, fit_chart
from .figure import bars_of, lined_up, over_strip, with_settings

MOST_OVERLAID = 8
MOST_PANELS = 32
# Told apart under the common kinds of colour blindness too (Okabe and Ito).
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#8c6d31", "#7f7f7f")
_POINTS_A_PANEL = 120
_LONGEST_NAME = 24


def can_overlay(results: Results) -> bool:
    return len(results.fits) <= MOST_OVERLAID and len(results.fits.whole.x) == 1


def panels_around(results: Results) -> list[int]:
    """The run of series that holds the open one."""
    ok = np.flatnonzero(results.fits.ok).tolist()
    first = ok.index(results.opened) // MOST_PANELS * MOST_PANELS
    return ok[first : first + MOST_PANELS]


def panels_note(results: Results) -> list[Message]:
    count, drawn = int(results.fits.ok.sum()), len(panels_around(results))
    return [Message("many.some_drawn", shown=drawn, count=count)] if drawn < count else []


def chart_of_all(results: Results, t: Translator) -> Spec:
    if not can_overlay(results):
        return small_multiples(results, t)
    chart = overlaid(results, t)
    return over_strip(chart, overlaid_fits(results), t) if results.analysis.residual_strip else chart


def overlaid_fits(results: Results) -> list[Fit]:
    return [results.fits[index] for index in np.flatnonzero(results.fits.ok).tolist()]


def overlaid(results: Results, t: Translator) -> Spec:
    """Its last layer has the points, as that of a single fit does."""
    indices = np.flatnonzero(results.fits.ok).tolist()
    records, names = _records(results, indices, t, 400), [_name(results, index) for index in indices]
    colour = {
        "field": "series",
        "type": "nominal",
        "scale": {"domain": names, "range": COLOURS[: len(names)]},
        "legend": {"orient": "top", "title": None, "columns": 4, "labelLimit": 160},
    }
    point = {"type": "point", "filled": True, "size": 45, "cursor": "pointer"}
    left_out = {"condition": {"test": "datum.used", "value": 0.85}, "value": 0.2}
    tooltip = [
        {"field": field, "title": title} for field, title in [("row", "#"), ("x_text", "x"), ("y_text", "y")]
    ]
    diamond = {"type": "point", "shape": "diamond", "size": 60, "opacity": 1}
    layers = [
        {"data": {"name": "curves"}, "mark": {"type": "line", "strokeWidth": 2}},
        {"data": {"name": "asked"}, "mark": diamond},
        {"data": {"name": "points"}, "mark": point, "encoding": {"opacity": left_out, "tooltip": tooltip}},
    ]
    chart = {"encoding": _axes(results, t) | {"color": colour}, "layer": layers, "datasets": records}
    chart = with_settings(chart, results.fits.whole, results.analysis)
    return lined_up(chart) if results.analysis.residual_strip else chart


def small_multiples(results: Results, t: Translator, width: int = 150) -> Spec:
    """Each panel has a y axis of its own."""
    indices = panels_around(results)
    drawn: Spec = {
        "encoding": _axes(results, t),
        "layer": [],
        "datasets": _records(results, indices, t, _POINTS_A_PANEL),
    }
    # Each panel has a y axis of its own range, which stays linear.
    drawn = with_settings(drawn, results.fits.whole, results.analysis.without("log_y"))
    records = drawn["datasets"]
    names = [_name(results, index) for index in indices]
    marks: dict[str, Spec] = {
        "curves": {"type": "line", "color": FIT_COLOUR, "strokeWidth": 1.5},
        "asked": {"type": "point", "shape": "diamond", "filled": True, "color": SECOND_COLOUR, "size": 30},
        "points": {"type": "point", "filled": True, "size": 14},
    }
    layers = [
        {"transform": [{"filter": f"datum.part == '{part}'"}], "mark": mark} for part, mark in marks.items()
    ]
    used = {"condition": {"test": "datum.used", "value": POINT_COLOUR}, "value": MUTED_COLOUR}
    layers[-1]["encoding"] = {"color": used}
    bars = {"type": "rule", "color": POINT_COLOUR}
    layers.append(
        {"transform": [{"filter": "datum.part == 'bars'"}], "mark": bars, "encoding": {"y2": {"field": "y2"}}}
    )
    encoding = {
        name: spec | {"axis": spec["axis"] | {"title": None, "tickCount": 3, "labelFontSize": 10}}
        for name, spec in drawn["encoding"].items()
    }
    header = {"title": None, "labelFontSize": 12, "labelFontWeight": "bold", "labelPadding": 2}
    return {
        "data": {"values": [record | {"part": part} for part, found in records.items() for record in found]},
        "facet": {"field": "series", "type": "nominal", "sort": names, "header": header},
        "columns": 4,
        "spec": {"width": width, "height": 85, "encoding": encoding, "layer": layers},
        "resolve": {
            "scale": {"y": "independent", **({} if len(results.problem.x) == 1 else {"x": "independent"})}
        },
    }


def _name(results: Results, index: int) -> str:
    """Its last space keeps Vega from taking `constructor` for a name of its own."""
    name = printable(str(results.fits.names[index]))
    return f"{name} " if len(name) <= _LONGEST_NAME else f"{name[:_LONGEST_NAME]}… ({index + 1})"


def _axes(results: Results, t: Translator) -> Spec:
    whole = results.fits.whole
    y = replace(whole.y, values=results.problem.y.values)
    x = axis("x", whole.x[0]) if len(whole.x) == 1 else fit_chart(results.fit, t)["encoding"]["x"]
    return {"x": x, "y": axis("y", y)}


def _records(
    results: Results, indices: Sequence[int], t: Translator, most_points: int
) -> dict[str, list[Spec]]:
    """What each series' own chart would draw."""
    records: dict[str, list[Spec]] = {"curves": [], "asked": [], "points": [], "bars": []}
    for index in indices:
        each, name = results.listing[index], _name(results, index)
        datasets = fit_chart(each.fit, t, answers=each.answers)["datasets"] | {
            "bars": bars_of(each.fit, results.analysis)
        }
        for part, found in records.items():
            own = datasets.get(part, [])
            found += [
                own[place] | {"series": name} for place in evenly_spaced(len(own), most_points).tolist()
            ]
    return records
