"""The views, each a module with `show(work)`. Only the one on show is imported and run."""

from collections.abc import Callable
from importlib import import_module

import streamlit as st

from sixfit.base.errors import InputError
from sixfit.base.messages import Translator
from sixfit.present.markup import headline_html
from sixfit.present.tables import left_out_table
from sixfit.reading import Table

from ..notices import show_filters, show_notices, show_refusal, show_warnings
from ..widgets import bound
from ..work import Work, work_on
from ..workspace import Source
from . import series

VIEWS = ("fit", "data", "worksheets", "statistics", "predict", "diagnose", "explain", "learn", "export")
_MOST_LISTED = 200


def show_or_refuse(
    show: Callable[[Work], None],
    source: Source,
    table: Table | None,
    refusal: InputError | None,
    t: Translator,
) -> Work | None:
    """There is a `refusal` wherever there is no `table`."""
    try:
        if refusal is None and table is not None:
            show(work := work_on(source, table, t))
            return work
    except InputError as error:
        refusal = error
    if refusal is not None:
        show_refusal(refusal.message, source, t)
    return None


def show_headline(work: Work) -> None:
    account = work.once("account", lambda: left_out_table(work.results.problem, _MOST_LISTED))
    if not work.results.many:
        st.html(headline_html(work.results.reported.fit, work.t, account))
        return
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        series.show_chooser(work)
        st.html(headline_html(work.results.reported.fit, work.t, account))


def show_view(view: str, work: Work) -> None:
    """Every view of the results stands between the same notices."""
    show, results, t = import_module(f".{view}", __name__).show, work.results, work.t
    if view == "learn":
        show(work)
        return
    show_headline(work)
    show_filters(work.source, t)
    with st.container(key="warnings"):
        show_warnings(results.warnings, work.source, t)
    show(work)
    show_notices(results.remarks, work.source, t, "remark")
    _show_decimal_switch(work)


def _show_decimal_switch(work: Work) -> None:
    def apply(comma: bool) -> None:
        work.source.decimal = "," if comma else "."

    st.toggle(work.t("page.decimal_commas"), **bound("decimal_commas", work.decimal == ",", apply))
