"""The views, each a module with `show(work)`. Only the one on show is imported and run."""

from importlib import import_module

import streamlit as st

from sixfit.present.markup import headline_html
from sixfit.present.tables import left_out_table

from ..notices import show_notices, show_warnings
from ..widgets import bound
from ..work import Work

VIEWS = ("fit", "worksheets", "statistics", "predict", "diagnose", "explain", "learn", "export")
_MOST_LISTED = 200


def show_view(view: str, work: Work) -> None:
    """Every view of the results stands between the same notices."""
    show, results, t = import_module(f".{view}", __name__).show, work.results, work.t
    if view == "learn":
        show(work)
        return
    account = work.once("account", lambda: left_out_table(results.problem, _MOST_LISTED))
    st.html(headline_html(work.fit, t, account))
    with st.container(key="warnings"):
        show_warnings(results.warnings, work.source, t)
    show(work)
    show_notices(results.remarks, work.source, t, "remark")
    _show_decimal_switch(work)


def _show_decimal_switch(work: Work) -> None:
    def apply(comma: bool) -> None:
        work.source.decimal = "," if comma else "."

    st.toggle(work.t("page.decimal_commas"), **bound("decimal_commas", work.decimal == ",", apply))
