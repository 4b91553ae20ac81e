"""A curve's parameters and the derived results, each set side by side for all the series."""

import math
from dataclasses import dataclass

from ..analysis.results import Results
from ..answers.estimates import Estimate
from ..answers.meanings import LEADING, estimates, labels
from ..base.messages import Message
from ..base.tabular import text_of


@dataclass(frozen=True)
class Compared:
    """By series. A result that follows from the parameters has no terms."""

    title: Message | str
    estimates: dict[int, Estimate]
    terms: dict[int, str]


def compared_parameters(results: Results, profiled: bool = True) -> list[Compared]:
    """Of a nonlinear formula, by what they mean: one series' Top may be a, and another's d."""
    if results.fits.whole.design is not None:
        return []
    found: dict[str, dict[int, Estimate]] = {}
    terms: dict[str, dict[int, str]] = {}
    for index, each in results.listing.asked.items():
        fit, unknown = each.fit, [(math.nan, math.nan)] * len(each.fit.terms)
        own = each.measurements.parameters if profiled else estimates(fit, unknown, each.analysis.confidence)
        for estimate in own:
            found.setdefault(estimate.meaning, {})[index] = estimate
        for meaning, (place, _) in labels(fit).items():
            terms.setdefault(meaning, {})[index] = fit.terms[place]
    order = sorted(found, key=lambda meaning: meaning not in LEADING)
    return [_titled(results, meaning, found[meaning], terms.get(meaning, {})) for meaning in order]


def compared_derived(results: Results) -> list[Compared]:
    found: dict[str, dict[int, Estimate]] = {}
    for index, each in results.listing.asked.items():
        for estimate in each.measurements.derived:
            found.setdefault(str(estimate.name), {})[index] = estimate
    return [Compared(name, own, {}) for name, own in found.items()]


def _titled(results: Results, meaning: str, found: dict[int, Estimate], terms: dict[int, str]) -> Compared:
    names = {text_of(estimate.name, "en"): estimate.name for estimate in found.values()}
    title = names.popitem()[1] if len(names) == 1 else Message(f"meanings.{meaning}")
    shared = len(set(terms.values())) == 1 and set(terms.values()) <= set(results.fits.shared)
    return Compared(Message("many.shared", term=title) if shared else title, found, terms)
