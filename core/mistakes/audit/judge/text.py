"""Text among the data. Functions skip it or fail, and a chart plots it as 0 or gives up its x."""

import numpy as np

from ....base.arrays import Mask
from ....base.messages import Message
from ..book.blocks import Block
from ..book.tree import Node, call
from ..finding import Finding, Level
from ..regression import Regression
from .axes import unevenness
from .corrections import with_ranges, without

_OUTLIER = 6  # residual standard deviations


def text_in_range(regression: Regression) -> Finding | None:
    x, y, chart, use = regression.x, regression.y, regression.chart, regression.uses[0]
    if chart and not chart.has_x_values:
        x = None
    blocks = [block for block in (y, x) if block and block.area and not block.computed]
    if not any(np.isnan(block.numbers).any() and block.written.any() for block in blocks):
        return None
    spelled = {block: block.holding(str) & ~np.isnan(block.operands) for block in blocks}
    if x in spelled and x is not None and x.shape == y.shape:
        # Such a cell counts only if its row would then be data, which a header such as "2024" is not.
        complete = _readable(x) & _readable(y) & ~regression.hidden.reshape(y.shape)
        spelled = {block: cells & complete for block, cells in spelled.items()}
    cells = [address for block, mask in spelled.items() for address in _addresses(block, mask)]
    if not cells:
        return _words_on_chart(regression) if chart and regression.y_line else None

    def as_numbers(node: Node, block: Block | None) -> Node:
        if block is None or block not in spelled or not spelled[block].any():
            return node
        if _readable(block).all():
            return call("*", node, 1.0)
        gap: Node = call("NA") if chart else ""
        return call("IFERROR", call("*", call("()", call("&", node, "")), 1.0), gap)

    nodes = as_numbers(use.y, y), as_numbers(use.x, x)
    key = "audit.text_skipped" if regression.pairwise else "audit.text_refused"
    level: Level = (
        "doubt" if regression.pairwise and _are_outliers(regression, regression.on(*nodes)) else "mistake"
    )
    if chart and y in spelled and spelled[y].any():
        key = "audit.text_plotted_as_zero"
    elif chart and x:
        key = "audit.text_for_x"
        level = "mistake" if unevenness(x.operands.ravel()[_readable(x).ravel()]) else "doubt"
    return Finding(
        "text_in_range", level, regression, Message(key, cells=cells), with_ranges(regression, *nodes)
    )


def _words_on_chart(regression: Regression) -> Finding | None:
    """A header taken in, a remark such as n/a, or a formula's empty text."""
    x, y, chart = regression.x, regression.y, regression.chart
    assert chart is not None
    if regression.points is None or (x and x.shape != y.shape):
        return None
    words = y.holding(str) & regression.points.used.reshape(y.shape)
    cause = Message("audit.words_plotted_as_zero", cells=_addresses(y, words))
    if chart.has_x_values and x and 0 < 2 * x.holding(str).sum() < x.numbers.size:
        cause = Message("audit.words_for_x", cells=_addresses(x, x.holding(str)))
        words = words | x.holding(str)
    if not words.any():
        return None
    return Finding("text_in_range", "doubt", regression, cause, without(regression, words.ravel()))


def _readable(block: Block) -> Mask:
    return np.asarray(~np.isnan(block.numbers) | (block.holding(str) & ~np.isnan(block.operands)))


def _addresses(block: Block, cells: Mask) -> list[str]:
    return [block.area.place(index).address for index in np.flatnonzero(cells).tolist()] if block.area else []


def _are_outliers(regression: Regression, right: Regression) -> bool:
    """An apostrophe is one way to set a wild point aside."""
    fit, points, complete = regression.fit, regression.points, right.points
    if not (fit and fit.df > 1 and fit.residual_sd and points and complete):
        return False
    added = complete.used & ~points.used
    x = [values[added] for values in complete.x]
    misses = np.abs(complete.y[added] - fit.curve.at(x))
    return bool((misses > _OUTLIER * fit.residual_sd * np.hypot(1, fit.curve.spread(x))).all())
