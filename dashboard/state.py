"""What a session has worked out. Nothing is shared among sessions, so none can see another's data."""

import gc
from collections.abc import Callable
from typing import TypeVar

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from sixfit.base.errors import InputError

Result = TypeVar("Result")
_WORTH_COLLECTING = 200_000  # bytes of a table; for less, collecting would take longer than the fit


def remembered(slot: str, inputs: object, compute: Callable[[], Result]) -> Result:
    """The result for these inputs. A slot holds only the latest, so memory stays bounded."""
    slots = st.session_state.setdefault("remembered", {})
    if slot not in slots or slots[slot][0] != inputs:
        slots.pop(slot, None)
        try:
            slots[slot] = (inputs, compute(), None)
        except InputError as error:
            slots[slot] = (inputs, None, error.message)
    result: Result
    _, result, refusal = slots[slot]
    if refusal is not None:
        raise InputError.of(refusal)
    return result


def forget_results(next_size: int) -> None:
    """Free what was worked out from a table that has been replaced."""
    st.session_state.get("remembered", {}).clear()
    _forget_old_widgets()
    # Results refer to each other, and Python collects by the count of objects, however long their arrays.
    if next_size > _WORTH_COLLECTING:
        gc.collect()


def _forget_old_widgets() -> None:
    """Streamlit keeps the callback of every widget that it ever drew, and so each table that they served."""
    run = get_script_run_ctx()
    if run is None or run.fragment_ids_this_run:  # a fragment does not draw the other widgets again
        return
    widgets = run.session_state._state._new_widget_state
    for old in widgets.widget_metadata.keys() - widgets.states.keys():
        if old not in run.shared.widget_ids_this_run:
            del widgets.widget_metadata[old]
