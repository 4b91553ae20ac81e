"""What the parameters of a ready-made curve mean, what follows from them, and when a value makes no sense."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from typing import cast

import numpy as np

from ..base.messages import Message
from ..base.notices import Cure, Notice
from ..fitting.equation import term_columns
from ..fitting.fit import Fit
from ..formula import PRESETS, Formula, Name, Node, derivative, evaluate, names, parse, substitute
from .estimates import Estimate, coefficient_values, expression, propagated
from .prediction import Interval

_SIGMOID = {"a": "bottom", "d": "top", "c": "ec50", "b": "hill"}
# The label of each is the message `meanings.<id>`.
_MEANINGS = {
    "exponential_offset": {"a": "amplitude", "b": "rate", "c": "asymptote"},
    "decay": {"a": "initial", "k": "rate"},
    "saturation": {"a": "plateau", "b": "rate"},
    "michaelis_menten": {"Vmax": "vmax", "Km": "km"},
    "logistic": {"a": "plateau", "b": "steepness", "c": "midpoint"},
    "four_parameter_logistic": _SIGMOID,
    "five_parameter_logistic": _SIGMOID | {"s": "asymmetry"},
    "log_dose": _SIGMOID | {"c": "log_ec50"},
    "gaussian": {"a": "height", "b": "centre", "c": "width"},
    "learning_curve": {"a": "first_unit", "rate": "learning_rate"},
    "sine": {"a": "amplitude", "period": "period", "phase": "phase", "c": "mean_level"},
}
# Each is shown where it is positive, and is of one parameter, so that it can take that one's interval.
_FOLLOWING = {
    "exponential_offset": {"half_life": "-LN(2)/b", "doubling_time": "LN(2)/b"},
    "decay": {"half_life": "LN(2)/k", "doubling_time": "-LN(2)/k"},
    "saturation": {"half_time": "LN(2)/b"},
    "log_dose": {"ec50": "10^c"},
    "gaussian": {"fwhm": "2*SQRT(2*LN(2))*ABS(c)"},
}
# What series are compared by.
LEADING = ("ec50", "half_life", "doubling_time", "half_time", "km")
_POSITIVE = {"michaelis_menten": ("Vmax", "Km"), "saturation": ("b",), "five_parameter_logistic": ("s",)}
_POSITIVE_BY_NAME = re.compile(r"[vb]_?max|k_?[mdi]|[eil][cd]_?50", re.IGNORECASE)
_VALLEY = 0.95  # a correlation between parameters, without which none is open


def estimates(fit: Fit, intervals: Sequence[Interval], confidence: float) -> list[Estimate]:
    """The coefficients under names that speak, then what a ready-made curve derives from them."""
    found = [
        Estimate(
            name, _or_nan(fit.coefficients[at]), _or_nan(fit.standard_errors[at]), intervals[at], meaning
        )
        for meaning, (at, name) in labels(fit).items()
    ]
    for meaning, tree in following(fit).items():
        estimate = propagated(fit, tree, Message(f"meanings.{meaning}"), confidence)
        found.append(replace(estimate, interval=_carried(fit, tree, intervals), meaning=meaning))
    return found


def labels(fit: Fit) -> dict[str, tuple[int, Message | str]]:
    """By meaning, or else by term: each coefficient's place in `fit.terms`, and its name for a reader."""
    kind, places = _recognised(fit)
    if kind is None:
        return {fit.terms[place]: (place, name) for place, name in term_columns(fit)}
    meanings = _MEANINGS[kind]
    if "top" in meanings.values():
        a, d = (_or_nan(fit.coefficients[places[name]]) for name in "ad")
        meanings = meanings | ({"a": "top", "d": "bottom"} if a > d else {})
    own = {meaning: places[letter] for letter, meaning in meanings.items()}
    return {meaning: (place, _named(meaning, fit.terms[place])) for meaning, place in own.items()}


def common_names(fits: Iterable[Fit]) -> dict[str, Message]:
    """Each parameter of a ready-made curve, named for all these series: one's Top may be another's Bottom."""
    found: dict[str, set[str]] = {}
    sides = {}
    for fit in fits:
        kind, places = _recognised(fit)
        for meaning, (place, _) in labels(fit).items() if kind else ():
            found.setdefault(fit.terms[place], set()).add(meaning)
        if "top" in _MEANINGS.get(kind or "", {}).values():
            low, high = "ad" if _or_nan(fit.coefficients[places["b"]]) > 0 else "da"
            sides = {fit.terms[places[low]]: "at_low_x", fit.terms[places[high]]: "at_high_x"}
    return {term: _named(sides[term] if len(own) > 1 else own.pop(), term) for term, own in found.items()}


