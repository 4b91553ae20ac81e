"""Profile intervals (Bates and Watts): how far a parameter can go, with the others fitted anew each time."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from ...base.arrays import Floats
from ...formula import Node
from ..walk import Trial, Walk, first_step
from .convergence import linearised
from .curve import Bounds, Curve
from .guesses import Guesses
from .marquardt import Descent
from .rows import Rows
from .runaway import fenced_bounds, limits_of

_MOST_ROWS = 5000
_SAMPLED_ROWS = 1000
_WIDER = 100


@np.errstate(all="ignore")
def profile_intervals(
    tree: Node,
    parameters: Sequence[str],
    x: Mapping[str, Floats],
    y: Floats,
    weights: Floats | None,
    bounds: Bounds,
    values: Floats,
    errors: Floats,
    reach: float,
) -> Floats:
    """A row for each parameter: where the least sum of squares has risen by `reach`², or infinity.

    `errors` are the standard errors for a σ of 1, and NaN where there are none.
    """
    curve, (rows, size) = Curve(tree, parameters, bounds), Rows.of(x, y, weights)
    random, halves = np.random.default_rng(0), reach * errors
    stretch = np.ones(len(values))
    if len(rows) > _MOST_ROWS:
        # A sample of the curve itself has the profile's shape, and the true errors give it its width.
        rows = rows.sample(_SAMPLED_ROWS, random)
        rows = replace(rows, y=curve.values(values[None], rows)[0, 0])
        sampled = np.hypot.reduce(linearised(curve, rows, values).covariance_factor, axis=1) / size
        stretch = np.where(np.isfinite(errors / sampled), errors / sampled, 1)
    limits = limits_of(Guesses(curve, rows, rows.sample(300, random), random))
    # An exponent's limit is too near to tell an open end by.
    limits[curve.nonlinear] = np.inf
    limits = np.maximum(limits, 2 * np.abs(values))
    ends = np.empty((len(values), 2))
    for index, value in enumerate(values):
        step = first_step(value, halves[index])
        profile = partial(_Profile, curve, rows, index, values, reach / size)
        within, wider = profile(limits), partial(profile, _WIDER * limits)
        ends[index] = [_end(within, wider, side * step) for side in (-1, 1)]
    stretched = values[:, None] + (ends - values[:, None]) * stretch[:, None]
    return np.where(stretch[:, None] == 1, ends, stretched.clip(curve.lower[:, None], curve.upper[:, None]))


def _end(within: "_Profile", wider: Callable[[], "_Profile"], step: float) -> float:
    """The others are kept from running off. An end that only their limits make is no end."""
    end = within.walk.end(step)
    if math.isinf(end) or not within.met_a_limit:
        return end
    further = wider().walk.end(step)
    return end if abs(further - end) < 0.02 * abs(end - within.walk.start) else math.copysign(math.inf, step)


class _Profile:
    def __init__(
        self, curve: Curve, rows: Rows, index: int, values: Floats, reach: float, limits: Floats
    ) -> None:
        held = Curve(curve.tree, curve.parameters, fenced_bounds(curve, limits), curve.parameters[index])
        self.walk = Walk(values, index, (curve.lower, curve.upper), self._refit, limits[index] / 100)
        self.met_a_limit = False
        self.curve, self.rows, self.reach, self.limits = curve, rows, reach, limits
        self.descent = Descent(held, rows, math.inf)
        self.least = float(np.square(curve.fitted(values[None], rows) - rows.y * rows.scale).sum())
        self.broken = bool(curve.breaks(values[None], rows)[0])

    def _refit(self, starts: Floats) -> Trial:
        found = self.descent.descend(starts, self.rows, 40, 1e-10)
        # A pole among the data would make it another curve.
        sse = np.where(self.curve.breaks(found.values, self.rows) & (not self.broken), np.inf, found.sse)
        best = int(sse.argmin())
        self.met_a_limit = bool((np.abs(found.values[best]) >= self.limits).any())
        return Trial(found.values[best], math.sqrt(max(sse[best] - self.least, 0)) / self.reach)
