"""The Analysis ToolPak's regression report."""

import streamlit as st

from sixfit.base.tabular import Tabular
from sixfit.present.sections import statistics

from ..output import show_copy, show_section
from ..questions import ask_confidence
from ..work import Work


def show(work: Work) -> None:
    section = statistics(work.results)

    def tables() -> list[Tabular]:
        return [part for part in section.parts(None) if isinstance(part, Tabular)]

    with st.container(horizontal=True, vertical_alignment="bottom"):
        ask_confidence(work)
        show_copy(tables, "regression", work, "page.copy_all")
    show_section(section, work)
