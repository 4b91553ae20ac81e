"""A lesson's words and numbers, all as plain text."""

from functools import partial

import streamlit as st

from sixfit.base.display import rounded
from sixfit.base.messages import Message, Translator
from sixfit.learn.subject import Subject
from sixfit.present.markup import part

from ...output import show_notes

_part = partial(part, template="lesson.html")


def introduce(title: str, text: str) -> None:
    st.html(_part("words", text, title))


def explain(text: str) -> None:
    st.html(_part("words", text))


def figure(value: float | None) -> str:
    return rounded(value, grouped=True)


def readout(name: str, label: str, value: float | str | None, remark: str = "", reached: bool = False) -> str:
    """One number under its label, lit up once it has `reached` what the lesson is after."""
    text = value if isinstance(value, str) else figure(value)
    return _part("readout", name, label, text, remark, reached)


def show_readouts(*readouts: str) -> None:
    st.html(_part("readouts", readouts))


def show_legend(*entries: tuple[str, str, str]) -> None:
    """Each entry is a label, a colour and "solid" or "dashed". Unlike a chart's legend, this wraps."""
    st.html(_part("legend", entries))


def show_footnotes(subject: Subject, t: Translator, *notes: Message, refitted: bool = False) -> None:
    """`refitted` says that the lesson's numbers, too, come from the sample alone."""
    if subject.sampled:
        key = "learn.sample_refitted" if refitted else "learn.sample"
        notes = (Message(key, shown=len(subject.x), count=subject.n), *notes)
    show_notes(notes, t)


def origin_note(subject: Subject) -> list[Message]:
    intercept = subject.comparison.fit.coefficients[0]
    values = {"x": subject.x_name, "intercept": rounded(intercept, 8)}
    return [Message("learn.origin", **values)] if subject.origin else []
