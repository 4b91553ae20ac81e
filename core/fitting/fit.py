"""The headline answer and its statistics: the exact solution, or a formula's fully converged fit."""

import math
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal, localcontext
from functools import cached_property
from typing import Literal

import numpy as np

from ..base.arrays import Floats
from ..base.distributions import chi_square_p_value, t_critical, t_p_value
from ..base.messages import Message
from ..formula import derivative, measured_from, substitute, to_excel
from ..problem.model import formula_tree
from ..problem.posing import Problem
from .curve import Curve
from .exact import Solution, solve_exactly
from .exact.solution import ROUNDING_AT_15_DIGITS

Progress = Callable[[float], None]
# "exact" solves a model that is linear in its coefficients; "iterative" searches for any other's minimum.
Estimator = Literal["exact", "iterative"]
Numbers = tuple[float | None, ...]  # None for what is undefined or out of float64's range

# Sums of squares of values near 1e±300 need a wider range than float64's.
WIDE = Context(prec=40, Emin=MIN_EMIN, Emax=MAX_EMAX, traps=[])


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


def fit_problem(problem: Problem, progress: Progress | None = None) -> Fit:
    if problem.design is None:
        fit = _fit_by_iteration(problem, progress)
        if any(note.key == "nonlinear.far_from_zero" for note in fit.notes):
            return _fit_from_first_x(problem, progress) or fit
        return fit
    return fit_of(problem, solve_exactly(problem, problem.design))


def fit_of(problem: Problem, exact: Solution) -> Fit:
    regression = Regression(
        exact.coefficients,
        [None if j in exact.redundant else variance for j, variance in enumerate(exact.variances)],
        len(exact.coefficients) - len(exact.redundant),
        # Rounded alike, so that a fit that explains nothing has an R² of 0 and not of 1E-68.
        WIDE.plus(exact.sse),
        WIDE.plus(exact.total),
        exact.y_squares,
        exact.y_variation,
    )
    return _with_statistics(problem, regression, exact)


def pooled(fit: Fit, sse: Decimal, df: int) -> Fit:
    """As one series of a joint fit, whose sum of squares and degrees of freedom give σ."""
    parts = fit.problem, fit.regression, fit._found, fit.converged, fit.notes
    return replace(_with_statistics(*parts, joint=(sse, df)), profile=fit.profile)


def reported(problem: Problem, values: Sequence[Decimal] | Sequence[float]) -> Numbers:
    """The unknowns as the coefficients that users see: in the contract's order, and a in place of ln a."""
    return tuple(
        parameter.held_at
        if parameter.index is None
        else real(Decimal(values[parameter.index]).exp(WIDE), zero=None)
        if parameter.exponentiated
        else real(Decimal(values[parameter.index]))
        for parameter in problem.parameters
    )


def real(value: Decimal | None, zero: float | None = 0.0) -> float | None:
    """The nearest float, or None for a value too large or too small for one."""
    if not value:
        return None if value is None else zero
    nearest = float(value)
    return nearest if sys.float_info.min <= abs(nearest) < math.inf else None


def _fit_from_first_x(problem: Problem, progress: Progress | None) -> Fit | None:
    """The same curve with its multiplier taken at the first x, where a float can hold it."""
    model, first = problem.model, min(problem.x[0].extent, key=abs)
    assert model.formula is not None
    tree = measured_from(model.formula.tree, first, set(model.free_parameters) - set(model.bounds))
    if tree == model.formula.tree:
        return None
    fit = _fit_by_iteration(replace(problem, model=replace(model, name=to_excel(tree))), progress)
    note = Message("fit.measured_from_first_x", formula=fit.problem.model.name)
    return replace(fit, notes=(note, *fit.notes)) if fit.converged else None


def _fit_by_iteration(problem: Problem, progress: Progress | None) -> Fit:
    from .nonlinear import fit_curve

    model, names = problem.model, problem.unknowns
    tree = formula_tree(model, len(problem.x))
    x = {symbol: variable.values for symbol, variable in problem.variables.items() if symbol != "y"}
    start = {name: value for name, value in model.start.items() if name in names}
    bounds = {name: ends for name, ends in model.bounds.items() if name in names}
    found = fit_curve(tree, names, x, problem.y.values, problem.weights, start, bounds, progress)
    return fit_at(
        problem, found.values, found.covariance_factor, found.determined, found.converged, found.notes
    )


