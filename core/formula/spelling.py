"""Slips of spelling that would otherwise be fitted as something else, or refused without a cure."""

import re
from collections.abc import Collection, Iterator
from difflib import get_close_matches

from .tree import Binary, Call, Name, Negate, Node, children, names

VARIABLE = re.compile("x(?:[1-9][0-9]*)?")
_RUN_TOGETHER = re.compile("([a-zA-Zα-ω][0-9]?)[xX]([1-9]?)")


def nearest_function(typed: str, functions: Collection[str]) -> str | None:
    if len(typed) < 3:
        return None
    transposed = [function for function in functions if sorted(function) == sorted(typed)]
    return next(iter(transposed or get_close_matches(typed, functions, 1, 0.7)), None)


def lost_product(tree: Node) -> tuple[str, str] | None:
    """A name such as `bx` that stands where b*x would, and that product.

    A name that scales or shifts x is a parameter, as dx and cx are in (x-cx)/dx.
    """
    beside_x = set(_beside_x(tree))
    for name in names(tree):
        if name not in beside_x and (parts := _RUN_TOGETHER.fullmatch(name)):
            raised = "^" if parts[2] and "x" in names(tree) else ""
            return name, f"{parts[1]}*x{raised}{parts[2]}"
    return None


def _beside_x(node: Node) -> Iterator[str]:
    """The names that share a product or a function with x, or a sum with x alone."""
    match node:
        case Binary("+" | "-"):
            parts = list(_operands(node, "+-"))
            with_x = any(isinstance(part, Name) and _has_x(part) for part in parts)
        case Binary():
            parts = list(_operands(node, "*/^"))
            with_x = _has_x(node)
        case _:
            parts = list(children(node))
            with_x = _has_x(node) and not (isinstance(node, Call) and node.function == "IF")
    for part in parts:
        if with_x:
            yield from (factor.name for factor in _operands(part, "*/^") if isinstance(factor, Name))
        yield from _beside_x(part)


def _operands(node: Node, operators: str) -> Iterator[Node]:
    if isinstance(node, Negate) or (isinstance(node, Binary) and node.operator in operators):
        for child in children(node):
            yield from _operands(child, operators)
    else:
        yield node


def _has_x(node: Node) -> bool:
    return any(map(VARIABLE.fullmatch, names(node)))
