"""Noise curves standing on the line, and the log-likelihood beside the sum of squares."""

import numpy as np
import streamlit as st

from sixfit.base.arrays import Floats
from sixfit.base.messages import Message, Translator
from sixfit.learn.dials import Dial, line_dials
from sixfit.learn.likelihood import NOISES, Likelihood, absolute_error, likelihood_of
from sixfit.learn.subject import Line, Subject

from ...state import remembered
from ...widgets import switch
from .controls import key_of, move_line, offer_line
from .pictures import BEST, DASHED, LIKELY, POINTS, YOURS, DataPicture, Picture, axis, padded
from .readouts import (
    explain,
    figure,
    introduce,
    origin_note,
    readout,
    show_footnotes,
    show_legend,
    show_readouts,
)

_MOST_CURVES = 6


def show(subject: Subject, t: Translator) -> None:
    introduce(t("learn.likelihood_title"), t("learn.likelihood_text"))
    models = remembered("likelihoods", subject, lambda: {n: likelihood_of(subject, n) for n in NOISES})
    sample, key = subject.sample, key_of(subject, "likelihood")
    dials = line_dials(sample, 3 * models["normal"].width, 0.4, models["laplace"].most_likely)
    left, right = st.columns([2, 1], gap="medium")
    with right:
        noise = switch(t("learn.noise"), NOISES, f"{key}-noise", lambda name: t(f"learn.noise_{name}"))
        model, line = models[noise], move_line(dials, key, t)
        offer_line(t("learn.go_to_likeliest"), model.most_likely, dials, key)
        _show_scores(model, models["laplace"].most_likely, line, t)
    with left:
        show_legend(
            (t("learn.your_line"), YOURS, "solid"),
            (t("learn.likeliest_line"), LIKELY, "solid"),
            (t("learn.best_line"), BEST, "dashed"),
        )
        _show_noise(subject, model, line, t)
        for column, name, dial in zip(st.columns(2), "ab", (dials.a, dials.b), strict=True):
            with column:
                _show_peak_and_trough(model, line, name, dial, t)
    explain(t(f"learn.why_{noise}"))
    width = Message("learn.width" if sample.least else "learn.width_made_up", width=model.width)
    show_footnotes(subject, t, width, *origin_note(subject), refitted=True)


def _show_scores(model: Likelihood, least_absolute: Line, line: Line, t: Translator) -> None:
    sample = model.subject

    def score(name: str, value: float, bound: str, extreme: float) -> str:
        reached = abs(value - extreme) <= 1e-9 * abs(extreme)
        return readout(name, t(f"learn.score_{name}"), value, t(bound, value=figure(extreme)), reached)

    scores = [
        score(
            "likelihood", model.log_likelihood(line), "learn.at_most", model.log_likelihood(model.most_likely)
        ),
        score("squares", sample.squares(line), "learn.at_least", sample.least),
    ]
    if model.noise == "laplace":
        least = absolute_error(sample, least_absolute)
        scores.append(score("absolute", absolute_error(sample, line), "learn.at_least", least))
    show_readouts(*scores)


def _show_noise(subject: Subject, model: Likelihood, line: Line, t: Translator) -> None:
    """A curve stands at a few of the points. The bar from each of those is the density there."""
    marks = np.linspace(subject.x.min(), subject.x.max(), _MOST_CURVES)
    nearest = np.unique(np.abs(subject.x[:, None] - marks).argmin(axis=0))
    rows = nearest if len(subject.x) > _MOST_CURVES else np.arange(len(subject.x))
    x, y, peak = subject.x[rows], subject.y[rows], 0.11 * np.ptp(subject.x)
    offsets = np.linspace(-4, 4, 81) * model.width
    picture = DataPicture(subject, t, (0.16, 0.25))
    across = x[:, None] + peak * model.relative_density(offsets)
    picture.curves(
        across, line.at(x)[:, None] + offsets, LIKELY, fill=LIKELY, fillOpacity=0.2, strokeWidth=1.2
    )
    bars = np.column_stack([x, x + peak * model.relative_density(y - line.at(x))])
    picture.curves(bars, y[:, None], POINTS)
    picture.line(model.most_likely, LIKELY, strokeWidth=1.5)
    picture.line(model.subject.best, BEST, **DASHED)
    picture.line(line, YOURS)
    picture.points()
    picture.show(300, t("learn.likelihood_title"))


def _show_peak_and_trough(model: Likelihood, line: Line, name: str, dial: Dial, t: Translator) -> None:
    """As `name` alone moves: the log-likelihood above, and the sum of squares below."""
    stops, here = np.array(dial.stops), dial.stops.index(getattr(line, name))
    lines = [line._replace(**{name: stop}) for stop in dial.stops]
    likely = 0.54 + _stretched([model.log_likelihood(each) for each in lines], 0.3)
    squares = 0.16 + _stretched([model.subject.squares(each) for each in lines], 0.3)
    picture = Picture(axis(t(f"learn.along_{name}"), padded(stops, 0.03)), axis(None, [0, 1]))
    for heights, extreme, colour, label, label_height in (
        (likely, likely.argmax(), LIKELY, "learn.score_likelihood", 0.95),
        (squares, squares.argmin(), BEST, "learn.score_squares", 0.07),
    ):
        picture.curves(stops, heights, colour)
        picture.curves(stops[[extreme, extreme]], [heights[extreme], 0.5], colour, strokeWidth=1.5)
        text = {"type": "text", "text": t(label), "color": colour, "fontSize": 12, "fontWeight": 600}
        picture.add(text, x=[stops.mean()], y=[label_height])
    picture.dots(stops[here], [likely[here], squares[here]], YOURS, 70)
    picture.show(170, t(f"learn.along_{name}"))


def _stretched(values: list[float], height: float) -> Floats:
    return np.interp(values, [min(values), max(values)], [0, height])
