"""Gradient descent on the contours of E, beside Solver's path."""

import math

import numpy as np
import streamlit as st

from sixfit.base.arrays import Floats
from sixfit.base.display import rounded
from sixfit.base.messages import Message, Translator
from sixfit.learn.gradient_descent import PATIENCE, Bowl, bowl_of
from sixfit.learn.subject import Subject
from sixfit.present.charts import Spec

from ...output import show_notes
from .controls import key_of, slide, toggle
from .pictures import BEST, DASHED, LIKELY, POINTS, YOURS, DataPicture, Picture, axis, padded
from .readouts import explain, figure, introduce, readout, show_footnotes, show_legend, show_readouts

# Of the largest stable rate, so that the slider suits any data.
_PERCENTS = (0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 30, 40, 50, 60, 70, 80, 90, 95, 99, 100, 101, 105, 110, 120)
_STEPS = (*range(11), 15, 20, 30, 50, 75, 100, 150, 200, 300, 500, 750, 1000, 1500, PATIENCE)
_DOTTED_STEPS = 20


def show(subject: Subject, t: Translator) -> None:
    introduce(t("learn.descent_title"), t("learn.descent_text"))
    left, right = st.columns([2, 1], gap="medium")
    key = key_of(subject, "descent")
    with right:
        standardised = toggle(t("learn.standardise"), f"{key}-standardised")
        bowl = bowl_of(subject, standardised)

        def rate_at(percent: float) -> float:
            return bowl.largest_rate * (percent / 100)

        percent = slide(t("learn.rate"), _PERCENTS, f"{key}-rate", 90, lambda p: rounded(rate_at(p), 4))
        steps = slide(t("learn.steps"), _STEPS, f"{key}-steps", 300, lambda count: f"{count:,}")
        path = bowl.path(rate_at(percent), int(steps))
        _show_progress(bowl, rate_at(percent), percent, path, t)
    with left:
        solver = bowl.solver_path()
        show_legend(
            (t("learn.descent_path"), YOURS, "solid"),
            *([(t("learn.solver_path", count=len(solver) - 1), LIKELY, "dashed")] if len(solver) else []),
            (t("learn.contours"), POINTS, "solid"),
        )
        _show_contours(bowl, path, solver, standardised, t)
    with right:
        picture = DataPicture(subject, t, (0.1, 0.3))
        picture.line(bowl.line_at(path[-1]), YOURS)
        picture.line(subject.best, BEST, **DASHED)
        picture.points()
        picture.show(150, t("learn.line_so_far"))
    with left:
        outcome = bowl.outcome(rate_at(percent))
        verdict = Message(f"learn.{outcome}", count=_counted(bowl.steps_needed(rate_at(percent))))
        show_notes([verdict], t, "good" if outcome in ("arrived", "converges") else "warning")
    raw = bowl_of(subject, False)
    explain(t("learn.standardising", ratio=rounded(raw.elongation, 3, grouped=True)))
    explain(t("learn.many_variables"))
    show_footnotes(subject, t, *([Message("learn.too_thin")] if bowl.too_thin else []))


def _counted(steps: float) -> str:
    return rounded(steps, 3, grouped=True) if math.isfinite(steps) else "∞"


def _show_progress(bowl: Bowl, rate: float, percent: float, path: Floats, t: Translator) -> None:
    subject = bowl.subject
    show_readouts(
        readout("limit", t("learn.largest_rate"), bowl.largest_rate, t("learn.rate_share", percent=percent)),
        readout(
            "squares",
            t("learn.error_after", count=len(path) - 1),
            subject.squares(bowl.line_at(path[-1])),
            t("learn.at_least", value=figure(subject.least)),
            len(path) - 1 >= bowl.steps_needed(rate),
        ),
    )


def _show_contours(bowl: Bowl, path: Floats, solver: Floats, standardised: bool, t: Translator) -> None:
    across, up = _frame(bowl, standardised)
    titles = ("learn.slope_standardised", "learn.intercept_standardised")
    a_title, b_title = titles if standardised else ("learn.slope", "learn.intercept")
    picture = Picture(axis(t(a_title), across), axis(t(b_title), up))
    a, b = np.moveaxis(bowl.contours(), -1, 0)
    picture.curves(a, b, POINTS, strokeWidth=1, strokeOpacity=0.45, fill=POINTS, fillOpacity=0.03)
    picture.curves(path[:, 0], path[:, 1], YOURS, strokeWidth=1.2)
    picture.dots(path[:_DOTTED_STEPS, 0], path[:_DOTTED_STEPS, 1], YOURS, 22)
    picture.curves(solver[:, 0], solver[:, 1], LIKELY, **DASHED)
    picture.dots(solver[:, 0], solver[:, 1], LIKELY, 45)
    picture.dots(bowl.bottom[:1], bowl.bottom[1:], BEST, 220, shape="cross")
    picture.dots(path[-1:, 0], path[-1:, 1], YOURS, 110)
    picture.show(370, t("learn.contours"))


def _frame(bowl: Bowl, round_contours: bool) -> list[list[float]] | list[Spec]:
    """Room for Solver's path, the bottom and the longest stable first step."""
    subject = bowl.subject
    a, b = np.vstack([bowl.path(bowl.largest_rate, 1), bowl.bottom, bowl.solver_path()]).T
    least_spans = (subject.y_span / float(np.ptp(subject.x)) * bowl.scale / 10, subject.y_span / 10)
    ends = [padded(values, 0.1, least) for values, least in zip((a, b), least_spans, strict=True)]
    if not round_contours:
        return ends
    # Both axes get the same units a pixel, so that circles look like circles at any width.
    (left, right), (low, high) = ends
    unit = f"max({(right - left) / 2} / max(width, 1), {(high - low) / 2} / max(height, 1))"
    middles = (((left + right) / 2, "width"), ((low + high) / 2, "height"))
    return [{"expr": f"[{mid} - {unit} * {size}, {mid} + {unit} * {size}]"} for mid, size in middles]