def following(fit: Fit) -> dict[str, Node]:
    """By meaning, the results that go with a ready-made curve, as trees of the coefficients' places."""
    kind, places = _recognised(fit)
    by_place = {name: Name(str(place)) for name, place in places.items()}
    formulas = _FOLLOWING.get(kind or "", {})
    trees = {meaning: substitute(expression(formula), by_place) for meaning, formula in formulas.items()}
    return {meaning: tree for meaning, tree in trees.items() if evaluate(tree, coefficient_values(fit)) > 0}


def by_meaning(fit: Fit) -> dict[str, Node]:
    """A ready-made curve's parameters and all that follows from them, as trees of the same kind."""
    if _recognised(fit)[0] is None:
        return {}
    return {meaning: Name(str(place)) for meaning, (place, _) in labels(fit).items()} | following(fit)


def _named(meaning: str, term: str) -> Message:
    return Message("meanings.named", meaning=Message(f"meanings.{meaning}"), term=term)


def negative_notices(fit: Fit) -> list[Notice]:
    if fit.problem.model.formula is None:
        return []
    kind, places = _recognised(fit)
    positive = {places[name] for name in _POSITIVE.get(kind or "", ())}
    negative = [
        term
        for place, (term, value) in enumerate(zip(fit.terms, fit.coefficients, strict=True))
        if (place in positive or _POSITIVE_BY_NAME.fullmatch(term)) and _or_nan(value) < 0
    ]
    if fit.problem.y.extent[1] <= 0:  # a rate of loss
        negative = [term for term in negative if not term.lower().endswith("max")]
    if not (negative := [term for term in negative if term in fit.problem.unknowns]):
        return []
    bounds = {name: ":".join(map(_typed, ends)) for name, ends in fit.problem.model.bounds.items()}
    cure = Cure("lab.keep_positive", bounds=tuple((bounds | dict.fromkeys(negative, "0:")).items()))
    return [Notice("lab.negative", cure, names=negative)]


@np.errstate(all="ignore")
def may_be_open(fit: Fit) -> bool:
    """A quick test that spares most fits a profile."""
    if fit.estimator == "exact" or not fit.converged:
        return False
    errors = np.sqrt(fit.covariance.diagonal())
    return bool((np.abs(np.triu(fit.covariance / np.outer(errors, errors), 1)) > _VALLEY).any())


def open_notices(fit: Fit, intervals: Sequence[Interval]) -> list[Message]:
    ends = zip(fit.terms, fit.standard_errors, intervals, strict=True)
    unbounded = [term for term, error, pair in ends if error and any(map(math.isinf, pair))]
    return [in_words(fit, Message("nonlinear.left_open", names=unbounded))] if unbounded else []


def in_words(fit: Fit, note: Message) -> Message:
    """A note on parameters that the data leave open, with their names for their letters."""
    if note.key not in ("nonlinear.left_open", "nonlinear.undetermined"):
        return note
    named = {fit.terms[place]: name for place, name in labels(fit).values()}
    return Message(
        note.key, names=[named.get(term, term) for term in cast("list[str]", note.values["names"])]
    )


def _carried(fit: Fit, tree: Node, intervals: Sequence[Interval]) -> Interval:
    """Its one parameter's interval, put through the formula. Past a pole, as at a rate of 0, it is open."""
    (place,), values = names(tree), coefficient_values(fit)
    value, ends = evaluate(tree, values), intervals[int(place)]
    rising = evaluate(derivative(tree, place), values) > 0
    low, high = (float(evaluate(tree, {place: end})) for end in (ends if rising else ends[::-1]))
    return -math.inf if low > value else low, math.inf if high < value else high


def _recognised(fit: Fit) -> tuple[str | None, dict[str, int]]:
    """The ready-made curve that the formula is, in whatever letters, and its parameters' places."""
    return _preset(fit.problem.model.formula)


@lru_cache(maxsize=8)
def _preset(formula: Formula | None) -> tuple[str | None, dict[str, int]]:
    kind = _by_shape().get(_shape(formula)) if formula else None
    return kind, {name: place for place, name in enumerate(parse(PRESETS[kind]).parameters)} if kind else {}


@cache
def _by_shape() -> dict[Node, str]:
    return {_shape(parse(formula)): kind for kind, formula in PRESETS.items()}


def _shape(formula: Formula) -> Node:
    return substitute(formula.tree, {name: Name(str(place)) for place, name in enumerate(formula.parameters)})


def _typed(end: float) -> str:
    return repr(end) if math.isfinite(end) else ""


def _or_nan(value: float | None) -> float:
    return math.nan if value is None else value
