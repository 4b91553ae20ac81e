"""Ways in which the right data give other numbers. Each yields trials, and needs no new fit."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from .claims import Claim
from .sheet import SOLVER_SLACK, Trial, coefficients_of, unknowns_of

_LN_10 = math.log(10)


def misreadings(trial: Trial, claim: Claim) -> list[Trial]:
    with np.errstate(all="ignore"):
        return [*_reversed(trial, claim), *_divisors(trial), *_bases(trial), *_non_negative(trial)]


def _reversed(trial: Trial, claim: Claim) -> Iterator[Trial]:
    """Only numbers that came with names can be in the wrong places."""
    values = trial.values
    named = claim.model or any(len(name) > 1 or name in "mM" for name in claim.names)
    if named and trial.sheet.model.family in ("linear", "polynomial", "log"):
        yield trial.misread("mistakes.wrong_order", values[::-1])
        if len(values) > 2:
            yield trial.misread("mistakes.wrong_order", np.append(values[0], values[:0:-1]))


def _divisors(trial: Trial) -> Iterator[Trial]:
    fit, problem = trial.fit, trial.fit.problem
    if (
        problem.model.formula
        or not problem.has_constant
        or len(problem.unknowns) != 2
        or problem.weights is not None
    ):
        return
    intercept, slope = unknowns_of(fit)
    mean_x = problem.columns[0].mean()
    for key, factor in (
        ("mistakes.covar_by_var", 1 - 1 / fit.n),
        ("mistakes.covar_by_varp", fit.n / (fit.n - 1)),
    ):
        unknowns = np.array([intercept + slope * (1 - factor) * mean_x, slope * factor])
        yield trial.misread(key, coefficients_of(problem, unknowns))


def _bases(trial: Trial) -> Iterator[Trial]:
    """LOG for LN, and logarithms that were not turned back."""
    problem, (a, b, *_) = trial.fit.problem, np.append(trial.values, 0.0)
    if problem.model.family == "log":
        yield trial.misread("mistakes.log_for_ln", np.array([a, b * _LN_10]))
    if not problem.model.logarithmic:
        return
    ln_a = unknowns_of(trial.fit)[0] if problem.has_constant else np.log(a)
    on_tens = b / _LN_10 if problem.model.family == "exp" else b
    # The intercept is turned back by EXP, by 10^, or not at all.
    for multiplier in (np.exp(ln_a / _LN_10), a, ln_a / _LN_10):
        if (multiplier, on_tens) != (a, b):
            yield trial.misread("mistakes.log_for_ln", np.array([multiplier, on_tens]))
    yield trial.misread("mistakes.not_turned_back", np.array([ln_a, b]))
    yield trial.misread("mistakes.logest", np.array([a, np.exp(b)]))


def _non_negative(trial: Trial) -> Iterator[Trial]:
    fit, unknowns = trial.fit, unknowns_of(trial.fit)
    if fit.estimator == "iterative" or fit.redundant or (unknowns >= 0).all():
        return
    from scipy.optimize import nnls

    # The sum of squares rises by |triangle @ (change in the unknowns)|².
    try:
        triangle = np.linalg.inv(fit.covariance_factor)
        lengths = np.linalg.norm(triangle, axis=0)
        bounded = nnls(triangle / lengths, triangle @ unknowns)[0] / lengths
    except (ValueError, RuntimeError):  # out of float64's range, or no convergence
        return
    held = trial.misread("mistakes.non_negative", coefficients_of(fit.problem, bounded))
    yield replace(held, slack=SOLVER_SLACK)
