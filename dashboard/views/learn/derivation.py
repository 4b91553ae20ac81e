"""From the sum of squares to the normal equations and their solution."""

import numpy as np
import streamlit as st

from sixfit.base.messages import Message, Translator
from sixfit.learn.derivation import DIGITS, derivation
from sixfit.learn.dials import Dial, line_dials
from sixfit.learn.subject import Line, Subject
from sixfit.present.charts import MUTED_COLOUR

from ...output import show_notes
from .controls import key_of, move_line, offer_line
from .pictures import BEST, YOURS, Picture, axis, padded
from .readouts import explain, introduce, origin_note, readout, show_legend, show_readouts


def show(subject: Subject, t: Translator) -> None:
    introduce(t("learn.derivation_title"), t("learn.derivation_text"))
    left, right = st.columns([2, 1], gap="medium")
    dials, key = line_dials(subject, subject.y_span / 2, 0.6), key_of(subject, "derivation")
    with right:
        line = move_line(dials, key, t)
        offer_line(t("learn.go_to_level"), subject.best, dials, key)
        by_a, by_b = subject.gradient(line)
        show_readouts(
            readout("by_a", "∂E/∂a", by_a, reached=not by_a), readout("by_b", "∂E/∂b", by_b, reached=not by_b)
        )
    with left:
        show_legend((t("learn.error"), MUTED_COLOUR, "solid"), (t("learn.tangent"), YOURS, "solid"))
        for column, name, dial in zip(st.columns(2), "ab", (dials.a, dials.b), strict=True):
            with column:
                _show_parabola(subject, line, name, dial, t)
    for step in derivation(subject):
        with st.container(border=True):
            explain(t(step.title))
            with st.container(horizontal=True, vertical_alignment="center"):
                st.latex(step.symbols, width=360)
                st.latex(step.numbers, width="content")
    show_notes([*origin_note(subject), Message("learn.rounded", digits=DIGITS, count=subject.n)], t)


def _show_parabola(subject: Subject, line: Line, name: str, dial: Dial, t: Translator) -> None:
    """E as `name` alone moves, with its tangent where the slider stands."""
    stops, index = np.array(dial.stops), Line._fields.index(name)
    top = max(subject.squares(subject.best._replace(**{name: end})) for end in stops[[0, -1]])
    here, height, slope = line[index], subject.squares(line), subject.gradient(line)[index]
    run = np.array([-0.2, 0.2]) * np.ptp(stops)
    picture = Picture(axis(t(f"learn.along_{name}"), padded(stops, 0.03)), axis("E", [-0.08 * top, top]))
    picture.curves(stops, [subject.squares(line._replace(**{name: stop})) for stop in stops], MUTED_COLOUR)
    picture.curves(here + run, height + slope * run, YOURS if slope else BEST)
    picture.dots([here], [height], YOURS if slope else BEST)
    picture.show(240, t(f"learn.along_{name}"))
