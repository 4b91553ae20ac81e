"""The user's own sheet, with the fit in sight. Unlike the other views, it stays while the fit is refused."""

from contextlib import suppress

import streamlit as st

from sixfit.analysis.preparing import columns_of, with_guesses
from sixfit.base.errors import InputError
from sixfit.base.messages import Translator
from sixfit.present.own_sheet import OwnSheet, edited_table
from sixfit.reading import Table

from ... import reading
from ...charts import show_fit_chart
from ...notices import show_notices, show_warnings
from ...output import show_copy
from ...work import Desk, Work
from ...workspace import Source
from .. import show_headline, show_or_refuse
from . import grid, panel


def show(source: Source, table: Table | None, refusal: InputError | None, t: Translator) -> None:
    """`table` is as far as the reading got. The grid keeps its place on the page, and so its focus."""
    with st.container(key="over_sheet"):
        work = show_or_refuse(show_headline, source, table, refusal, t)
    if (table := table or reading.bare_sheet(source)) is None:
        return
    sheet = _sheet(source, table, work)
    left, right = st.container(key="sheet_and_fit").columns([3, 1], gap="small")
    with left:
        grid.show(source, sheet, t)
        show_copy(lambda: [edited_table(table)], "data", Desk(source, table, t), "data.copy")
        if work:
            show_warnings(work.results.warnings, source, t)
            show_notices(work.results.remarks, source, t, "remark")
    with right:
        with st.container(height=200, border=False, key="small_chart"):
            if work:
                show_fit_chart(work, 195, small=True)
        panel.show(source, sheet, t)


def _sheet(source: Source, table: Table, work: Work | None) -> OwnSheet:
    analysis = with_guesses(source.analysis, table)
    with suppress(InputError):
        return OwnSheet(table, analysis, columns_of(table, analysis), work.results if work else None)
    return OwnSheet(table, analysis, None, None)
