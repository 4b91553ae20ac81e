"""Error bars: those to draw, and what χ² says of those that were given."""

import re

import numpy as np

from ..base.arrays import Floats, evenly_spaced
from ..base.display import rounded
from ..base.notices import Cure, Notice
from ..fitting.fit import Fit
from ..problem.headers import is_sigma
from ..problem.posing import Problem

_TAIL = 0.025
_OF_X = re.compile(r"(?<![a-z])d?x(?![a-z])|(?<![a-z])x(err|sd|unc)", re.IGNORECASE)
_MOST_OFFERED = 2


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
    if fit.chi_square is None or fit.chi_square_p is None:
        return []
    ratio = fit.chi_square / fit.df
    figures = {"ratio": rounded(ratio, 3), "p": rounded(fit.chi_square_p, 2), "times": rounded(ratio**0.5, 2)}
    if fit.chi_square_p < _TAIL:
        return [Notice("lab.bars_too_small", level="warning", **figures)]
    if fit.chi_square_p > 1 - _TAIL:
        return [Notice("lab.bars_too_large", level="warning", **figures)]
    return [Notice("lab.bars_agree", level="remark", **figures)]


def sigma_offer(problem: Problem) -> list[Notice]:
    """Columns named as y's error, in a fit without weights. Those that follow y come first."""
    table, y = problem.data.table, problem.y.column
    if table is None or y is None or problem.weights is not None:
        return []
    taken, x_name = [variable.column for variable in problem.data.variables], problem.x[0].name.casefold()
    named = (column for column in table.columns if column not in taken and is_sigma(column.name))
    columns = [
        column
        for column in named
        if column.kind == "number"
        and not _OF_X.search(column.name)
        and x_name not in re.split(r"[\s_()（）]+|の", column.name.casefold())
    ]
    columns.sort(key=lambda column: column.position < y.position)
    if not (names := [column.name for column in columns[:_MOST_OFFERED]]):
        return []
    return [
        Notice("lab.sigma_unused", *(Cure("lab.use_as_sigma", sigma=name) for name in names), columns=names)
    ]
