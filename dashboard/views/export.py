"""Taking the results away: a workbook, a report, pictures, and the analysis to run again."""

from collections.abc import Callable
from pathlib import PurePath

import streamlit as st

from sixfit.analysis.commands import repeat_command
from sixfit.analysis.stored import stored_json
from sixfit.base.errors import InputError
from sixfit.base.messages import Message
from sixfit.export.pictures import figure, png, svg
from sixfit.export.report import report
from sixfit.fitting.estimators import Progress

from ..figure import show_settings
from ..output import show_heading, show_notes
from ..state import remembered
from ..widgets import literal, progress_bar
from ..work import Work

# Up to here a workbook is built within a moment of the click; a larger one gets a progress bar.
_QUICK_CELLS = 10_000


def show(work: Work) -> None:
    results, t = work.results, work.t
    show_heading(t("page.workbook"))
    show_notes([Message("many.workbook_about" if results.many else "page.workbook_about")], t)
    workbook_button(work)

    show_heading(t("page.report"))
    show_notes([Message("page.report_about")], t)
    source, decimal = work.source, work.decimal
    file = source.file_name or t(source.example.title if source.example else "page.pasted")
    with st.container(horizontal=True):
        _download(
            work, t("page.download_report"), "html", lambda: report(results, None, t.language, file, decimal)
        )
        _download(work, t("page.download_png"), "png", lambda: png(figure(results, t)))
        _download(work, t("page.download_svg"), "svg", lambda: svg(figure(results, t)))

    show_settings(work)
    if st.session_state.get("figure"):
        st.image(png(figure(results, t)), width=740)

    show_heading(t("page.repeat"))
    show_notes([Message("page.save_about")], t)
    _download(work, t("page.save_analysis"), "json", lambda: results.saved().to_file())
    _show_command(work)


def workbook_button(work: Work) -> None:
    results, t, decimal = work.results, work.t, work.decimal
    label, problem = t("page.download_workbook"), results.fits.whole if results.many else results.problem

    def build(progress: Progress | None = None) -> bytes:
        from sixfit.export.workbook import workbook

        return workbook(results, t.language, progress=progress, decimal=decimal)

    if problem.n * len(problem.data.variables) <= _QUICK_CELLS:
        _download(work, label, "xlsx", build, primary=True)
        return
    built: list[bytes] = remembered("workbook", (results, t.language, decimal), list)
    place = st.empty()
    if not built and place.button(t("page.build_workbook"), type="primary"):
        try:
            built.append(build(progress_bar(t("page.building"))))
        except InputError as error:
            show_notes([error.message], t)
    if built:
        with place:
            _download(work, label, "xlsx", lambda: built[0], primary=True)


def _show_command(work: Work) -> None:
    """With each file that it names and the user does not have."""
    source, results, t = work.source, work.results, work.t
    afresh = work.once("exported", lambda: stored_json(source.data) is not None)
    repeat = repeat_command(source.file_name or "table.txt", results.pinned.chosen(), afresh)
    show_notes([Message("page.repeat_about", file=repeat.table_file)], t)
    with st.container(key="command"):
        for shell, line in (("page.in_cmd", repeat.line), ("page.in_powershell", repeat.for_powershell)):
            if repeat.for_powershell:
                show_notes([Message(shell)], t)
            if line:
                st.code(line, language=None, wrap_lines=True)
    with st.container(horizontal=True):
        if repeat.table_file != source.file_name or work.analysis.edits:
            _download(work, literal(repeat.table_file), "table", lambda: source.data, repeat.table_file)
        if file := repeat.analysis_file:
            _download(work, literal(file), "analysis", lambda: results.saved().to_file(), file)


def _download(
    work: Work,
    label: str,
    suffix: str,
    build: Callable[[], bytes | str],
    file: str | None = None,
    primary: bool = False,
) -> None:
    stem = PurePath(work.source.file_name).stem + "-" if work.source.file_name else ""
    st.download_button(
        label,
        build,
        file or f"{stem}sixfit.{suffix}",
        key=f"download-{suffix}",
        on_click="ignore",
        type="primary" if primary else "secondary",
        icon=":material/download:",
    )
