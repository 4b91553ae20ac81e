"""Ranges that moved when their formula was filled or copied, unlike a window that is meant to."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import Literal

from ....base.messages import Message
from ..book.blocks import Error
from ..book.places import Place
from ..book.tree import Ref, walk
from ..finding import Finding, Level
from ..regression import Regression, Use
from .corrections import with_ranges
from .surroundings import cell_at, is_datum

Copy = tuple[Regression, Use]


def slid_ranges(regressions: list[Regression]) -> Iterator[tuple[Finding, list[Regression]]]:
    """Each with the regressions that it accounts for."""
    copies: dict[object, list[Copy]] = defaultdict(list)
    for regression in regressions:
        if regression.kind == "function" and regression.y_line:
            for use in regression.uses:
                copies[use.place.sheet, use.y, use.x].append((regression, use))
    for run in copies.values():
        run.sort(key=lambda copy: copy[1].place)
        tracks: dict[object, list[Copy]] = defaultdict(list)
        fills: dict[int, list[Copy]] = defaultdict(list)
        for regression, use in run:
            assert regression.y_line is not None
            tracks[regression.y_line.track(regression.across)].append((regression, use))
            fills[use.place.column if regression.across else use.place.row].append((regression, use))
        for found in (*map(_along, tracks.values()), *map(_sideways, fills.values())):
            if found:
                yield found


def _along(run: list[Copy]) -> tuple[Finding, list[Regression]] | None:
    """A window that is meant to roll is shorter than the data, so it has fresh data to roll on to."""
    cells = {use.place for _, use in run}
    first, first_use = run[0]
    if all(regression is first for regression, _ in run) or not _holds_all_data(first, cells):
        return None
    length = first.y.numbers.size
    slid: list[Copy] = []
    for regression, use in run[1:]:
        near = _distance(use.place, first_use.place) < length
        continues = bool(slid) and _distance(use.place, slid[-1][1].place) == 1
        shown = isinstance(regression.book.value(use.place), float | Error)
        if (near or continues) and shown and _has_left(regression, first):
            slid.append((regression, use))
    if not slid:
        return None
    last, last_use = slid[-1]
    assert last.y_line is not None
    level: Level = "mistake"
    key = "audit.slid"
    if any(map(last.y_line.holds, cells)) and (_in_step(first, last) or not _moves_otherwise(last_use)):
        level, key = "doubt", "audit.slid_on_to_itself"
    elif last_use.formula == first_use.formula and not _moves_otherwise(last_use):
        level = "doubt"  # it may show how the fit changes as the first points go
    return _finding(key, level, run[0], slid)


def _sideways(run: list[Copy]) -> tuple[Finding, list[Regression]] | None:
    """Filled over several y columns, x moves on to the y before."""
    slid = [after for before, after in pairwise(run) if after[0].x and after[0].x.area == before[0].y_line]
    if not slid or len(slid) < len(run) - 1:
        return None
    (first, first_use), (second, use) = run[:2]
    x = Ref.to(first.x.area) if first.x and first.x.area else first_use.x
    cause = Message("audit.slid_sideways", x=second.address("x"), right=first.address("x"))
    uses, faulty = [each for _, each in slid], [each for each, _ in slid]
    correction = with_ranges(second.on(use.y, use.x, use), use.y, x, uses, pinned=["x"])
    return Finding("slid_range", "doubt", second, cause, correction), faulty


def _finding(key: str, level: Level, first: Copy, slid: list[Copy]) -> tuple[Finding, list[Regression]]:
    regression, use = first
    uses = [each for _, each in slid]
    correction = with_ranges(regression.on(use.y, use.x, use), use.y, use.x, uses, pinned=["x", "y"])
    last = slid[-1][0]
    assert regression.y_line is not None
    assert last.y_line is not None
    moved: Literal["x", "y"] = "y" if last.y_line != regression.y_line else "x"
    before, after = (str(each.address(moved)).rpartition("!")[2] for each in (regression, last))
    cause = Message(key, before=before, after=after, cell=uses[-1].place.address)
    correction = replace(correction, places=correction.places or tuple(each.place for each in uses))
    faulty = [each for each, _ in slid]
    return Finding("slid_range", level, regression, cause, correction, tuple(faulty)), faulty


def _holds_all_data(regression: Regression, run: set[Place]) -> bool:
    y = regression.y_line
    assert y is not None
    span = y.span(regression.across)
    starts_with_data = any(isinstance(regression.book.value(y.place(index)), float) for index in (0, 1))
    before = is_datum(regression, y, span[0] - 1, span[0]) and _has_x(regression, -1)
    after = is_datum(regression, y, span[-1] + 1, span[-1]) and cell_at(regression, y, span.stop) not in run
    return starts_with_data and not before and not after


def _has_x(regression: Regression, offset: int) -> bool:
    x = regression.x_lines
    if x is None:
        return True
    return isinstance(
        regression.book.value(cell_at(regression, x, x.span(regression.across)[0] + offset)), float
    )


def _has_left(regression: Regression, first: Regression) -> bool:
    """Whether a range has moved whole. One that only grows or shrinks has a $ where it is meant."""
    pairs = (regression.y_line, first.y_line), (regression.x_lines, first.x_lines)
    return any(now and was and now != was and now.shape == was.shape for now, was in pairs)


def _in_step(first: Regression, last: Regression) -> bool:
    return (first.y_line != last.y_line) == (first.x_lines != last.x_lines)


def _moves_otherwise(use: Use) -> bool:
    """Whether each copy has an input of its own, such as the x to predict for."""
    ranges = [*walk(use.y), *walk(use.x)]
    return any(
        isinstance(node, Ref) and not node.is_fixed and node not in ranges for node in walk(use.formula)
    )


def _distance(one: Place, other: Place) -> int:
    return max(abs(one.row - other.row), abs(one.column - other.column))
