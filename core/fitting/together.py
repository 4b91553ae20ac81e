"""A simple nonlinear curve fitted to many small series with one search, as on a plate.

One set of guesses is ranked for each series, and the best few of every series go downhill side by side.
A result stands only if it is plainly the answer. Any other series gets the whole search by itself.
"""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from ..base.arrays import Floats, blocks
from ..formula import derivative, evaluate
from ..formula.logic import COMPARISONS
from ..problem.model import formula_tree
from ..problem.posing import Problem
from .estimators import fit_at
from .fit import Fit
from .nonlinear.convergence import linearised
from .nonlinear.curve import WAVES, Curve
from .nonlinear.guesses import Guesses
from .nonlinear.marquardt import Descent, zero_failures
from .nonlinear.natural import Equivalents
from .nonlinear.rows import Rows
from .nonlinear.search import about_as_good

_FEWEST_SERIES, _MOST_ROWS, _FEWEST_DF = 8, 300, 3
_GUESSES, _STARTS, _MOST_STEPS = 128, 4, 60
_SERIES_AT_ONCE = 128
_ROUNDING = 1e-15  # of a residual, with y at unit length
_MOST_UNEXPLAINED = 0.05  # of y's variation; in noisier data, other minima come close
_MOST_ERROR = 0.5  # of a nonlinear parameter's size; a looser one may be on its way to infinity


@np.errstate(all="ignore")
def fit_together(problems: Mapping[int, Problem]) -> dict[int, Fit]:
    """Those fits that are plain, under their problems' keys."""
    small = {k: p for k, p in problems.items() if len(p.unknowns) + _FEWEST_DF <= p.n <= _MOST_ROWS}
    if len(small) < _FEWEST_SERIES or (curve := _simple_curve(next(iter(small.values())))) is None:
        return {}
    keys, fits = list(small), {}
    for block in blocks(len(keys), _SERIES_AT_ONCE):
        each = [_rows(small[key]) for key in keys[block]]
        descent = Descent(curve, each[0], math.inf)
        values, sse = _descended(curve, _starts(descent, each), each)
        for key, rows, *found in zip(keys[block], each, values, sse, strict=True):
            if fit := _plain_fit(small[key], descent, rows, *found):
                fits[key] = fit
    return fits


def _simple_curve(problem: Problem) -> Curve | None:
    """One smooth shape, left to find its own values. Waves, sums of shapes and corners have many minima."""
    model = problem.model
    if problem.design is not None or model.bounds or model.start:
        return None
    curve = Curve(formula_tree(model, len(problem.x)), problem.unknowns, {})
    rough = curve.arguments_of(*WAVES, "ABS", "MAX", "MIN", "SIGN", *COMPARISONS)
    return curve if len(curve.components) == 1 and len(curve.nonlinear) <= 2 and not rough else None


def _rows(problem: Problem) -> Rows:
    roots = np.ones(problem.n) if problem.weights is None else np.sqrt(problem.weights)
    x = {symbol: variable.values for symbol, variable in problem.variables.items() if symbol != "y"}
    return Rows(x, problem.y.values, roots / (np.hypot.reduce(problem.y.values * roots) or 1))


