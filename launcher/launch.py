"""Sets sixfit up in `.venv` when it must, then runs it with these arguments. `test` runs the tests instead.

It runs before anything is installed, so it uses the standard library alone.
"""

import locale
import os
import sqlite3
import subprocess
import sys
import time
import tomllib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from hashlib import sha256
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[1]
VENV = PROJECT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
SIXFIT = PYTHON.with_stem("sixfit")
LOG = PROJECT / "setup.log"
# What was set up, and for which folder and Python. It is empty while a set-up is under way.
STAMP = VENV / "sixfit-setup.txt"
# On Windows, pytest's workers are sent the path in UTF-8 and read it in the code page.
WORKERS = "auto" if os.name == "posix" or str(PROJECT).isascii() else "0"
IN_PARALLEL = [f"--numprocesses={WORKERS}", "--maxprocesses=4", "--dist=loadfile"]
BEGAN = time.monotonic()


def main(arguments: list[str]) -> int:
    testing = arguments[:1] == ["test"]
    try:
        if not is_ready(testing):
            with one_window_at_a_time():
                if not is_ready(testing):
                    set_up(testing)
    except subprocess.CalledProcessError:
        say("failed", log=LOG)
        return 1
    except (OSError, sqlite3.Error) as error:
        say("cannot_write", folder=PROJECT, cause=error)
        return 1
    command = [str(SIXFIT), *arguments]
    if testing:
        os.chdir(PROJECT)
        command = [str(PYTHON), "-m", "pytest", *IN_PARALLEL, *arguments[1:]]
    if os.name == "posix":
        os.execv(command[0], command)
    return subprocess.call(command)


def stamp_lines(testing: bool) -> list[str]:
    """An environment works only where it was made, and only with the Python that made it."""
    recipe = b"".join((PROJECT / name).read_bytes() for name in ("pyproject.toml", "requirements.lock"))
    place = ascii((str(PROJECT), sys.base_prefix, sys.version_info[:2]))
    return [place, sha256(recipe).hexdigest(), *(["test"] if testing else [])]


def stamped() -> list[str]:
    return STAMP.read_text().splitlines() if STAMP.exists() else []


def is_ready(testing: bool) -> bool:
    """A virus scanner may take a program away after the set-up."""
    return set(stamp_lines(testing)) <= set(stamped()) and PYTHON.exists() and SIXFIT.exists()


def set_up(testing: bool) -> None:
    say("setting_up")
    LOG.write_text("")
    stamp = stamp_lines(testing)
    # An interrupted set-up may have left half a library. An environment made by hand has no stamp, and stays.
    broken = STAMP.exists() and stamp[0] not in stamped()
    if broken or not has_pip():
        run_logged([sys.executable, "-m", "venv", "--clear", str(VENV)])
    STAMP.write_text("")
    package = ".[test]" if testing else "."
    run_logged([str(PYTHON), "-m", "pip", "install", "--no-input", "-c", "requirements.lock", "-e", package])
    print(file=sys.stderr)
    STAMP.write_text("\n".join(stamp))
    LOG.unlink()


def has_pip() -> bool:
    return (
        PYTHON.exists() and subprocess.run([PYTHON, "-m", "pip", "-V"], capture_output=True).returncode == 0
    )


def run_logged(command: list[str]) -> None:
    with LOG.open("ab") as log:
        environment = os.environ | {"PYTHONUTF8": "1"}
        process = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, cwd=PROJECT, env=environment
        )
        while process.poll() is None:
            count = LOG.read_bytes().count(b"Collecting ")
            say("progress", end="\r", count=count, seconds=round(time.monotonic() - BEGAN))
            time.sleep(1)
    if process.returncode:
        print(file=sys.stderr)
        raise subprocess.CalledProcessError(process.returncode, command)


@contextmanager
def one_window_at_a_time() -> Iterator[None]:
    """SQLite's lock works on every system, and ends with a process that is killed."""
    with closing(sqlite3.connect(PROJECT / ".venv.lock", timeout=0)) as lock:
        try:
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError:
            say("waiting")
            lock.execute("PRAGMA busy_timeout = 3600000")
            lock.execute("BEGIN EXCLUSIVE")
        yield


def say(key: str, end: str = "\n", **values: object) -> None:
    """On standard error, which leaves the command's own output clean."""
    messages = tomllib.loads((PROJECT / "core/base/messages/launcher.toml").read_text(encoding="utf-8"))
    language = "ja" if (locale.getlocale()[0] or "").lower().startswith("ja") else "en"
    print(messages[key][language].format(**values), end=end, file=sys.stderr, flush=True)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
