"""What the residuals show: the findings, four charts, and the rows behind them."""

import streamlit as st

from sixfit.base.messages import Translator
from sixfit.present.markup import Tone
from sixfit.present.residual_plots import diagnostic_charts, thinning_note

from ..analysis import Analysis
from ..widgets import MOST_ROWS_SHOWN, show_notes, show_table
from . import rows


def show(analysis: Analysis, t: Translator) -> None:
    fit, diagnosis = analysis.fit, analysis.diagnosis(t)
    tone: Tone = "warning" if diagnosis.findings else "good" if diagnosis.checked else "remark"
    show_notes(diagnosis.summary, t, tone)
    charts = analysis.once("diagnostic_charts", lambda: diagnostic_charts(diagnosis, t), t, t.language)
    for pair in zip(charts[::2], charts[1::2], strict=True):
        for column, chart in zip(st.columns(2, gap="medium"), pair, strict=True):
            column.vega_lite_chart(chart, height=300)
    if charts:
        show_notes(thinning_note(diagnosis), t)
    if diagnosis.vif:
        show_table(diagnosis.vif_table(), t)
    if fit.residual_sd:
        with st.expander(t("diagnostics.each_row")):
            show_table(diagnosis.table(MOST_ROWS_SHOWN), t)
    rows.show(analysis, t)
