"""Text to a tree, with Excel's precedence: a leading minus, then %, ^, * /, + -, then a comparison."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from decimal import Decimal

from ..base.errors import InputError
from ..base.messages import Message
from .calendar import CALENDAR
from .functions import FUNCTIONS, VANISHING_PRODUCT
from .logic import COMPARISONS
from .printing import to_excel
from .spelling import nearest_function
from .tokens import Token, between_digits, plain, tokens
from .tree import ONE, ZERO, Binary, Call, Negate, Node, Number, Operator, children, negate

MAX_LENGTH = 1000
MAX_NESTING = 16
MAX_DEPTH = 100

_LEVELS: tuple[tuple[Operator, ...], ...] = (("+", "-"), ("*", "/"), ("^",))
_TRUTHS = {"TRUE": ONE, "FALSE": ZERO}
_SIGN_ERRORS = {
    "**": "formula.double_star",
    "$": "formula.cell_reference",
    ",": "formula.stray_comma",
    ")": "formula.unopened_bracket",
    '"': "formula.unclosed_text",
    **dict.fromkeys("[]{}", "formula.other_bracket"),
    **dict.fromkeys(COMPARISONS, "formula.comparison"),
}


def source_of(text: str) -> str:
    if len(text) > MAX_LENGTH:
        raise InputError("formula.too_long", limit=MAX_LENGTH)
    return plain(text)


class Parser(ABC):
    """The grammar. What a name, a column or a text stands for depends on the formula's use."""

    argument_counts: Mapping[str, Sequence[int]] = {
        name: function.arguments
        for name, function in FUNCTIONS.items()
        if name not in (VANISHING_PRODUCT, *COMPARISONS, *CALENDAR)
    } | {"POWER": (2,), "NORMDIST": (4,), "NORM.S.DIST": (2,)}
    sign_errors: Mapping[str, str] = _SIGN_ERRORS

    def __init__(self, source: str) -> None:
        of_several = [name for name, counts in self.argument_counts.items() if max(counts) > 1]
        self.waiting = tokens(source, of_several)[::-1]
        self.notes: dict[Node, Message] = {}
        self.depths: dict[int, tuple[Node, int]] = {}  # holding each node keeps its id its own
        self.nesting = 0

    @property
    def next(self) -> Token:
        return self.waiting[-1]

    def take(self, *signs: str) -> Token | None:
        return self.waiting.pop() if self.next.text in signs else None

    @abstractmethod
    def leaf(self, token: Token) -> Node:
        """The node for a name, a column or a text."""

    def formula(self) -> Node:
        tree = self.comparison()
        if self.next.kind != "end":
            raise self.unexpected()
        return tree

    def comparison(self) -> Node:
        """One at most: Excel would take 1<x<2 as TRUE<2, which nobody means."""
        left = self.expression()
        if not (sign := self.take(*COMPARISONS)):
            return left
        compared = self.built(Call(sign.text, (left, self.expression())))
        if self.next.text in COMPARISONS:
            raise self.next.error("formula.two_comparisons")
        return compared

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
        if token.kind == "end" or token.text in ("*", "/", "^", "%", ")", ",", *COMPARISONS):
            raise token.error("formula.missing_value")
        if token.kind == "sign":
            raise self.unexpected()
        self.waiting.pop()
        if token.kind == "number":
            if math.isinf(float(token.text)):
                raise token.error("formula.huge_number")
            return Number(float(token.text))
        if token.kind != "name":
            return self.leaf(token)
        if token.text == "π":
            return Call("PI", ())
        return self.call(token) if self.next.text == "(" else self.name(token)

    def name(self, token: Token) -> Node:
        key = token.text.lower()
        if key in ("e", "exp") and self.next.text in ("^", "**"):
            raise token.error("formula.e_power")
        if key == "pi":
            raise token.error("formula.bare_pi")
        if key.upper() in self.argument_counts and self.next.kind in ("name", "number"):
            raise token.error("formula.bare_function", function=key.upper())
        return _TRUTHS.get(key.upper()) or self.leaf(token)

    def call(self, token: Token) -> Node:
        function = token.text.upper()
        if function not in self.argument_counts:
            raise self.unknown_function(token)
        arguments = self.bracketed(listed=True)
        if len(arguments) not in (counts := self.argument_counts[function]):
            expected = "–".join(map(str, sorted({counts[0], counts[-1]})))
            raise token.error("formula.argument_count", expected=expected, count=len(arguments))
        if function == "POWER":
            return self.built(Binary("^", arguments[0], arguments[1]))
        if function == "NORM.S.DIST":
            function, arguments = "NORM.DIST", [arguments[0], ZERO, ONE, arguments[1]]
        return self.built(Call("NORM.DIST" if function == "NORMDIST" else function, tuple(arguments)))

    def bracketed(self, *, listed: bool) -> list[Node]:
        opening = self.waiting.pop()
        self.nesting += 1
        if self.nesting > MAX_NESTING:
            raise opening.error("formula.too_nested", limit=MAX_NESTING)
        inside = [] if listed and self.next.text == ")" else [self.comparison()]
        while listed and (comma := self.take(",")):
            inside.append(self.comparison())
            self.doubt_comma(opening, comma, inside[-1])
        if not self.take(")"):
            raise opening.error("formula.unclosed_bracket") if self.next.kind == "end" else self.unexpected()
        self.nesting -= 1
        return inside

    def doubt_comma(self, opening: Token, comma: Token, base: Node) -> None:
        """LOG(1,5*x) is valid with either mark. Other functions would have too few arguments or too many."""
        in_log = opening.source[: opening.start].rstrip().upper().endswith("LOG")
        if in_log and between_digits(comma) and base not in (Number(2.0), Number(10.0)):
            self.notes[base] = Message("formula.comma_in_log", base=to_excel(base), place=comma.place)

    def built(self, node: Node) -> Node:
        depth = 1 + max((self.depths.get(id(child), (child, 0))[1] for child in children(node)), default=0)
        if depth > MAX_DEPTH:
            raise self.next.error("formula.too_deep", limit=MAX_DEPTH)
        self.depths[id(node)] = node, depth
        return node

    def unexpected(self) -> InputError:
        if self.next.kind != "sign" or self.next.text == "(":
            return self.next.error("formula.missing_operator")
        return self.next.error(self.sign_errors.get(self.next.text, "formula.unknown_sign"))

    def unknown_function(self, token: Token) -> InputError:
        if nearest := nearest_function(token.text.upper(), self.argument_counts):
            return token.error("formula.misspelled_function", function=nearest)
        return token.error("formula.unknown_function", functions=", ".join(sorted(self.argument_counts)))
