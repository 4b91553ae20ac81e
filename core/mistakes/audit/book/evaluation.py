"""What a part of a formula gives, worked out from the stored values of the cells that it refers to."""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from ....base.display import in_full
from ....formula.functions import FUNCTIONS
from .blocks import Block, Error, Unfollowed
from .book import Book
from .library import LIBRARY, first_number, is_true, stacked
from .places import Area, Place
from .sheet import check_size
from .tree import Call, Name, Node, Ref

_COMPARISONS = {
    "=": operator.eq,
    "<>": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_ON_ANY_CELL = ("IF", "AND", "OR", "NOT", *_COMPARISONS)  # a model's own versions know only numbers
_ARITHMETIC: dict[tuple[str, int], Callable[..., Any]] = {
    **{
        (name, count): known.compute
        for name, known in FUNCTIONS.items()
        if name not in _ON_ANY_CELL
        for count in known.arguments
    },
    ("+", 2): np.add,
    ("-", 2): np.subtract,
    ("*", 2): np.multiply,
    ("/", 2): np.divide,
    ("^", 2): np.power,
    ("POWER", 2): np.power,
    ("-", 1): np.negative,
    ("%", 1): lambda value: value / 100,
    ("VALUE", 1): np.positive,
    ("INT", 1): np.floor,
    ("MOD", 2): np.mod,
    ("ROUND", 2): lambda value, places: np.trunc(value * 10**places + np.sign(value) / 2) / 10**places,
}


def evaluate(book: Book, node: Node, at: Place) -> Block:
    """As in an array formula. Raises `Unfollowed` for a function or a use of one that is not known here."""
    match node:
        case Block():
            return node
        case Ref():
            return book.block(node.area(at))
        case Name(name=name):
            raise Unfollowed("audit.unknown_name", name=name)
        case Call("()" | "+", (inner,)):
            return evaluate(book, inner, at)
        case Call("ROW" | "COLUMN", ()):
            return evaluate(book, Call(node.function, (Ref.to(at.area),)), at)
        case Call(function, arguments):
            blocks = [evaluate(book, argument, at) for argument in arguments]
            try:
                with np.errstate(all="ignore"):
                    return _called(book, function, blocks, at)
            except (ValueError, TypeError, IndexError, OverflowError):  # arguments of an unforeseen shape
                raise Unfollowed("audit.unknown_function", function=function) from None
    return Block.of(node)


def _called(book: Book, function: str, blocks: list[Block], at: Place) -> Block:
    if function in LIBRARY:
        return LIBRARY[function](*blocks)
    if function in ("OFFSET", "INDEX", "INDIRECT", "ANCHORARRAY", ":"):
        return _referred(book, function, blocks, at)
    if function == "()":
        return stacked(np.vstack, [Block.of(block.cells.reshape(-1, 1)) for block in blocks])
    shape = np.broadcast_shapes((1, 1), *(block.shape for block in blocks))
    check_size(*shape)
    area = next((block.area for block in blocks if block.area and block.shape == shape), None)
    if compute := _ARITHMETIC.get((function, len(blocks))):
        return Block.of_numbers(compute(*(block.operands for block in blocks)), area)
    result = Block.of(_cell_by_cell(function, blocks))
    if function == "IF":  # the cells come from its branch, not from its test
        area = blocks[1].area if blocks[1].shape == shape else None
    return Block(result.numbers, result.others, area, computed=True)


def _cell_by_cell(function: str, blocks: list[Block]) -> Any:
    match function, blocks:
        case "IF", [test, yes, *no]:
            chosen = np.where(is_true(test), _filled(yes), _filled(no[0]) if no else False)
            return np.where(test.holding(Error), test.others, chosen)
        case "IFERROR", [value, otherwise]:
            return np.where(value.holding(Error), _filled(otherwise), _filled(value))
        case "ISNUMBER", [value]:
            return ~np.isnan(value.numbers)
        case "ISBLANK", [value]:
            return np.isnan(value.numbers) & ~value.written
        case "NOT", [value]:
            return ~is_true(value)
        case "&", [left, right]:
            return np.frompyfunc(lambda a, b: _spelled(a) + _spelled(b), 2, 1)(left.cells, right.cells)
        case _, [left, right] if compare := _COMPARISONS.get(function):
            ordered = np.frompyfunc(lambda a, b: compare(_rank(a, b), _rank(b, a)), 2, 1)
            return ordered(left.cells, right.cells)
    raise Unfollowed("audit.unknown_function", function=function)


def _filled(block: Block) -> Any:
    """A blank that passes through a function comes out as 0."""
    return np.where(block.written, block.others, block.operands.astype(object))


def _spelled(cell: object) -> str:
    return in_full(cell) if isinstance(cell, float) else "" if cell is None else str(cell)


def _rank(cell: Any, other: Any) -> tuple[int, Any]:
    """Numbers sort before text, and text before TRUE and FALSE. A blank is 0 or "", to suit the other."""
    if cell is None:
        cell = "" if isinstance(other, str) else 0.0
    if isinstance(cell, float):
        return 0, cell
    return (1, cell.casefold()) if isinstance(cell, str) else (2, str(cell))


def _referred(book: Book, function: str, blocks: list[Block], at: Place) -> Block:
    """The functions that give a range."""
    whole, area = blocks[0], None if blocks[0].computed else blocks[0].area
    if function == "INDIRECT" and len(blocks) == 1:
        tree = book.stored_tree(_spelled(whole.cells.item()), at.sheet)
        if isinstance(tree, Ref):
            return book.block(tree.area(Place(at.sheet, 0, 0)))
    elif function == "INDEX":
        row, column = [*(int(block.operands.item()) for block in blocks[1:]), 0][:2]
        if len(blocks) == 2 and whole.shape[0] == 1:
            row, column = 0, row
        rows, columns = (slice(index - 1, index) if index else slice(None) for index in (row, column))
        if not whole.numbers[rows, columns].size:
            return Block.of(Error("#REF!"))
        if area is None:
            return whole.part(rows, columns)
        return book.block(area.over(area.span(False)[rows], False).over(area.span(True)[columns], True))
    elif area and function == "OFFSET":
        down, across, *size = (first_number(block) for block in blocks[1:])
        height, width = (int(given or own) for given, own in zip([*size, 0, 0], area.shape, strict=False))
        first = area.first.moved(int(down), int(across))
        # A negative size reaches back from the cell.
        last = first.moved(height - int(np.sign(height)), width - int(np.sign(width)))
        return book.block(Area.around([first, last]))
    elif area and function == "ANCHORARRAY":
        return book.block(book.sheet(area.sheet).arrays.get(area.first, area))
    elif area and function == ":" and (end := blocks[1].area):
        return book.block(Area.around([area.first, area.last, end.first, end.last]))
    raise Unfollowed("audit.unknown_function", function=function)
