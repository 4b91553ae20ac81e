"""Where a curve in one x reaches given heights, for many heights at once."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from ..base.arrays import Floats, Integers, Mask, blocks, evenly_spaced
from ..fitting.curve import Curve, values_at
from ..formula import Binary, Call, Node, Number, names
from ..formula.tree import walk
from ..problem.data import Variable

_GRID_POINTS = 2001
_HALVINGS = 64
# Outside the data the grid widens step by step, out to 2^60 times the data's range.
_OUTWARD = np.exp2(np.arange(-40, 241) / 4)
# A line or logarithm takes one stretch to go on to the end of the floats. A wave would take hundreds.
_FARTHEST = np.exp2(np.arange(64.0, 1024, 4))


@np.errstate(all="ignore")
def crossings(curve: Curve, x: Variable, heights: Floats, monotonic: bool) -> list[Floats]:
    """For each stretch where `curve.mean` only rises or only falls: its x for each height, or NaN."""
    grid = _grid(curve, x, np.append(_OUTWARD, _FARTHEST) if monotonic else _OUTWARD)
    # Beyond a pole, or a gap where it is undefined, the formula draws another curve than the data's.
    cells = _broken_cells(curve, grid)
    below, above = cells[grid[cells + 1] <= x.extent[0]], cells[grid[cells] >= x.extent[1]]
    grid = grid[below.max(initial=-1) + 1 : above.min(initial=len(grid)) + 1]
    values = curve.mean_at([grid])
    direction = np.nan_to_num(np.sign(np.diff(values)), nan=0.0)
    direction[~np.isfinite(values[:-1] + values[1:])] = 0
    edges = [0, *(np.flatnonzero(np.diff(direction)) + 1).tolist(), len(direction)]
    found = []
    for start, stop in pairwise(edges):
        if sign := direction[start]:
            stretch = slice(start, stop + 1)
            found.append(_crossing(curve, grid[stretch], sign * values[stretch], sign, heights))
    return found


@np.errstate(all="ignore")
def unbroken_around(curve: Curve, x: Variable, points: Floats) -> tuple[Floats, Floats]:
    """How far the curve runs on to either side of each point, before a pole or the end of its domain."""
    grid = _grid(curve, x, _OUTWARD)
    cells = _broken_cells(curve, grid)
    low, high = grid[cells], grid[cells + 1]
    at_zero, start = (low <= 0) & (high >= 0), _state(curve, low)
    for _ in range(_HALVINGS if len(cells) else 0):
        middle = low / 2 + high / 2
        same = (_state(curve, middle) == start).all(axis=0)
        low, high = np.where(same, middle, low), np.where(same, high, middle)
    at_zero &= np.minimum(np.abs(low), np.abs(high)) < 1e-12 * (x.extent[1] - x.extent[0])
    ends = np.concatenate([[-np.inf], np.where(at_zero, 0, low), [np.inf]])
    after = np.searchsorted(ends, points, "right").clip(1, len(ends) - 1)
    return ends[after - 1], ends[after]


def _broken_cells(curve: Curve, grid: Floats) -> Integers:
    return np.flatnonzero(np.diff(_state(curve, grid), axis=1).any(axis=0))


def _state(curve: Curve, x: Floats) -> Mask:
    """Whether the curve has a value, and which divisors are positive. It changes where the curve breaks."""
    signs = (values_at(divisor, [x]) > 0 for divisor in dict.fromkeys(_divisors(curve.mean)))
    return np.array([np.isfinite(curve.mean_at([x])), *signs])


def _divisors(tree: Node) -> Iterator[Node]:
    for node in walk(tree):
        match node:
            case Binary("/", _, divisor):
                yield from _factors(divisor)
            case Binary("^", base, Number(exponent)) if exponent < 0:
                yield from _factors(base)
            case Call("TAN", arguments):
                yield Call("COS", arguments)


def _factors(node: Node) -> Iterator[Node]:
    """A square reaches 0 without changing sign, but what is squared does change."""
    match node:
        case Binary("*", left, right):
            yield from (*_factors(left), *_factors(right))
        case Binary("^", base, Number()) | Call("ABS", (base,)):
            yield from _factors(base)
        case _ if names(node):
            yield node


def _grid(curve: Curve, x: Variable, outward: Floats) -> Floats:
    low, high = x.extent
    inside = [np.linspace(low, high, _GRID_POINTS), x.values[evenly_spaced(len(x.values), _GRID_POINTS)]]
    outside = [low - (high - low) * outward, high + (high - low) * outward]
    # Logarithms and powers change fastest near 0.
    towards_zero = [low / (1 + outward), np.zeros(1)] if low > 0 else [np.zeros(1)]
    grid = np.unique(np.concatenate(inside + outside + towards_zero))
    grid = grid[np.isfinite(grid)]
    # With the turning points on the grid, a height just under a peak is not stepped over.
    slope = curve.slope()
    signs = np.sign(slope.mean_at([grid]))
    turns = np.flatnonzero(signs[:-1] * signs[1:] < 0)
    peaks = _bisect(slope, grid[turns], grid[turns + 1], signs[turns + 1], np.zeros(len(turns)))
    return np.unique(np.concatenate([grid, peaks]))


def _crossing(curve: Curve, grid: Floats, rising: Floats, sign: float, heights: Floats) -> Floats:
    roots = np.full(len(heights), np.nan)
    reached = np.flatnonzero((sign * heights >= rising[0]) & (sign * heights <= rising[-1]))
    if len(reached):
        wanted = heights[reached]
        cell = np.clip(np.searchsorted(rising, sign * wanted), 1, len(grid) - 1)
        found = np.empty(len(wanted))
        for part in blocks(len(wanted)):  # a block stays in the cache through all its halvings
            found[part] = _bisect(curve, grid[cell[part] - 1], grid[cell[part]], sign, wanted[part])
        # A pole changes sign too, but there the curve never comes near the height.
        gap = np.abs(curve.mean_at([found]) - wanted)
        # Far from 0, the floats themselves may be too far apart to come nearer.
        share = 1e-3 + np.abs(np.spacing(found)) / (grid[cell] - grid[cell - 1])
        real = gap <= share * (rising[cell] - rising[cell - 1]) + 1e-12 * np.abs(wanted)
        roots[reached[real]] = found[real]
    return roots


def _bisect(curve: Curve, low: Floats, high: Floats, sign: float | Floats, heights: Floats) -> Floats:
    for _ in range(_HALVINGS):
        middle = low / 2 + high / 2
        if ((middle == low) | (middle == high)).all():
            break
        short = sign * (curve.mean_at([middle]) - heights) < 0
        low, high = np.where(short, middle, low), np.where(short, high, middle)
    nearer = np.abs(curve.mean_at([low]) - heights) < np.abs(curve.mean_at([high]) - heights)
    return np.where(nearer, low, high)
