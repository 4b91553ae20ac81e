"""Text to a tree, with Excel's precedence: a leading minus, then %, ^, * /, + -, each from left to right."""

import math
import re
from dataclasses import dataclass
from decimal import Decimal
from difflib import get_close_matches

from ..base.errors import InputError
from ..base.messages import Message
from .functions import FUNCTIONS, VANISHING_PRODUCT
from .printing import to_excel
from .tokens import Token, plain, tokens
from .tree import Binary, Call, Name, Negate, Node, Number, Operator, children, names, negate

MAX_LENGTH = 1000
MAX_NESTING = 16
MAX_DEPTH = 100
MAX_PARAMETERS = 20

_LEVELS: tuple[tuple[Operator, ...], ...] = (("+", "-"), ("*", "/"), ("^",))
_VARIABLE = re.compile("x(?:[1-9][0-9]*)?")
_ARGUMENT_COUNTS = {name: FUNCTIONS[name].arguments for name in FUNCTIONS if name != VANISHING_PRODUCT}
_ARGUMENT_COUNTS["POWER"] = (2,)
_SIGN_ERRORS = {
    "**": "formula.double_star",
    "$": "formula.cell_reference",
    ",": "formula.stray_comma",
    ")": "formula.unopened_bracket",
    **dict.fromkeys("[]{}", "formula.other_bracket"),
    **dict.fromkeys("<>=", "formula.comparison"),
}


@dataclass(frozen=True, slots=True)
class Formula:
    text: str
    tree: Node
    parameters: tuple[str, ...]  # by first appearance, as first spelled
    variables: tuple[str, ...]  # "x", or those of "x1", "x2", ... that appear, in that order
    notes: tuple[Message, ...]


def parse(text: str) -> Formula:
    if len(text) > MAX_LENGTH:
        raise InputError("formula.too_long", limit=MAX_LENGTH)
    source = plain(text)
    if not source:
        raise InputError("formula.empty")
    if re.fullmatch(r"[^\W\d][\w -]*", source) and not any(
        _VARIABLE.fullmatch(word) for word in re.split(r"[ -]", source.lower())
    ):
        raise InputError("formula.unknown_model", text=source)
    parser = _Parser(source)
    tree = parser.formula()
    variables = sorted(filter(_VARIABLE.fullmatch, names(tree)), key=lambda name: (len(name), name))
    parameters = [name for name in names(tree) if name not in variables]
    if not variables:
        raise InputError("formula.no_x")
    if "x" in variables and len(variables) > 1:
        raise parser.first_use[variables[1]].error("formula.mixed_x")
    if not parameters:
        raise InputError("formula.no_parameter")
    if len(parameters) > MAX_PARAMETERS:
        raise InputError("formula.too_many_parameters", count=len(parameters), limit=MAX_PARAMETERS)
    return Formula(text.strip(), tree, tuple(parameters), tuple(variables), tuple(parser.notes.values()))


