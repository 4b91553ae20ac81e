"""Where the table comes from: the paste box, a file or an example. Each table has its own settings."""

from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from sixfit.analysis.examples import EXAMPLES, Example
from sixfit.base.messages import Translator

from .widgets import select


@dataclass(frozen=True)
class Source:
    id: str  # new for each table that is pasted or uploaded
    version: object  # changes when the contents do
    data: bytes = field(compare=False, repr=False)
    file_name: str | None = None
    example: Example | None = None

    @property
    def sheet_key(self) -> str:
        return f"{self.id}-sheet"

    @property
    def kept(self) -> dict[str, Any]:
        """What the session holds for this table outside its widgets, dropped when it is replaced."""
        kept: dict[str, Any] = st.session_state.setdefault(f"{self.id}-kept", {})
        return kept

    def key(self, setting: str) -> str:
        """Where the session keeps a setting of this table. Each sheet of a workbook has its own."""
        return f"{self.id}-{st.session_state.get(self.sheet_key, '')}-{setting}"


def show(t: Translator) -> Source:
    text = st.text_area(
        t("page.paste"), key="paste", height=84, placeholder=t("page.paste_hint"), on_change=_take_up_paste
    )
    # Any type is let in: the reader goes by the contents, and can say how to save what it cannot read.
    file = st.file_uploader(
        t("page.upload"), key="upload", on_change=_take_up_upload, label_visibility="collapsed"
    )
    examples = {example.id: example for example in EXAMPLES}
    own = ({"paste": t("page.pasted")} if text.strip() else {}) | ({"upload": file.name} if file else {})
    names = own | {example.id: t(example.title) for example in EXAMPLES}
    chosen = select(t("page.source"), list(names), "source", names.__getitem__)
    if chosen == "paste":
        return Source(_id("paste"), text, text.encode(errors="replace"))
    if file is not None and chosen == "upload":
        return Source(_id("upload"), file.file_id, file.getvalue(), file.name)
    return Source(chosen, t.language, examples[chosen].table(t.language).encode(), example=examples[chosen])


def _take_up_paste() -> None:
    """Text that keeps most of its lines is the same table, corrected."""
    state = st.session_state
    before, state["pasted_lines"] = state.get("pasted_lines", set()), set(state["paste"].splitlines())
    if 2 * len(before & state["pasted_lines"]) <= len(before):
        _start_afresh("paste")
    state["source"] = "paste"


def _take_up_upload() -> None:
    _start_afresh("upload")
    st.session_state["source"] = "upload"


def _id(way: str) -> str:
    return f"{way}{st.session_state.get(f'{way}_count', 0)}"


def _start_afresh(way: str) -> None:
    """The last table's decimal mark or intercept, hidden in a closed panel, would spoil this one's fit."""
    st.session_state.pop(f"{_id(way)}-kept", None)
    st.session_state[f"{way}_count"] = st.session_state.get(f"{way}_count", 0) + 1
