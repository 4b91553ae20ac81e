"""A stored formula's text to its tree. Lark parses it; nothing is ever run."""

import re
from functools import cache, lru_cache
from typing import Any

from ....base.display import column_index
from .blocks import Block, Error, Unfollowed
from .places import LAST_COLUMN, LAST_ROW, Place
from .tree import Call, Edge, Name, Node, Ref, walk

_MOST_CHARACTERS = 16_384  # twice Excel's limit, since the stored text has prefixes
MOST_NODES = 300  # bounds the depth of every recursion over a tree

_TEXT = r'"(?:[^"]|"")*+"'
_QUOTED = r"'(?:[^']|'')*+'"
_BRACKETS = r"\[(?:'.|[^\[\]']|\[(?:'.|[^\[\]'])*+\])*+\]"
_SHEET = rf"(?:{_QUOTED}|(?:\[\d+\])?[^\s'\"()\[\]{{}},;:!#+\-*\x2f^&=<>%]*)!"
_WORD = r"(?:[^\W\d]|\\)[\w.?\\・]*"
_INDEX = r"(?:\d+|\[-?\d+\])"
_COLUMN, _ROW = r"\$?[A-Z]{1,3}", r"\$?\d{1,7}"
_A1 = re.compile(
    rf"{_TEXT}|{_QUOTED}|{_BRACKETS}|(?<![\w.$])(?:({_COLUMN})({_ROW})(?::({_COLUMN})({_ROW}))?"
    rf"|({_COLUMN}):({_COLUMN})|({_ROW}):({_ROW}))(?![\w.(!\[])"
)

# Excel's precedence: the range operator, a leading sign, %, ^, * and /, + and -, &, comparisons.
_GRAMMAR = rf"""
?start: joined | start COMPARISON joined -> infix
?joined: sum | joined AMPERSAND sum -> infix
?sum: product | sum SIGN product -> infix
?product: power | product TIMES power -> infix
?power: percent | power CARET percent -> infix
?percent: signed | percent "%" -> hundredth
?signed: span | SIGN signed -> prefix
?span: atom | span COLON atom -> infix
?atom: NUMBER -> number | TEXT -> text | ERROR -> error | REFERENCE -> reference | NAME -> name
    | FUNCTION [start] ("," [start])* ")" -> call
    | "(" start ("," start)* ")" -> brackets
    | "{{" row (";" row)* "}}" -> array
row: signed ("," signed)*

COMPARISON: /<>|<=|>=|[<>=]/
AMPERSAND: "&"
SIGN: /[-+]/
TIMES: "*" | "/"
CARET: "^"
COLON: ":"
REFERENCE.5: /(?:{_SHEET})?R{_INDEX}C{_INDEX}:R{_INDEX}C{_INDEX}/
ERROR.4: /(?:{_SHEET})?#[A-Z_0\x2f]+[!?]?/
FUNCTION.3: /(?:{_SHEET})?{_WORD}\(/
NAME.2: /(?:{_SHEET})?{_WORD}(?:{_BRACKETS})?/
NUMBER.1: /(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?/
TEXT.6: /{_TEXT}/
%ignore /\s+/
"""


def relative(text: str, at: Place) -> str:
    """With its references in R1C1 style, counted from 0: the same text in every filled copy."""

    def edge(spelled: str, own: int) -> str:
        word = spelled.removeprefix("$")
        index = int(word) - 1 if word.isdigit() else column_index(word)
        return f"[{index - own}]" if word == spelled else str(index)

    def converted(found: re.Match[str]) -> str:
        if found[1] and column_index(found[1].removeprefix("$")) <= LAST_COLUMN:
            corners = [(found[2], found[1]), (found[4] or found[2], found[3] or found[1])]
        elif found[5]:
            corners = [("$1", found[5]), (f"${LAST_ROW + 1}", found[6])]
        elif found[7]:
            corners = [(found[7], "$A"), (found[8], "$XFD")]
        else:
            return found[0]
        return ":".join(f"R{edge(row, at.row)}C{edge(column, at.column)}" for row, column in corners)

    return _A1.sub(converted, text) if len(text) <= _MOST_CHARACTERS else text


@lru_cache(4096)
def parse(relative_text: str) -> Node:
    from lark import LarkError

    if len(relative_text) > 4 * _MOST_CHARACTERS:
        raise Unfollowed("audit.formula_too_long")
    try:
        tree: Node = _parser().parse(relative_text)
    except LarkError:
        raise Unfollowed("audit.formula_unread") from None
    if sum(isinstance(node, Call) for node in walk(tree)) > MOST_NODES:
        raise Unfollowed("audit.formula_too_long")
    return tree


@cache
def _parser() -> Any:
    from lark import Lark

    return Lark(_GRAMMAR, parser="lalr", transformer=_Builder())  # type: ignore[arg-type, unused-ignore]


def _sheet_and_rest(token: str) -> tuple[str | None, str]:
    found = re.match(_SHEET, token)
    if not found:
        return None, str(token)
    sheet = found[0][:-1]
    return sheet[1:-1].replace("''", "'") if sheet.startswith("'") else sheet, token[found.end() :]


class _Builder:
    """Lark calls the method that a rule names, with the rule's parts."""

    def infix(self, parts: list[Any]) -> Node:
        return Call(str(parts[1]), (parts[0], parts[2]))

    def prefix(self, parts: list[Any]) -> Node:
        return Call(str(parts[0]), (parts[1],))

    def hundredth(self, parts: list[Any]) -> Node:
        return Call("%", (parts[0],))

    def number(self, parts: list[str]) -> Node:
        return float(parts[0])

    def text(self, parts: list[str]) -> Node:
        return parts[0][1:-1].replace('""', '"')

    def error(self, parts: list[str]) -> Node:
        return Error(parts[0][parts[0].rindex("#") :])

    def reference(self, parts: list[str]) -> Node:
        sheet, cells = _sheet_and_rest(parts[0])
        edges = re.findall(r"(\[?)(-?\d+)", cells)
        return Ref(sheet, *(Edge(int(value), fixed=not bracket) for bracket, value in edges))

    def name(self, parts: list[str]) -> Node:
        sheet, rest = _sheet_and_rest(parts[0])
        name, bracket, columns = rest.partition("[")
        if rest.upper() in ("TRUE", "FALSE"):
            return rest.upper() == "TRUE"
        return Name(sheet, name, bracket + columns or None)

    def call(self, parts: list[Any]) -> Node:
        function = re.sub(r"^(?:_XL\w\w\.)+", "", parts[0][:-1].upper())
        arguments = () if parts[1:] == [None] else tuple(parts[1:])
        if function in ("TRUE", "FALSE") and not arguments:
            return function == "TRUE"
        return Call(function, arguments)

    def brackets(self, parts: list[Any]) -> Node:
        return Call("()", tuple(parts))

    def row(self, parts: list[Any]) -> list[Any]:
        return [_constant(part) for part in parts]

    def array(self, rows: list[list[Any]]) -> Node:
        if len(set(map(len, rows))) > 1:
            raise Unfollowed("audit.formula_unread")
        return Block.of(rows)


def _constant(node: Node) -> Node:
    match node:
        case Call("-", (float(number),)):
            return -number
        case float() | str() | bool() | Error():
            return node
    raise Unfollowed("audit.formula_unread")
