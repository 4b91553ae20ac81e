"""Taking the results away: a workbook, a report, pictures, and the command that repeats the analysis."""

from collections.abc import Callable
from pathlib import PurePath

import streamlit as st

from sixfit.answers import Answers, answer
from sixfit.base.errors import InputError
from sixfit.base.messages import Message, Translator
from sixfit.cli.command_line import command_line
from sixfit.export.pictures import png, svg
from sixfit.export.report import report
from sixfit.fitting.fit import Progress
from sixfit.present.charts import fit_chart

from ..analysis import Analysis
from ..questions import asked
from ..state import remembered
from ..widgets import progress_bar, show_notes

# Up to here a workbook is built within a moment of the click; a larger one gets a progress bar.
_QUICK_CELLS = 10_000


def show(analysis: Analysis, t: Translator) -> None:
    comparison, fit = analysis.comparison, analysis.fit
    st.html(f"<h3>{t('page.workbook')}</h3>")
    show_notes([Message("page.workbook_about")], t)
    workbook_button(analysis, t)

    st.html(f"<h3>{t('page.report')}</h3>")
    show_notes([Message("page.report_about")], t)
    answers = _answers(analysis, t)
    with st.container(horizontal=True):
        _download(
            analysis, t("page.download_report"), "html", lambda: report(comparison, answers, t.language)
        )
        _download(
            analysis, t("page.download_png"), "png", lambda: png(fit_chart(fit, t, comparison.other_curves))
        )
        _download(
            analysis, t("page.download_svg"), "svg", lambda: svg(fit_chart(fit, t, comparison.other_curves))
        )

    st.html(f"<h3>{t('page.repeat')}</h3>")
    show_notes([Message("page.repeat_about")], t)
    file = analysis.source.file_name or "table.csv"
    command = command_line(file, analysis.request, analysis.options, answers.questions)
    st.code(command, language=None, wrap_lines=True)


def workbook_button(analysis: Analysis, t: Translator) -> None:
    comparison, confidence = analysis.comparison, asked(analysis).confidence
    label, problem = t("page.download_workbook"), comparison.problem

    def build(progress: Progress | None = None) -> bytes:
        from sixfit.export.workbook import workbook

        return workbook(comparison, t.language, confidence, progress)

    if problem.n * len(problem.data.variables) <= _QUICK_CELLS:
        _download(analysis, label, "xlsx", build, primary=True)
        return
    built: list[bytes] = remembered("workbook", (comparison, t.language, confidence), list)
    place = st.empty()
    if not built and place.button(t("page.build_workbook"), type="primary"):
        try:
            built.append(build(progress_bar(t("page.building"))))
        except InputError as error:
            show_notes([error.message], t, "error")
    if built:
        with place:
            _download(analysis, label, "xlsx", lambda: built[0], primary=True)


def _answers(analysis: Analysis, t: Translator) -> Answers:
    """To what was typed in Predict. A slip there does not hold up the export."""

    def to(*boxes: str) -> Answers:
        questions = asked(analysis, *boxes)
        return analysis.once("answers", lambda: answer(analysis.fit, questions), t, questions)

    try:
        return to("predict", "invert")
    except InputError as error:
        show_notes([Message("page.questions_left_out", reason=error.message)], t, "warning")
        return to()


def _download(
    analysis: Analysis, label: str, suffix: str, build: Callable[[], bytes | str], primary: bool = False
) -> None:
    stem = PurePath(analysis.source.file_name).stem + "-" if analysis.source.file_name else ""
    st.download_button(
        label,
        build,
        f"{stem}sixfit.{suffix}",
        key=f"download-{suffix}",
        on_click="ignore",
        type="primary" if primary else "secondary",
        icon=":material/download:",
    )
