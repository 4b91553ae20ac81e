"""Deviations from the mean beside residuals from the line."""

import streamlit as st

from sixfit.answers.stock import safety_stock
from sixfit.base.display import UNDEFINED, rounded
from sixfit.base.messages import Translator
from sixfit.learn.dials import dial
from sixfit.learn.subject import Line, Subject
from sixfit.learn.variance import mean_square, share_removed

from ...keeping import workspace
from ...state import remembered
from .controls import key_of, offer, turn
from .pictures import BEST, YOURS, DataPicture
from .readouts import explain, figure, introduce, readout, show_footnotes, show_legend, show_readouts


def show(subject: Subject, t: Translator) -> None:
    introduce(t("learn.variance_title"), t("learn.variance_text"))
    key, best, mean = key_of(subject, "variance"), subject.best, subject.through_means(0.0)
    levels = dial([mean.b], subject.y_span / 2)
    slopes = dial([best.a, 0.0], subject.y_span / float(subject.x.max() - subject.x.min()) / 2)
    left, right = st.columns(2, gap="medium")
    with left:
        place = st.container()
        level = Line(0.0, turn(t("learn.level"), levels, f"{key}-level", mean.b))
        with place:
            _show_picture(subject, level, t("learn.deviations"), YOURS, t)
    with right:
        place = st.container()
        line = subject.through_means(turn(t("learn.tilt"), slopes, f"{key}-slope", best.a))
        with place:
            _show_picture(subject, line, t("learn.residuals"), BEST, t)
    share = share_removed(subject, line)
    show_readouts(
        readout(
            "deviation",
            t("learn.mean_deviation"),
            mean_square(subject, level),
            t("learn.least_at_mean", least=figure(mean_square(subject, mean))),
            level == mean,
        ),
        readout(
            "residual",
            t("learn.mean_residual"),
            mean_square(subject, line),
            t("learn.least_at_fit", least=figure(mean_square(subject, best))),
            line == best,
        ),
        readout(
            "share",
            t("learn.share_removed"),
            UNDEFINED if share is None else f"{rounded(100 * share)}%",
            t("learn.no_variance")
            if share is None
            else t("learn.most_at_fit", r_squared=subject.comparison.fit.r_squared),
            line == best and share is not None,
        ),
    )
    _show_stock(subject, t)
    with st.container(horizontal=True):
        offer(t("learn.go_to_least"), {f"{key}-level": mean.b, f"{key}-slope": best.a})
        if st.button(t("learn.go_to_stock"), icon=":material/inventory_2:", on_click=_open_stock):
            st.rerun(scope="app")
    show_footnotes(subject, t)


def _show_picture(subject: Subject, line: Line, label: str, colour: str, t: Translator) -> None:
    show_legend((label, colour, "solid"))
    picture = DataPicture(subject, t, (0.3, 0.15))
    picture.squares(line, colour)
    picture.line(line, colour)
    picture.points()
    picture.show(260, label)


def _show_stock(subject: Subject, t: Translator) -> None:
    fit, sentences = subject.comparison.fit, [t("learn.stock")]
    if fit.df:
        stock = remembered("lesson stock", subject, lambda: safety_stock(fit))
        sentences.append(t("learn.stock_figures", plain=stock.without_forecast, fitted=stock.with_forecast))
    explain((" " if t.language == "en" else "").join(sentences))


def _open_stock() -> None:
    workspace().settings.update(view="predict", question="stock")
