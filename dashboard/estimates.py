"""A curve's parameters, which lead the Fit view."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from sixfit.present.laboratory import brief_table, estimates_table, interval_note
from sixfit.present.markup import table_html

from .output import show_copy, show_notes
from .work import Work


def room_beside_parameters(work: Work) -> DeltaGenerator:
    """Shows the parameters where they matter, and gives the place for the chart."""
    found, confidence = work.results.measurements, work.analysis.confidence
    if not (found.leads_with_parameters or found.derived):
        return st.container()
    estimates = work.once("estimates", lambda: found.parameters, confidence) + found.derived
    with st.container(horizontal=True, key="with-parameters"):
        with st.container(key="estimates"):
            st.html(table_html(brief_table(estimates, confidence), work.t))
            show_copy(lambda: [estimates_table(estimates, confidence, None)], "parameters", work)
            show_notes([interval_note(work.fit)], work.t)
        return st.container(key="beside-parameters")
