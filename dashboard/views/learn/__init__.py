"""Why least squares works: five lessons, each a picture to play with."""

import streamlit as st

from sixfit.base.messages import Translator
from sixfit.learn.subject import Subject, subject_of

from ...analysis import Analysis
from ...widgets import show_notes, switch
from . import derivation, descent, likelihood, squares, variance
from .readouts import STYLE

_LESSONS = {
    "squares": squares.show,
    "derivation": derivation.show,
    "variance": variance.show,
    "likelihood": likelihood.show,
    "descent": descent.show,
}


def show(analysis: Analysis, t: Translator) -> None:
    st.html(STYLE)
    _show_lesson(analysis.once("subject", lambda: subject_of(analysis.comparison), t), t)


@st.fragment
def _show_lesson(subject: Subject, t: Translator) -> None:
    lesson = switch(t("learn.lesson"), list(_LESSONS), "lesson", lambda name: t(f"learn.{name}"))
    if subject.stand_in:
        show_notes([subject.stand_in], t, "warning")
    with st.container(key=f"lesson-{lesson}"):
        _LESSONS[lesson](subject, t)
