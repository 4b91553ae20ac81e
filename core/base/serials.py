"""Between NumPy's dates and Excel's serial numbers, which count a 29 February 1900."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .arrays import Floats

_DAY_ZERO = np.datetime64("1899-12-30")
_DAY = np.timedelta64(1, "D")


def days_of(times: NDArray[Any]) -> Floats:
    """Dates as serial numbers, and durations in days."""
    if times.dtype.kind == "m":
        return np.asarray(times / _DAY)
    days = times.astype("M8[D]")  # whole days apart, as nanoseconds span only 292 years
    days = days_of(days - _DAY_ZERO) + days_of(times - days)
    return days - ((days > 1) & (days < 61))


def durations_of(days: Floats) -> NDArray[np.timedelta64]:
    whole = np.floor(days)
    return np.asarray(whole.astype("m8[D]") + np.rint((days - whole) * 86_400e6).astype("m8[us]"))


def moments_of(serials: Floats) -> NDArray[np.datetime64]:
    return _DAY_ZERO + durations_of(serials + ((serials > 0) & (serials < 60)))
