"""Each coefficient's interval, and results derived from the coefficients, with their errors."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ..base.arrays import Floats, finite
from ..base.errors import InputError
from ..base.messages import Language, Message
from ..base.tabular import text_of
from ..fitting.fit import Fit
from ..formula import Name, Node, derivative, evaluate, names, substitute
from ..formula.parser import Parser, source_of
from ..formula.tokens import Token
from ..problem.model import formula_tree
from .prediction import Interval, unit_half_width

MAX_DERIVED = 50


@dataclass(frozen=True)
class Estimate:
    """What is undefined is NaN, and an open end of the interval is infinite."""

    name: Message | str
    value: float
    standard_error: float
    interval: Interval
    meaning: str = ""  # what it is the same thing as in another series, such as "top"

    def to_dict(self, language: Language = "en") -> dict[str, object]:
        return {
            "name": text_of(self.name, language),
            "value": finite(self.value),
            "standard_error": finite(self.standard_error),
            "interval": [finite(end) for end in self.interval],
        }


@np.errstate(all="ignore")
def intervals(fit: Fit, confidence: float = 0.95) -> list[Interval]:
    """One for each coefficient: the profile interval where the fit is nonlinear. An open end is infinite."""
    problem, reach = fit.problem, unit_half_width(fit, confidence)
    values = np.array(fit.regression.values, float)
    errors = np.array([math.nan if v is None else v.sqrt() for v in fit.regression.variances], float)
    ends = values[:, None] + np.multiply.outer(errors, [-reach, reach])
    if is_profiled(fit) and reach > 0:
        ends = fit.profile(reach) if fit.profile else _profiled(fit, values, errors, reach)
    elif not fit.converged:
        ends[:] = np.nan
    found = []
    for parameter in problem.parameters:
        pair = np.full(2, parameter.held_at) if parameter.index is None else ends[parameter.index]
        low, high = np.exp(pair) if parameter.exponentiated else pair
        found.append((float(low), float(high)))
    return found


def is_profiled(fit: Fit) -> bool:
    """Not where the search failed, nor for a joint fit that is too large."""
    at_rest = fit.converged or any(note.code == "left_open" for note in fit.notes)
    return fit.estimator == "iterative" and at_rest and (fit.profile is not None or not fit.shared)


def _profiled(fit: Fit, values: Floats, errors: Floats, reach: float) -> Floats:
    from ..fitting.nonlinear.profile import profile_intervals

    problem = fit.problem
    x = {symbol: variable.values for symbol, variable in problem.variables.items() if symbol != "y"}
    tree, bounds = formula_tree(problem.model, len(x)), problem.model.bounds
    return profile_intervals(
        tree, problem.unknowns, x, problem.y.values, problem.weights, bounds, values, errors, reach
    )


class _CoefficientParser(Parser):
    def leaf(self, token: Token) -> Node:
        return Name(token.text[1:-1] if token.kind == "column" else token.text)


def expression(formula: str) -> Node:
    return _CoefficientParser(source_of(formula).removeprefix("=")).formula()


def coefficient_names(fit: Fit) -> dict[str, int]:
    """What a derived result may call each coefficient, with its place in `fit.terms`."""
    problem, count = fit.problem, len(fit.terms)
    if problem.model.constant_name != "intercept":
        return {name: place for place, name in enumerate(fit.terms)}
    constant = problem.has_constant or problem.model.intercept_at is not None
    named = {"intercept": 0} if constant else {}
    slopes = range(len(named), count)
    if problem.is_line and len(slopes) == 1:
        return {"slope": count - 1} | named
    return named | {f"b{number}": place for number, place in enumerate(slopes, 1)}


def derived_tree(fit: Fit, formula: str) -> Node:
    """With each coefficient named by its place in `fit.terms`."""
    tree, known = expression(formula), coefficient_names(fit)
    by_term = {term: place for place, term in enumerate(fit.terms)}
    places = {name.casefold(): place for name, place in (by_term | known).items()}
    if unknown := [name for name in names(tree) if name.casefold() not in places]:
        raise InputError("lab.unknown_coefficient", names=unknown, known=list(known))
    if not names(tree):
        raise InputError("lab.no_coefficient", formula=formula, known=list(known))
    return substitute(tree, {name: Name(str(places[name.casefold()])) for name in names(tree)})


def derive(fit: Fit, formula: str, name: str | None = None, confidence: float = 0.95) -> Estimate:
    """A formula of the coefficients, with its standard error by the delta method, covariances included."""
    return propagated(fit, derived_tree(fit, formula), name or formula, confidence)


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
