"""How far the decimal that was typed lies from the float that holds it.

A *tail* is that gap relative to the float: typed = value × (1 + tail), good to about 31 digits.
"""

from fractions import Fraction
from functools import cache

import numpy as np

from .arrays import Floats, Integers, Mask, blocks

EXACT_POWERS_OF_TEN = np.array([float(10**places) for places in range(23)])
_EXACT_OR_NAN = np.array([np.nan, *EXACT_POWERS_OF_TEN, np.nan])
_MOST_PLACES = 340
_SPLITTER = 2.0**27 + 1


def typed_tails(values: Floats, digits: Integers, places: Integers) -> Floats:
    """The tails of non-zero `values` that were typed as `digits` × 10^-`places`, signs alike."""
    leading = digits.astype(np.float64)
    trailing = (digits - leading.astype(np.int64)).astype(np.float64)
    product, error = _times_power_of_ten(values, places)
    return ((leading - product) + trailing - error) / product


def printed_tails(values: Floats) -> Floats:
    """The tails to the decimals of at most 15 digits that `values` print as; 0 where there is none."""
    sizes = np.maximum(np.abs(values), 1e-320)
    places = _places_of_15_digits(sizes)
    likely = np.flatnonzero(~_plainly_longer(sizes, places) & (values != 0))
    tails = np.zeros(len(values))
    if len(likely):
        tails[likely] = _tails_within_rounding(sizes[likely], places[likely])
    return tails


def holds_computed_values(values: Floats) -> bool:
    return any(are_computed(values[rows]).any() for rows in blocks(len(values)))


def are_computed(values: Floats) -> Mask:
    """Whether each needs more than the 15 digits that can be typed into Excel."""
    sizes = np.maximum(np.abs(values), 1e-320)
    return _plainly_longer(sizes, _places_of_15_digits(sizes))


def _places_of_15_digits(sizes: Floats) -> Integers:
    # The logarithm is nudged down, so a value just above a power of ten gets a sixteenth digit.
    return (_MOST_PLACES + 15 + 1e-12 - np.log10(sizes)).astype(np.int64) - _MOST_PLACES


def _plainly_longer(sizes: Floats, places: Integers) -> Mask:
    """Where 10^places is a float, a round trip shows that a value is no decimal of so many places."""
    scales = _EXACT_OR_NAN.take(places + 1, mode="clip")
    return np.asarray(np.abs(np.rint(sizes * scales) / scales - sizes) > 0)


def _tails_within_rounding(sizes: Floats, places: Integers) -> Floats:
    product, error = _times_power_of_ten(sizes, places)
    digits = np.where(product > 1e15, np.rint(product / 10) * 10, np.rint(product))
    tails = ((digits - product) - error) / product
    mantissas = np.frexp(sizes)[0]
    within = mantissas + mantissas * tails == mantissas
    # A large whole number can lie just halfway between two floats, where that sum may round either way.
    for index in np.flatnonzero(np.isclose(np.abs(mantissas * tails), 2.0**-54, 1e-9, 0)).tolist():
        within[index] = float(f"{sizes[index]:.15g}") == sizes[index]
    return np.where(within, tails, 0.0)


def _times_power_of_ten(values: Floats, places: Integers) -> tuple[Floats, Floats]:
    """values × 10^places as a rounded product and what rounding dropped (Dekker's product)."""
    least = int(places.min())
    table = np.array([_power_of_ten(power) for power in range(least, int(places.max()) + 1)]).T
    twos, high, low, rest = table.take(places - least, axis=1)
    scaled = values * twos * twos
    product = scaled * (high + low)
    upper = scaled * _SPLITTER
    upper -= upper - scaled
    lower = scaled - upper
    return product, ((upper * high - product) + upper * low + lower * high) + lower * low + scaled * rest


@cache
def _power_of_ten(power: int) -> tuple[float, float, float, float]:
    """10^power as twos² × (high + low + rest), which stays in range where 10^power would not."""
    twos = Fraction(2) ** round(power * 1.661)
    exact = Fraction(10) ** power / twos**2
    nearest = float(exact)
    high = nearest * _SPLITTER - (nearest * _SPLITTER - nearest)
    return float(twos), high, nearest - high, float(exact - Fraction(nearest))
