"""Curves whose best fit lies at infinity, such as a sigmoid whose data never level off.

The sum of squares falls ever more slowly as a plateau moves out, until terms of 1E14 cancel and the curve
becomes a staircase of rounding. Stopped a million times out, it fits as well and still computes soundly.
"""

import numpy as np

from ...base.arrays import Floats, Mask
from .convergence import Linearised, linearised
from .curve import Bounds, Curve
from .guesses import Guesses
from .program import Program
from .rows import Rows

_FAR = 1e6  # times a multiplier's usual size
_FAR_EXPONENT = 1e3  # less, since the two can run off together, and their losses multiply
_ON_ITS_WAY = 1e-2  # this share of its limit, in a fit that has not converged
_GUESSES = 48
_LOOSER = 30  # how many times an open parameter's error shrinks once the runaway is held


def limits_of(guesses: Guesses) -> Floats:
    """How large each parameter may grow: a power of ten."""
    curve, rows = guesses.curve, guesses.sample
    points = guesses.completed(np.full((_GUESSES, len(curve.parameters)), np.nan))
    basis = Program(curve.split(curve.tree)[1:], curve.parameters)(points, rows) * rows.scale
    sizes = np.hypot.reduce(basis, axis=2)
    usable = np.isfinite(sizes).all(axis=1) & np.isfinite(points[:, curve.nonlinear]).all(axis=1)
    limits = np.full(len(curve.parameters), np.inf)
    if usable.any():
        exponents = [role.index for role in guesses.roles if role.kind == "exponent"]
        limits[curve.linear] = _FAR / np.quantile(sizes[usable], 0.75, axis=0)
        usual = np.median(np.abs(points[usable]), axis=0)
        limits[curve.nonlinear] = _FAR * usual[curve.nonlinear]
        limits[exponents] = _FAR_EXPONENT * usual[exponents]
    limits = 10 ** np.ceil(np.log10(limits))
    # A limit must not rule out all that the user's bounds allow.
    return np.where(limits > np.maximum(0, np.maximum(curve.lower, -curve.upper)), limits, np.inf)


def fenced_bounds(curve: Curve, limits: Floats) -> Bounds:
    ends = zip(np.maximum(curve.lower, -limits), np.minimum(curve.upper, limits), strict=True)
    return dict(zip(curve.parameters, ends, strict=True))


def way_back(values: Floats, guesses: Guesses) -> Floats:
    """Points between a runaway and values of the usual size, from which to follow the same valley."""
    guessed = guesses.completed(np.full((_GUESSES, len(values)), np.nan))
    excess = np.fmax(np.abs(values) / np.median(np.abs(guessed), axis=0), 1)
    return np.asarray(values / excess ** np.linspace(0.3, 0.9, 7)[:, None])


def no_worse(stopped: Linearised, runaway: Linearised, limits: Floats) -> bool:
    """But for what the runaway gains from its own rounding, which can happen to suit a few points."""
    excess = np.fmax(np.abs(runaway.values) / limits, 1).prod()
    rounding = np.finfo(float).eps * _FAR * _FAR_EXPONENT * excess
    length = np.sqrt(runaway.sse)
    return bool(np.sqrt(stopped.sse) <= 1.001 * length + min(rounding, 9 * length) + 1 / _FAR)


def left_open(curve: Curve, rows: Rows, fit: Linearised, limits: Floats) -> Mask:
    """The runaways, and the parameters that only make up for them. There are none if nothing has run far."""
    far = np.abs(fit.values) > _ON_ITS_WAY * limits
    held: dict[str, tuple[float, float]] = {}
    # No more are held than it takes, since two that run off together also pin their ratio.
    for index in sorted(np.flatnonzero(far), key=lambda index: limits[index] / abs(fit.values[index])):
        held[curve.parameters[index]] = (fit.values[index],) * 2
        tied = linearised(curve.within(held), rows, fit.values)
        if tied.offset <= 0.1 * np.sqrt(tied.sse) + 1 / _FAR:
            errors, tied_errors = (np.hypot.reduce(each.covariance_factor, axis=1) for each in (fit, tied))
            return np.asarray(far | (errors > _LOOSER * tied_errors) | fit.undetermined)
    return np.zeros_like(far)
