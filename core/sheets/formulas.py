"""Pieces of formulas that the sheets share: the unknowns, and columns for array formulas."""

import re
from collections.abc import Sequence

from ..base.arrays import blocks
from ..formula import Name, Node, Number, add, names
from ..formula.tree import ZERO, Binary

_MOST_CHOICES = 30  # what LibreOffice's CHOOSE takes


def unknown(index: int) -> Name:
    """An unknown's name in trees, which no column or typed parameter can have."""
    return Name(f"#unknown{index}")


def combination(factors: Sequence[Node], columns: Sequence[Node], offset: Node) -> Node:
    total = offset
    for factor, column in zip(factors, columns, strict=True):
        total = add(total, factor if column == Number(1.0) else Binary("*", factor, column))
    return total


def in_every_row(tree: Node) -> Node:
    """A constant made into a column, for an array formula."""
    varies = any(not name.startswith("#unknown") for name in names(tree))
    return tree if varies else Binary("+", tree, Binary("*", ZERO, Name("y")))


def side_by_side(columns: Sequence[str]) -> str:
    """HSTACK, as Excel 2016 can do it."""
    count = len(columns)
    if count <= _MOST_CHOICES:
        return columns[0] if count == 1 else f"CHOOSE({counting(count)},{','.join(columns)})"
    # Each part fills some of the columns, and has zeros in the others.
    parts = []
    for part in blocks(count, _MOST_CHOICES - 1):
        choices = (at - part.start + 2 if part.start <= at < part.stop else 1 for at in range(count))
        parts.append(f"CHOOSE({{{','.join(map(str, choices))}}},0,{','.join(columns[part])})")
    return f"({'+'.join(parts)})"


def as_factor(text: str) -> str:
    """In brackets, unless it is a name or a range."""
    return text if re.fullmatch(r"[\w:]+", text) else f"({text})"


def counting(count: int) -> str:
    return "{" + ",".join(str(number) for number in range(1, count + 1)) + "}"
