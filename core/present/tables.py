"""The results as tables, each built once for the page, the report and the terminal."""

import math
from collections.abc import Sequence
from functools import reduce
from itertools import islice, starmap

import numpy as np

from ..answers.inversion import recoveries
from ..answers.questions import Answers
from ..answers.samples import Origin
from ..answers.stock import SafetyStock
from ..base.arrays import Floats
from ..base.display import Kind, rounded, shown
from ..base.messages import Message
from ..base.tabular import Cell, Tabular, Value
from ..fitting.alternatives import Alternative
from ..fitting.equation import equation, plain, term_columns
from ..fitting.fit import Fit
from ..methods.comparison import Comparison
from ..methods.referee import MethodResult
from ..methods.verdict import method_name
from ..problem.account import left_out_count, left_out_rows
from ..problem.categories import as_typed, column_names
from ..problem.model import model_name
from ..problem.posing import Problem
from .laboratory import percentage

_MOST_LISTED = 12
_UNROUNDED_DIGITS = 12  # a label has five digits, so one this close differs only by the arithmetic


def referee_name(fit: Fit) -> Message:
    if fit.estimator == "exact":
        return Message("tables.exact")
    return Message("tables.converged" if fit.converged else "tables.best_found")


def method_remarks(result: MethodResult) -> list[Message]:
    """What a method's numbers alone do not say."""
    remarks = [result.reason] if result.reason else []
    if result.by_fitted_values:
        remarks.append(Message("methods.by_fitted_values"))
    if result.label is not None and result.label_miss is not None:
        key = "methods.label_miss" if math.isfinite(result.label_miss) else "methods.label_overflows"
        key = "methods.label_exact" if (result.label_digits or 0) >= _UNROUNDED_DIGITS else key
        remarks.append(Message(key, label=plain(result.label.runs), miss=rounded(result.label_miss, 2)))
    if result.run is not None:
        stop = result.run.stop if result.agrees or result.run.stop == "limit" else "short"
        remarks.append(Message(f"methods.stop_{stop}", count=len(result.run.path) - 1))
    return remarks


def methods_table(comparison: Comparison) -> Tabular:
    fit, columns = comparison.fit, term_columns(comparison.fit)

    def numbers(values: Sequence[float | None] | None, digits: int = 15) -> list[Cell]:
        chosen = (values[index] if values else None for index, _ in columns)
        return [
            Value(math.nan if value is None else value, digits=digits) if values else None for value in chosen
        ]

    rows: list[list[Cell]] = [
        [referee_name(fit), *numbers(fit.coefficients), None],
        [Message("tables.standard_error"), *numbers(fit.standard_errors, 5), None],
    ]
    for name, result in comparison.methods.items():
        digits = Message(f"tables.{result.status}") if result.digits is None else result.digits
        rows.append([method_name(name), *numbers(result.coefficients), digits])
    return Tabular((Message("tables.method"), *(name for _, name in columns), Message("tables.digits")), rows)


def left_out_table(problem: Problem, at_most: int | None = None) -> Tabular:
    header = map(Message, ("tables.row", "tables.text", "tables.reason"))
    rows = list(islice(left_out_rows(problem), at_most))
    return Tabular(list(header), rows, Message("tables.left_out"), left_out_count(problem))


def predictions_table(fit: Fit, answers: Answers, at_most: int | None = None) -> Tabular:
    problem, found, percent = fit.problem, answers.predictions, 100 * answers.questions.confidence
    keys = ("tables.ci_low", "tables.ci_high", "tables.pi_low", "tables.pi_high")
    header: list[Cell] = [*column_names(problem.x), Message("tables.predicted", y=problem.y.name)]
    header += [Message(key, percent=percent) for key in keys]
    points = as_typed(problem.x, [values[:at_most] for values in found.x])
    columns = [[*values] if isinstance(values, list) else _values(values, x.kind) for x, values in points]
    columns += [_values(values[:at_most], problem.y.kind) for values in (found.y, *found.ci, *found.pi)]
    notes = [Message("tables.outside") if outside else None for outside in found.outside[:at_most].tolist()]
    return _answers_table("tables.predictions", header, columns, answers.prediction_origins, notes)


