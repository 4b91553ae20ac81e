"""Using the fit: y from x, x from y, the standards calculated back, and safety stock."""

import streamlit as st

from sixfit.answers import Answers, answer
from sixfit.answers.stock import safety_stock
from sixfit.base.display import shown
from sixfit.base.errors import InputError
from sixfit.base.messages import Message, Translator
from sixfit.fitting.fit import Fit
from sixfit.present.charts import fit_chart, thinning_note
from sixfit.present.tables import inverses_table, predictions_table, recoveries_table, stock_table

from ..analysis import Analysis
from ..questions import ask_percent, ask_values, asked
from ..widgets import MOST_ROWS_SHOWN, literal, show_copy, show_notes, show_table, switch

_QUESTIONS = ("predict", "invert", "standards", "stock")


def show(analysis: Analysis, t: Translator) -> None:
    question = switch(t("page.question"), _QUESTIONS, "question", lambda name: t(f"page.question_{name}"))
    if question in ("invert", "standards") and len(analysis.fit.problem.x) > 1:
        raise InputError("use.inverse_one_x")
    if question == "standards":
        show_standards(analysis, t)
    elif question == "stock":
        _show_stock(analysis.fit, t)
    else:
        _show_answers(analysis, question, t)


def show_predictions(fit: Fit, answers: Answers, t: Translator) -> None:
    if answers.predictions:
        show_table(table := predictions_table(fit, answers), t)
        show_notes([Message("use.intervals")], t)
        show_copy([table], "predictions", t)


def show_inverses(fit: Fit, answers: Answers, t: Translator) -> None:
    if answers.inverses:
        show_table(table := inverses_table(fit, answers), t)
        show_notes([Message("use.inverse_method", count=answers.questions.readings)], t)
        show_copy([table], "inverse", t)


def show_standards(analysis: Analysis, t: Translator) -> None:
    fit = analysis.fit
    table = analysis.once("standards", lambda: recoveries_table(fit, MOST_ROWS_SHOWN), t)
    show_table(table, t, fit.n)
    show_notes([Message("use.recovery")], t)
    show_copy([table], "standards", t, lambda: [recoveries_table(fit)])


def _show_answers(analysis: Analysis, question: str, t: Translator) -> None:
    fit, problem = analysis.fit, analysis.fit.problem
    given = problem.x if question == "predict" else (problem.y,)
    label = literal(t(f"page.ask_{question}", names=[variable.name for variable in given]))
    example = ", ".join(shown(float(variable.values[-1]), variable.kind, 15) for variable in given)
    ask_values(analysis, question, label, t(f"page.ask_{question}_hint", example=example), t)
    questions = asked(analysis, question)
    answers = analysis.once("answers", lambda: answer(fit, questions), t, questions)
    no_errors = [Message("fit.no_degrees_of_freedom", count=fit.n)] * (not fit.df)
    show_notes([*no_errors, *answers.warnings], t, "warning")
    (show_predictions if question == "predict" else show_inverses)(fit, answers, t)
    chart = analysis.once("bands", lambda: fit_chart(fit, t, answers=answers), t, answers, t.language)
    st.vega_lite_chart(chart, height=320)
    show_notes(thinning_note(fit), t)


def _show_stock(fit: Fit, t: Translator) -> None:
    with st.container(horizontal=True):
        level = ask_percent(t("page.service_level"), "service_level")
        lead_time = st.number_input(
            t("page.lead_time"),
            0.0,
            None,
            1.0,
            1.0,
            "%g",
            key="lead_time",
            width=260,
            persist_state="session",
        )
    stock = safety_stock(fit, lead_time, level)
    show_table(stock_table(stock), t)
    show_notes([Message("use.stock", z=stock.z, lead_time=lead_time)], t)
