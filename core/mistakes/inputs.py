"""Ways in which a sheet comes to fit other data, or another model. Each yields the resulting sheets."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from ..base.arrays import Floats, Integers, Mask
from ..base.display import CALENDAR_KINDS
from ..problem.centres import direct_formula
from ..problem.data import Variable
from ..problem.model import POLYNOMIALS, Model, model_name
from ..problem.posing import Problem
from .claims import Claim
from .sheet import Sheet

Change = Callable[[Sheet], Iterator[Sheet]]


def changes_for(problem: Problem, claim: Claim) -> list[Change]:
    """In the order in which two of them can be applied: rows first, then columns, then the model."""
    return [
        _settings,
        _hidden_rows,
        _blanks_as_zeros,
        _empty_rows_as_zeros,
        partial(_totals, problem),
        _swapped,
        _line_chart,
        _forced_to_zero,
        partial(_other_types, problem, claim),
        _logarithms,
        _non_negative_formula,
        _one_column,
    ]


def as_type(sheet: Sheet, name: str) -> Sheet:
    """With another trendline type."""
    retyped = replace(sheet, model=Model(name, weight_rule=sheet.model.weight_rule))
    if retyped.model.logarithmic and sheet.model.formula is not None:
        return retyped.because("mistakes.trendline_on_logarithms", theirs=model_name(name))
    return retyped.because("mistakes.other_type", theirs=model_name(name), ours=model_name(sheet.model.name))


def as_in_excel(sheet: Sheet) -> Sheet:
    """Without the choices made in sixfit, which the user's sheet may not share."""
    return _with_intercept(_unweighted(_with_rows_back(sheet)))


def _settings(sheet: Sheet) -> Iterator[Sheet]:
    singly = [
        undone
        for undo in (_with_rows_back, _unweighted, _with_intercept)
        if (undone := undo(sheet)) is not sheet
    ]
    yield from singly
    if len(singly) > 1:
        yield as_in_excel(sheet)


def _with_rows_back(sheet: Sheet) -> Sheet:
    if not sheet.omitted.any():
        return sheet
    rows = sheet.rows[sheet.omitted].tolist()
    return replace(sheet, omitted=np.zeros_like(sheet.omitted)).because("mistakes.rows_kept", rows=rows)


def _unweighted(sheet: Sheet) -> Sheet:
    if sheet.weights is None and sheet.model.weight_rule is None:
        return sheet
    return replace(sheet, weights=None, model=replace(sheet.model, weight_rule=None)).because(
        "mistakes.unweighted"
    )


def _with_intercept(sheet: Sheet) -> Sheet:
    if sheet.model.intercept and sheet.model.intercept_at is None:
        return sheet
    model = replace(sheet.model, intercept=True, intercept_at=None)
    return replace(sheet, model=model).because("mistakes.free_intercept")


def _hidden_rows(sheet: Sheet) -> Iterator[Sheet]:
    if (sheet.hidden & ~sheet.omitted).any():
        rows = sheet.rows[sheet.hidden].tolist()
        yield replace(sheet, omitted=sheet.omitted | sheet.hidden).because("mistakes.hidden_rows", rows=rows)


def _blanks_as_zeros(sheet: Sheet) -> Iterator[Sheet]:
    """In every column, in y alone or in x alone; and text too, which a chart plots as zero."""
    variables = (*sheet.x, sheet.y)
    gaps = [np.isnan(variable.values) for variable in variables]
    if not any(gap.any() for gap in gaps):
        return
    blanks, nothing = [variable.blank for variable in variables], np.zeros_like(sheet.omitted)
    seen = {nothing.tobytes()}
    for zeroed in (blanks, [*[nothing] * len(sheet.x), blanks[-1]], [*blanks[:-1], nothing], gaps):
        touched = np.logical_or.reduce(zeroed)
        if touched.tobytes() not in seen:
            seen.add(touched.tobytes())
            *x, y = map(_zeroed, variables, zeroed)
            key = "mistakes.text_as_zeros" if zeroed is gaps else "mistakes.blanks_as_zeros"
            yield replace(sheet, x=tuple(x), y=y).because(key, rows=sheet.rows[touched].tolist())


def _empty_rows_as_zeros(sheet: Sheet) -> Iterator[Sheet]:
    """The reader passes over a wholly empty row, which shows only as a gap in the row numbers."""
    if sheet.rows[-1] - sheet.rows[0] >= len(sheet.rows) and sheet.weights is None:
        empty = np.setdiff1d(np.arange(sheet.rows[0], sheet.rows[-1])[: 2 * len(sheet.rows)], sheet.rows)
        zeros = np.zeros((len(sheet.x) + 1, len(empty)))
        yield _with_rows(sheet, empty, zeros).because("mistakes.blanks_as_zeros", rows=empty.tolist())


def _zeroed(variable: Variable, cells: Mask) -> Variable:
    return Variable(variable.name, np.where(cells, 0.0, variable.values), variable.kind)


