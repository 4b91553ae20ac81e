"""The views, each a module with `show(analysis, t)`. Only the one on show is imported and run."""

from importlib import import_module

import streamlit as st

from sixfit.base.messages import Translator
from sixfit.present.markup import headline_html

from ..analysis import Analysis
from . import rows

VIEWS = ("fit", "worksheets", "statistics", "predict", "diagnose", "explain", "learn", "export")


def show_view(view: str, analysis: Analysis, t: Translator) -> None:
    if view != "learn":
        st.html(headline_html(analysis.comparison, t, rows.account_html(analysis, t)))
    import_module(f".{view}", __name__).show(analysis, t)
