"""Ranges that stop early, start late or lack one row. All are screened by updating the one fit."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from ..base.arrays import Floats, blocks
from ..fitting.fit import Fit
from .sheet import Sheet, Trial, coefficients_of, unknowns_of

_MOST_CELLS = 1_000_000  # of the running sums, which take unknowns² a row
_REFITTED_IF_NONLINEAR = 3  # for a nonlinear formula the update is only a first approximation


def shorter_ranges(trial: Trial, misfit: Callable[[Floats], Floats]) -> Iterator[tuple[Sheet, int]]:
    """The most promising sheets, each with its count of rivals. `misfit` is 1 at the edge of a match."""
    fit, sheet = trial.fit, trial.sheet
    if fit.df < 1:
        return
    used, unknowns = np.flatnonzero(fit.problem.used), unknowns_of(fit)
    moves = fit.covariance_factor.T  # how each of the curve's loadings moves the unknowns

    @np.errstate(all="ignore")
    def misfits(pulls: Floats) -> Floats:
        return misfit(coefficients_of(fit.problem, unknowns - pulls @ moves))

    count = min(fit.df, max(_MOST_CELLS // moves.size, 1))
    searches = {
        "mistakes.last_rows": misfits(_pulls_of_runs(fit, slice(-1, -count - 1, -1))),
        "mistakes.first_rows": misfits(_pulls_of_runs(fit, slice(count))),
        "mistakes.one_row": np.concatenate([misfits(_pulls_of_rows(fit, rows)) for rows in blocks(fit.n)]),
    }
    searches["mistakes.one_row"][[0, -1]] = np.inf  # the other two searches have these
    whole = float(misfit(trial.values))
    refitted, share_left = (_REFITTED_IF_NONLINEAR, 0.5) if fit.estimator == "iterative" else (1, 1e-4)
    for key, found in searches.items():
        rivals = int((found <= 2 * whole).sum())
        for best in np.argsort(found)[:refitted].tolist():
            if found[best] < max(2, whole * share_left):
                cuts = {"mistakes.last_rows": used[-best - 1 :], "mistakes.first_rows": used[: best + 1]}
                cut, omitted = cuts.get(key, used[[best]]), sheet.omitted.copy()
                omitted[cut] = True
                first, last = sheet.rows[cut[[0, -1]]].tolist()
                span = str(first) if first == last else f"{first}–{last}"
                yield replace(sheet, omitted=omitted).because(key, span=span, count=len(cut)), rivals


def _weighted(fit: Fit, rows: slice) -> tuple[Floats, Floats]:
    """The rows' loadings, which over all rows are orthonormal, and their residuals."""
    loadings = fit.curve.loadings([x[rows] for x in fit.problem.x_values])
    if fit.problem.weights is None:
        return loadings, fit.residuals[rows]
    roots = np.sqrt(fit.problem.weights[rows])
    return loadings * roots[:, None], fit.residuals[rows] * roots


@np.errstate(all="ignore")
def _pulls_of_rows(fit: Fit, rows: slice) -> Floats:
    """How far each row draws the fit along each direction."""
    loadings, residuals = _weighted(fit, rows)
    pulls: Floats = loadings * (residuals / (1 - np.einsum("ij,ij->i", loadings, loadings)))[:, None]
    return pulls


@np.errstate(all="ignore")
def _pulls_of_runs(fit: Fit, rows: slice) -> Floats:
    """The same for the first row, the first two together, and so on."""
    loadings, residuals = _weighted(fit, rows)
    # The nudge keeps the matrix regular where the remaining rows determine no fit.
    left = (1 + 1e-13) * np.eye(loadings.shape[1]) - np.cumsum(
        loadings[:, :, None] * loadings[:, None], axis=0
    )
    products = np.cumsum(loadings * residuals[:, None], axis=0)
    return np.asarray(np.linalg.solve(left, products[:, :, None])[:, :, 0], np.float64)
