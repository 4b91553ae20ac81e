"""Input that cannot be used: the cause, and a button for each cure that the page can apply."""

import streamlit as st

from sixfit.base.errors import InputError
from sixfit.base.messages import Translator

from .choices import use_formula
from .exclusions import Exclusions
from .sources import Source
from .widgets import show_notes


def show_refusal(error: InputError, source: Source, exclusions: Exclusions | None, t: Translator) -> None:
    show_notes([error.message], t, "error")
    if exclusions is None:
        return
    formula, rows = error.message.values.get("formula"), error.message.values.get("rows")
    with st.container(horizontal=True):
        if error.message.key == "input.y_not_positive":
            st.button(t("page.fit_y_itself"), type="primary", on_click=use_formula, args=(source, formula))
        if isinstance(rows, list):
            st.button(t("page.leave_them_out", count=len(rows)), on_click=exclusions.toggle, args=(rows,))
        if exclusions.rows:
            st.button(t("page.put_back"), on_click=exclusions.toggle, args=(exclusions.rows,))
