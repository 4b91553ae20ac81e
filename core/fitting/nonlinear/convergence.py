"""The last digits of a minimum, and the test of whether it is one.

A sum of squares is flat at its minimum, so a method that compares sums stops at half the digits.
Gauss–Newton steps go on to where the residuals are orthogonal to every derivative, and that
orthogonality (Bates and Watts's relative offset) is the only evidence of convergence accepted.
"""

from dataclasses import dataclass

import numpy as np

from ...base.arrays import Floats, Mask, blocks
from .curve import Curve
from .marquardt import UNSEEN, zero_failures
from .rows import Rows

_EPSILON = float(np.finfo(float).eps)
_NULL = 1e-13  # a singular value of the column-scaled Jacobian, relative to the largest
_NEGLIGIBLE = 1e-11  # a step this small beside y may be rounding inside the formula, as in (1+r)^x
_CONVERGED = 1e-6  # the share of the residuals' length that a step could still remove


@dataclass(frozen=True, slots=True, eq=False)
class Linearised:
    """The fit's tangent plane at one point."""

    values: Floats
    sse: float
    step: Floats
    offset: float  # the length of the residuals' part within the plane
    rounding: float  # the length that rounding alone gives to the residuals
    covariance_factor: Floats
    at_bound: Mask
    undetermined: Mask

    @property
    def stationary(self) -> bool:
        # Rounding excuses little: huge terms that cancel can make it as large as the residuals.
        length = np.sqrt(self.sse)
        allowed = _CONVERGED * length + _NEGLIGIBLE + min(4 * self.rounding, 1e-3 * length + UNSEEN)
        return self.exact or bool(self.offset <= allowed < np.inf)

    @property
    def exact(self) -> bool:
        return bool(np.sqrt(self.sse) <= min(16 * self.rounding, UNSEEN))


def polished(curve: Curve, rows: Rows, values: Floats) -> Linearised:
    """Gauss–Newton steps for as long as they bring the residuals nearer to orthogonal."""
    here, length = linearised(curve, rows, values), 1.0
    for _ in range(100):
        if not here.offset > here.rounding / 16 or length < 0.2:
            break
        there = linearised(curve, rows, np.clip(here.values + length * here.step, curve.lower, curve.upper))
        no_worse = np.sqrt(there.sse) <= np.sqrt(here.sse) + 4 * here.rounding
        if no_worse and there.offset < here.offset:
            here = there
        elif here.offset < here.rounding:
            break
        else:
            length /= 2  # full steps overshoot where the residuals are large
    return _without_dust(curve, rows, here) if here.exact else here


def _without_dust(curve: Curve, rows: Rows, fit: Linearised) -> Linearised:
    """An exact fit with 0 for each coefficient that is only rounding, so that its term drops out."""
    dust = np.abs(fit.values) < 16 * fit.rounding * np.hypot.reduce(fit.covariance_factor, axis=1)
    dust[curve.nonlinear] = False
    cleaned = linearised(curve, rows, np.clip(np.where(dust, 0, fit.values), curve.lower, curve.upper))
    return cleaned if cleaned.exact else fit


def trust_region(curve: Curve, rows: Rows, values: Floats) -> Floats:
    """SciPy's bounded trust-region method, which is slower but surer than plain steps."""
    from scipy.optimize import least_squares

    free = curve.lower < curve.upper
    # SciPy's tolerances and its margin from a bound are absolute, so each parameter is made about 1.
    units = np.where(values == 0, 1, np.abs(values))[free]

    def whole(moving: Floats) -> Floats:
        point = values.copy()
        point[free] = moving * units
        return np.clip(point, curve.lower, curve.upper)[None]

    def slopes(moving: Floats) -> Floats:
        table = curve.values_and_slopes(whole(moving), rows)[0, 1:][free]
        return zero_failures(table * units[:, None] * rows.scale).T

    def residuals(moving: Floats) -> Floats:
        return np.asarray(curve.fitted(whole(moving), rows)[0] - rows.y * rows.scale)

    bounds = (curve.lower[free] / units, curve.upper[free] / units)
    try:
        result = least_squares(
            residuals,
            values[free] / units,
            slopes,
            bounds,
            x_scale="jac",
            ftol=1e-15,
            xtol=1e-15,
            gtol=None,
            max_nfev=int(np.clip(2e6 / len(rows), 5, 200)),
        )
    except ValueError:  # the formula overflows at the start, or within SciPy's own arithmetic
        return values
    near = [np.isclose(result.x, bound, rtol=1e-10, atol=1e-10) for bound in bounds]
    found = whole(result.x)[0]
    found[free] = np.select(near, [curve.lower[free], curve.upper[free]], found[free])
    return np.asarray(found)


def linearised(curve: Curve, rows: Rows, values: Floats) -> Linearised:
    R, sse = _triangle(curve, rows, values)
    J, residuals = R[:, :-1], R[:, -1]
    sizes = np.hypot.reduce(J, axis=0)
    J = J / np.where(sizes > 0, sizes, 1)
    gradient = residuals @ J
    at_bound = ((values <= curve.lower) & (gradient <= 0)) | ((values >= curve.upper) & (gradient >= 0))
    free = ~at_bound & (sizes > 1e-300)
    U, singular_values, Vt = np.linalg.svd(J[:, free], full_matrices=False)
    rank = int((singular_values > _NULL * singular_values.max(initial=0)).sum())
    covariance_factor = np.zeros((len(values), rank))
    covariance_factor[free] = Vt[:rank].T / singular_values[:rank] / sizes[free, None]
    undetermined = ~at_bound
    undetermined[free] = np.square(Vt[:rank]).sum(axis=0) < 1 - 1e-10
    within = residuals @ U[:, :rank]
    offset = float(np.linalg.norm(within)) if np.isfinite(sse) else np.inf
    # Rounding a parameter, or any step of the formula, moves the curve by about this much.
    rounding = _EPSILON * float(1 + np.abs(values * sizes).sum())
    return Linearised(
        values, sse, covariance_factor @ within, offset, rounding, covariance_factor, at_bound, undetermined
    )


def _triangle(curve: Curve, rows: Rows, values: Floats) -> tuple[Floats, float]:
    """R of the QR factorisation of [Jacobian, residuals], and the sum of squares."""
    triangles: list[Floats] = []
    sse = 0.0
    for block in blocks(len(rows), 4096):
        part = Rows(
            {name: column[block] for name, column in rows.x.items()}, rows.y[block], rows.scale[block]
        )
        table = np.roll(curve.values_and_slopes(values[None], part)[0], -1, axis=0)
        table[-1] = part.y - table[-1]
        table *= part.scale
        sse += float(table[-1] @ table[-1])
        triangles.append(_upper(table.T))
    return zero_failures(_upper(np.concatenate(triangles))), float(np.fmin(sse, np.inf))


def _upper(table: Floats) -> Floats:
    return np.asarray(np.linalg.qr(zero_failures(table), mode="r"))
