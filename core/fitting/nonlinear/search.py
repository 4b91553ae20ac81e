"""The search for the lowest minima: rounds of many guesses, the best of which are followed downhill."""

import itertools
from collections.abc import Callable

import numpy as np

from ...base.arrays import Floats, Mask, blocks
from .curve import Curve
from .guesses import Guesses
from .marquardt import EXACT, UNSEEN, Descent, Points
from .rows import Rows

_GUESSES_PER_START = 12
_MOST_ROUNDS = 32
_KEPT = 12
_NOISY = 0.3  # the unexplained share of y's spread at which a small sample can hide a feature
_ROWS_IF_NOISY = 2500


def search(
    descent: Descent, guesses: Guesses, rows: Rows, start: Floats, progress: Callable[[float], None]
) -> Points:
    """Distinct low points on a sample of the rows, best first. `start` is NaN where the user gave none."""
    curve, sample = descent.curve, guesses.sample
    width = len(curve.nonlinear)
    count = min(8 + 8 * width, 56) * _GUESSES_PER_START
    rounds_done = itertools.count(1)

    def improved(found: Points, sample: Rows, patience: int) -> Points:
        quiet = 0
        for _ in range(_MOST_ROUNDS):
            seeds = np.full((count, len(start)), np.nan)
            if len(found):
                seeds[: count * 2 // 3] = _varied(found, count * 2 // 3, guesses)
            else:
                seeds[: count // 8] = start
            before = found.sse[0] if len(found) else np.inf
            found = distinct(found + _followed(guesses.completed(seeds), descent, sample), curve, sample)[
                :_KEPT
            ]
            quiet = 0 if len(found) and found.sse[0] < before * (1 - 1e-4) else quiet + 1
            progress(1 - 0.85 ** next(rounds_done))
            if descent.out_of_time or (len(found) and (quiet >= patience or found.sse[0] < EXACT)):
                break
        return found

    # Each further parameter, and above all each further peak or wave, brings more false minima.
    patience = min(max(width - 1, 1), 5) + 3 * min(len(curve.alike()), 2) * (width > 3)
    found = improved(Points(np.empty((0, len(start))), np.empty(0)), sample, patience)
    spread = np.square(
        (sample.y - np.average(sample.y, weights=sample.scale**2 + 1e-300)) * sample.scale
    ).sum()
    if len(rows) > 2 * len(sample) and len(found) and found.sse[0] > _NOISY * spread:
        larger = rows.sample(_ROWS_IF_NOISY, guesses.random)
        found = improved(distinct(descent.descend(found.values, larger, 16, 1e-5), curve, larger), larger, 1)
    return found


def _followed(guessed: Floats, descent: Descent, rows: Rows) -> Points:
    """The promising guesses a little way downhill, and the best of them further."""
    promising = _promising(descent.solved(guessed, rows), len(guessed) // _GUESSES_PER_START)
    reached = distinct(descent.descend(promising.values, rows, 16, 1e-5), descent.curve, rows)
    return descent.descend(reached.values[:6], rows, 40, 1e-9) + reached[6:]


def distinct(points: Points, curve: Curve, rows: Rows) -> Points:
    """The finite points, best first, with one to stand for each curve."""
    points = points[np.isfinite(points.sse)]
    points = points[np.argsort(handicapped(points, curve, rows), kind="stable")]
    fitted, kept = curve.fitted(points.values, rows), []
    waiting = np.flatnonzero(np.isfinite(fitted).all(axis=1))
    while len(waiting):
        first, waiting = waiting[0], waiting[1:]
        kept.append(int(first))
        waiting = waiting[~same_curve(fitted[waiting], fitted[first], points.sse[first])]
    return points[kept]


def same_curve(fitted: Floats, other: Floats, sse: float) -> Mask:
    return np.asarray(np.square(fitted - other).sum(axis=-1) <= 1e-4 * sse + UNSEEN**2)


def about_as_good(sse: float, curve: Curve, rows: Rows) -> float:
    """The sum of squares that the data cannot tell from `sse`: four residual variances more."""
    return sse * (1 + 4 / max(len(rows) - len(curve.parameters), 1))


def handicapped(points: Points, curve: Curve, rows: Rows) -> Floats:
    """Sums of squares for ranking. A broken curve must earn more: a pole can absorb any one residual."""
    raised = points.sse * about_as_good(1.0, curve, rows) ** 3 + UNSEEN**2
    return np.where(curve.breaks(points.values, rows), raised, points.sse)


def _varied(found: Points, count: int, guesses: Guesses) -> Floats:
    """Copies of the best points, each with one or two components, or a few parameters, guessed anew."""
    curve, random = guesses.curve, guesses.random
    parents = found.values[np.minimum(random.geometric(0.35, count), len(found)) - 1]
    groups = np.array([np.isin(np.arange(parents.shape[1]), group) for group in curve.components])
    forgotten = groups[random.integers(len(groups), size=count)]
    partly = random.random(count) < (0.3 if len(groups) > 1 else 1)
    chance = np.where(forgotten, random.random(parents.shape), 2)
    forgotten[partly] = (chance <= np.maximum(chance.min(axis=1, keepdims=True), 0.4))[partly]
    if len(groups) > 2:
        forgotten[: count // 4] |= groups[random.integers(len(groups), size=count // 4)]
    varied = guesses.completed(np.where(forgotten, np.nan, parents))
    # A sigmoid started with the wrong sign cannot cross zero slope, so try both signs.
    turned = np.arange(count // 4, count // 3)
    varied[turned, random.choice(curve.nonlinear, len(turned))] *= -1
    if alike := curve.alike():
        # One component may be covering for two, such as overlapping peaks: set a second beside it.
        fresh = guesses.completed(np.full_like(parents, np.nan))
        for group in blocks(count // 4, _GUESSES_PER_START):
            rows = slice(count - group.stop, count - group.start)
            one, other = alike[random.integers(len(alike))][:: random.choice([1, -1])]
            varied[rows] = parents[rows]
            for target in (one, other):
                varied[rows, target] = 0.9 * parents[rows, one] + 0.1 * fresh[rows, target]
        for row, (one, other) in enumerate(alike[: count // 8]):  # bounds may suit them better exchanged
            varied[row] = found.values[0]
            varied[row, one + other] = found.values[0, other + one]
    return np.clip(varied, curve.lower, curve.upper)


def _promising(guessed: Points, count: int) -> Points:
    """The best few of all, and the best of each small group, since the best of all tend to be alike."""
    groups = guessed.sse.reshape(count, -1)
    winners = groups.argmin(axis=1) + np.arange(len(groups)) * groups.shape[1]
    return guessed[np.union1d(winners, np.argsort(guessed.sse)[: count // 4])]
