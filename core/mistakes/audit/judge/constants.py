"""Coefficients that were typed into formulas: rounded, with a sign lost, or left behind by their data."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from decimal import ROUND_DOWN, ROUND_HALF_UP, Context

import numpy as np

from ....base.display import in_full
from ....base.messages import Message
from ....fitting.alternatives import error_in_y
from ....fitting.fit import Fit
from ...rounding import harmless_miss, miss_with
from ..book.blocks import Unfollowed
from ..book.book import Book
from ..book.places import Place
from ..book.tree import Call, Node, Ref, walk
from ..find.functions import FUNCTION_WORDS
from ..finding import Correction, Difference, Finding, Level
from ..regression import Regression
from .corrections import coefficient_formulas, formula_text, in_cell, sample
from .typed import Constant, Typed, is_fresh_report, shown

_MOST_DIGITS = 12  # a constant with more was pasted, not typed
# Digits in all that rule out chance: alone, or in a formula that has the very form of the curve.
_TELLING, _TELLING_IN_FORM = 7, 5
_NEAR, _UNCHANGED = 0.25, 1e-6
_DOUBT, _MISTAKE_BEYOND_SCATTER, _MISTAKE = 0.01, 0.02, 0.05


def typed_constants(book: Book, regressions: list[Regression]) -> Iterator[Finding]:
    fits = {each: each.fit for each in regressions if each.fit and not each.model.formula}
    roundings: dict[float, list[tuple[Regression, int]]] = defaultdict(list)
    for regression, fit in fits.items():
        for j in _needed(fit):
            for value in _roundings(abs(shown(regression, fit)[j])):
                roundings[value].append((regression, j))
    results = {place for regression in regressions for place in regression.stored}
    for sheet in filter(book.has_formulas, book.worksheets) if fits else ():
        beside = {
            each: fit
            for each, fit in fits.items()
            if sheet in (each.place.sheet, each.y_line and each.y_line.sheet)
        }
        for tree, places, constants in _formulas_with_constants(book, sheet, results):
            matched: dict[Regression, dict[int, Constant]] = defaultdict(dict)
            for constant in sorted(constants, key=lambda constant: constant.digits):
                for regression, j in roundings.get(abs(constant.value), ()):
                    matched[regression][j] = constant
            copies = [
                Typed(book, tree, places, each, fits[each], _telling(found))
                for each, found in matched.items()
            ]
            copies = sorted(
                filter(_is_beyond_chance, copies),
                key=lambda copy: (-copy.digits, copy.regression not in beside),
            )
            if copies:
                finding = _retyped(_completed(copies[0], constants))
            else:
                near = (
                    Typed(book, tree, places, each, fit, _near(fit, constants))
                    for each, fit in beside.items()
                )
                stale = [copy for copy in near if copy.constants and copy.has_form]
                finding = _stale(min(stale, key=_relative_miss)) if stale else None
            if finding:
                yield finding


def _needed(fit: Fit) -> list[int]:
    parameters = enumerate(zip(fit.problem.parameters, fit.coefficients, strict=True))
    return [j for j, (parameter, value) in parameters if value and parameter.index is not None]


def _roundings(value: float) -> set[float]:
    ways = [Context(digits, rounding) for digits in range(1, 16) for rounding in (ROUND_HALF_UP, ROUND_DOWN)]
    return {value, *(float(way.create_decimal(f"{value:.15g}")) for way in ways)}


def _formulas_with_constants(
    book: Book, name: str, results: set[Place]
) -> Iterator[tuple[Node, list[Place], list[Constant]]]:
    """`results` are the cells of reports and of Solver, which are not typed."""
    for formula in book.sheet(name).formulas:
        text, places = formula.text, formula.places
        if not any(sign in text for sign in "*/^") or any(word in text for word in FUNCTION_WORDS):
            continue
        try:
            tree = book.tree(text, name)
            constants = [_constant(book, node, places, results) for node in _operands(tree)]
        except Unfollowed:
            continue
        if found := [constant for constant in dict.fromkeys(constants) if constant and constant.value]:
            yield tree, places, found


def _operands(tree: Node) -> Iterator[Node]:
    """Without the whole exponents, which are the curve's form."""
    powers = [node for node in walk(tree) if isinstance(node, Call) and node.function in ("^", "POWER")]
    whole = [node.arguments[-1] for node in powers if node.arguments and node.arguments[-1] in range(11)]
    return (node for node in walk(tree) if node not in whole)


def _constant(book: Book, node: Node, places: list[Place], results: set[Place]) -> Constant | None:
    if not (isinstance(node, Ref) and node.is_cell):
        return Constant(node, node) if isinstance(node, float) else None
    cell = node.area(places[0]).first
    if cell != node.area(places[-1]).first or cell in results or book.sheet(cell.sheet).is_calculated(cell):
        return None
    value = book.value(cell)
    return Constant(node, value) if isinstance(value, float) else None


