"""The headline answer, whichever estimator gave it, and what follows from it."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from typing import Literal

import numpy as np

from ..base.arrays import Floats
from ..base.distributions import chi_square_p_value, t_critical
from ..base.messages import Message
from ..problem.posing import Problem
from .curve import Curve
from .exact import Solution

# "exact" solves a model that is linear in its coefficients; "iterative" searches for any other's minimum.
Estimator = Literal["exact", "iterative"]
Numbers = tuple[float | None, ...]  # None for what is undefined or out of float64's range


@dataclass(frozen=True)
class Regression:
    """The fit on the scale that was fitted, with one entry for each of the problem's unknowns."""

    values: Sequence[Decimal]
    variances: Sequence[Decimal | None]  # in units of σ²; None where the data do not determine it
    rank: int
    sse: Decimal
    total: Decimal  # what R² measures `sse` against
    y_squares: Decimal
    y_variation: Decimal


@dataclass(frozen=True, eq=False)
class Fit:
    terms: tuple[str, ...]
    coefficients: Numbers
    standard_errors: Numbers
    p_values: Numbers
    r_squared: float | None
    residual_sd: float | None
    sse: float | None
    n: int
    df: int
    estimator: Estimator
    perfect: bool = field(repr=False)
    converged: bool = field(repr=False)
    notes: tuple[Message, ...] = field(repr=False)  # from the optimiser
    problem: Problem = field(repr=False)
    regression: Regression = field(repr=False)
    _found: Solution | Curve = field(repr=False)  # what the estimator gave
    shared: bool = field(default=False, repr=False)  # σ and df are those of a joint fit with other series
    # Of a joint fit: the unknowns' intervals, given the root of the rise in its sum of squares.
    profile: Callable[[float], Floats] | None = field(default=None, repr=False)

    @property
    def exact(self) -> Solution:
        """The exact estimator's sums and solution."""
        assert isinstance(self._found, Solution), "only the exact estimator has these"
        return self._found

    @property
    def curve(self) -> Curve:
        return self._found.curve if isinstance(self._found, Solution) else self._found

    @property
    def redundant(self) -> tuple[int, ...]:
        """The unknowns that the earlier ones determine, which are set to 0."""
        return self.exact.redundant if self.estimator == "exact" else ()

    @property
    def centres(self) -> Sequence[float]:
        """What the curve subtracts from each x; none or zeros where it needs no centring."""
        return self.exact.centres if self.estimator == "exact" else ()

    @property
    def sum_of_squares(self) -> Decimal:
        """`sse`, with no limit to its range."""
        return Decimal() if self.perfect else self.regression.sse

    @cached_property
    def covariance_factor(self) -> Floats:
        """F, a row for each unknown, such that σ²FFᵀ is their covariance."""
        if self.estimator == "iterative":
            return self.curve.covariance_factor
        return np.array(self.exact.directions, np.float64).reshape(-1, len(self.problem.unknowns)).T

    @property
    def scale(self) -> float | None:
        """The σ that errors are multiples of: 1 where the weights are 1/σ², else the residuals' own."""
        return 1.0 if self.problem.model.sigma else self.residual_sd

    @property
    def error_df(self) -> float:
        """With a known σ, Student's t becomes the normal distribution."""
        return math.inf if self.problem.model.sigma else self.df

    def critical_value(self, confidence: float) -> float:
        return t_critical(confidence, self.error_df)

    @property
    def chi_square(self) -> float | None:
        """Of a joint fit, that of all the series, to go with its degrees of freedom."""
        if not self.problem.model.sigma:
            return None
        return self.df * (self.residual_sd or 0) ** 2 if self.shared else self.sse

    @property
    def chi_square_p(self) -> float | None:
        return (
            chi_square_p_value(self.chi_square, self.df) if self.chi_square is not None and self.df else None
        )

    @property
    def covariance(self) -> Floats:
        """Of `coefficients`: 0 for a held one, and NaN for one without a standard error."""
        with np.errstate(all="ignore"):
            return self.error_factor @ self.error_factor.T

    @cached_property
    @np.errstate(all="ignore")
    def error_factor(self) -> Floats:
        """F, a row for each coefficient, such that FFᵀ is their covariance."""
        factor = np.zeros((len(self.terms), self.covariance_factor.shape[1]))
        for row, parameter in enumerate(self.problem.parameters):
            if parameter.index is None:
                continue
            known = self.standard_errors[row] is not None
            factor[row] = self.covariance_factor[parameter.index] * (self.scale or 0) if known else np.nan
            if parameter.exponentiated:
                factor[row] *= self.coefficients[row] or np.nan
        return factor

    @cached_property
    def fitted(self) -> Floats:
        """On the scale that was fitted, as are `residuals`."""
        return self.curve.mean_at(self.problem.x_values)

    @cached_property
    def large_angles(self) -> bool:
        return self.curve.has_large_angles(self.problem.x_values)

    @cached_property
    def residuals(self) -> Floats:
        problem = self.problem
        if self.perfect:
            return np.zeros(self.n)
        return (
            problem.values_of(problem.design.observed) if problem.design else problem.y.values
        ) - self.fitted

    def to_dict(self) -> dict[str, object]:
        lists = ("terms", "coefficients", "standard_errors", "p_values")
        figures = ["r_squared", "residual_sd", "sse", "df", "converged"]
        figures += ["chi_square", "chi_square_p"] if self.problem.model.sigma else []
        return {name: list(getattr(self, name)) for name in lists} | {
            name: getattr(self, name) for name in figures
        }
