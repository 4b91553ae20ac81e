"""Array types, and the blocks of rows that keep a long pass inside the processor's cache."""

import math
import os
from collections.abc import Callable, Iterator
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Mask = NDArray[np.bool_]
Result = TypeVar("Result")
_MOST_THREADS = 4  # more would only wait for memory

# BLAS shares longer vectors among threads, which at this size costs more than it saves.
ONE_THREAD = 10_000
_FEW_PRODUCTS = 50


def finite(value: float) -> float | None:
    """For strict JSON, which has no NaN or infinity."""
    return value if math.isfinite(value) else None


def blocks(rows: int, size: int = 16_384) -> Iterator[slice]:
    return (slice(start, min(start + size, rows)) for start in range(0, rows, size))


def inner_products(left: Floats, right: Floats) -> Floats:
    """left @ right.T. For a few long rows, BLAS is quicker to take them pair by pair."""
    few = len(left) * len(right) <= _FEW_PRODUCTS
    return np.vecdot(left[:, None], right) if few else left @ right.T


def for_each_block(work: Callable[[slice], Result], rows: int, size: int) -> Iterator[Result]:
    """In order, and on several cores, since NumPy and Arrow let go of the interpreter. At least one block."""
    if rows <= size:
        yield work(slice(0, rows))
        return
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(min(_MOST_THREADS, os.cpu_count() or 1)) as pool:
        yield from pool.map(work, blocks(rows, size))


def evenly_spaced(rows: int, at_most: int) -> Integers:
    """The indices of an even sample that has the first and last row."""
    return np.linspace(0, rows - 1, min(rows, at_most)).round().astype(np.int64)
