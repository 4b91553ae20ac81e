"""A row's number in a notice is a link to that row in the Data view."""

import re
from collections.abc import Iterable
from copy import copy
from typing import Literal
from uuid import uuid4

import streamlit as st

from sixfit.base.messages import Message, Translator
from sixfit.present.markup import Tone, notes_html

from .keeping import workspace

_LISTENER = """
export default ({ setTriggerValue }) => {
  const follow = (event) => {
    const link = event.target.closest("a.row-link");
    if (!link) return;
    event.preventDefault();
    event.stopPropagation();
    setTriggerValue("row", Number(link.dataset.row));
  };
  document.addEventListener("click", follow, true);
  return () => document.removeEventListener("click", follow, true);
};
"""
_LINKED_AT_MOST = 10  # a message lists no more


class _Row(int):
    """Marked with characters for private use, which pass through the wording and the escaping."""

    def __format__(self, format_spec: str) -> str:
        return f"\ue000{int(self)}\ue001"


def linked_notes(notes: Iterable[Message], t: Translator, tone: Tone | None) -> str:
    html = str(notes_html(map(_marked, notes), t, tone))
    return re.sub("\ue000([0-9]+)\ue001", r'<a class="row-link" href="#" data-row="\1">\1</a>', html)


def _marked(note: Message) -> Message:
    values = dict(note.values)
    if isinstance(row := values.get("row"), int):
        values["row"] = _Row(row)
    if isinstance(rows := values.get("rows"), list) and all(isinstance(row, int) for row in rows[:1]):
        values["rows"] = [*map(_Row, rows[:_LINKED_AT_MOST]), *rows[_LINKED_AT_MOST:]]
    marked = copy(note)
    marked.values = values
    return marked


def go_to(what: Literal["record", "field"], at: int) -> None:
    """Has the Data view bring this into sight when it is next drawn."""
    st.session_state["goal"] = {"id": uuid4().hex, "what": what, "at": at}


def follow_links() -> None:
    def follow() -> None:
        workspace().settings["view"] = "data"
        go_to("record", st.session_state["links"]["row"] - 1)

    st.components.v2.component("sixfit_links", js=_LISTENER)(key="links", on_row_change=follow)