def _starts(descent: Descent, each: Sequence[Rows]) -> Floats:
    """Series × starts × parameters: the best guesses among the positive ones, and among the rest."""
    curve, random = descent.curve, np.random.default_rng(0)
    x = {symbol: np.concatenate([rows.x[symbol] for rows in each]) for symbol in each[0].x}
    pooled = Rows(x, np.concatenate([rows.y for rows in each]), np.concatenate([rows.scale for rows in each]))
    guesses = Guesses(curve, pooled, pooled.sample(_MOST_ROWS, random), random)
    points = guesses.completed(np.full((_GUESSES, len(curve.parameters)), np.nan))
    points[: _GUESSES // 2] = np.abs(points[: _GUESSES // 2])
    starts = []
    for rows in each:
        solved = descent.solved(points, rows)
        best = np.argsort(solved.sse.reshape(2, -1), axis=1)[:, : _STARTS // 2]
        starts.append(solved.values[np.concatenate([best[0], best[1] + _GUESSES // 2])])
    return np.array(starts)


def _descended(curve: Curve, starts: Floats, each: Sequence[Rows]) -> tuple[Floats, Floats]:
    """Levenberg–Marquardt from each start. Short series are padded with rows of no weight."""
    width, count = max(map(len, each)), starts.shape[2]

    def padded(columns: Sequence[Floats]) -> Floats:
        return np.repeat([np.resize(column, width) for column in columns], _STARTS, axis=0)

    x = {symbol: padded([rows.x[symbol] for rows in each]) for symbol in each[0].x}
    y = padded([rows.y for rows in each])
    scale = padded([np.append(rows.scale, np.zeros(width - len(rows))) for rows in each])
    trees = [curve.tree, *(derivative(curve.tree, name) for name in curve.parameters)]

    def survey(points: Floats, which: np.ndarray) -> tuple[Floats, Floats, Floats]:
        known = {s: column[which] for s, column in x.items()}
        known |= dict(zip(curve.parameters, points.T[:, :, None], strict=True))
        fitted, *slopes = (evaluate(tree, known) * scale[which] for tree in trees)
        residuals, J = y[which] * scale[which] - fitted, zero_failures(np.stack(slopes, axis=1))
        sse = np.fmin(np.vecdot(residuals, residuals), np.inf)
        return sse, zero_failures(np.matvec(J, residuals)), zero_failures(J @ J.mT)

    points, active = starts.reshape(-1, count), np.arange(len(y))
    (sse, gradient, curvature), damping = survey(points, active), np.full(len(y), 1e-3)
    for _ in range(_MOST_STEPS):
        units = 1 / np.sqrt(np.einsum("pii->pi", curvature[active]) + 1e-300)
        scaled = curvature[active] * units[:, :, None] * units[:, None, :]
        damped = scaled + damping[active, None, None] * np.eye(count)
        step = np.linalg.solve(damped, (gradient[active] * units)[:, :, None])[:, :, 0] * units
        going = (np.vecdot(step, gradient[active]) > _ROUNDING**2) & (damping[active] < 1e6)
        if not len(active := active[going]):
            break
        trial = points[active] + step[going]
        found = survey(trial, active)
        # Near a minimum the sum of squares is flat, and the steps go on to the last digits.
        better = found[0] < sse[active] + _ROUNDING * np.sqrt(sse[active])
        damping[active] = np.maximum(damping[active] * np.where(better, 0.1, 10), 1e-12)
        for kept, new in zip((points, sse, gradient, curvature), (trial, *found), strict=True):
            kept[active[better]] = new[better]
    return points.reshape(starts.shape), sse.reshape(starts.shape[:2])


def _plain_fit(problem: Problem, descent: Descent, rows: Rows, values: Floats, sse: Floats) -> Fit | None:
    curve, least = descent.curve, float(sse.min())
    same = sse <= least * (1 + 1e-6)
    mean = np.average(rows.y, weights=rows.scale**2)
    rivals = ~same & (sse <= about_as_good(least, curve, rows))
    if not 1e-20 < least < _MOST_UNEXPLAINED * np.square((rows.y - mean) * rows.scale).sum() or rivals.any():
        return None
    point = values[same.argmax()]
    if (point[curve.nonlinear] < 0).any():
        point = Equivalents(descent, rows, np.full(len(point), np.nan)).most_natural(point)
    best = linearised(curve, rows, point)
    errors = np.hypot.reduce(best.covariance_factor, axis=1) * np.sqrt(best.sse / (len(rows) - len(point)))
    tight = (errors < _MOST_ERROR * np.abs(best.values))[curve.nonlinear].all()
    if (
        best.offset > 100 * best.rounding
        or not tight
        or best.undetermined.any()
        or curve.breaks(best.values[None], rows)[0]
    ):
        return None
    roots = 1.0 if problem.weights is None else math.sqrt(problem.weights[0])
    factor = best.covariance_factor * (rows.scale[0] / roots)
    return fit_at(problem, best.values.tolist(), factor, [True] * len(point), True, ())
