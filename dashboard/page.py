"""The page's order: the table and the choices on the left, one view of the results on the right."""

import json
from functools import cache, partial
from pathlib import Path

import streamlit as st

from sixfit.base.errors import InputError
from sixfit.base.messages import LANGUAGES, Language, Translator
from sixfit.present.markup import results_css
from sixfit.reading import Table

from . import checking, choices, reading, sources
from .keeping import keep, meet_the_tab
from .links import follow_links
from .views import VIEWS, data, show_or_refuse, show_view
from .widgets import switch
from .wording import streamlit_words
from .workspace import Source

_LANGUAGE_NAMES = {"en": "English", "ja": "日本語"}
# Words that the style sheets put on the page.
_STYLED_WORDS = (
    "page.upload",
    "page.upload_hint",
    "page.upload_too_large",
    "page.streamlit_copied",
    "page.not_copied",
)


def show_page() -> None:
    st.set_page_config(page_title="sixfit", page_icon="📈", layout="wide")
    st.html(_styles())
    inputs, results = st.container(key="page").columns([1, 3], gap="medium")
    with inputs:
        # On a narrow window the results come between these two.
        above, below = st.container(key="choices"), st.container(key="table")
    with above:
        meet_the_tab()
        t = _masthead()
        source = sources.show(t)
        st.html(_script(t.language), unsafe_allow_javascript=True)
        sheets, chooser = st.container(), st.container()
    progress = results.empty()

    table, refusal = None, None
    try:
        table = reading.read(source, t, progress)
        with chooser:
            choices.show(source, table, t)
    except InputError as error:
        refusal = error
    with sheets:
        reading.show_sheets(source, t)
    with below:
        reading.show_panel(source, table, t)
        sources.show_start_over(t)
    keep()
    with results:
        _results(source, table, refusal, t)


@st.fragment
def _results(source: Source, table: Table | None, refusal: InputError | None, t: Translator) -> None:
    """Reruns alone. A control in here that changes more than a question asks for the page with `st.rerun`."""
    follow_links()
    view = switch(t("page.view"), VIEWS, "view", lambda view: t(f"page.view_{view}"))
    with st.container(key="results"):
        if view == "fit":
            checking.show_summary(source, t)
        elif view == "explain":
            from .views.explain import show_check

            show_check(source, t)
        if view == "data":
            data.show(source, table, refusal, t)
        else:
            show_or_refuse(partial(show_view, view), source, table, refusal, t)


def _masthead() -> Translator:
    browser: Language = "ja" if (st.context.locale or "").lower().startswith("ja") else "en"
    with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
        st.html('<h1 class="brand">six<span>fit</span></h1>', width="content")
        language = switch("Language / 言語", LANGUAGES, "language", _LANGUAGE_NAMES.__getitem__, browser)
    return Translator(language)


@cache
def _styles() -> str:
    def words_in(t: Translator) -> str:
        properties = (f'--{key.removeprefix("page.")}: "{t(key)}";' for key in _STYLED_WORDS)
        return f":root:lang({t.language}) {{ {' '.join(properties)} }}"

    words = "".join(words_in(Translator(language)) for language in LANGUAGES)
    sheets = (sheet.read_text(encoding="utf-8") for sheet in sorted(Path(__file__).parent.glob("*.css")))
    return f"<style>{words}{results_css()}{''.join(sheets)}</style>"


@cache
def _script(language: Language) -> str:
    script = Path(__file__).with_name("page.js").read_text(encoding="utf-8")
    words = json.dumps(streamlit_words(Translator(language)))
    settings = f'document.documentElement.lang = "{language}"; window.sixfitWords = {words};'
    return f"<script>{settings}\n{script}</script>"
