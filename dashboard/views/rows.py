"""The ticks that leave rows out."""

import numpy as np
import pandas as pd
import streamlit as st

from sixfit.base.display import shown
from sixfit.base.messages import Message
from sixfit.present.tables import left_out_table

from ..output import MOST_ROWS_SHOWN, show_heading, show_notes, show_table
from ..work import Work

_MOST_TICKS = 1000


def show(work: Work) -> None:
    problem, t = work.results.problem, work.t
    data, left_out = problem.data, sorted(problem.left_out)
    used = np.flatnonzero(problem.used)
    show_heading(t("page.leave_rows_out"))
    if len(used) > _MOST_TICKS:
        used = used[np.argpartition(-np.abs(work.fit.residuals), _MOST_TICKS)[:_MOST_TICKS]]
        show_notes([Message("page.largest_residuals", count=_MOST_TICKS)], t)
    indices = np.union1d(used, problem.excluded[:_MOST_TICKS]).astype(np.int64)
    rows = data.rows[indices].tolist()
    columns = {f"c{number}": variable for number, variable in enumerate(data.variables)}
    frame = pd.DataFrame(
        {"out": np.isin(rows, left_out), "row": rows}
        | {
            field: [shown(value, v.kind, 12) for value in v.values[indices].tolist()]
            for field, v in columns.items()
        }
    )
    key = f"ticks-{hash(problem.left_out)}-{id(data.table)}"

    def apply_ticks() -> None:
        work.source.toggle_rows({rows[int(index)] for index in st.session_state[key]["edited_rows"]})
        st.rerun()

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
    if (account := left_out_table(problem, MOST_ROWS_SHOWN)).rows:
        show_table(account, "left_out", work, lambda: left_out_table(problem))
