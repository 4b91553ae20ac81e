"""A formula's fit from first guess to last digit, with what the user must know about it."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from types import MappingProxyType

import numpy as np

from ...base.arrays import Floats, Mask
from ...base.display import rounded
from ...base.errors import InputError
from ...base.messages import Message
from ...formula import Node, names
from ...formula.logic import COMPARISONS
from .convergence import Linearised, linearised, polished, trust_region
from .curve import Curve
from .guesses import Guesses
from .marquardt import EXACT, Descent, Points
from .natural import Equivalents
from .refusals import check_domain, check_settings, far_from_zero, never_finite, zero_bases
from .rows import Rows
from .runaway import fenced_bounds, left_open, limits_of, no_worse, way_back
from .search import about_as_good, distinct, handicapped, same_curve, search
from .waves import retuned

TIME_LIMIT = 60  # seconds; a backstop, since counts bound the work
_SEARCHED_ROWS = 300
_RANKED_ROWS = 5000
_EXTREME_EXPONENT = 800  # of 2; floats end at 1024


@dataclass(frozen=True, slots=True, eq=False)
class CurveFit:
    values: tuple[float, ...]
    sse: float
    converged: bool
    covariance_factor: Floats  # F, parameters × rank, with FFᵀ = (JᵀWJ)⁻¹; a row is zero at a bound
    determined: tuple[bool, ...]  # False where no standard error can be given
    notes: tuple[Message, ...]


def fit_curve(
    tree: Node,
    parameters: Sequence[str],
    x: Mapping[str, Floats],
    y: Floats,
    weights: Floats | None = None,
    start: Mapping[str, float] = MappingProxyType({}),
    bounds: Mapping[str, tuple[float, float]] = MappingProxyType({}),
    progress: Callable[[float], None] | None = None,
) -> CurveFit:
    """Minimise Σ weight · (y − tree)². `progress` is called with fractions that rise to 1."""
    check_settings(parameters, start, bounds)
    with np.errstate(all="ignore"):
        rows, size = Rows.of(x, y, weights)
        check_domain(tree, rows)
        given = np.array([start.get(name, np.nan) for name in parameters], float)
        fitting = _Fitting(Curve(tree, parameters, bounds), rows, given, size)
        return fitting.result(progress or (lambda _: None))


class _Fitting:
    def __init__(self, curve: Curve, rows: Rows, start: Floats, size: float) -> None:
        self.curve, self.rows, self.start, self.size = curve, rows, start, size
        random = np.random.default_rng(0)
        self.ranked = rows.sample(_RANKED_ROWS, random)
        self.sample = self.ranked.sample(_SEARCHED_ROWS, random)
        self.descent = Descent(curve, self.sample, time.monotonic() + TIME_LIMIT)
        self.guesses = Guesses(curve, rows, self.sample, random)
        self.equivalents = Equivalents(self.descent, self.sample, start)
        self.leads = np.empty((0, len(start)))  # points worth following, besides those that the search finds

    def result(self, progress: Callable[[float], None]) -> CurveFit:
        best, converged, remarks = self._lowest(progress)
        unsettled = np.zeros(len(self.start), bool)
        if not (converged or self.descent.out_of_time or any(self._too_far_from_zero(best))):
            limits = limits_of(self.guesses)
            if (np.abs(best.values) > limits).any():
                within = _Fitting(
                    self.curve.within(fenced_bounds(self.curve, limits)), self.rows, self.start, self.size
                )
                within.leads = way_back(best.values, self.guesses).clip(
                    within.curve.lower, within.curve.upper
                )
                stopped, settled, own_remarks = within._lowest(lambda _: None)
                if no_worse(stopped, best, limits):
                    best = linearised(self.curve, self.rows, stopped.values)
                    converged = settled and bool((np.abs(best.values) < limits).all())
                    remarks = own_remarks if converged else ()
            if not converged:
                unsettled = left_open(self.curve, self.rows, best, limits)
            if not (converged or unsettled.any()) and (positive := self._kept_positive(best)):
                progress(1.0)
                return positive
        notes = (*self._cautions(best, converged, unsettled), *remarks)
        progress(1.0)
        sse = best.sse * self.size * self.size
        if not np.isfinite(sse):
            raise InputError("nonlinear.too_large")
        determined = tuple((~(best.at_bound | best.undetermined | unsettled)).tolist())
        return CurveFit(
            tuple(best.values.tolist()), sse, converged, best.covariance_factor / self.size, determined, notes
        )

    def _kept_positive(self, best: Linearised) -> CurveFit | None:
        """A negative exponent can turn a curve into a cusp at the last x, which is low but is no minimum."""
        curve = self.curve
        negative = [
            at for at in curve.nonlinear if best.values[at] < 0 < curve.upper[at] and not self.start[at] < 0
        ]
        if not negative:
            return None
        bounds = {curve.parameters[at]: (0.0, curve.upper[at]) for at in negative}
        found = _Fitting(curve.within(bounds), self.rows, self.start, self.size).result(lambda _: None)
        sound = not {"not_converged", "at_bound"} & {note.code for note in found.notes}
        return (
            found if sound and found.sse / self.size**2 <= about_as_good(best.sse, curve, self.rows) else None
        )

    def _lowest(self, progress: Callable[[float], None]) -> tuple[Linearised, bool, tuple[Message, ...]]:
        """The best point, whether it is a minimum, and what there is to say of other minima."""
        from_start = self._from_start()
        minima = self._minima(from_start, lambda done: progress(0.8 * done))
        progress(0.85)
        best = self._finished(minima.values[0])
        if not best.stationary and not self.descent.out_of_time:
            again = self._finished(trust_region(self.curve, self.rows, best.values))
            best = again if again.stationary or again.sse < best.sse else best
        if not np.isfinite(best.sse):
            raise never_finite(self.curve, self.rows, best.values[None])
        converged = (best.stationary or self._at_corner(best)) and not self._ran_off(best)
        return best, converged, tuple(self._other_minima(best, minima, from_start))

    def _from_start(self) -> Points:
        """Where the user's start leads, if it names every parameter that needs one."""
        complete = not np.isnan(self.start[self.curve.nonlinear]).any()
        return self.descent.descend(self.start[None][: int(complete)], self.ranked, 200, 1e-12)

    def _minima(self, from_start: Points, progress: Callable[[float], None]) -> Points:
        """Distinct minima on all rows, best first; only those that may matter are followed that far."""
        curve, found = self.curve, from_start
        if curve.nonlinear:
            searched = search(self.descent, self.guesses, self.ranked, self.start, progress)
            searched = self.descent.descend(searched.values, self.ranked, 10, 1e-9)
            if len(self.leads):
                searched += self.descent.descend(self.leads, self.ranked, 100, 1e-9)
            found = distinct(found + searched, curve, self.ranked)
            found = retuned(found, self.descent, self.guesses, self.ranked)
        for rows, steps, tolerance in ((self.ranked, 200, 1e-13), (self.rows, 25, 1e-11)):
            close = found.sse <= 1.1 * about_as_good(found.sse[:1].sum(), curve, self.ranked)
            found = distinct(
                self.descent.descend(found.values[close][:4], rows, steps, tolerance), curve, rows
            )
        if not len(found):
            raise never_finite(
                curve, self.sample, self.guesses.completed(np.full((200, len(self.start)), np.nan))
            )
        # Among equals, such as a wave and its alias, the start is the user's choice.
        own = self.descent.solved(from_start.values, self.rows)
        if (handicapped(own, curve, self.rows) <= found.sse[0] * (1 + 1e-9) + EXACT).any():
            return own + found
        return found

    def _finished(self, values: Floats) -> Linearised:
        natural = self.equivalents.most_natural(values)
        if natural is not values:
            values = self.descent.solved(natural[None], self.rows).values[0]
        return polished(self.curve, self.rows, values)

    def _at_corner(self, best: Linearised) -> bool:
        """Whether this is a minimum on a corner of ABS, MAX, MIN or IF, where no derivative vanishes."""
        curve = self.curve
        arguments = curve.arguments_of("ABS", "MAX", "MIN", *COMPARISONS)
        corners = {name for argument in arguments for name in names(argument)}
        bent = [index for index in curve.nonlinear if curve.parameters[index] in corners]
        if not bent:
            return False
        held = {curve.parameters[index]: (best.values[index],) * 2 for index in bent}
        smooth = linearised(curve.within(held), self.rows, best.values)
        nudges = (
            1e-3
            * np.sqrt(best.sse / len(self.rows))
            * np.diag(np.hypot.reduce(best.covariance_factor, axis=1))[bent]
        )
        around = np.clip(best.values + np.concatenate([nudges, -nudges]), curve.lower, curve.upper)
        return smooth.stationary and bool((self.descent.solved(around, self.rows).sse >= best.sse).all())

    def _ran_off(self, best: Linearised) -> bool:
        """Whether parameters have lost an effect that they have elsewhere, as on the way to infinity."""
        if not best.undetermined.any() or best.exact or best.at_bound.any():
            return False
        guesses = self.guesses.completed(np.full((12, len(self.start)), np.nan))
        elsewhere = self.descent.solved(guesses, self.sample)
        ranks = [
            linearised(self.curve, self.sample, point).covariance_factor.shape[1]
            for point in elsewhere.values
        ]
        return bool(max(ranks) > best.covariance_factor.shape[1])

    def _too_far_from_zero(self, best: Linearised) -> Iterator[Message]:
        if (np.abs(np.frexp(best.values)[1]) > _EXTREME_EXPONENT).any():
            yield from far_from_zero(self.rows)

    def _cautions(self, best: Linearised, converged: bool, unsettled: Mask) -> Iterator[Message]:
        if self.descent.out_of_time:
            yield Message("nonlinear.out_of_time", seconds=TIME_LIMIT)
        if unsettled.any():
            yield Message("nonlinear.left_open", names=self._named(unsettled))
        elif not converged:
            yield Message("nonlinear.not_converged")
        if not converged:
            yield from zero_bases(self.curve.tree, self.rows)
            yield from self._too_far_from_zero(best)
        if (undetermined := best.undetermined & ~unsettled).any():
            yield Message("nonlinear.undetermined", names=self._named(undetermined))
        for index in np.flatnonzero(best.at_bound & (self.curve.lower < self.curve.upper)):
            yield Message(
                "nonlinear.at_bound", name=self.curve.parameters[index], value=float(best.values[index])
            )

    def _other_minima(self, best: Linearised, minima: Points, from_start: Points) -> Iterator[Message]:
        curve, rows = self.curve, self.rows
        fitted = curve.fitted(best.values[None], rows)[0]

        def elsewhere(points: Points) -> Points:
            return points[~same_curve(curve.fitted(points.values, rows), fitted, best.sse)]

        if len(from_start) and curve.nonlinear:
            own = self.descent.descend(from_start.values, rows, 5, 1e-6)
            if len(elsewhere(own)) and own.sse[0] > best.sse * (1 + 1e-6):
                yield Message("nonlinear.start_passed_over")
        rivals = elsewhere(minima)
        own_sse = handicapped(Points(best.values[None], np.array([best.sse])), curve, rows)[0]
        for values in rivals.values[handicapped(rivals, curve, rows) <= about_as_good(own_sse, curve, rows)]:
            rival = self._finished(values)
            sound = rival.stationary and rival.undetermined.sum() <= best.undetermined.sum()
            if sound and not same_curve(curve.fitted(rival.values[None], rows)[0], fitted, best.sse):
                pairs = zip(curve.parameters, rival.values.tolist(), strict=True)
                yield Message(
                    "nonlinear.another_minimum",
                    values=", ".join(f"{name} = {rounded(value)}" for name, value in pairs),
                    sse=rival.sse * self.size * self.size,
                    best=best.sse * self.size * self.size,
                )
                return

    def _named(self, which: Mask) -> list[str]:
        return [self.curve.parameters[index] for index in np.flatnonzero(which)]
