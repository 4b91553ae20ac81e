"""When the launcher sets up, and what it says. The real installation is run by CI."""

import os
import runpy
import shutil
import socket
import subprocess
from pathlib import Path

import pytest

from sixfit.cli import main

ROOT = Path(__file__).parents[1]


@pytest.fixture
def launcher(tmp_path):
    """The launcher's names, in a copy of the project, with the commands that it runs recorded."""
    for name in (
        "launcher/launch.py",
        "pyproject.toml",
        "requirements.lock",
        "core/base/messages/launcher.toml",
    ):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, tmp_path / name)
    names = runpy.run_path(str(tmp_path / "launcher/launch.py"))["main"].__globals__
    names["ran"] = []

    def run_logged(command):
        names["ran"].append(command[2])
        names["PYTHON"].parent.mkdir(parents=True, exist_ok=True)
        names["PYTHON"].touch()
        names["SIXFIT"].touch()
        if names.get("offline") and command[2] == "pip":
            raise subprocess.CalledProcessError(1, command)

    names.update(run_logged=run_logged, has_pip=lambda: names["VENV"].exists())
    return names


def test_it_sets_up_once_and_again_when_the_lock_changes(launcher):
    assert not launcher["is_ready"](False)
    launcher["set_up"](False)
    assert (launcher["is_ready"](False), launcher["is_ready"](True)) == (True, False)
    (launcher["PROJECT"] / "requirements.lock").write_text("numpy==9")
    assert not launcher["is_ready"](False)
    launcher["set_up"](True)
    assert launcher["is_ready"](False)
    assert launcher["ran"] == ["venv", "pip", "pip"]


def test_a_set_up_that_did_not_finish_says_so_and_starts_again(launcher, capsys):
    launcher["offline"] = True
    assert launcher["main"]([]) == 1
    assert "setup.log" in capsys.readouterr().err
    launcher["offline"] = False
    launcher["set_up"](False)
    assert launcher["ran"] == ["venv", "pip", "venv", "pip"]


def test_a_program_that_has_gone_is_set_up_again(launcher):
    launcher["set_up"](False)
    launcher["SIXFIT"].unlink()
    assert not launcher["is_ready"](False)


@pytest.mark.skipif(os.name != "nt", reason="this is the launcher for Windows")
def test_started_from_inside_a_zip_file_it_says_to_extract_that(tmp_path):
    shutil.copy(ROOT / "sixfit.cmd", tmp_path)
    done = subprocess.run(
        ["cmd", "/c", "sixfit.cmd"], cwd=tmp_path, stdin=subprocess.DEVNULL, capture_output=True
    )
    assert (done.returncode, b"Extract All" in done.stdout) == (1, True)


@pytest.mark.skipif(os.name == "nt", reason="this is the launcher for macOS and Linux")
def test_without_python_it_says_where_to_get_one(tmp_path):
    for program in ("dirname", "cat"):
        (tmp_path / program).symlink_to(shutil.which(program))
    done = subprocess.run(
        [ROOT / "sixfit.command"], env={"PATH": str(tmp_path)}, stdin=subprocess.DEVNULL, capture_output=True
    )
    assert (done.returncode, b"python.org/downloads" in done.stderr) == (1, True)


def test_a_port_in_use_is_passed_over_unless_it_was_asked_for(monkeypatch, capsys):
    started = []
    monkeypatch.setattr(os, "execv", lambda *_: None)
    monkeypatch.setattr(subprocess, "call", lambda command: started.append(int(command[-1])) or 0)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        monkeypatch.setattr("sixfit.cli.serving._USUAL_PORTS", range(port, port + 20))
        assert (main([]), main(["--port", str(port)])) == (0, 2)
    out, error = capsys.readouterr()
    assert (started[0] > port, f"127.0.0.1:{started[0]}" in out, str(port) in error) == (True, True, True)
