"""Layered Vega-Lite pictures with fixed axes.

A slider changes only a picture's datasets, never its layers, so the browser redraws it in place.
"""

from collections.abc import Sequence

import numpy as np
import pyarrow
import streamlit as st
from numpy.typing import ArrayLike

from sixfit.base.arrays import Floats
from sixfit.base.messages import Message, Translator
from sixfit.learn.subject import Line, Subject
from sixfit.present.charts import FIT_COLOUR, POINT_COLOUR, SECOND_COLOUR, Spec

YOURS, BEST, POINTS, LIKELY = SECOND_COLOUR, FIT_COLOUR, POINT_COLOUR, "#9b6bd6"
DASHED = {"strokeDash": [6, 4], "strokeWidth": 2}
_LABELS = "format(datum.value, abs(datum.value) < 1e4 || abs(datum.value) >= 1e14 ? '.14~g' : ',.14~g')"
_PADDING = {"top": 6, "right": 4, "bottom": 2, "left": 2}


class Picture:
    def __init__(self, x: Spec, y: Spec) -> None:
        self._axes = {"x": x | {"field": "x"}, "y": y | {"field": "y"}}
        self._layers: list[Spec] = []
        self._datasets: dict[str, pyarrow.Table] = {}

    def add(self, mark: Spec, encoding: Spec | None = None, **columns: ArrayLike) -> None:
        name = f"layer{len(self._layers)}"
        arrays = np.broadcast_arrays(*(np.asarray(column, dtype=float) for column in columns.values()))
        self._datasets[name] = pyarrow.table([array.ravel() for array in arrays], list(columns))
        self._layers.append(
            {"data": {"name": name}, "mark": mark | {"clip": True}, "encoding": encoding or {}}
        )

    def dots(self, x: ArrayLike, y: ArrayLike, colour: str, size: int = 90, **style: object) -> None:
        self.add(
            {"type": "point", "filled": True, "opacity": 1, "color": colour, "size": size} | style, x=x, y=y
        )

    def curves(self, x: ArrayLike, y: ArrayLike, colour: str, **style: object) -> None:
        """Points joined in the order given; a curve for each row of `x` and `y`."""
        curve, order = np.indices(np.atleast_2d(x).shape)
        mark = {"type": "line", "stroke": colour, "strokeWidth": 2.5, "strokeJoin": "round"} | style
        encoding = {
            "order": {"field": "order", "type": "quantitative"},
            "detail": {"field": "curve", "type": "nominal"},
        }
        self.add(mark, encoding, x=x, y=y, curve=curve, order=order)

    def show(self, height: int, description: str) -> None:
        spec = {
            "encoding": self._axes,
            "layer": self._layers,
            "datasets": self._datasets,
            "padding": _PADDING,
        }
        st.vega_lite_chart(spec, width="stretch", height=height, alt=description)


class DataPicture(Picture):
    """On the axes of the data."""

    def __init__(self, subject: Subject, t: Translator, margins: tuple[float, float] = (0.18, 0.3)) -> None:
        self._subject = subject
        self._ends = np.array(padded(subject.x, margins[0]))
        x_name, y_name = (t(n) if isinstance(n, Message) else n for n in (subject.x_name, subject.y_name))
        super().__init__(
            axis(x_name, self._ends.tolist()),
            axis(y_name, padded(subject.heights, margins[1], subject.y_span)),
        )

    def line(self, line: Line, colour: str, **style: object) -> None:
        self.curves(self._ends, line.at(self._ends), colour, **style)

    def points(self) -> None:
        self.dots(self._subject.x, self._subject.y, POINTS, 90 if len(self._subject.x) <= 20 else 40)

    def squares(self, line: Line, colour: str) -> None:
        """Each is as many pixels wide as its residual is tall, whatever the axes' units and the window."""
        x, y = self._subject.x, self._subject.y
        fitted = line.at(x)
        mark = {
            "type": "rect",
            "fill": colour,
            "fillOpacity": 0.25 if len(x) <= 20 else 0.1,
            "stroke": colour,
            "strokeWidth": 1,
            "x2Offset": {"expr": "datum.side * abs(scale('y', datum.y) - scale('y', datum.fitted))"},
        }
        # On the side where the line does not cut through it.
        side = np.where((y > fitted) == (self._subject.best.a >= 0), -1, 1)
        self.add(mark, {"x2": {"field": "x"}, "y2": {"field": "fitted"}}, x=x, y=y, fitted=fitted, side=side)


def axis(title: str | None, domain: Sequence[float] | Spec) -> Spec:
    """Without a title there is no axis, only its scale."""
    labels = {
        "title": title,
        "labelExpr": _LABELS,
        "tickCount": 6,
        "labelOverlap": "greedy",
        "labelSeparation": 8,
        "labelPadding": 5,
        "titlePadding": 6,
    }
    scale = {"domain": domain, "nice": False, "zero": False}
    return {"type": "quantitative", "scale": scale, "axis": None if title is None else labels}


def padded(values: Floats | Sequence[float], margin: float, least_span: float = 0.0) -> list[float]:
    low, high = float(np.min(values)), float(np.max(values))
    reach = max(high - low, least_span) * (0.5 + margin)
    return [(low + high) / 2 - reach, (low + high) / 2 + reach]
