"""Of the parameter sets that give one curve, the one that a person would write.

Changes of sign, of phase, of frequency and of the order of like parts are tried, and kept only if the
fitted values stay as they were.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, product

import numpy as np

from ...base.arrays import Floats
from ...formula import Binary, Name, Node, Number, derivative, evaluate, multiply, names, substitute
from ...formula.tree import walk
from .curve import WAVES, Curve
from .marquardt import Descent
from .rows import Rows


@dataclass(frozen=True, slots=True)
class _Phase:
    """A parameter that only slides a wave along."""

    index: int
    slope: Node  # of the wave's argument
    home: float


@dataclass(frozen=True, slots=True)
class _Wave:
    first: Node  # its argument at the least x
    advance: Node  # the argument's change over the least step in x


class Equivalents:
    def __init__(self, descent: Descent, rows: Rows, start: Floats) -> None:
        self.descent, self.curve, self.rows, self.start = descent, descent.curve, rows, start
        curve = descent.curve
        self.phases = {phase.index: phase for phase in _phases(curve, rows, start)}
        self.waves = list(_waves(curve, rows))
        self.alike = curve.alike()

    def most_natural(self, point: Floats) -> Floats:
        curve = self.curve
        fitted = curve.fitted(self.descent.solved(point[None], self.rows).values, self.rows)
        unseen = 1e-15 + 1e-8 * np.square(fitted - self.rows.y * self.rows.scale).sum()
        for _ in range(4 * len(curve.nonlinear)):
            tried = self.descent.solved(np.array(list(self._changes(point))), self.rows).values
            same = np.square(curve.fitted(tried, self.rows) - fitted).sum(axis=1) < unseen
            allowed = ((curve.lower <= tried) & (tried <= curve.upper)).all(axis=1)
            best = min([point, *tried[same & allowed]], key=self._oddness)
            if best is point:
                break
            point = best
        return point

    def _changes(self, point: Floats) -> Iterator[Floats]:
        flips = [
            list(flipped)
            for group in self.curve.components
            for count in (1, 2)
            for flipped in combinations(group, count)
        ]
        for flipped in [[], *flips]:
            changed = point.copy()
            changed[flipped] *= -1
            yield changed
            yield from (
                self._turned(changed, phase, half) for phase in self.phases.values() for half in (0, 0.5)
            )
        for first, second in self.alike:
            changed = point.copy()
            changed[first + second] = point[second + first]
            yield from (changed, np.copysign(changed, point))
        for wave in self.waves:
            yield from self._slowed(point, wave)

    def _slowed(self, point: Floats, wave: _Wave) -> Iterator[Floats]:
        """Tries at the slowest wave that agrees with this one at evenly spaced x."""
        advance = self._at(point, wave.advance)
        ratio = 1 - 2 * np.pi * np.rint(advance / (2 * np.pi)) / advance
        inside = self.curve.nonlinear_in(wave.first)
        free = [index for index in self.curve.nonlinear_in(wave.advance) if np.isnan(self.start[index])]
        for index, factor in product(free if ratio != 1 else [], (ratio, 1 / ratio)):
            changed = point.copy()
            changed[index] *= factor
            for phase in [self.phases[other] for other in inside if other in self.phases][:1]:
                slipped = self._at(point, wave.first) - self._at(changed, wave.first)
                changed[phase.index] += slipped / self._at(changed, phase.slope)
            yield changed

    def _at(self, point: Floats, node: Node) -> np.float64:
        return np.float64(evaluate(node, dict(zip(self.curve.parameters, point, strict=True))))

    def _turned(self, point: Floats, phase: _Phase, extra: float) -> Floats:
        """The point with a phase moved by `extra` turns, then by whole turns towards its home."""
        turn, index = 2 * np.pi / abs(self._at(point, phase.slope)), phase.index
        home = np.clip(phase.home, self.curve.lower[index] + turn / 2, self.curve.upper[index] - turn / 2)
        turned = point.copy()
        turned[index] += turn * (extra - np.rint((point[index] - home) / turn + extra))
        return turned

    def _oddness(self, point: Floats) -> tuple[float, ...]:
        """Least when not an alias, and with the signs and order of the start, else positive and ascending."""
        start = np.nan_to_num(self.start)
        wrong_sign = np.where(start < 0, point > 0, point < 0)
        wrong_sign[list(self.phases)] = False
        disorder = sum(
            (tuple(point[first]) > tuple(point[second])) != (tuple(start[first]) > tuple(start[second]))
            for first, second in self.alike
        )
        away = sum(abs(point[index] - phase.home) for index, phase in self.phases.items())
        signs = [wrong_sign[indices].sum() for indices in (self.curve.nonlinear, self.curve.linear)]
        aliased = sum(abs(self._at(point, wave.advance)) > np.pi for wave in self.waves)
        return int(aliased), signs[0], disorder, signs[1], float(f"{away:.6e}")


def _phases(curve: Curve, rows: Rows, start: Floats) -> Iterator[_Phase]:
    """A phase is at home at its start, else at the first x if it is subtracted from x, else at 0."""
    for argument in curve.arguments_of(*WAVES):
        for index in curve.nonlinear_in(argument):
            name = curve.parameters[index]
            slope = derivative(argument, name)
            if {*rows.x, name}.isdisjoint(names(slope)):
                delayed = (x for x in rows.x if Binary("-", Name(x), Name(name)) in walk(argument))
                usual = next((rows.x[x].min() for x in delayed), 0.0)
                yield _Phase(index, slope, usual if np.isnan(start[index]) else start[index])


def _waves(curve: Curve, rows: Rows) -> Iterator[_Wave]:
    for argument, (name, x) in product(curve.arguments_of(*WAVES), rows.x.items()):
        rate, steps = derivative(argument, name), np.diff(np.unique(x))
        if rows.x.keys() & names(argument) == {name} and name not in names(rate) and len(steps):
            yield _Wave(substitute(argument, {name: x.min()}), multiply(rate, Number(steps.min())))
