"""From the tests to sentences. Each cause is tested with the others' remedies applied, and named once."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ...base.arrays import Floats, Integers
from ...base.display import rounded
from ...base.messages import Message
from ...base.notices import Cure, Notice
from ...fitting.fit import Fit
from ...formula import PRESETS
from .influence import studentised
from .outliers import apart_from_neighbours, deciding_row, outlier_limit, outliers_in, slope_without
from .patterns import FEWEST_DF, LEVEL, Bend, Fan, axis_of, bend_in, fan_in, levels_off, serial_correlation_in
from .proportional import proportional_fan
from .sample import Sample, sample_of

HIGH_INFLATION = 10.0
_LEFT_BY_PLAIN_BEND = 0.15
_PRECISE_ENOUGH = 0.1  # a standard error this share of its coefficient
_FIT_SIGMOID = Cure("diagnostics.fit_sigmoid", model=PRESETS["four_parameter_logistic"])
_RULES_TO_TRY = {"diagnostics.try_x_weights": ("1/x", "1/x^2"), "diagnostics.try_y_weights": ("1/y", "1/y^2")}


@dataclass(frozen=True)
class _Patterns:
    bend: Bend | None = None
    fan: Fan | None = None
    correlation: float | None = None


def findings_of(
    fit: Fit, leverage: Floats, standard: Floats, inflation: Mapping[int, float]
) -> tuple[Message, ...]:
    sample = sample_of(fit)
    outliers = outliers_in(fit, standard, sample)
    deciding = deciding_row(fit, leverage, standard, outliers)
    rest = sample.only(np.isin(sample.indices, outliers, invert=True)) if len(outliers) else sample
    apart = apart_from_neighbours(fit, axis_of(fit), outliers, rest)
    # Outliers that are like their neighbours are themselves a sign of uneven scatter.
    found = _patterns(fit, rest, 10 * LEVEL if len(outliers) > len(apart) == 0 else LEVEL)
    excused = rest.extended(found.bend.directions) if found.bend else rest
    if not (found.fan or found.correlation) and (
        fan := proportional_fan(fit, sample, excused, outlier_limit(fit.n, fit.df, LEVEL))
    ):
        return tuple(filter(None, [_fan(fit, fan), _collinear(fit, inflation)]))
    if levels_off(rest, fit, found.bend):
        advice = Message("diagnostics.try_sigmoid")
        return (Notice("diagnostics.curvature", _FIT_SIGMOID, axis=_axis_name(fit), cure=advice),)
    if found.bend and len(fit.problem.x) > 1:
        bent_axis = (*fit.problem.x_values, fit.fitted)[found.bend.place]
        apart = apart_from_neighbours(fit, bent_axis, outliers, rest)
    if found.bend or found.fan:
        outliers = apart
        deciding = deciding_row(fit, leverage, standard, outliers)
    findings = [
        None if deciding is None else _deciding(fit, deciding, leverage, standard),
        _outliers(fit, outliers[outliers != deciding], leverage, standard),
        _bend(fit, found.bend) if found.bend else None,
        _fan(fit, found.fan) if found.fan else None,
        None if found.correlation is None else Message("diagnostics.serial", r=rounded(found.correlation, 2)),
        _collinear(fit, inflation),
    ]
    return tuple(filter(None, findings))


def is_plateau(finding: Message) -> bool:
    return _FIT_SIGMOID in Notice.of(finding).cures


def readable(fit: Fit, scaled: Floats, leverage: Floats) -> bool:
    """Not so when the residuals are too few, or so small that float64's rounding shapes them."""
    enough = fit.df >= FEWEST_DF and fit.converged and fit.regression.rank > 0
    squares = np.einsum("i,i", scaled, scaled)  # BLAS would start threads, which then spin
    return enough and math.isclose(squares, fit.df, rel_tol=0.01) and math.isfinite(leverage.sum())


def _patterns(fit: Fit, sample: Sample, fan_level: float) -> _Patterns:
    if sample.sse < 1e-12:  # but for the outliers, the fit is perfect
        return _Patterns()
    bend = bend_in(sample, fit)
    straight = sample.extended(bend.directions) if bend else sample
    # Neither uneven nor correlated noise is likely to mimic a bend that leaves so little.
    if bend and straight.sse < _LEFT_BY_PLAIN_BEND * sample.sse:
        return _Patterns(bend)
    if fan := fan_in(straight, fit):
        sample, straight = sample.evened(fan.scatter), straight.evened(fan.scatter)
    correlation = None if _sorted_by_y_alone(fit, sample) else serial_correlation_in(straight)
    if bend and (fan or correlation):
        bend = bend_in(sample, fit, correlation or 0.0)
    # A wrong curve distorts the other two, so they wait until it is put right.
    return (
        _Patterns(bend)
        if bend
        else _Patterns(None, fan if fan and fan.p_value < fan_level else None, correlation)
    )


