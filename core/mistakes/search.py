"""The search: no mistake, then each alone, then shorter ranges, then two at once."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from ..base.arrays import Floats
from ..fitting.fit import Fit
from .claims import Claim
from .inputs import as_in_excel, as_type, changes_for
from .matching import CONVINCING, Match, best_match, matches_of
from .outputs import misreadings
from .ranges import shorter_ranges
from .readings import readings_of
from .sheet import Sheet, Trial

# About how many single mistakes, and pairs, have a real chance of landing near given numbers.
_SINGLES, _PAIRS = 5, 100
_WORTH_A_MENTION = 0.2
# The work is bounded by a count, not by the clock, so that the answer repeats.
_MOST_WORK = 2.5e8


@dataclass
class Budget:
    left: float = _MOST_WORK

    def allows(self, sheet: Sheet) -> bool:
        """Charges for one fit. The first past the limit is still allowed."""
        if self.left <= 0:
            return False
        model = sheet.model
        terms = len(model.free_parameters) or len(sheet.x) * model.order + 1
        cost = 20 * terms if model.formula else terms * (terms if model.order > 1 else 2 + terms / 16)
        self.left -= (len(sheet.rows) + 10_000) * cost
        return True


@dataclass
class Search:
    """For one reading of the text."""

    fit: Fit
    claim: Claim
    budget: Budget
    tried: list[Match] = field(default_factory=list)  # each mistake alone
    ranges_searched: bool = False
    pairs: int = 0
    cut_short: bool = False
    _fitted: dict[Sheet, Trial | None] = field(default_factory=dict)

    @cached_property
    def base(self) -> Sheet:
        """sixfit's own fit, or the same rows under the label's trendline type."""
        own = Sheet.of(self.fit)
        self._fitted[own] = replace(Trial.of(own, self.fit), slack=0.0)
        return own if self.claim.model in (None, own.model.name) else as_type(own, self.claim.model)

    @cached_property
    def unmistaken(self) -> Match | None:
        trial = self._trial(self.base)
        return best_match(self.claim, trial) if trial else None

    def right_for(self, match: Match) -> Floats | None:
        """What its coefficients would be without the mistake, if they are those of the same curve."""
        right = self.unmistaken and self.unmistaken.trial
        same = right and (right.sheet.model.name, len(right.values)) == (
            match.trial.sheet.model.name,
            len(match.trial.values),
        )
        return right.values if right and same else None

    def run(self) -> tuple[list[Match], bool]:
        """What reproduces the numbers, and whether that is beyond chance."""
        plain = self.unmistaken
        if plain and plain.holds_strictly:
            return [plain], True
        doubtful: list[Match] = []
        stages = (
            (self._singles, _SINGLES, np.inf),
            (self._ranges, _SINGLES, _WORTH_A_MENTION),
            (self._pairs, _PAIRS, 0),
        )
        for stage, tries, mentioned_below in stages:
            chances = {match: match.chance(self.right_for(match), tries) for match in stage() if match.holds}
            if any(chance < CONVINCING for chance in chances.values()):
                strictly = any(match.holds_strictly for match in chances)
                return [match for match in chances if match.holds_strictly or not strictly], True
            if plain and plain.holds:
                return [plain], not plain.trial.causes or plain.chance(None, 1) < _WORTH_A_MENTION
            doubtful += [match for match, chance in chances.items() if chance < mentioned_below]
        return doubtful, False

    @cached_property
    def _changed(self) -> list[tuple[int, Sheet]]:
        changes = changes_for(self.fit.problem, self.claim)
        return [(place, sheet) for place, change in enumerate(changes) for sheet in change(self.base)]

    def _singles(self) -> list[Match]:
        base = self._trial(self.base)
        trials = [
            *(misreadings(base, self.claim) if base else []),
            *(self._trial(s) for _, s in self._changed),
        ]
        self.tried = self._matches(trials)
        return self.tried

    def _ranges(self) -> Iterator[Match]:
        for sheet in dict.fromkeys([self.base, as_in_excel(self.base)]):
            if (whole := self._trial(sheet)) is None:
                continue
            self.ranges_searched = True
            readings = matches_of(self.claim, whole)

            def misfit(coefficients: Floats, readings: list[Match] = readings) -> Floats:
                return np.asarray(np.min([match.misfit(coefficients) for match in readings], axis=0))

            for shorter, rivals in shorter_ranges(whole, misfit):
                # Few pass the screening, so these fits are not charged for.
                if fit := shorter.fit():
                    yield from self._matches([replace(Trial.of(shorter, fit), rivals=rivals)])

    def _pairs(self) -> Iterator[Match]:
        changes = changes_for(self.fit.problem, self.claim)
        for place, first in self._changed:
            trial = self._trial(first)
            trials: list[Trial | None] = [*(misreadings(trial, self.claim) if trial else [])]
            if self.budget.left > 0:
                trials += [self._trial(second) for change in changes[place + 1 :] for second in change(first)]
            self.cut_short |= self.budget.left <= 0
            matches = self._matches(trials)
            self.pairs += len(matches)
            yield from (match for match in matches if match.holds)

    def _matches(self, trials: list[Trial | None]) -> list[Match]:
        return [match for trial in trials if trial and (match := best_match(self.claim, trial))]

    def _trial(self, sheet: Sheet) -> Trial | None:
        if not readings_of(self.claim, sheet.model, sheet.x_names):
            return None
        if sheet not in self._fitted:
            allowed = self.budget.allows(sheet)
            self.cut_short |= not allowed
            fit = sheet.fit() if allowed else None
            self._fitted[sheet] = Trial.of(sheet, fit) if fit else None
        return self._fitted[sheet]
