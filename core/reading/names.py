"""The names of a table's columns, from one header row or several."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate

from ..base.display import column_letter

_SYMBOL = (
    r"(?:[pnµμumcdhkKMG]?(?:m|g|s|L|l|N|Pa|J|W|Wh|V|A|Hz|Ω|mol|M|bar|eV|cal|t|B)"
    r"|min|hr?|sec|d|yr|in|ft|lbs?|K)\^?-?\d?"
)
_UNIT = (
    rf"[(\[<].*[)\]>]|{_SYMBOL}(?:[/·*. ]{_SYMBOL})*|[-%‰$€£¥°]|°[CF]|1/\w+|\w+/\w{{1,3}}|{_SYMBOL}/\w+"
    r"|(?i:deg ?[cf]?|degrees?|ppm|ppb|rpm|psi|units?|pcs|usd|eur|jpy|gbp|yen|a\.?u\.?"
    r"|(?:second|minute|hour|day|year|gram|met(?:er|re)|dollar)s|celsius|percent"
    r"|(?:in |x ?)?(?:10\^?-?\d+|1[,. ]?000s?|'000s?|thousands?|millions?|tsd\.?|mio\.?)(?: .+)?|in [%$€£]"
    r"|st(?:ück|k\.?|unden)|tonnen|each|(?:man-?)?hour|euros?|pieces|ton(?:ne)?s|lit(?:er|re)s|volts?|counts|[rac]fu|rlu|cps"
    r"|avg|smp|tot|\d+[sdn]|ts|rn|[ymd]{2,4}[-/.][-/.ymdhs: ]+|hh:mm\S*)"
    r"|単位.*|[百千万億]*(?:円|人[時日月]?|名|点|日間|個|台|件|本|枚|回|箱|袋|冊|食|トン|ドル|ケース|パレット|リットル)|秒|分|度|歳"
)
# The first cell of a row such as Operator, Tanaka.
_SETTING = (
    r"(?i).*[:：]|operator|user|name|title|sample|run|model|instrument|method|project|file|comment"
    r"|担当者?|測定者|作成者|試料名?|装置|件名"
)


def loosely(name: str) -> str:
    """What two spellings of a name share, whatever their case, width, accents' encoding and spaces."""
    return "".join(unicodedata.normalize("NFKC", name).casefold().lstrip("# ").split())


def is_units_row(texts: Sequence[str]) -> bool:
    cells = [unicodedata.normalize("NFKC", text) for text in texts if text]
    units = sum(len(cell) < 40 and bool(re.fullmatch(_UNIT, cell)) for cell in cells)
    return 2 * units > len(cells)


def are_units_of(names: Sequence[str], texts: Sequence[str]) -> bool:
    """Whether `texts`, under a row of `names`, hold units, even if some are unfamiliar."""
    pairs = [(name, text) for name, text in zip(names, texts, strict=False) if text]
    if not pairs or not all(name for name, _ in pairs) or re.fullmatch(_SETTING, names[0]):
        return False
    # Of one letter, t and m are as likely to be names.
    familiar = any(is_units_row([text]) and not re.fullmatch("[A-Za-z]", text) for _, text in pairs)
    # Units in words are plurals, rates or counters, or are in lower case under names that are not.
    worded = [
        re.fullmatch(r".*[a-z]s|.*(/|\bper |あたり|当たり).+|[ァ-ー]+|[一-龥]", text)
        or (name[0].isupper() and re.match("[a-z]{2}", text))
        for name, text in pairs
    ]
    return familiar or all(worded)


def unsplit(names: list[str], width: int) -> list[str]:
    """A header that spaces split into more than `width` names, if it can be put together again."""
    if len(names) <= width and names[:1] != ["#"]:
        return names
    joined = re.sub(r"\t(?=[(\[])", " ", "\t".join(names))  # Time (s) is one name
    names = re.sub(r"^(#+|%|//|\w+:)\t", "", joined).split("\t")
    return names if len(names) == width else []


def _merged(left: str, text: str) -> str:
    """Only the first of merged cells holds their text."""
    return text or left


def column_names(rows: list[list[str]], main: int, columns: Sequence[int], left: int) -> list[list[str]]:
    """For each column a unique name, then the other names that it answers to. `rows[main]` is the header."""
    width = max(columns, default=0) + 1
    rows = [[" ".join(text.split()) for text in row] + [""] * (width - len(row)) for row in rows or [[]]]
    rows[main][0] = re.sub(r"^#+ ?(?=[^\W\d])(?!of )", "", rows[main][0])  # a header that is a comment
    above: list[str] = rows[main - 1] if main else [""] * width
    groups = list(accumulate(above, _merged))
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
