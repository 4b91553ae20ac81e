"""The limits of detection and of quantitation: where the curve has moved 3.3 σ and 10 σ from a blank."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..fitting.fit import Fit
from .axes import is_amount
from .inversion import solve_for_x

DETECTION, QUANTITATION = 3.3, 10.0
_FEWEST_BLANKS = 3
Source = Literal["residual_sd", "blanks", "lowest_standard"]


@dataclass(frozen=True)
class Limits:
    """NaN where the curve has no value at 0, or never moves so far."""

    lod: float
    loq: float
    sigma: float
    source: Source


@np.errstate(all="ignore")
def limits_of(fit: Fit) -> Limits:
    problem, curve = fit.problem, fit.curve
    sigma, source = _sigma(fit)
    moves = np.array([DETECTION, QUANTITATION]) * (sigma or math.nan)
    if problem.is_line:
        lod, loq = moves / np.abs(curve.slope().mean_at([np.zeros(1)]))
        return Limits(float(lod), float(loq), sigma, source)
    low, high = problem.x[0].extent
    blank, top = curve.at([np.array([0.0, high])])
    x = solve_for_x(fit, blank + np.sign(top - blank) * moves)[0]
    # Below 0, x is no amount: it may be a logarithm.
    lod, loq = np.where((x > 0) & (low >= 0), x, np.nan)
    return Limits(float(lod), float(loq), sigma, source)


def looks_like_calibration(fit: Fit) -> bool:
    """Whether "< LOQ" would mean something, as it does not for the workers that an output needs."""
    problem, x = fit.problem, fit.problem.x[0]
    if x.kind != "number" or x.extent[0] < 0:
        return False
    if len(problem.controls) or is_amount(x):
        return True
    # Unknowns listed beneath standards that start near 0 and lie close to their curve.
    return len(problem.asking[1]) > 0 and max(x.extent[0], limits_of(fit).loq / 2) < x.extent[1] / 4


def _sigma(fit: Fit) -> tuple[float, Source]:
    """The scatter of one reading near the blank."""
    problem, scale = fit.problem, math.nan if fit.scale is None else fit.scale
    x, y = problem.x[0].values, problem.y.values
    even = problem.weights is None and not fit.curve.logarithmic
    if even and problem.is_line:
        return scale, "residual_sd"
    blanks = y[x == 0]
    if len(blanks) >= _FEWEST_BLANKS and np.ptp(blanks):
        return float(blanks.std(ddof=1)), "blanks"
    if even:
        return scale, "residual_sd"
    lowest = x == x.min()
    variances = np.ones(lowest.sum()) if problem.weights is None else 1 / problem.weights[lowest]
    in_y = float(np.abs(y[lowest]).mean()) if fit.curve.logarithmic else 1.0
    return scale * in_y * math.sqrt(variances.mean()), "lowest_standard"
