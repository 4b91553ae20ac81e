"""The `sixfit` command."""

import codecs
import gc
import io
import os
import sys
from collections.abc import Sequence

from ..analysis.commands import with_options
from ..base.display import printable
from ..base.errors import InputError
from .arguments import parse_arguments

# Redirected output on Windows is in a code page that may lack these, and a lost minus changes the answer.
_ASCII = dict(zip("−–·×“”…²√ᵀ▶", ["-", "-", "*", "*", '"', '"', "...", "^2", "sqrt ", "'", ">"], strict=True))


def program() -> int:
    """The installed command. Collecting garbage on the way out would add a tenth to its time."""
    status = main()
    gc.freeze()
    return status


def main(arguments: Sequence[str] | None = None) -> int:
    codecs.register_error("sixfit", _in_ascii)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="sixfit")
    # The matrices are too narrow to gain from threads, which crawl when the cores are busy.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    options = parse_arguments(sys.argv[1:] if arguments is None else arguments)
    try:
        if options.command is None:
            from .serving import open_dashboard

            return open_dashboard(options.port, options.lang)
        gc.disable()  # a long answer is millions of small objects, which the collector would keep rescanning
        if options.command == "check":
            from .check import check

            text, status = check(options)
            _print(text)
            return status
        from .run import run

        _print(run(options))
    except InputError as error:
        print(f"sixfit: {printable(with_options(error.message, options.lang))}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    finally:
        gc.enable()
    return 0


def _in_ascii(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    return _ASCII.get(error.object[error.start], "?"), error.start + 1


def _print(text: str) -> None:
    try:
        print(text, end="", flush=True)
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or the flush at exit fails again
        if not isinstance(error, BrokenPipeError):  # a reader such as `head` has what it wanted
            raise InputError("command.cannot_print", cause=error.strerror) from None
