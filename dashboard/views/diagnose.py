"""What the residuals show: four charts, and the rows behind them."""

import streamlit as st

from sixfit.base.messages import Message
from sixfit.present.residual_plots import diagnostic_charts, thinning_note
from sixfit.present.tables import left_out_table

from ..charts import show_chart
from ..output import MOST_ROWS_SHOWN, show_notes, show_table
from ..work import Work


def show(work: Work) -> None:
    diagnosis, t = work.results.diagnosis, work.t
    if not diagnosis.findings:  # those are among the notices above
        show_notes(diagnosis.summary, t, "good" if diagnosis.checked else "remark")
    named = work.results.shown.named_rows
    charts = work.once("diagnostic_charts", lambda: diagnostic_charts(diagnosis, t, named), t.language)
    for first in range(0, len(charts), 2):
        for place, column in enumerate(st.columns(2, gap="medium"), first):
            with column:
                show_chart(work, charts[place], f"diagnose-{place}", 300)
    if charts:
        show_notes([*thinning_note(diagnosis), Message("data.click_to_leave_out")], t)
    if diagnosis.vif:
        show_table(diagnosis.vif_table(), "inflation", work)
    if work.fit.residual_sd:
        with st.expander(t("diagnostics.each_row")):
            table = work.once("influence", lambda: diagnosis.table(MOST_ROWS_SHOWN))
            show_table(table, "influence", work, diagnosis.table)
    if (account := left_out_table(work.results.problem, MOST_ROWS_SHOWN)).rows:
        show_table(account, "left_out", work, lambda: left_out_table(work.results.problem))