def _totals(problem: Problem, sheet: Sheet) -> Iterator[Sheet]:
    """The file's own total rows; without any, a row of sums such as the user's sheet may have below."""
    table, variables = problem.data.table, problem.data.variables
    if table is not None and table.set_aside:
        unknown = np.full(len(table.set_aside), np.nan)
        cells = np.array([unknown if v.column is None else table.total_values(v.column) for v in variables])
        if len(totals := np.flatnonzero(~np.isnan(cells[len(sheet.x)]))):
            rows, cells = (
                np.array([table.set_aside[index].row for index in totals.tolist()]),
                cells[:, totals],
            )
            # All of them, the grand total alone, or the subtotals alone.
            choices = [slice(None), slice(-1, None), slice(-1)] if len(rows) > 1 else [slice(None)]
            for taken in choices:
                more = _with_rows(sheet, rows[taken], cells[:, taken])
                yield more.because("mistakes.total_rows", rows=rows[taken].tolist())
            return
    with np.errstate(over="ignore"):
        sums = np.array([[np.nan if v.kind in CALENDAR_KINDS else np.nansum(v.values)] for v in variables])
    yield _with_rows(sheet, sheet.rows[-1:] + 1, sums).because("mistakes.row_of_sums")


def _with_rows(sheet: Sheet, rows: Integers, cells: Floats) -> Sheet:
    at = sheet.rows.searchsorted(rows)
    variables = (*sheet.x, sheet.y, *([sheet.weights] if sheet.weights else []))
    longer = [
        Variable(v.name, np.insert(v.values, at, new), v.kind)
        for v, new in zip(variables, cells, strict=False)
    ]
    return replace(
        sheet,
        x=tuple(longer[: len(sheet.x)]),
        y=longer[len(sheet.x)],
        weights=sheet.weights and longer[-1],
        rows=np.insert(sheet.rows, at, rows),
        omitted=np.insert(sheet.omitted, at, False),
        hidden=np.insert(sheet.hidden, at, False),
    )


def _swapped(sheet: Sheet) -> Iterator[Sheet]:
    if len(sheet.x) == 1:
        yield replace(sheet, x=(sheet.y,), y=sheet.x[0]).because(
            "mistakes.swapped", x=sheet.x[0].name, y=sheet.y.name
        )


def _line_chart(sheet: Sheet) -> Iterator[Sheet]:
    """A row with a gap keeps its place on the chart, but a hidden one does not."""
    if len(sheet.x) > 1:
        return
    x, hidden = sheet.x[0], sheet.hidden & sheet.has("mistakes.hidden_rows")
    numberings = [np.cumsum(~hidden, dtype=np.float64)]
    if (sheet.omitted & ~hidden).any():  # left out in sixfit, it may have been deleted from the sheet
        numberings.append(np.cumsum(~sheet.omitted, dtype=np.float64))
    if sheet.rows[-1] - sheet.rows[0] >= len(sheet.rows):  # empty rows take up places too
        numberings.append(sheet.rows - sheet.rows[0] + 1.0 - np.cumsum(hidden))
    for numbers in numberings:
        if not np.array_equal(numbers, x.values):
            yield replace(sheet, x=(Variable(x.name, numbers),)).because("mistakes.line_chart", x=x.name)


def _forced_to_zero(sheet: Sheet) -> Iterator[Sheet]:
    model = sheet.model
    if model.formula is None and model.intercept and not sheet.has("mistakes.free_intercept"):
        forced = replace(sheet, model=replace(model, intercept=False, intercept_at=None))
        yield forced.because("mistakes.forced_to_one" if model.logarithmic else "mistakes.forced_to_zero")


def _other_types(problem: Problem, claim: Claim, sheet: Sheet) -> Iterator[Sheet]:
    """Bare numbers do not say which curve they belong to."""
    forced = sheet.has("mistakes.forced_to_zero") or sheet.has("mistakes.forced_to_one")
    if claim.model is not None or len(sheet.x) > 1 or forced:
        return
    model, order = sheet.model, len(claim.numbers) - 1
    names = ["linear", "exp", "log", "power"] if order <= 1 else POLYNOMIALS.keys() & {f"poly{order}"}
    yield from (as_type(sheet, name) for name in names if name != model.name)
    if model.logarithmic and model.intercept and model.intercept_at is None:
        formula = direct_formula(problem.model, problem.x[0])
        if formula in ("a*EXP(b*x)", "a*x^b"):
            direct = replace(sheet, model=Model(formula, weight_rule=model.weight_rule))
            yield direct.because("mistakes.on_y_itself", formula=formula)


def _logarithms(sheet: Sheet) -> Iterator[Sheet]:
    if sheet.model.family not in ("linear", "polynomial") or np.nanmin(sheet.y.values) <= 0:
        return
    for name, function in (("LN", np.log), ("LOG", np.log10)):
        logged = replace(sheet, y=Variable(sheet.y.name, function(sheet.y.values)))
        yield logged.because("mistakes.logarithms", function=name)
        if len(sheet.x) == 1 and sheet.model.order == 1 and np.nanmin(sheet.x[0].values) > 0:
            both = replace(logged, x=(Variable(sheet.x[0].name, function(sheet.x[0].values)),))
            yield both.because("mistakes.both_logarithms", function=name)


def _non_negative_formula(sheet: Sheet) -> Iterator[Sheet]:
    model = sheet.model
    negative = [name for name, value in model.start.items() if value < 0 and name not in model.bounds]
    if negative:
        bounds = dict.fromkeys(model.free_parameters, (0.0, np.inf)) | dict(model.bounds)
        start = {name: value for name, value in model.start.items() if name not in negative}
        bounded = replace(sheet, model=replace(model, bounds=bounds, start=start))
        yield bounded.because("mistakes.non_negative")


def _one_column(sheet: Sheet) -> Iterator[Sheet]:
    if len(sheet.x) > 1 and sheet.model.formula is None:
        for x in sheet.x:
            yield replace(sheet, x=(x,)).because("mistakes.one_column", x=x.name)
