"""A column of names as x: a 0/1 column for each level but the first to appear."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import TYPE_CHECKING

import numpy as np

from ..base.arrays import Floats, Mask
from ..base.errors import InputError

if TYPE_CHECKING:
    from .data import Variable

MAX_LEVELS = 64  # LINEST takes no more x columns


@dataclass(frozen=True, eq=False)
class Category:
    name: str
    levels: Sequence[str]  # the first is what the others are measured from

    def level_of(self, text: str) -> str:
        """The level that was typed, in any case or width if only one fits."""
        alike = [level for level in self.levels if _loosely(level) == _loosely(text)]
        if text.strip() in self.levels:
            return text.strip()
        if len(alike) != 1:
            raise InputError("many.unknown_level", text=text, column=self.name, levels=list(self.levels))
        return alike[0]


def _loosely(text: str) -> str:
    return unicodedata.normalize("NFKC", text).strip().casefold()


def indicators(coded: "Variable", used: Mask) -> Iterator["Variable"]:
    """For the levels in the used rows. A row of any other level has a gap, as nothing is known of it."""
    if coded.category is None or coded.level is not None:
        yield coded
        return
    found, firsts, counts = np.unique(coded.values[used], return_index=True, return_counts=True)
    codes = found[np.argsort(firsts)].astype(np.int64).tolist()
    if len(codes) < 2:
        raise InputError("many.one_level", column=coded.name)
    if counts.max() == 1:
        raise InputError("many.names_each_row", column=coded.name)
    category = Category(coded.name, [coded.category.levels[code] for code in codes])
    known = np.isin(coded.values, codes)
    for code, level in zip(codes[1:], category.levels[1:], strict=True):
        values = np.where(known, coded.values == code, np.nan)
        yield replace(coded, name=f"{coded.name}[{level}]", values=values, category=category, level=level)


def by_column(x: Sequence["Variable"]) -> list[list[int]]:
    """The places in `x` that each of the user's columns has."""
    return [list(run) for _, run in groupby(range(len(x)), lambda place: x[place].category or x[place])]


def column_names(x: Sequence["Variable"]) -> list[str]:
    return [(x[first].category or x[first]).name for first, *_ in by_column(x)]


def levels_at(category: Category, columns: Sequence[Floats]) -> list[str]:
    """The reverse of `indicators`."""
    places = np.arange(1, len(columns) + 1) @ np.array(columns)
    return [category.levels[int(place)] for place in places.tolist()]


def as_typed(
    x: Sequence["Variable"], points: Sequence[Floats]
) -> list[tuple["Variable", list[str] | Floats]]:
    """Points by the user's columns, each with its first variable: a level in place of its 0s and 1s."""
    return [
        (x[run[0]], levels_at(category, [points[place] for place in run]))
        if (category := x[run[0]].category)
        else (x[run[0]], points[run[0]])
        for run in by_column(x)
    ]


def as_fitted(x: Sequence["Variable"], point: Sequence[float]) -> tuple[float, ...]:
    """A point by the user's columns, where a level is its place, with 0s and 1s for that."""
    return tuple(
        float(value == number) if x[place].category else value
        for run, value in zip(by_column(x), point, strict=True)
        for number, place in enumerate(run, 1)
    )
