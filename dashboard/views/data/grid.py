"""The sheet in the browser. It gets one window of cells at a time, so a million rows cost what ten do."""

from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

from sixfit.analysis.picking import ticks_of
from sixfit.analysis.roles import holders, takes_several
from sixfit.base.errors import InputError
from sixfit.base.messages import Translator
from sixfit.present.own_sheet import COLUMNS, ROWS, OwnSheet

from ...keeping import keep
from ...output import show_notes
from ...workspace import Source
from .acts import carry_out

_WORDS = (
    "all as_header bad_address blank cell fitted formula_bar hint leave_out name_box no_header no_role "
    "put_back redo remove_column residual ticks too_much_to_copy undo use_range was whole_sheet"
)


@st.fragment
def show(source: Source, sheet: OwnSheet, t: Translator) -> None:
    """Reruns alone for another window of cells."""
    table, analysis = sheet.table, sheet.analysis
    identity = f"{source.id} {table.read_as.sheet}"
    done = st.session_state.setdefault("acts_done", {})  # the last act's number, by the grid that sent it
    if st.session_state.get("looking", {}).get("at") != identity:
        st.session_state["looking"] = {"at": identity, "top": 0, "left": 0, "listed": None}
    looking, goal = st.session_state["looking"], st.session_state.pop("goal", None)
    if goal:
        goal["whole"] = "rows" if (goal["what"] == "record") != sheet.across else "columns"
        looking["top" if goal["whole"] == "rows" else "left"] = goal["at"]

    def receive() -> None:
        sent, before = st.session_state["own_sheet"]["acts"], source.analysis
        for act in sent["acts"]:
            if act["number"] <= done.get(sent["client"], 0):
                continue
            done[sent["client"]] = act["number"]
            if act["do"] == "look":
                looking.update(top=act["top"], left=act["left"])
            elif act["do"] == "list":
                looking["listed"] = act["position"]
            else:
                try:
                    carry_out(act, source, sheet)
                except InputError as error:
                    st.session_state["about_typing"] = error.message
        if source.analysis is not before:
            keep()
            st.rerun()

    data = sheet.window(looking["top"] - ROWS // 3, looking["left"] - COLUMNS // 3, t) | {
        "id": identity,
        "done": done,
        "goal": goal,
        "sheets": list(source.sheets) if len(source.sheets) > 1 else [],
        "sheet": table.read_as.sheet,
        "range": source.analysis.cells,
        "undo": source.can_undo,
        "redo": source.can_redo,
        "ticks": _ticks(sheet, looking["listed"]),
        "roles": [
            {
                "field": role.field,
                "colour": role.colour,
                "numeric": role.numeric,
                "label": t(f"data.role_{role.field}"),
                "mark": t(f"data.mark_{role.field}"),
                "join": takes_several(role)
                and bool(holders(analysis, role))
                and t(f"data.join_{role.field}"),
            }
            for role in sheet.roles
        ],
        "words": {word: t(f"data.{word}") for word in _WORDS.split()},
    }
    looking["listed"] = None
    component = st.components.v2.component("sixfit_sheet", js=_script(), isolate_styles=False)
    component(key="own_sheet", data=data, on_acts_change=receive)
    if said := st.session_state.pop("about_typing", None):
        show_notes([said], t)


def _ticks(sheet: OwnSheet, position: int | None) -> dict[str, Any] | None:
    if position is None or position not in sheet.columns:
        return None
    ticks = ticks_of(sheet.analysis, sheet.table, sheet.columns[position])
    return {"position": position, "values": list(ticks.items())}


@cache
def _script() -> str:
    parts = ("places", "drawing", "menu", "grid")
    return "\n".join(Path(__file__).with_name(f"{part}.js").read_text(encoding="utf-8") for part in parts)
