"""Each coefficient's interval, and the error of a formula of the coefficients."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ..base.arrays import Floats, finite
from ..base.messages import Language, Message
from ..base.tabular import text_of
from ..fitting.fit import Fit
from ..formula import Name, Node, derivative, evaluate, names
from ..formula.parser import Parser, source_of
from ..formula.tokens import Token
from ..problem.model import formula_tree
from .prediction import Interval, unit_half_width


@dataclass(frozen=True)
class Estimate:
    """What is undefined is NaN, and an open end of the interval is infinite."""

    name: Message | str
    value: float
    standard_error: float
    interval: Interval
    meaning: str = ""  # what it is the same thing as in another series, such as "top"
    of_logarithm: bool = False  # whether it is the logarithm's interval that is symmetric

    def to_dict(self, language: Language = "en") -> dict[str, object]:
        return {
            "name": text_of(self.name, language),
            "value": finite(self.value),
            "standard_error": finite(self.standard_error),
            "interval": [finite(end) for end in self.interval],
        }


def intervals(fit: Fit, confidence: float = 0.95) -> list[Interval]:
    """One for each coefficient: the profile interval where the fit is nonlinear. An open end is infinite."""
    return intervals_of_each([fit], confidence)[0]


@np.errstate(all="ignore")
def intervals_of_each(fits: Sequence[Fit], confidence: float) -> list[list[Interval]]:
    """For fits of one model, whose profiles are found far sooner together."""
    reaches, ends, unwalked = [unit_half_width(fit, confidence) for fit in fits], [], []
    for place, (fit, reach) in enumerate(zip(fits, reaches, strict=True)):
        values, errors = _values_and_errors(fit)
        ends.append(values[:, None] + np.multiply.outer(errors, [-reach, reach]))
        if not (is_profiled(fit) and reach > 0):
            if not fit.converged:
                ends[place] = np.where(np.isnan(errors)[:, None] & (fit.df > 0), [-np.inf, np.inf], np.nan)
        elif fit.profile:
            ends[place] = fit.profile(reach)
        else:
            unwalked.append(place)
    if unwalked:
        walked = _profiled([fits[place] for place in unwalked], [reaches[place] for place in unwalked])
        for place, found in zip(unwalked, walked, strict=True):
            ends[place] = found
    return [list(_by_coefficient(fit, found)) for fit, found in zip(fits, ends, strict=True)]


def is_profiled(fit: Fit) -> bool:
    """Not where the search failed, nor for a joint fit that is too large."""
    at_rest = fit.converged or any(note.code == "left_open" for note in fit.notes)
    return fit.estimator == "iterative" and at_rest and (fit.profile is not None or not fit.shared)


def _values_and_errors(fit: Fit) -> tuple[Floats, Floats]:
    errors = [math.nan if variance is None else variance.sqrt() for variance in fit.regression.variances]
    return np.array(fit.regression.values, float), np.array(errors, float)


def _by_coefficient(fit: Fit, ends: Floats) -> Iterator[Interval]:
    for parameter in fit.problem.parameters:
        pair = np.full(2, parameter.held_at) if parameter.index is None else ends[parameter.index]
        low, high = np.exp(pair) if parameter.exponentiated else pair
        yield float(low), float(high)


def _profiled(fits: Sequence[Fit], reaches: Sequence[float]) -> Floats:
    from ..fitting.nonlinear.curve import Curve
    from ..fitting.nonlinear.profile import Optimum, profile_intervals

    first, optima = fits[0].problem, []
    curve = Curve(formula_tree(first.model, len(first.x)), first.unknowns, first.model.bounds)
    for fit, reach in zip(fits, reaches, strict=True):
        problem = fit.problem
        x = {symbol: variable.values for symbol, variable in problem.variables.items() if symbol != "y"}
        optima.append(Optimum(curve, x, problem.y.values, problem.weights, *_values_and_errors(fit), reach))
    return profile_intervals(curve, optima)


class _CoefficientParser(Parser):
    def leaf(self, token: Token) -> Node:
        return Name(token.text[1:-1] if token.kind == "column" else token.text)


def expression(formula: str) -> Node:
    source = re.sub(r"\b(\d+)π", r"\1*π", source_of(formula))  # as every textbook writes 4π²
    return _CoefficientParser(source.removeprefix("=")).formula()


@np.errstate(all="ignore")
def propagated(fit: Fit, tree: Node, name: Message | str, confidence: float) -> Estimate:
    values, used = coefficient_values(fit), names(tree)
    value = float(evaluate(tree, values))
    gradient = np.array([evaluate(derivative(tree, place), values) for place in used])
    loadings = gradient @ fit.error_factor[[int(place) for place in used]]
    error = float(np.hypot.reduce(loadings)) if math.isfinite(value) else math.nan
    half = fit.critical_value(confidence) * error
    return Estimate(name, value, error, (value - half, value + half))


def coefficient_values(fit: Fit) -> Mapping[str, float]:
    return {str(place): math.nan if value is None else value for place, value in enumerate(fit.coefficients)}
