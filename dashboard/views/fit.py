"""The first screen: the verdict, the chart, and the six side by side."""

import streamlit as st

from sixfit.base.messages import Message
from sixfit.base.notices import Notice
from sixfit.fitting.copying import formula_to_copy
from sixfit.present.charts import thinning_note
from sixfit.present.many import sections_of_all
from sixfit.present.sections import calibration_sections
from sixfit.present.side_by_side import comparison_html, method_notes, verdict_html
from sixfit.present.tables import methods_table

from ..charts import hint, show_fit_chart
from ..estimates import room_beside_parameters
from ..figure import show_settings
from ..notices import show_cures
from ..output import show_copy, show_formula, show_notes, show_section
from ..widgets import bound, literal
from ..work import Work
from . import export, series

_SECTIONS = ("categories", "predictions", "held_out", "inverse", "controls", "validation", "recovery")
_OF_EACH_SERIES = ("parameters", "derived")  # a single fit has these beside its chart


def show(work: Work) -> None:
    results, fit, t = work.results, work.fit, work.t
    comparison = results.comparison
    with st.container(horizontal=True, vertical_alignment="center", key="notice-verdict"):
        st.html(verdict_html(comparison, t))
        show_cures(Notice.of(comparison.verdict.message).cures, work.source, t, "verdict")
    if results.many:
        series.show_list(work)
    else:
        with room_beside_parameters(work):
            show_fit_chart(work, 290)
    st.html(comparison_html(comparison, t))
    show_copy(lambda: [methods_table(comparison)], "methods", work)
    show_settings(work)
    show_notes([*thinning_note(fit), *method_notes(comparison), hint(work)], t)
    if results.many:
        series.show_rest(work)

    copied = work.once("formula", lambda: formula_to_copy(results.reported.fit))
    how = copied.how
    if results.many:
        how = Message("many.formula_use", how=how, name=results.fits.names[results.opened])
    st.caption(literal(t("page.excel_formula", how=how)))
    show_formula(copied.text, work)
    if helper := copied.helper:
        show_copy(lambda: [helper], "helper", work, "sheets.copy_helper")
    sections = {section.key: section for section in sections_of_all(results, calibration_sections)}
    for key in (*_OF_EACH_SERIES, *_SECTIONS) if results.many else _SECTIONS:
        if key in sections:
            show_section(sections[key], work)
    if len(fit.problem.x) == 1:
        st.toggle(
            t("page.compare_types"),
            **bound("types", work.analysis.types, lambda on: work.source.change(types=on)),
        )
    if "types" in sections:
        show_section(sections["types"], work)
    export.workbook_button(work)
