"""Month, quarter or weekday effects: 0/1 terms that are worked out from the date itself."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ..base.arrays import Floats, Mask
from ..base.display import CALENDAR_KINDS
from ..base.errors import InputError
from ..base.messages import Message
from ..base.notices import Cure
from ..formula import Binary, Call, Name, Node, Number, add, evaluate
from ..formula.calendar import CALENDAR, MONTH, MONTH_OF_COUNT, QUARTER, WEEKDAY
from ..formula.tree import ZERO, walk

if TYPE_CHECKING:
    from .data import Variable

SEASONS = ("month", "quarter", "weekday")
NO_SEASON = Cure("many.cure_no_season", season=None)
_WEEKDAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")


@dataclass(frozen=True)
class Seasons:
    name: str  # one of SEASONS
    tree: Node  # a date's level, from 1
    levels: tuple[int, ...]  # in order of first appearance; the others are measured from the first

    @property
    def terms(self) -> dict[str, Node]:
        return {self.term_name(k): Call("=", (self.tree, Number(float(k)))) for k in self.levels[1:]}

    @property
    def labels(self) -> dict[str, Message]:
        """Each term's name in the user's language."""
        return {self.term_name(level): self.label(level) for level in self.levels}

    def term_name(self, level: int) -> str:
        return f"{self.name}[{_WEEKDAYS[level - 1] if self.name == 'weekday' else level}]"

    def label(self, level: int) -> Message:
        return Message(f"seasons.{self.name}_{level}")

    def levels_at(self, x: Floats) -> Floats:
        return np.asarray(evaluate(self.tree, {"x": x}))

    def unseen(self, x: Floats) -> Mask:
        return np.isin(self.levels_at(x), self.levels, invert=True)


def seasons_for(x: "Variable") -> tuple[str, ...]:
    """Those that this column can have."""
    if x.kind in ("month", "month_count"):
        return ("month", "quarter")
    return SEASONS if x.kind in CALENDAR_KINDS else ()


def seasons_in(name: str, x: "Variable") -> Seasons:
    if name not in SEASONS:
        raise InputError("input.bad_setting", text=name, example='season="month"')
    if name not in seasons_for(x):
        key = "seasons.needs_days" if seasons_for(x) else "seasons.needs_dates"
        raise InputError(key, NO_SEASON, column=x.name)
    month = Call(MONTH_OF_COUNT if x.kind == "month_count" else MONTH, (Name("x"),))
    trees = {"month": month, "quarter": Call(QUARTER, (month,)), "weekday": Call(WEEKDAY, (Name("x"),))}
    levels, firsts = np.unique(evaluate(trees[name], {"x": x.values}), return_index=True)
    if not np.isfinite(levels).all():
        raise InputError("seasons.needs_dates", NO_SEASON, column=x.name)
    return Seasons(name, trees[name], tuple(map(int, levels[np.argsort(firsts)])))


def without_seasons(tree: Node) -> Node:
    """A sum less its seasonal terms."""
    if isinstance(tree, Binary) and tree.operator == "+":
        return add(without_seasons(tree.left), without_seasons(tree.right))
    seasonal = any(isinstance(part, Call) and part.function in CALENDAR for part in walk(tree))
    return ZERO if seasonal else tree
