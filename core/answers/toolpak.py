"""The regression report, laid out as Excel's Analysis ToolPak lays it out."""

import math
from decimal import Decimal, localcontext

import numpy as np

from ..base.display import rounded
from ..base.distributions import checked_level, f_p_value, t_p_value
from ..base.messages import Message
from ..base.tabular import Cell, Tabular
from ..fitting.fit import Fit
from ..fitting.notes import r_squared_remark
from ..fitting.wide import WIDE, real

_UNDEFINED = Decimal("NaN")


def toolpak_report(fit: Fit, confidence: float = 0.95) -> list[Tabular]:
    """Regression statistics, ANOVA and coefficients, on the scale that was fitted. Undefined is NaN."""
    checked_level(confidence)
    with localcontext(WIDE):
        sse = Decimal() if fit.perfect else fit.regression.sse
        variance = sse / fit.df if fit.df else _UNDEFINED
        return [_summary(fit, variance), _anova(fit, sse, variance), _coefficients(fit, variance, confidence)]


def toolpak_remarks(fit: Fit) -> list[Message]:
    """Where this report and Excel's own would differ."""
    remarks = [r_squared_remark(fit)]
    if fit.estimator == "iterative":
        remarks.append(Message("toolpak.approximate"))
    elif fit.redundant:
        remarks.append(Message("toolpak.redundant"))
    if fit.problem.model.sigma:
        remarks.append(Message("lab.unscaled"))
    if fit.perfect or not fit.df:
        remarks.append(Message("fit.perfect" if fit.df else "fit.no_degrees_of_freedom", count=fit.n))
    return [remark for remark in remarks if remark is not None]


@np.errstate(all="ignore")
def residual_output(fit: Fit, at_most: int | None = None) -> Tabular:
    problem, shown = fit.problem, slice(at_most)
    residuals = fit.residuals[shown]
    # The ToolPak divides by the residuals' own standard deviation, with no allowance for leverage.
    deviation = (fit.residual_sd or math.nan) * math.sqrt(fit.df / (fit.n - 1))
    standard = residuals * (1.0 if problem.weights is None else np.sqrt(problem.weights[shown])) / deviation
    y = f"ln({problem.y.name})" if fit.curve.logarithmic else problem.y.name
    header = (Message("toolpak.observation"), Message("tables.row"), Message("toolpak.predicted", y=y))
    columns = (np.arange(1, len(residuals) + 1), problem.rows[shown], fit.fitted[shown], residuals, standard)
    return Tabular(
        (*header, Message("toolpak.residuals"), Message("toolpak.standard_residuals")),
        list(zip(*(column.tolist() for column in columns), strict=True)),
        Message("toolpak.residual_output"),
        fit.n,
    )


def _total_df(fit: Fit) -> int:
    return fit.n - (fit.problem.has_constant or fit.estimator == "iterative")


def _summary(fit: Fit, variance: Decimal) -> Tabular:
    r_squared = math.nan if fit.r_squared is None else fit.r_squared
    rows: list[tuple[Cell, Cell]] = [
        (Message("toolpak.multiple_r"), math.sqrt(r_squared) if r_squared >= 0 else math.nan),
        (Message("toolpak.r_square"), r_squared),
        (Message("toolpak.adjusted"), _number(1 - variance * _total_df(fit) / fit.regression.total)),
        (Message("toolpak.standard_error"), _number(variance.sqrt())),
        (Message("toolpak.observations"), fit.n),
    ]
    return Tabular((), rows, Message("toolpak.regression_statistics"))


def _anova(fit: Fit, sse: Decimal, variance: Decimal) -> Tabular:
    total, df = fit.regression.total, _total_df(fit) - fit.df
    mean_square = (total - sse) / df
    # The F test does not hold for a formula that is nonlinear in its parameters.
    f = _number(mean_square / variance) if fit.estimator == "exact" else math.nan
    significance = f_p_value(f, df, fit.df)
    return Tabular(
        ("", *map(Message, ("toolpak.df", "toolpak.ss", "toolpak.ms", "toolpak.f", "toolpak.significance"))),
        [
            (Message("toolpak.regression"), df, _number(total - sse), _number(mean_square), f, significance),
            (Message("toolpak.residual"), fit.df, _number(sse), _number(variance), None, None),
            (Message("toolpak.total"), _total_df(fit), _number(total), None, None, None),
        ],
        Message("toolpak.anova"),
    )


def _coefficients(fit: Fit, variance: Decimal, confidence: float) -> Tabular:
    levels = list(dict.fromkeys((0.95, confidence)))
    quantiles = [Decimal(fit.critical_value(level)) for level in levels]
    if fit.problem.model.sigma:
        variance = Decimal(1)
    rows = []
    for parameter in fit.problem.parameters:
        if parameter.index is None:
            continue
        value, unit_variance = (
            fit.regression.values[parameter.index],
            fit.regression.variances[parameter.index],
        )
        error = _UNDEFINED if unit_variance is None else (variance * unit_variance).sqrt()
        t = _number(value / error)
        ends = [_number(value + side * quantile * error) for quantile in quantiles for side in (-1, 1)]
        name: Cell = f"ln {parameter.name}" if parameter.exponentiated else parameter.name
        if parameter.index == 0 and fit.problem.has_constant and parameter.name == "intercept":
            name = Message("toolpak.intercept")
        rows.append((name, _number(value), _number(error), t, t_p_value(t, fit.error_df), *ends))
    keys = ("toolpak.coefficients", "toolpak.standard_error", "toolpak.t", "toolpak.p")
    bounds = [
        Message(key, percent=rounded(100 * level, 8))
        for level in levels
        for key in ("toolpak.lower", "toolpak.upper")
    ]
    return Tabular(("", *map(Message, keys), *bounds), rows)


def _number(value: Decimal) -> float:
    number = real(value) if value.is_finite() else None
    return math.nan if number is None else number
