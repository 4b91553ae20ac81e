"""A nonlinear formula fitted to all the series at once, with some of its parameters shared.

Levenberg–Marquardt, from starts that the series' own fits suggest. Each series' own parameters are
eliminated from every step, so the work grows with the number of series and not with its cube.
"""

import math
from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import cache, partial

import numpy as np

from ..base.arrays import Floats, Mask, evenly_spaced
from ..base.errors import InputError
from ..base.messages import Message
from ..formula import derivative
from ..problem.model import formula_tree
from ..problem.posing import on_rows
from .estimators import fit_at
from .fit import Fit
from .walk import Trial, Walk, ends_of, first_step

_MOST_STEPS = 400
_LENDERS = 4  # how many series lend their values as a start for all
_NULL = 1e-14  # an eigenvalue of the scaled normal equations
_CONVERGED = 1e-10  # the share of the sum of squares that a step could still remove
# Each series' intervals take fits of all the series.
_MOST_SERIES_PROFILED, _MOST_ROWS_PROFILED = 32, 5000


@dataclass(frozen=True, eq=False)
class _Tangent:
    values: Floats  # series × parameters
    sse: float
    gradient: Floats  # Jᵀr and JᵀJ for each series, without the parameters that a bound holds
    curvature: Floats


class _Joint:
    def __init__(self, fits: Sequence[Fit], shared: Sequence[str]) -> None:
        problems = [fit.problem for fit in fits]
        model, self.names = problems[0].model, problems[0].unknowns
        self.shared = np.isin(self.names, shared)
        self.tree = formula_tree(model, len(problems[0].x))
        self.slopes = [derivative(self.tree, name) for name in self.names]
        self.columns = {
            s: np.concatenate([p.variables[s].values for p in problems]) for s in problems[0].variables
        }
        self.roots = np.sqrt(
            np.concatenate([np.ones(p.n) if p.weights is None else p.weights for p in problems])
        )
        self.counts = np.array([problem.n for problem in problems])
        self.lower, self.upper = np.array(
            [model.bounds.get(name, (-np.inf, np.inf)) for name in self.names]
        ).T

    def tangent(self, values: Floats) -> _Tangent:
        known = self.columns | dict(zip(self.names, np.repeat(values, self.counts, axis=0).T, strict=True))
        rows, firsts = len(self.roots), np.cumsum(self.counts) - self.counts
        residuals = (self.columns["y"] - on_rows(self.tree, known, rows)) * self.roots
        J = np.array([on_rows(slope, known, rows) * self.roots for slope in self.slopes]).T
        J[~np.isfinite(J)] = 0
        gradient = np.add.reduceat(J * residuals[:, None], firsts)
        push = np.where(self.shared, gradient.sum(axis=0), gradient)
        free = ~np.where(push > 0, values >= self.upper, values <= self.lower)
        curvature = (
            np.add.reduceat(J[:, :, None] * J[:, None, :], firsts) * free[:, :, None] * free[:, None, :]
        )
        sound = np.isfinite(gradient).all() and np.isfinite(curvature).all()
        return _Tangent(values, float(residuals @ residuals) if sound else np.inf, gradient * free, curvature)

    def factors(self, here: _Tangent, damping: float = 0.0) -> tuple[Floats, Floats]:
        """F, series × parameters × directions, with FFᵀ = (JᵀJ)⁻¹: the own directions and the shared ones."""
        G, units = here.curvature, np.eye(len(self.names))
        G = G + damping * G * units
        own = units[:, ~self.shared] @ _inverse_root(G[:, ~self.shared][:, :, ~self.shared])
        rest = units[:, self.shared] - own @ own.mT @ G[:, :, self.shared]
        sizes = np.diag(G.sum(axis=0))[self.shared]
        return own, rest @ _inverse_root((rest.mT @ G @ rest).sum(axis=0), sizes)

    def step(self, here: _Tangent, damping: float) -> tuple[Floats, float]:
        """With the fall in the sum of squares that it promises."""
        own, shared = self.factors(here, damping)
        along_own, along_shared = np.vecmat(here.gradient, own), np.vecmat(here.gradient, shared).sum(axis=0)
        step = np.matvec(own, along_own) + shared @ along_shared
        values = np.clip(here.values + step, self.lower, self.upper)
        return values, float(np.square(along_own).sum() + along_shared @ along_shared)

    def descend(self, start: _Tangent, damping: float = 1e-2, settled: float = 1e-15) -> _Tangent:
        here = start
        for _ in range(_MOST_STEPS if np.isfinite(here.sse) else 0):
            values, promised = self.step(here, damping)
            if promised <= settled * here.sse and (damping < 1e-6 or damping > 1e8):
                break
            there = self.tangent(values)
            here, damping = (there, damping / 5) if there.sse < here.sse else (here, damping * 8)
        return here

    def polished(self, here: _Tangent) -> tuple[_Tangent, float]:
        """Plain steps for as long as less remains to gain; and how much that is."""
        values, remaining = self.step(here, 0.0)
        for _ in range(50):
            there = self.tangent(values)
            if not there.sse <= here.sse * (1 + 1e-12) or (onward := self.step(there, 0.0))[1] >= remaining:
                break
            here, (values, remaining) = there, onward
        return here, remaining


