"""Error bars: those to draw, and what χ² says of those that were given."""

import numpy as np

from ..base.arrays import Floats, evenly_spaced
from ..base.display import rounded
from ..base.notices import Cure, Notice
from ..fitting.fit import Fit
from ..problem.headers import is_sigma
from ..problem.posing import Problem

_TAIL = 0.025


def error_bars(problem: Problem) -> tuple[Floats, Floats, Floats]:
    """Each bar's x, middle and half-length: a row's σ where that is known, else the replicates' mean ± SD."""
    x, y = problem.x[0].values, problem.y.values
    if problem.model.sigma and problem.weight_column is not None:
        return x, y, problem.weight_column.values
    levels, which, counts = np.unique(x, return_inverse=True, return_counts=True)
    means, repeated = np.bincount(which, y) / counts, counts > 1
    squares = np.bincount(which, (y - means[which]) ** 2)
    return levels[repeated], means[repeated], np.sqrt(squares[repeated] / (counts[repeated] - 1))


def has_replicates(problem: Problem) -> bool:
    x = problem.x[0].values[evenly_spaced(problem.n, 10_000)]
    return len(np.unique(x)) < len(x)


def error_bar_notices(fit: Fit) -> list[Notice]:
    if fit.problem.weights is None:
        return _unused(fit.problem)
    if fit.chi_square is None or fit.chi_square_p is None:
        return []
    ratio = fit.chi_square / fit.df
    figures = {"ratio": rounded(ratio, 3), "p": rounded(fit.chi_square_p, 2), "times": rounded(ratio**0.5, 2)}
    if fit.chi_square_p < _TAIL:
        return [Notice("lab.bars_too_small", level="warning", **figures)]
    if fit.chi_square_p > 1 - _TAIL:
        return [Notice("lab.bars_too_large", level="warning", **figures)]
    return [Notice("lab.bars_agree", level="remark", **figures)]


def _unused(problem: Problem) -> list[Notice]:
    table, taken = problem.data.table, [variable.column for variable in problem.data.variables]
    columns = (
        [c for c in table.columns if c not in taken and is_sigma(c.name) and c.kind == "number"]
        if table
        else []
    )
    if len(columns) != 1:
        return []
    cure = Cure("lab.use_as_sigma", sigma=columns[0].name)
    return [Notice("lab.sigma_unused", cure, level="remark", column=columns[0].name)]
