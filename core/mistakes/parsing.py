"""From pasted text to every claim that it could be."""

import re
import unicodedata
from collections.abc import Sequence

from ..base.errors import InputError
from ..problem.model import x_symbols
from .claims import NUMBER, UNSIGNED, Claim, Typed
from .equations import equation_claims
from .readings import INTERCEPT_WORDS

MOST_CHARACTERS = 20_000
_LONGEST_RUN = 400  # of digits; a float64 written out in full is shorter
_LINEST_ROWS = 5
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ˣ"
# With a second number to its right, it is a row of LINEST's block and stays.
_R_SQUARED = re.compile(
    rf"(?:(?<![a-z])(?:r ?\^?2|rsq|r[ -]squared?)|決定係数)(?: ?[=:]\s?|[ \t](?!\S+\t[-0-9]))"
    rf"({NUMBER}|#N/A)",
    re.IGNORECASE,
)
_CELL_ADDRESS = r"(?<![\w.])[A-Z]{1,2}[0-9]+"
_NAMED = re.compile(rf"[\s,;、]*([^\W\d](?:[^=:,;\n]{{0,60}}?[=:]|[^\W\d]{{0,60}}))\s*({NUMBER})[\s,;、]*")
_CELL_ERROR = r"#[A-Z/0]+[!?]?"


def parse(text: str, x_names: Sequence[str] = ()) -> tuple[list[Claim], Typed | None]:
    """The claims, the likeliest first, and the R² if one came with them."""
    if len(text) > MOST_CHARACTERS or re.search(rf"\d{{{_LONGEST_RUN}}}", text):
        raise InputError("mistakes.too_long", limit=MOST_CHARACTERS)
    claims: list[Claim] = []
    r_squared = None
    for version in _comma_readings(_plain(text)):
        rest = _R_SQUARED.sub("", version).replace("\n\n", "\n").strip(" \t\n,;").rstrip(".。")
        found = _claims(rest) or _in_own_words(rest, x_names)
        if found and not claims and (given := _R_SQUARED.search(version)) and given[1][0] != "#":
            r_squared = Typed.of(given[1])
        claims += found
    if not claims:
        raise InputError("mistakes.unreadable")
    return list(dict.fromkeys(claims)), r_squared


def _plain(text: str) -> str:
    text = re.sub(
        rf"[{_RAISED}]+(?:[.,·˙⋅][{_RAISED}]+)?", lambda run: "^" + re.sub("[·˙⋅]", ".", run[0]), text
    )
    text = "\n".join(unicodedata.normalize("NFKC", text).splitlines())
    text = re.sub(r"[\u200b-\u200f\u2060\ufeff\"$¥€£]", "", re.sub("[−‐‑–—]|[▲△] ?", "-", text))
    text = re.sub(r"\s+", lambda gap: "\n" if "\n" in gap[0] else "\t" if "\t" in gap[0] else " ", text)
    return re.sub(r"(?<=[0-9]) ?[×*·] ?10\^\(?([+-]?[0-9]+)\)?", r"E\1", text)


def _comma_readings(text: str) -> list[str]:
    """A comma between digits may be a decimal mark, a thousands mark or a separator."""
    if not re.search("[0-9],[0-9]", text):
        return [text]
    versions = []
    ungrouped = re.sub(r"(?<![0-9.,])[0-9]{1,3}(\.[0-9]{3})+(?=,[0-9]+(?![0-9.]))", _without_marks, text)
    if not re.search(r"[0-9]\.[0-9]|[0-9],[0-9]+,[0-9]", ungrouped):
        versions.append(re.sub("(?<=[0-9]),(?=[0-9])", ".", ungrouped))
    grouped = re.sub(r"(?<![0-9.])[1-9][0-9]{0,2}(,[0-9]{3})+(?![0-9])", _without_marks, text)
    if grouped != text:
        versions.append(grouped)
    return versions if versions and re.search(r"[0-9][\s;]+[-0-9]", text) else [*versions, text]


def _without_marks(number: re.Match[str]) -> str:
    return re.sub("[.,]", "", number[0])


def _claims(text: str) -> list[Claim]:
    start = re.match(r"(?:[yYŷ]|f\(x\))?\s?=", text)
    if start and start[0] != "=":
        return equation_claims(text[start.end() :])
    text = text.removeprefix("=")
    return _listed(text) or equation_claims(text) or _labelled_block(text) + _report(text) or _named(text)


