"""The extra-sum-of-squares F test: do more coefficients explain more than chance would?"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal, localcontext

import numpy as np

from ..base.arrays import finite
from ..base.distributions import f_p_value
from ..problem.categories import by_column
from .exact.solution import orthogonalise
from .fit import Fit
from .wide import WIDE

LEVEL = 0.05


@dataclass(frozen=True)
class FTest:
    f: float  # infinite where the larger model fits perfectly and the smaller does not
    df: tuple[int, int]
    p: float
    name: str | None = None  # of what is tested, where a fit has several such tests

    @property
    def significant(self) -> bool:
        return self.p < LEVEL

    def to_dict(self) -> dict[str, object]:
        named = {} if self.name is None else {"name": self.name}
        return named | {"f": finite(self.f), "df": list(self.df), "p": self.p}


def f_test(smaller_sse: Decimal, smaller_df: int, sse: Decimal, df: int) -> FTest | None:
    """None where either side has nothing to go on."""
    extra = smaller_df - df
    if extra <= 0 or df <= 0 or not (smaller_sse or sse):
        return None
    with localcontext(WIDE):
        f = float(max(smaller_sse - sse, Decimal()) * df / (extra * sse))
    return FTest(f, (extra, df), f_p_value(f, extra, df))


def category_tests(fit: Fit) -> list[FTest]:
    """For dropping each category, or the seasons, whole."""
    tests = ((name, _without(fit, places)) for name, places in _categories(fit))
    return [replace(test, name=name) for name, test in tests if test]


def _categories(fit: Fit) -> Iterator[tuple[str, list[int]]]:
    problem = fit.problem
    if problem.model.family == "linear":
        for run in by_column(problem.x):
            if category := problem.x[run[0]].category:
                yield category.name, [place + problem.has_constant for place in run]
    if seasons := problem.seasons:
        yield seasons.name, [problem.unknowns.index(name) for name in seasons.terms]


def _without(fit: Fit, places: list[int]) -> FTest | None:
    """What the other terms cannot follow of the fitted values is what the sum of squares would gain."""
    exact = fit.exact
    with localcontext(exact.context):
        gram, values = np.array(exact.gram), np.array(exact.coefficients)
        others = np.eye(len(values), dtype=object)[[j for j in range(len(values)) if j not in places]]
        columns = np.vstack([others, values])
        products = columns @ gram @ columns.T
        squares = orthogonalise(products.tolist(), exact.rounding)[1]
        sse = fit.sum_of_squares
        gain = squares[-1] if squares[-1] > exact.y_squares * Decimal("1e-28") else Decimal()
        return f_test(sse + gain, fit.n - sum(map(bool, squares[:-1])), sse, fit.df)
