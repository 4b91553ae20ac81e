"""English and Japanese text by key. The key `area.name` is entry `name` of `area.toml`, beside this file.

Entries are plain text with `str.format` fields. A field's value may be another message or a list, and
`{count:row|rows}` picks a word by a count or by a list's length.
"""

import tomllib
from collections.abc import Collection
from functools import cache
from pathlib import Path
from string import Formatter
from typing import Any, Literal

from ..display import rounded

Language = Literal["en", "ja"]
LANGUAGES: tuple[Language, ...] = ("en", "ja")
_LISTED_AT_MOST = 10


class Message:
    """Something to tell the user, worded only when a view asks for a language."""

    __slots__ = ("key", "values")

    def __init__(self, key: str, /, **values: object) -> None:
        self.key, self.values = key, values

    @property
    def code(self) -> str:
        return self.key.partition(".")[2]

    def text(self, language: Language = "en") -> str:
        template = _catalogue(self.key.partition(".")[0])[self.code][language]
        return _Wording(language).vformat(template, (), self.values)

    def to_dict(self, language: Language = "en") -> dict[str, object]:
        return {"code": self.code, "message": self.text(language)}

    def __str__(self) -> str:
        return self.text()

    def __repr__(self) -> str:
        return f"Message({self.key!r}, **{self.values!r})"


class Translator:
    """Words keys and messages in one language: `t("page.model")`, `t(message)`."""

    def __init__(self, language: Language) -> None:
        self.language: Language = language

    def __call__(self, what: str | Message, /, **values: object) -> str:
        return (what if isinstance(what, Message) else Message(what, **values)).text(self.language)


class _Wording(Formatter):
    def __init__(self, language: Language) -> None:
        self.language: Language = language

    def format_field(self, value: Any, format_spec: str) -> str:
        if "|" in format_spec:
            one, many = format_spec.split("|")
            return one if (len(value) if isinstance(value, Collection) else value) == 1 else many
        if isinstance(value, Message):
            return value.text(self.language)
        if isinstance(value, list | tuple):
            return self._listed(value, format_spec)
        if isinstance(value, float) and not format_spec:
            return rounded(value)
        return format(value, format_spec)

    def _listed(self, values: list[Any] | tuple[Any, ...], format_spec: str) -> str:
        words = [self.format_field(value, format_spec) for value in values[:_LISTED_AT_MOST]]
        more = len(values) - len(words)
        if self.language == "ja":
            return "、".join(words) + (f" ほか {more:,} 件" if more else "")
        if more:
            words.append(f"{more:,} more")
        return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


@cache
def _catalogue(area: str) -> dict[str, dict[str, str]]:
    return tomllib.loads(Path(__file__).with_name(f"{area}.toml").read_text(encoding="utf-8"))
