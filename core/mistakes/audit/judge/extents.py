"""Ranges that do not cover the same rows, or not all of them."""

import re
from itertools import islice

import numpy as np

from ....base.arrays import Floats
from ....base.messages import Message
from ..book.evaluation import evaluate
from ..book.places import Area
from ..book.tree import Call, Node, call
from ..finding import Correction, Finding, Level
from ..regression import Regression, Use
from .corrections import in_cells, over
from .surroundings import cell_at, data_after, is_datum, is_monotonic, numbers_over

_LARGEST_SLIP = 3  # rows; ranges farther apart are taken to be laid out so
_MOST_LEFT_OUT = 0.25  # of the data; more is a choice
_MOST_SIBLINGS = 100
_MOST_DECIMALS = 6  # of a measurement
_OFF_THE_LINE = 5  # standard errors
_TRAINING = re.compile(r"train|hold.?out|validat|test|訓練|学習|検証", re.IGNORECASE)


def argument_order(regression: Regression) -> Finding | None:
    """FORECAST takes the new x first, where TREND takes it last."""
    use = regression.uses[0]
    if not (use.call and use.call.function.startswith("FORECAST") and len(use.call.arguments) == 3):
        return None
    if not (regression.y_line and regression.x) or _same_rows(regression):
        return None
    first, second, _ = use.call.arguments
    # The known x are those that the new ones stand under; failing that, the order is TREND's.
    known, new = evaluate(regression.book, first, use.place).area, regression.x.area
    x_first = known and new and known.track(regression.across) == new.track(regression.across)
    y, x = (second, first) if x_first else (first, second)
    other = regression.on(y, x)
    if not (_same_rows(other) and other.fit):
        return None

    def reordered(use: Use) -> Node:
        match use.call:
            case Call("FORECAST" | "FORECAST.LINEAR" as function, (first, second, last)):
                known = (second, first) if x_first else (first, second)
                return use.with_call(call(function, last, *known))
        return use.formula

    correction = in_cells(regression.book, regression.uses, reordered) or Correction()
    return Finding("argument_order", "mistake", regression, Message("audit.argument_order"), correction)


def offset_range(regression: Regression, first: Regression) -> Finding | None:
    """`first` heads its run. A window of y may roll on from there against a fixed x of 1, 2, 3…"""
    x, y, across, points = regression.x_lines, regression.y_line, regression.across, regression.points
    if not (x and y) or x.sheet != y.sheet or _same_rows(regression):
        return None
    along_x, along_y = x.span(across), y.span(across)
    both = range(min(along_x.start, along_y.start), max(along_x.stop, along_y.stop))
    needed = [y] if points and points.counted else [x, y]
    complete = ~np.isnan(np.hstack([numbers_over(regression, area, both) for area in needed])).any(axis=1)
    rows = (np.flatnonzero(complete) + both.start).tolist()
    level: Level | None = None
    if isinstance(regression.outcome, Message) and regression.outcome.code == "sizes_differ":
        level = "mistake"
    elif regression is not first:
        return None
    elif len(rows) > 2 and along_x.start == along_y.start:
        level = _of_unequal(regression, needed, min(along_x[-1], along_y[-1]), rows[-1])
    elif len(rows) > 2 and len(needed) > 1 and abs(along_x.start - along_y.start) <= _LARGEST_SLIP:
        level = _of_shifted(regression, x, y, both)
    if level is None:
        return None
    key = "audit.offset" if len(along_x) == len(along_y) else "audit.unequal"
    if level == "note":
        rows = [row for row in rows if row in along_x and row in along_y]
    correction = over(regression, [range(rows[0], rows[-1] + 1)], aligned=True) if rows else Correction()
    return Finding("offset_range", level, regression, Message(key, x=x.address, y=y.address), correction)


def _of_unequal(regression: Regression, needed: list[Area], end: int, last: int) -> Level | None:
    """A chart stops at the `end` of its shorter range, which matters if the data go on to a `last` row."""
    if len(needed) == 1 and needed[0].span(regression.across)[-1] > end:  # too few labels
        return None
    if last > end and all(is_datum(regression, area, end + 1, end) for area in needed):
        return "doubt"
    return "note" if len(needed) > 1 else None


def _of_shifted(regression: Regression, x: Area, y: Area, both: range) -> Level | None:
    """A column may be fitted on its own past, and two lists may each begin where they like."""
    across = regression.across

    def count(area: Area, span: range) -> int:
        return int((~np.isnan(numbers_over(regression, area, span))).all(axis=1).sum())

    if y.span(not across).start in x.span(not across):
        return None
    if all(count(area, both) == count(area, area.span(across)) == y.size for area in (x, y)):
        return None
    headed = [isinstance(regression.book.value(area.first), str) for area in (x, y)]
    tops = [isinstance(regression.book.value(cell_at(regression, area, both.start)), str) for area in (x, y)]
    return "mistake" if any(headed) and all(tops) else "doubt"


