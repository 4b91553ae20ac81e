"""Excel's serial numbers, and months that run on past December."""

import numpy as np

from ..base.arrays import Floats, Integers
from ..base.serials import days_of


def serials(year: Integers, month: Integers, day: Integers) -> Floats:
    """NaN where there is no such day."""
    months = np.clip(year, 0, 9999) * 12 + np.clip(month, 1, 12) - 1 - 1970 * 12
    least = months.min(initial=0)
    first_days = np.arange(least, months.max(initial=0) + 2).astype("M8[M]").astype("M8[D]").astype(np.int64)
    start, stop = first_days[months - least], first_days[months - least + 1]
    exists = (year >= 1000) & (month >= 1) & (month <= 12) & (day >= 1) & (day <= stop - start)
    return np.where(exists, days_of((start + day - 1).astype("M8[D]")), np.nan)


def mondays(year: Integers, week: Integers) -> Floats:
    """The first day of each ISO week; week 1 is the one that holds 4 January. NaN where there is none."""
    fourth = serials(year, np.ones_like(year), np.full_like(year, 4))
    return np.where((week >= 1) & (week <= 53), fourth - (fourth - 2) % 7 + 7 * (week - 1), np.nan)


def years_on(months: Integers) -> Integers:
    """How many Decembers lie before each of `months`, which have no years of their own."""
    steps = np.diff(months)
    for direction in (1, -1):
        forward = direction * steps % 12
        turns = direction * steps < 0
        # A long leap back to the start is another series over the same months, not a new year.
        if forward.max(initial=0) <= 6 and (forward[turns] <= forward[~turns].max(initial=3)).all():
            years = direction * np.cumsum(np.append(0, turns))
            return np.asarray(years - years.min())
    # In any other order, the year starts after the longest stretch of months that are not there.
    present = np.unique(months)
    gaps = np.diff(present, prepend=present[-1] - 12)
    start = months[0] if np.mean(steps % 12 <= 1) > 0.75 else 1
    if gaps.max() > max(3, gaps[0]):
        start = present[gaps.argmax()]
    return (months < start).astype(np.int64)


def in_century(years: Integers, earliest: int) -> Integers:
    """Years of two digits as those of the hundred from `earliest`."""
    return earliest + (years - earliest) % 100


def earliest_year(years: Integers) -> int:
    """Two digits stand for 1950 to 2049, unless that would cut a series such as 46 to 54 in two."""
    present = np.unique(in_century(years, 1950))
    gaps = np.diff(present, prepend=present[-1:] - 100)
    if not len(gaps) or 2 * gaps[0] >= gaps.max():
        return 1950
    first = in_century(present[gaps.argmax()], 1930)  # Excel's own window starts in 1930
    return int(first - gaps.max() // 2)


def over_centuries(years: Integers) -> Integers:
    """Years of two digits that run on for a century or more, counted back from the last."""
    steps = np.diff(years) % 100
    if steps.sum() < 100 or steps.max() > 25:
        return years
    return np.asarray(years[-1] - steps.sum() + np.cumsum(np.append(0, steps)))


def turns_of_clock(seconds: Floats, period: int) -> Floats | None:
    """How often clock times have come round, if counting on makes them one series."""
    if seconds.min() < 0 or np.ptp(seconds) >= period:
        return None
    for direction in (1, -1):
        steps = direction * np.diff(seconds)
        forward, back = steps % period, steps < 0
        even = len(steps) > 2 and np.ptp(forward) == 0 and forward[0] <= period / 2
        # A return to the very first time is likelier another series than the next day.
        long_run = len(steps) > 2 and 3 * back.sum() <= len(steps) and seconds[0] not in seconds[1:][back]
        if even or (forward <= period * (0.49 if long_run else 0.25)).all():
            turns = direction * np.cumsum(np.append(0.0, back))
            return turns - turns.min() if back.any() else None
    return None