@np.errstate(all="ignore")
def joint_minimum(fits: Sequence[Fit], shared: Sequence[str]) -> tuple[list[Fit], int]:
    """Each series' fit there, and how many parameters the data determine in all."""
    joint = _Joint(fits, shared)
    apart = np.array([fit.regression.values for fit in fits], float)
    ends = (joint.descend(joint.tangent(start)) for start in _starts(apart, joint))
    if not (found := [here for here in ends if np.isfinite(here.sse)]):
        raise InputError("many.cannot_share", names=list(shared))
    best, remaining = joint.polished(min(found, key=lambda here: here.sse))
    y_squares = float(np.square(joint.columns["y"] * joint.roots).sum())
    converged = remaining <= _CONVERGED * best.sse + 1e-26 * y_squares
    notes = () if converged else (Message("nonlinear.not_converged"),)
    own, common = joint.factors(best)
    factors = np.concatenate([own, common], axis=2)
    # A parameter is determined where FFᵀ undoes JᵀJ for it.
    G, shared_part = best.curvature, common[0] * joint.shared[:, None]
    undone = np.einsum("sii->si", own @ own.mT @ G) + np.diag(
        shared_part @ shared_part.T @ (G - G @ own @ own.mT @ G).sum(axis=0)
    )
    parts = []
    for fit, values, factor, known in zip(fits, best.values, factors, np.abs(undone - 1) < 1e-3, strict=True):
        told = (*notes, *_cautions(joint, values, known))
        kept = factor[:, factor.any(axis=0)]
        parts.append(fit_at(fit.problem, values.tolist(), kept, known.tolist(), converged, told))
    if len(fits) <= _MOST_SERIES_PROFILED and len(joint.roots) <= _MOST_ROWS_PROFILED:
        profiles = _Profiles(joint, best, np.hypot.reduce(factors, axis=2))
        parts = [replace(part, profile=partial(profiles.of, index)) for index, part in enumerate(parts)]
    return parts, int(own.any(axis=1).sum() + common.any(axis=(0, 1)).sum())


class _Profiles:
    """Profile intervals, with every series fitted anew at each held value."""

    def __init__(self, joint: _Joint, best: _Tangent, errors: Floats) -> None:
        self.joint, self.best, self.errors = joint, best, errors
        self._interval = cache(self._find)

    def of(self, series: int, reach: float) -> Floats:
        """A row for each parameter: where the least sum of squares has risen by `reach`², or infinity."""
        owners = np.where(self.joint.shared, 0, series).tolist()
        return np.array([self._interval(owner, place, reach) for place, owner in enumerate(owners)])

    def _find(self, series: int, place: int, reach: float) -> list[float]:
        joint, values = self.joint, self.best.values
        held = np.zeros(values.shape, bool)
        held[slice(None) if joint.shared[place] else series, place] = True
        index = series * values.shape[1] + place

        def refit(starts: Floats) -> Trial:
            pinned = copy(joint)
            pinned.lower = np.where(held, starts[0, index], joint.lower)
            pinned.upper = np.where(held, starts[0, index], joint.upper)
            points = starts.reshape(-1, *values.shape).clip(pinned.lower, pinned.upper)
            found = pinned.descend(min(map(pinned.tangent, points), key=lambda here: here.sse), 1e-7, 1e-10)
            return Trial(found.values.ravel(), math.sqrt(max(found.sse - self.best.sse, 0)) / reach)

        bounds = np.tile(joint.lower, len(values)), np.tile(joint.upper, len(values))
        walk = Walk(values.ravel(), index, bounds)
        step = first_step(walk.start, reach * self.errors[series, place])
        return ends_of([walk.end(-step), walk.end(step)], lambda starts: list(map(refit, starts.values())))


def _cautions(joint: _Joint, values: Floats, determined: Mask) -> Iterator[Message]:
    at_bound = (values <= joint.lower) | (values >= joint.upper)
    for place in np.flatnonzero(at_bound & (joint.lower < joint.upper)).tolist():
        yield Message("nonlinear.at_bound", name=joint.names[place], value=float(values[place]))
    if open_ended := np.flatnonzero(~determined & ~at_bound).tolist():
        yield Message("nonlinear.undetermined", names=[joint.names[place] for place in open_ended])


def _starts(apart: Floats, joint: _Joint) -> Iterator[Floats]:
    """The same curve may have several sets of values, so one series' set is also tried for all."""
    for lender in (np.median(apart, axis=0), *apart[evenly_spaced(len(apart), _LENDERS)]):
        yield np.where(joint.shared, lender, apart)
        yield np.tile(lender, (len(apart), 1))


def _inverse_root(matrices: Floats, diagonal: Floats | None = None) -> Floats:
    """F with FFᵀ the inverse, and a column of zeros for each direction that has no curvature."""
    sizes = np.sqrt(np.einsum("...ii->...i", matrices) if diagonal is None else diagonal)
    units = np.where(sizes > 1e-150, 1 / sizes, 0)[..., None]
    eigenvalues, directions = np.linalg.eigh(matrices * units * units.mT)
    return np.asarray(units * directions * np.where(eigenvalues > _NULL, eigenvalues**-0.5, 0)[..., None, :])
