"""Why least squares works: five lessons, each a picture to play with."""

import streamlit as st

from sixfit.base.messages import Translator
from sixfit.learn.subject import Subject, subject_of

from ...output import show_notes
from ...widgets import switch
from ...work import Work
from . import derivation, descent, likelihood, squares, variance

_LESSONS = {
    "squares": squares.show,
    "derivation": derivation.show,
    "variance": variance.show,
    "likelihood": likelihood.show,
    "descent": descent.show,
}


def show(work: Work) -> None:
    _show_lesson(work.once("subject", lambda: subject_of(work.results.comparison)), work.t)


@st.fragment
def _show_lesson(subject: Subject, t: Translator) -> None:
    lesson = switch(t("learn.lesson"), list(_LESSONS), "lesson", lambda name: t(f"learn.{name}"))
    if subject.stand_in:
        show_notes([subject.stand_in], t, "warning")
    with st.container(key=f"lesson-{lesson}"):
        _LESSONS[lesson](subject, t)
