"""A quasi-Newton search of the kind that Solver's GRG Nonlinear makes: BFGS on scaled variables.

Variables that a bound holds back drop out of the step, which leaves the reduced gradient.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from ..base.arrays import Floats

Stop = Literal["level", "converged", "stuck", "limit"]
Objective = Callable[[Floats], tuple[float, Floats]]  # the sum of squares, and its gradient

_EPSILON = 2.0**-52
_QUIET_ITERATIONS = 5  # as Solver's convergence test counts them
_TRIALS_A_LINE = 12
_SETTLED = 1e-13  # a step this small beside every variable is not worth a pass over the rows


class Step(NamedTuple):
    values: tuple[float, ...]
    sse: float


@dataclass(frozen=True)
class Run:
    path: tuple[Step, ...]  # from the start to the last iteration
    stop: Stop
    at_bound: tuple[int, ...]


class _Point(NamedTuple):
    z: Floats  # the variables times their scales
    sse: float
    gradient: Floats


@dataclass
class Search:
    objective: Objective
    scales: Floats  # how far each variable moves the fitted values
    lower: Floats
    upper: Floats
    y_norm: float
    convergence: float
    evaluations_left: int

    def run(self, start: Floats) -> Run | None:
        """None when the objective is an error at the start."""
        here = self._at(np.clip(start, self.lower, self.upper) * self.scales)
        if not math.isfinite(here.sse):
            return None
        path = [self._step(here)]
        inverse_hessian, free, level, quiet = _fresh(len(start)), self._free(here), 0, 0
        stop: Stop = "limit"
        while self.evaluations_left > 0:
            was_free, free = free, self._free(here)
            if (free != was_free).any():
                inverse_hessian = _fresh(len(start))
            # One more step after the slope reaches rounding level still gains digits along a flat valley.
            level = level + 1 if np.abs(here.gradient * free).max() <= 4 * self._rounding(here) else 0
            direction = -(inverse_hessian @ (here.gradient * free))
            settled = len(path) > len(start) and (np.abs(direction) <= _SETTLED * np.abs(here.z)).all()
            if level > 1 or (level and settled) or quiet >= _QUIET_ITERATIONS:
                stop = "level" if level else "converged"
                break
            there = self._along(here, direction)
            if there is None:
                inverse_hessian = _fresh(len(start))
                there = None if level else self._along(here, -here.gradient * free / 2)
            if there is None:
                stop = "level" if level else "stuck"
                break
            inverse_hessian = _updated(
                inverse_hessian, there.z - here.z, (there.gradient - here.gradient) * free
            )
            quiet = quiet + 1 if _fall(here, there) <= self.convergence * here.sse else 0
            here = there
            path.append(self._step(here))
        return Run(tuple(path), stop, tuple(np.flatnonzero(~self._free(here)).tolist()))

    def _along(self, here: _Point, direction: Floats) -> _Point | None:
        """The lowest point along a line, by secants on the slope; None if no lower point is found."""
        slope = float(here.gradient @ direction)
        ends = np.where(direction < 0, self.lower, self.upper) * self.scales
        room = np.where(direction == 0, np.inf, (ends - here.z) / direction)
        farthest = float(room.min())
        if not (slope < 0 and farthest > 0):
            return None
        ceiling = here.sse + 4 * self._rounding(here) * (math.sqrt(here.sse) + self._rounding(here))
        best, near, near_slope, far, far_slope = None, 0.0, slope, math.inf, math.nan
        length = min(1.0, farthest)
        for _ in range(_TRIALS_A_LINE):
            trial = self._at(np.where(room <= length, ends, here.z + length * direction))
            trial_slope = float(trial.gradient @ direction)
            if trial.sse <= ceiling:
                best, ceiling = trial, min(ceiling, trial.sse + (ceiling - here.sse))
                blur = self._rounding(here) * abs(float(direction.sum())) / 64
                if abs(trial_slope) <= -1e-3 * slope + blur or (length == farthest and trial_slope < 0):
                    break
            if trial is best and trial_slope < 0:
                flattening = trial_slope - near_slope
                reach = (length - near) * -trial_slope / flattening if flattening > 0 else 9 * length
                near, near_slope = length, trial_slope
                length = min(near + reach, farthest)
            else:
                far, far_slope = length, trial_slope
            if far < math.inf:
                share = near_slope / (near_slope - far_slope) if far_slope > 0 else 0.1
                length = near + (far - near) * min(max(share, 1e-3), 0.999)
                if ((far - near) * np.abs(direction) <= 4 * _EPSILON * np.abs(here.z)).all():
                    break  # no other floats are left to try
        return None if best is None or (best.z == here.z).all() else best

    def _at(self, z: Floats) -> _Point:
        self.evaluations_left -= 1
        sse, gradient = self.objective(z / self.scales)
        return _Point(z, sse if np.isfinite(gradient).all() else math.nan, gradient / self.scales)

    def _free(self, point: _Point) -> np.ndarray:
        held_low = (point.z <= self.lower * self.scales) & (point.gradient > 0)
        held_high = (point.z >= self.upper * self.scales) & (point.gradient < 0)
        return np.asarray(~(held_low | held_high))

    def _rounding(self, point: _Point) -> float:
        """The size of the rounding error in the residuals."""
        return _EPSILON * (self.y_norm + float(np.abs(point.z).sum()))

    def _step(self, point: _Point) -> Step:
        return Step(tuple((point.z / self.scales).tolist()), point.sse)


def _fall(here: _Point, there: _Point) -> float:
    """How far the sum of squares fell. Where its rounding would hide that, the two slopes still tell."""
    fall = here.sse - there.sse
    if fall > 1e-12 * here.sse:
        return fall
    return float((here.gradient + there.gradient) @ (here.z - there.z)) / 2


def _fresh(size: int) -> Floats:
    """Scaling makes the Hessian's diagonal 2."""
    return np.eye(size) / 2


def _updated(inverse_hessian: Floats, step: Floats, change: Floats) -> Floats:
    curvature = float(step @ change)
    if not curvature > 0:
        return inverse_hessian
    turn = np.eye(len(step)) - np.outer(step, change) / curvature
    return np.asarray(turn @ inverse_hessian @ turn.T + np.outer(step, step) / curvature)
