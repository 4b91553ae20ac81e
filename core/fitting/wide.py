"""Sums of squares as decimals: those of values near 1e±300 need a wider range than float64's."""

import math
import sys
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal, localcontext

import numpy as np

from ..base.arrays import Floats

WIDE = Context(prec=40, Emin=MIN_EMIN, Emax=MAX_EMAX, traps=[])


def real(value: Decimal | None, zero: float | None = 0.0) -> float | None:
    """The nearest float, or None for a value too large or too small for one."""
    if not value:
        return None if value is None else zero
    nearest = float(value)
    return nearest if sys.float_info.min <= abs(nearest) < math.inf else None


@np.errstate(all="ignore")
def variation_of(values: Floats, weights: Floats | None = None) -> Decimal:
    """The sum of squares about the mean: exactly 0 for a constant."""
    shifted = values - values[0]
    shares = 1 / len(values) if weights is None else weights / weights.sum()
    return sum_of_squares(shifted - np.sum(shares * shifted), weights)


@np.errstate(all="ignore")
def sum_of_squares(values: Floats, weights: Floats | None = None) -> Decimal:
    """Scaled first, so that the squares neither overflow nor vanish."""
    if weights is not None:
        values = values * np.sqrt(weights)
    scale = float(np.abs(values).max(initial=0.0))
    if not 0 < scale < math.inf:
        return Decimal(scale)
    with localcontext(WIDE):
        return Decimal(float(np.square(values / scale).sum())) * Decimal(scale) ** 2
