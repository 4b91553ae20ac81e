"""Using the fit: y from x, x from y, a calibration's figures, derived results, and safety stock."""

import streamlit as st

from sixfit.base.display import shown
from sixfit.base.errors import InputError
from sixfit.present.charts import fit_chart, thinning_note
from sixfit.present.many import sections_of_all
from sixfit.problem.categories import as_typed, column_names

from ..figure import show_figure
from ..keeping import workspace
from ..output import show_notes, show_section
from ..questions import ask_controls, ask_derived, ask_percent, ask_samples, ask_tolerance, ask_values
from ..widgets import bound, literal, switch
from ..work import Work, work_on

# Each question, with the sections that answer it.
_QUESTIONS = {
    "predict": ("predictions", "held_out"),
    "inverse": ("inverse", "controls"),
    "standards": ("validation", "controls", "recovery"),
    "derived": ("derived",),
    "stock": ("safety_stock",),
}
_ASKED_BY_LOOKING = {"standards": ("recovery", "validate"), "stock": ("lead_time", "service_level")}


def show(work: Work) -> None:
    t, source = work.t, work.source
    question = switch(
        t("page.question"), list(_QUESTIONS), "question", lambda name: t(f"page.question_{name}")
    )
    if question in ("inverse", "standards") and not work.fit.problem.invertible and not work.analysis.inverse:
        raise InputError("seasons.no_inverse" if work.analysis.season else "use.inverse_one_x")
    # To look at one of these is to ask for it, and the report and the workbook then have it too.
    if question == "standards":
        source.change(recovery=True, validate=True)
    if question == "stock" and work.analysis.lead_time is None:
        if not work.fit.df:
            return  # a notice above says why
        source.change(lead_time=1.0)
    work = work_on(source, work.table, t)
    if question == "stock":
        _ask_stock(work)
    elif question == "standards":
        ask_tolerance(work)
        ask_controls(work)
    elif question == "derived":
        ask_derived(work)
    else:
        _ask_values(work, question)
    sections = {section.key: section for section in sections_of_all(work.results)}
    for key in _QUESTIONS[question]:
        if key in sections:
            show_section(sections[key], work)
    if question in _ASKED_BY_LOOKING:
        st.button(
            t("page.drop_answer"),
            type="tertiary",
            icon=":material/close:",
            on_click=_drop,
            args=(work, question),
        )
    if question in ("predict", "inverse"):
        opened = work.results.reported
        answers = opened.answers
        chart = work.once("bands", lambda: fit_chart(opened.fit, t, answers=answers), answers, t.language)
        show_figure(work, chart, lambda spec: st.vega_lite_chart(spec, height=320))
        show_notes(thinning_note(work.fit), t)


def _drop(work: Work, question: str) -> None:
    work.source.take(work.source.analysis.without(*_ASKED_BY_LOOKING[question]))
    workspace().settings["question"] = "predict"


def _ask_values(work: Work, question: str) -> None:
    problem, t = work.fit.problem, work.t
    given = problem.x if question == "predict" else (problem.y,)
    label = literal(t(f"page.ask_{question}", names=column_names(given)))
    last = as_typed(given, [variable.values[-1:] for variable in given])
    example = ", ".join(v[0] if isinstance(v, list) else shown(v[0], x.kind, 15) for x, v in last)
    ask_values(work, question, label, t(f"page.ask_{question}_hint", example=example))
    if question == "inverse":
        ask_samples(work)


def _ask_stock(work: Work) -> None:
    lead_time = bound(
        "lead_time", work.analysis.lead_time, lambda periods: work.source.change(lead_time=periods)
    )
    with st.container(horizontal=True):
        ask_percent(work, work.t("page.service_level"), "service_level")
        st.number_input(work.t("page.lead_time"), step=1.0, format="%g", width=260, **lead_time)
