"""Cells grouped by shape: their text with every digit made 0, so that `$1,234.50` is `$0,000.00`.

A million cells have a few dozen shapes. The grammars judge each shape once, in plain Python, and the digits
of all the cells that share it are then read from fixed places.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from ..base.arrays import Integers, blocks
from . import arrow

Meaning = TypeVar("Meaning")

# One character for one, so that places hold. NFKC would also turn 10² into 102.
_PLAIN = {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)} | str.maketrans(
    "−‐‑‒–—―\xa0\u2009\u202f\u3000’￥￡", "-------    '¥£"
)


@dataclass(frozen=True, eq=False)
class Group:
    """Cells of one shape."""

    rows: Integers
    matrix: arrow.Bytes  # a row of bytes for each cell
    places: Integers  # each character's last byte, whose low half is the value of a digit, full-width or not

    def digits(self, characters: list[int] | range) -> arrow.Bytes:
        return np.asarray(self.matrix[:, self.places[characters]] & 15, np.uint8)

    def integers(self, start: int, stop: int) -> Integers:
        total = np.zeros(len(self.rows), np.int64)
        for digit in self.digits(range(start, stop)).T:
            total = total * 10 + digit
        return total


class Shapes:
    def __init__(self, texts: arrow.Strings) -> None:
        data, offsets = arrow.parts(texts)
        encoded = arrow.strings(_zeroed(data), offsets).dictionary_encode()
        self._texts = texts
        self._written: list[str] = encoded.dictionary.to_pylist()
        self.codes = arrow.to_numpy(encoded.indices)
        self.forms = [form.translate(_PLAIN) for form in self._written]
        self.counts: list[int] = np.bincount(self.codes, minlength=len(self.forms)).tolist()

    def each(self, judge: Callable[[str], int]) -> NDArray[np.int16]:
        """What `judge` says of each cell's shape."""
        return np.array([judge(form) for form in self.forms], np.int16).take(self.codes)

    def groups(self, read: Callable[[str], Meaning | None]) -> Iterator[tuple[Meaning, Group]]:
        """The cells of each shape that `read` finds a meaning in, a block at a time."""
        meanings = {code: meaning for code, form in enumerate(self.forms) if (meaning := read(form))}
        if not meanings:
            return
        narrow: Any = np.min_scalar_type(len(self.forms))  # NumPy sorts small integers by counting
        order, ends = np.argsort(self.codes.astype(narrow), kind="stable"), np.cumsum(self.counts)
        for code, meaning in meanings.items():
            rows = order[ends[code] - self.counts[code] : ends[code]]
            places = np.cumsum([len(character.encode()) for character in self._written[code]]) - 1
            for block in blocks(len(rows), 65_536):
                matrix = arrow.parts(arrow.take(self._texts, rows[block]))[0].reshape(-1, places[-1] + 1)
                yield meaning, Group(rows[block], matrix, places)


def _zeroed(data: arrow.Bytes) -> arrow.Bytes:
    digit = data - ord("0") < 10
    if data.max(initial=0) >= 0xEF:  # ０ to ９ are EF BC 90 to EF BC 99
        digit[2:] |= (data[:-2] == 0xEF) & (data[1:-1] == 0xBC) & (data[2:] - 0x90 < 10)
    zeroed: arrow.Bytes = data & ~(digit.view(np.uint8) * np.uint8(15))
    return zeroed
