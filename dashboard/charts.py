"""Charts that answer the mouse: a click leaves a row out or puts it back, and a drag fits a range of x."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from sixfit.analysis.picking import between
from sixfit.base.messages import Message
from sixfit.present.charts import Spec, fit_chart, unplotted
from sixfit.present.figure import styled

from .figure import show_figure
from .keeping import keep
from .work import Work

_CLICKED = {"name": "clicked", "select": {"type": "point", "fields": ["row"], "toggle": False}}
_ACROSS = {"type": "interval", "encodings": ["x"], "translate": False, "zoom": False}
# Streamlit reports a selection whenever the pointer rests. So one interval is drawn while the pointer moves,
# and another, unseen, is reported when it is let go.
_DRAWN = {"name": "drawn", "select": _ACROSS | {"mark": {"fill": "#21915a", "fillOpacity": 0.15}}}
_DRAGGED = {
    "name": "dragged",
    "select": _ACROSS
    | {
        "on": "[pointerdown, window:click] > window:pointerup",
        "mark": {"fillOpacity": 0, "strokeOpacity": 0},
    },
}
_LEAST_DRAG = 0.015  # of x's extent; less is a click with an unsteady hand


def show_fit_chart(work: Work, height: int, small: bool = False) -> None:
    results, fit, t = work.results, work.results.reported.fit, work.t
    others, named = results.shown.other_curves, results.shown.named_rows
    # Most charts hold no words of ours, and need not be drawn again in another language.
    language = t.language if others or len(fit.problem.excluded) or len(fit.problem.x) > 1 else None
    chart = work.once("chart", lambda: fit_chart(fit, t, others, named=named), language)
    if small:
        chart = chart | {"layer": list(map(_without_legends, chart["layer"]))}
        chart = styled(chart, fit, work.analysis.without("title", "residual_strip"))
        show_chart(work, chart, "small", height, can_drag(work))
    else:
        show_figure(work, chart, lambda spec: show_chart(work, spec, "fit", height, can_drag(work)))


def _without_legends(layer: Spec) -> Spec:
    encoding = layer.get("encoding", {})
    hidden = {name: encoding[name] | {"legend": None} for name in ("fill", "color") if name in encoding}
    return layer | {"encoding": encoding | hidden}


def hint(work: Work) -> Message:
    click = Message("page.click_a_point")
    return Message("data.drag", click=click) if can_drag(work) else click


def can_drag(work: Work) -> bool:
    return len(work.fit.problem.x) == 1 and work.fit.problem.x[0].column is not None


def show_chart(work: Work, chart: Spec, name: str, height: int, dragging: bool = False) -> None:
    # A new key clears the selection, so that the same point can be clicked again.
    key = f"chart-{name}-{st.session_state.setdefault('clicks', 0)}"

    def respond() -> None:
        selection = st.session_state[key]["selection"]
        rows = {int(point["row"]) for point in selection.get("clicked", []) if point.get("row") is not None}
        ends = (selection.get("dragged") or {}).get("x")
        if not ends and not rows:
            return
        st.session_state["clicks"] += 1
        if not (ends and _fit_between(work, ends)):
            work.source.toggle_rows(rows - _filtered_out(work, rows))
        keep()
        st.rerun()

    params = [_CLICKED, _DRAWN, _DRAGGED] if dragging else [_CLICKED]
    layers = [layer | {"params": params} if _has_rows(layer) else layer for layer in chart["layer"]]
    reported = ["clicked", "dragged"] if dragging else ["clicked"]
    st.vega_lite_chart(
        chart | {"layer": layers}, height=height, key=key, on_select=respond, selection_mode=reported
    )


def _filtered_out(work: Work, rows: set[int]) -> set[int]:
    """Only a change of the filter can bring these back."""
    data = work.fit.problem.data
    return rows.intersection(data.rows[~data.wanted].tolist()) if data.conditions else set()


def _has_rows(layer: Spec) -> bool:
    return bool(layer["data"]["name"] == "points" and layer["mark"]["type"] == "point")


def _fit_between(work: Work, ends: Sequence[Any]) -> bool:
    x = work.fit.problem.x[0]
    low, high = sorted(unplotted(end, x) for end in ends)
    if x.column is None or high - low < _LEAST_DRAG * (x.extent[1] - x.extent[0]):
        return False
    work.source.take(between(work.source.analysis, x.column, low, high))
    return True
