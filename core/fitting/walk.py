"""The search for one end of a profile interval, however the other parameters are fitted on the way."""

import math
from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass

import numpy as np

from ..base.arrays import Floats

_MOST_TRIALS = 120
_FARTHEST = 1e7  # first steps; an end not found by then is open
_CLOSE = 1e-7


@dataclass(frozen=True, eq=False)
class Trial:
    values: Floats
    height: float  # 0 at the fit and 1 at the interval's end; for a linear model, in step with the distance


# Yields starts, is sent the best fit from them with one parameter held, and returns that parameter's end.
Search = Generator[Floats, Trial, float]


def ends_of(searches: Sequence[Search], refit: Callable[[dict[int, Floats]], list[Trial]]) -> list[float]:
    """The searches keep step, so that `refit` can take the starts of all that are still going at once."""
    ends, trials = [math.nan] * len(searches), dict[int, Trial | None].fromkeys(range(len(searches)))
    while True:
        starts = {}
        for place, trial in trials.items():
            try:
                starts[place] = searches[place].send(trial) if trial else next(searches[place])
            except StopIteration as found:
                ends[place] = found.value
        if not starts:
            return ends
        trials = dict(zip(starts, refit(starts), strict=True))


def first_step(value: float, half_width: float) -> float:
    return half_width if 0 < half_width < math.inf else abs(value) / 2 or 1.0


class Walk:
    def __init__(
        self, values: Floats, index: int, bounds: tuple[Floats, Floats], far: float = math.inf
    ) -> None:
        """Along parameter `index`. Past `far` its interval is open."""
        self.fit, self.index, self.bounds = Trial(values, 0.0), index, bounds
        self.start = float(values[index])
        self.far = max(abs(self.start), far)

    def end(self, step: float) -> Search:
        """Walks out in the direction of `step` until the sum of squares is too high, then closes in."""
        index, start = self.index, self.start
        lower, upper = self.bounds
        bound = float(upper[index] if step > 0 else lower[index])
        before = inside = self.fit
        outside: Trial | None = None
        latest = (self.fit, self.fit)
        for count in range(_MOST_TRIALS):
            near = float(inside.values[index])
            if near == bound:
                return bound
            if abs(near - start) > _FARTHEST * abs(step) or abs(near) > self.far:
                break
            if outside is None:
                onward = (near - start) * min(1.05 / max(inside.height, 0.01), 3 if count < 4 else 10)
                if count > 2:
                    onward = max(onward, 2 * (near - start), key=abs)
                value = start + min(onward or step, bound - start, key=abs)
                value = bound if value == start + (bound - start) else value
            else:
                value = self._between(near, float(outside.values[index]), *latest, halve=count % 4 == 3)
            trial = yield self._starts(value, before, inside)
            if abs(trial.height - 1) < _CLOSE:
                return value
            latest = (latest[1], trial)
            if trial.height < 1:
                before, inside = inside, trial
            else:
                outside = trial
            if outside and self._met(inside, outside):
                # A trial from afar may have missed the valley, so it is made again from close by.
                again = yield self._starts(float(outside.values[index]), before, inside)
                if again.height >= 1 and math.isfinite(again.height):
                    return float(inside.values[index])
                if again.height >= 1:
                    break  # the formula itself ends here, as at an EC50 of 0
                before, inside, outside = inside, again, None
        return math.copysign(math.inf, step)

    def _met(self, inside: Trial, outside: Trial) -> bool:
        near, far, start = (float(trial.values[self.index]) for trial in (inside, outside, self.fit))
        return abs(far - near) <= max(1e-5 * min(abs(near - start), abs(near)), 1e-13 * abs(start))

    def _between(self, near: float, far: float, one: Trial, other: Trial, halve: bool) -> float:
        """By the secant through the last two trials, where that stays between the ends."""
        first, second = one.values[self.index], other.values[self.index]
        secant = second + (1 - other.height) * (second - first) / np.float64(other.height - one.height)
        if min(near, far) < secant < max(near, far) and not halve:
            return float(secant)
        if near * far > 0 and not 0.1 < near / far < 10:
            return math.copysign(math.sqrt(near * far), near)
        return near / 2 + far / 2

    def _starts(self, value: float, before: Trial, inside: Trial) -> Floats:
        """From the last point inside, and from where the path so far leads, by steps and by ratios."""
        index, here, ratios = self.index, inside.values, inside.values / before.values
        by_step = (value - here[index]) / (here[index] - before.values[index])
        by_ratio = np.log(value / here[index]) / np.log(ratios[index])
        starts = np.array([here, here + (here - before.values) * by_step, here * ratios**by_ratio])
        starts = starts[np.isfinite(starts).all(axis=1)].clip(*self.bounds)
        starts[:, index] = value
        return np.asarray(starts)
