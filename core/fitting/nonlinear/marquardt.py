"""Levenberg–Marquardt from many starts at once, with the linear parameters solved for at every step.

This is variable projection (Golub and Pereyra), with Kaufman's approximation of its Jacobian.
SciPy takes one start at a time, and on a few hundred rows spends most of that time in Python.
"""

import time
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ...base.arrays import Floats, Integers, Mask, blocks
from ...formula import Name, Node, derivative, divide, evaluate, names, split_linear, substitute, subtract
from ...formula.tree import walk
from .curve import WAVES, Curve
from .program import Program
from .rows import Rows

_CELLS_AT_ONCE = 16_384
_DEPENDENT = 1e-13  # the share of a column that must be new for it to count
UNSEEN = 1e-7  # a distance between curves, relative to y, that rounding can cause when x is a timestamp
EXACT = 1e-29  # a sum of squares, relative to y's, that is all rounding


@dataclass(frozen=True, slots=True, eq=False)
class Points:
    values: Floats  # points × parameters
    sse: Floats  # infinite where the formula fails

    def __len__(self) -> int:
        return len(self.sse)

    def __getitem__(self, which: slice | list[int] | Integers | Mask) -> "Points":
        return Points(self.values[which], self.sse[which])

    def __add__(self, other: "Points") -> "Points":
        return Points(np.concatenate([self.values, other.values]), np.concatenate([self.sse, other.sse]))


