"""The `sixfit fit` command that repeats an analysis on another file."""

import math
import os
import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import asdict

from ..analysis.request import Request
from ..answers.questions import Questions
from ..base.display import in_full
from ..reading import ReadOptions


def command_line(file: str, request: Request, options: ReadOptions, questions: Questions) -> str:
    """Rows left out are not repeated: next month's file has other rows."""
    words = ["sixfit", "fit", f"./{file}" if file.startswith("-") else file]
    for option, value in (*_request(request), *_reading(options), *_questions(questions)):
        words += [option] if value is None else [f"{option}={value}"] if value[:1] == "-" else [option, value]
    return _for_powershell(words) if os.name == "nt" else shlex.join(words)


def _request(request: Request) -> Iterator[tuple[str, str | None]]:
    model = request.model
    yield from (("--x", name) for name in request.x or ())
    values = {
        "--y": request.y,
        "--model": None if model.name == "linear" else model.name,
        "--intercept-at": None if model.intercept_at is None else in_full(model.intercept_at),
        "--weights": model.weight_rule or request.weights,
    }
    yield from ((option, value) for option, value in values.items() if value is not None)
    flags = {
        "--against-order": request.x == (),
        "--no-intercept": not model.intercept,
        "--solver-defaults": model.solver_defaults,
    }
    yield from ((option, None) for option, on in flags.items() if on)
    for option, settings in (("--start", model.start), ("--fix", model.fixed)):
        yield from ((option, f"{name}={in_full(value)}") for name, value in settings.items())
    for name, ends in model.bounds.items():
        yield "--bound", f"{name}=" + ":".join(in_full(end) if math.isfinite(end) else "" for end in ends)


def _reading(options: ReadOptions) -> Iterator[tuple[str, str | None]]:
    defaults = asdict(ReadOptions())
    for name, value in asdict(options).items():
        option = name.replace("_", "-")
        if value is defaults[name]:
            continue
        if isinstance(value, bool):
            yield f"--{option}" if value else f"--no-{option}", None
        else:
            yield f"--{option}", {"\t": "tab", " ": "space"}.get(value, str(value))


def _questions(questions: Questions) -> Iterator[tuple[str, str | None]]:
    yield from (("--predict", ",".join(map(in_full, point))) for point in questions.predict)
    yield from (("--inverse", in_full(y)) for y in questions.inverse)
    for name in ("readings", "confidence", "new_weight"):
        if (value := getattr(questions, name)) != getattr(Questions(), name):
            yield f"--{name.replace('_', '-')}", in_full(value)


def _for_powershell(words: Sequence[str]) -> str:
    """Within single quotes PowerShell reads nothing, but it takes the curly ones for quotes too."""
    return " ".join(
        word if re.fullmatch(r"[\w-]+", word) else "'" + re.sub("(['‘’‚‛])", r"\1\1", word) + "'"
        for word in words
    )
