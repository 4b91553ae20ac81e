"""The nodes of a cell's formula. References are relative to the cell, so filled copies share one tree."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from ....base.display import column_letter, in_full
from .blocks import Block, Error
from .places import LAST_COLUMN, LAST_ROW, Area, Place, quoted


class Edge(NamedTuple):
    """A row or column: its index if it is fixed with $, else its distance from the formula's cell."""

    value: int
    fixed: bool

    def seen_from(self, index: int, last: int) -> int:
        return self.value if self.fixed else (index + self.value) % (last + 1)


@dataclass(frozen=True)
class Ref:
    sheet: str | None  # None for the formula's own
    top: Edge
    left: Edge
    bottom: Edge
    right: Edge

    @classmethod
    def to(cls, area: Area) -> "Ref":
        return cls(area.sheet, *(Edge(index, True) for index in area[1:]))

    def area(self, at: Place) -> Area:
        top, bottom = sorted(edge.seen_from(at.row, LAST_ROW) for edge in (self.top, self.bottom))
        left, right = sorted(edge.seen_from(at.column, LAST_COLUMN) for edge in (self.left, self.right))
        return Area(self.sheet or at.sheet, top, left, bottom, right)

    def moved_to(self, area: Area, at: Place) -> "Ref":
        """To that area, with a $ where this one has it."""
        edges = zip((self.top, self.left, self.bottom, self.right), area[1:], at[1:] * 2, strict=True)
        moved = (Edge(index if edge.fixed else index - own, edge.fixed) for edge, index, own in edges)
        return Ref(area.sheet, *moved)

    @property
    def is_cell(self) -> bool:
        return (self.top, self.left) == (self.bottom, self.right)

    @property
    def is_fixed(self) -> bool:
        return all(edge.fixed for edge in (self.top, self.left, self.bottom, self.right))


@dataclass(frozen=True)
class Name:
    """A defined name, or a table with the `columns` in square brackets."""

    sheet: str | None
    name: str
    columns: str | None = None


@dataclass(frozen=True)
class Call:
    """A function, an operator, or brackets: "()" with several arguments is a range of several areas."""

    function: str
    arguments: tuple["Node", ...]


# None is an omitted argument, and a Block a constant array.
Node = float | str | bool | None | Error | Block | Ref | Name | Call


def call(function: str, *arguments: Node) -> Call:
    return Call(function, arguments)


def joined(columns: list[Area]) -> Node:
    """Columns side by side: one range, if they are so on the sheet."""
    whole = columns[0]._replace(right=columns[-1].right)
    if columns == [whole._replace(left=j, right=j) for j in whole.span(True)]:
        return Ref.to(whole)
    return call("HSTACK", *map(Ref.to, columns))


def walk(node: Node) -> Iterator[Node]:
    """Every node, parents first and left to right."""
    waiting = [node]
    while waiting:
        yield (node := waiting.pop())
        if isinstance(node, Call):
            waiting.extend(reversed(node.arguments))


def rewritten(node: Node, change: Callable[[Node], Node]) -> Node:
    """With each outermost node for which `change` gives another replaced by that."""
    changed = change(node)
    if changed is not node or not isinstance(node, Call):
        return changed
    return Call(node.function, tuple(rewritten(argument, change) for argument in node.arguments))


def substituted(node: Node, replacements: dict[Node, Node]) -> Node:
    """TRUE is left alone, although Python takes it for 1."""
    return rewritten(node, lambda part: part if isinstance(part, bool) else replacements.get(part, part))


def fixed(node: Node, at: Place) -> Node:
    """With a $ on every reference."""
    return rewritten(node, lambda part: Ref.to(part.area(at)) if isinstance(part, Ref) else part)


def bare(node: Node) -> Node:
    """Without brackets or a plus sign around it."""
    while isinstance(node, Call) and node.function in ("()", "+") and len(node.arguments) == 1:
        node = node.arguments[0]
    return node


def text_of(node: Node, at: Place) -> str:
    """As it would be typed in that cell, without the =."""
    match node:
        case bool():
            return str(node).upper()
        case float():
            return in_full(node)
        case str():
            return '"' + node.replace('"', '""') + '"'
        case Error(code):
            return code
        case Block():
            rows = (",".join(text_of(cell, at) for cell in row) for row in node.cells.tolist())
            return "{" + ";".join(rows) + "}"
        case Ref():
            return _reference(node, at)
        case Name(sheet, name, columns):
            return (f"{quoted(sheet)}!" if sheet else "") + name + (columns or "")
        case Call(function, arguments):
            return _call(function, [text_of(argument, at) for argument in arguments])
    return ""


def _call(function: str, texts: list[str]) -> str:
    if function == "()" or function[0].isalpha() or function[0] in "[_":
        return f"{function.removesuffix('()')}({','.join(texts)})"
    if function == "%":
        return f"{texts[0]}%"
    return function + texts[0] if len(texts) == 1 else function.join(texts)


def _reference(ref: Ref, at: Place) -> str:
    def column(edge: Edge) -> str:
        return ("$" if edge.fixed else "") + column_letter(edge.seen_from(at.column, LAST_COLUMN))

    def row(edge: Edge) -> str:
        return ("$" if edge.fixed else "") + str(edge.seen_from(at.row, LAST_ROW) + 1)

    sheet = "" if ref.sheet in (None, at.sheet) else f"{quoted(str(ref.sheet))}!"
    if (ref.top, ref.bottom) == (Edge(0, True), Edge(LAST_ROW, True)):
        return f"{sheet}{column(ref.left)}:{column(ref.right)}"
    first = sheet + column(ref.left) + row(ref.top)
    return first if ref.is_cell else f"{first}:{column(ref.right)}{row(ref.bottom)}"
