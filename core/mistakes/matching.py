"""Whether a trial gives the typed numbers, and how easily it could do so by chance."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..base.arrays import Floats
from .claims import Claim
from .readings import Reading, readings_of
from .sheet import Trial

# Excel's own arithmetic is trusted to this share of a coefficient, or of y for a coefficient near 0.
_ARITHMETIC = 1e-9
_NOISE_IN_Y = 1e-12
CONVINCING = 0.02


@dataclass(frozen=True, eq=False)
class Match:
    """A trial beside the typed numbers, under one reading of them."""

    claim: Claim
    reading: Reading
    trial: Trial

    @cached_property
    def typed(self) -> Floats:
        return np.array([number.value for number in self.claim.numbers])

    @property
    def values(self) -> Floats:
        return self.trial.values[list(self.reading.places)]

    def misfit(self, coefficients: Floats, strict: bool = False) -> Floats:
        """The worst gap in units of its tolerance, along the last axis."""
        with np.errstate(all="ignore"):
            gaps = np.abs(coefficients[..., list(self.reading.places)] - self.typed)
            gaps /= self._tolerances(strict)
        return np.asarray(np.where(np.isnan(gaps), np.inf, gaps).max(axis=-1))

    @cached_property
    def holds(self) -> bool:
        return bool(self.misfit(self.trial.values) <= 1)

    @cached_property
    def holds_strictly(self) -> bool:
        """Also in the zeros that the General format would have dropped, and with Solver fully converged."""
        return bool(self.misfit(self.trial.values, strict=True) <= 1)

    @property
    def is_own_fit(self) -> bool:
        """Whether the values are the least-squares ones of the trial's data."""
        return bool((self.trial.values == Trial.of(self.trial.sheet, self.trial.fit).values).all())

    @property
    def relative_gap(self) -> float:
        with np.errstate(all="ignore"):
            return float(np.nan_to_num(np.abs(self.typed / self.values - 1), posinf=np.inf).max())

    def chance(self, right: Floats | None, tries: int) -> float:
        """Roughly how often one of so many wrong fits, this far from `right`, would match as well."""
        strays = np.abs(self.typed)
        with np.errstate(all="ignore"):
            if right is not None:
                strays = np.minimum(strays, np.abs(self.typed - right[list(self.reading.places)]))
            best, *others = sorted(np.minimum(2 * self._tolerances(self.holds_strictly) / strays, 1).tolist())
        # Coefficients move together, so the others count for half.
        return float(max(tries, self.trial.rivals) * best * math.sqrt(math.prod(others)))

    def _tolerances(self, strict: bool) -> Floats:
        typed = np.array([number.strict if strict else number.tolerance for number in self.claim.numbers])
        slack = self.trial.slack / 100 if strict else self.trial.slack
        tolerances: Floats = typed + (_ARITHMETIC + slack) * np.abs(self.typed) + self._noise
        return tolerances

    @cached_property
    def _noise(self) -> Floats:
        fit = self.trial.fit
        noise = np.zeros(len(self.trial.values))
        if fit.estimator == "exact":
            first = 0 if fit.problem.model.intercept else 1  # the values hold even a dropped constant
            for place, parameter in enumerate(fit.problem.parameters, first):
                j = parameter.index
                if j is not None and not parameter.exponentiated and fit.exact.gram[j][j]:
                    noise[place] = _NOISE_IN_Y * float((fit.exact.y_squares / fit.exact.gram[j][j]).sqrt())
        return noise[list(self.reading.places)]


def matches_of(claim: Claim, trial: Trial) -> list[Match]:
    return [
        Match(claim, reading, trial) for reading in readings_of(claim, trial.sheet.model, trial.sheet.x_names)
    ]


def best_match(claim: Claim, trial: Trial) -> Match | None:
    """Under the first reading that holds, else the likeliest; None if the numbers cannot be this model's."""
    return max(matches_of(claim, trial), key=lambda match: (match.holds_strictly, match.holds), default=None)