def _sorted_by_y_alone(fit: Fit, sample: Sample) -> bool:
    """Sorting by y puts like residuals together, and says nothing about the order of measurement."""

    def is_sorted(values: Floats) -> bool:
        part = values[sample.indices]
        return bool((part[1:] >= part[:-1]).all() or (part[1:] <= part[:-1]).all())

    return is_sorted(fit.problem.y.values) and not any(map(is_sorted, fit.problem.x_values))


def _deciding(fit: Fit, index: int, leverage: Floats, standard: Floats) -> Message:
    key = "diagnostics.decides_slope" if fit.problem.is_line else "diagnostics.decides_fit"
    row, effect = int(fit.problem.rows[index]), _effect(fit, index, leverage, standard)
    if (table := fit.problem.data.table) and row in table.total_like:
        cure = Cure(Message("reading.exclude", rows=[row]), exclude=frozenset([row]))
        return Notice("reading.total_decides", cure, rows=[row], effect=effect)
    return Message(key, rows=[row], effect=effect)


def _effect(fit: Fit, index: int, leverage: Floats, standard: Floats) -> Message | str:
    if not fit.problem.is_line:
        return ""
    if math.isnan(standard[index]):
        return Message("diagnostics.no_slope_without")
    slope, without = rounded(fit.coefficients[-1], 3), slope_without(fit, index, float(leverage[index]))
    # A slope that is 0 without the row comes out as rounding.
    other = rounded(without if abs(without) > 1e-9 * abs(fit.coefficients[-1] or 0) else 0.0, 3)
    return Message("diagnostics.slope_without", slope=slope, without=other) if other != slope else ""


def _outliers(fit: Fit, indices: Integers, leverage: Floats, standard: Floats) -> Message | None:
    if not len(indices):
        return None
    rows = fit.problem.rows[indices].tolist()
    if len(rows) > 1:
        return Message("diagnostics.outliers", rows=rows)
    index = int(indices[0])
    t = float(studentised(standard[indices], fit.df)[0])
    side = Message("diagnostics.above" if t > 0 else "diagnostics.below")
    return Message(
        "diagnostics.outlier", rows=rows, side=side, effect=_effect(fit, index, leverage, standard)
    )


def _bend(fit: Fit, bend: Bend) -> Message:
    problem = fit.problem
    if len(problem.x) > 1:
        if bend.place == len(problem.x):
            return Message(
                "diagnostics.curvature", axis=_axis_name(fit), cure=Message("diagnostics.try_product")
            )
        name = problem.x[bend.place].name
        cure = Message("diagnostics.try_square", column=name)
        return Message("diagnostics.curvature", axis=Message("diagnostics.column", name=name), cure=cure)
    if problem.model.family != "formula" and not problem.has_constant and bend.place == 0:
        return Message("diagnostics.held_intercept")
    key = "diagnostics.try_formula" if problem.model.family == "formula" else "diagnostics.try_type"
    return Message("diagnostics.curvature", axis=_axis_name(fit), cure=Message(key))


def _fan(fit: Fit, fan: Fan) -> Message:
    axis, grows = axis_of(fit), fan.ratio > 1
    ends = np.array([axis.argmin(), axis.argmax()])
    low, high = fit.curve.at([x[ends] for x in fit.problem.x_values])
    with_y = (high > low) == grows and fit.problem.y.extent[0] > 0
    if fit.problem.weights is not None:
        cure = "diagnostics.try_other_weights"
    elif fit.curve.logarithmic:
        cure = "diagnostics.try_weight_column" if with_y else "diagnostics.try_y_itself"
    elif grows and len(fit.problem.x) == 1 and axis[ends[0]] > 0 and axis[ends[1]] / 2 > axis[ends[0]]:
        cure = "diagnostics.try_x_weights"
    else:
        cure = "diagnostics.try_y_weights" if with_y else "diagnostics.try_weight_column"
    key = "diagnostics.growing_spread" if grows else "diagnostics.shrinking_spread"
    cures = [Cure("cure.weights", weights=rule) for rule in _RULES_TO_TRY.get(cure, ())]
    return Notice(
        key, *cures, axis=_axis_name(fit), times=rounded(max(fan.ratio, 1 / fan.ratio), 2), cure=Message(cure)
    )


def _axis_name(fit: Fit) -> Message:
    x = fit.problem.x
    return (
        Message("diagnostics.column", name=x[0].name) if len(x) == 1 else Message("diagnostics.fitted_value")
    )


def _collinear(fit: Fit, inflation: Mapping[int, float]) -> Message | None:
    """A redundant column has its own warning, and overlap that leaves coefficients precise is harmless."""
    problem = fit.problem
    high = {j: factor for j, factor in inflation.items() if HIGH_INFLATION <= factor < math.inf}
    estimates = zip(problem.parameters, fit.coefficients, fit.standard_errors, strict=True)
    if not any(
        p.index in high and (error or 0) > _PRECISE_ENOUGH * abs(value or 0) for p, value, error in estimates
    ):
        return None
    columns = [Message("diagnostics.column", name=problem.unknowns[j]) for j in high]
    return Message("diagnostics.collinear", columns=columns, factor=rounded(max(high.values()), 2))
