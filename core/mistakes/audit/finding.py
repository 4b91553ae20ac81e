"""What is wrong with a regression: where, by how much, why, and the formula that puts it right."""

import math
from dataclasses import dataclass
from typing import Literal

from ...base.arrays import finite
from ...base.display import rounded
from ...base.messages import Language, Message
from .book.places import Area, Place
from .book.tree import Node
from .regression import Regression

# Worst first. A doubt may be meant, and a note is harmless.
Level = Literal["mistake", "doubt", "note"]
LEVELS: tuple[Level, ...] = ("mistake", "doubt", "note")
_BEYOND_PERCENT = 100  # a hundred times off needs no figure


@dataclass(frozen=True)
class Difference:
    quantity: Message
    value: float | str  # text for an error value
    right: float

    @property
    def off(self) -> float | None:
        """As a share of the right value; negative when too low."""
        if isinstance(self.value, str) or not self.right:
            return None
        return finite((self.value - self.right) / abs(self.right))

    @property
    def size(self) -> float:
        if self.value == self.right:
            return 0.0
        return math.inf if self.off is None else abs(self.off)

    @property
    def texts(self) -> tuple[str, str]:
        """The value and the right one, with enough digits to tell them apart."""
        digits = 5 if not 0 < self.size < 1e-3 else min(15, 2 - math.floor(math.log10(self.size)))
        value = self.value if isinstance(self.value, str) else rounded(self.value, digits, grouped=True)
        return value, rounded(self.right, digits, grouped=True)

    @property
    def gap(self) -> Message | None:
        if not self.off or abs(self.off) > _BEYOND_PERCENT:
            return None
        percent = rounded(100 * abs(self.off), 3 if abs(self.off) >= 0.1 else 2, grouped=True)
        return Message("audit.too_high" if self.off > 0 else "audit.too_low", percent=percent)

    @property
    def message(self) -> Message:
        value, right = self.texts
        key = "audit.differs_by" if self.gap else "audit.differs" if self.size else "audit.same_so_far"
        return Message(key, quantity=self.quantity, value=value, right=right, gap=self.gap)


@dataclass(frozen=True)
class Correction:
    difference: Difference | None = None
    fix: str | None = None
    formula: Node = None  # the fix as a tree, if it replaces the formula of some cells
    places: tuple[Place, ...] = ()  # those cells. It is written for the first, and can be filled
    others: tuple["Correction", ...] = ()  # for the cells that have the same fault in another formula

    @property
    def in_place(self) -> bool:
        return self.formula is not None


@dataclass(frozen=True, eq=False)
class Finding:
    code: str
    level: Level
    regression: Regression
    cause: Message
    correction: Correction
    faulty: tuple[Regression, ...] = ()  # if `regression` is the sound one that these went astray from

    @property
    def places(self) -> tuple[Place, ...]:
        return self.correction.places or tuple(use.place for use in self.regression.uses)

    @property
    def place(self) -> Place:
        """The cell that the fix is written for."""
        return self.places[0]

    @property
    def cells(self) -> str:
        """A filled run as one range; else the first cell."""
        area = Area.around(list(self.places))
        return area.address if area.size == len(set(self.places)) else self.place.address

    @property
    def places_are_formulas(self) -> bool:
        return self.regression.kind == "function" or self.place != self.regression.place

    @property
    def fix(self) -> str | None:
        return self.correction.fix

    @property
    def message(self) -> Message:
        difference = self.correction.difference
        return (
            Message("audit.both", first=self.cause, second=difference.message) if difference else self.cause
        )

    def to_dict(self, language: Language = "en") -> dict[str, object]:
        difference = self.correction.difference
        return {
            "code": self.code,
            "level": self.level,
            "sheet": self.place.sheet,
            "cell": self.place.address,
            "cells": self.cells,
            "message": self.message.text(language),
            "value": difference and difference.value,
            "right": difference and difference.right,
            "off": difference and difference.off,
            "fix": self.fix,
        }
