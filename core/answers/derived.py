"""Results that the user derives from the coefficients, by their letters or by what they mean."""

import re
from dataclasses import replace

import numpy as np

from ..base.errors import InputError
from ..base.messages import LANGUAGES, Message
from ..fitting.fit import Fit
from ..formula import Name, Node, names, substitute
from ..formula.tree import Binary, Call
from .estimates import Estimate, expression, propagated
from .meanings import by_meaning

MAX_DERIVED = 50
_ALSO = {"ec50": ("IC50", "ED50"), "log_ec50": ("logIC50",)}


def coefficient_names(fit: Fit) -> dict[str, int]:
    """What a derived result may call each coefficient, with its place in `fit.terms`."""
    problem, count = fit.problem, len(fit.terms)
    if problem.model.constant_name != "intercept":
        return {name: place for place, name in enumerate(fit.terms)}
    constant = problem.has_constant or problem.model.intercept_at is not None
    named = {"intercept": 0} if constant else {}
    slopes = range(len(named), count)
    if problem.is_line and len(slopes) == 1:
        return {"slope": count - 1} | named
    return named | {f"b{number}": place for number, place in enumerate(slopes, 1)}


def derived_tree(fit: Fit, formula: str) -> Node:
    """With each coefficient named by its place in `fit.terms`."""
    tree, known = expression(formula), coefficient_names(fit)
    by_term = {term: place for place, term in enumerate(fit.terms)}
    own: dict[str, Node] = {name.casefold(): Name(str(place)) for name, place in (by_term | known).items()}
    worded = _in_words(fit)
    trees = {name: own.get(name.casefold()) or worded.get(_plain(name)) for name in names(tree)}
    if unknown := [name for name, found in trees.items() if found is None]:
        raise InputError("lab.unknown_coefficient", names=unknown, known=list(known))
    if not trees:
        raise InputError("lab.no_coefficient", formula=formula, known=list(known))
    return substitute(tree, {name: found for name, found in trees.items() if found})


def _in_words(fit: Fit) -> dict[str, Node]:
    """By the names that the tables show, in either language. One series' Top may be a, and another's d."""
    known, words = coefficient_names(fit), {}
    labelled = {f"meanings.{meaning}": tree for meaning, tree in by_meaning(fit).items()}
    labelled |= {f"tables.{name}": Name(str(known[name])) for name in ("slope", "intercept") if name in known}
    for key, tree in labelled.items():
        word = key.partition(".")[2]
        for name in (word, *_ALSO.get(word, ()), *map(Message(key).text, LANGUAGES)):
            words[_plain(name)] = tree
    return words


def _plain(name: str) -> str:
    return re.sub(r"[\s_-]", "", name).casefold()


def derive(fit: Fit, formula: str, name: str | None = None, confidence: float = 0.95) -> Estimate:
    """A formula of the coefficients, with its standard error by the delta method, covariances included."""
    tree = derived_tree(fit, formula)
    found = propagated(fit, tree, name or formula, confidence)
    if not (fit.estimator == "iterative" and found.value and _is_exponential(fit, tree, confidence)):
        return found
    with np.errstate(all="ignore"):
        low, high = (found.value * np.exp(np.divide(found.interval, found.value) - 1)).tolist()
    return replace(found, interval=(low, high), of_logarithm=True)


def _is_exponential(fit: Fit, tree: Node, confidence: float) -> bool:
    """A product with a coefficient in an exponent, as EC90 is, errs by a factor. Its sign must be certain."""
    raised, plain = [], []
    for factor in _factors(tree):
        match factor:
            case Binary("^", _, exponent) | Call("EXP", (exponent,)) if names(exponent):
                raised.append(factor)
            case _ if names(factor):
                plain.append(factor)
    ends = (propagated(fit, factor, "", confidence).interval for factor in plain)
    return bool(raised) and all(low > 0 or high < 0 for low, high in ends)


def _factors(tree: Node) -> list[Node]:
    match tree:
        case Binary("*" | "/", left, right):
            return [*_factors(left), *_factors(right)]
    return [tree]
