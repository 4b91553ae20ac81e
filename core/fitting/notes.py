"""What to tell the user about a fit: warnings that bear on trusting it, and remarks that explain it."""

from collections.abc import Iterator
from decimal import Decimal, localcontext
from typing import Any

import numpy as np

from ..base.display import CALENDAR_KINDS, in_full, rounded, shown
from ..base.messages import Message
from ..base.notices import Cure, Notice
from ..excel.kernels import centred_sums
from ..excel.labels import label_of
from ..formula import names, to_excel
from ..problem.posing import Problem
from .equation import equation, plain
from .fit import Fit
from .wide import WIDE, real

DAYS_A_YEAR = 365.25
_NO_SUBTRACTION = Cure("verdict.do_not_subtract", subtract=())


def warnings_of(fit: Fit) -> list[Message]:
    problem, formula = fit.problem, fit.problem.model.formula
    warnings = [*problem.data.notes, *(formula.notes if formula else ()), *fit.notes]
    if fit.redundant:
        key = "fit.too_few_distinct" if problem.model.family == "polynomial" else "fit.redundant"
        warnings.append(Message(key, terms=[problem.unknowns[j] for j in fit.redundant]))
    if fit.df == 0:
        warnings.append(Message("fit.no_degrees_of_freedom", count=fit.n))
    elif fit.perfect:
        warnings.append(Message("fit.perfect" if fit.regression.y_variation else "fit.constant_y"))
    if None in fit.coefficients:
        warnings.append(
            Message("fit.multiplier_out_of_range", value=fit.regression.values[0].exp(WIDE).adjusted())
        )
    if unused := [
        name for name, amount in problem.model.subtract.items() if amount and name not in problem.subtracted
    ]:
        warnings.append(Notice("verdict.nothing_subtracted", _NO_SUBTRACTION, columns=unused))
    if problem.data.table is None and (gaps := int((~problem.used).sum()) - len(problem.left_out)) > 0:
        warnings.append(Message("fit.gaps", count=gaps))
    return warnings


def remarks_of(fit: Fit) -> list[Message]:
    remarks = [_slope_in_time(fit), r_squared_remark(fit), _centring(fit), _line_chart(fit), *_baselines(fit)]
    return [remark for remark in remarks if remark is not None]


def left_out_notices(fit: Fit, before: Fit | None) -> list[Notice]:
    """`before` is the fit with those rows, where they allow one."""
    if not (rows := sorted(fit.problem.left_out)):
        return []
    put_back = Cure("cure.put_back", exclude=frozenset())
    if before is None:
        return [Notice("fit.left_out", put_back, rows=rows)]
    equations: dict[str, Any] = {"before": plain(equation(before)), "after": plain(equation(fit))}
    equations |= {"r_squared_before": rounded(before.r_squared), "r_squared_after": rounded(fit.r_squared)}
    return [Notice("fit.before_and_after", put_back, rows=rows, **equations)]


def r_squared_remark(fit: Fit) -> Message | None:
    """Names the definition in use wherever Excel has more than one."""
    problem, regression = fit.problem, fit.regression
    if fit.r_squared is None:
        return None
    if problem.design is None:
        return Message("fit.r_squared_formula")
    with localcontext(WIDE):
        about_mean = float(1 - regression.sse / regression.y_variation)
    if names(problem.design.offset):
        known = to_excel(problem.design.offset)
        return Message("fit.r_squared_known_part", known=known, about_mean=about_mean)
    if not problem.has_constant:
        key = "fit.r_squared_uncentred_logarithms" if fit.curve.logarithmic else "fit.r_squared_uncentred"
        return Message(key, shown=fit.r_squared, about_mean=about_mean)
    if fit.curve.logarithmic:
        return Message("fit.r_squared_logarithms", on_y=_squared_correlation(fit))
    return Message("fit.r_squared_weighted") if problem.weights is not None else None


@np.errstate(all="ignore")
def _squared_correlation(fit: Fit) -> float:
    return centred_sums(fit.curve.at(fit.problem.x_values), fit.problem.y.values).correlation ** 2


def _baselines(fit: Fit) -> Iterator[Message]:
    for category in dict.fromkeys(x.category for x in fit.problem.x if x.category):
        yield Message("many.measured_from", column=category.name, first=category.levels[0])
    if seasons := fit.problem.seasons:
        yield Message("seasons.effects", first=seasons.label(seasons.levels[0]))


def _slope_in_time(fit: Fit) -> Message | None:
    problem = fit.problem
    if problem.model.family != "linear" or len(problem.x) > 1:
        return None
    if (slope := real(fit.regression.values[problem.has_constant])) is None:
        return None
    kind = problem.x[0].kind
    if kind in CALENDAR_KINDS:
        return Message(
            "fit.slope_per_day", day=slope, month=slope * DAYS_A_YEAR / 12, year=slope * DAYS_A_YEAR
        )
    if kind == "time":
        return Message("fit.slope_per_hour", hour=slope / 24, minute=slope / 1440)
    return Message("fit.slope_per_month", month=slope, year=12 * slope) if kind == "month_count" else None


def _centring(fit: Fit) -> Message | None:
    if amounts := fit.problem.subtracted:
        terms = [
            f"{name} {'−' if amount > 0 else '+'} {in_full(abs(amount))}" for name, amount in amounts.items()
        ]
        return Notice("verdict.subtracted", _NO_SUBTRACTION, level="remark", terms=terms)
    if not any(fit.centres):
        return None
    x = fit.problem.x[0]
    if x.kind in CALENDAR_KINDS and fit.problem.model.family in ("linear", "polynomial", "exp"):
        centre = fit.centres[0]
        return Message("fit.centred_on_date", serial=shown(centre, "number", 15), date=shown(centre, "date"))
    return Message("fit.centred")


def _line_chart(fit: Fit) -> Message | None:
    """Evenly spaced x, such as years, is what people put on a line chart, which then ignores it."""
    problem = fit.problem
    if problem.subtracted or not _could_be_a_line_chart(problem):
        return None
    x, (intercept, slope) = problem.x[0].values, fit.regression.values
    step = Decimal(repr(float(x[1]))) - Decimal(repr(float(x[0])))
    at_zero = intercept + slope * (Decimal(repr(float(x[0]))) - step)
    label = label_of("linear", Decimal(f"{at_zero:.15g}"), [float(slope * step)])
    return Message("fit.line_chart", label=label.text, x=problem.x[0].name)


def _could_be_a_line_chart(problem: Problem) -> bool:
    x = problem.x[0]
    if not (problem.is_line and problem.has_constant and problem.weights is None and 2 < problem.n <= 1000):
        return False
    steps = np.diff(x.values)
    numbered = x.values[0] == 1 and steps[0] == 1
    return (
        x.kind in ("number", "month_count") and not numbered and bool(np.allclose(steps, steps[0], 1e-9, 0))
    )
