"""A small table as a grid to edit. Cells are text in the file's own spelling, which the reader judges."""

import pandas as pd
import streamlit as st

from sixfit.base.display import address_of
from sixfit.base.messages import Translator
from sixfit.reading import Table

from .workspace import Source

_MOST_ROWS, _MOST_COLUMNS = 300, 30


def show(source: Source, table: Table, t: Translator) -> None:
    if len(table.rows) > _MOST_ROWS or len(table.columns) > _MOST_COLUMNS or table.read_as.layout == "rows":
        return
    columns = {f"c{index}": column for index, column in enumerate(table.columns)}
    rows, key = table.rows.tolist(), source.key(f"grid-{id(table)}")

    def apply() -> None:
        changes, last = st.session_state[key], max([*rows, table.sheet.top + table.sheet.height])
        by_row = {rows[int(index)]: cells for index, cells in changes["edited_rows"].items()}
        by_row |= dict(enumerate(changes["added_rows"], last + 1))
        by_row |= {rows[index]: dict.fromkeys(columns) for index in changes["deleted_rows"]}
        typed = {
            address_of(row, columns[name].position): text or ""
            for row, cells in by_row.items()
            for name, text in cells.items()
        }
        source.change(edits=tuple((dict(source.analysis.edits) | typed).items()))

    cells = {name: [column.text(index) for index in range(len(rows))] for name, column in columns.items()}
    st.data_editor(
        pd.DataFrame(cells, dtype="str"),
        column_config={name: st.column_config.TextColumn(column.name) for name, column in columns.items()},
        num_rows="dynamic",
        hide_index=True,
        row_height=28,
        height=min(len(rows) + 2, 9) * 28 + 38,
        placeholder="",
        key=key,
        on_change=apply,
    )


def show_undo(source: Source, t: Translator) -> None:
    if source.analysis.edits:
        st.button(
            t("page.undo_edits"),
            type="tertiary",
            icon=":material/undo:",
            on_click=lambda: source.change(edits=()),
        )
