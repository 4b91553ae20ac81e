"""A small table as a grid to edit. Cells are text, so that sixfit's own reader judges what is typed."""

from dataclasses import dataclass

import pandas as pd
import streamlit as st

from sixfit.base.messages import Translator
from sixfit.reading import Table
from sixfit.reading.editing import Rows, edited, is_editable, rows_of

from .sources import Source
from .state import remembered


@dataclass
class _Draft:
    original: Rows
    start: Rows  # what the widget was made with; it keeps the edits since
    latest: Rows
    number: int = 0
    key: str = ""


def show(source: Source, table: Table, t: Translator) -> Table:
    """The table as edited."""
    if not is_editable(table):
        return table
    header, original = (
        [column.name for column in table.columns],
        remembered("grid", table, lambda: rows_of(table)),
    )
    draft: _Draft | None = source.kept.get(source.key("draft"))
    if draft is None or draft.original != original:
        draft = _Draft(original, original, original, draft.number + 1 if draft else 0)
        source.kept[source.key("draft")] = draft
    key = source.key(f"grid-{draft.number}-{hash(tuple(header))}")
    # Streamlit drops a grid's edits when its headers change, and while another table is shown.
    if key != draft.key or key not in st.session_state:
        draft.start, draft.key = draft.latest, key
    rows = draft.latest = _editor(header, draft.start, key)
    if rows == original:
        return table
    st.button(t("page.undo_edits"), type="tertiary", icon=":material/undo:", on_click=_undo, args=(draft,))
    return remembered("edited", (table, rows), lambda: edited(table, rows))


def _editor(header: list[str], rows: Rows, key: str) -> Rows:
    titles = {f"c{index}": st.column_config.TextColumn(name) for index, name in enumerate(header)}
    lines = [[*cells, str(number or "")] for number, cells in rows]
    frame = st.data_editor(
        pd.DataFrame(lines, columns=[*titles, "row"], dtype="str"),
        column_config={**titles, "row": None},
        num_rows="dynamic",
        hide_index=True,
        row_height=28,
        height=min(len(rows) + 2, 9) * 28 + 38,
        placeholder="",
        key=key,
    )
    return [
        (int(number) if number else None, cells) for *cells, number in frame.fillna("").to_numpy().tolist()
    ]


def _undo(draft: _Draft) -> None:
    draft.start = draft.latest = draft.original
    draft.number += 1
