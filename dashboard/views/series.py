"""Many series on the page: the list to open one from, and their curves."""

from functools import partial
from typing import Any

import streamlit as st

from sixfit.base.display import UNDEFINED
from sixfit.base.messages import Message, Translator
from sixfit.base.tabular import Cell, Tabular, Value, is_number, text_of
from sixfit.fitting.shared import shareable
from sixfit.present.many import series_table
from sixfit.present.many_charts import (
    can_overlay,
    overlaid,
    overlaid_fits,
    panels_around,
    panels_note,
    small_multiples,
)

from ..charts import can_drag, show_chart, show_fit_chart
from ..figure import show_with_strip
from ..keeping import keep
from ..output import show_copy, show_notes
from ..state import remembered
from ..widgets import bound
from ..work import Work

_HEIGHT = 248
_MOST_PROFILED = 96  # a plate; the intervals of more would hold up the first screen


def show_chooser(work: Work) -> None:
    """Beside the equation, which is that of the open series."""
    results = work.results
    names = [name for name, ok in zip(results.fits.names, results.fits.ok, strict=True) if ok]
    chosen = bound(
        "series", results.fits.names[results.opened], lambda name: work.source.change(series=name), again=True
    )
    st.selectbox(work.t("many.series"), names, label_visibility="collapsed", width=170, **chosen)


def show_list(work: Work) -> None:
    """In the place of a single fit's chart: whether they differ, and the table beside the curves."""
    results, t = work.results, work.t
    with st.container(horizontal=True, vertical_alignment="center", key="notice-difference"):
        show_notes([results.listing.many.difference or Message("many.no_test")], t, "plain")
        _show_share(work)
    left, right = st.columns([3, 2], gap="small")
    with left:
        _show_table(work)
    with right:
        if can_overlay(results):
            chart = remembered("overlay", (results.listing, t.language), lambda: overlaid(results, t))
            draw = partial(show_chart, work, name="all", height=_HEIGHT, dragging=can_drag(work))
            show_with_strip(work, chart, overlaid_fits(results), draw)
        else:
            show_fit_chart(work, _HEIGHT)


def show_rest(work: Work) -> None:
    """Below the six methods."""
    results, t = work.results, work.t
    show_copy(lambda: [series_table(results)], "series", work, "many.copy_all")
    show_notes([Message("many.open_hint")], t)
    if not can_overlay(results):
        inputs = results.listing, panels_around(results), t.language
        st.vega_lite_chart(
            remembered("panels", inputs, lambda: small_multiples(results, t, 185)), width="content"
        )
        show_notes(panels_note(results), t)


def _show_share(work: Work) -> None:
    chosen, t = work.analysis.share, work.t
    names = work.results.listing.many.names_of_terms | {
        w: Message(f"tables.{w}") for w in ("slope", "intercept")
    }
    words = list(dict.fromkeys([*shareable(work.fit.problem), *chosen]))
    if len(words) > 1 or chosen:
        st.multiselect(
            t("many.share"),
            words,
            format_func=lambda word: t(names[word]) if word in names else word,
            placeholder=t("many.share_hint"),
            label_visibility="collapsed",
            width=300 if chosen else 200,
            **bound("share", list(chosen), lambda names: work.source.change(share=tuple(names)), again=True),
        )


def _show_table(work: Work) -> None:
    results, t = work.results, work.t

    def build() -> tuple[dict[str, list[Any]], dict[str, Any]]:
        with st.spinner(t("page.working")):
            return _columns(
                series_table(results, brief=True, profiled=len(results.fits) <= _MOST_PROFILED), t
            )

    def open_clicked() -> None:
        for row, _ in st.session_state["series_table"]["selection"]["cells"]:
            work.source.change(series=results.fits.names[row])
            keep()

    with st.empty():
        columns, looks = remembered("series_table", (results.listing, t.language), build)
    st.dataframe(
        columns,
        column_config=looks,
        hide_index=True,
        height=_HEIGHT,
        row_height=26,
        placeholder="",
        key="series_table",
        on_select=open_clicked,
        selection_mode="single-cell",
    )


def _columns(table: Tabular, t: Translator) -> tuple[dict[str, list[Any]], dict[str, Any]]:
    """Numbers stay numbers, so that they sort as such."""
    columns: dict[str, list[Any]] = {}
    looks: dict[str, Any] = {}
    for place, (title, cells) in enumerate(zip(table.header, zip(*table.rows, strict=True), strict=True)):
        label = text_of(title, t.language)
        key = f"{place} {label}"  # a column keeps its width for as long as it keeps its key
        values = [cell for cell in cells if isinstance(cell, Value)]
        if any(map(is_number, cells)) and all(value.kind == "number" for value in values):
            columns[key] = [_as_shown(cell) for cell in cells]
            looks[key] = st.column_config.NumberColumn(label, format="%g")
        else:
            columns[key] = [text_of(cell, t.language) for cell in cells]
            looks[key] = st.column_config.TextColumn(label, pinned=not place)
    return columns, looks


def _as_shown(cell: Cell) -> float | None:
    """A word in a column of numbers, such as "not determined", leaves a gap; the row's note tells of it."""
    text = text_of(cell, "en")
    return float(text) if is_number(cell) and text != UNDEFINED else None