def fit_at(
    problem: Problem,
    found: Sequence[float],
    factor: Floats,
    determined: Sequence[bool],
    converged: bool,
    notes: tuple[Message, ...],
) -> Fit:
    """A nonlinear formula at the values that were found, with their covariance factor."""
    if not np.isfinite(factor).all():
        raise problem.out_of_range()
    tree, names = formula_tree(problem.model, len(problem.x)), problem.unknowns
    values = dict(zip(names, found, strict=True))
    gradient = tuple(substitute(derivative(tree, name), values) for name in names)
    curve = Curve(substitute(tree, values), gradient, factor)

    y, weights = problem.y.values, problem.weights
    variation = variation_of(y, weights)
    regression = Regression(
        [Decimal(value) for value in found],
        [sum_of_squares(row) if known else None for row, known in zip(factor, determined, strict=True)],
        factor.shape[1],
        sum_of_squares(y - curve.at(problem.x_values), weights),
        variation,
        sum_of_squares(y, weights),
        variation,
    )
    return _with_statistics(problem, regression, curve, converged, notes)


@np.errstate(all="ignore")
def variation_of(values: Floats, weights: Floats | None = None) -> Decimal:
    """The sum of squares about the mean: exactly 0 for a constant."""
    shifted = values - values[0]
    shares = 1 / len(values) if weights is None else weights / weights.sum()
    return sum_of_squares(shifted - np.sum(shares * shifted), weights)


@np.errstate(all="ignore")
def sum_of_squares(values: Floats, weights: Floats | None = None) -> Decimal:
    """Scaled first, so that the squares neither overflow nor vanish."""
    if weights is not None:
        values = values * np.sqrt(weights)
    scale = float(np.abs(values).max(initial=0.0))
    if not 0 < scale < math.inf:
        return Decimal(scale)
    with localcontext(WIDE):
        return Decimal(float(np.square(values / scale).sum())) * Decimal(scale) ** 2


def _with_statistics(
    problem: Problem,
    regression: Regression,
    found: Solution | Curve,
    converged: bool = True,
    notes: tuple[Message, ...] = (),
    joint: tuple[Decimal, int] | None = None,
) -> Fit:
    if not regression.sse.is_finite() or any(real(value) is None for value in regression.values):
        raise problem.out_of_range()
    with localcontext(WIDE):
        # What is left of y = x/3 typed to 15 digits is rounding, which is no basis for a t statistic.
        noise = min(
            regression.y_squares * ROUNDING_AT_15_DIGITS**2, regression.y_variation * Decimal("1e-20")
        )
        perfect = regression.sse <= noise
        sse = Decimal() if perfect else regression.sse
        squares, df = joint or (sse, problem.n - regression.rank)
        sigma = (squares / df).sqrt() if df else None
        scale, error_df = (Decimal(1), math.inf) if problem.model.sigma else (sigma, df)
        errors: list[float | None] = []
        p_values: list[float | None] = []
        for parameter in problem.parameters:
            error = p_value = None
            index = parameter.index
            if (
                index is not None
                and scale is not None
                and (variance := regression.variances[index]) is not None
            ):
                error, value = scale * variance.sqrt(), regression.values[index]
                p_value = t_p_value(float(value / error), error_df) if error else None
                error *= value.exp() if parameter.exponentiated else 1
            errors.append(real(error))
            p_values.append(p_value)
        return Fit(
            terms=tuple(parameter.name for parameter in problem.parameters),
            coefficients=reported(problem, regression.values),
            standard_errors=tuple(errors),
            p_values=tuple(p_values),
            r_squared=real((regression.total - sse) / regression.total) if regression.total else None,
            residual_sd=real(sigma),
            sse=real(sse),
            n=problem.n,
            df=df,
            estimator="exact" if isinstance(found, Solution) else "iterative",
            perfect=perfect,
            converged=converged,
            notes=notes,
            problem=problem,
            regression=regression,
            _found=found,
            shared=joint is not None,
        )
