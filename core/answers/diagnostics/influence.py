"""How far each row lies from the fit and how hard it pulls, and how much the x columns overlap."""

import math
from decimal import localcontext

import numpy as np

from ...base.arrays import Floats, Integers, blocks
from ...fitting.fit import Fit

# Within this of 1, a row is fitted exactly whatever its y, and its residual is only rounding.
_FULL_LEVERAGE = 1e-10


def leverages(fit: Fit) -> Floats:
    leverage = fit.curve.variance(fit.problem.x_values)
    if fit.problem.weights is not None:
        leverage *= fit.problem.weights
    return np.minimum(leverage, 1.0, out=leverage)


def scaled_residuals(fit: Fit, rows: Integers | slice = slice(None)) -> Floats:
    """Weighted, in units of σ; NaN where there is no σ."""
    residuals, weights = fit.residuals[rows], fit.problem.weights
    if not fit.residual_sd:
        return np.full(len(residuals), np.nan)
    return (residuals if weights is None else residuals * np.sqrt(weights[rows])) / fit.residual_sd


@np.errstate(all="ignore")
def standardised(scaled: Floats, leverage: Floats) -> Floats:
    """Each residual in units of its own standard deviation. The result takes `scaled`'s memory."""
    for rows in blocks(len(scaled)):
        room = 1 - leverage[rows]
        room[room < _FULL_LEVERAGE] = np.nan
        scaled[rows] /= np.sqrt(room)
    return scaled


@np.errstate(all="ignore")
def studentised(standard: Floats, df: int) -> Floats:
    """The same with σ taken from the other rows, so that it follows t with df − 1."""
    if df < 2:
        return np.full(len(standard), np.nan)
    left = df - np.square(standard)
    # When the other rows fit perfectly, what is left is rounding.
    left[left < 1e-12 * df] = 0.0
    values: Floats = standard * np.sqrt((df - 1) / left)
    return values


@np.errstate(all="ignore")
def cooks_distances(standard: Floats, leverage: Floats, rank: int) -> Floats:
    return np.square(standard) * leverage / (rank * (1 - leverage))


def variance_inflation(fit: Fit) -> dict[int, float]:
    """By place among the unknowns, for several x columns. It is infinite for a redundant one."""
    problem = fit.problem
    if problem.model.family != "linear" or len(problem.x) < 2:
        return {}
    gram, factors = fit.exact.gram, {}
    with localcontext(fit.exact.context):
        for j in range(problem.has_constant, len(gram)):
            variation = gram[j][j] - (gram[0][j] ** 2 / gram[0][0] if problem.has_constant else 0)
            factors[j] = math.inf if j in fit.exact.redundant else float(variation * fit.exact.variances[j])
    return factors
