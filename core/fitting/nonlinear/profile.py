"""Profile intervals (Bates and Watts): how far a parameter can go, with the others fitted anew each time."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ...base.arrays import Floats
from ...formula import Node
from .convergence import linearised
from .curve import Bounds, Curve
from .guesses import Guesses
from .marquardt import Descent
from .rows import Rows
from .runaway import fenced_bounds, limits_of

_MOST_ROWS = 5000
_SAMPLED_ROWS = 1000
_MOST_TRIALS = 120
_FARTHEST = 1e7  # first steps; an end not found by then is open
_WIDER = 100
_CLOSE = 1e-7


@dataclass(frozen=True, eq=False)
class _Trial:
    values: Floats
    height: float  # 0 at the fit and 1 at the interval's end; for a linear model, in step with the distance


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
        step = halves[index] if 0 < halves[index] < math.inf else abs(value) / 2 or 1.0
        profile = partial(_Profile, curve, rows, index, values, reach / size)
        ends[index] = [_end(profile, limits, side * step) for side in (-1, 1)]
    stretched = values[:, None] + (ends - values[:, None]) * stretch[:, None]
    return np.where(stretch[:, None] == 1, ends, stretched.clip(curve.lower[:, None], curve.upper[:, None]))


def _end(profile: Callable[[Floats], "_Profile"], limits: Floats, step: float) -> float:
    """The others are kept from running off. An end that only their limits make is no end."""
    within = profile(limits)
    end = within.end(step)
    if math.isinf(end) or not within.met_a_limit:
        return end
    further = profile(_WIDER * limits).end(step)
    return end if abs(further - end) < 0.02 * abs(end - within.start) else math.copysign(math.inf, step)


class _Profile:
    def __init__(
        self, curve: Curve, rows: Rows, index: int, values: Floats, reach: float, limits: Floats
    ) -> None:
        held = Curve(curve.tree, curve.parameters, fenced_bounds(curve, limits), curve.parameters[index])
        self.start, self.met_a_limit = float(values[index]), False
        self.curve, self.rows, self.index, self.reach, self.limits = curve, rows, index, reach, limits
        self.descent, self.fit = Descent(held, rows, math.inf), _Trial(values, 0.0)
        self.least = float(np.square(curve.fitted(values[None], rows) - rows.y * rows.scale).sum())
        self.broken = bool(curve.breaks(values[None], rows)[0])

    def end(self, step: float) -> float:
        """Walks out in the direction of `step` until the sum of squares is too high, then closes in."""
        index, start = self.index, self.start
        bound = float(self.curve.upper[index] if step > 0 else self.curve.lower[index])
        before = inside = self.fit
        outside: _Trial | None = None
        latest = (self.fit, self.fit)
        for count in range(_MOST_TRIALS):
            near = float(inside.values[index])
            if near == bound:
                return bound
            if abs(near - start) > _FARTHEST * abs(step) or max(abs(start), self.limits[index] / 100) < abs(
                near
            ):
                break
            if outside is None:
                onward = (near - start) * min(1.05 / max(inside.height, 0.01), 3 if count < 4 else 10)
                if count > 2:
                    onward = max(onward, 2 * (near - start), key=abs)
                value = start + min(onward or step, bound - start, key=abs)
                value = bound if value == start + (bound - start) else value
            else:
                value = self._between(near, float(outside.values[index]), *latest, halve=count % 4 == 3)
            trial = self._at(value, before, inside)
            if abs(trial.height - 1) < _CLOSE:
                return value
            latest = (latest[1], trial)
            if trial.height < 1:
                before, inside = inside, trial
            else:
                outside = trial
            if outside and self._met(inside, outside):
                # A trial from afar may have missed the valley, so it is made again from close by.
                again = self._at(float(outside.values[index]), before, inside)
                if again.height >= 1 and math.isfinite(again.height):
                    return float(inside.values[index])
                if again.height >= 1:
                    break  # the formula itself ends here, as at an EC50 of 0
                before, inside, outside = inside, again, None
        return math.copysign(math.inf, step)

    def _met(self, inside: _Trial, outside: _Trial) -> bool:
        near, far, start = (float(trial.values[self.index]) for trial in (inside, outside, self.fit))
        return abs(far - near) <= max(1e-5 * min(abs(near - start), abs(near)), 1e-13 * abs(start))

    def _between(self, near: float, far: float, one: _Trial, other: _Trial, halve: bool) -> float:
        """By the secant through the last two trials, where that stays between the ends."""
        first, second = one.values[self.index], other.values[self.index]
        secant = second + (1 - other.height) * (second - first) / np.float64(other.height - one.height)
        if min(near, far) < secant < max(near, far) and not halve:
            return float(secant)
        if near * far > 0 and not 0.1 < near / far < 10:
            return math.copysign(math.sqrt(near * far), near)
        return near / 2 + far / 2

    def _at(self, value: float, before: _Trial, inside: _Trial) -> _Trial:
        """From the last point inside, and from where the path so far leads, by steps and by ratios."""
        index, here, ratios = self.index, inside.values, inside.values / before.values
        by_step = (value - here[index]) / (here[index] - before.values[index])
        by_ratio = np.log(value / here[index]) / np.log(ratios[index])
        starts = np.array([here, here + (here - before.values) * by_step, here * ratios**by_ratio])
        starts = starts[np.isfinite(starts).all(axis=1)].clip(self.curve.lower, self.curve.upper)
        starts[:, index] = value
        found = self.descent.descend(starts, self.rows, 40, 1e-10)
        # A pole among the data would make it another curve.
        sse = np.where(self.curve.breaks(found.values, self.rows) & (not self.broken), np.inf, found.sse)
        best = int(sse.argmin())
        self.met_a_limit = bool((np.abs(found.values[best]) >= self.limits).any())
        return _Trial(found.values[best], math.sqrt(max(sse[best] - self.least, 0)) / self.reach)
