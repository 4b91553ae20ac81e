"""Why does my Excel differ? The user's own numbers go in, and the mistake that gives them comes out."""

import streamlit as st

from sixfit.base.errors import InputError
from sixfit.base.messages import Translator
from sixfit.mistakes import explain
from sixfit.present.markup import Tone

from ..analysis import Analysis
from ..state import remembered
from ..widgets import literal, show_notes, show_table


def show(analysis: Analysis, t: Translator) -> None:
    fit = analysis.fit
    text = st.text_area(
        literal(t("mistakes.prompt")),
        height=68,
        placeholder="y = 2.5x + 10.3",
        key=analysis.source.key("excel_numbers"),
        persist_state="session",
    )
    # Leaving the box sends its text, so the button needs no action of its own.
    st.button(t("mistakes.ask"), key="explain", type="primary")
    if not text.strip():
        st.caption(literal(t("mistakes.hint")))
        return
    try:
        with st.spinner(t("mistakes.searching")):
            explanation = remembered("explanation", (fit, text), lambda: explain(fit, text))
    except InputError as error:
        show_notes([error.message], t, "error")
        return
    tone: Tone = "good" if explanation.verdict == "right" else "warning"
    if explanation.reasons:
        st.markdown(f"**{literal(t(explanation.headline))}**")
    show_notes(explanation.reasons or [explanation.headline], t, tone)
    show_table(explanation.numbers, t)
    show_notes(explanation.remarks, t)
    if explanation.tried.rows:
        with st.expander(t("mistakes.tried"), expanded=explanation.verdict == "unexplained"):
            show_table(explanation.tried, t)