def _same_rows(regression: Regression) -> bool:
    x, y, across = regression.x_lines, regression.y_line, regression.across
    return bool(x and y and x.span(across) == y.span(across))


def short_range(regression: Regression, siblings: list[Regression]) -> Finding | None:
    """`siblings` fit the same columns, over any rows."""
    x, y, across = regression.x_lines, regression.y_line, regression.across
    if not y or regression.stale or (x and not _same_rows(regression)):
        return None
    span = y.span(across)
    others = list(islice((other for other in siblings if other.y_line != y), _MOST_SIBLINGS))
    if partner := next((other for other in others if _is_other_half(regression, other)), None):
        assert partner.y_line is not None
        cause = Message(
            "audit.halves_differ", cell=partner.place.address, own=y.address, other=partner.y_line.address
        )
        return Finding(
            "short_range", "mistake", regression, cause, over(regression, [partner.y_line.span(across)])
        )
    if others:  # several ranges on one column are groups, regions or windows
        return None
    count = min(data_after(regression, area, len(span)) for area in filter(None, (x, y)))
    if not count or count > _MOST_LEFT_OUT * (len(span) + count):
        return None
    rest = range(span.stop, span.stop + count)
    if _TRAINING.search(y.sheet + regression.place.sheet) or _is_new_group(regression, y, rest):
        return None
    if not _continue_the_fit(regression, rest):
        return None
    cause = Message("audit.short", range=y.address, cells=y.over(rest, across).address, count=count)
    return Finding(
        "short_range", "doubt", regression, cause, over(regression, [range(span.start, rest.stop)])
    )


def _is_other_half(regression: Regression, other: Regression) -> bool:
    """A lone SLOPE beside a lone INTERCEPT are one line, so the shorter has lost its last rows."""
    names = [
        {use.call.function for use in each.uses if use.call} & {"SLOPE", "INTERCEPT"}
        for each in (regression, other)
    ]
    if len(names[0]) != 1 or len(names[1]) != 1 or names[0] == names[1]:
        return False
    here, there = regression.place, other.place
    beside = here.sheet == there.sheet and abs(here.row - there.row) + abs(here.column - there.column) <= 2
    assert regression.y_line is not None
    assert other.y_line is not None
    own, longer = regression.y_line.span(regression.across), other.y_line.span(regression.across)
    within = longer.start <= own.start and own.stop <= longer.stop and 2 * len(own) > len(longer)
    return beside and within and bool(regression.fit and other.fit and regression.fit.n < other.fit.n)


def _is_new_group(regression: Regression, y: Area, rest: range) -> bool:
    """Whether a label beside the data changes just there, or a remark appears."""
    across, sheet = regression.across, regression.book.sheet(y.sheet)
    others = sheet.used.others.T if across else sheet.used.others
    numbers = sheet.used.numbers.T if across else sheet.used.numbers
    last = slice(max(y.span(across).start, rest.start - 3), rest.start + 1)
    cells = np.where(np.isnan(numbers[last]), others[last], numbers[last].astype(object))
    steady = (cells[:-1] == cells[0]).all(axis=0) & (cells[-1] != cells[0])
    return any(cell is not None for cell in cells[-1][steady])


def _continue_the_fit(regression: Regression, rest: range) -> bool:
    """Unlike a saturated end, a bend after a linear region, or another series whose x starts again."""
    fit, points, x, y = regression.fit, regression.points, regression.x_lines, regression.y_line
    if not (fit and points and y) or regression.y.computed or (regression.x and regression.x.computed):
        return False
    if points.counted or x is None:
        new_x = points.x[0][-1] + np.arange(1.0, len(rest) + 1)[:, None]
    else:
        new_x = numbers_over(regression, x, rest)
    first_x = fit.problem.x_values[0]
    if np.isnan(new_x).any() or (is_monotonic(first_x) and not is_monotonic(np.append(first_x, new_x[:, 0]))):
        return False
    with np.errstate(all="ignore"):
        observed = numbers_over(regression, y, rest)[:, 0]
        # Values with endless decimals after rounded ones are forecasts that were pasted in.
        if _are_rounded(fit.problem.y.values) and not _are_rounded(observed):
            return False
        misses = (np.log(observed) if fit.curve.logarithmic else observed) - fit.curve.mean_at(list(new_x.T))
        errors = (fit.residual_sd or 0) * np.hypot(1, fit.curve.spread(list(new_x.T)))
    return bool((np.abs(misses) <= _OFF_THE_LINE * errors + 1e-9 * np.abs(observed)).all())


def _are_rounded(values: Floats) -> bool:
    return bool(np.allclose(values, values.round(_MOST_DECIMALS), 1e-13, 0))
