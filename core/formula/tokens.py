"""Typed text as numbers, names, columns, quoted text and signs, each knowing its place."""

import re
import unicodedata
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

from ..base.errors import InputError

_SIGNS = str.maketrans({"×": "*", "·": "*", "⋅": "*", "・": "*", "∗": "*", "÷": "/", "、": ","})
_SIGNS |= str.maketrans(dict.fromkeys("−–—‐", "-"))
_SIGNS |= str.maketrans({"≥": ">=", "≧": ">=", "≤": "<=", "≦": "<=", "≠": "<>"})
_QUOTES = str.maketrans({"［": "[", "］": "]"} | dict.fromkeys("“”„＂", '"'))
_SUPERSCRIPT = re.compile("[⁺⁻⁰¹²³⁴-⁹ⁿⁱʰ-ʸˡ-ˣᴬ-ᵡᶜᶠᶻ]+")
# A Japanese keyboard's minus key gives a long-vowel mark, which belongs to a name only after kana.
_LONG_VOWEL_AS_MINUS = re.compile("(?<![ぁ-ヺ])ー")
# A column's name may hold brackets of its own, as in [t [s]].
_COLUMN = r"\[(?:[^\[\]]|\[(?:[^\[\]]|\[[^\[\]]*\])*\])*\]"
_TEXT = '"(?:[^"]|"")*"'
_VERBATIM = re.compile(f"{_COLUMN}|{_TEXT}")
_TOKEN = re.compile(
    r"(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)"
    r"|(?P<name>[^\W\d]\w*(?:(?:\.[A-Za-z]+)+(?= ?\())?)"
    rf"|(?P<column>{_COLUMN})|(?P<text>{_TEXT})|(?P<sign>\*\*|<=|>=|<>|\S)"
)
_THOUSANDS = re.compile("[1-9][0-9]{0,2},[0-9]{3}")
_SHOWN_AROUND = 30


@dataclass(frozen=True, slots=True)
class Token:
    kind: str  # "number", "name", "column", "text", "sign" or "end"
    text: str
    source: str
    start: int

    @property
    def place(self) -> str:
        """The formula with a pointer just before this token."""
        before, after = self.source[: self.start], self.source[self.start :]
        if len(before) > _SHOWN_AROUND:
            before = "…" + before[-_SHOWN_AROUND:]
        if len(after) > _SHOWN_AROUND:
            after = after[:_SHOWN_AROUND] + "…"
        return f"{before}▶{after}"

    def error(self, key: str, **values: object) -> InputError:
        return InputError(key, place=self.place, text=self.text, **values)


def plain(text: str) -> str:
    """With full-width and typeset signs as their keyboard forms. Columns' names and quoted text stay."""
    parts, done = [], 0
    for kept in _VERBATIM.finditer(text.translate(_QUOTES)):
        inside = text[kept.start() + 1 : kept.end() - 1]
        if kept[0].startswith('"') and inside.count('"') % 2:
            inside = kept[0][1:-1]
        parts += [_keyboard_form(text[done : kept.start()]), kept[0][0], inside, kept[0][-1]]
        done = kept.end()
    return "".join([*parts, _keyboard_form(text[done:])]).strip()


def _keyboard_form(text: str) -> str:
    # Normalising alone would turn x² into the name x2.
    text = unicodedata.normalize("NFKC", _SUPERSCRIPT.sub(r"^(\g<0>)", text)).translate(_SIGNS)
    text = "".join(character if character.isprintable() else " " for character in text)
    return re.sub(" +", " ", _LONG_VOWEL_AS_MINUS.sub("-", text))


def tokens(source: str, of_several: Collection[str]) -> list[Token]:
    """Decimal commas become points, and semicolons commas. `of_several` take more than one argument."""
    found = [Token(str(word.lastgroup), word[0], source, word.start()) for word in _TOKEN.finditer(source)]
    found.append(Token("end", "", source, len(source)))
    semicolons = any(token.text == ";" for token in found)
    for index in reversed(list(_decimal_commas(found, () if semicolons else of_several))):
        whole, _, fraction = found[index - 1 : index + 2]
        if semicolons or not _THOUSANDS.fullmatch(f"{whole.text},{fraction.text}"):
            found[index - 1 : index + 2] = [replace(whole, text=f"{whole.text}.{fraction.text}")]
    return [replace(token, text=",") if token.text == ";" else token for token in found]


def between_digits(comma: Token) -> bool:
    before, after = comma.source[: comma.start], comma.source[comma.start :]
    return bool(re.search(r"(?<![\w.])[0-9]+$", before) and re.match(r",[0-9]++(?![.,])", after))


def _decimal_commas(found: list[Token], of_several: Collection[str]) -> Iterator[int]:
    """The commas between digits that cannot be parting a function's arguments."""
    enclosing = [""]
    for index, token in enumerate(found):
        if token.text == "(":
            enclosing.append(found[index - 1].text.upper())
        elif token.text == ")" and len(enclosing) > 1:
            enclosing.pop()
        elif enclosing[-1] not in of_several and found[index - 1].text.isdigit() and between_digits(token):
            yield index
