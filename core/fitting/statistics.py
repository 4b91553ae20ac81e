"""From a regression's sums to a `Fit`: the coefficients as reported, their errors and p-values, and R²."""

import math
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal, localcontext

from ..base.distributions import t_p_value
from ..base.messages import Message
from ..problem.posing import Problem
from .curve import Curve
from .exact import Solution
from .exact.solution import ROUNDING_AT_15_DIGITS
from .fit import Fit, Numbers, Regression
from .wide import WIDE, real


def with_statistics(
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
                if parameter.exponentiated:
                    error *= value.exp()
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


def pooled(fit: Fit, sse: Decimal, df: int) -> Fit:
    """As one series of a joint fit, whose sum of squares and degrees of freedom give σ."""
    parts = fit.problem, fit.regression, fit._found, fit.converged, fit.notes
    return replace(with_statistics(*parts, joint=(sse, df)), profile=fit.profile)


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
