"""What a regression would give on other ranges, and the formula that has them."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from ....base.arrays import Floats, Mask, evenly_spaced
from ....base.messages import Message
from ....fitting.fit import Fit
from ..book.blocks import UNSAVED, Block, Error, Unfollowed
from ..book.book import Book
from ..book.evaluation import evaluate
from ..book.places import Area, Place
from ..book.tree import Call, Node, Ref, call, fixed, rewritten, substituted, text_of, walk
from ..finding import Correction, Difference
from ..regression import Regression, Use

Each = TypeVar("Each")
_MOST_WORKED_OUT = 50  # of the cells of a filled run


def sample(run: Sequence[Each]) -> list[Each]:
    return [run[index] for index in evenly_spaced(len(run), _MOST_WORKED_OUT).tolist()]


def in_cell(book: Book, place: Place, formula: Node) -> Difference | None:
    """The cell's stored value beside what this formula would give there; of an array, its worst cell."""
    if place not in book.sheet(place.sheet).arrays:
        formula = rewritten(formula, lambda node: _intersected(node, place))
    try:
        right = evaluate(book, formula, place).numbers
    except Unfollowed:
        return None
    filled = book.sheet(place.sheet).arrays.get(place, place.area)
    rows, columns = map(min, filled.shape, right.shape)
    differences = []
    for index in sample(range(rows * columns)):
        cell, number = place.moved(*divmod(index, columns)), float(right[divmod(index, columns)])
        value = book.value(cell)
        if isinstance(value, float | Error) and value != UNSAVED and not np.isnan(number):
            shown = value.code if isinstance(value, Error) else value
            differences.append(Difference(Message("audit.of_cell", cell=cell.address), shown, number))
    return worst(differences)


def _intersected(node: Node, place: Place) -> Node:
    """Outside an array formula, FORECAST takes from a range of new x the one in its own row or column."""
    match node:
        case Call("FORECAST" | "FORECAST.LINEAR", (Ref(is_cell=False) as new, *known)):
            area = new.area(place)
            across = area.shape[0] == 1
            return call(node.function, Ref.to(area.over(place.area.span(across), across)), *known)
    return node


def worst(differences: Sequence[Difference | None]) -> Difference | None:
    return max(filter(None, differences), key=lambda difference: difference.size, default=None)


def formula_text(formula: Node, at: Place) -> str | None:
    """None where it would have to spell out data."""
    if any(isinstance(node, Block) and node.numbers.size > 10 for node in walk(formula)):
        return None
    return f"={text_of(formula, at)}"


def in_cells(book: Book, uses: Sequence[Use], rewrite: Callable[[Use], Node]) -> Correction | None:
    """Each of the uses' formulas rewritten, with the cells that hold it. None if the first stays as it is."""
    copies: dict[int, list[Use]] = defaultdict(list)
    for use in uses:
        copies[id(use.formula)].append(use)
    corrections = []
    for first, *rest in sample(list(copies.values())):
        if (formula := rewrite(first)) != first.formula:
            places = tuple(dict.fromkeys(use.place for use in (first, *rest)))
            difference = worst([in_cell(book, place, formula) for place in sample(places)])
            corrections.append(Correction(difference, formula_text(formula, first.place), formula, places))
        elif not corrections:
            return None
    return replace(corrections[0], others=tuple(corrections[1:]))


def with_ranges(
    regression: Regression, y: Node, x: Node, uses: Sequence[Use] = (), pinned: Collection[str] = ()
) -> Correction:
    """With `y` and `x`, written as for the regression's first cell, in place of its own ranges.

    Those that are `pinned` get a $ even in a filled formula.
    """

    def rewrite(use: Use) -> Node:
        ranges: dict[Node, Node] = {}
        for name, old, new in (("x", use.x, x), ("y", use.y, y)):
            if old is not None:
                new = fixed(new, regression.place)
                ranges[old] = new if name in pinned else _fillable(new, use, regression)
        return substituted(use.formula, ranges)

    right = regression.on(y, x)
    # There is none without a formula, or for one that has its ranges from other cells.
    correction = in_cells(regression.book, uses or regression.uses, rewrite)
    if correction and correction.difference:
        return correction
    difference = between(regression.fit, right.fit)
    return replace(correction or Correction(fix=formula_for(right)), difference=difference)


def _fillable(node: Node, use: Use, regression: Regression) -> Node:
    """In a filled formula, ranges keep the user's own $ signs, so that each copy keeps its own data."""
    at, across = use.place, regression.across
    formula = regression.book.sheet(at.sheet).formula_at.get(at)
    if not formula or len(formula.places) == 1:
        return node
    refs = (part for part in (*walk(use.y), *walk(use.x)) if isinstance(part, Ref))
    own = {ref.area(at).track(across): ref for ref in refs}

    def anchored(part: Node) -> Node:
        if isinstance(part, Ref) and (like := own.get(part.area(at).track(across))):
            return like.moved_to(part.area(at), at)
        return part

    return rewritten(node, anchored)


def between(fit: Fit | None, right: Fit | None) -> Difference | None:
    """The slopes of two lines, unless they agree; else the fitted values where they are farthest apart."""
    if not (fit and right):
        return None
    slopes = fit.coefficients[-1] or 0.0, right.coefficients[-1] or 0.0
    if right.problem.is_line and not np.isclose(*slopes, rtol=1e-9, atol=0):
        return Difference(Message("audit.of_slope"), *slopes)
    return in_fitted_values(fit.curve.at(right.problem.x_values), right)


