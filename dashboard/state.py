"""What a session has worked out. Nothing is shared among sessions, so none can see another's data."""

from collections.abc import Callable
from typing import TypeVar

import streamlit as st

from sixfit.base.errors import InputError

Result = TypeVar("Result")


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


def forget_results() -> None:
    """Free what was worked out from a table that has been replaced."""
    st.session_state.get("remembered", {}).clear()
