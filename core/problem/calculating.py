"""A formula worked out for every row of a table. A gap stays a gap, where Excel would take it for 0."""

import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from ..base.errors import InputError
from ..formula import Binary, Call, Name, Negate, Node, Number, to_excel
from ..formula.evaluation import operation
from ..formula.logic import COMPARISONS, choice
from ..formula.of_rows import ROW_FUNCTIONS, Text, columns_named, parse_of_rows, reference
from ..reading import Column, Table
from .words import Words, words_of

_EQUALITIES = ("=", "<>")
_NOTHING = Text('""')


class RowFormula:
    """`tree` names its `columns` as references, and has numbers for the texts that those can read."""

    def __init__(self, text: str, table: Table) -> None:
        self.text, self._table = text.strip().removeprefix("="), table
        self.columns: dict[str, Column] = {}
        self.tree = self._bound(parse_of_rows(text))

    def values(self) -> Any:
        """`Words`, or floats with NaN where there is no value."""
        with np.errstate(all="ignore"):
            value = self._value(self.tree)
        shape = self._table.rows.shape
        if isinstance(value, Words):
            return Words(np.broadcast_to(value.codes, shape), value.texts)
        return np.array(np.broadcast_to(value, shape), np.float64)

    def _bound(self, node: Node) -> Node:
        match node:
            case Text():
                return node
            case Name(name):
                column = self._column(name)
                self.columns[reference(column.name)] = column
                return Name(reference(column.name))
            case Negate(operand):
                return Negate(self._bound(operand))
            case Binary(operator, left, right):
                return Binary(operator, self._bound(left), self._bound(right))
            case Call(sign, compared) if sign in COMPARISONS:
                left, right = map(self._bound, compared)
                return Call(sign, (self._read_by(right, left, sign), self._read_by(left, right, sign)))
            case Call(function, arguments):
                return Call(function, tuple(map(self._bound, arguments)))
        return node

    def _column(self, name: str) -> Column:
        try:
            return self._table.column(name)
        except InputError:
            raise self._refusal_of(name) from None

    def _refusal_of(self, name: str) -> InputError:
        known = [reference(column.name) for column in self._table.columns]
        if name not in columns_named(self.text):  # it has no square brackets
            return InputError("rows.bare_word", formula=self.text, word=name, columns=known)
        if cells := self._table.read_as.cells:
            return InputError("rows.outside_range", formula=self.text, word=name, cells=cells)
        return InputError("rows.no_such_column", formula=self.text, word=name, columns=known)

    def _read_by(self, other: Node, node: Node, sign: str) -> Node:
        """In [day]>="2025-04-01" the text is a date. In [y]<>"n.d." it stays text."""
        column = self.columns.get(other.name) if isinstance(other, Name) else None
        if not isinstance(node, Text) or node == _NOTHING or column is None or column.kind == "text":
            return node
        with suppress(*([InputError] if sign in _EQUALITIES else [])):
            return Number(float(column.parse([node.text])[0]))
        return node

    def _value(self, node: Node) -> Any:
        match node:
            case Number(value):
                return np.float64(value)
            case Text():
                return Words(np.zeros(1, np.int64), [node.text])
            case Name(name):
                column = self.columns[name]
                return self._words(node) if column.kind == "text" else column.values
            case Call("IF", (condition, then, otherwise)):
                return self._chosen(self._numbers(condition), then, otherwise)
            case Call("AND" | "OR" as function, arguments):
                return _joined(function == "OR", [self._numbers(argument) for argument in arguments])
            case Call(sign, (left, right)) if sign in COMPARISONS:
                return self._compared(sign, left, right)
            case Call(function, arguments) if function in ROW_FUNCTIONS:
                compute, operands = ROW_FUNCTIONS[function][1], arguments
            case _:
                compute, operands = operation(node)
        result = compute(*map(self._numbers, operands))
        return np.where(np.isfinite(result), result, np.nan)

    def _numbers(self, node: Node) -> Any:
        value = np.nan if node == _NOTHING else self._value(node)
        if isinstance(value, Words):
            raise InputError("rows.text_as_number", formula=self.text, part=to_excel(node))
        return value

    def _words(self, node: Node) -> Words:
        if isinstance(node, Name) and not isinstance(node, Text):
            return words_of(self.columns[node.name])
        if isinstance(node, Number):
            return Words(np.zeros(1, np.int64), [to_excel(node)])
        value = self._value(node)
        if not isinstance(value, Words):
            raise InputError("rows.text_and_number", formula=self.text, part=to_excel(node))
        return value

    def _is_text(self, node: Node) -> bool:
        match node:
            case Text():
                return node != _NOTHING
            case Name(name):
                return self.columns[name].kind == "text"
            case Call("IF", (_, *branches)):
                return any(map(self._is_text, branches))
        return False

    def _chosen(self, condition: Any, then: Node, otherwise: Node) -> Any:
        if not (self._is_text(then) or self._is_text(otherwise)):
            return choice(condition, self._numbers(then), self._numbers(otherwise))
        first, second = self._words(then), self._words(otherwise)
        texts = [*first.texts, *second.texts, ""]
        codes = choice(condition, first.codes, second.codes + len(first.texts))
        return Words(np.nan_to_num(codes, nan=len(texts) - 1).astype(np.int64), texts)

    def _compared(self, sign: str, left: Node, right: Node) -> Any:
        """A gap equals "" and nothing else. It is neither more nor less than a number."""
        texts = [self._is_text(side) or side == _NOTHING for side in (left, right)]
        # Against "", a cell that says n.d. is not blank, though it has no value.
        as_written = any(texts) and all(isinstance(side, Name) for side in (left, right))
        if all(texts) or (
            sign in _EQUALITIES and (as_written or self._is_text(left) or self._is_text(right))
        ):
            return COMPARISONS[sign](*_ranks(self._words(left), self._words(right)))
        first, second = self._numbers(left), self._numbers(right)
        result = COMPARISONS[sign](first, second)
        if sign not in _EQUALITIES:
            return result
        return np.where(np.isnan(result), (np.isnan(first) & np.isnan(second)) == (sign == "="), result)


def _ranks(*sides: Words) -> list[Any]:
    """Each text's place in the order of all. Neither case nor width counts."""
    plain = [[unicodedata.normalize("NFKC", text).casefold() for text in side.texts] for side in sides]
    rank = {text: place for place, text in enumerate(sorted(set().union(*plain)))}
    return [
        np.array([rank[text] for text in texts], float)[side.codes]
        for side, texts in zip(sides, plain, strict=True)
    ]


def _joined(deciding: bool, conditions: Sequence[Any]) -> Any:
    """One true condition decides an OR, and one false an AND, whatever gaps the others meet."""
    truths = np.abs(np.sign(np.broadcast_arrays(*conditions)))
    undecided = np.where(np.isnan(truths).any(axis=0), np.nan, not deciding)
    return np.where((truths == deciding).any(axis=0), deciding, undecided)
