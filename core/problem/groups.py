"""The series in a table: one for each name in a column, for each y column, or for each pair of those."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any

import numpy as np

from ..base.arrays import Integers, Mask
from ..base.errors import InputError
from .data import Data, Variable
from .parts import Labels, Part, table_part

MAX_SERIES = 100_000


@dataclass(frozen=True, eq=False)
class Groups:
    data: Data  # all the rows, with the first y
    ys: Sequence[Variable]
    by: Labels | None = None
    by_name: str | None = None
    replicates: bool = False  # the y columns are readings of one curve

    def __post_init__(self) -> None:
        if not len(self):
            raise InputError("many.no_names", column=self.by_name)
        if len(self) > MAX_SERIES:
            raise InputError("many.too_many_series", limit=MAX_SERIES)

    def __len__(self) -> int:
        return (len(self.by.names) if self.by else 1) * self._apart

    @property
    def several(self) -> bool:
        """Whether the results come as a list of series, however short."""
        return self.by is not None or self._apart > 1

    @cached_property
    def names(self) -> Sequence[Any]:
        if self.by is None:
            return [y.name for y in self.ys][: self._apart]
        if self._apart == 1:
            return self.by.names
        return [f"{name} · {y.name}" for name in self.by.names for y in self.ys]

    @property
    def unnamed_rows(self) -> list[int]:
        """Those that belong to no series."""
        return [] if self.by is None else self.data.rows[(self.by.codes < 0) & self.data.wanted].tolist()

    def part(self, index: int) -> Data:
        """One series, as it would be chosen from a table of its rows alone."""
        group, place = divmod(index, self._apart)
        data = replace(self.data, y=self.ys[place], notes=() if self.several else self.data.notes)
        if self.by is None and not self.replicates:
            return data
        order, edges = self._rows_by_name
        indices = order[edges[group] : edges[group + 1]]
        if not self.replicates:
            return rows_of(data, indices)
        # A missing replicate asks for no prediction, unless the whole row is blank.
        wanted = ~np.array([y.blank[indices] for y in self.ys]).T
        wanted[:, 0] |= ~wanted.any(axis=1)
        places, which = np.nonzero(wanted)
        y = Part([y.column for y in self.ys if y.column], indices[places], which)
        return replace(rows_of(data, indices[places], self.by is None), y=Variable.of(y))

    def rows_in(self, index: int, rows: Collection[int]) -> frozenset[int]:
        """Those of `rows` that are this series'."""
        if not rows:
            return frozenset()
        group, (order, edges) = index // self._apart, self._rows_by_name
        own = self.data.rows[order[edges[group] : edges[group + 1]]]
        return frozenset(row for row in own.tolist() if row in rows)

    def series_in(self, indices: Sequence[int], like: int) -> list[int]:
        """The series that these rows belong to, among those with the same y column as series `like`."""
        names = set(self.by.codes[list(indices)].tolist()) - {-1} if self.by else {0}
        return [name * self._apart + like % self._apart for name in names]

    @cached_property
    def stacked(self) -> tuple[Data, Integers]:
        """All series as one, with a row for each y cell; and each row's series, or -1."""
        data, count = self.data, len(self.data.y.values)
        codes = self.by.codes if self.by else np.zeros(count, np.int64)
        if len(self.ys) == 1:
            return data, codes
        rows, which = np.divmod(np.arange(count * len(self.ys)), len(self.ys))
        y = Variable.of(Part([y.column for y in self.ys if y.column], rows, which))
        series = np.where(codes[rows] < 0, -1, codes[rows] * self._apart + which % self._apart)
        return replace(rows_of(data, rows, whole=True), y=y), series

    @property
    def _apart(self) -> int:
        """How many series each name has."""
        return 1 if self.replicates else len(self.ys)

    @cached_property
    def _rows_by_name(self) -> tuple[Integers, Integers]:
        codes = self.by.codes if self.by else np.zeros(len(self.data.y.values), np.int64)
        return np.argsort(codes, kind="stable"), np.cumsum(np.bincount(codes + 1, minlength=len(self) + 1))


def groups_by(data: Data, by: Any) -> Groups:
    """From an array or a list of names. A row whose name is None or NaN is in no series."""
    import pandas

    try:
        codes, names = pandas.factorize(by if hasattr(by, "dtype") else pandas.Series(by), size_hint=1024)
    except (TypeError, ValueError):
        raise InputError("input.bad_shape", name="by") from None
    if len(codes) != len(data.y.values):
        raise InputError("input.unequal_lengths", column="by", count=len(codes), y_count=len(data.y.values))
    return Groups(data, [data.y], Labels(names.tolist(), codes), str(getattr(by, "name", None) or "by"))


def rows_of(data: Data, indices: Integers, whole: bool = False) -> Data:
    """Whatever in `data` has a value for each row is cut down to these rows."""
    table = data.table and table_part(data.table, indices, whole)
    parts = dict(zip(data.table.columns, table.columns, strict=True)) if data.table and table else {}

    def cut(value: Any) -> Any:
        if isinstance(value, Variable):
            column = value.column and (parts.get(value.column) or Part([value.column], indices))
            return replace(value.only(indices), column=column)
        if isinstance(value, tuple):
            return tuple(map(cut, value))
        return value[indices] if isinstance(value, np.ndarray) else value

    cuts = {field.name: cut(getattr(data, field.name)) for field in fields(data)}
    return replace(Data(**cuts), table=table, numbered=data.rows[indices])


def arrays_of(data: Data, rows: Mask) -> Data:
    """These rows without their table, for a fit that nobody looks into."""
    return rows_of(replace(data, table=None, numbered=data.rows), np.flatnonzero(rows))
