"""Which of a model's coefficients each typed number could stand for."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from ..base.messages import Message
from ..problem.model import Model, design_of
from .claims import Claim

INTERCEPT_WORDS = ("intercept", "y-intercept", "constant", "const", "切片", "y切片", "定数", "定数項")
_SLOPE_WORDS = ("slope", "gradient", "m", "x", "傾き", "勾配", "回帰係数")
_NUMBERED = re.compile(r"(?:x variable|x 値|x\^?|m) ?([0-9]{1,2})")


@dataclass(frozen=True)
class Reading:
    places: tuple[int, ...]  # for each typed number, its place among `terms_of`
    note: Message | None = None  # for an order that the user may not have meant


def terms_of(model: Model, x_names: Sequence[str]) -> tuple[str, ...]:
    """A formula's parameters; else the constant, fitted or not, and then the slopes."""
    if model.formula is not None:
        return tuple(model.formula.parameters)
    design = design_of(model, x_names)
    assert design is not None
    return (model.constant_name, *(term.name for term in design.terms))


def readings_of(claim: Claim, model: Model, x_names: Sequence[str]) -> list[Reading]:
    if len(x_names) > 1 and model.family not in ("linear", "formula"):
        return []
    terms = terms_of(model, x_names)
    if claim.model is not None:
        fits = claim.model == model.name and len(x_names) == 1
        return [Reading(tuple(range(len(terms))))] if fits else []
    places = [_place(name, claim.names, model, terms) for name in claim.names]
    known = [place for place in places if place is not None]
    if known and len(set(known)) == len(places):
        return [Reading(tuple(known))] if max(known) < len(terms) else []
    if known == [0] and len(places) == len(terms):  # the intercept, and columns under other names
        slopes = iter(range(1, len(terms)))
        return [Reading(tuple(next(slopes) if place is None else 0 for place in places))]
    return _by_order(len(claim.numbers), model, len(terms))


def _place(name: str, names: Sequence[str], model: Model, terms: Sequence[str]) -> int | None:
    name, spelled = name.casefold(), [unicodedata.normalize("NFKC", term).casefold() for term in terms]
    if model.formula is not None:
        return spelled.index(name) if name in spelled else None
    # Beside m, b is the intercept. Beside a, it is either: y = ax + b and y = a + bx are both taught.
    if name in ("a", "b", "c") and "a" in map(str.casefold, names) and set(names).isdisjoint(terms[2:]):
        return None
    if name in INTERCEPT_WORDS:
        return 0
    if name in spelled and model.constant_name == "intercept":
        return spelled.index(name)
    if name in ("b", "c") and len(names) > 1:
        return 0
    numbered = _NUMBERED.fullmatch(name)
    return int(numbered[1]) if numbered else 1 if name in _SLOPE_WORDS else None


def _by_order(count: int, model: Model, size: int) -> list[Reading]:
    everything = tuple(range(size))
    if count == 1:
        return [Reading((place,)) for place in (everything if model.formula else (*everything[1:], 0))]
    if model.formula is not None:
        return [Reading(everything)] if count == size else []
    if count not in (size, size - 1):
        return []
    forwards = everything[size - count :]
    if model.family == "linear" and size == 2:
        return [Reading((1, 0)), Reading((0, 1), Message("mistakes.intercept_first"))]
    readings = [Reading(forwards), Reading(forwards[::-1], Message("mistakes.last_first"))]
    if count == size > 2:  # the slopes in order, and the constant last
        readings.append(Reading((*forwards[1:], 0)))
    return readings
