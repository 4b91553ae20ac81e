"""The boxes where the user asks questions of the fit."""

import streamlit as st

from sixfit.answers.ahead import MAX_AHEAD, runs_in_periods
from sixfit.answers.derived import coefficient_names
from sixfit.answers.naming import label_columns
from sixfit.problem.headers import is_dilution

from .widgets import UNSET, bound, literal, select
from .work import Work


def ask_percent(work: Work, label: str, setting: str) -> None:
    def apply(percent: float) -> None:
        work.source.change(**{setting: round(percent / 100, 10)})

    percent = round(100 * getattr(work.analysis, setting), 8)
    low, high = min(50.0, percent), max(99.9999, percent)
    st.number_input(label, low, high, step=1.0, format="%g", width=190, **bound(setting, percent, apply))


def ask_confidence(work: Work) -> None:
    ask_percent(work, work.t("page.confidence"), "confidence")


def ask_values(work: Work, question: str, label: str, hint: str) -> None:
    """The box for "predict" or "inverse", with the settings of the interval beside it."""
    source, analysis, t = work.source, work.analysis, work.t

    def apply(text: str) -> None:
        lines = tuple(line for line in text.splitlines() if line.strip())
        source.change(**{question: lines}, locale=st.context.locale)

    left, right = st.columns([3, 2])
    typed = bound(source.key(question), "\n".join(getattr(analysis, question)), apply)
    left.text_area(label, height=110, placeholder=hint, **typed)
    with right, st.container(horizontal=True):
        ask_confidence(work)
        if question == "predict" and (analysis.ahead or runs_in_periods(work.fit.problem)):
            ahead = bound("ahead", analysis.ahead, lambda count: source.change(ahead=count))
            st.number_input(
                t("seasons.ahead"), 0, MAX_AHEAD, help=t("seasons.ahead_help"), width=190, **ahead
            )
        if question == "inverse":
            count = bound("readings", analysis.readings, lambda count: source.change(readings=count))
            st.number_input(t("page.readings"), 1, 1_000_000, width=190, **count)
        if work.fit.problem.weight_column is not None or analysis.new_weight:
            weight = bound(
                "new_weight",
                analysis.new_weight or "",
                lambda text: source.change(new_weight=text.strip() or None),
            )
            st.text_input(t("lab.new_sigma" if analysis.sigma else "page.new_weight"), width=190, **weight)


def ask_samples(work: Work) -> None:
    """What the table's other columns say of its unknowns."""
    source, analysis, answers, t = work.source, work.analysis, work.results.answers, work.t
    problem = work.fit.problem
    columns = label_columns(problem) if len(problem.asking[1]) else []
    factors = [name for name in columns if is_dilution(name) or work.table.column(name).kind != "text"]
    dilution = answers.questions.dilution or analysis.dilution
    with st.container(horizontal=True):
        if columns or analysis.sample:
            with st.container(width=240):
                select(
                    t("lab.sample_column"),
                    list(dict.fromkeys([UNSET, *columns, analysis.sample or UNSET])),
                    source.key("sample"),
                    lambda name: name or t("lab.each_row_apart"),
                    answers.sample_column or analysis.sample,
                    lambda name: source.change(sample=name),
                )
        if factors or dilution:
            with st.container(width=240):
                select(
                    t("lab.dilution"),
                    list(dict.fromkeys([UNSET, *factors, dilution or UNSET])),
                    source.key("dilution"),
                    lambda name: name or t("page.none"),
                    dilution,
                    lambda name: source.change(dilution=name or None),
                )
        if any(len(origin.readings) > 1 for origin in answers.inverse_origins):
            ask_tolerance(work)


def ask_tolerance(work: Work) -> None:
    tolerance, t = work.analysis.tolerance, work.t
    tied = bound("tolerance", tolerance, lambda percent: work.source.change(tolerance=percent))
    low, hint = min(0.1, tolerance), literal(t("lab.tolerance_help"))
    st.number_input(t("lab.tolerance"), low, step=1.0, format="%g", width=190, help=hint, **tied)


def ask_controls(work: Work) -> None:
    """Those that came with a workbook. Others are rows of the table."""

    def apply(text: str) -> None:
        work.source.change(controls=tuple(filter(str.strip, text.splitlines())), locale=st.context.locale)

    if lines := work.analysis.controls:
        text = "\n".join(lines).replace("\t", "   ")  # a tab can be too narrow to see
        typed = bound(work.source.key("controls"), text, apply)
        st.text_area(work.t("lab.ask_controls"), height=110, width=420, **typed)


def ask_derived(work: Work) -> None:
    def apply(text: str) -> None:
        lines = (
            line.replace("＝", "=").strip().removeprefix("=") for line in text.splitlines() if line.strip()
        )
        pairs = (line.split("=", 1) if "=" in line else (line, line) for line in lines)
        work.source.change(derive=tuple({name.strip(): formula.strip() for name, formula in pairs}.items()))

    known = list(coefficient_names(work.fit))
    hint = "g = 4*PI()^2/slope\nx0 = -intercept/slope" if "slope" in known else f"r = 1/{known[-1]}"
    text = "\n".join(
        name if name == formula else f"{name} = {formula}" for name, formula in work.analysis.derive
    )
    left, right = st.columns([3, 2])
    label = literal(work.t("lab.ask_derived", names=known))
    left.text_area(label, height=110, placeholder=hint, **bound(work.source.key("derive"), text, apply))
    with right:
        ask_confidence(work)
