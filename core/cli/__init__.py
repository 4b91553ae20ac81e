"""The `sixfit` command."""

import codecs
import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib.util import LazyLoader, find_spec, module_from_spec

from ..base.errors import InputError

# Redirected output on Windows is in a code page that may lack these, and a lost minus changes the answer.
_ASCII = dict(zip("−–·×“”…²√ᵀ▶", ["-", "-", "*", "*", '"', '"', "...", "^2", "sqrt ", "'", ">"], strict=True))


def program() -> int:
    """The installed command, which has its process to itself."""
    # The matrices are too narrow to gain from threads, which crawl when the cores are busy.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.disable()  # imports and a long answer make many small objects, which it would keep rescanning
    _put_off_unused_numpy()
    status = main()
    gc.freeze()  # collecting on the way out would add a tenth to the time
    return status


def _put_off_unused_numpy() -> None:
    """SciPy imports every part of NumPy, its Fortran tools too, and that is a tenth of a small fit's time."""
    import numpy

    for name in ("f2py", "testing", "random", "fft", "polynomial"):
        spec = find_spec(f"numpy.{name}")
        if spec and spec.loader and spec.name not in sys.modules:
            spec.loader = LazyLoader(spec.loader)
            sys.modules[spec.name] = module = module_from_spec(spec)
            spec.loader.exec_module(module)
            setattr(numpy, name, module)


def main(arguments: Sequence[str] | None = None) -> int:
    # These load NumPy, which must come after the settings of `program`.
    from ..analysis.commands import with_options
    from ..base.display import printable
    from .arguments import parse_arguments

    codecs.register_error("sixfit", _in_ascii)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="sixfit")
    options = parse_arguments(sys.argv[1:] if arguments is None else arguments)
    try:
        if options.command is None:
            from .serving import open_dashboard

            return open_dashboard(options.port, options.lang)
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
