"""The search's result in words and tables."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from ..base.display import rounded
from ..base.errors import InputError
from ..base.messages import Language, Message
from ..base.tabular import Tabular, text_of
from ..fitting.alternatives import on_plain_x
from ..fitting.fit import Fit
from ..fitting.notes import r_squared_remark
from .claims import Typed
from .matching import Match
from .parsing import parse
from .report import numbers_table, tried_table
from .rounding import harmless_miss, miss_with
from .search import Budget, Search

Verdict = Literal["right", "explained", "several", "possible", "unexplained"]
_FEW_DIGITS = 3
_NEARLY = 1e-3
_NOT_FROM_A_TOOL = ("non_negative", "covar_by_var", "covar_by_varp")
_OWN_LOGARITHMS = ("logarithms", "both_logarithms")


@dataclass(frozen=True)
class Explanation:
    verdict: Verdict
    headline: Message
    reasons: tuple[Message, ...]  # each with its cure
    remarks: tuple[Message, ...]
    causes: tuple[tuple[str, ...], ...]  # for each way to reproduce the numbers, the codes of its mistakes
    numbers: Tabular  # the user's, beside the right and the reproduced ones
    tried: Tabular

    @property
    def messages(self) -> tuple[Message, ...]:
        return (self.headline, *self.reasons, *self.remarks)

    def to_dict(self, language: Language = "en") -> dict[str, Any]:
        return {
            "verdict": self.verdict,
            "causes": [list(codes) for codes in self.causes],
            "messages": [message.to_dict(language) for message in self.messages],
            "numbers": self.numbers.texts(language),
            "tried": [[text_of(cell, language) for cell in row] for row in self.tried.rows],
        }


def explain(fit: Fit, text: str) -> Explanation:
    """Why a sheet gave the trendline label or the coefficients in `text`, where sixfit gives `fit`."""
    claims, r_squared = parse(text, [x.name for x in fit.problem.x])
    # The user's sheet may or may not subtract from x what sixfit does.
    fits = [on_plain_x(fit), fit] if fit.problem.subtracted else [fit]
    budget = Budget()
    searches = [Search(each, claim, budget) for each in fits for claim in claims]
    search, matches, sure = _best_search(fit, searches)
    if not (search.unmistaken or search.tried or matches):
        raise InputError("mistakes.not_comparable", count=len(search.claim.numbers), terms=list(fit.terms))
    matches = _distinct(matches)
    ways = [_causes(match) for match in matches]
    remarks = _remarks(search, matches[0], r_squared) if matches else _leads(search)
    rounding = _rounding(matches[0]) if matches else None
    if rounding and rounding.code == "rounded" and len(ways) == 1:
        ways[0].append(rounding)
    elif rounding:
        remarks.insert(0, rounding)
    verdict, headline = _verdict(ways, sure)
    if len(ways) > 1:
        reasons = [
            way[0] if len(way) == 1 else Message("mistakes.together", first=way[0], second=way[-1])
            for way in ways
        ]
    else:
        reasons = ways[0] if ways else []
    if matches and matches[0].reading.note:
        reasons = [*reasons, matches[0].reading.note]
    causes = tuple(tuple(cause.code for cause in way) for way in ways if way)
    tables = numbers_table(search, matches), tried_table(search, matches)
    return Explanation(verdict, headline, tuple(reasons), tuple(remarks), causes, *tables)


def _best_search(fit: Fit, searches: list[Search]) -> tuple[Search, list[Match], bool]:
    """Where the text reads several ways, one that needs no mistake comes first, then the model in use."""
    searches.sort(key=lambda search: search.claim.model not in (None, fit.problem.model.name))
    searches.sort(key=lambda search: not (search.unmistaken and search.unmistaken.holds))
    results = []
    for search in searches:
        matches, sure = search.run()
        if sure:
            return search, matches, sure
        results.append((search, matches, sure))
    return max(
        results, key=lambda result: (bool(result[1]), bool(result[0].unmistaken), bool(result[0].tried))
    )


def _causes(match: Match) -> list[Message]:
    """A line through logarithms is not a choice of the linear type."""
    causes = match.trial.causes
    logged = any(cause.code in _OWN_LOGARITHMS for cause in causes)
    return [cause for cause in causes if not (logged and cause.code == "other_type")]


def _distinct(matches: Sequence[Match]) -> list[Match]:
    """One for each set of causes, but none with a needless cause or one that a chart or LINEST rules out."""

    def codes(match: Match) -> frozenset[str]:
        return frozenset(cause.code for cause in _causes(match))

    first = list({codes(match): match for match in reversed(matches)}.values())[::-1]
    kept = [match for match in first if not any(codes(other) < codes(match) for other in first)]
    if kept and (kept[0].claim.model or kept[0].claim.from_linest):
        return [match for match in kept if codes(match).isdisjoint(_NOT_FROM_A_TOOL)] or kept
    return kept


def _verdict(ways: Sequence[Sequence[Message]], sure: bool) -> tuple[Verdict, Message]:
    if not ways:
        return "unexplained", Message("mistakes.unexplained")
    if not ways[0]:
        return "right", Message("mistakes.right")
    if not sure:
        return "possible", Message("mistakes.possible", count=len(ways))
    if len(ways) > 1:
        return "several", Message("mistakes.several")
    return "explained", Message("mistakes.explained" if len(ways[0]) == 1 else "mistakes.explained_together")


def _remarks(search: Search, match: Match, r_squared: Typed | None) -> list[Message]:
    remarks = []
    few = max(number.digits for number in match.claim.numbers) < _FEW_DIGITS
    if match is search.unmistaken and few and any(other.holds for other in search.tried):
        remarks.append(Message("mistakes.few_digits"))
    fit = match.trial.fit
    if (
        r_squared
        and fit.r_squared is not None
        and abs(r_squared.value - fit.r_squared) > r_squared.tolerance + 1e-9
    ):
        definition = r_squared_remark(fit) or Message("mistakes.r_squared_elsewhere")
        remarks.append(
            Message("mistakes.r_squared", theirs=r_squared.text, ours=fit.r_squared, why=definition)
        )
    return remarks


def _leads(search: Search) -> list[Message]:
    """Where to look when nothing reproduces the numbers."""
    plain, lead = search.unmistaken, Message("mistakes.compare_data", count=search.fit.n)
    if plain and plain.relative_gap < _NEARLY:
        lead = Message("mistakes.nearly")
    elif plain and plain.trial.fit.problem.is_line and 0 in plain.reading.places and len(plain.typed) == 2:
        intercept, slope = plain.typed[plain.reading.places.index(0)], plain.trial.values[1]
        if slope and plain.misfit(np.array([intercept, slope])) <= 1:
            lead = Message("mistakes.shifted", by=float(intercept) - float(plain.trial.values[0]))
    return [lead, Message("mistakes.cut_short")] if search.cut_short else [lead]


def _rounding(match: Match) -> Message | None:
    """How far the typed numbers' curve lies from the one that they were rounded from."""
    fit, places = match.trial.fit, match.reading.places
    problem = fit.problem
    whole = len(places) == len(match.trial.values) and len(problem.x) == 1 and not problem.model.formula
    if not whole or not match.is_own_fit or match.relative_gap < 1e-9:
        return None
    in_order = match.typed[np.argsort(places)].tolist()
    miss = miss_with(fit, in_order[-len(fit.terms) :])
    if miss <= harmless_miss(fit):
        return None if match.trial.causes else Message("mistakes.harmless_rounding", miss=rounded(miss, 2))
    size = (
        Message("mistakes.by_up_to", miss=rounded(miss, 2))
        if math.isfinite(miss)
        else Message("mistakes.overflow")
    )
    return Message("mistakes.rounded", size=size)
