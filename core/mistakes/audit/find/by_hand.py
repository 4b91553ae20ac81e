"""Regressions that are put together by hand, in one cell or over several."""

import numpy as np

from ....base.arrays import Floats
from ....problem.model import Model
from ..book.blocks import Block, Unfollowed
from ..book.book import Book
from ..book.evaluation import evaluate
from ..book.library import COVARIANCES, DEVIATIONS, VARIANCES
from ..book.places import Place
from ..book.tree import Call, Node, Ref, bare, call, fixed
from ..regression import Regression, Use

Located = tuple[Node, Place]
_MOST_FACTORS = 12


def covariance_parts(book: Book, quotient: Call, place: Place) -> tuple[Call, Call] | None:
    """The covariance above the line and the variance or squared deviation below, as seen from anywhere."""
    above, above_at = book.followed(quotient.arguments[0], place)
    if not (isinstance(above, Call) and above.function in COVARIANCES and len(above.arguments) == 2):
        return None
    below, below_at = book.followed(quotient.arguments[1], place)
    spreads = VARIANCES
    if isinstance(below, Call) and below.function in ("^", "POWER") and below.arguments[1:] == (2.0,):
        below, below_at = book.followed(below.arguments[0], below_at)
        spreads = DEVIATIONS
    if not (isinstance(below, Call) and below.function in spreads and len(below.arguments) == 1):
        return None
    covariance = Call(above.function, tuple(fixed(part, above_at) for part in above.arguments))
    return covariance, call(below.function, fixed(below.arguments[0], below_at))


def from_covariance(book: Book, tree: Node, quotient: Call, place: Place) -> Regression | None:
    if not (parts := covariance_parts(book, quotient, place)):
        return None
    (first, second), spread = parts[0].arguments, evaluate(book, parts[1].arguments[0], place).key
    for x, y in ((first, second), (second, first)):
        if evaluate(book, x, place).key == spread:
            return Regression(book, "function", [Use(place, y, x, tree, quotient)], pairwise=True)
    return None


def from_matrices(book: Book, tree: Node, product: Call, place: Place) -> Regression | None:
    """(XᵀX)⁻¹Xᵀy, bracketed in any way, and with any weights multiplied into Xᵀ."""
    (head, head_at), *rest = _factors(book, product, place)
    if not (isinstance(head, Call) and head.function == "MINVERSE" and len(head.arguments) == 1):
        return None
    inside = _factors(book, head.arguments[0], head_at)
    if len(inside) == 1 and _is_of_sums(book, *inside[0]):
        raise Unfollowed("audit.other_matrices")
    if len(inside) == 1 or len(rest) < len(inside):  # some system of equations, or a step on the way
        return None
    if len(inside) != 2 or len(rest) != 2:
        raise Unfollowed("audit.other_matrices")
    left, design, again, y = (evaluate(book, *factor) for factor in (*inside, *rest))
    weights = _weights(left, design, again, y)
    ones = (design.numbers == 1).all(axis=0)
    kept = np.flatnonzero(~ones).tolist()
    if not kept:
        return None
    x: Node = design.part(slice(None), kept)
    if design.area and not design.computed and kept[-1] - kept[0] < len(kept):
        x = Ref.to(design.area.over(design.area.span(True)[kept[0] : kept[-1] + 1], True))
    use = Use(place, fixed(*rest[1]), x, tree, product)
    found = Regression(book, "function", [use], Model(intercept=bool(ones.any())), weights=weights)
    filled = book.sheet(place.sheet).arrays.get(place)
    if bare(tree) is product and filled and filled.shape == (len(ones), 1):
        found.store([filled.place(index) for index in [*np.flatnonzero(ones).tolist()[:1], *kept]])
    return found


def _weights(left: Block, design: Block, again: Block, y: Block) -> Floats | None:
    """Of the rows, in (left·design)⁻¹·again·y; None if all are 1."""
    if y.shape != (design.shape[0], 1) or not left.shape == again.shape == design.shape[::-1]:
        raise Unfollowed("audit.other_matrices")
    rows = design.numbers
    weights: Floats = (left.numbers.T * rows).sum(axis=1) / np.square(rows).sum(axis=1)
    weights[np.isnan(weights)] = 1
    if not all(
        np.allclose(each.numbers.T, weights[:, None] * rows, rtol=1e-12, atol=0, equal_nan=True)
        for each in (left, again)
    ):
        raise Unfollowed("audit.other_matrices")
    return None if (weights == 1).all() else weights


def _factors(book: Book, node: Node, at: Place) -> list[Located]:
    """Of a chain of products, from left to right. Data stay ranges, whatever formulas fill them."""
    factors: list[Located] = []
    waiting = [(node, at)]
    while waiting:
        if len(factors) + len(waiting) > _MOST_FACTORS:
            raise Unfollowed("audit.other_matrices")
        written = waiting.pop()
        node, at = book.followed(*written)
        if isinstance(node, Call) and node.function == "MMULT" and node.arguments:
            waiting += [(argument, at) for argument in reversed(node.arguments)]
        else:
            factors.append((node, at) if isinstance(node, Call) and node.function == "MINVERSE" else written)
    return factors


def _is_of_sums(book: Book, node: Node, at: Place) -> bool:
    """Whether it is a symmetric matrix that ends in a sum, as normal equations built cell by cell are."""
    matrix = evaluate(book, node, at)
    if matrix.area is None or not np.array_equal(matrix.numbers, matrix.numbers.T):
        return False
    corners = (book.followed(Ref.to(corner.area), at)[0] for corner in (matrix.area.first, matrix.area.last))
    return any(isinstance(corner, Call) and corner.function.startswith("SUM") for corner in corners)