class Descent:
    def __init__(self, curve: Curve, rows: Rows, deadline: float) -> None:
        self.curve, self.deadline = curve, deadline
        # Inside, a phase is measured at the middle of the data. Measured at x = 0, far from dates or
        # years, it would swing by whole turns at the least change of frequency.
        phases = list(_phase_shifts(curve, rows))
        shifts = {name: shift for name, shift, _ in phases}
        self._periods = np.array([period for _, _, period in phases])
        tree = substitute(curve.tree, {name: subtract(Name(name), shift) for name, shift in shifts.items()})
        self._shifted = [curve.parameters.index(name) for name in shifts]
        self._lower, self._upper = curve.lower.copy(), curve.upper.copy()
        self._lower[self._shifted], self._upper[self._shifted] = -np.inf, np.inf
        self._shifts = Program(shifts.values(), curve.parameters)
        self._parts = Program(curve.split(tree), curve.parameters)
        slopes = [derivative(tree, curve.parameters[index]) for index in curve.nonlinear]
        self._slopes = Program(slopes, curve.parameters)

    @property
    def out_of_time(self) -> bool:
        return time.monotonic() > self.deadline

    def solved(self, points: Floats, rows: Rows) -> Points:
        """The points with their linear parameters at their best."""
        points, sse = self._inward(points), np.empty(len(points))
        for batch in _batches(points, rows):
            sse[batch] = _squares(self._project(points[batch], rows)[0])
        return Points(self._outward(points), sse)

    def descend(self, starts: Floats, rows: Rows, steps: int, tolerance: float) -> Points:
        """Go downhill until a full step promises less than `tolerance` of the sum of squares."""
        moving, lower, upper = self.curve.nonlinear, self._lower, self._upper
        points = self._inward(starts)
        sse, gradient, curvature = self._survey(points, rows)
        damping, sizes = np.full(len(points), 1e-2), np.zeros_like(gradient)
        active = np.flatnonzero(np.isfinite(sse))
        for _ in range(steps if moving else 0):
            # A parameter whose effect fades keeps some of its former size, or it would leap away.
            sizes[active] = np.maximum(sizes[active] / 2, np.sqrt(np.einsum("pii->pi", curvature[active])))
            here = points[active][:, moving]
            blocked = np.where(gradient[active] > 0, here >= upper[moving], here <= lower[moving])
            units = np.where(blocked | (sizes[active] == 0), 0, 1 / sizes[active])
            step, promised, remaining = _steps(gradient[active], curvature[active], units, damping[active])
            going = (remaining > tolerance * sse[active]) & (sse[active] > EXACT) & (damping[active] < 1e8)
            active = active[going]
            if not len(active) or self.out_of_time:
                break
            trial = points[active]
            trial[:, moving] = np.clip(trial[:, moving] + step[going], lower[moving], upper[moving])
            found = self._survey(trial, rows.of_points(active))
            gain = (sse[active] - found[0]) / promised[going]
            better = gain > 0
            change = np.select([gain > 0.75, gain > 0.25, better], [0.15, 0.7, 2], 8)
            damping[active] = np.maximum(damping[active] * change, 1e-16)
            for kept, new in zip((points, sse, gradient, curvature), (trial, *found), strict=True):
                kept[active[better]] = new[better]
        points[:, self._shifted] = np.fmod(points[:, self._shifted], self._periods)
        return Points(self._outward(points), sse)

    def scaled(self, point: Floats, index: int, factors: Floats) -> Floats:
        """Copies with one parameter multiplied, and each wave's phase at the middle of the data kept."""
        points = np.repeat(self._inward(point[None]), len(factors), axis=0)
        points[:, index] = np.clip(points[:, index] * factors, self._lower[index], self._upper[index])
        return self._outward(points)

    def _inward(self, points: Floats) -> Floats:
        points = points.copy()
        points[:, self._shifted] += self._shifts(points, _ONE_ROW)[:, :, 0]
        return points

    def _outward(self, points: Floats) -> Floats:
        """Undo the shifts, and bring each phase within its bounds by whole periods."""
        phases = points[:, self._shifted] - self._shifts(points, _ONE_ROW)[:, :, 0]
        lower, upper = self.curve.lower[self._shifted], self.curve.upper[self._shifted]
        phases = np.where(phases < lower, lower + (phases - lower) % self._periods, phases)
        phases = np.where(phases > upper, upper - (upper - phases) % self._periods, phases)
        points[:, self._shifted] = np.clip(phases, lower, upper)
        return points

    def _survey(self, points: Floats, rows: Rows) -> tuple[Floats, Floats, Floats]:
        """The sum of squares, Jᵀr and JᵀJ of each point."""
        count, width = len(points), len(self.curve.nonlinear)
        sse, gradient, curvature = np.empty(count), np.empty((count, width)), np.empty((count, width, width))
        for batch in _batches(points, rows):
            own = rows.of_points(batch)
            residuals, Q = self._project(points[batch], own)
            J = self._slopes(points[batch], own)
            J *= own.scale[..., None, :]
            zero_failures(J)
            whole = np.vecdot(J, J)
            J -= (J @ Q.mT) @ Q
            J[np.vecdot(J, J) < _DEPENDENT**2 * whole] = 0
            sse[batch], gradient[batch], curvature[batch] = (
                _squares(residuals),
                np.matvec(J, residuals),
                J @ J.mT,
            )
        return sse, zero_failures(gradient), zero_failures(curvature)

    def _project(self, points: Floats, rows: Rows) -> tuple[Floats, Floats]:
        """Write the best linear parameters into `points`; return the residuals and an orthonormal basis."""
        linear = self.curve.linear
        lower, upper = self.curve.lower[linear], self.curve.upper[linear]
        parts = self._parts(points, rows)
        target, basis = (rows.y - parts[:, 0]) * rows.scale, parts[:, 1:]
        basis *= rows.scale[..., None, :]
        best, residuals, Q = _least_squares(basis, target)
        pinned: Mask = np.zeros(best.shape, bool)
        while (outside := ((best < lower) | (best > upper)) & ~pinned).any():
            pinned |= outside
            held = np.clip(best, lower, upper) * pinned
            best, residuals, Q = _least_squares(basis * ~pinned[:, :, None], target - np.vecmat(held, basis))
            best = np.where(pinned, held, best)
        points[:, linear] = best
        residuals[~np.isfinite(best).all(axis=1)] = np.inf
        return residuals, Q


