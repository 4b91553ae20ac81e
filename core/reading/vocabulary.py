"""The lists of words in `vocabulary.toml`, as patterns."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

WORDS: dict[str, Any] = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


@cache
def any_of(*lists: str) -> str:
    return f"(?i:{'|'.join(word for name in lists for word in WORDS[name])})"


def is_one_of(text: str, *lists: str) -> bool:
    return bool(re.fullmatch(any_of(*lists), text))


def mentions(text: str, *lists: str) -> bool:
    return bool(re.search(any_of(*lists), text))
