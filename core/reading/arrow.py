"""Between NumPy and Arrow by their buffers, since pyarrow's own conversions import pandas."""

from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from ..base.arrays import for_each_block

Bytes = NDArray[np.uint8]
Offsets = NDArray[np.int32]
Strings = Any  # pyarrow.StringArray, which has no type stubs


def strings(data: bytes | Bytes, offsets: NDArray[np.integer]) -> Strings:
    """The texts between successive `offsets` of UTF-8 `data`, which is not copied."""
    buffers = [None, pa.py_buffer(np.ascontiguousarray(offsets, np.int32)), pa.py_buffer(data)]
    return pa.Array.from_buffers(pa.string(), len(offsets) - 1, buffers)


def parts(texts: Strings) -> tuple[Bytes, Offsets]:
    """The data and offsets that `strings` would make `texts` from."""
    _, offsets, data = texts.buffers()
    bounds = np.frombuffer(offsets, np.int32, len(texts) + 1, 4 * texts.offset)
    return np.frombuffer(data, np.uint8, bounds[-1]), bounds


def take(texts: Strings, indices: NDArray[np.integer]) -> Strings:
    buffer = pa.py_buffer(np.ascontiguousarray(indices, np.int64))
    return texts.take(pa.Array.from_buffers(pa.int64(), len(indices), [None, buffer]))


def to_numpy(array: Any) -> NDArray[Any]:
    if array.type == pa.bool_():
        return to_numpy(array.cast(pa.uint8())).view(np.bool_)
    return np.from_dlpack(array)


def to_floats(texts: Strings) -> NDArray[np.float64]:
    """Correctly rounded. Raises `ValueError` unless every text is a plain number."""
    parts = for_each_block(lambda block: texts[block].cast(pa.float64()), len(texts), 131_072)
    return np.concatenate(list(map(to_numpy, parts)))
