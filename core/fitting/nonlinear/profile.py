"""Profile intervals (Bates and Watts): how far a parameter can go, with the others fitted anew each time."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from ...base.arrays import Floats, Mask
from ..walk import Trial, Walk, ends_of, first_step
from .convergence import linearised
from .curve import Curve
from .guesses import Guesses
from .marquardt import Descent
from .rows import Rows
from .runaway import fenced_bounds, limits_of

_MOST_ROWS = 5000
_SAMPLED_ROWS = 1000
_WIDER = 100


class Optimum:
    """A fit whose intervals end where the least sum of squares has risen by `reach`²."""

    @np.errstate(all="ignore")
    def __init__(
        self,
        curve: Curve,
        x: Mapping[str, Floats],
        y: Floats,
        weights: Floats | None,
        values: Floats,
        errors: Floats,
        reach: float,
    ) -> None:
        """`errors` are the standard errors for a σ of 1, and NaN where there are none."""
        (rows, size), random = Rows.of(x, y, weights), np.random.default_rng(0)
        self.stretch = np.ones(len(values))
        if len(rows) > _MOST_ROWS:
            # A sample of the curve itself has the profile's shape, and the true errors give it its width.
            rows = rows.sample(_SAMPLED_ROWS, random)
            rows = replace(rows, y=curve.values(values[None], rows)[0, 0])
            sampled = np.hypot.reduce(linearised(curve, rows, values).covariance_factor, axis=1) / size
            self.stretch = np.where(np.isfinite(errors / sampled), errors / sampled, 1)
        limits = limits_of(Guesses(curve, rows, rows.sample(300, random), random))
        # An exponent's limit is too near to tell an open end by.
        limits[curve.nonlinear] = np.inf
        self.limits = np.maximum(limits, 2 * np.abs(values))
        self.rows, self.values, self.halves, self.reach = rows, values, reach * errors, reach / size
        self.least = float(np.square(curve.fitted(values[None], rows) - rows.y * rows.scale).sum())
        self.broken = bool(curve.breaks(values[None], rows)[0])


@np.errstate(all="ignore")
def profile_intervals(curve: Curve, optima: Sequence[Optimum]) -> Floats:
    """By fit and parameter, the two ends; an open one is infinite. Fits on the same x are walked together."""
    alike: dict[bytes, list[int]] = {}
    for place, optimum in enumerate(optima):
        alike.setdefault(np.concatenate([optimum.limits, *optimum.rows.x.values()]).tobytes(), []).append(
            place
        )
    ends = np.empty((len(optima), len(curve.parameters), 2))
    for places in alike.values():
        sides = [(optima[place], side) for place in places for side in (-1, 1)]
        for index in range(len(curve.parameters)):
            ends[places, index] = _ends(curve, index, sides).reshape(-1, 2)
    values = np.array([optimum.values for optimum in optima])[:, :, None]
    stretch = np.array([optimum.stretch for optimum in optima])[:, :, None]
    stretched = (values + (ends - values) * stretch).clip(curve.lower[:, None], curve.upper[:, None])
    return np.where(stretch == 1, ends, stretched)


def _ends(curve: Curve, index: int, sides: Sequence[tuple[Optimum, int]]) -> Floats:
    """The others are kept from running off. An end that only their limits make is no end."""
    limits = sides[0][0].limits
    ends, met_a_limit = _walked(curve, index, sides, limits)
    if len(doubted := np.flatnonzero(met_a_limit & np.isfinite(ends))):
        again = [sides[place] for place in doubted.tolist()]
        starts, directions = np.array([(optimum.values[index], side) for optimum, side in again]).T
        further, near = _walked(curve, index, again, _WIDER * limits)[0], ends[doubted]
        ends[doubted] = np.where(
            np.abs(further - near) < 0.02 * np.abs(near - starts), near, directions * np.inf
        )
    return ends


def _walked(
    curve: Curve, index: int, sides: Sequence[tuple[Optimum, int]], limits: Floats
) -> tuple[Floats, Mask]:
    """Each end, and whether its last trial met one of `limits`."""
    optima, met_a_limit = [optimum for optimum, _ in sides], np.zeros(len(sides), bool)
    held = Curve(curve.tree, curve.parameters, fenced_bounds(curve, limits), curve.parameters[index])
    descent = Descent(held, optima[0].rows, math.inf)
    y, scale = np.array([(optimum.rows.y, optimum.rows.scale) for optimum in optima]).swapaxes(0, 1)
    rows, broken = Rows(optima[0].rows.x, y, scale), np.array([optimum.broken for optimum in optima])

    def refit(starts: dict[int, Floats]) -> list[Trial]:
        counts = list(map(len, starts.values()))
        owners, trials = np.repeat(list(starts), counts), []
        found = descent.descend(np.concatenate(list(starts.values())), rows.of_points(owners), 40, 1e-10)
        # A pole among the data would make it another curve.
        sse = np.where(curve.breaks(found.values, rows) & ~broken[owners], np.inf, found.sse)
        for place, (first, stop) in zip(starts, pairwise(np.cumsum([0, *counts])), strict=True):
            best, optimum = first + sse[first:stop].argmin(), optima[place]
            met_a_limit[place] = (np.abs(found.values[best]) >= limits).any()
            trials.append(
                Trial(found.values[best], math.sqrt(max(sse[best] - optimum.least, 0)) / optimum.reach)
            )
        return trials

    searches = [
        Walk(optimum.values, index, (curve.lower, curve.upper), limits[index] / 100).end(
            side * first_step(optimum.values[index], optimum.halves[index])
        )
        for optimum, side in sides
    ]
    return np.array(ends_of(searches, refit)), met_a_limit
