"""Notices on the page, each with a button for every cure that can be applied."""

from collections.abc import Sequence

import streamlit as st

from sixfit.analysis.options import READING
from sixfit.base.messages import Translator
from sixfit.base.notices import Cure, Notice

from .keeping import keep
from .output import show_notes
from .widgets import literal
from .workspace import Source

_SHOWN_AT_ONCE = 2
_WAYS_BACK = {
    "exclude": Cure("cure.put_back", exclude=frozenset()),
    "where": Cure("rows.remove_filters", where=()),
    "cells": Cure("data.read_whole_sheet", cells=None),
}


def show_warnings(notices: Sequence[Notice], source: Source, t: Translator) -> None:
    """The gravest few, and the rest behind one line, so that the answer stays in sight."""
    count = max(_SHOWN_AT_ONCE, sum(notice.level != "warning" for notice in notices))
    if len(notices) == count + 1:  # the line would take as much room as the notice
        count += 1
    show_notices(notices[:count], source, t, "first")
    if rest := notices[count:]:
        with st.expander(t("page.more_notices", count=len(rest)), key="more_notices"):
            show_notices(rest, source, t, "more")


def show_notices(notices: Sequence[Notice], source: Source, t: Translator, name: str) -> None:
    for number, notice in enumerate(notices):
        if not any(map(_has_button, notice.cures)):
            show_notes([notice], t)
            continue
        with st.container(horizontal=True, vertical_alignment="center", key=f"notice-{name}-{number}"):
            show_notes([notice], t)
            show_cures(notice.cures, source, t, f"{name}-{number}")


def show_refusal(refusal: Notice, source: Source, t: Translator) -> None:
    show_notes([refusal], t)
    ways_back = [cure for name, cure in _WAYS_BACK.items() if getattr(source.analysis, name)]
    with st.container(horizontal=True):
        show_cures([*refusal.cures, *ways_back], source, t, "refusal")
        if source.can_undo:
            st.button(t("data.undo"), key="undo", icon=":material/undo:", on_click=_undo, args=(source,))


def show_filters(source: Source, t: Translator) -> None:
    """No filter works unseen, and a press removes it."""
    if not (conditions := source.analysis.where):
        return
    with st.container(horizontal=True, key="filters"):
        for place, condition in enumerate(conditions):
            cure = Cure("data.remove_filter", where=conditions[:place] + conditions[place + 1 :])
            st.button(
                literal(condition),
                key=f"filter-{place}",
                help=t(cure.label),
                icon=":material/filter_alt_off:",
                on_click=_apply,
                args=(source, cure),
            )


def show_cures(cures: Sequence[Cure], source: Source, t: Translator, name: str) -> None:
    for number, cure in enumerate(filter(_has_button, cures)):
        st.button(literal(t(cure.label)), key=f"cure-{name}-{number}", on_click=_apply, args=(source, cure))


def _has_button(cure: Cure) -> bool:
    """For a value that the user must give, the button opens the panel where its control is hidden."""
    return cure.complete or any(option.field in cure.changes for option in READING)


def _undo(source: Source) -> None:
    source.undo()
    keep()
    st.rerun()


def _apply(source: Source, cure: Cure) -> None:
    if cure.complete:
        source.apply(cure)
        keep()
    else:
        st.session_state["how_read"] = True
    st.rerun()