_ONE_ROW = Rows({}, np.zeros(1), np.ones(1))


def zero_failures(slopes: Floats) -> Floats:
    """Where a finite curve has no finite slope, a part of it has overflowed and the curve is flat."""
    slopes[~np.isfinite(slopes)] = 0
    return slopes


def _batches(points: Floats, rows: Rows) -> Iterator[slice]:
    return blocks(len(points), max(1, _CELLS_AT_ONCE // len(rows)))


def _squares(residuals: Floats) -> Floats:
    return np.asarray(np.fmin(np.vecdot(residuals, residuals), np.inf))


def _least_squares(basis: Floats, target: Floats) -> tuple[Floats, Floats, Floats]:
    """Coefficients, residuals and Q by Gram–Schmidt, applied twice. A dependent column gets 0."""
    count, width, _ = basis.shape
    sizes = np.maximum(np.abs(basis).max(axis=2), 1e-300)
    Q, R = basis / sizes[:, :, None], np.zeros((count, width, width))
    for index in range(width):
        column, earlier = Q[:, index], Q[:, :index]
        for _ in range(2 if index else 0):
            overlap = np.matvec(earlier, column)
            column -= np.vecmat(overlap, earlier)
            R[:, :index, index] += overlap
        length = np.sqrt(np.vecdot(column, column))
        R[:, index, index] = np.where(length < _DEPENDENT, np.inf, length)
        column /= R[:, index, index, None]
    best = np.matvec(Q, target)
    residuals = target - np.vecmat(best, Q)
    for index in reversed(range(width)):
        best[:, index] /= R[:, index, index]
        best[:, :index] -= R[:, :index, index] * best[:, index, None]
    return best / sizes, residuals, Q


def _steps(
    gradient: Floats, curvature: Floats, units: Floats, damping: Floats
) -> tuple[Floats, Floats, Floats]:
    """The damped steps, the fall in the sum of squares that they promise, and the fall of undamped ones."""
    eigenvalues, directions = np.linalg.eigh(zero_failures(curvature * units[:, :, None] * units[:, None, :]))
    eigenvalues = np.maximum(eigenvalues, 1e-15)
    along = np.vecmat(gradient * units, directions)
    lengths = along / (eigenvalues + damping[:, None])
    promised = np.vecdot(lengths, 2 * along - eigenvalues * lengths)
    return np.matvec(directions, lengths) * units, promised, np.vecdot(along, along / eigenvalues)


def _phase_shifts(curve: Curve, rows: Rows) -> Iterator[tuple[str, Node, float]]:
    """Each parameter that is simply added inside a wave or EXP, what it is added to, and its period.

    Bounds rule a parameter out, unless they leave room for a whole period.
    """
    middle = {name: float(np.median(column)) for name, column in rows.x.items()}
    shifted: set[str] = set()
    needed: set[str] = set()  # shifts must not depend on one another, or they could not be undone at once
    for argument in curve.arguments_of(*WAVES, "EXP"):
        for index in curve.nonlinear_in(argument):
            name, ends = curve.parameters[index], (curve.lower[index], curve.upper[index])
            parts = split_linear(argument, [name])
            if not parts or names(parts[1][0]) or name in needed or shifted.intersection(names(argument)):
                continue
            periodic = (
                argument in curve.arguments_of(*WAVES) and list(walk(curve.tree)).count(Name(name)) == 1
            )
            period = 2 * np.pi / np.abs(evaluate(parts[1][0], {})) if periodic else np.inf
            if np.isinf(ends).all() or (np.isfinite(period) and ends[1] - ends[0] > 0.999 * period):
                yield name, divide(substitute(parts[0], middle), parts[1][0]), float(period)
                shifted.add(name)
                needed.update(names(argument))
