"""Columns as wide integers, cut into limbs small enough that float64 adds their products exactly.

A block of wide integers is an array of limbs by rows, least significant limb first. A limb is a whole
number from −2^20 to 2^20, so a sum of up to 2^13 products of two limbs stays within float64's 2^53.
"""

import math
from bisect import bisect
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import pairwise

import numpy as np

from ...base.arrays import Floats, Mask, blocks
from ...base.decimals import EXACT_POWERS_OF_TEN, holds_computed_values, printed_tails
from ...problem.data import Variable

LIMB_BITS = 21
BLOCK_ROWS = 8000  # just under 2^13, since rows a power of two apart compete for the cache
_BASE = 2.0**LIMB_BITS
# Bits between a column's largest and smallest value that scaling can keep without underflow.
WIDEST_SPAN = 900
_SCALES = EXACT_POWERS_OF_TEN.tolist()
_ROWS_TRIED = 64  # with every number of decimal places at once


@dataclass(frozen=True)
class DecimalColumn:
    """Values of at most 15 digits with the same few decimal places: nearly all that people type."""

    values: Floats
    places: int
    bits: int  # every integer is smaller than 2^bits

    @cached_property
    def unit(self) -> Fraction:
        return Fraction(1, 10**self.places)

    def cut(self, block: slice, limbs: Floats) -> None:
        np.rint(self.values[block] * EXACT_POWERS_OF_TEN[self.places], out=limbs[0])
        _spread(limbs)


@dataclass(frozen=True)
class FloatColumn:
    """Any other values: each float exactly, and its tail to the typed decimal to about 31 digits."""

    variable: Variable
    typed: bool
    top: int  # every value is smaller than 2^top
    span: int

    @property
    def bits(self) -> int:
        if self.typed:  # a tail is rounded, so it gets all the room that its limbs have
            return limb_count(max(self.span + 80, 105)) * LIMB_BITS - 1
        return self.span + 53

    @cached_property
    def unit(self) -> Fraction:
        return Fraction(2) ** (self.top - self.bits)

    def cut(self, block: slice, limbs: Floats) -> None:
        values, tails = self.variable.values[block], self.variable.tails
        # Two factors, as 1/unit alone may be out of range.
        half = (self.bits - self.top) // 2
        wholes = values * 2.0**half * 2.0 ** (self.bits - self.top - half)
        np.rint(wholes, out=limbs[0])
        _spread(limbs)
        if self.typed:
            tails = printed_tails(values) if tails is None else tails[block]
            _add(limbs, np.rint(wholes * tails))


WideColumn = DecimalColumn | FloatColumn


def limb_count(bits: int) -> int:
    return bits // LIMB_BITS + 1


def widen(variable: Variable, typed: bool) -> WideColumn:
    """`typed` values stand for decimals; computed ones, such as logarithms, are the floats themselves."""
    largest = max(map(abs, variable.extent))
    if variable.tails is None:
        places = _decimal_places(variable.values, largest, typed)
        if places is not None:
            return DecimalColumn(variable.values, places, round(largest * 10**places).bit_length())
        # Among computed values, a few print short by chance. Moving only those would add noise.
        typed = typed and not holds_computed_values(variable.values)
    return FloatColumn(variable, typed, math.frexp(largest)[1], min(span_of(variable), WIDEST_SPAN))


def span_of(variable: Variable) -> int:
    """Bits between the largest value and the smallest that is not zero."""
    low, high = variable.extent
    smallest = min(abs(low), abs(high))
    if low <= 0 <= high:
        parts = (np.abs(variable.values[block]) for block in blocks(len(variable.values)))
        smallest = min(float(part.min() or part.min(where=part > 0, initial=np.inf)) for part in parts)
    return math.frexp(max(-low, high))[1] - math.frexp(smallest)[1]


def multiply(left: Floats, right: Floats, limbs: Floats) -> None:
    """Long multiplication, row by row, into `limbs`."""
    limbs[0] = 0
    for level, limb in enumerate(limbs):
        for place in range(max(0, level - len(left) + 1), min(level + 1, len(right))):
            limb += left[level - place] * right[place]
        if level + 1 < len(limbs):
            _carry(limb, limbs[level + 1])


def _spread(limbs: Floats) -> None:
    """Cut the whole numbers that stand in the first limb."""
    for low, high in pairwise(limbs):
        _carry(low, high)


def _add(limbs: Floats, wholes: Floats) -> None:
    """Long addition to a float's limbs. `wholes` are below its last bit, so no sum here is rounded."""
    before = limbs.copy()
    limbs[0] += wholes
    for level in range(1, len(limbs)):
        _carry(limbs[level - 1], limbs[level])
        limbs[level] += before[level]


def _carry(low: Floats, high: Floats) -> None:
    """Move what one limb cannot hold from `low` to `high`, which is overwritten."""
    np.rint(np.multiply(low, 1 / _BASE, out=high), out=high)
    low -= high * _BASE


def _decimal_places(values: Floats, largest: float, typed: bool) -> int | None:
    """The fewest decimal places that hold every value in 15 digits, if any do. Computed values get none."""
    if largest >= 2**53:
        return None
    count = bisect(_SCALES, 1e15, lo=1, key=lambda scale: largest * scale) if typed else 1
    scales, places = EXACT_POWERS_OF_TEN[:count], 0
    for block in blocks(len(values)):
        doubtful = values[block]
        while len(doubtful):
            enough = _survive(doubtful[:_ROWS_TRIED], scales[places:, None]).all(axis=1)
            if not enough.any():
                return None
            places += int(enough.argmax())
            if len(doubtful) <= _ROWS_TRIED:
                break
            doubtful = doubtful[~_survive(doubtful, scales[places])]
    return places


def _survive(values: Floats, scale: Floats) -> Mask:
    scaled = values * scale
    np.rint(scaled, out=scaled)
    scaled /= scale
    return np.equal(scaled, values)
