"""Random starting points, scaled to the data by each parameter's role."""

from collections.abc import Mapping

import numpy as np

from ...base.arrays import Floats
from ...formula import Node, evaluate, names
from .curve import Curve
from .roles import Role, roles
from .rows import Rows
from .spectrum import spectrum

_ROWS_LOOKED_AT = 48


class Guesses:
    def __init__(self, curve: Curve, rows: Rows, sample: Rows, random: np.random.Generator) -> None:
        self.curve, self.sample, self.random, self.roles = curve, sample, random, roles(curve)
        waves = {name for role in self.roles if role.kind == "wave" for name in names(role.term)}
        self.spectra = {
            name: spectrum(column, rows.y * rows.scale.max())
            for name, column in rows.x.items()
            if name in waves
        }

    def completed(self, points: Floats) -> Floats:
        """The points with a guess for each nonlinear parameter that is NaN."""
        points = points.copy()
        rows = self.sample.sample(_ROWS_LOOKED_AT, self.random)
        values = dict(rows.x)
        for role in self.roles:
            column = points[:, role.index]
            guess = self._bounded(self._guess(role, values, rows, len(points)), role.index)
            np.copyto(column, guess, where=np.isnan(column))
            values[self.curve.parameters[role.index]] = column[:, None]
        return points

    def _guess(self, role: Role, values: Mapping[str, Floats], rows: Rows, count: int) -> Floats:
        def on_rows(node: Node, parameter: float = 1.0) -> Floats:
            value = evaluate(node, {**values, self.curve.parameters[role.index]: parameter})
            return np.broadcast_to(value, (count, len(rows)))

        term, partner = on_rows(role.term), on_rows(role.partner)
        # term = parameter^degree · (term at 1), and each role gives a value for parameter^degree.
        degree = np.fmax.reduce(np.log2(on_rows(role.term, 2.0) / term), axis=1)
        match role.kind:
            case "rival":
                wanted = self._near(partner / term)
            case "whole":
                wanted = self._any_row(rows.y / term) * self._factors(count, 0.5)
            case "base":
                wanted = np.exp(self._signs(count) * self._rate(partner, 1.0)) / self._any_row(term)
            case "wave":
                wanted = self._frequency(role, term)
            case "exponent":
                plain = self._factors(count, 0.4) / self._any_row(term)
                scaled = self._rate(term * np.log(np.abs(partner)), 1.0)
                usable = np.isfinite(scaled) & (self.random.random(count) < 0.6)
                wanted = self._signs(count) * np.where(usable, scaled, plain)
            case "argument":
                wanted = self._signs(count) * self._rate(term, np.abs(degree))
        guess = np.abs(wanted) ** (1 / degree) * np.where(np.abs(degree) == 1, np.sign(wanted), 1)
        guess *= np.where(np.abs(degree) == 1, 1, self._signs(count, negative=0.15))
        blind = self._signs(count) * self._factors(count, 1.5)
        return np.where(np.isfinite(guess) & (self.random.random(count) > 0.04), guess, blind)

    def _near(self, cancelling: Floats) -> Floats:
        """A value that cancels its rival among the rows, or just beyond them, or is merely of its size."""
        count = len(cancelling)
        low, high = _ends(cancelling)
        among = self._any_row(cancelling) + self.random.normal(0, 0.01, count) * (high - low)
        gap = (high - low) * 0.3 * self._factors(count, 1)
        beyond = np.where(self._signs(count) > 0, high + gap, low - gap)
        alike = self._signs(count, negative=0.7) * among * self._factors(count, 1)
        choice = np.where(high > low, self.random.random(count), 1)
        return np.select([choice < 0.5, choice < 0.7], [among, beyond], alike)

    def _rate(self, term: Floats, degree: Floats | float) -> Floats:
        """A factor that makes the term change by about 1 between two rows, or be about 1."""
        count, here = len(term), self._any_row(term)
        least = np.fmin.reduce(np.abs(term), axis=1)
        choice = self.random.random(count)
        change = np.select(
            [choice < 0.5, choice < 0.9], [np.abs(here) - least, here - self._any_row(term)], here
        )
        change = np.abs(np.where(change == 0, here, change))
        return np.asarray((2 * self._factors(count, 0.6)) ** degree / change)

    def _frequency(self, role: Role, term: Floats) -> Floats:
        count, (low, high) = len(term), _ends(term)
        variable = next((name for name in names(role.term) if name in self.spectra), None)
        if variable is None:
            return self.random.uniform(-np.pi, np.pi, count) / low
        peaks, chances, most, _ = self.spectra[variable]
        heard = self.random.choice(peaks, count, p=chances) + self.random.normal(0, 0.1, count)
        spread = np.exp(self.random.uniform(np.log(0.1), np.log(most), count))
        even = self.random.uniform(0, most, count)
        cycles = np.choose(self.random.choice(3, count, p=[0.5, 0.3, 0.2]), [heard, spread, even])
        return np.asarray(2 * np.pi * cycles / (high - low))

    def _bounded(self, guess: Floats, index: int) -> Floats:
        lower, upper = self.curve.lower[index], self.curve.upper[index]
        if np.isfinite(upper - lower):
            other = lower + (upper - lower) * self.random.random(len(guess))
        else:
            other = lower + np.abs(guess) if np.isfinite(lower) else upper - np.abs(guess)
        mirrored = np.where((lower <= -guess) & (-guess <= upper), -guess, other)
        return np.where((lower <= guess) & (guess <= upper), guess, mirrored)

    def _any_row(self, table: Floats) -> Floats:
        return table[np.arange(len(table)), self.random.integers(table.shape[1], size=len(table))]

    def _factors(self, count: int, decades: float) -> Floats:
        return 10 ** self.random.normal(0, decades, count)

    def _signs(self, count: int, negative: float = 0.5) -> Floats:
        return np.where(self.random.random(count) < negative, -1.0, 1.0)


def _ends(table: Floats) -> tuple[Floats, Floats]:
    finite = np.where(np.isfinite(table), table, np.nan)
    return np.fmin.reduce(finite, axis=1), np.fmax.reduce(finite, axis=1)
