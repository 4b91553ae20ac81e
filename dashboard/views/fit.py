"""The first screen: the verdict, the chart, and the six side by side."""

import streamlit as st

from sixfit.answers import Questions, answer
from sixfit.base.messages import Message, Translator
from sixfit.fitting.alternatives import trendline_types
from sixfit.fitting.equation import excel_formula, first_cells
from sixfit.fitting.notes import remarks_of
from sixfit.present.charts import Spec, fit_chart, thinning_note
from sixfit.present.markup import comparison_html, method_notes, notes_html, verdict_html
from sixfit.present.tables import alternatives_table
from sixfit.problem.conventions import convention_remarks

from ..analysis import Analysis
from ..choices import use_formula
from ..widgets import literal, show_notes, show_table
from . import export, predict, rows


def show(analysis: Analysis, t: Translator) -> None:
    comparison, fit = analysis.comparison, analysis.fit
    answers = analysis.once("blanks", lambda: answer(fit, Questions()), t)
    warnings = [*comparison.warnings, *answers.warnings, *analysis.diagnosis(t).findings]
    st.html(verdict_html(comparison, t) + notes_html(warnings[:2], t, "warning"))
    others = comparison.other_curves
    # Most charts hold no words of ours, and need not be drawn again in another language.
    language = t.language if others or len(fit.problem.x) > 1 else None
    _chart(analysis, analysis.once("chart", lambda: fit_chart(fit, t, others), t, language))
    show_notes(warnings[2:], t, "warning")
    rows.show_left_out(analysis, t)
    if comparison.direct is not None:
        st.button(
            t("page.fit_y_itself"), on_click=use_formula, args=(analysis.source, comparison.direct.model)
        )
    st.html(comparison_html(comparison, t))
    remarks = analysis.once("remarks", lambda: [*convention_remarks(fit.problem), *remarks_of(fit)], t)
    show_notes([*thinning_note(fit), *remarks, *method_notes(comparison), Message("page.click_a_point")], t)

    st.caption(literal(t("page.excel_formula", cells=first_cells(fit))))
    st.code(excel_formula(fit), language=None, wrap_lines=True)
    predict.show_predictions(fit, answers, t)
    predict.show_inverses(fit, answers, t)
    if len(fit.problem.x) == 1:
        if answers.inverses or fit.problem.weights is not None:
            predict.show_standards(analysis, t)
        if st.toggle(t("page.compare_types"), key="compare_types", persist_state="session"):
            show_table(alternatives_table(analysis.once("types", lambda: trendline_types(fit.problem), t)), t)
    export.workbook_button(analysis, t)


def _chart(analysis: Analysis, chart: Spec) -> None:
    """A click on a point leaves its row out, or puts it back."""
    # A new key clears the selection, so that the same point can be clicked again.
    key = f"chart-{st.session_state.setdefault('clicks', 0)}"

    def toggle() -> None:
        st.session_state["clicks"] += 1
        points = st.session_state[key]["selection"]["clicked"]
        analysis.exclusions.toggle(int(point["row"]) for point in points if point.get("row") is not None)

    clicked = {"name": "clicked", "select": {"type": "point", "fields": ["row"], "toggle": False}}
    *below, points = chart["layer"]
    spec = chart | {"layer": [*below, points | {"params": [clicked]}]}
    st.vega_lite_chart(spec, height=290, key=key, on_select=toggle, selection_mode="clicked")
