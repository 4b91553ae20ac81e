"""The check of an uploaded workbook: when it is made, and how one of its regressions is opened."""

from codecs import BOM_UTF8
from uuid import uuid4

import streamlit as st

from sixfit.analysis.regressions import as_table, first_in_place, in_place
from sixfit.analysis.stored import stored_json
from sixfit.base.errors import InputError
from sixfit.base.messages import Translator
from sixfit.base.notices import Cure, Notice
from sixfit.mistakes.audit import Audit, Regression, audit_workbook
from sixfit.present.audit import tone_of_audit

from .keeping import keep, workspace
from .output import show_notes
from .workspace import Source


def take_up_workbook(source: Source) -> None:
    """Checks it once. With nothing else chosen, it then opens on its own first regression."""
    try:
        source.audit = audit = audit_workbook(source.data)
    except InputError as error:
        source.audit = error.message
        return
    if not audit.runs or source.analysis.chosen() or stored_json(source.data):
        return
    if first := first_in_place(audit, source.data):
        source.start(first[1], (_opened(first[0]),))


def open_regression(source: Source, regression: Regression, t: Translator) -> None:
    """A callback. Ranges that are no table as they stand become one, beside the workbook."""
    held, book = workspace(), source.workbook or source
    if analysis := in_place(regression, book.data):
        book.start(analysis, (_opened(regression),))
        held.settings["source"] = next(way for way, each in held.sources.items() if each is book)
    elif copied := as_table(regression):
        table = Source(uuid4().hex, BOM_UTF8 + copied[0].encode(errors="replace"), t(regression.title))
        table.audit, table.workbook = book.audit, book
        table.start(copied[1], (Notice("audit.opened_as_copy", level="remark", what=regression.title),))
        held.sources["regression"], held.settings["source"] = table, "regression"
    _go_to("fit")


def show_summary(source: Source, t: Translator) -> None:
    """One line, and none for a workbook without regressions or for a sound one that sixfit wrote."""
    audit, ours = source.audit, any(notice.key == "analysis.as_exported" for notice in source.opening)
    if isinstance(audit, Audit) and (audit.has_mistake if ours else audit.runs or audit.unchecked):
        with st.container(horizontal=True, vertical_alignment="center", key="notice-audit"):
            show_notes([audit.summary], t, tone_of_audit(audit))
            st.button(t("audit.see"), key="see_check", on_click=_go_to, args=("explain",))


def _opened(regression: Regression) -> Notice:
    whole_sheet = Cure("audit.whole_sheet", cells=None, header_row=None, layout=None, x=(), y=())
    return Notice("audit.opened", whole_sheet, level="remark", what=regression.title)


def _go_to(view: str) -> None:
    workspace().settings["view"] = view
    keep()
    st.rerun()
