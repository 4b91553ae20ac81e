"""Notes, tables and formulas on the page. Each stays plain text, and each table and formula can be copied."""

from collections.abc import Callable, Iterable, Sequence

import streamlit as st

from sixfit.base.messages import Message, Translator
from sixfit.base.tabular import Tabular
from sixfit.present.markup import Tone, part, table_html
from sixfit.present.sections import Section
from sixfit.present.spelling import formula_with

from .clipboard import copy_button
from .links import linked_notes
from .work import Desk, Work

MOST_ROWS_SHOWN = 100
_ROWS_WITHOUT_SCROLLING = 16


def show_heading(text: str) -> None:
    st.html(part("heading", text))


def show_notes(notes: Iterable[Message], t: Translator, tone: Tone | None = None) -> None:
    if html := linked_notes(notes, t, tone).strip():
        st.html(html)


def show_formula(formula: str, work: Work) -> None:
    st.code(formula_with(work.decimal, formula), language=None, wrap_lines=True)


def show_table(table: Tabular, name: str, work: Work, whole: Callable[[], Tabular] | None = None) -> None:
    """`whole` makes the table with all its rows, where `table` has only the first."""
    st.html(table_html(table.first(MOST_ROWS_SHOWN), work.t, len(table.rows) > _ROWS_WITHOUT_SCROLLING))
    show_copy(lambda: [whole() if whole else table], name, work)


def show_section(section: Section, work: Work) -> None:
    def whole(place: int) -> Callable[[], Tabular]:
        return lambda: [part for part in section.parts(None) if isinstance(part, Tabular)][place]

    tables = 0
    for piece in work.once(section.key, lambda: section.parts(MOST_ROWS_SHOWN), work.results):
        if isinstance(piece, Tabular):
            show_table(piece, f"{section.key}-{tables + 1}" if tables else section.key, work, whole(tables))
            tables += 1
        else:
            show_notes([piece], work.t)


def show_copy(
    tables: Callable[[], Sequence[Tabular]], name: str, work: Desk, label: str = "page.copy"
) -> None:
    """Two ways back into Excel, each with every row and every digit."""
    t, decimal = work.t, work.decimal

    def joined(separator: str) -> str:
        return "\n".join(table.delimited(t.language, separator, decimal) for table in tables())

    with st.container(horizontal=True, vertical_alignment="center", key=f"take-{name}"):
        copy_button(t(label), name, lambda: joined("\t"))
        st.download_button(
            "CSV",
            # Excel reads a CSV as UTF-8 only after a byte-order mark.
            lambda: joined("," if decimal == "." else ";").encode("utf-8-sig"),
            f"{name}.csv",
            key=f"csv-{name}",
            on_click="ignore",
            type="tertiary",
            icon=":material/download:",
        )
