"""A lesson's words and numbers, all as plain text."""

from html import escape

import streamlit as st

from sixfit.base.display import rounded
from sixfit.base.messages import Message, Translator
from sixfit.learn.subject import Subject

from ...output import show_notes

STYLE = """<style>
.lesson h3 { margin-top: 0.1rem !important; font-size: 1.25rem !important; }
.lesson p { margin: 0.25rem 0 0; line-height: 1.55; }
.readouts { display: flex; flex-wrap: wrap; gap: 0.4rem; font-variant-numeric: tabular-nums; }
.readout { flex: 1 1 8rem; padding: 0.35rem 0.65rem; border-radius: 0.4rem; background: #8881; }
.readout span, .readout small { display: block; font-size: 0.82rem; line-height: 1.35; opacity: 0.8; }
.readout b { font-size: 1.3rem; line-height: 1.3; overflow-wrap: anywhere; }
.readout.reached { background: #21915a2b; }
.swatches { display: flex; flex-wrap: wrap; gap: 0 1.1rem; font-size: 0.85rem; }
.swatches i { display: inline-block; width: 1.4rem; margin-right: 0.35rem; vertical-align: middle; }
.st-key-lesson-derivation .katex-display { margin: 0; overflow: auto hidden; padding: 0.3rem 0; }
.st-key-lesson-derivation [data-testid="stMarkdownContainer"]:has(.katex) { margin: 0; }
.st-key-lesson-derivation .katex { font-size: 1.05rem; }
</style>"""


def introduce(title: str, text: str) -> None:
    st.html(f'<div class="lesson"><h3>{escape(title)}</h3><p>{escape(text)}</p></div>')


def explain(text: str) -> None:
    st.html(f'<div class="lesson"><p>{escape(text)}</p></div>')


def figure(value: float | None) -> str:
    return rounded(value, grouped=True)


def readout(name: str, label: str, value: float | str | None, remark: str = "", reached: bool = False) -> str:
    """One number under its label, lit up once it has `reached` what the lesson is after."""
    text = value if isinstance(value, str) else figure(value)
    return (
        f'<div class="readout{" reached" * reached}" data-readout="{name}"><span>{escape(label)}</span>'
        f"<b>{escape(text)}</b><small>{escape(remark)}</small></div>"
    )


def show_readouts(*readouts: str) -> None:
    st.html(f'<div class="readouts">{"".join(readouts)}</div>')


def show_legend(*entries: tuple[str, str, str]) -> None:
    """Each entry is a label, a colour and "solid" or "dashed". Unlike a chart's legend, this wraps."""
    swatches = (
        f'<span><i style="border-top: 3px {stroke} {colour}"></i>{escape(label)}</span>'
        for label, colour, stroke in entries
    )
    st.html(f'<div class="swatches">{"".join(swatches)}</div>')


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
