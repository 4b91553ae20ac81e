"""Each residual as a true square, and why plain residuals will not do."""

import streamlit as st

from sixfit.base.display import rounded
from sixfit.base.messages import Translator
from sixfit.learn.dials import LineDials, line_dials
from sixfit.learn.subject import Line, Subject

from .controls import key_of, move_line, offer_line, slide, toggle, turn
from .pictures import BEST, DASHED, YOURS, DataPicture
from .readouts import explain, introduce, origin_note, readout, show_footnotes, show_legend, show_readouts


def show(subject: Subject, t: Translator) -> None:
    introduce(t("learn.squares_title"), t("learn.squares_text"))
    left, right = st.columns([2, 1], gap="medium")
    dials, key = line_dials(subject, subject.y_span, 0.1), key_of(subject, "squares")
    with right:
        sliders = st.container()
        pinned = toggle(t("learn.pin"), f"{key}-pinned")
        with sliders:
            line = _move_about_means(subject, dials, key, t) if pinned else move_line(dials, key, t)
        offer_line(t("learn.go_to_best"), subject.best, dials, key)
        _show_totals(subject, line, t)
    with left:
        show_legend((t("learn.your_line"), YOURS, "solid"), (t("learn.best_line"), BEST, "dashed"))
        picture = DataPicture(subject, t)
        picture.squares(line, YOURS)
        picture.line(line, YOURS)
        picture.line(subject.best, BEST, **DASHED)
        picture.points()
        if pinned:
            picture.dots([subject.x_mean], [subject.y_mean], BEST, 200, shape="cross")
        picture.show(400, t("learn.squares_title"))
    explain(t("learn.squares_why"))
    show_footnotes(subject, t, *origin_note(subject))


def _move_about_means(subject: Subject, dials: LineDials, key: str, t: Translator) -> Line:
    line = subject.through_means(turn(t("learn.slope"), dials.a, f"{key}-a", dials.start.a))
    stops = sorted({dials.b.label(b): b for b in (*dials.b.stops, line.b)}.values())
    st.session_state[f"{key}-follows"] = line.b
    slide(t("learn.intercept"), stops, f"{key}-follows", line.b, dials.b.label, disabled=True)
    return line


def _show_totals(subject: Subject, line: Line, t: Translator) -> None:
    total, least = subject.squares(line), subject.least
    ratio = t("learn.times_least", ratio=rounded(total / least, 3, grouped=True)) if least else ""
    reached = line == subject.best
    show_readouts(
        readout("squares", t("learn.total_area"), total, t("learn.reached") if reached else ratio, reached),
        readout("least", t("learn.least_possible"), least),
        readout("residuals", t("learn.residual_sum"), subject.residual_sum(line)),
    )
