"""The names of a table's columns, from one header row or several."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate

from ..base.display import column_letter
from .vocabulary import any_of, is_one_of

_SYMBOL = rf"{any_of('unit_symbol')}\^?-?\d?"
_UNIT = rf"{_SYMBOL}(?:(?:[/·*. ]{_SYMBOL})*|/\w+)|{any_of('unit')}"


def loosely(name: str) -> str:
    """What two spellings of a name share, whatever their case, width, accents' encoding and spaces."""
    return "".join(unicodedata.normalize("NFKC", name).casefold().lstrip("# ").split())


def is_units_row(texts: Sequence[str]) -> bool:
    cells = [unicodedata.normalize("NFKC", text) for text in texts if text]
    units = sum(len(cell) < 40 and bool(re.fullmatch(_UNIT, cell)) for cell in cells)
    return 2 * units > len(cells)


def are_units_of(names: Sequence[str], texts: Sequence[str], width: int) -> bool:
    """Whether `texts`, under a row of `names`, hold units, even if some are unfamiliar."""
    pairs = [(name, text) for name, text in zip(names, texts, strict=False) if text]
    a_setting = is_one_of(names[0], "above_names") and texts[0] and (len(pairs) < 3 or not texts[0].islower())
    if not pairs or not all(name for name, _ in pairs) or a_setting:
        return False
    # Of one letter, t and m are as likely to be names.
    familiar = any(is_units_row([text]) and not re.fullmatch("[A-Za-z]", text) for _, text in pairs)
    # Units in words are plurals, rates or counters, or are in lower case under names that are not.
    worded = [
        is_one_of(text, "unit_like") or (name[0].isupper() and text[:2].islower() and len(text) > 2)
        for name, text in pairs
    ]
    # A title or a setting seldom fills a table of three columns, and names under codes are longer than units.
    return familiar or all(worded) or len({name for name, text in pairs if len(text) < 12}) == width > 2


def unsplit(header: str, data: str) -> list[str]:
    """The names in a line that spaces have split into more or fewer than the cells of a line of `data`."""
    header = re.sub(r"^\s*(#+|%|//|\w+:)(?=\s)", lambda mark: " " * len(mark[0]), header)
    words = list(re.finditer(r"\S+(?: [(\[]\S+)?", header))  # Time (s) is one name
    cells = list(re.finditer(r"\S+", data))
    if len(words) == len(cells):
        return [word[0].rstrip(",") for word in words]
    if "  " not in data or "  " not in header.strip():
        return []
    # In columns of fixed widths, a word belongs to the cell that it stands over.
    names = [""] * len(cells)
    for word in words:
        at = min(range(len(cells)), key=lambda at: abs(sum(cells[at].span()) - sum(word.span())))
        names[at] = f"{names[at]} {word[0]}"
    return names


def column_names(rows: list[list[str]], main: int, columns: Sequence[int], left: int) -> list[list[str]]:
    """For each column a unique name, then the other names that it answers to. `rows[main]` is the header."""
    width = max(columns, default=0) + 1
    rows = [[" ".join(text.split()) for text in row] + [""] * (width - len(row)) for row in rows or [[]]]
    rows[main][0] = re.sub(r"^#+ ?(?=[^\W\d])(?!of )", "", rows[main][0])  # a header that is a comment
    above: list[str] = rows[main - 1] if main else [""] * width
    groups = list(accumulate(above, lambda left, text: str(text or left)))  # merged cells hold one text
    counts, taken, names = Counter(rows[main]), set[str](), []
    for column in columns:
        own, stacked = rows[main][column], [row[column] for row in rows if row[column]]
        grouped = f"{groups[column]} {own}".strip()
        first = (grouped if counts[own] > 1 else own) if own else " ".join(stacked[:1])
        name = base = first or column_letter(left + column)
        copy = 1
        while name in taken or (name != first and counts[name]):
            name = f"{base} ({(copy := copy + 1)})"
        taken.add(name)
        names.append([name, own, grouped, " ".join(stacked), *stacked])
    return names
