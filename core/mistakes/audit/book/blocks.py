"""A rectangle of values: what a range holds, or what a part of a formula gives."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ....base.arrays import Floats, Mask
from ....base.errors import InputError
from ....base.messages import Message
from ....problem.data import typed_number
from .places import Area

Objects = NDArray[np.object_]


class Unfollowed(Exception):
    """The check cannot tell what Excel would do here."""

    def __init__(self, key: str, /, **values: object) -> None:
        self.reason = Message(key, **values)


@dataclass(frozen=True)
class Error:
    """A cell's error value. As a formula's node, the same error spelled out."""

    code: str


UNSAVED = Error("")  # a formula that was stored without its value


@dataclass(frozen=True, eq=False)
class Block:
    numbers: Floats  # NaN for whatever is not a number
    others: Objects  # text, a bool or an Error; None for a number or a blank
    area: Area | None = None  # the cells that it comes from, one for one
    computed: bool = False  # from those cells, not the cells themselves

    @classmethod
    def of(cls, cells: Any) -> "Block":
        """From Python values, where None is a blank."""
        others = np.array(cells, object, ndmin=2)
        is_number = np.fromiter(map({float, int}.__contains__, map(type, others.flat)), bool, others.size)
        is_number = is_number.reshape(others.shape)
        numbers = np.full(others.shape, np.nan)
        numbers[is_number] = others[is_number]
        others[is_number] = None
        return cls(numbers, others)

    @classmethod
    def of_numbers(cls, values: Any, area: Area | None = None) -> "Block":
        """From a calculation, where what is not finite is an error."""
        numbers = np.array(values, np.float64, ndmin=2)
        others = np.empty(numbers.shape, object)
        failed = ~np.isfinite(numbers)
        numbers[failed], others[failed] = np.nan, Error("#NUM!")
        return cls(numbers, others, area, computed=True)

    @property
    def shape(self) -> tuple[int, int]:
        return self.numbers.shape[0], self.numbers.shape[1]

    @property
    def cells(self) -> Objects:
        return np.asarray(np.where(np.isnan(self.numbers), self.others, self.numbers.astype(object)))

    @property
    def key(self) -> object:
        """Equal for blocks that hold the same cells."""
        return self.area if self.area and not self.computed else (self.area, self.numbers.tobytes())

    @cached_property
    def written(self) -> Mask:
        """The cells that hold something other than a number."""
        return np.asarray(self.others != None)  # noqa: E711

    def holding(self, kind: type) -> Mask:
        found = self.written.copy()
        found[self.written] = [isinstance(cell, kind) for cell in self.others[self.written]]
        return found

    @cached_property
    def operands(self) -> Floats:
        """As arithmetic takes the cells: a blank is 0, and text is the number that it spells, if any."""
        values = np.where(np.isnan(self.numbers), 0.0, self.numbers)
        values[self.written] = [_operand(cell) for cell in self.others[self.written]]
        return values

    def part(self, rows: Any, columns: Any) -> "Block":
        return Block(self.numbers[rows, columns], self.others[rows, columns])


def _operand(cell: object) -> float:
    if isinstance(cell, bool):
        return float(cell)
    if not isinstance(cell, str):
        return np.nan
    text = cell.strip()
    groups = text.partition(".")[0].split(",")
    if all(len(group) == 3 for group in groups[1:]):
        text = text.replace(",", "")
    try:
        return typed_number(text[:-1]) / 100 if text.endswith("%") else typed_number(text)
    except InputError:
        return np.nan
