"""Regressions in cell formulas: the worksheet functions, and those built from covariances or matrices."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from ....problem.model import POLYNOMIALS, Model
from ..book.blocks import Block, Unfollowed
from ..book.book import Book
from ..book.evaluation import evaluate
from ..book.library import is_true
from ..book.places import Place
from ..book.sheet import Formula
from ..book.tree import Call, Node, Ref, bare, walk
from ..regression import Regression, Unchecked, Use
from .by_hand import from_covariance, from_matrices

PAIRWISE = ("SLOPE", "INTERCEPT", "RSQ", "STEYX", "FORECAST", "FORECAST.LINEAR")
# Where each has its argument that says whether to fit a constant.
_CONSTANT_AT = {"LINEST": 2, "LOGEST": 2, "TREND": 3, "GROWTH": 3}
_NAMED = (*PAIRWISE, *_CONSTANT_AT)
_TRIED_IN_A_RUN = 3
FUNCTION_WORDS = (*(f"{name}(" for name in _NAMED), "COVAR", "MINVERSE(")


def in_formulas(book: Book, sheet: str, *, every_formula: bool) -> Iterator[Regression | Unchecked]:
    """Cells that fit the same ranges make one regression. `every_formula` looks behind defined names too."""
    formulas = book.sheet(sheet).formulas
    words = [*FUNCTION_WORDS, "MMULT("]
    if any("COVAR" in formula.text for formula in formulas):
        words.append("/")
    known: dict[object, Regression] = {}
    for formula in formulas:
        if not every_formula and not any(word in formula.text for word in words):
            continue
        try:
            tree = book.tree(formula.text, sheet)
        except Unfollowed as unfollowed:
            if any(word in formula.text for word in FUNCTION_WORDS):
                yield Unchecked(formula.places[0], unfollowed.reason)
            continue
        for call in walk(tree):
            if isinstance(call, Call) and call.function in (*_NAMED, "/", "MMULT"):
                yield from _add_copies(book, formula, tree, call, known)[:1]
    yield from known.values()


def _add_copies(
    book: Book, formula: Formula, tree: Node, call: Call, known: dict[object, Regression]
) -> list[Unchecked]:
    """Adds the call's regression in each cell of the formula to those `known`, and gives the failures."""
    by_ranges = call.function in _NAMED
    steady = all(map(_is_steady, _ranges(call) if by_ranges else [call]))
    failures = []
    for index, place in enumerate(formula.places):
        try:
            found = _regression(book, tree, call, place)
            key = found and (found.y.key, found.x and found.x.key, found.model.name, found.model.intercept)
        except Unfollowed as unfollowed:
            failures.append(Unchecked(place, unfollowed.reason))
            found = None
        if found:
            found.run = formula, id(call)
            if steady:
                found.uses += [replace(found.uses[0], place=other) for other in formula.places[index + 1 :]]
            if (first := known.setdefault((key, found.pairwise), found)) is not found:
                first.uses += found.uses
        # A long run of ordinary quotients is passed over at its start.
        if steady or (not found and call.function == "/" and index > _TRIED_IN_A_RUN):
            break
    return failures


def _ranges(call: Call) -> tuple[Node, Node]:
    arguments, first = dict(enumerate(call.arguments)), int(call.function.startswith("FORECAST"))
    return arguments.get(first), arguments.get(first + 1)


def _is_steady(node: Node) -> bool:
    """Whether it gives the same in every cell."""
    return not any(
        (isinstance(part, Ref) and not part.is_fixed) or (isinstance(part, Call) and not part.arguments)
        for part in walk(node)
    )


def _regression(book: Book, tree: Node, call: Call, place: Place) -> Regression | None:
    if call.function == "/":
        with suppress(Unfollowed):  # most quotients are no regression
            return from_covariance(book, tree, call, place)
        return None
    if call.function == "MMULT":
        return from_matrices(book, tree, call, place)
    y, x = _ranges(call)
    if call.function in PAIRWISE:
        return Regression(book, "function", [Use(place, y, x, tree, call)], pairwise=True)
    constant = dict(enumerate(call.arguments)).get(_CONSTANT_AT[call.function])
    intercept = constant is None or bool(is_true(evaluate(book, constant, place)).all())
    name, x = ("exp", x) if call.function in ("LOGEST", "GROWTH") else _curve(x)
    found = Regression(book, "function", [Use(place, y, x, tree, call)], Model(name, intercept))
    if name == "exp" and found.points and len(found.points.x) > 1:
        found = found.on(Call("LN", (y,)), x)
        found.model = Model(intercept=intercept)
    filled = book.sheet(place.sheet).arrays.get(place)
    if call.function == "LINEST" and bare(tree) is call and filled and found.fit:
        cells = [place.moved(0, j) for j in reversed(range(len(found.fit.terms)))]
        found.store(cells if filled.holds(cells[0]) else [])
    return found


def _curve(x: Node) -> tuple[str, Node]:
    """x^{1,2,3} is a cubic in x, which is then fitted with the true powers."""
    match bare(x):
        case Call("^", (base, Block() as powers)):
            name = f"poly{powers.numbers.size}"
            if name in POLYNOMIALS and np.array_equal(powers.numbers.ravel() - 1, range(POLYNOMIALS[name])):
                return name, base
    return "linear", x
