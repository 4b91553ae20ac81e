"""Typed text as numbers, names and signs, each knowing its place."""

import re
import unicodedata
from dataclasses import dataclass

from ..base.errors import InputError

_SIGNS = str.maketrans({"×": "*", "·": "*", "⋅": "*", "・": "*", "∗": "*", "÷": "/", "、": ","})
_SIGNS |= str.maketrans(dict.fromkeys("−–—‐", "-"))
_SUPERSCRIPT = re.compile("[⁺⁻⁰¹²³⁴-⁹ⁿⁱʰ-ʸˡ-ˣᴬ-ᵡᶜᶠᶻ]+")
# A Japanese keyboard's minus key gives a long-vowel mark, which belongs to a name only after kana.
_LONG_VOWEL_AS_MINUS = re.compile("(?<![ぁ-ヺ])ー")
_LEFT_SIDE = re.compile(r"^(?:y|f ?\([x0-9, ]+\))? ?= ?", re.IGNORECASE)
_TOKEN = re.compile(
    r"(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)|(?P<name>[^\W\d]\w*)|(?P<sign>\*\*|\S)"
)
_SHOWN_AROUND = 30


@dataclass(frozen=True, slots=True)
class Token:
    kind: str  # "number", "name", "sign" or "end"
    text: str
    source: str
    start: int

    def error(self, key: str, **values: object) -> InputError:
        """An error whose `place` is the formula with a pointer just before this token."""
        before, after = self.source[: self.start], self.source[self.start :]
        before = "…" * (len(before) > _SHOWN_AROUND) + before[-_SHOWN_AROUND:]
        after = after[:_SHOWN_AROUND] + "…" * (len(after) > _SHOWN_AROUND)
        return InputError(key, place=f"{before}▶{after}", text=self.text, **values)


def plain(text: str) -> str:
    """The right-hand side, with full-width and typeset signs as their keyboard forms."""
    # Normalising alone would turn x² into the name x2.
    text = unicodedata.normalize("NFKC", _SUPERSCRIPT.sub(r"^(\g<0>)", text)).translate(_SIGNS)
    text = "".join(character if character.isprintable() else " " for character in text)
    return _LEFT_SIDE.sub("", " ".join(_LONG_VOWEL_AS_MINUS.sub("-", text).split()))


def tokens(source: str) -> list[Token]:
    found = [Token(str(word.lastgroup), word[0], source, word.start()) for word in _TOKEN.finditer(source)]
    return [*found, Token("end", "", source, len(source))]