def _in_own_words(text: str, x_names: Sequence[str]) -> list[Claim]:
    """An equation with the columns' names, or a cell's address, in place of x."""
    symbols = {
        _plain(name).casefold(): symbol for name, symbol in zip(x_names, x_symbols(len(x_names)), strict=True)
    }
    right_side = text.rpartition("=")[2]
    if len(x_names) == 1 and len(addresses := set(re.findall(_CELL_ADDRESS, right_side))) == 1:
        symbols[addresses.pop().casefold()] = "x"
    words = "|".join(map(re.escape, sorted(filter(None, symbols), key=len, reverse=True)))
    if not words or text.count("=") > 1:
        return []
    # A name such as "e" or "n" is not to be found inside EXP or LN.
    pattern = rf"(?<![a-z])(?:{words})(?![a-z])"
    written, count = re.subn(pattern, lambda word: symbols[word[0]], right_side.casefold())
    return equation_claims(written) if count else []


def _listed(text: str) -> list[Claim]:
    """A row or column of numbers. Of a block, the first row as in LINEST, or the first column."""
    text = re.sub(rf"(?<![^\t\n])\(({UNSIGNED})\)(?![^\t\n])", r"-\1", text)  # a cell may show -2 as (2)
    lines = text.strip("{}[]()").split("\n")
    rows = [cells for line in lines if (cells := re.findall(r"[^\s,;、]+", line))]
    if not rows or not all(re.fullmatch(f"{NUMBER}|{_CELL_ERROR}", cell) for row in rows for cell in row):
        return []
    choices = [rows[0]] if len(rows) == 1 or len(rows[0]) > 1 else []
    if len(rows) > 1:
        choices.append([row[0] for row in rows])
    block = len(rows) == _LINEST_ROWS and len(rows[0]) > 1
    return [
        Claim(tuple(map(Typed.of, cells)), from_linest=block and cells is rows[0])
        for cells in choices
        if "#" not in "".join(cells)
    ]


def _labelled_block(text: str) -> list[Claim]:
    """LINEST's five rows, copied with the labels above or beside them."""
    cells = [re.findall(rf"(?<![^\t])(?:{NUMBER}|{_CELL_ERROR})(?![^\t])", line) for line in text.split("\n")]
    rows = [row for row in cells if row]
    if len(rows) != _LINEST_ROWS or len(rows[0]) != len(rows[1]) or any(len(row) < 2 for row in rows):
        return []
    # A report's rows are all full, where LINEST's last three hold two numbers each.
    if any("#" not in cell for row in rows[2:] for cell in row[2:]):
        return []
    return _listed("\n".join("\t".join(row) for row in rows))[:1]


def _report(text: str) -> list[Claim]:
    """Rows of a name and its coefficient. In a whole ToolPak report they start at the intercept."""
    rows = [line.split("\t") for line in text.split("\n")]
    first = next((i for i, row in enumerate(rows) if row[0].casefold() in INTERCEPT_WORDS), 0)
    if len(rows) == 2 and len(rows[0]) == len(rows[1]) and not re.search(r"\t[-0-9]", "\t".join(rows[0])):
        rows, first = [list(pair) for pair in zip(*rows, strict=True)], 0  # names above their numbers
    elif all(len(row) == 2 for row in rows) and re.fullmatch(NUMBER, rows[0][1]):
        first = 0
    named = []
    for name, *cells in rows[first:]:
        if not cells or not re.fullmatch(NUMBER, cells[0]):
            break
        named.append((name, cells[0]))
    # One line of several names and numbers is not a report.
    return _of_pairs(named) if len(rows) > 1 else []


def _named(text: str) -> list[Claim]:
    named, position = [], 0
    while pair := _NAMED.match(text, position):
        named.append((pair[1], pair[2]))
        position = pair.end()
    return _of_pairs(named) if position == len(text) else []


def _of_pairs(named: list[tuple[str, str]]) -> list[Claim]:
    numbers = tuple(Typed.of(number) for _, number in named)
    return [Claim(numbers, tuple(name.strip(" \t=:") for name, _ in named))] if named else []
