"""What the residuals show: four charts, and the rows behind them."""

import streamlit as st

from sixfit.present.residual_plots import diagnostic_charts, thinning_note

from ..output import MOST_ROWS_SHOWN, show_notes, show_table
from ..work import Work
from . import rows


def show(work: Work) -> None:
    diagnosis, t = work.results.diagnosis, work.t
    if not diagnosis.findings:  # those are among the notices above
        show_notes(diagnosis.summary, t, "good" if diagnosis.checked else "remark")
    charts = work.once("diagnostic_charts", lambda: diagnostic_charts(diagnosis, t), t.language)
    for pair in zip(charts[::2], charts[1::2], strict=True):
        for column, chart in zip(st.columns(2, gap="medium"), pair, strict=True):
            column.vega_lite_chart(chart, height=300)
    if charts:
        show_notes(thinning_note(diagnosis), t)
    if diagnosis.vif:
        show_table(diagnosis.vif_table(), "inflation", work)
    if work.fit.residual_sd:
        with st.expander(t("diagnostics.each_row")):
            table = work.once("influence", lambda: diagnosis.table(MOST_ROWS_SHOWN))
            show_table(table, "influence", work, diagnosis.table)
    rows.show(work)
