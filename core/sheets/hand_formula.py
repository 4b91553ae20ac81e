"""Columns of x² and xy, their means, and the slope from those; then the same as covariance / variance."""

import numpy as np

from ..base.messages import Message
from ..formula import Name
from ..formula.tree import TWO, Binary
from ..methods.hand_formula import means_of
from ..methods.referee import MethodResult
from .cells import Area, Error, Value, checked
from .sheet import Sheet


def lay_out(sheet: Sheet, result: MethodResult) -> None:
    problem = sheet.problem
    x, y = sheet.line_columns()
    weights = sheet.weights()
    xx = sheet.column(Binary("^", x, TWO), f"{sheet.letter(x)}²")
    xy = sheet.column(Binary("*", x, y), f"{sheet.letter(x)}·{sheet.letter(y)}")
    means = means_of(problem.columns[0], problem.response, problem.weights)
    *intercept, slope = sheet.reserve_answer()

    def mean(column: Name, value: float) -> Area:
        key = "sheets.mean" if weights is None else "sheets.weighted_mean"
        formula = _mean(sheet, sheet.range_of(column), weights)
        return sheet.enter(Message(key, of=sheet.letter(column)), formula, value)

    sheet.section(Message("sheets.means"), "")
    if not intercept:
        mean_xx, mean_xy = mean(xx, means.xx), mean(xy, means.xy)
        sheet.enter_answer(slope, f"{mean_xy}/{mean_xx}", _ratio(means.xy, means.xx))
        return
    mean_x, mean_y, mean_xx, mean_xy = map(mean, (x, y, xx, xy), (means.x, means.y, means.xx, means.xy))
    rate = _ratio(means.covariance, means.variance)
    sheet.enter_answer(slope, f"({mean_xy}-{mean_x}*{mean_y})/({mean_xx}-{mean_x}^2)", rate)
    constant = means.y - rate * means.x if isinstance(rate, float) else rate
    sheet.enter_answer(intercept[0], f"{mean_y}-{slope}*{mean_x}", constant)

    if weights is None:
        xs, ys = sheet.range_of(x), sheet.range_of(y)
        formulas = f"COVAR({xs},{ys})", f"VARP({xs})"
    else:
        dx, dy = (f"({sheet.range_of(column)}-{at})" for column, at in ((x, mean_x), (y, mean_y)))
        formulas = _mean(sheet, f"{dx}*{dy}", weights), _mean(sheet, f"{dx}^2", weights)
    dxs, dys = problem.columns[0] - means.x, problem.response - means.y
    covariance, variance = (float(np.average(dxs * other, weights=problem.weights)) for other in (dys, dxs))
    sheet.section(Message("sheets.equal_form"), "")
    above = sheet.line(Message("sheets.covariance"), sheet.cell(formulas[0], covariance))
    below = sheet.line(Message("sheets.variance"), sheet.cell(formulas[1], variance))
    sheet.line(Message("sheets.their_ratio"), sheet.cell(f"{above}/{below}", _ratio(covariance, variance)))
    if weights is None:
        sheet.remarks.append(Message("sheets.same_divisor"))


def _mean(sheet: Sheet, values: str, weights: Name | None) -> str:
    if weights is None:
        return f"AVERAGE({values})"
    return f"SUMPRODUCT({sheet.range_of(weights)},{values})/SUM({sheet.range_of(weights)})"


def _ratio(above: float, below: float) -> Value:
    if not np.isfinite([above, below]).all():
        return Error.NUMBER
    return checked(above / below) if below else Error.DIVISION
