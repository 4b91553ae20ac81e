"""Single rows: those far from the fit, and those that decide it."""

import math

import numpy as np

from ...base.arrays import Floats, Integers, Mask
from ...base.distributions import f_p_value, t_critical
from ...fitting.fit import Fit
from .influence import scaled_residuals
from .patterns import FEWEST_DF, LEVEL
from .sample import Sample

_MOST_MASKED = 3
# Among very many rows, outliers count only if they are gross or hold a share of the sum of squares.
_GROSS = 10.0
_LEAST_SHARE = 0.02
_APART_FROM_NEIGHBOURS = 6.0
_SOLE_LEVERAGE = 0.99
_HIGH_LEVERAGE = 0.5


def outliers_in(fit: Fit, standard: Floats, sample: Sample) -> Integers:
    """Indices of the rows past Bonferroni's limit, the worst first.

    Outliers hide one another by inflating σ, so the worst few are also peeled off in turn.
    """
    limit = outlier_limit(fit.n, fit.df, LEVEL)
    found = np.flatnonzero((standard > limit) | (standard < -limit))
    if len(sample.indices) == fit.n and len(found) <= _MOST_MASKED:
        peeled: list[int] = []
        for step in range(min(_MOST_MASKED, 1 + (fit.df - FEWEST_DF) // 5)):
            if step:
                sample = sample.only(sample.indices != peeled[-1])
            sizes = np.abs(sample.standard)
            peeled.append(int(sample.indices[sizes.argmax()]))
            if sample.sse < 1e-12:  # the rest fit perfectly
                break
            if step and sizes.max() > outlier_limit(fit.n, sample.df, LEVEL / 10):
                found = np.union1d(found, peeled)
    sizes = np.abs(standard[found])
    if sizes.max(initial=0.0) < _GROSS and sizes @ sizes < _LEAST_SHARE * fit.df:
        return found[:0]
    return found[np.argsort(-sizes, kind="stable")]


def apart_from_neighbours(fit: Fit, axis: Floats, suspects: Integers, rest: Sample) -> Integers:
    """The suspects that a bend or a widening scatter along the axis does not account for."""
    if not len(suspects):
        return suspects
    neighbours = rest.indices[np.argsort(axis[rest.indices])]
    width = min(max(len(neighbours) // 4, 6), 100, len(neighbours))
    starts = (axis[neighbours].searchsorted(axis[suspects]) - width // 2).clip(0, len(neighbours) - width)
    windows = np.lib.stride_tricks.sliding_window_view(scaled_residuals(fit, neighbours), width)
    distinct, which = np.unique(starts, return_inverse=True)
    centres, scatters = windows[distinct].mean(axis=1)[which], windows[distinct].std(axis=1, ddof=1)[which]
    # Past the last neighbours, a pattern can run on to any height.
    inside = (axis[neighbours[0]] <= axis[suspects]) & (axis[suspects] <= axis[neighbours[-1]])
    limit = max(_APART_FROM_NEIGHBOURS, t_critical(1 - LEVEL / len(axis), width - 1))
    apart: Mask = (
        np.abs(scaled_residuals(fit, suspects) - centres) > np.where(inside, 1, 4) * limit * scatters
    )
    return suspects[apart]


def deciding_row(fit: Fit, leverage: Floats, standard: Floats, outliers: Integers) -> int | None:
    """The index of a row that lies so far out in x that the fit rests on it."""
    index, rank = int(leverage.argmax()), fit.regression.rank
    height = float(leverage[index])
    if height < max(_HIGH_LEVERAGE, 2.5 * rank / fit.n):
        return None
    unchecked = height > _SOLE_LEVERAGE and (rank <= 2 or math.isnan(standard[index]))
    decides = unchecked or index in outliers or _makes_the_trend(fit, index, float(standard[index]))
    return index if decides else None


def slope_without(fit: Fit, index: int, leverage: float) -> float:
    """A straight line's slope with one row left out."""
    problem, slope = fit.problem, fit.coefficients[-1]
    assert slope is not None
    at = [problem.x[0].values[[index]]]
    covariance = float(fit.curve.slope().loadings(at)[0] @ fit.curve.loadings(at)[0])
    weight = 1.0 if problem.weights is None else float(problem.weights[index])
    return slope - covariance * weight * float(fit.residuals[index]) / (1 - leverage)


def outlier_limit(rows: int, df: int, level: float) -> float:
    """The standardised residual at which the studentised one passes Bonferroni's limit."""
    t = t_critical(1 - level / rows, df - 1)
    return t * math.sqrt(df / (df - 1 + t * t))


def _makes_the_trend(fit: Fit, index: int, standard: float) -> bool:
    """Whether the regression is clear with the row, and nowhere to be seen without it."""
    problem, terms, sigma = fit.problem, fit.regression.rank - 1, fit.residual_sd
    if not (problem.has_constant and terms and sigma):
        return False
    weights = np.ones(fit.n) if problem.weights is None else problem.weights

    def p_value(rows: Mask, sse: float, df: int) -> float:
        y, shares = (fit.fitted + fit.residuals)[rows], weights[rows] / weights[rows].max()
        mean = y @ (shares / shares.sum())  # a sum of y itself can overflow
        deviations = (y - mean) / sigma * np.sqrt(weights[rows])
        explained = max(float(deviations @ deviations) - sse, 0.0)
        return f_p_value(explained / terms / max(sse / df, 1e-300), terms, df)

    clear = p_value(np.ones(fit.n, bool), fit.df, fit.df) < LEVEL / 5
    return clear and p_value(np.arange(fit.n) != index, fit.df - standard**2, fit.df - 1) > 0.2