def _telling(found: dict[int, Constant]) -> dict[int, Constant]:
    """Without a constant that would stand for two coefficients."""
    counts = Counter(found.values())
    return {j: constant for j, constant in found.items() if counts[constant] == 1}


def _is_beyond_chance(copy: Typed) -> bool:
    needed = _needed(copy.fit)
    if len(copy.constants) == len(needed):
        if copy.as_printed and (copy.digits > 2 or copy.has_form):
            return True
        return copy.digits >= _TELLING or (copy.digits >= _TELLING_IN_FORM and copy.has_form)
    if copy.fit.problem.is_line:  # its slope alone, as a gain or a rate
        return list(copy.constants) == needed[-1:] and copy.digits >= (3 if copy.as_printed else 5)
    return sum(each.digits for each in copy.constants.values() if each.digits > 2) >= _TELLING + 3


def _near(fit: Fit, constants: list[Constant]) -> dict[int, Constant]:
    """Constants close to the coefficients, with a label's many digits, which values from theory lack."""
    if max(constant.digits for constant in constants) < 4 or len(fit.problem.x) > 1:
        return {}
    found = {}
    for j in _needed(fit):
        size = abs(fit.coefficients[j] or 0)
        gap, constant = min(
            ((abs(abs(each.value) - size), each) for each in constants), key=lambda pair: pair[0]
        )
        is_constant_term = j == 0 and fit.problem.has_constant and not fit.curve.logarithmic
        if gap > _NEAR * (max(size, np.ptp(fit.problem.y.extent)) if is_constant_term else size):
            return {}
        found[j] = constant
    distinct = len(set(found.values())) == len(found)
    return found if distinct and sum(each.digits for each in found.values()) >= _TELLING else {}


def _completed(copy: Typed, constants: list[Constant]) -> Typed:
    """With the constants that are near the other coefficients, if those give it the curve's form."""
    near = _near(copy.fit, constants)
    whole = replace(copy, constants=near | copy.constants, miscopied=True)
    return whole if len(near) > len(copy.constants) and whole.has_form else copy


def _relative_miss(copy: Typed) -> float:
    return miss_with(copy.fit, copy.coefficients) / (float(np.ptp(copy.fit.problem.y.extent)) or 1)


def _retyped(copy: Typed) -> Finding | None:
    if not copy.has_form:
        flips = (replace(copy, flipped=j) for j in copy.constants)
        copy = next((flip for flip in flips if flip.has_form), copy)
    exact = all(
        np.isclose(abs(each.value), abs(copy.right[j]), 10.0**-_MOST_DIGITS, atol=0)
        for j, each in copy.constants.items()
    )
    if exact and copy.flipped is None:
        return None
    difference, effect = _effect(copy)
    miss = miss_with(copy.fit, copy.coefficients)
    level: Level = "note"
    if effect >= _DOUBT and (copy.has_form or miss > harmless_miss(copy.fit)):
        beyond_scatter = effect >= _MISTAKE_BEYOND_SCATTER and miss > (error_in_y(copy.fit) or 0)
        serious = beyond_scatter or (effect >= _MISTAKE and miss > harmless_miss(copy.fit))
        level = "mistake" if serious and (copy.as_printed or copy.digits >= _TELLING) else "doubt"
    key = "audit.retyped_wrongly" if copy.miscopied else "audit.retyped"
    if copy.flipped is not None:
        key = "audit.retyped_sign"
    return _finding("retyped", level, key, copy, difference)


def _stale(copy: Typed) -> Finding | None:
    if _relative_miss(copy) > _NEAR:
        return None
    difference, effect = _effect(copy)
    if effect < _UNCHANGED:
        return None
    return _finding(
        "stale", "doubt" if effect >= _DOUBT / 10 else "note", "audit.stale_constants", copy, difference
    )


def _effect(copy: Typed) -> tuple[Difference | None, float]:
    """The cell that is farthest off, and by what share. A value near 0 is measured against a usual one."""
    found = [each for place in sample(copy.places) if (each := in_cell(copy.book, place, copy.exact))]
    gaps = {each: abs(each.value - each.right) for each in found if isinstance(each.value, float)}
    if not gaps:
        return None, _relative_miss(copy)
    usual = float(np.median([abs(each.right) for each in gaps]))
    shares = {each: gap / (max(abs(each.right), usual) or 1) for each, gap in gaps.items()}
    return max(shares.items(), key=lambda pair: pair[1])


def _finding(code: str, level: Level, key: str, copy: Typed, difference: Difference | None) -> Finding:
    regression = copy.regression
    live = coefficient_formulas(regression)
    if is_fresh_report(regression):
        live = [Ref.to(place.area) for place in regression.stored]
    formula = copy.with_nodes(dict(enumerate(live))) if live else copy.exact
    correction = Correction(difference, formula_text(formula, copy.places[0]), formula, tuple(copy.places))
    typed = [in_full(abs(constant.value)) for _, constant in sorted(copy.constants.items(), reverse=True)]
    cause = Message(key, numbers=typed, source=regression.title)
    return Finding(code, level, regression, cause, correction)
