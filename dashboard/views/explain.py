"""Check my Excel: what is wrong in the workbook, and why numbers typed in here differ."""

import streamlit as st

from sixfit.base.locales import decimal_mark
from sixfit.base.messages import Message, Translator
from sixfit.base.notices import Notice
from sixfit.export.audit_report import audit_report
from sixfit.mistakes.audit import Audit, Finding
from sixfit.present.audit import finding_html, fix_caption, tables_of
from sixfit.present.markup import Tone, table_html
from sixfit.present.spelling import formula_with

from ..checking import open_regression
from ..output import MOST_ROWS_SHOWN, show_heading, show_notes, show_table
from ..widgets import UNSET, bound, literal, select
from ..work import Work
from ..workspace import Source

_MOST_FINDINGS = 20


def show_check(source: Source, t: Translator) -> None:
    """It needs no fit, so it stands even where the chosen cells give none."""
    audit = source.audit
    if isinstance(audit, Notice) and not source.sheets:  # the reader's own refusal follows
        return
    if not isinstance(audit, Audit):
        show_notes([audit or Message("audit.upload_one")], t, "remark")
        return
    if not (audit.runs or audit.unchecked):
        show_notes([audit.summary], t, "remark")
        return
    show_heading(t(audit.summary))
    for number, finding in enumerate(audit.findings[:_MOST_FINDINGS]):
        _show_finding(finding, number, source, t)
    if (more := len(audit.findings) - _MOST_FINDINGS) > 0:
        show_notes([Message("audit.more_findings", count=more)], t)
    for table in tables_of(audit):
        st.html(table_html(table.first(MOST_ROWS_SHOWN), t, tall=True))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        _show_chooser(audit, source, t)
        name = (source.workbook or source).file_name
        st.download_button(
            t("audit.report"),
            lambda: audit_report(audit, t.language, name),
            "check.html",
            key="check_report",
            on_click="ignore",
            icon=":material/download:",
        )
    show_notes([Message("audit.method")], t)
    st.divider()


def _show_finding(finding: Finding, number: int, source: Source, t: Translator) -> None:
    with st.container(horizontal=True, vertical_alignment="center", key=f"notice-finding-{number}"):
        st.html(finding_html(finding, t))
        if finding.regression.points:
            arguments = source, finding.regression, t
            st.button(t("audit.open"), key=f"open-{number}", on_click=open_regression, args=arguments)
    if finding.fix:
        show_notes([fix_caption(finding)], t)
        decimal = source.decimal or decimal_mark(st.context.locale)
        st.code(formula_with(decimal, finding.fix), language=None, wrap_lines=True)


def _show_chooser(audit: Audit, source: Source, t: Translator) -> None:
    firsts = {str(number): run[0] for number, run in enumerate(audit.runs, 1) if run[0].points}

    def words(number: str) -> str:
        return t("audit.choose") if number == UNSET else f"{number}. {t(firsts[number].title)}"

    def apply(number: str) -> None:
        open_regression(source, firsts[number], t)

    if firsts:
        select(t("audit.open_one"), [UNSET, *firsts], source.key("regression"), words, UNSET, apply)


def show(work: Work) -> None:
    source, t = work.source, work.t
    typed = bound(
        source.key("explain"),
        work.analysis.explain or "",
        lambda text: source.change(explain=text if text.strip() else None),
    )
    st.text_area(literal(t("mistakes.prompt")), height=68, placeholder="y = 2.5x + 10.3", **typed)
    # Leaving the box sends its text, so the button needs no action of its own.
    st.button(t("mistakes.ask"), key="explain", type="primary")
    with st.spinner(t("mistakes.searching")):
        explanation = work.results.explanation
    if explanation is None:
        st.caption(literal(t("mistakes.hint")))
        return
    if isinstance(explanation, Notice):
        show_notes([explanation], t)
        return
    tone: Tone = "good" if explanation.verdict == "right" else "warning"
    if explanation.reasons:
        st.markdown(f"**{literal(t(explanation.headline))}**")
    show_notes(explanation.reasons or [explanation.headline], t, tone)
    show_table(explanation.numbers, "numbers", work)
    show_notes(explanation.remarks, t)
    if explanation.tried.rows:
        with st.expander(t("mistakes.tried"), expanded=explanation.verdict == "unexplained"):
            show_table(explanation.tried, "tried", work)
