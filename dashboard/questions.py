"""The boxes where the user asks questions of the fit, and the questions that they now hold."""

from dataclasses import replace

import streamlit as st

from sixfit.answers import Questions
from sixfit.base.messages import Translator
from sixfit.problem.data import typed_number

from .analysis import Analysis

_DEFAULT_PERCENT = 95.0


def ask_percent(label: str, key: str) -> float:
    percent = st.number_input(
        label, 50.0, 99.9999, _DEFAULT_PERCENT, 1.0, "%g", key=key, width=190, persist_state="session"
    )
    return _fraction(percent)


def ask_confidence(t: Translator) -> float:
    return ask_percent(t("page.confidence"), "confidence")


def ask_values(analysis: Analysis, question: str, label: str, hint: str, t: Translator) -> None:
    """The box for "predict" or "invert", with the settings of the interval beside it."""
    left, right = st.columns([3, 2])
    left.text_area(label, key=_key(analysis, question), height=110, placeholder=hint, persist_state="session")
    with right, st.container(horizontal=True):
        ask_confidence(t)
        if question == "invert":
            st.number_input(
                t("page.readings"),
                1,
                10_000,
                key=_key(analysis, "readings"),
                width=190,
                persist_state="session",
            )
        if analysis.fit.problem.weight_column is not None:
            st.text_input(
                t("page.new_weight"), key=_key(analysis, "weight"), width=190, persist_state="session"
            )


def asked(analysis: Analysis, *questions: str) -> Questions:
    """What the named boxes hold, whether or not they are on show."""
    state, data = st.session_state, analysis.fit.problem.data

    def lines(question: str) -> list[str]:
        return [line for line in state.get(_key(analysis, question), "").splitlines() if line.strip()]

    result = Questions(
        readings=state.get(_key(analysis, "readings"), 1),
        confidence=_fraction(state.get("confidence", _DEFAULT_PERCENT)),
    )
    if questions and data.weights is not None and (weight := lines("weight")):
        result = replace(result, new_weight=typed_number(weight[0]))
    if "predict" in questions:
        result = replace(result, predict=data.points(lines("predict")))
    if "invert" in questions and len(data.x) == 1:
        values, names = data.readings(lines("invert"))
        result = replace(result, inverse=values, inverse_names=names)
    return result


def _key(analysis: Analysis, box: str) -> str:
    """Values typed for one column mean nothing for another."""
    problem = analysis.fit.problem
    variables = problem.x if box == "predict" else (problem.y,)
    return analysis.source.key(f"{box}-{[v.column and v.column.position for v in variables]}")


def _fraction(percent: float) -> float:
    return round(percent / 100, 10)
