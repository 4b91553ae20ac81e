"""`sixfit` alone: start the dashboard's server, and say where it is and how to stop it."""

import os
import socket
import subprocess
import sys

from ..base.errors import InputError
from ..base.messages import Language, Message

_USUAL_PORTS = range(8501, 8601)


def open_dashboard(port: int | None, language: Language) -> int:
    free = next(filter(_is_free, _USUAL_PORTS if port is None else [port]), None)
    if free is None:
        raise InputError("launcher.port_in_use", port=port or _USUAL_PORTS[0])
    print(Message("launcher.running", address=f"http://127.0.0.1:{free}").text(language), flush=True)
    command = [sys.executable, "-P", "-m", "sixfit.dashboard", "--server.port", str(free)]
    if os.name == "posix":
        os.execv(sys.executable, command)  # so that stopping this process stops the server
    return subprocess.call(command)


def _is_free(port: int) -> bool:
    try:
        socket.create_server(("127.0.0.1", port)).close()
    except OSError:
        return False
    return True
