"""The data of a fit, and the samples of it that the search works on."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ...base.arrays import Floats, Integers


@dataclass(frozen=True, slots=True, eq=False)
class Rows:
    """Series on the same x can go downhill together: `y` and `scale` then have a row for each point."""

    x: Mapping[str, Floats]
    y: Floats
    scale: Floats  # multiplies each residual: the root of its weight, over the size of y

    @classmethod
    def of(cls, x: Mapping[str, Floats], y: Floats, weights: Floats | None) -> tuple["Rows", float]:
        """With the size of y: a power of two, so that dividing by it rounds nothing."""
        scale = np.ones(len(y)) if weights is None else np.sqrt(weights)
        size = float(np.ldexp(0.5, np.frexp(np.hypot.reduce(y * scale))[1]))
        return cls(x, y, scale / size), size

    def __len__(self) -> int:
        return int(self.y.shape[-1])

    def of_points(self, which: slice | Integers) -> "Rows":
        return self if self.y.ndim == 1 else Rows(self.x, self.y[which], self.scale[which])

    def sample(self, count: int, random: np.random.Generator) -> "Rows":
        """About `count` rows, weighted so that their sum of squares estimates that of all rows.

        Rows where y stands out are likelier, or a narrow peak would be missed. The spacing is uneven,
        or a fast wave would pass for a slow one. The ends of each x are in, since formulas fail there first.
        """
        if len(self) <= count:
            return self
        order = np.argsort(next(iter(self.x.values())), kind="stable")
        standing_out = np.square((self.y - np.median(self.y)) * self.scale)[order]
        chance = 1 / len(self) + standing_out / (standing_out.sum() or 1.0)
        chance /= chance.sum()
        marks = (np.arange(count) + random.random(count)) / count
        picked, times = np.unique(np.searchsorted(np.cumsum(chance)[:-1], marks), return_counts=True)
        ends = [end for column in self.x.values() for end in (column.argmin(), column.argmax())]
        rows = np.concatenate([order[picked], ends])
        stands_for = np.concatenate([times / (count * chance[picked]), np.ones(len(ends))])
        x = {name: column[rows] for name, column in self.x.items()}
        return Rows(x, self.y[rows], self.scale[rows] * np.sqrt(stands_for))
