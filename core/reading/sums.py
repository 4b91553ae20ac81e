"""The arithmetic of summary rows, and those that arithmetic alone gives away.

The matrices have a row for each row of the table and a column for each column of numbers.
"""

import numpy as np

from ..base.arrays import Floats, Integers, Mask

_MOST_DECIMALS = 9


def close(values: Floats, expected: Floats, tolerance: float | Floats) -> Mask:
    near = np.abs(values - expected) <= tolerance * np.abs(expected)
    return np.asarray(near & (expected != 0) & np.isfinite(expected))


def _sums_before(values: Floats, counted: Mask, stops: Integers) -> tuple[Floats, Floats]:
    """For each of `stops`, the sum and the count of the values in the `counted` rows before it."""
    sums, counts = np.zeros((2, *stops.shape, values.shape[1]))
    for index, column in enumerate(values.T):
        known = counted & ~np.isnan(column)
        sums[..., index] = np.append(0, np.cumsum(np.where(known, column, 0)))[stops]
        counts[..., index] = np.append(0, np.cumsum(known))[stops]
    return sums, counts


def spans(values: Floats, at: Integers) -> tuple[Floats, Floats]:
    """The sums and counts that each row `at` may stand for: its group above or below, all above, or all."""
    # Rows that stand together, such as a total and an average, speak of the same group.
    apart = np.diff(at, prepend=-2) > 1
    run = np.cumsum(apart) - 1
    before, after = np.append(0, at[apart])[run], np.append(at[apart], len(values))[run + 1]
    counted = np.ones(len(values), bool)
    counted[at] = False
    first, end = np.zeros_like(at), np.full_like(at, len(values))
    sums, counts = _sums_before(values, counted, np.array([[before, at, first, first], [at, after, at, end]]))
    return sums[1] - sums[0], counts[1] - counts[0]


def may_hold_summary(sample: Floats) -> bool:
    """Whether a long table's first row or last two may be sums, or its last the mean."""
    sample = np.nan_to_num(sample)
    ends, data = sample[[0, -2, -1]], sample[1:-2]
    possible = (data < 0).any(axis=0) | (ends >= 0.99 * data.sum(axis=0))
    stands_out = (possible & (np.abs(ends) > np.abs(data).max(axis=0))).any(axis=1)
    central = np.abs(ends[-1] - data.mean(axis=0)) <= 0.15 * data.std(axis=0)
    return bool((stands_out & (2 * possible.sum(axis=1) >= sample.shape[1])).any() or central.all())


def unlabelled_summaries(values: Floats, blank: Integers, *, dated: bool, named: bool) -> Integers:
    """Among the rows whose first cell is `blank`, the last two unless `dated`, and the first if `named`."""
    last = len(values) - 1
    if not dated and _are_sum_and_mean(values):
        return np.array([last - 1, last])
    found = blank[_are_blank_totals(values, blank)] if 0 < 3 * len(blank) <= len(values) else blank[:0]
    if last in found or dated:
        return found
    rest = np.delete(values, found, axis=0)
    if _sums_the_rest(rest) or _is_worked_mean(_without_row_numbers(rest)):
        return np.append(found, last)
    return np.union1d(found, [0]) if named and rest.shape[1] > 1 and _sums_the_rest(rest[::-1]) else found


def near_mean(values: Floats) -> bool:
    """Whether the last row is the mean of the rest to its last digit, and that is unlikely by chance."""
    values = _without_row_numbers(values)
    return _mean_in_last_row(values) and bool(np.prod(_last_digits(values) / _spreads(values)) < 0.003)


def _without_row_numbers(values: Floats) -> Floats:
    return values[:, 1:] if values.shape[1] > 2 and (np.diff(values[:, 0]) == 1).all() else values


def _is_worked_mean(values: Floats) -> bool:
    """Whether the last row is the mean, with more decimals than were measured. An x may have them anyway."""
    if not _mean_in_last_row(values):
        return False
    finer = _last_digits(values[-1:]) < _last_digits(values[:-1])
    scaled = (values - values[-1]) / _spreads(values)
    on_a_line = values.shape[1] > 1 and np.allclose(np.abs(scaled), np.abs(scaled[:, :1]), equal_nan=True)
    return bool(finer[min(1, len(finer) - 1) :].any() and not on_a_line)  # a line passes through its mean


def _are_sum_and_mean(values: Floats) -> bool:
    """Whether the last two rows are, in either order."""
    for total, mean in ((-2, -1), (-1, -2)):
        summed = close(values[total], np.nansum(values[:-2], axis=0), 1e-9).all()
        if summed and _mean_in_last_row(np.vstack([values[:-2], values[mean]])):
            return True
    return False


def _mean_in_last_row(values: Floats) -> bool:
    above, counts = values[:-1], (~np.isnan(values[:-1])).sum(axis=0)
    if counts.min() < 3 or not (np.nanmin(above, axis=0) < np.nanmax(above, axis=0)).any():
        return False
    distance = np.abs(values[-1] - np.nanmean(above, axis=0))
    return bool((distance <= 0.501 * _last_digits(values)).all())


def _spreads(values: Floats) -> Floats:
    spreads = np.nanmax(values, axis=0) - np.nanmin(values, axis=0)
    return np.asarray(np.where(spreads > 0, spreads, 1))


def _last_digits(values: Floats) -> Floats:
    """For each column, the place of its finest digit, such as 0.01."""
    sample, places = np.nan_to_num(values[-100:]), np.zeros(values.shape[1])
    for decimals in range(_MOST_DECIMALS):
        places += (np.abs(sample.round(decimals) - sample) > 1e-14 * np.abs(sample)).any(axis=0)
    return np.asarray(10.0**-places)


def _are_blank_totals(values: Floats, at: Integers) -> Mask:
    own, (sums, counts) = values[at], spans(values, at)
    filled, closing = (~np.isnan(own)).sum(axis=1), at == len(values) - 1
    summed = (close(own, sums, 1e-4) & (counts >= 2))[[0, 2]].sum(axis=2).max(axis=0)
    averaged = (close(own, sums / np.maximum(counts, 1), 1e-4) & (counts >= 3))[2].sum(axis=1)
    enough = (summed >= np.where(closing, 1, np.clip(filled, 1, 2))) & (2 * summed >= filled)
    return np.asarray(enough | (closing & (averaged == filled) & (filled > 1)))


def _sums_the_rest(values: Floats) -> bool:
    """Whether a last row that looks like any other is the sum of the rest in most columns."""
    above, last = np.nan_to_num(values[:-1]), values[-1]
    # 10, 20, 30, 60 and 1, 2, 4, 8 end near their sum by chance, and then so does any proportional column.
    stands_out = np.abs(last) > 2.6 * np.abs(above).max(axis=0)
    tolerance = np.where(stands_out & (len(above) >= 8), 1e-4, 1e-13)
    terms = (above != 0).sum(axis=0)
    summed = close(last, above.sum(axis=0), tolerance) & (terms >= (3 if len(last) > 1 else 4))
    if summed.all() and (len(last) == 1 or stands_out.all()):
        return True
    # A column that does not add up, such as a rate, has a total within its range.
    least, greatest = np.fmin.reduce(values[:-1]), np.fmax.reduce(values[:-1])
    if (~summed & (last < least) & (least > 0)).any() or (~summed & (last > greatest) & (greatest < 0)).any():
        return False
    shares = above[:, summed] / last[summed]
    return bool(2 * summed.sum() > len(last) and not np.allclose(shares, shares[:, :1], 1e-9, 0))
