"""Rows of totals, means and the like that a range takes in."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from ....base.arrays import Integers, Mask
from ....base.errors import InputError
from ....base.messages import Message
from ....reading import ReadOptions, read_table
from ....reading.labels import Label, label_of
from ..book.blocks import Objects, Unfollowed
from ..book.library import DEVIATIONS, VARIANCES
from ..book.places import Area, Place
from ..book.tree import Call, Ref, walk
from ..finding import Finding
from ..regression import Regression
from .corrections import without

_SUMMARIES = {
    "SUM",
    "SUBTOTAL",
    "AGGREGATE",
    "AVERAGE",
    "MEDIAN",
    "MAX",
    "MIN",
    "COUNT",
    *DEVIATIONS,
    *VARIANCES,
}
_MOST_FORMULAS = 200  # the last of a column of formulas
_MOST_ROWS_READ = 20_000
_LABEL_REACH = 8
_AS_WRITTEN = ReadOptions(
    header_row=1, separator="\t", decimal=".", encoding="utf-8", layout="columns", months=False
)


def total_in_range(regression: Regression) -> Finding | None:
    y, points = regression.y_line, regression.points
    if not (y and points) or points.used.sum() < 4:
        return None
    by_formula = _summarising(regression, y)
    x = regression.x_lines
    if x and x.span(regression.across) == y.span(regression.across) and regression.x:
        # Beside an ordinary x, an average fills a gap or makes a forecast.
        no_x = np.isnan(regression.x.numbers).any(axis=0 if regression.across else 1)
        by_formula &= no_x | _summarising(regression, x)
    rows = (by_formula | _by_arithmetic(regression, y)) & points.used
    if not rows.any():
        return None
    cells = [y.place(index).address for index in np.flatnonzero(rows).tolist()]
    cause = Message("audit.total", cells=cells)
    return Finding("total_in_range", "mistake", regression, cause, without(regression, rows))


def _summarising(regression: Regression, area: Area) -> Mask:
    """The cells whose formula sums up others of the same range, unlike a running total or a moving mean."""
    across, sheet = regression.across, regression.book.sheet(area.sheet)
    line = area.over(area.span(not across)[:1], not across)
    found = np.zeros(line.size, bool)
    calculated = np.flatnonzero(sheet.calculated[line.top : line.bottom + 1, line.left : line.right + 1])
    for index in calculated[-_MOST_FORMULAS:].tolist():
        place = line.place(index)
        formula = sheet.formula_at.get(place)
        step = (0, 1) if across else (1, 0)
        neighbours = place.moved(*step), place.moved(-step[0], -step[1])
        if formula and not any(sheet.formula_at.get(other) is formula for other in neighbours):
            found[index] = _sums_up(regression, place, line)
    return found


def _sums_up(regression: Regression, place: Place, line: Area) -> bool:
    try:
        calls = [node for node in walk(regression.book.tree_at(place)) if isinstance(node, Call)]
    except Unfollowed:
        return False
    across = regression.across
    for summary in (node for node in calls if node.function in _SUMMARIES):
        for area in (part.area(place) for part in summary.arguments if isinstance(part, Ref)):
            own, other = line.span(across), area.span(across)
            shared = min(own.stop, other.stop) - max(own.start, other.start)
            if area.track(across) == line.track(across) and shared >= 2:
                return True
    return False


def _by_arithmetic(regression: Regression, y: Area) -> Mask:
    """The rows that the table reader would set aside, if a label or their size also marks them out."""
    points = regression.points
    assert points is not None
    found, at = np.zeros(len(points.y), bool), np.flatnonzero(points.used)
    if len(at) > _MOST_ROWS_READ:
        return found
    columns = [points.y] if points.counted else [*points.x, points.y]
    labels, rows = _labels(regression, y)[at], np.array(columns).T[at]
    named = {label: label_of(label) != Label.NONE for label in set(labels)}
    marked = np.array([named[label] for label in labels])
    marked[-1] |= not points.counted and bool((np.abs(rows[-1]) > 1.5 * np.abs(rows[:-1]).max(axis=0)).all())
    if not marked.any():
        return found
    lines = ["\t".join(["row", *(f"v{j}" for j in range(len(columns)))])]
    for label, values in zip(labels, rows.tolist(), strict=True):
        lines.append("\t".join([label, *(f"{value:.15g}" for value in values)]))

    def rows_read(keep_totals: bool) -> Integers:
        options = replace(_AS_WRITTEN, keep_totals=keep_totals)
        return read_table("\n".join(lines).encode(errors="replace"), options).rows

    with suppress(InputError):
        if len(kept := rows_read(False)) < len(at):
            aside = np.setdiff1d(rows_read(True), kept) - 2  # counted from the first under the header
            found[at[aside]] = marked[aside]
    return found


def _labels(regression: Regression, y: Area) -> Objects:
    """For each of y's cells, the nearest text to its left, or above it where the data run across."""
    across = regression.across
    own = y.span(not across).start
    labels = np.full(y.size, "", object)
    if own:
        block = regression.book.block(y.over(range(max(0, own - _LABEL_REACH), own), not across))
        cells, texts = (each.T if across else each for each in (block.others, block.holding(str)))
        for row, column in np.argwhere(texts).tolist():
            labels[row] = " ".join(cells[row, column].replace('"', "").split())
    return labels
