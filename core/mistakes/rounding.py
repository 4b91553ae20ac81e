"""When inexact coefficients, such as a label's, begin to matter."""

from collections.abc import Sequence
from decimal import Decimal

import numpy as np

from ..base.arrays import Floats
from ..excel.labels import label_of
from ..fitting.alternatives import error_in_y
from ..fitting.fit import Fit
from ..formula import substitute
from ..problem.model import formula_tree
from .sheet import coefficients_of, unknowns_of


def printed_label(fit: Fit) -> tuple[str, list[float]]:
    """A trendline's label, and the fit's coefficients as it prints them."""
    constant, *slopes = coefficients_of(fit.problem, unknowns_of(fit)).tolist()
    label = label_of(fit.problem.model.family, Decimal(f"{constant:.15g}"), slopes)
    return label.text, [float(number) for number in (label.constant, *label.slopes)][-len(fit.terms) :]


def harmless_miss(fit: Fit) -> float:
    """A miss in y that is lost in the scatter, or in the width of a drawn line."""
    low, high = fit.problem.y.extent
    return max((error_in_y(fit) or 0) / 10, (high - low) / 1000)


@np.errstate(all="ignore")
def fitted_with(fit: Fit, coefficients: Sequence[float]) -> Floats:
    """y in each row as these coefficients give it, in place of the fit's own."""
    problem, model = fit.problem, fit.problem.model
    if model.formula is not None:
        values = dict(zip(fit.terms, coefficients, strict=True))
        return problem.values_of(substitute(formula_tree(model, len(problem.x)), values))
    assert problem.design is not None
    mean = problem.values_of(problem.design.offset)
    for parameter, value in zip(problem.parameters, coefficients, strict=True):
        if parameter.index is not None:
            unknown = np.log(value) if parameter.exponentiated else value
            mean = mean + unknown * problem.values_of(problem.design.basis[parameter.index])
    return np.exp(mean) if model.logarithmic else mean


@np.errstate(all="ignore")
def miss_with(fit: Fit, coefficients: Sequence[float]) -> float:
    """How far from the fit these coefficients lead, at the worst row."""
    misses = np.abs(fitted_with(fit, coefficients) - fit.curve.at(fit.problem.x_values))
    return float(np.nan_to_num(misses, nan=np.inf, posinf=np.inf).max())
