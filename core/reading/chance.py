"""How likely each value would be if its row were data, judged from the other rows.

The matrices have a row for each row of the table and a column for each column of numbers.
"""

import numpy as np

from ..base.arrays import Floats, Mask

_MOST_DECIMALS = 10


def last_places(values: Floats) -> Floats:
    """The place of each value's last digit, such as 0.01. A computed value gets that of its twelfth."""
    decimals, rounding = np.zeros(values.shape), 1e-14 * np.abs(values)
    for at in range(_MOST_DECIMALS):
        if not (finer := np.abs(values.round(at) - values) > rounding).any():
            break
        decimals += finer
    twelfth = 1e-12 * np.abs(values)
    places = np.where(decimals < _MOST_DECIMALS, np.maximum(10.0**-decimals, twelfth), twelfth)
    return np.where(np.isnan(values), np.nan, places)


def shown_places(values: Floats, own: Floats) -> Floats:
    """What each value was rounded to. A column shows a number of decimals, or else of significant digits."""
    sizes = 10 ** np.floor(np.log10(np.abs(values)))
    by_decimals = np.sort(own, axis=0)[((~np.isnan(own)).sum(axis=0) - 1) // 2, np.arange(own.shape[1])]
    by_digits = sizes * np.fmin.reduce(own / sizes)
    return np.asarray(np.minimum(own, np.fmax(by_decimals, by_digits)))


def chances(values: Floats, own: Floats, places: Floats) -> Floats:
    """The probability of each value, to its last place, given the cells to its left."""
    found = np.ones_like(values)
    for index, column in enumerate(values.T):
        known = ~np.isnan(column)
        if known.sum() > 2:
            chance = _in_likeliest_light(column[known], places[known, index], values[known, :index])
            # Data seldom have more decimals than the rest of their column.
            as_fine = np.searchsorted(np.sort(own[known, index]), places[known, index], "right") - 1
            found[known, index] = chance * np.minimum(1, (2 * as_fine + 0.3) / min(known.sum() - 1, 4))
    # A row that repeats another is one coincidence, however many cells it has.
    twins = _have_twins(values)
    found[twins] = np.maximum(found[twins], 0.03 ** (1 / values.shape[1]))
    return np.maximum(np.fmin(found, 1), 1e-12)


def _in_likeliest_light(column: Floats, places: Floats, earlier: Floats) -> Floats:
    """By its size, by its step or ratio from either neighbour, or beside the column that it follows best."""
    width = np.maximum(places, _common_step(column))
    lights = [(column, width)]
    others = [np.append(np.nan, column[:-1]), np.append(column[1:], np.nan)]
    lights += [(column - other, width) for other in others]
    if earlier.shape[1]:
        centred = np.nan_to_num(earlier - np.nansum(earlier, axis=0) / (~np.isnan(earlier)).sum(axis=0))
        alike = np.abs((column - column.mean()) @ centred) / np.linalg.norm(centred, axis=0)
        others.append(partner := earlier[:, np.nan_to_num(alike).argmax()])
        if _follows(column, places, partner):
            return np.ones_like(column)
        slopes = np.diff(column) / np.diff(partner)
        if len(slopes := slopes[np.isfinite(slopes)]):
            lights.append((column - np.median(slopes) * partner, width))
    lights += [(column / other, width / np.abs(other)) for other in others]
    few = 2 if len(column) < 12 else 4
    repeating = _crowding(column, width, 1) / 5  # a replicate lies by one value, however far the next is
    crowded = [_crowding(*light, few) for light in lights]
    levels = [] if earlier.shape[1] else [_as_set_levels(column)]
    return np.asarray(np.max([repeating, *levels, *crowded], axis=0))


def _follows(column: Floats, places: Floats, partner: Floats) -> bool:
    """Whether a line through `partner` gives every value. Such columns match together, as one witness."""
    x, y = partner - partner.mean(), column - column.mean()
    return bool((np.abs(y - x * (x @ y) / (x @ x)) <= places + 1e-9 * np.ptp(column)).all())


def _as_set_levels(column: Floats) -> Floats:
    """Standards and doses are set in order, at round values, so each had few rivals: 10 fewer than 12."""
    leading = np.nan_to_num(10 ** (np.log10(np.abs(column)) % 1), nan=1).round(9)
    in_order = (np.diff(column) >= 0).all() or (np.diff(column) <= 0).all()
    if not in_order or (leading != leading.round(1)).any():
        return np.zeros_like(column)
    return np.select([np.isin(leading, (1, 2, 2.5, 5)), leading * 2 % 1 == 0], [0.5, 0.2], 0.05)


def _crowding(values: Floats, width: Floats, few: int) -> Floats:
    """The share of the other values that may be expected within `width` of each, from its nearest `few`."""
    pool = np.sort(values[np.isfinite(values)])
    if len(pool) < 3:
        return np.zeros(len(values))
    few, at = min(few, len(pool) - 1), np.searchsorted(pool, values)
    padded = np.concatenate([np.full(few + 1, -np.inf), pool, np.full(few + 1, np.inf)])
    nearest = at + 1 + np.arange(few + 1)[:, None]
    reach = np.maximum(values - padded[nearest], padded[nearest + few] - values).min(axis=0) + width / 2
    near = np.searchsorted(pool, values + reach, "right") - np.searchsorted(pool, values - reach) - 1
    spread = np.where(values >= pool[-1], pool[-2], pool[-1]) - np.where(values <= pool[0], pool[1], pool[0])
    thinning = (spread + width) / (pool[-1] - pool[0] + width)  # below 1 only past the others' range
    share = near / (len(pool) - 1) * width / (2 * reach) * thinning
    return np.where(np.isfinite(values), share, 0)


def _common_step(column: Floats) -> float:
    """10, 20, 50 could only have been tens."""
    thousandths = np.rint(column * 1000)
    whole = np.allclose(thousandths, column * 1000, 1e-14, 0) and np.abs(thousandths).max() < 2**53
    return float(np.gcd.reduce(thousandths.astype(np.int64))) / 1000 if whole else 0.0


def _have_twins(values: Floats) -> Mask:
    rows = np.ascontiguousarray(np.nan_to_num(values) + 0.0).view(f"V{8 * values.shape[1]}")
    _, kinds, counts = np.unique(rows, return_inverse=True, return_counts=True)
    return counts[kinds.ravel()] > 1