def inverses_table(fit: Fit, answers: Answers, at_most: int | None = None) -> Tabular:
    problem, found, percent = fit.problem, answers.inverses, 100 * answers.questions.confidence
    assert found is not None
    x, y, origins = problem.x[0], problem.y, answers.inverse_origins[:at_most]
    # Bounds on a month are days within it.
    kind: Kind = "date" if x.kind == "month" else x.kind
    low, high = (Message(key, percent=percent) for key in ("toolpak.lower", "toolpak.upper"))
    # A mean of readings at different dilutions stands for nothing.
    means = zip(origins, _values(found.y[:at_most], y.kind), strict=True)
    columns: list[tuple[Cell, Sequence[Cell]]] = [
        (y.name, [None if len(each.dilutions_counted) > 1 else mean for each, mean in means]),
        (Message("tables.readings"), found.readings[:at_most].tolist()),
    ]
    if answers.questions.diluted:
        by_factor = (dict(zip(each.dilutions, each.counted, strict=True)) for each in origins)
        factors = [_listed(list(each), "number", list(each.values())) for each in by_factor]
        columns.append((Message("lab.dilution"), factors))
    titles: list[Cell] = [x.name, low, high]
    for name, values in zip(titles, (found.x, *found.interval), strict=True):
        columns.append((name, _values(values[:at_most], kind)))
    if any(len(origin.readings) > 1 for origin in origins):
        several = [origin if len(origin.readings) > 1 else None for origin in origins]
        if x.kind == "number":  # a percentage of a date means nothing
            columns.append((Message("lab.cv"), [percentage(each.cv) if each else None for each in several]))
        readings = [_listed(each.readings, y.kind, each.counted) if each else None for each in several]
        columns.append((Message("lab.each_reading"), readings))

    def note(index: int, origin: Origin) -> Cell:
        marks = [mark for mark in origin.marks if mark != "below_range" or "below_loq" not in origin.marks]
        notes = [Message(f"lab.{mark}") for mark in marks]
        if index in found.others:
            notes.append(Message("tables.other_roots", x=[shown(root, kind) for root in found.others[index]]))
        if found.flat[index]:
            notes.append(Message("tables.unbounded"))
        return (
            reduce(lambda first, rest: Message("lab.joined", first=first, rest=rest), notes)
            if notes
            else None
        )

    header, cells = zip(*columns, strict=True)
    return _answers_table(
        "tables.inverses", header, cells, answers.inverse_origins, list(starmap(note, enumerate(origins)))
    )


def _listed(values: Sequence[float], kind: Kind, counted: Sequence[bool]) -> Cell:
    if len(values) == 1:
        return Value(values[0], kind)
    pairs = zip(values[:_MOST_LISTED], counted, strict=False)
    texts = [shown(value, kind) if counts else f"({shown(value, kind)})" for value, counts in pairs]
    return ", ".join(texts if len(values) <= _MOST_LISTED else [*texts, "…"])


def recoveries_table(fit: Fit, at_most: int | None = None) -> Tabular:
    problem, indices = fit.problem, np.arange(fit.n)[:at_most]
    if not problem.invertible:
        return Tabular((), ())
    x, y = problem.x[0], problem.y
    back, percent = recoveries(fit, indices)
    columns = [
        problem.rows[indices].tolist(),
        *(_values(variable.values[indices], variable.kind) for variable in (x, y)),
        _values(back, x.kind),
        [Value(share, digits=5) for share in percent.tolist()],
    ]
    header = (
        Message("tables.row"),
        x.name,
        y.name,
        Message("tables.back_calculated"),
        Message("tables.recovery"),
    )
    return Tabular(header, list(zip(*columns, strict=True)), Message("tables.recoveries"), fit.n)


def alternatives_table(alternatives: Sequence[Alternative]) -> Tabular:
    least = min((a.error for a in alternatives if a.error is not None), default=None)
    rows: list[tuple[Cell, ...]] = []
    for alternative in alternatives:
        name, error = model_name(alternative.model), alternative.error
        if alternative.fit is None:
            rows.append((name, alternative.reason, None, None))
        else:
            best = Message("tables.least_error") if error is not None and error == least else None
            rows.append((name, plain(equation(alternative.fit)), math.nan if error is None else error, best))
    header: list[Cell] = [*map(Message, ("tables.type", "tables.equation", "tables.error_in_y")), ""]
    return Tabular(header, rows, Message("tables.types"))


def stock_table(stock: SafetyStock) -> Tabular:
    return Tabular(
        ("", "σ", Message("tables.stock")),
        [
            (Message("tables.with_forecast"), stock.forecast_sd, stock.with_forecast),
            (Message("tables.without_forecast"), stock.plain_sd, stock.without_forecast),
            (Message("tables.saved"), None, stock.saved),
        ],
        Message("tables.stock"),
    )


def _values(values: Floats, kind: Kind) -> list[Cell]:
    return values.tolist() if kind == "number" else [Value(value, kind) for value in values.tolist()]


def _answers_table(
    title: str,
    header: Sequence[Cell],
    columns: Sequence[Sequence[Cell]],
    origins: Sequence[Origin],
    notes: Sequence[Cell],
) -> Tabular:
    """The columns for rows, names and notes appear only when some answer has one."""
    count, origins = len(origins), origins[: len(notes)]
    rows = [
        origin.rows[0] if len(origin.rows) == 1 else ", ".join(map(str, origin.rows)) for origin in origins
    ]
    before: dict[str, Sequence[Cell]] = {"tables.row": rows, "tables.sample": [o.name for o in origins]}
    named: list[tuple[Cell, Sequence[Cell]]] = [
        (Message(key), cells) for key, cells in before.items() if any(cells)
    ]
    named += zip(header, columns, strict=True)
    if any(notes):
        named.append((Message("tables.note"), notes))
    return Tabular(
        [name for name, _ in named], list(zip(*(c for _, c in named), strict=True)), Message(title), count
    )