@np.errstate(all="ignore")
def in_fitted_values(values: Floats, right: Fit) -> Difference | None:
    """`values` stand for the right fit's rows."""
    fitted = right.curve.at(right.problem.x_values)
    row = int(np.nan_to_num(np.abs(values - fitted)).argmax())
    quantity = Message("audit.of_fitted", x=[float(x[row]) for x in right.problem.x_values[:3]])
    return Difference(quantity, float(values[row]), float(fitted[row])) if np.isfinite(values[row]) else None


def formula_for(regression: Regression) -> str | None:
    """A chart's series, or the worksheet function that gives the regression."""
    use = regression.uses[0]
    y, x = fixed(use.y, use.place), fixed(use.x, use.place)
    only_ranges = all(isinstance(n, Ref) or (isinstance(n, Call) and n.function == "()") for n in (y, x))
    if regression.chart and regression.chart.has_x_values and only_ranges:
        return formula_text(call("SERIES", None, x, y, 1.0), Place("", 0, 0))
    return function_for(regression)


def function_for(regression: Regression) -> str | None:
    use = regression.uses[0]
    if regression.model.formula or regression.weights is not None:
        return None
    if regression.kind in ("function", "trendline") and _suits_slope(regression):
        return formula_text(fixed(call("SLOPE", use.y, use.x), use.place), use.place)
    return formula_text(linest_of(regression), use.place)


def _suits_slope(regression: Regression) -> bool:
    fit, points = regression.fit, regression.points
    return bool(fit and fit.problem.is_line and fit.problem.has_constant and points and not points.counted)


def linest_of(regression: Regression) -> Call:
    """It gives the unknowns backwards: ln a for the a of an exponential or a power."""
    use, model = regression.uses[0], regression.model
    y, x = fixed(use.y, use.place), fixed(use.x, use.place)
    if regression.points and regression.points.counted:
        x = None
    if model.logarithmic:
        y = call("LN", y)
    if model.intercept_at is not None:
        y = call("-", y, call("LN", model.intercept_at) if model.logarithmic else model.intercept_at)
    if model.family != "linear" and x is None:
        count = float(regression.y.numbers.size)
        x = call("SEQUENCE", 1.0, count) if regression.across else call("SEQUENCE", count)
    if model.family in ("log", "power"):
        x = call("LN", x)
    if model.order > 1:
        powers = np.arange(1, model.order + 1)
        x = call("^", x, Block.of_numbers(powers[:, None] if regression.across else powers))
    if not model.intercept or model.intercept_at is not None:
        return call("LINEST", y, x, False)
    return call("LINEST", y) if x is None else call("LINEST", y, x)


def coefficient_formulas(regression: Regression) -> list[Node]:
    """A formula for each coefficient that follows the data; none where LINEST would not take the cells."""
    fit, points, use = regression.fit, regression.points, regression.uses[0]
    if (
        not (fit and points and regression.y_line)
        or regression.hidden.any()
        or regression.weights is not None
    ):
        return []
    if not points.counted and not regression.x_lines:
        return []
    if _suits_slope(regression):
        ranges = fixed(use.y, use.place), fixed(use.x, use.place)
        return [call("INTERCEPT", *ranges), call("SLOPE", *ranges)]
    if not points.used.all():
        return []
    count, linest = len(fit.problem.unknowns), linest_of(regression)
    formulas: list[Node] = []
    for parameter in fit.problem.parameters:
        if parameter.index is None:
            formulas.append(parameter.held_at)
            continue
        unknown = call("INDEX", linest, 1.0, float(count - parameter.index))
        formulas.append(call("EXP", unknown) if parameter.exponentiated else unknown)
    return formulas


def over(regression: Regression, spans: Sequence[range], *, aligned: bool = False) -> Correction:
    """With y over these rows, or columns. x moves as y does, or to the very same ones if `aligned`."""
    use, across = regression.uses[0], regression.across
    assert regression.y_line is not None
    start = regression.y_line.span(across).start

    def piece(node: Node, block: Block, own: Area, span: range) -> Node:
        shift = 0 if aligned else own.span(across).start - start
        span = range(span.start + shift, span.stop + shift)

        def change(part: Node) -> Node:
            if isinstance(part, Ref) and (area := part.area(use.place)).span(across) == own.span(across):
                return Ref.to(area.over(span, across))
            return part

        return rewritten(node, change) if block.computed else Ref.to(own.over(span, across))

    def moved(node: Node, block: Block | None) -> Node:
        if block is None or block.area is None:
            return node
        pieces = tuple(piece(node, block, block.area, span) for span in spans)
        stack = "()" if regression.chart else "HSTACK" if across else "VSTACK"
        return pieces[0] if len(pieces) == 1 else Call(stack, pieces)

    return with_ranges(regression, moved(use.y, regression.y), moved(use.x, regression.x))


def without(regression: Regression, cells: Mask) -> Correction:
    """With these of y's cells, and their x, left out."""
    assert regression.y_line is not None
    start = regression.y_line.span(regression.across).start
    edges = np.flatnonzero(np.diff(~cells, prepend=False, append=False)) + start
    spans = [range(*pair) for pair in edges.reshape(-1, 2).tolist()]
    return over(regression, spans) if 0 < len(spans) <= _MOST_WORKED_OUT else Correction()
