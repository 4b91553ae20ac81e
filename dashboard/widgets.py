"""Widgets that show a value held elsewhere, and hand a change to `apply`.

Streamlit forgets a widget that is hidden, relabelled or reloaded, so none is trusted to hold anything.
Without `apply`, the value is a setting of the page, kept in the workspace under the widget's key.
"""

import re
import time
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from .keeping import keep, workspace

Option = TypeVar("Option")
Apply = Callable[[Any], None]
UNSET = ""  # the option that stands for no choice; Streamlit shows None as an empty box


def literal(text: str) -> str:
    """For labels, which Streamlit reads as Markdown. The word joiner keeps `->` from becoming an arrow."""
    return re.sub(r"([!-/:-@\[-`{-~])", "\\\\\\1\u2060", text)


def bound(key: str, value: object, apply: Apply, again: bool = False) -> dict[str, Any]:
    """Keywords for any widget. Setting the value `again` would wipe what is being typed, so few need it."""

    def changed() -> None:
        apply(st.session_state[key])
        keep()

    if again or key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
    return {"key": key, "on_change": changed}


def _choice(key: str, options: Sequence[object], value: object, apply: Apply | None) -> dict[str, Any]:
    """Set each time, or the browser would reset a choice whose label has changed language."""
    if apply is None:
        settings = workspace().settings
        value = settings[key] if settings.get(key) in options else value
        return _choice(key, options, value, lambda chosen: settings.update({key: chosen}))
    return bound(key, value if value in options else options[0], apply, again=True)


def select(
    label: str,
    options: Sequence[Option],
    key: str,
    words: Callable[[Option], str] = str,
    value: Option | None = None,
    apply: Apply | None = None,
) -> Option:
    """A drop-down list over untranslated ids."""
    chosen: Option = st.selectbox(label, options, format_func=words, **_choice(key, options, value, apply))
    return chosen


def switch(
    label: str,
    options: Sequence[Option],
    key: str,
    words: Callable[[Option], str],
    value: Option | None = None,
    apply: Apply | None = None,
    **more: Any,
) -> Option:
    """A row of buttons over untranslated ids."""
    style: dict[str, Any] = {"label_visibility": "collapsed", "wrap": True}
    chosen: Option = st.segmented_control(
        label,
        options,
        format_func=words,
        required=True,
        **_choice(key, options, value, apply),
        **style | more,
    )
    return chosen


def opened_panel(label: str, key: str) -> DeltaGenerator | None:
    """An expander, if it is open. The browser redraws the controls of a closed one too, so it gets none."""
    panel = st.expander(label, key=key, on_change="rerun")
    return panel if panel.open else None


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
