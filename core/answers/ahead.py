"""The periods that follow the data, stepping as the data do."""

from functools import lru_cache

import numpy as np

from ..base.arrays import Floats
from ..base.display import CALENDAR_KINDS
from ..base.errors import InputError
from ..base.serials import days_of, moments_of
from ..problem.data import Data
from ..problem.posing import Problem

MAX_AHEAD = 1000
_LOOKED_AT = 2000  # the latest periods


def checked_ahead(count: int) -> int:
    if not 0 <= count <= MAX_AHEAD:
        raise InputError("seasons.bad_ahead", limit=MAX_AHEAD)
    return count


def runs_in_periods(problem: Problem) -> bool:
    """Whether x is dates, or mostly evenly spaced numbers, so that "the next" has a meaning."""
    x = problem.x[0]
    if len(problem.x) > 1 or x.category:
        return False
    steps = np.diff(np.unique(x.values[-_LOOKED_AT:]))
    return x.kind != "number" or (len(steps) > 1 and bool(np.isclose(steps, np.median(steps)).mean() > 0.75))


def periods_after(data: Data, count: int) -> Floats:
    """Those after the last row that has a y, even if that row is left out of the fit."""
    x = data.x[0]
    if len(data.x) > 1 or x.category:
        raise InputError("seasons.ahead_one_x")
    known = np.unique(x.values[np.isfinite(x.values) & np.isfinite(data.y.values)])[-_LOOKED_AT:]
    return _after(tuple(known.tolist()), x.kind in CALENDAR_KINDS, count)


@lru_cache(maxsize=1)  # many series mostly have the same periods
def _after(periods: tuple[float, ...], dated: bool, count: int) -> Floats:
    known, steps = np.array(periods), np.arange(1, count + 1)
    if dated and known[0] > 60 and known[-1] < 2e6 and len(known) > 1:
        time_of_day = known % 1
        if np.ptp(time_of_day) < 1e-9:
            days = moments_of(np.floor(known)).astype("M8[D]")
            return days_of(_next_days(days, steps)) + float(time_of_day[-1])
    step = _usual(np.diff(known))
    return np.array([float(f"{value:.15g}") for value in (known[-1] + step * steps).tolist()])


def _usual(steps: np.ndarray) -> float:
    """The commonest step, to within rounding; among equals, the middle one."""
    groups = np.unique([float(f"{step:.6g}") for step in steps.tolist()], return_inverse=True)[1]
    counts = np.bincount(groups)
    commonest = np.flatnonzero(counts == counts.max())
    step = float(steps[groups == commonest[(len(commonest) - 1) // 2]].mean())
    return short if abs((short := float(f"{step:.6g}")) - step) < 1e-9 * step else step


def _next_days(days: np.ndarray, steps: np.ndarray) -> np.ndarray:
    gaps, months = np.diff(days).astype(np.int64), days.astype("M8[M]")
    month_gaps, usual = np.diff(months).astype(np.int64), int(_usual(gaps))
    in_whole_weeks = len(gaps) > 1 and not (gaps % 7).any() and np.ptp(gaps) == 0
    if month_gaps.min() > 0 and usual >= 26 and not in_whole_weeks:
        return _in_months(days, months, months[-1] + int(_usual(month_gaps)) * steps)
    # Monday is 0. A weekday that the data never have is a day off.
    worked = np.isin(np.arange(7), (days.astype(np.int64) + 3) % 7)
    if gaps.max() > gaps.min() and usual < 7 and not worked.all():
        worked[:5] |= gaps.sum() < 7  # less than a week shows no more than the weekend
        return np.asarray(np.busday_offset(days[-1], steps, weekmask=worked.tolist()))
    return np.asarray(days[-1] + usual * steps)


def _in_months(days: np.ndarray, months: np.ndarray, coming: np.ndarray) -> np.ndarray:
    """The same day of each coming month: its first or last, working or not, or else the usual date."""

    def first(of: np.ndarray) -> np.ndarray:
        return of.astype("M8[D]")

    def last(of: np.ndarray) -> np.ndarray:
        return np.asarray(first(of + 1) - 1)

    rules = (
        first,
        last,
        lambda of: np.busday_offset(first(of), 0, "forward"),
        lambda of: np.busday_offset(last(of), 0, "backward"),
    )
    if rule := next((rule for rule in rules if (rule(months) == days).all()), None):
        return np.asarray(rule(coming))
    date = int(_usual((days - first(months)).astype(np.int64) + 1))
    return np.asarray(np.minimum(first(coming) + (date - 1), last(coming)))
