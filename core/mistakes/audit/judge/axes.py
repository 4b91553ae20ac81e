"""The wrong x: 1, 2, 3… where the values are others, or y in its place."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from ....base.arrays import Floats
from ....base.messages import Message
from ..book.blocks import Block, Unfollowed
from ..book.evaluation import evaluate
from ..book.places import Area
from ..book.tree import Ref, call
from ..finding import Correction, Difference, Finding, Level
from ..regression import Regression, Use
from .corrections import between, function_for, in_fitted_values, sample, with_ranges
from .surroundings import is_monotonic

_SERIALS = 10_000, 80_000  # dates from 1927 to 2119
_FIRST_YEAR = 1900
_NEW_X_AT = {"FORECAST": 0, "FORECAST.LINEAR": 0, "TREND": 2, "GROWTH": 2}


def unevenness(x: Floats) -> float:
    """The share of the steps that are unlike the usual one. Months and working days count as even."""
    if len(x) < 3:
        return 0.0
    whole = (x == np.floor(x)).all()
    if whole and ((x > 190_000) & (x < 210_000) & (x % 100 >= 1) & (x % 100 <= 12)).all():
        x = x // 100 * 12 + x % 100
    steps = np.diff(x)
    usual = np.median(steps)
    if usual == 1 and _are_dates(x):
        steps = np.where(steps <= 4, 1, steps)
    return float(np.mean(np.abs(steps - usual) > 0.15 * abs(usual)))


def _are_dates(x: Floats) -> bool:
    return bool(x.min() > _SERIALS[0] and x.max() < _SERIALS[1])


def line_chart(regression: Regression) -> Finding | None:
    chart, x, points, fit = regression.chart, regression.x, regression.points, regression.fit
    if not (chart and x and points and fit) or chart.has_x_values or x.shape != regression.y.shape:
        return None
    values = x.numbers.ravel()[points.used]
    # Numbers that repeat or turn back, such as quarters or codes, are labels.
    if np.isnan(values).any() or not is_monotonic(values) or not np.diff(values).all():
        return None
    uneven = unevenness(values)
    right = replace(regression, chart=replace(chart, has_x_values=True))
    if not right.fit or np.array_equal(values, fit.problem.x_values[0]):
        return None
    difference: Difference | None = between(fit, right.fit)
    if not (chart.shows_equation and fit.problem.is_line):
        difference = in_fitted_values(fit.curve.at(fit.problem.x_values), right.fit)
    correction = Correction(difference, function_for(right))
    if uneven:
        level: Level = "mistake" if uneven >= 0.25 and chart.shows_equation else "doubt"
        cause = Message("mistakes.line_chart", x=regression.x_names[0])
        return Finding("line_chart", level, regression, cause, correction)
    if not chart.shows_equation:
        return None
    by_period = _are_dates(values) or values[1] - values[0] == 1
    cause = Message("audit.counted", x=regression.x_names[0])
    correction = Correction(fix=correction.fix) if by_period else correction
    return Finding("line_chart", "note" if by_period else "doubt", regression, cause, correction)


def period_number(regression: Regression) -> Finding | None:
    """A forecast for period 13 of twelve months, where the known x are their dates or years."""
    points, y = regression.points, regression.y_line
    if not (points and y and regression.fit and len(points.x) == 1):
        return None
    known, count = points.x[0][points.used], len(points.y)
    if len(known) < 3 or known.min() < _FIRST_YEAR or unevenness(known) or not (np.diff(known) > 0).all():
        return None
    asked = {
        use: _numbers(blocks) for use in sample(regression.uses) if (blocks := _new_x(regression, [use]))
    }
    periods = {use: new for use, new in asked.items() if (new % 1 == 0).all() and 3 * new.max() < known.min()}
    if not any(count + 1 in new for new in periods.values()):
        return None
    position = "COLUMN" if regression.across else "ROW"
    counted = call("+", call("-", call(position, Ref.to(y)), call(position, Ref.to(y.first.area))), 1.0)
    formulas = {use.formula for use in periods}
    uses = [use for use in regression.uses if use.formula in formulas]
    cause = Message("audit.period_number", period=count + 1, x=regression.x_names[0])
    correction = with_ranges(regression, regression.uses[0].y, counted, uses, pinned=["x"])
    return Finding("period_number", "mistake", regression, cause, correction)


def swapped(regression: Regression, opposites: list[Regression]) -> Finding | None:
    """`opposites` fit the same two ranges the other way round. So does an inverse calibration, on purpose."""
    x, y = regression.x, regression.y
    uses = [use for use in regression.uses if use.call and use.call.function not in ("RSQ", "/", "MMULT")]
    if not (uses and x and regression.x_lines and x.shape == y.shape and regression.points):
        return None
    known_x, known_y = (
        values[regression.points.used] for values in (regression.points.x[0], regression.points.y)
    )
    if len(known_x) < 3:
        return None
    shown = next((other for other in opposites if other.kind != "function"), None)
    level: Level | None = None
    if new := _new_x(regression, regression.uses):
        if _belong_to_y(regression, new, known_x, known_y, charted=shown is not None):
            level = "mistake"
    elif shown and _is_time(known_y) and not _is_time(known_x):
        level = "doubt"
    if level is None:
        return None
    use = regression.uses[0]
    cause = Message("mistakes.swapped", x=regression.y_name, y=regression.x_names[0])
    return Finding("swapped", level, regression, cause, with_ranges(regression, use.x, use.y, uses))


def _is_time(values: Floats) -> bool:
    """Periods 1, 2, 3…, years or dates."""
    steps = np.diff(values)
    return bool((steps == 1).all() or ((steps > 0).all() and _are_dates(values) and not unevenness(values)))


def _new_x(regression: Regression, uses: list[Use]) -> list[Block]:
    blocks = []
    for use in uses:
        if use.call and (at := _NEW_X_AT.get(use.call.function)) is not None and at < len(use.call.arguments):
            with suppress(Unfollowed):
                blocks.append(evaluate(regression.book, use.call.arguments[at], use.place))
    return [block for block in blocks if not np.isnan(block.numbers).all()]


def _numbers(blocks: list[Block]) -> Floats:
    return np.concatenate([block.numbers[~np.isnan(block.numbers)] for block in blocks])


def _belong_to_y(regression: Regression, new: list[Block], x: Floats, y: Floats, *, charted: bool) -> bool:
    """Whether the values to predict for are of the kind that the formula has for y."""
    values = _numbers(new)
    areas = [block.area for block in new if block.area and not block.computed]

    def stand_in(column: Area | None) -> bool:
        across = regression.across
        return bool(column and areas and all(area.track(across) == column.track(across) for area in areas))

    def distance(known: Floats) -> Floats:
        """In widths of the known values."""
        beyond = np.maximum(known.min() - values, values - known.max()).clip(0)
        return np.asarray(beyond / (np.ptp(known) or np.inf))

    if stand_in(regression.x_lines):
        return False
    # 0 is asked for to find where the line crosses the axis.
    if values.all() and (distance(x) > 3).all() and (distance(y) <= 1).all():
        return True
    steps = np.diff(np.append(y, values))
    goes_on = (steps > 0).all() and steps[len(y) - 1 :].max() <= 2 * steps[: len(y) - 1].max()
    whole = [bool((each == np.floor(each)).all()) for each in (values, y, x)]
    if stand_in(regression.y_line):
        return bool(goes_on or np.isin(values, y).all())
    return bool(goes_on and charted and whole == [True, True, False])
