"""The page's order: the table and the choices on the left, one view of the results on the right."""

import json
from dataclasses import replace
from functools import cache
from pathlib import Path

import streamlit as st

from sixfit.base.errors import InputError
from sixfit.base.messages import LANGUAGES, Language, Translator
from sixfit.present.markup import results_css

from . import choices, grid, reading, sources
from .analysis import Analysis, analyse
from .exclusions import Exclusions
from .refusal import show_refusal
from .sources import Source
from .views import VIEWS, show_view
from .widgets import switch
from .wording import PageTranslator, streamlit_words

_LANGUAGE_NAMES = {"en": "English", "ja": "日本語"}


def show_page() -> None:
    st.set_page_config(page_title="sixfit", page_icon="📈", layout="wide")
    st.html(_styles())
    inputs, results = st.container(key="page").columns([1, 3], gap="medium")
    with inputs:
        # On a narrow window the results come between these two.
        above, below = st.container(key="choices"), st.container(key="table")
    with above:
        t = _masthead()
        source = sources.show(t)
        st.html(_script(t.language), unsafe_allow_javascript=True)
        sheets, chooser = st.container(), st.container()
    panel, editor, progress = below.container(), below.container(), results.empty()

    options = reading.overruled(source)
    table = exclusions = None
    outcome: Analysis | InputError
    try:
        try:
            table, first = reading.read(source, options, t, progress)
        finally:  # a table that cannot be read needs these controls most
            with sheets:
                reading.show_sheets(source, table, t)
            with panel:
                reading.show_panel(source, table, t)
        with editor:
            edited = grid.show(source, table, t)
        exclusions = Exclusions(source, table, edited)
        with chooser:
            request = replace(choices.show(source, edited, first, t), exclude=exclusions.rows)
        outcome = Analysis(source, options, request, analyse(edited, request, t, progress), exclusions)
    except InputError as error:
        outcome = error
    with results:
        _results(outcome, source, exclusions, t)


@st.fragment
def _results(
    outcome: Analysis | InputError, source: Source, exclusions: Exclusions | None, t: Translator
) -> None:
    """Reruns alone. A control in here that changes the inputs asks for the whole page with `st.rerun`."""
    view = switch(t("page.view"), VIEWS, "view", lambda view: t(f"page.view_{view}"))
    with st.container(key="results"):
        try:
            if isinstance(outcome, InputError):
                raise outcome
            show_view(view, outcome, t)
        except InputError as error:
            show_refusal(error, source, exclusions, t)


def _masthead() -> Translator:
    browser: Language = "ja" if (st.context.locale or "").lower().startswith("ja") else "en"
    with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
        st.html('<h1 class="brand">six<span>fit</span></h1>', width="content")
        language = switch(
            "Language / 言語", LANGUAGES, "language", _LANGUAGE_NAMES.__getitem__, first=browser
        )
    return PageTranslator(language)


@cache
def _styles() -> str:
    words = "".join(
        f':root:lang({t.language}) {{ --upload: "{t("page.upload")}"; --hint: "{t("page.upload_hint")}";'
        f' --too-large: "{t("page.upload_too_large")}"; }}'
        for t in map(Translator, LANGUAGES)
    )
    sheets = (sheet.read_text(encoding="utf-8") for sheet in sorted(Path(__file__).parent.glob("*.css")))
    return f"<style>{words}{results_css()}{''.join(sheets)}</style>"


@cache
def _script(language: Language) -> str:
    script = Path(__file__).with_name("page.js").read_text(encoding="utf-8")
    words = json.dumps(streamlit_words(Translator(language)))
    settings = f'document.documentElement.lang = "{language}"; window.sixfitWords = {words};'
    return f"<script>{settings}\n{script}</script>"
