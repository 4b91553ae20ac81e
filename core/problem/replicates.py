"""An x that is written once for its replicates, as against one left blank to be read off the curve."""

import numpy as np

from ..base.arrays import Integers, Mask
from ..reading import Column, Table


def written_once(table: Table, x: Column, y: Column) -> Integers | None:
    """For each row, the row that holds its x. None if every row speaks for itself."""
    told, given = table.read_as.fill_down, ~np.isnan(x.values)
    if told is False or given.all():
        return None
    rows = np.arange(len(given))
    ditto = x.written_like("〃|同上|[Dd]itto")
    empty = (x.written_like("") | ditto) & ~given
    sources = np.maximum.accumulate(np.where(empty, 0, rows))
    if (amid := _amid_equal_runs(given)) is not None and _spread(y, amid) < _spread(y, sources):
        sources = amid
    under = empty & given[sources]
    if not told:
        under &= ditto | _merged(table, x) | _replicates(x, y, under, sources)
    return np.where(under, sources, rows) if under.any() else None


def _amid_equal_runs(given: Mask) -> Integers | None:
    """If x may stand in the middle or last row of each run, as it is typed to look like a merged cell."""
    leaders = np.flatnonzero(given)
    steps = np.unique(np.diff(leaders))
    if len(steps) != 1 or not 0 < leaders[0] < steps[0] <= len(given) / len(leaders):
        return None
    return np.append(np.repeat(leaders, steps[0]), np.arange(len(leaders) * steps[0], len(given)))


def _spread(y: Column, sources: Integers) -> float:
    """How far the y of the blank rows lie from those of the rows that they would take x from."""
    blank = sources != np.arange(len(sources))
    return float(np.nan_to_num(np.abs(y.values - y.values[sources])[blank]).mean())


def _merged(table: Table, x: Column) -> Mask:
    """The rows that a merged cell covers, below its first."""
    covered = np.zeros(len(table.rows), bool)
    for first, last in table.sheet.merged:
        (top, left), (bottom, _) = (
            (first[::-1], last[::-1]) if table.read_as.layout == "rows" else (first, last)
        )
        if left == x.position:
            covered[slice(*np.searchsorted(table.rows, [top + 2, bottom + 2]))] = True
    return covered


def _replicates(x: Column, y: Column, under: Mask, sources: Integers) -> Mask:
    """Most values of x have blanks under them, and the y of those rows resemble the first's."""
    leaders = np.flatnonzero(~np.isnan(x.values))
    sizes = np.bincount(sources[under], minlength=len(under))[leaders]
    if len(leaders) < 2 or np.mean(sizes > 0) < 0.7 or np.isnan(y.values[leaders]).all():
        return np.zeros_like(under)
    # Unknown samples may follow the last standard's replicates.
    under = under & (np.arange(len(under)) - sources <= sizes[:-1].max())
    within = np.abs(y.values - y.values[sources])[under]
    between = np.abs(y.values[leaders] - np.nanmean(y.values[leaders]))
    within = within[~np.isnan(within)]
    even = np.ptp(sizes[:-1]) == 0
    alike = len(within) > 0 and np.median(within) < np.nanmean(between) * (1 if even else 0.5)
    return np.asarray(under & alike)
