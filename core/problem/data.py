"""The columns chosen for a fit, gaps included, whether they came from a table or from arrays."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence, Sized
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from ..base.arrays import Floats, Integers, Mask
from ..base.display import Kind
from ..base.errors import InputError
from ..base.messages import Message
from .categories import Category

if TYPE_CHECKING:
    from ..reading import Column, Table
    from .filtering import Condition


@dataclass(frozen=True, eq=False)
class Variable:
    name: str
    values: Floats  # NaN for a gap
    kind: Kind = "number"
    tails: Floats | None = None  # see `decimals`; None when the values stand for what they print as
    column: Column | None = None
    category: Category | None = None  # the values are then the places of its levels,
    level: str | None = None  # or else 1 for this level and 0 for the others

    @classmethod
    def of(cls, column: Column) -> Variable:
        return cls(column.name, np.ascontiguousarray(column.values), column.kind, column.tails, column)

    @cached_property
    def extent(self) -> tuple[float, float]:
        """The least and greatest value; NaN when there is a gap."""
        return float(self.values.min(initial=np.inf)), float(self.values.max(initial=-np.inf))

    @property
    def blank(self) -> Mask:
        """Gaps where nothing was entered, as opposed to text that could not be read."""
        return np.isnan(self.values) if self.column is None or self.category else self.column.blank

    def only(self, rows: Mask | Integers) -> Variable:
        tails = None if self.tails is None else self.tails[rows]
        return replace(self, values=self.values[rows], tails=tails)

    def gap_reason(self, index: int) -> Message:
        if self.category and self.column and (text := self.column.text(index)):
            return Message("many.level_not_fitted", column=self.category.name, text=text)
        return (
            Message("input.gap", column=self.name) if self.column is None else self.column.gap_reason(index)
        )

    def parse(self, texts: Sequence[str], locale: str | None = None) -> Floats:
        """Values typed for this column, such as the dates to predict for."""
        if category := self.category:
            return np.array([category.levels.index(category.level_of(text)) for text in texts], np.float64)
        if self.column is not None:
            return self.column.parse(texts, locale)
        return np.array([typed_number(text) for text in texts], dtype=np.float64)


@dataclass(frozen=True, eq=False)
class Data:
    x: tuple[Variable, ...]
    y: Variable
    weights: Variable | None = None
    table: Table | None = None
    notes: tuple[Message, ...] = ()
    numbered: Integers | None = None  # the file's row numbers, where arrays still carry them
    controls: Mask | None = None  # the rows marked QC, which are read against the fit and are no part of it
    conditions: tuple[Condition, ...] = ()  # that a row must meet to be fitted

    @cached_property
    def rows(self) -> Integers:
        """Each row's number as the user's file numbers it; from 1 for arrays."""
        if self.table is not None:
            return self.table.rows
        return np.arange(1, len(self.y.values) + 1) if self.numbered is None else self.numbered

    @property
    def variables(self) -> tuple[Variable, ...]:
        return (*self.x, self.y) if self.weights is None else (*self.x, self.y, self.weights)

    @cached_property
    def wanted(self) -> Mask:
        """By row, whether it meets every condition."""
        return self.meeting(self.conditions)

    def meeting(self, conditions: Sequence[Condition]) -> Mask:
        met = np.ones(len(self.y.values), bool)
        for condition in conditions:
            met &= condition.holds(self.rows)
        return met

    @cached_property
    def may_ask(self) -> Mask:
        """A condition on x or y only narrows the fit. One on a lot also keeps other lots' unknowns out."""
        own = {variable.name for variable in (*self.x, self.y)}
        return self.meeting([each for each in self.conditions if not own.issuperset(each.names)])

    def check_points(self, *points: Sized) -> None:
        """Each must have one entry for each x column."""
        if any(len(point) != len(self.x) for point in points):
            raise InputError("use.predict_count", count=len(self.x), columns=[x.name for x in self.x])

    def points(self, lines: Sequence[str], locale: str | None = None) -> list[tuple[float, ...]]:
        """Typed x values, one point to a line. Tabs, semicolons or commas part several x columns."""
        cells = [[line] if len(self.x) == 1 else _cells(line) for line in lines]
        self.check_points(*cells)
        columns = (
            x.parse(texts, locale).tolist()
            for x, texts in zip(self.x, zip(*cells, strict=True), strict=False)
        )
        return list(zip(*columns, strict=True))


def _cells(line: str) -> list[str]:
    return line.strip().split(next((mark for mark in "\t;," if mark in line.strip()), None))


def typed_number(text: str) -> float:
    """A lone number, such as a starting value."""
    plain = unicodedata.normalize("NFKC", text).strip().replace("−", "-")
    if re.search("[²³¹⁰-⁹]", text) or not re.fullmatch(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d{1,3})?", plain):
        raise InputError("input.not_a_number", text=text)
    if not np.isfinite(value := float(plain)):
        raise InputError("input.not_a_number", text=text)
    return value


def typed_bounds(low: str, high: str) -> tuple[float, float]:
    """An empty end is open."""
    return typed_number(low) if low else -np.inf, typed_number(high) if high else np.inf
