"""Where the table comes from: the paste box, a file or an example."""

from codecs import BOM_UTF8
from uuid import uuid4

import streamlit as st

from sixfit.analysis.examples import EXAMPLES, WORKBOOK, example_workbook
from sixfit.analysis.opening import open_table
from sixfit.analysis.preparing import prepared
from sixfit.analysis.saving import Saved
from sixfit.base.errors import InputError
from sixfit.base.messages import Message, Translator
from sixfit.base.notices import Notice

from .keeping import keep, start_over, workspace
from .output import show_notes
from .widgets import bound, select
from .workspace import EARLIER, Source


def show(t: Translator) -> Source:
    held = workspace()
    st.text_area(
        t("page.paste"),
        height=84,
        placeholder=t("page.paste_hint"),
        **bound("paste", held.pasted, _take_up_paste),
    )
    _show_uploader(t)
    if said := st.session_state.pop("about_upload", None):
        show_notes([said], t)
    examples = {example.id: example for example in EXAMPLES}
    own = {
        way: source.file_name or t("page.pasted")
        for way, source in held.sources.items()
        if not source.example
    }
    for number, way in enumerate([way for way in own if way.startswith(EARLIER)], 1):
        own[way] = t("page.earlier_table", name=own[way], number=number)
    names = own | {example.id: t(example.title) for example in (*EXAMPLES, WORKBOOK)}
    chosen = held.settings["source"] = select(t("page.source"), list(names), "source", names.__getitem__)
    if example := examples.get(chosen):
        fresh = Source(chosen, b"", None, example, example.analysis_in(t.language), True)
        source = held.sources.setdefault(chosen, fresh)
        source.data = _as_file(example.table(t.language))
    elif chosen == WORKBOOK.id and chosen not in held.sources:
        held.sources[chosen] = Source(chosen, *example_workbook(t.language), WORKBOOK)
    return held.sources[chosen]


@st.fragment
def _show_uploader(t: Translator) -> None:
    """A new file first empties the box, and for that the page need not be drawn again."""
    # Any type is let in: the reader goes by the contents, and can say how to save what it cannot read.
    st.file_uploader(t("page.upload"), key="upload", on_change=_take_up_upload, label_visibility="collapsed")


def show_start_over(t: Translator) -> None:
    if workspace().has_work:
        st.button(t("page.start_over"), type="tertiary", icon=":material/restart_alt:", on_click=start_over)


def _as_file(text: str) -> bytes:
    """The mark leaves no encoding to guess, for the command and for Excel as for the page."""
    return BOM_UTF8 + text.encode(errors="replace")


def _take_up_paste(text: str) -> None:
    """Another table starts afresh: the last one's decimal mark, hidden in a closed panel, would spoil it."""
    held, data = workspace(), _as_file(text)
    held.pasted, held.settings["source"] = text, "paste"
    if not text.strip():
        held.sources.pop("paste", None)
    elif "paste" not in held.sources or not held.sources["paste"].correct(data):
        held.put("paste", Source(uuid4().hex, data))


def _take_up_upload() -> None:
    """The table outlives its file in the box, which Streamlit empties by itself after a lost connection."""
    held, file = workspace(), st.session_state["upload"]
    if file is None:
        return
    if file.name.lower().endswith(".json"):
        st.session_state["about_upload"] = _take_up_analysis(
            held.sources[held.settings["source"]], file.getvalue()
        )
    else:
        held.sources.pop("regression", None)  # a copy from the workbook before
        held.put("upload", Source(uuid4().hex, file.getvalue(), file.name))
    keep()
    st.rerun()


def _take_up_analysis(source: Source, contents: bytes) -> Message:
    try:
        table, analysis, notices = open_table(source.data, {}, Saved.from_json(contents))
        for name in analysis.named_columns:
            prepared(table, analysis).column(name)
    except InputError as error:
        return Notice("page.analysis_not_applied", level="error", reason=error.message)
    source.start(analysis.changed(sheet=table.read_as.sheet), notices)
    return Message("page.analysis_applied")
