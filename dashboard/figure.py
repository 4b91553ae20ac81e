"""The fit's chart on the page, and the one panel that sets it up for every view and file."""

from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st

from sixfit.answers.axes import spans_decades
from sixfit.answers.error_bars import has_replicates
from sixfit.fitting.fit import Fit
from sixfit.present.charts import Spec
from sixfit.present.figure import STRIP_HEIGHT, above_strip, has_strip, residual_strip, styled

from .widgets import bound, opened_panel
from .work import Work

_AXIS_HEIGHT = 45


def show_figure(work: Work, chart: Spec, draw: Callable[[Spec], object]) -> None:
    fit = work.results.reported.fit
    show_with_strip(work, styled(chart, fit, work.analysis), [fit], draw)


def show_with_strip(work: Work, chart: Spec, fits: Sequence[Fit], draw: Callable[[Spec], object]) -> None:
    if not has_strip(fits[0], work.analysis):
        draw(chart)
        return
    draw(above_strip(chart))
    st.vega_lite_chart(residual_strip(chart, fits, work.t), height=STRIP_HEIGHT + _AXIS_HEIGHT)


def show_settings(work: Work) -> None:
    """A switch appears where the table gives it a use, or while it is on."""
    problem, analysis, source, t = work.fit.problem, work.analysis, work.source, work.t
    one_x = len(problem.x) == 1

    def uses() -> dict[str, bool]:
        return {
            "log_x": one_x and spans_decades(problem.x[0]),
            "log_y": spans_decades(problem.y),
            "error_bars": one_x and not problem.model.sigma and has_replicates(problem),
            "residual_strip": one_x,
        }

    def tied(field: str, value: object) -> dict[str, Any]:
        def apply(given: str | bool) -> None:
            source.change(**{field: given if isinstance(given, bool) else given.strip() or None})

        return bound(source.key(field), value, apply)

    useful = work.once("figure_uses", uses)
    label = t("figure.panel_with_log" if useful["log_x"] else "figure.panel")
    if not (panel := opened_panel(label, "figure")):
        return
    with panel:
        with st.container(horizontal=True):
            for field, use in useful.items():
                if use or getattr(analysis, field):
                    st.toggle(t(f"figure.{field}"), **tied(field, getattr(analysis, field)))
        hints = {"title": "", "x_title": problem.x[0].name if one_x else "", "y_title": problem.y.name}
        for column, (field, hint) in zip(st.columns(3), hints.items(), strict=True):
            column.text_input(
                t(f"figure.{field}"), placeholder=hint, **tied(field, getattr(analysis, field) or "")
            )
