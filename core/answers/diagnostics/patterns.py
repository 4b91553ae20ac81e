"""Tests for curvature, uneven scatter and serial correlation. Each gives its p-value and its size."""

import math
from dataclasses import dataclass

import numpy as np

from ...base.arrays import Floats
from ...base.distributions import t_p_value
from ...fitting.fit import Fit
from ..axes import is_dose_series
from .sample import Sample

LEVEL = 0.005  # of each test, so that all together fire on about one clean table in fifty
FEWEST_DF = 3
# The least sizes worth a sentence, however many rows make them certain.
_LEAST_BEND_SHARE = 0.05
LEAST_SCATTER_RATIO = 1.5
_LEAST_CORRELATION = 0.3
_LEAST_PLATEAU_SHARE = 0.5
_LEAST_UNEXPLAINED = 0.02  # of y's variation, or a few top standards' scatter would pass for a plateau
_FEWEST_DOSES, _MIDPOINTS = 5, 12
FEWEST_DF_FOR_SCATTER = 8


@dataclass(frozen=True, eq=False)
class Bend:
    share: float  # of the residual sum of squares
    place: int  # which of the shapes tried; for several x columns, the column, and last the fitted values
    directions: Floats  # what would straighten it


@dataclass(frozen=True, eq=False)
class Fan:
    p_value: float
    ratio: float  # of the scatter in the top third of the axis to that in the bottom third
    scatter: Floats  # smoothed, for each row of the sample


def axis_of(fit: Fit) -> Floats:
    """What the scatter is followed along: the one x, or else the fitted values."""
    return fit.problem.x[0].values if len(fit.problem.x) == 1 else fit.fitted


def bend_in(sample: Sample, fit: Fit, correlation: float = 0.0) -> Bend | None:
    """Would one more term explain the residuals? Correlated neighbours count as fewer rows."""
    if sample.df < FEWEST_DF or not sample.sse:
        return None
    one_x = len(fit.problem.x) == 1
    directions = _next_powers(sample, fit) if one_x else _squares(sample, fit)
    if not (count := int(directions.any(axis=0).sum())):
        return None
    shares = np.square(sample.residuals @ directions) / sample.sse
    place = int(shares.argmax())
    share = float(shares[place])
    p_value = _share_p_value(share, sample.df - 1, (1 - correlation) / (1 + correlation))
    if share < _LEAST_BEND_SHARE or p_value * count > LEVEL:
        return None
    return Bend(share, place, directions if one_x else directions[:, [place]])


def levels_off(sample: Sample, fit: Fit, bend: Bend | None) -> bool:
    """Whether the response to doses over decades has a plateau, which no further power of x would follow."""
    x = fit.problem.x[0]
    if len(fit.problem.x) > 1 or fit.problem.model.family == "formula" or not is_dose_series(x):
        return False
    doses, unexplained = x.values[sample.indices], (1 - (fit.r_squared or 0)) * sample.sse / max(sample.df, 1)
    levels = np.unique(doses)
    if len(levels) < _FEWEST_DOSES or sample.df < FEWEST_DF or unexplained < _LEAST_UNEXPLAINED:
        return False
    ratios = doses[:, None] / np.geomspace(levels[1], levels[-1] / 2, _MIDPOINTS)
    shapes = sample.beyond(1 / (1 + np.hstack([ratios, np.minimum(ratios, 1e50) ** 3])))
    share = float(np.square(sample.residuals @ shapes).max()) / sample.sse
    rival = max(_LEAST_PLATEAU_SHARE, bend.share if bend else 0)
    return share > rival and _share_p_value(share, sample.df - 1) < LEVEL


def fan_in(sample: Sample, fit: Fit) -> Fan | None:
    """Glejser's test: the residuals' sizes against their rank along the axis."""
    if sample.df < FEWEST_DF_FOR_SCATTER:
        return None
    axis, sizes = _unit_range(axis_of(fit)[sample.indices]), np.abs(sample.standard)
    ordered = np.sort(axis)
    ranks = (ordered.searchsorted(axis, "left") + ordered.searchsorted(axis, "right")) / len(axis) - 1
    if not (axis.any() and (variation := sizes.var())):
        return None
    low, high = sizes[ranks <= max(-1 / 3, ranks.min())], sizes[ranks >= min(1 / 3, ranks.max())]
    ratio = float(max(high.mean(), 1e-3) / max(low.mean(), 1e-3))
    if min(len(low), len(high)) < 3 or max(ratio, 1 / ratio) < LEAST_SCATTER_RATIO:
        return None
    by_rank = _line_through(ranks, sizes)
    scatter = np.maximum(np.maximum(by_rank, _line_through(axis, sizes)), sizes.mean() / 5)
    return Fan(_share_p_value(float(by_rank.var() / variation), sample.df - 1), ratio, scatter)


def serial_correlation_in(sample: Sample) -> float | None:
    """Durbin and Watson's test, by the beta law with their statistic's exact mean and variance."""
    from scipy.special import betainc

    df, rows = sample.df, len(sample.indices)
    if df < FEWEST_DF_FOR_SCATTER or not sample.sse:
        return None
    statistic = float(np.square(np.diff(sample.residuals)).sum()) / sample.sse
    if (correlation := 1 - statistic / 2) < _LEAST_CORRELATION:
        return None
    steps = np.diff(sample.basis, axis=0)
    second_steps = np.diff(steps, axis=0, prepend=0.0, append=0.0)
    trace = 2 * (rows - 1) - np.square(steps).sum()
    square_trace = 6 * rows - 8 - 2 * np.square(second_steps).sum() + np.square(steps.T @ steps).sum()
    mean = trace / df
    variance = 2 * (square_trace - trace * mean) / (df * (df + 2))
    size = mean * (4 - mean) / variance - 1
    return correlation if betainc(size * mean / 4, size * (1 - mean / 4), statistic / 4) < LEVEL else None


def _share_p_value(share: float, df: int, worth: float = 1.0) -> float:
    """Of one more term that explains this share of a sum of squares."""
    return t_p_value(math.sqrt(worth * df * share / max(1 - share, 1e-16)), df)


def _next_powers(sample: Sample, fit: Fit) -> Floats:
    """The two lowest powers of x, counted from the constant, that the model cannot follow."""
    x = fit.problem.x[0].values[sample.indices]
    x = _unit_range(np.log(x) if fit.problem.model.family in ("log", "power") else x)
    powers = sample.beyond(np.cos(np.arccos(x)[:, None] * np.arange(sample.basis.shape[1] + 2)))
    found: list[Floats] = []
    for power in powers.T:
        left = power - sum(direction * (direction @ power) for direction in found)
        if len(found) < 2 and (length := np.linalg.norm(left)) > 1e-4:
            found.append(left / length)
    return np.array(found).reshape(len(found), len(x)).T


def _squares(sample: Sample, fit: Fit) -> Floats:
    """Of each x column, and of the fitted values, which brings in the columns' products."""
    columns = [_unit_range(values[sample.indices]) for values in (*fit.problem.x_values, fit.fitted)]
    return sample.beyond(np.square(columns).T)


def _unit_range(values: Floats) -> Floats:
    """Stretched to run from −1 to 1; zeros for a constant."""
    low, high = values.min() / 2, values.max() / 2
    stretched: Floats = ((values - (low + high)) / (high - low or math.inf)).clip(-1, 1)
    return stretched


def _line_through(x: Floats, y: Floats) -> Floats:
    centred = x - x.mean()
    line: Floats = y.mean() + centred * (centred @ y) / (centred @ centred)
    return line
