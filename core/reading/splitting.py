"""Text to a grid of cells.

The CSV readers of Arrow and pandas want rows of one length and lose the rows' numbers, so the separators are
found here with NumPy. Quoting is RFC 4180's, with the leniency of Python's `csv` module.
"""

import numpy as np

from ..base.arrays import Mask, for_each_block
from ..base.errors import InputError
from .arrow import Bytes, Offsets
from .grid import Grid
from .options import MAX_CELLS, MAX_ROWS

SPACES = (" ", "  ")  # a run of at least this many spaces
_LINE_FEED, _RETURN, _QUOTE, _SPACE, _TAB = b'\n\r" \t'


def split(data: bytes, separator: str) -> Grid:
    """`data` is UTF-8. An empty `separator` makes one column."""
    if separator in SPACES:
        data = data.replace("\u3000".encode(), b"  ")
    elif len(separator.encode()) > 1:
        data = data.replace(separator.encode(), b"\t")
    mark = _TAB if len(separator.encode()) > 1 else ord(separator or "\n")
    data = _without_lone_returns(data)
    raw = np.frombuffer(data, np.uint8)
    if separator in SPACES:
        mark, ends = (
            _SPACE,
            np.sort(np.append(_find(raw, _LINE_FEED), _gaps(raw, len(separator))), kind="stable"),
        )
    else:
        ends = _find(raw, mark, _LINE_FEED)
    if b'"' in data:
        ends = ends[~_quoted(raw, ends, mark)]
    unended = not len(ends) or ends[-1] != len(raw) - 1 or raw[-1] != _LINE_FEED
    starts = np.concatenate([[-1], ends, [len(raw)][: int(unended)]], dtype=np.int32, casting="unsafe")
    starts += 1
    firsts = np.flatnonzero(np.concatenate([[True], _are_line_feeds(raw, ends), np.ones(int(unended), bool)]))
    if len(firsts) - 1 > MAX_ROWS:
        raise InputError("reading.too_many_rows", limit=MAX_ROWS)
    return Grid(data, starts, firsts, separator=separator)


def _are_line_feeds(raw: Bytes, places: Offsets) -> Mask:
    found = for_each_block(lambda block: raw.take(places[block]) == _LINE_FEED, len(places), 262_144)
    return np.concatenate(list(found))


def _find(raw: Bytes, first: int, second: int | None = None) -> Offsets:
    def within(block: slice) -> Offsets:
        matches = raw[block] == first
        if second is not None:
            matches |= raw[block] == second
        return np.flatnonzero(matches).astype(np.int32) + np.int32(block.start)

    found, count = [], 0
    for places in for_each_block(within, len(raw), 1_048_576):
        found.append(places)
        if (count := count + len(places)) > MAX_CELLS:
            raise InputError("reading.too_many_cells", limit=MAX_CELLS)
    return np.concatenate(found)


def _at(raw: Bytes, places: Offsets) -> Bytes:
    """The bytes at `places`, as if the file began and ended with a line feed."""
    return np.where((places < 0) | (places >= len(raw)), _LINE_FEED, raw.take(places, mode="clip"))


def _without_lone_returns(data: bytes) -> bytes:
    if b"\r" not in data:
        return data
    raw = np.frombuffer(data, np.uint8)
    returns = _find(raw, _RETURN)
    lone = returns[raw.take(returns + 1, mode="clip") != _LINE_FEED]
    if not len(lone):
        return data
    raw = raw.copy()
    raw[lone] = _LINE_FEED
    return raw.tobytes()


def _runs(places: Offsets) -> tuple[Offsets, Offsets]:
    """The first and last of each run of adjacent places."""
    apart = np.diff(places) > 1
    return places[np.append(True, apart)[: len(places)]], places[np.append(apart, True)[: len(places)]]


def _gaps(raw: Bytes, least: int) -> Offsets:
    """Where runs of spaces start, other than at either end of a line."""
    first, last = _runs(_find(raw, _SPACE, _TAB))
    inside = (_at(raw, first - 1) != _LINE_FEED) & ~np.isin(_at(raw, last + 1), (_LINE_FEED, _RETURN))
    return first.compress(inside & ((last - first + 1 >= least) | (raw[first] == _TAB)))


def _at_edge(raw: Bytes, quotes: Offsets, step: int, mark: int) -> Mask:
    """Whether only spaces lie between each quote and the start (`step` -1) or end (1) of a cell."""
    places = quotes + step
    beside = _at(raw, places)
    padded = np.flatnonzero((beside == _SPACE) & (mark != _SPACE))
    for distance in range(1, 64):
        if not len(padded):
            break
        beside[padded] = _at(raw, places[padded] + step * distance)
        padded = padded[beside[padded] == _SPACE]
    return np.asarray((beside == mark) | (beside == _LINE_FEED) | (beside == _RETURN))


def _quoted(raw: Bytes, ends: Offsets, mark: int) -> Mask:
    """Which of the separators and line feeds at `ends` lie inside quoted cells."""
    first, last = _runs(_find(raw, _QUOTE))
    odd = (last - first) % 2 == 0  # quotes in pairs change nothing
    first, last = first[odd], last[odd]
    # A quote at a cell's start opens it or closes an open one. Any other leaves no cell open, as in 5" pipe.
    leading = _at_edge(raw, first, -1, mark)
    count = np.cumsum(leading, dtype=np.int32)
    opening = np.flatnonzero(((count - np.maximum.accumulate(np.where(leading, 0, count))) % 2)[:-1])
    start, stop = np.searchsorted(ends, first[opening]), np.searchsorted(ends, first[opening + 1])
    opening, start, stop = opening[stop > start], start[stop > start], stop[stop > start]
    # A forgotten quote, or ditto marks, must not swallow the rows that follow.
    lines = np.append(0, np.cumsum(_are_line_feeds(raw, ends), dtype=np.int32))
    ditto = (_at(raw, last[opening] + 1) == mark) & leading[opening + 1]
    sound = (lines[start] == lines[stop]) | (_at_edge(raw, last[opening + 1], 1, mark) & ~ditto)
    change = np.zeros(len(ends) + 1, np.int8)
    change[start[sound]] += 1
    change[stop[sound]] -= 1
    return np.cumsum(change[:-1], dtype=np.int8).astype(bool)