class _Parser:
    def __init__(self, source: str) -> None:
        self.waiting = tokens(source)[::-1]
        self.first_use: dict[str, Token] = {}
        self.notes: dict[Node, Message] = {}
        self.depths: dict[int, tuple[Node, int]] = {}  # holding each node keeps its id its own
        self.nesting = 0

    @property
    def next(self) -> Token:
        return self.waiting[-1]

    def take(self, *signs: str) -> Token | None:
        return self.waiting.pop() if self.next.text in signs else None

    def formula(self) -> Node:
        tree = self.expression()
        if self.next.kind != "end":
            raise self.unexpected()
        return tree

    def expression(self, level: int = 0) -> Node:
        if level == len(_LEVELS):
            return self.signed()
        starts_with_minus = self.next.text == "-"
        left = self.expression(level + 1)
        while operator := next((sign for sign in _LEVELS[level] if self.take(sign)), None):
            right = self.expression(level + 1)
            if operator == "^" and starts_with_minus:
                self.doubt(left, right)
            left, starts_with_minus = self.built(Binary(operator, left, right)), False
        return left

    def doubt(self, base: Node, exponent: Node) -> None:
        """Note a power of a bare minus, unless it is odd and both readings agree."""
        if not (isinstance(exponent, Number) and exponent.value % 2 == 1):
            read, other = Binary("^", base, exponent), Negate(Binary("^", negate(base), exponent))
            self.notes[read] = Message("formula.minus_power", read=to_excel(read), other=to_excel(other))

    def signed(self) -> Node:
        negative = False
        while sign := self.take("+", "-"):
            negative ^= sign.text == "-"
        node = self.operand()
        if negative:
            node = self.built(negate(node))
        while self.take("%"):
            if isinstance(node, Number):
                node = Number(float(Decimal(repr(node.value)) / 100))
            else:
                node = self.built(Binary("/", node, Number(100.0)))
        return node

    def operand(self) -> Node:
        token = self.next
        if token.text == "(":
            return self.bracketed(listed=False)[0]
        if token.kind == "end" or token.text in ("*", "/", "^", "%", ")", ","):
            raise token.error("formula.missing_value")
        if token.kind == "sign":
            raise self.unexpected()
        self.waiting.pop()
        if token.kind == "number":
            if math.isinf(float(token.text)):
                raise token.error("formula.huge_number")
            return Number(float(token.text))
        if token.text == "π":
            return Call("PI", ())
        return self.call(token) if self.next.text == "(" else self.name(token)

    def name(self, token: Token) -> Node:
        key = token.text.lower()
        if key in ("e", "exp") and self.next.text in ("^", "**"):
            raise token.error("formula.e_power")
        if key == "pi":
            raise token.error("formula.bare_pi")
        if key == "y":
            raise token.error("formula.y_inside")
        if key.upper() in _ARGUMENT_COUNTS and self.next.kind in ("name", "number"):
            raise token.error("formula.bare_function", function=key.upper())
        first = self.first_use.setdefault(key, token)
        return Name(key if _VARIABLE.fullmatch(key) else first.text)

    def call(self, token: Token) -> Node:
        function = token.text.upper()
        if function not in _ARGUMENT_COUNTS:
            raise _unknown_function(token)
        arguments = self.bracketed(listed=True)
        if len(arguments) not in (counts := _ARGUMENT_COUNTS[function]):
            expected = "–".join(map(str, counts))
            raise token.error("formula.argument_count", expected=expected, count=len(arguments))
        if function == "POWER":
            return self.built(Binary("^", arguments[0], arguments[1]))
        return self.built(Call(function, tuple(arguments)))

    def bracketed(self, *, listed: bool) -> list[Node]:
        opening = self.waiting.pop()
        self.nesting += 1
        if self.nesting > MAX_NESTING:
            raise opening.error("formula.too_nested", limit=MAX_NESTING)
        inside = [] if listed and self.next.text == ")" else [self.expression()]
        while listed and self.take(","):
            inside.append(self.expression())
        if not self.take(")"):
            raise opening.error("formula.unclosed_bracket") if self.next.kind == "end" else self.unexpected()
        self.nesting -= 1
        return inside

    def built(self, node: Node) -> Node:
        depth = 1 + max((self.depths.get(id(child), (child, 0))[1] for child in children(node)), default=0)
        if depth > MAX_DEPTH:
            raise self.next.error("formula.too_deep", limit=MAX_DEPTH)
        self.depths[id(node)] = node, depth
        return node

    def unexpected(self) -> InputError:
        if self.next.kind != "sign" or self.next.text == "(":
            return self.next.error("formula.missing_operator")
        return self.next.error(_SIGN_ERRORS.get(self.next.text, "formula.unknown_sign"))


def _unknown_function(token: Token) -> InputError:
    function = token.text.upper()
    if function == "IF":
        return token.error("formula.comparison")
    if len(function) > 2 and (close := get_close_matches(function, _ARGUMENT_COUNTS, 1, 0.7)):
        return token.error("formula.misspelled_function", function=close[0])
    return token.error("formula.unknown_function", functions=", ".join(sorted(_ARGUMENT_COUNTS)))
