"""The boxes where the user asks questions of the fit."""

import streamlit as st

from sixfit.answers.ahead import MAX_AHEAD, runs_in_periods

from .widgets import bound
from .work import Work


def ask_percent(work: Work, label: str, setting: str) -> None:
    def apply(percent: float) -> None:
        work.source.change(**{setting: round(percent / 100, 10)})

    percent = round(100 * getattr(work.analysis, setting), 8)
    low, high = min(50.0, percent), max(99.9999, percent)
    st.number_input(label, low, high, step=1.0, format="%g", width=190, **bound(setting, percent, apply))


def ask_confidence(work: Work) -> None:
    ask_percent(work, work.t("page.confidence"), "confidence")


def ask_values(work: Work, question: str, label: str, hint: str) -> None:
    """The box for "predict" or "inverse", with the settings of the interval beside it."""
    source, analysis, t = work.source, work.analysis, work.t

    def apply(text: str) -> None:
        lines = tuple(line for line in text.splitlines() if line.strip())
        source.change(**{question: lines}, locale=st.context.locale)

    left, right = st.columns([3, 2])
    typed = bound(source.key(question), "\n".join(getattr(analysis, question)), apply)
    left.text_area(label, height=110, placeholder=hint, **typed)
    with right, st.container(horizontal=True):
        ask_confidence(work)
        if question == "predict" and (analysis.ahead or runs_in_periods(work.fit.problem)):
            ahead = bound("ahead", analysis.ahead, lambda count: source.change(ahead=count))
            st.number_input(
                t("seasons.ahead"), 0, MAX_AHEAD, help=t("seasons.ahead_help"), width=190, **ahead
            )
        if question == "inverse":
            count = bound("readings", analysis.readings, lambda count: source.change(readings=count))
            st.number_input(t("page.readings"), 1, 1_000_000, width=190, **count)
        if work.fit.problem.weight_column is not None or analysis.new_weight:
            weight = bound(
                "new_weight",
                analysis.new_weight or "",
                lambda text: source.change(new_weight=text.strip() or None),
            )
            st.text_input(t("page.new_weight"), width=190, **weight)
