"""Why does my Excel differ? The user's own numbers go in, and the mistake that gives them comes out."""

import streamlit as st

from sixfit.base.notices import Notice
from sixfit.present.markup import Tone

from ..output import show_notes, show_table
from ..widgets import bound, literal
from ..work import Work


def show(work: Work) -> None:
    source, t = work.source, work.t
    typed = bound(
        source.key("explain"),
        work.analysis.explain or "",
        lambda text: source.change(explain=text if text.strip() else None),
    )
    st.text_area(literal(t("mistakes.prompt")), height=68, placeholder="y = 2.5x + 10.3", **typed)
    # Leaving the box sends its text, so the button needs no action of its own.
    st.button(t("mistakes.ask"), key="explain", type="primary")
    with st.spinner(t("mistakes.searching")):
        explanation = work.results.explanation
    if explanation is None:
        st.caption(literal(t("mistakes.hint")))
        return
    if isinstance(explanation, Notice):
        show_notes([explanation], t)
        return
    tone: Tone = "good" if explanation.verdict == "right" else "warning"
    if explanation.reasons:
        st.markdown(f"**{literal(t(explanation.headline))}**")
    show_notes(explanation.reasons or [explanation.headline], t, tone)
    show_table(explanation.numbers, "numbers", work)
    show_notes(explanation.remarks, t)
    if explanation.tried.rows:
        with st.expander(t("mistakes.tried"), expanded=explanation.verdict == "unexplained"):
            show_table(explanation.tried, "tried", work)
