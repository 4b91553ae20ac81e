"""Each method's count of correct digits against the fit."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal, localcontext
from typing import Literal

import numpy as np

from ..base.arrays import Floats, evenly_spaced
from ..base.messages import Language, Message
from ..excel.labels import Label
from ..fitting.curve import values_at
from ..fitting.fit import Fit, Numbers
from ..fitting.statistics import reported
from ..fitting.wide import WIDE, sum_of_squares
from ..formula import substitute
from ..problem.model import formula_tree
from ..problem.posing import Problem
from . import Declined, Estimate, Outcome
from .quasi_newton import Run

AGREEMENT = 8  # correct digits from which a method counts as agreeing
MOST_DIGITS = 15.0
_Y_ROUNDING = Decimal(2) ** -52


@dataclass(frozen=True)
class MethodResult:
    status: Literal["ok", "not_applicable", "failed"]
    reason: Message | None = None
    estimate: Estimate | None = None
    coefficients: Numbers | None = None  # in the order of `Fit.terms`
    digits: float | None = None
    digits_each: tuple[float, ...] = ()  # for each coefficient
    by_fitted_values: bool = False  # the coefficients cannot be compared one by one
    label_digits: float | None = None
    label_miss: float | None = None  # how far y from the retyped label lies from the fit, at worst

    @property
    def label(self) -> Label | None:
        return self.estimate.label if self.estimate else None

    @property
    def run(self) -> Run | None:
        return self.estimate.run if self.estimate else None

    @property
    def agrees(self) -> bool:
        return self.digits is not None and self.digits >= AGREEMENT

    def to_dict(self, language: Language = "en") -> dict[str, object]:
        if self.reason is not None:
            return {"status": self.status, "reason": self.reason.text(language)}
        result: dict[str, object] = {"status": self.status}
        result |= {"coefficients": list(self.coefficients or ()), "digits": self.digits}
        if self.label is not None:
            miss = self.label_miss if math.isfinite(self.label_miss or 0) else None
            result |= {"label": self.label.text, "label_digits": self.label_digits, "label_miss": miss}
        if self.run is not None:
            result |= {"iterations": len(self.run.path) - 1, "stop": self.run.stop}
        return result


def judge(fit: Fit, outcome: Outcome) -> MethodResult:
    if isinstance(outcome, Declined):
        return MethodResult(outcome.status, outcome.reason)
    problem = fit.problem
    each = _digits_each(fit, [Decimal(value) for value in outcome.values])
    digits = min(each)
    if fit.estimator == "exact":
        by_fitted_values = outcome.dropped != fit.redundant
    else:
        # A formula can draw one curve with several sets of values, such as a width of either sign.
        by_fitted_values = digits < 1 and _fitted_digits(fit, outcome) >= 6
    label_digits = label_miss = None
    if outcome.label is not None:
        printed = _label_values(problem, outcome.label)
        label_digits, label_miss = min(_digits_each(fit, printed)), _label_miss(fit, printed)
    return MethodResult(
        "ok",
        estimate=outcome,
        coefficients=reported(problem, outcome.values),
        digits=_fitted_digits(fit, outcome) if by_fitted_values else digits,
        digits_each=tuple(MOST_DIGITS if p.index is None else each[p.index] for p in problem.parameters),
        by_fitted_values=by_fitted_values,
        label_digits=label_digits,
        label_miss=label_miss,
    )


def _digits(relative_error: Decimal) -> float:
    error = float(relative_error)
    if math.isnan(error):
        return 0.0
    # Rounded down, so that 7.96 never reads as the 8 that means agreement.
    return math.floor(10 * max(0.0, -math.log10(max(min(error, 1), 10**-MOST_DIGITS))) + 1e-9) / 10


def _digits_each(fit: Fit, values: Sequence[Decimal]) -> list[float]:
    logarithms = {parameter.index for parameter in fit.problem.parameters if parameter.exponentiated}
    digits = []
    with localcontext(WIDE):
        y_norm = fit.regression.y_squares.sqrt()
        for j, (value, true) in enumerate(zip(values, fit.regression.values, strict=True)):
            if j in logarithms:
                error = abs((value - true).exp() - 1)
            else:
                norm = _column_norm(fit, j)
                negligible = abs(true) * norm <= y_norm * _Y_ROUNDING and norm
                scale = (y_norm or Decimal(1)) / norm if negligible else abs(true) or Decimal(1)
                error = abs(value - true) / scale
            digits.append(_digits(error))
    return digits


def _column_norm(fit: Fit, index: int) -> Decimal:
    if fit.estimator == "exact":
        return fit.exact.gram[index][index].sqrt()
    return sum_of_squares(
        values_at(fit.curve.gradient[index], fit.problem.x_values), fit.problem.weights
    ).sqrt()


def _fitted_digits(fit: Fit, estimate: Estimate) -> float:
    problem = fit.problem
    if fit.estimator == "iterative":
        values = dict(zip(problem.unknowns, estimate.values, strict=True))
        tree = substitute(formula_tree(problem.model, len(problem.x)), values)
        squares = sum_of_squares(values_at(tree, problem.x_values) - fit.fitted, problem.weights)
    else:
        with localcontext(fit.exact.context):
            gaps = np.array([Decimal(value) for value in estimate.values]) - np.array(fit.exact.coefficients)
            squares = abs(gaps @ np.array(fit.exact.gram) @ gaps)
    with localcontext(WIDE):
        return _digits((squares / (fit.regression.y_squares or 1)).sqrt())


def _label_values(problem: Problem, label: Label) -> list[Decimal]:
    constant = label.constant.ln(WIDE) if problem.model.logarithmic else label.constant
    return [constant, *label.slopes] if problem.has_constant else list(label.slopes)


@np.errstate(all="ignore")
def _label_miss(fit: Fit, printed: Sequence[Decimal]) -> float:
    problem, x = fit.problem, fit.problem.x[0]
    assert problem.design is not None
    points: list[Floats] = [np.append(x.values[evenly_spaced(problem.n, 500)], x.extent)]
    trees = (*problem.design.basis, problem.design.offset)
    retyped = np.array([*map(float, printed), 1.0]) @ np.array([values_at(tree, points) for tree in trees])
    misses = np.abs((np.exp(retyped) if problem.model.logarithmic else retyped) - fit.curve.at(points))
    return float(np.nan_to_num(misses, nan=np.inf, posinf=np.inf).max())
