"""A model's formula: x stands for the data, and every other name is a parameter."""

import re
from dataclasses import dataclass

from ..base.errors import InputError
from ..base.messages import Message
from .parser import Parser, source_of
from .spelling import VARIABLE, lost_product
from .tokens import Token
from .tree import Name, Node, names

MAX_PARAMETERS = 20
_LEFT_SIDE = re.compile(r"^(?:y|f ?\([x0-9, ]+\))? ?= ?", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Formula:
    text: str
    tree: Node
    parameters: tuple[str, ...]  # by first appearance, as first spelled
    variables: tuple[str, ...]  # "x", or those of "x1", "x2", ... that appear, in that order
    notes: tuple[Message, ...]


def parse(text: str) -> Formula:
    source = _LEFT_SIDE.sub("", source_of(text))
    if not source:
        raise InputError("formula.empty")
    if re.fullmatch(r"[^\W\d][\w -]*", source) and not any(
        VARIABLE.fullmatch(word) for word in re.split(r"[ -]", source.lower())
    ):
        raise InputError("formula.unknown_model", text=source)
    parser = _ModelParser(source)
    tree = parser.formula()
    variables = sorted(filter(VARIABLE.fullmatch, names(tree)), key=lambda name: (len(name), name))
    parameters = [name for name in names(tree) if name not in variables]
    if lost := lost_product(tree):
        raise parser.first_use[lost[0].lower()].error("formula.lost_product", product=lost[1])
    if not variables:
        raise InputError("formula.no_x")
    if "x" in variables and len(variables) > 1:
        raise parser.first_use[variables[1]].error("formula.mixed_x")
    if not parameters:
        raise InputError("formula.no_parameter")
    if len(parameters) > MAX_PARAMETERS:
        raise InputError("formula.too_many_parameters", count=len(parameters), limit=MAX_PARAMETERS)
    return Formula(text.strip(), tree, tuple(parameters), tuple(variables), tuple(parser.notes.values()))


class _ModelParser(Parser):
    def __init__(self, source: str) -> None:
        super().__init__(source)
        self.first_use: dict[str, Token] = {}

    def formula(self) -> Node:
        """A comparison can only be part of a curve: at the top, its = is a second left-hand side."""
        tree = self.expression()
        if self.next.kind != "end":
            raise self.unexpected()
        return tree

    def leaf(self, token: Token) -> Node:
        if token.kind == "column":
            raise token.error("formula.other_bracket")
        if token.kind == "text":
            raise token.error("formula.text_in_model")
        key = token.text.lower()
        if key == "y":
            raise token.error("formula.y_inside")
        first = self.first_use.setdefault(key, token)
        return Name(key if VARIABLE.fullmatch(key) else first.text)
