"""Σ weight × monomial × monomial over all rows, without rounding: the only pass over the data."""

from collections.abc import Sequence
from functools import reduce
from itertools import accumulate, combinations_with_replacement, pairwise, starmap
from operator import add

import numpy as np

from ...base.arrays import Floats, Integers, blocks, inner_products
from .limbs import BLOCK_ROWS, LIMB_BITS, WideColumn, limb_count, multiply
from .polynomials import ONE, Monomial, product_of

# Blocks whose sums, each within 2^53, fit one int64.
_BLOCKS_A_RUN = 2**9
# More limbs than this come only from high powers of values that span dozens of orders of magnitude.
_MOST_LIMBS = 1200
# Rows in a group whose products, each within 2^40, fit one int64.
MOST_ROWS_A_GROUP = 2**22
_ADDITIONS_A_FIT = 400_000  # these take about as long as one fit by itself
_MOST_SUMS = 30_000_000


class TooWideError(Exception):
    """The exact sums would take more than ordinary time."""


def moments(
    columns: Sequence[WideColumn], weights: WideColumn | None, monomials: Sequence[Monomial], rows: int
) -> dict[Monomial, int]:
    """The sum for each product of two of `monomials`, keyed by that product, in the units of the columns."""
    monomials = _with_factors(monomials)
    fewer = _enough_to_multiply(monomials)
    # Those come first, so that without weights the left factors are the top of the same array.
    right = _Stack([*fewer, *(monomial for monomial in monomials if monomial not in fewer)], columns, 0)
    left = _Stack(fewer, columns, weights.bits if weights else 0)
    if right.edges[-1] > _MOST_LIMBS:
        raise TooWideError

    def limb_sums(block: slice) -> Integers:
        right.cut(block, columns)
        if weights is not None:
            left.weigh(block, right, weights)
        factors = right.limbs[: left.edges[-1]] if weights is None else left.limbs
        return inner_products(factors, right.limbs).astype(np.int64)

    every_block = list(blocks(rows, BLOCK_ROWS))
    runs = (reduce(add, map(limb_sums, every_block[run])) for run in blocks(len(every_block), _BLOCKS_A_RUN))
    totals = reduce(add, (sums.astype(object) for sums in runs))
    joined = _join_limbs(_join_limbs(totals, left.edges).T, right.edges).T.tolist()
    return {
        product_of(first, second): total
        for first, row in zip(left.places, joined, strict=True)
        for second, total in zip(right.places, row, strict=True)
    }


def moments_by_group(
    columns: Sequence[WideColumn],
    weights: WideColumn | None,
    monomials: Sequence[Monomial],
    codes: Integers,
    count: int,
) -> dict[Monomial, np.ndarray]:
    """The same sums for each of `count` groups, as arrays of Python integers.

    Raises `TooWideError` where a fit of each group by itself would be quicker.
    """
    monomials = _with_factors(monomials)
    left, right = _Stack(monomials, columns, weights.bits if weights else 0), _Stack(monomials, columns, 0)
    pairs = {product_of(*pair): pair for pair in combinations_with_replacement(monomials, 2)}
    limbs = [
        (product, i, j, LIMB_BITS * (i - left.places[first].start + j - right.places[second].start))
        for product, (first, second) in pairs.items()
        for i in range(left.places[first].start, left.places[first].stop)
        for j in range(right.places[second].start, right.places[second].stop)
    ]
    if len(limbs) * len(codes) > _ADDITIONS_A_FIT * count or len(limbs) * count > _MOST_SUMS:
        raise TooWideError
    sums = np.zeros((len(limbs), count), np.int64)
    for block in blocks(len(codes), BLOCK_ROWS):
        right.cut(block, columns)
        whole_left = whole_right = right.limbs.astype(np.int64)
        if weights is not None:
            left.weigh(block, right, weights)
            whole_left = left.limbs.astype(np.int64)
        for total, (_, i, j, _) in zip(sums, limbs, strict=True):
            # Without weights, the first limb is the constant 1.
            np.add.at(total, codes[block], whole_left[i] * whole_right[j] if i or weights else whole_right[j])
    result: dict[Monomial, np.ndarray] = {}
    for total, (product, _, _, shift) in zip(sums, limbs, strict=True):
        part = total.astype(object)
        result[product] = result[product] + (part << shift) if product in result else part
    return result


def _with_factors(monomials: Sequence[Monomial]) -> list[Monomial]:
    """With all that they are built from, each after its factors, and so 1 first."""
    parts = {part for m in monomials for end in range(len(m)) for part in (m[: end + 1], m[end : end + 1])}
    return sorted({ONE, *parts}, key=lambda monomial: (len(monomial), monomial))


def _enough_to_multiply(monomials: Sequence[Monomial]) -> Sequence[Monomial]:
    """Left-hand factors that still give every product: for powers of one x, the middle ones are spare."""
    powers = [monomial for monomial in monomials if monomial and set(monomial) == {0}]
    fewer = [monomial for monomial in monomials if monomial not in powers[:-1]]
    if len(fewer) == len(monomials):
        return monomials
    reached = {product_of(first, second) for first in fewer for second in monomials}
    needed = {product_of(*pair) for pair in combinations_with_replacement(monomials, 2)}
    return fewer if reached == needed else monomials


class _Stack:
    """The limbs of some monomials for one block of rows. Fresh memory for each block would cost most."""

    def __init__(self, monomials: Sequence[Monomial], columns: Sequence[WideColumn], more_bits: int) -> None:
        bits = (more_bits + sum(columns[atom].bits for atom in monomial) for monomial in monomials)
        self.edges = [0, *accumulate(map(limb_count, bits))]
        self.places = dict(zip(monomials, starmap(slice, pairwise(self.edges)), strict=True))
        self.limbs = np.empty((self.edges[-1], 0))

    def __getitem__(self, monomial: Monomial) -> Floats:
        return self.limbs[self.places[monomial]]

    def cut(self, block: slice, columns: Sequence[WideColumn]) -> None:
        self._make_room(block)
        for monomial in sorted(self.places, key=len)[1:]:
            if len(monomial) == 1:
                columns[monomial[0]].cut(block, self[monomial])
            else:
                multiply(self[monomial[:-1]], self[monomial[-1:]], self[monomial])

    def weigh(self, block: slice, plain: "_Stack", weights: WideColumn) -> None:
        """Takes `plain`'s monomials times the weights."""
        self._make_room(block)
        weights.cut(block, self[ONE])
        for monomial in list(self.places)[1:]:
            multiply(plain[monomial], self[ONE], self[monomial])

    def _make_room(self, block: slice) -> None:
        if self.limbs.shape[1] != block.stop - block.start:
            self.limbs = np.ones((self.edges[-1], block.stop - block.start))


def _join_limbs(totals: np.ndarray, edges: Sequence[int]) -> np.ndarray:
    """Add each monomial's rows of limb sums into one row of Python integers."""
    shifts = [LIMB_BITS * level for start, stop in pairwise(edges) for level in range(stop - start)]
    return np.add.reduceat(totals << np.array(shifts, dtype=object)[:, None], edges[:-1], axis=0)
