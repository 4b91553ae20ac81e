"""Work that outlasts Streamlit's session, which ends at a reload or two minutes after the connection does.

It stays in memory under a secret that only its browser tab holds, so no address opens it.
"""

import secrets
import time
from pathlib import Path
from threading import Lock

import streamlit as st

from .workspace import Workspace

KEPT_FOR = 24 * 3600  # seconds since it was last used
MOST_TABS, MOST_BYTES = 100, 1_000_000_000
_SCRIPT = Path(__file__).with_name("keeping.js").read_text(encoding="utf-8")


class Store:
    """Past a limit, the work that has waited longest goes first."""

    def __init__(self) -> None:
        self._kept: dict[str, tuple[float, Workspace]] = {}  # in order of last use
        self._lock = Lock()

    def put(self, secret: str, workspace: Workspace, now: float) -> None:
        with self._lock:
            self._kept.pop(secret, None)
            if workspace.has_work:
                self._kept[secret] = now, workspace
            self._trim(now)

    def get(self, secret: str, now: float) -> Workspace | None:
        with self._lock:
            self._trim(now)
            return self._kept[secret][1] if secret in self._kept else None

    def _trim(self, now: float) -> None:
        size = sum(workspace.size for _, workspace in self._kept.values())
        for secret, (used, workspace) in list(self._kept.items()):
            if now - used <= KEPT_FOR and size <= MOST_BYTES and len(self._kept) <= MOST_TABS:
                break
            size -= workspace.size
            del self._kept[secret]


_STORE = Store()


def workspace() -> Workspace:
    current: Workspace = st.session_state.setdefault("workspace", Workspace())
    return current


def meet_the_tab() -> None:
    """Gives the tab this session's secret. One that has an earlier secret sends it, and gets its work."""
    state = st.session_state

    def resume() -> None:
        if isinstance(secret := state["tab"]["resume"], str):
            state["secret"] = secret
            state["workspace"] = _STORE.get(secret, time.time()) or workspace()

    data = {"secret": state.setdefault("secret", secrets.token_urlsafe(32)), "over": state.get("over", False)}
    st.components.v2.component("sixfit_tab", js=_SCRIPT)(key="tab", data=data, on_resume_change=resume)


def keep() -> None:
    _STORE.put(st.session_state["secret"], workspace(), time.time())


def start_over() -> None:
    """A callback. The tab then loads the page anew, which lets Streamlit drop its copy of any upload."""
    st.session_state.update(workspace=Workspace(), over=True, remembered={})
    keep()
