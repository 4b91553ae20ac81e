"""`sixfit fit`: options in, text or JSON out."""

import json
import re
import sys
from argparse import Namespace
from dataclasses import fields, replace
from pathlib import Path

from ..analysis.request import Request
from ..analysis.stored import open_table
from ..answers.questions import Questions, answer
from ..base.errors import InputError
from ..base.messages import Message
from ..methods.comparison import compare_methods
from ..problem.data import Data, typed_bounds, typed_number
from ..problem.model import WEIGHT_RULES, Model
from ..reading import MAX_BYTES, ReadOptions
from .extras import extras_of
from .terminal import readable


def run(options: Namespace) -> str:
    request = _request(options)
    read_options = ReadOptions(**{field.name: getattr(options, field.name) for field in fields(ReadOptions)})
    wanted = [word for word in (*(request.x or ()), request.y, request.weights) if word is not None]
    table, stored = open_table(_contents(options.file), read_options, wanted)
    if stored and options.model is None and request == Request(exclude=request.exclude):
        request = replace(stored, exclude=request.exclude)
        table = replace(table, notes=(*table.notes, Message("command.as_exported", model=stored.model.name)))
    problem = request.problem(table)
    questions = _questions(options, problem.data)
    comparison = compare_methods(problem)
    answers = answer(comparison.fit, questions)
    extras = extras_of(comparison, options)
    if options.xlsx:
        from ..export.workbook import workbook

        _write(options.xlsx, workbook(comparison, options.lang, questions.confidence), options.file)
    if options.html:
        from ..export.report import report

        _write(options.html, report(comparison, answers, options.lang).encode(), options.file)
    if not options.json:
        return readable(comparison, answers, extras, options.lang)
    result = comparison.to_dict(answers, options.lang) | {extra.key: extra.json for extra in extras}
    return json.dumps(result, allow_nan=False) + "\n"


def _request(options: Namespace) -> Request:
    rule = (options.weights or "").replace(" ", "").replace("²", "^2").lower()
    model = Model(
        "linear" if options.model is None else options.model,
        not options.no_intercept,
        None if options.intercept_at is None else typed_number(options.intercept_at),
        rule if rule in WEIGHT_RULES else None,
        {name: typed_number(value) for name, value in _settings(options.start, "--start b=0.5")},
        {name: _bounds(value) for name, value in _settings(options.bound, "--bound b=0:10")},
        {name: typed_number(value) for name, value in _settings(options.fix, "--fix b=0.5")},
        options.solver_defaults,
    )
    x = () if options.against_order else options.x and tuple(options.x)
    return Request(
        x, options.y, None if model.weight_rule else options.weights, model, frozenset(options.exclude)
    )


def _settings(texts: list[str], example: str) -> list[tuple[str, str]]:
    if odd := [text for text in texts if "=" not in text]:
        raise InputError("input.bad_setting", text=odd[0], example=example)
    return [(name.strip(), value) for name, _, value in (text.partition("=") for text in texts)]


def _bounds(text: str) -> tuple[float, float]:
    low, colon, high = text.partition(":")
    if not colon:
        raise InputError("input.bad_setting", text=text, example="--bound b=0:10")
    return typed_bounds(low, high)


def _questions(options: Namespace, data: Data) -> Questions:
    if len(data.x) == 1 and data.table and data.table.read_as.decimal == ".":
        # Here 7,8 is likelier a list than the 7.8 that it would be read as.
        for text in options.predict:
            if re.fullmatch(r"-?\d+,(\d\d?|\d{4,})", text.strip()):
                raise InputError("command.one_value_each", text=text)
    return Questions(
        predict=data.points(options.predict),
        inverse=data.readings(options.inverse)[0],
        readings=options.readings,
        confidence=options.confidence,
        new_weight=options.new_weight,
    )


def _contents(file: str) -> bytes:
    try:
        if file == "-":
            return sys.stdin.buffer.read(MAX_BYTES + 1) if sys.stdin else b""
        if Path(file).stat().st_size > MAX_BYTES:
            raise InputError("command.too_large", file=file, limit=MAX_BYTES / 1e9)
        return Path(file).read_bytes()
    except OSError as error:
        raise InputError("command.cannot_read", file=file, cause=error.strerror) from None


def _write(file: str, contents: bytes, source: str) -> None:
    try:
        if source != "-" and Path(file).exists() and Path(file).samefile(source):
            raise InputError("command.would_overwrite", file=file)
        Path(file).write_bytes(contents)
    except OSError as error:
        raise InputError("command.cannot_write", file=file, cause=error.strerror) from None
