"""How the table was read, with a way to overrule each decision."""

from collections.abc import Sequence

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from sixfit.analysis.opening import open_table
from sixfit.analysis.preparing import prepared
from sixfit.base.errors import InputError
from sixfit.base.messages import Translator
from sixfit.problem.editing import edited
from sixfit.reading import ReadOptions, Table, read_table
from sixfit.reading.reader import WORKBOOK_SIGNATURES

from .checking import take_up_workbook
from .state import forget_results, remembered
from .widgets import UNSET, bound, opened_panel, select
from .workspace import Source

_CHOICES: dict[str, Sequence[object]] = {
    "separator": (",", "\t", ";", " ", "|"),
    "decimal": (".", ","),
    "encoding": ("utf-8", "utf-16", "cp932", "cp1252"),
    "date_order": ("ymd", "mdy", "dmy"),
    "layout": ("columns", "rows"),
    "months": (True, False),
}
_NAMES = {",": "comma", "\t": "tab", ";": "semicolon", " ": "space", "|": "bar", ".": "point"}


def read(source: Source, t: Translator, progress: DeltaGenerator) -> Table:
    """The table as prepared. The first reading takes up any analysis that the file carries."""

    def afresh() -> Table:
        forget_results(len(source.data))
        with progress, st.spinner(t("page.reading")):
            if source.audit is None and source.data.startswith(WORKBOOK_SIGNATURES):
                take_up_workbook(source)
            if source.opened:
                return read_table(source.data, source.analysis.reading, source.analysis.named_columns)
            table, analysis, notices = open_table(source.data, source.analysis.chosen())
            source.start(analysis.changed(sheet=table.read_as.sheet), notices)
            return table

    def inputs() -> object:
        return source, source.data, source.analysis.reading

    table = remembered("table", inputs(), afresh)
    remembered("table", inputs(), lambda: table)  # opening may have named the sheet
    source.sheets, analysis = table.sheets, source.analysis
    ready = remembered("edited", (table, analysis.edits), lambda: edited(table, analysis.edits))
    source.follow(ready)
    try:
        return remembered(
            "prepared", (ready, source.analysis.calculated), lambda: prepared(ready, source.analysis)
        )
    except InputError:  # the fit is refused for the same formula, and the controls stay
        return ready


def bare_sheet(source: Source) -> Table | None:
    """Where a range or a header row cannot be read, the cells to choose another from."""
    analysis = source.analysis
    options = ReadOptions(analysis.sheet, separator=analysis.separator, encoding=analysis.encoding)
    try:
        return remembered(
            "bare_sheet", (source, source.data, options), lambda: read_table(source.data, options)
        )
    except InputError:
        return None


def show_sheets(source: Source, t: Translator) -> None:
    """The list stays when the chosen sheet cannot be read."""
    if len(source.sheets) > 1:
        select(
            t("page.sheet"),
            source.sheets,
            source.key("sheet"),
            str,
            source.analysis.sheet,
            lambda name: source.change(sheet=name),
        )


def show_panel(source: Source, table: Table | None, t: Translator) -> None:
    if not (panel := opened_panel(t("page.how_read"), "how_read")):
        return
    analysis, found = source.analysis, table.read_as.header_row if table else None
    unused = ("separator", "encoding") if source.sheets else () if source.file_name else ("encoding",)
    with panel:
        st.number_input(
            t("page.header_row"),
            min_value=0,
            value=None,
            step=1,
            placeholder=t("page.auto") if found is None else t("page.auto_is", value=found),
            **bound(source.key("header_row"), analysis.header_row, lambda row: source.change(header_row=row)),
        )
        for setting, choices in _CHOICES.items():
            if setting not in unused:
                _choose(source, setting, choices, table, t)
        st.checkbox(
            t("page.keep_totals"),
            **bound(
                source.key("keep_totals"), analysis.keep_totals, lambda on: source.change(keep_totals=on)
            ),
        )


def _choose(
    source: Source, setting: str, choices: Sequence[object], table: Table | None, t: Translator
) -> None:
    """The first choice leaves it to the reader, and shows what the reader decided."""
    chosen = getattr(source.analysis, setting)
    decided = getattr(table.read_as, setting) if table and chosen is None else None

    def words(choice: object) -> str:
        if choice == UNSET:
            return t("page.auto") if decided is None else t("page.auto_is", value=words(decided))
        if setting == "encoding" or choice not in choices:
            return str(choice)
        return t(f"page.read_{_NAMES.get(str(choice), str(choice).lower())}")

    def apply(choice: object) -> None:
        source.change(**{setting: None if choice == UNSET else choice})

    options = list(dict.fromkeys([UNSET, *choices, UNSET if chosen is None else chosen]))
    select(t(f"page.{setting}"), options, source.key(setting), words, chosen, apply)
