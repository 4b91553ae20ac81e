"""Widgets that keep their values through a change of language or view, and output that stays plain text."""

import re
import time
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

import streamlit as st

from sixfit.base.messages import Message, Translator
from sixfit.base.tabular import Tabular
from sixfit.present.markup import Tone, first_rows_html, notes_html

Option = TypeVar("Option")
UNSET = ""  # the option that stands for no choice; Streamlit shows None as an empty box
MOST_ROWS_SHOWN = 100
_MOST_ROWS_COPIED = 5000
_ROWS_WITHOUT_SCROLLING = 16


def literal(text: str) -> str:
    """For labels, which Streamlit reads as Markdown. The word joiner keeps `->` from becoming an arrow."""
    return re.sub(r"([!-/:-@\[-`{-~])", "\\\\\\1\u2060", text)


def _hold(key: str, options: Sequence[object], first: object) -> None:
    """Setting the value anew makes the browser take it up under its new label, where it would reset."""
    first = options[0] if first is None else first
    value = st.session_state.get(key, first)
    st.session_state[key] = value if value in options else first


def select(
    label: str,
    options: Sequence[Option],
    key: str,
    words: Callable[[Option], str] = str,
    first: Option | None = None,
    **more: Any,
) -> Option:
    """A drop-down list over untranslated ids."""
    _hold(key, options, first)
    chosen: Option = st.selectbox(label, options, format_func=words, key=key, persist_state="session", **more)
    return chosen


def select_several(
    label: str, options: Sequence[Option], key: str, words: Callable[[Option], str], t: Translator
) -> list[Option]:
    st.session_state[key] = [option for option in st.session_state.get(key, []) if option in options]
    return st.multiselect(
        label, options, format_func=words, key=key, placeholder=t("page.none"), persist_state="session"
    )


def switch(
    label: str,
    options: Sequence[Option],
    key: str,
    words: Callable[[Option], str],
    first: Option | None = None,
    **more: Any,
) -> Option:
    """A row of buttons over untranslated ids."""
    _hold(key, options, first)
    style: dict[str, Any] = {"label_visibility": "collapsed", "persist_state": "session", "wrap": True}
    chosen: Option = st.segmented_control(
        label, options, format_func=words, key=key, required=True, **style | more
    )
    return chosen


def progress_bar(text: str) -> Callable[[float], None]:
    """A bar that appears only once the work has taken a noticeable time."""
    place, due = st.empty(), time.monotonic() + 0.3

    def report(share: float) -> None:
        nonlocal due
        if share >= 1:
            place.empty()
        elif time.monotonic() > due:
            due = time.monotonic() + 0.1
            place.progress(share, text)

    return report


def show_notes(notes: Iterable[Message], t: Translator, tone: Tone = "remark") -> None:
    if html := notes_html(notes, t, tone):
        st.html(html)


def show_table(table: Tabular, t: Translator, count: int | None = None) -> None:
    """`count` is the number of rows in all, when `table` holds only the first."""
    html = first_rows_html(table, t, MOST_ROWS_SHOWN, count)
    st.html(f'<div class="{"tall" * (len(table.rows) > _ROWS_WITHOUT_SCROLLING)}">{html}</div>')


def show_copy(
    tables: Sequence[Tabular], name: str, t: Translator, whole: Callable[[], Sequence[Tabular]] | None = None
) -> None:
    """Ways back into Excel: text to copy, and a CSV file of the `whole` where `tables` are cut short."""

    def joined(parts: Sequence[Tabular], separator: str) -> str:
        return "\n".join(part.delimited(t.language, separator) for part in parts)

    complete = whole is None or all(len(table.rows) < MOST_ROWS_SHOWN for table in tables)
    with st.container(horizontal=True):
        if sum(len(table.rows) for table in tables) <= _MOST_ROWS_COPIED and complete:
            with st.popover(t("page.copy"), icon=":material/content_copy:", key=f"copy-{name}"):
                st.caption(t("page.copy_hint"))
                st.code(joined(tables, "\t"), language=None)
        st.download_button(
            "CSV",
            # Excel reads a CSV as UTF-8 only after a byte-order mark.
            lambda: joined(whole() if whole else tables, ",").encode("utf-8-sig"),
            f"{name}.csv",
            key=f"csv-{name}",
            on_click="ignore",
            icon=":material/download:",
        )
