"""The account of rows, and the ticks that leave rows out."""

import numpy as np
import pandas as pd
import streamlit as st

from sixfit.base.display import shown
from sixfit.base.messages import Message, Translator
from sixfit.fitting.notes import left_out_remarks
from sixfit.present.markup import first_rows_html
from sixfit.present.tables import skipped_table
from sixfit.problem.account import skipped_count

from ..analysis import Analysis
from ..widgets import show_notes

_MOST_LISTED = 200
_MOST_TICKS = 1000


def account_html(analysis: Analysis, t: Translator) -> str:
    problem = analysis.comparison.problem
    if not (count := skipped_count(problem)):
        return ""
    return first_rows_html(skipped_table(problem, _MOST_LISTED), t, _MOST_LISTED, count)


def show_left_out(analysis: Analysis, t: Translator) -> None:
    if rows := analysis.exclusions.rows:
        with st.container(horizontal=True, vertical_alignment="center"):
            show_notes(left_out_remarks(analysis.fit, analysis.comparison.before), t, "warning")
            st.button(t("page.put_back"), on_click=analysis.exclusions.toggle, args=(rows,))


def show(analysis: Analysis, t: Translator) -> None:
    problem, exclusions = analysis.comparison.problem, analysis.exclusions
    data, left_out = problem.data, sorted(exclusions.rows)
    used = np.flatnonzero(problem.used)
    st.html(f"<h3>{t('page.leave_rows_out')}</h3>")
    if len(used) > _MOST_TICKS:
        used = used[np.argpartition(-np.abs(analysis.fit.residuals), _MOST_TICKS)[:_MOST_TICKS]]
        show_notes([Message("page.largest_residuals", count=_MOST_TICKS)], t)
    indices = np.union1d(used, np.searchsorted(data.rows, left_out[:_MOST_TICKS])).astype(np.int64)
    rows = data.rows[indices].tolist()
    columns = {f"c{number}": variable for number, variable in enumerate(data.variables)}
    frame = pd.DataFrame(
        {"out": np.isin(rows, left_out), "row": rows}
        | {
            field: [shown(value, v.kind, 12) for value in v.values[indices].tolist()]
            for field, v in columns.items()
        }
    )
    key = f"ticks-{hash(exclusions.rows)}-{id(data.table)}"

    def apply_ticks() -> None:
        exclusions.toggle(rows[int(index)] for index in st.session_state[key]["edited_rows"])

    titles = {"out": t("page.leave_out"), "row": t("tables.row")} | {f: v.name for f, v in columns.items()}
    st.data_editor(
        frame,
        column_config=titles,
        disabled=["row", *columns],
        hide_index=True,
        width="content",
        key=key,
        on_change=apply_ticks,
    )
    show_left_out(analysis, t)
