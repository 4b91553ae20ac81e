"""Each method as a worksheet, with the steps that make it in Excel."""

import streamlit as st

from sixfit.base.messages import Message
from sixfit.methods.verdict import method_name
from sixfit.present.markup import part
from sixfit.present.tables import method_remarks
from sixfit.present.worksheet import sheet_html
from sixfit.sheets import Sheet, describe
from sixfit.sheets.source import EXCEL_ROWS, cleaned_copy, source_on_sheet

from ..output import show_copy, show_formula, show_notes
from ..widgets import switch
from ..work import Work


def show(work: Work) -> None:
    comparison, t = work.results.comparison, work.t
    first = next(name for name, result in comparison.methods.items() if result.status != "not_applicable")
    method = switch(
        t("tables.method"), list(comparison.methods), "worksheet", lambda m: t(method_name(m)), first
    )
    result, problem = comparison.methods[method], comparison.problem
    if result.status == "not_applicable":
        reason = Message("sheets.does_not_apply", method=method_name(method), reason=result.reason)
        show_notes([reason], t, "warning")
        return
    source = work.once("sheet_source", lambda: source_on_sheet(problem))
    sheet = work.once("sheet", lambda: describe(comparison, method, source), method)
    if source.areas["y"].row + problem.n > EXCEL_ROWS:
        show_notes([Message("sheets.past_excel", count=problem.n, limit=EXCEL_ROWS)], t, "warning")
    show_notes([sheet.warning] if sheet.warning else [], t, "warning")
    show_notes([Message("sheets.own_ranges" if source.own else "sheets.cleaned_copy")], t)
    if not source.own:
        show_copy(lambda: [cleaned_copy(problem)], "cleaned", work, "sheets.copy_whole")
    st.html(sheet_html(sheet, t, work.decimal))
    show_notes([*(() if result.status == "failed" else method_remarks(result)), *sheet.remarks], t)
    _show_steps(sheet, work)


def _show_steps(sheet: Sheet, work: Work) -> None:
    t = work.t
    with st.container(key="worksheet-steps", gap=None):
        st.html(part("steps_title", t("sheets.steps"), template="worksheet.html"))
        for number, step in enumerate(sheet.steps, 1):
            text = part("step", number, t(step.message), template="worksheet.html")
            if step.formula is None:
                st.html(text)
                continue
            words, formula = st.columns(2, vertical_alignment="center")
            words.html(text)
            with formula:
                show_formula(step.formula, work)
