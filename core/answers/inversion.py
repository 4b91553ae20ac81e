"""x for a given y, with the delta-method interval for the mean of some new readings."""

from dataclasses import dataclass

import numpy as np

from ..base.arrays import Floats, Integers, Mask, finite
from ..base.errors import InputError
from ..fitting.fit import Fit
from ..problem.seasons import NO_SEASON
from .prediction import bounded, new_weights, unit_half_width
from .roots import crossings, unbroken_around

_MOST_READINGS = 1_000_000


@dataclass(frozen=True, eq=False)
class Inverses:
    """One entry a reading. What is undefined is NaN."""

    y: Floats
    readings: Integers
    x: Floats  # the first root inside the data's range, else the nearest outside it
    interval: tuple[Floats, Floats]
    outside: Mask
    flat: Mask  # the slope there cannot be told from zero, so no interval bounds x
    others: dict[int, list[float]]  # further roots inside the range, by entry
    weights: Floats  # of one reading
    reach: tuple[Floats, Floats]  # how far the curve runs on to either side, which no interval passes

    def __len__(self) -> int:
        return len(self.y)

    def to_dicts(self) -> list[dict[str, object]]:
        columns = (self.y, self.x, *self.interval, self.readings, self.outside)
        return [
            {
                "y": finite(y),
                "x": finite(x),
                "interval": bounded((low, high)),
                "readings": count,
                "outside": outside,
            }
            | {"other_x": self.others.get(index, [])}
            for index, (y, x, low, high, count, outside) in enumerate(
                zip(*(c.tolist() for c in columns), strict=True)
            )
        ]


def checked_readings(readings: int) -> int:
    if not 1 <= readings <= _MOST_READINGS or readings % 1:
        raise InputError("use.bad_readings", limit=_MOST_READINGS)
    return int(readings)


@np.errstate(all="ignore")
def invert_at(
    fit: Fit,
    y: Floats,
    confidence: float = 0.95,
    readings: int | Integers = 1,
    weights: float | Floats | None = None,
) -> Inverses:
    problem, curve = fit.problem, fit.curve
    if len(problem.x) > 1:
        raise InputError("use.inverse_one_x")
    if problem.seasons:
        raise InputError("seasons.no_inverse", NO_SEASON)
    x, outside, others = solve_for_x(fit, y)
    half_width, slope = unit_half_width(fit, confidence), curve.slope()
    steepness = np.abs(slope.mean_at([x]))
    flat = steepness <= half_width * slope.spread([x])
    weights = new_weights(problem, [x], y, weights)
    of_readings = (readings * weights) ** -0.5
    half = np.where(flat, np.nan, half_width * np.hypot(curve.spread([x]), of_readings) / steepness)
    reach = unbroken_around(curve, problem.x[0], x)
    interval = np.maximum(x - half, reach[0]), np.minimum(x + half, reach[1])
    return Inverses(y, np.broadcast_to(readings, len(y)), x, interval, outside, flat, others, weights, reach)


@np.errstate(all="ignore")
def solve_for_x(fit: Fit, y: Floats) -> tuple[Floats, Mask, dict[int, list[float]]]:
    """The best root for each y, whether it lies outside the data, and any further roots inside."""
    variable = fit.problem.x[0]
    low, high = variable.extent
    slack = 1e-12 * (high - low) + 4 * np.spacing(max(-low, high))
    best, least = np.full(len(y), np.nan), np.full(len(y), np.inf)
    others: dict[int, list[float]] = {}
    if len(y):
        monotonic = fit.problem.model.family not in ("polynomial", "formula")
        for roots in crossings(fit.curve, variable, np.log(y) if fit.curve.logarithmic else y, monotonic):
            distance = np.maximum(np.maximum(low - roots, roots - high) - slack, 0)
            for index in np.flatnonzero((distance == 0) & (least == 0) & (roots - best > slack)).tolist():
                others.setdefault(index, []).append(float(roots[index]))
            nearer = distance < least
            best[nearer], least[nearer] = roots[nearer], distance[nearer]
    return best, (least > 0) & ~np.isnan(best), others


@np.errstate(all="ignore")
def recoveries(fit: Fit, indices: Integers) -> tuple[Floats, Floats]:
    """The standards' back-calculated x, and that as a percentage of their known x."""
    known = fit.problem.x[0].values[indices]
    back = back_calculated(fit, known, fit.problem.y.values[indices])
    return back, np.where(known == 0, np.nan, 100 * back / known)


def back_calculated(fit: Fit, known: Floats, y: Floats) -> Floats:
    """Where the curve gives several x, the one nearest to the known x."""
    back, _, others = solve_for_x(fit, y)
    for index, roots in others.items():
        back[index] = min([back[index], *roots], key=lambda root: abs(root - known[index]))
    return back
