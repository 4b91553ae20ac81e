"""The forms that a choice can take, each with its spelling on a command line and in JSON."""

import argparse
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

from ..base.errors import InputError

_LONGEST_RUN = 20_000_000


class Form:
    def argument(self) -> dict[str, Any]:
        """Keywords for argparse."""
        return {"action": "append"}

    def from_command(self, parsed: Any) -> Any:
        """The value, from what argparse made of the words."""
        return parsed

    def words(self, flag: str, value: Any) -> list[str]:
        raise NotImplementedError

    def to_json(self, value: Any) -> object:
        return value

    def from_json(self, stored: object) -> Any:
        """Raises TypeError or ValueError for what does not have this form."""
        raise NotImplementedError


@dataclass(frozen=True)
class One(Form):
    sort: Callable[[str], str | int | float] = str
    choices: Sequence[str] | None = None
    spelled: Mapping[str, str] = field(default_factory=dict)  # words for values that are hard to type

    def argument(self) -> dict[str, Any]:
        return {"type": self.sort, "choices": self.choices}

    def from_command(self, parsed: Any) -> Any:
        return self.spelled.get(parsed, parsed)

    def words(self, flag: str, value: Any) -> list[str]:
        return _each(
            flag, [next((word for word, meant in self.spelled.items() if meant == value), str(value))]
        )

    def from_json(self, stored: object) -> Any:
        return self.sort(_text(stored))


class Switch(Form):
    def argument(self) -> dict[str, Any]:
        return {"action": argparse.BooleanOptionalAction}

    def words(self, flag: str, value: Any) -> list[str]:
        return [flag if value else flag.replace("--", "--no-", 1)]

    def from_json(self, stored: object) -> Any:
        if not isinstance(stored, bool):
            raise TypeError(stored)
        return stored


class Several(Form):
    def from_command(self, parsed: Any) -> Any:
        return tuple(parsed)

    def words(self, flag: str, value: Any) -> list[str]:
        return _each(flag, value)

    def from_json(self, stored: object) -> Any:
        return (stored,) if isinstance(stored, str) else tuple(map(_text, _listed(stored)))


class Lines(Several):
    r"""Lines as typed or pasted. A command has \t for the tab between two cells."""

    def from_command(self, parsed: Any) -> Any:
        return tuple("\\".join(part.replace("\\t", "\t") for part in line.split("\\\\")) for line in parsed)

    def words(self, flag: str, value: Any) -> list[str]:
        return _each(flag, (line.replace("\\", "\\\\").replace("\t", "\\t") for line in value))


@dataclass(frozen=True)
class Named(Form):
    example: str

    def from_command(self, parsed: Any) -> Any:
        if odd := [word for word in parsed if "=" not in word]:
            raise InputError("input.bad_setting", text=odd[0], example=self.example)
        return tuple(
            {name.strip(): text for name, _, text in (word.partition("=") for word in parsed)}.items()
        )

    def words(self, flag: str, value: Any) -> list[str]:
        return _each(flag, map("=".join, value))

    def to_json(self, value: Any) -> object:
        return dict(value)

    def from_json(self, stored: object) -> Any:
        if not isinstance(stored, dict):
            raise TypeError(stored)
        return tuple((name, _text(text)) for name, text in stored.items())


class Rows(Form):
    """Row numbers, with a run written as 9-17."""

    def from_command(self, parsed: Any) -> Any:
        return frozenset(row for word in parsed for row in _run(word))

    def words(self, flag: str, value: Any) -> list[str]:
        return _each(flag, _runs(value))

    def to_json(self, value: Any) -> object:
        return _runs(value)

    def from_json(self, stored: object) -> Any:
        return self.from_command(map(_text, _listed(stored)))


def _each(flag: str, texts: Iterable[str]) -> list[str]:
    """A value that starts like an option, or that a shell would drop for being empty, is joined on."""
    return [
        word for text in texts for word in ([f"{flag}={text}"] if text[:1] in ("-", "") else [flag, text])
    ]


def _text(stored: object) -> str:
    """Whoever edits the file may well write a number without its quotes."""
    if isinstance(stored, bool) or not isinstance(stored, str | int | float):
        raise TypeError(stored)
    return str(stored)


def _listed(stored: object) -> list[object]:
    if not isinstance(stored, list):
        raise TypeError(stored)
    return stored


def _run(word: str) -> range:
    ends = [end.strip() for end in word.split("-", 1)]
    if not all(end.isdecimal() and len(end) < 10 for end in ends):
        raise InputError("input.bad_setting", text=word, example="9-17")
    rows = range(int(ends[0]), int(ends[-1]) + 1)
    if not 0 < len(rows) <= _LONGEST_RUN:
        raise InputError("input.bad_setting", text=word, example="9-17")
    return rows


def _runs(rows: Iterable[int]) -> list[str]:
    # Along a run, a row's number less its place in the list stays the same.
    runs = (list(run) for _, run in groupby(enumerate(sorted(rows)), lambda pair: pair[1] - pair[0]))
    return [f"{run[0][1]}-{run[-1][1]}" if len(run) > 1 else str(run[0][1]) for run in runs]
