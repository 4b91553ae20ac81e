"""How the table was read, with a way to overrule each decision."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from sixfit.analysis.request import Request
from sixfit.analysis.stored import open_table
from sixfit.base.messages import Translator
from sixfit.reading import ReadOptions, Table

from .sources import Source
from .state import forget_results, remembered
from .widgets import UNSET, select

_CHOICES: dict[str, Sequence[object]] = {
    "separator": (",", "\t", ";", " ", "|"),
    "decimal": (".", ","),
    "encoding": ("utf-8", "utf-16", "cp932", "cp1252"),
    "date_order": ("ymd", "mdy", "dmy"),
    "layout": ("columns", "rows"),
    "months": (True, False),
}
_NAMES = {",": "comma", "\t": "tab", ";": "semicolon", " ": "space", "|": "bar", ".": "point"}


def overruled(source: Source) -> ReadOptions:
    keys = {name: source.key(name) for name in ("header_row", *_CHOICES, "keep_totals")}
    chosen: dict[str, Any] = {
        name: value
        for name, key in (keys | {"sheet": source.sheet_key}).items()
        if (value := st.session_state.get(key, UNSET)) != UNSET
    }
    return ReadOptions(**chosen)


def read(
    source: Source, options: ReadOptions, t: Translator, progress: DeltaGenerator
) -> tuple[Table, Request]:
    """The table, and the choices that it starts with: an example's, or those that it was exported with."""

    def afresh() -> tuple[Table, Request]:
        forget_results()
        with progress, st.spinner(t("page.reading")):
            how = options if source.file_name else replace(options, encoding="utf-8")
            table, stored = open_table(source.data, how)
        return table, stored or (Request(model=source.example.model) if source.example else Request())

    return remembered("table", (source, options), afresh)


def show_sheets(source: Source, table: Table | None, t: Translator) -> None:
    """The list stays when the chosen sheet cannot be read."""
    if table:
        source.kept["sheets"] = table.sheets
    if len(sheets := source.kept.get("sheets", ())) > 1:
        _choose("sheet", sheets, source.sheet_key, table, t)


def show_panel(source: Source, table: Table | None, t: Translator) -> None:
    panel = st.expander(t("page.how_read"), key="how_read", on_change="rerun")
    if not panel.open:
        return
    found = table.read_as.header_row if table else None
    unused = (
        ("separator", "encoding") if table and table.sheets else () if source.file_name else ("encoding",)
    )
    with panel:
        st.number_input(
            t("page.header_row"),
            min_value=0,
            value=None,
            step=1,
            placeholder=t("page.auto") if found is None else t("page.auto_is", value=found),
            key=source.key("header_row"),
            persist_state="session",
        )
        for setting, choices in _CHOICES.items():
            if setting not in unused:
                _choose(setting, choices, source.key(setting), table, t)
        st.checkbox(t("page.keep_totals"), key=source.key("keep_totals"), persist_state="session")


def _choose(setting: str, choices: Sequence[object], key: str, table: Table | None, t: Translator) -> None:
    """The first choice leaves it to the reader, and shows what the reader decided."""
    automatic = st.session_state.get(key, UNSET) == UNSET
    decided = getattr(table.read_as, setting) if table and automatic else None

    def words(choice: object) -> str:
        if choice == UNSET:
            return t("page.auto") if decided is None else t("page.auto_is", value=words(decided))
        if setting in ("sheet", "encoding") or choice not in choices:
            return str(choice)
        return t(f"page.read_{_NAMES.get(str(choice), str(choice).lower())}")

    select(t(f"page.{setting}"), [UNSET, *choices], key, words)
