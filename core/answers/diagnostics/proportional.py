"""Scatter in proportion to the signal, as most instruments have it.

Over a wide range, an unweighted fit bends to its top standards and spreads their errors over the rest. What
is left looks like an outlier or a bend, and the residuals' sizes no longer show the cause. So the fit is
made again under weights, and the two are compared by their restricted likelihood.
"""

import math

import numpy as np

from ...base.arrays import Floats, Mask
from ...fitting.fit import Fit
from .patterns import FEWEST_DF, FEWEST_DF_FOR_SCATTER, LEAST_SCATTER_RATIO, LEVEL, Fan, axis_of, bend_in
from .sample import Sample

_CLEAR = math.log(1 / LEVEL)  # a likelihood ratio this large is rarer than the level
_LEANING = 1.0  # less is needed to prefer weights to an outlier or a bend, than to nothing
_USUAL_MISS = 0.15  # of the signal, which laboratories commonly allow a standard


def proportional_fan(fit: Fit, sample: Sample, excused: Sample, outlier_limit: float) -> Fan | None:
    """Where weights leave no outlier or bend, and are called for even by `excused`, which has neither."""
    if fit.curve.logarithmic or sample.df <= FEWEST_DF or excused.sse < 1e-12 or not excused.df:
        return None
    scatters = _scatters(fit, sample)
    if not scatters:
        return None
    scatter = max(scatters, key=lambda each: _gain(sample, each))
    kept = np.isin(sample.indices, excused.indices)
    needed = _CLEAR if excused is sample else 2 * _LEANING
    if _gain(sample, scatter) < needed:
        return None
    evened = sample.evened(scatter)
    if _gain(excused, scatter[kept]) < _LEANING and not _usual_misses(fit, evened, ~kept):
        return None
    if np.abs(evened.standard).max() > outlier_limit or bend_in(evened, fit):
        return None
    sizes = (np.abs(evened.standard) * scatter)[np.argsort(axis_of(fit)[sample.indices], kind="stable")]
    third = max(len(sizes) // 3, 2)
    ratio = float(sizes[-third:].mean() / max(sizes[:third].mean(), 1e-9))
    return Fan(LEVEL, ratio, scatter) if max(ratio, 1 / max(ratio, 1e-9)) >= LEAST_SCATTER_RATIO else None


def _usual_misses(fit: Fit, evened: Sample, suspects: Mask) -> bool:
    """A few other rows cannot show how scatter grows, so the suspects are judged by their relative error."""
    if evened.df >= FEWEST_DF_FOR_SCATTER or fit.problem.weights is not None or not suspects.any():
        return False
    misses = evened.residuals / evened.root_weights * (fit.residual_sd or 0)
    return bool((np.abs(misses) <= _USUAL_MISS * np.abs(fit.fitted[evened.indices]))[suspects].all())


def _scatters(fit: Fit, sample: Sample) -> list[Floats]:
    """As the usual weight rules assume them. A blank scatters like the lowest standard."""
    scatters = []
    for values in (axis_of(fit)[sample.indices], fit.fitted[sample.indices]):
        if values.min() >= 0 and values.max() > 0:
            shares = np.maximum(values, values[values > 0].min()) / values.max()
            scatters += [np.maximum(shares**power, 1e-4) for power in (0.5, 1)]
    return scatters


def _gain(sample: Sample, scatter: Floats) -> float:
    """In the restricted log-likelihood, from letting the scatter be this and not even."""
    basis = sample.basis / scatter[:, None]
    volume = np.linalg.slogdet(basis.T @ basis)[1] / 2 + np.log(scatter).sum()
    return float(sample.df / 2 * math.log(sample.sse / max(sample.evened(scatter).sse, 1e-300)) - volume)
