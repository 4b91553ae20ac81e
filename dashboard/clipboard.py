"""A button that copies text of any length, which is made only when it is pressed.

A browser lets a page write to the clipboard only during a click. So page.js then puts a promise there,
and the rerun that the same click causes fulfils it.
"""

import time
from collections.abc import Callable

import streamlit as st

# Streamlit would take a script of one line for the name of a file.
_DELIVER = """
export default ({ data }) => {
  window.sixfitDeliver?.(data.text);
};
"""


def copy_button(label: str, name: str, text: Callable[[], str]) -> None:
    if st.button(label, key=f"copy-{name}", type="tertiary", icon=":material/content_copy:"):
        # The time makes a second press a change, which is what runs the script.
        data = {"text": text(), "pressed": time.time()}
        st.components.v2.component("sixfit_clipboard", js=_DELIVER)(
            data=data, key=f"deliver-{name}", width="content"
        )
