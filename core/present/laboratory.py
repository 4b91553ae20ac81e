"""Tables for a laboratory's report: parameters, derived results, and the figures of a calibration."""

import math
from collections.abc import Sequence

from ..answers.estimates import Estimate, is_profiled
from ..answers.limits import DETECTION, QUANTITATION
from ..answers.questions import Answers
from ..answers.validation import MOST_STANDARDS, Level, Validation
from ..base.messages import Message
from ..base.tabular import Cell, Tabular, Value, text_of
from ..fitting.fit import Fit

_SIGNIFICANT = 0.05


def estimates_table(estimates: Sequence[Estimate], confidence: float, title: str | None) -> Tabular:
    """Rounded to two digits of the standard error. Copying gives every digit."""
    rows: list[list[Cell]] = []
    for estimate in estimates:
        error, (low, high) = estimate.standard_error, estimate.interval
        if math.isnan(error) and (math.isinf(low) or math.isinf(high)):
            cells: list[Cell] = [Message("lab.not_determined"), None]
        elif low == high and not error > 0:
            cells = [estimate.value, None if math.isnan(error) else 0.0]
        else:
            cells = [Value(estimate.value, error=error), Value(error, error=error)]
        ends = (
            Message("lab.open") if math.isinf(end) else Value(end, error=_of_end(end, error))
            for end in (low, high)
        )
        rows.append([estimate.name, *cells, *ends])
    bounds = (Message(key, percent=100 * confidence) for key in ("toolpak.lower", "toolpak.upper"))
    header: list[Cell] = ["", Message("lab.value"), Message("lab.error"), *bounds]
    return Tabular(header, rows, Message(title) if title else None)


def brief_table(estimates: Sequence[Estimate], confidence: float) -> Tabular:
    """The same, narrow enough to stand beside a chart."""
    rows: list[list[Cell]] = []
    for name, value, error, low, high in estimates_table(estimates, confidence, None).rows:
        value, error, low, high = (
            cell if isinstance(cell, Message) else text_of(cell, "en") for cell in (value, error, low, high)
        )
        interval = (
            None if low == high and isinstance(low, str) else Message("lab.from_to", low=low, high=high)
        )
        rows.append([name, Message("lab.plus_minus", value=value, error=error) if error else value, interval])
    return Tabular(
        [
            Message("lab.parameters"),
            Message("lab.value_and_error"),
            Message("lab.interval", percent=100 * confidence),
        ],
        rows,
    )


def _of_end(end: float, error: float) -> float:
    """A lopsided interval may end far nearer to 0 than the error is large, and keeps two digits there."""
    return min(error, abs(end)) if error > 0 else abs(end) / 10 if math.isnan(error) else error


def interval_note(fit: Fit) -> Message:
    return Message("lab.profile" if is_profiled(fit) else "lab.symmetric")


def derived_note(formulas: Sequence[tuple[str, str]]) -> Message:
    listed = [formula if name == formula else f"{name} = {formula}" for name, formula in formulas]
    return Message("lab.propagation", formulas="; ".join(listed))


def sample_notes(answers: Answers) -> list[Message]:
    notes = [Message("lab.named_by", column=answers.sample_column)] if answers.sample_column else []
    if answers.questions.diluted:
        notes.append(Message("lab.diluted"))
    elif any(len(origin.readings) > 1 for origin in answers.inverse_origins):
        notes.append(Message("lab.averaged"))
    return [*notes, Message("use.inverse_method", count=answers.questions.readings)]


def limits_parts(fit: Fit, validation: Validation) -> list[Tabular | Message]:
    limits, lack, x = validation.limits, validation.lack_of_fit, fit.problem.x[0]
    source = Message(f"lab.sigma_{limits.source}")
    rows: list[list[Cell]] = [
        [Message("lab.lod"), Value(limits.lod, digits=3), x.name],
        [Message("lab.loq"), Value(limits.loq, digits=3), x.name],
        [Message("lab.sigma", source=source), Value(limits.sigma, digits=3), fit.problem.y.name],
    ]
    how = "lab.limits_of_line" if fit.problem.is_line else "lab.limits_of_curve"
    parts: list[Tabular | Message] = [
        Tabular((), rows, Message("lab.limits")),
        Message(how, detection=DETECTION, quantitation=QUANTITATION),
    ]
    if lack is None:
        return [*parts, Message("lab.no_lack_of_fit")]
    key = "lab.lack_of_fit" if lack.p < _SIGNIFICANT else "lab.fits_the_levels"
    return [
        *parts,
        Message(key, f=float(f"{lack.f:.3g}"), df=lack.df[0], pure_df=lack.df[1], p=float(f"{lack.p:.2g}")),
    ]


def levels_table(
    fit: Fit, levels: Sequence[Level], tolerance: float, title: str, at_most: int | None
) -> Tabular:
    x = fit.problem.x[0]
    verdicts = {True: Message("lab.within"), False: Message("lab.beyond"), None: None}
    rows: list[list[Cell]] = [
        [
            Value(level.x, x.kind),
            len(level.indices),
            Value(level.mean, x.kind, 5),
            percentage(level.rsd),
            percentage(level.recovery),
            verdicts[level.within(tolerance)],
        ]
        for level in levels[:at_most]
    ]
    keys = ("tables.readings", "lab.mean_found", "lab.rsd", "tables.recovery")
    header: list[Cell] = [x.name, *map(Message, keys), Message("lab.against", tolerance=tolerance)]
    return Tabular(header, rows, Message(title), len(levels))


def validation_parts(
    fit: Fit, validation: Validation, tolerance: float, at_most: int | None
) -> list[Tabular | Message]:
    parts = limits_parts(fit, validation)
    if not validation.levels:
        return [*parts, Message("lab.too_many_standards", limit=MOST_STANDARDS)]
    levels = levels_table(fit, validation.levels, tolerance, "lab.levels", at_most)
    return [*parts, levels, Message("lab.no_compliance"), weightings_table(fit, validation)]


def weightings_table(fit: Fit, validation: Validation) -> Tabular:
    problem = fit.problem
    rows: list[list[Cell]] = []
    for each in validation.weightings:
        in_use = each.rule == problem.model.weight_rule and problem.weight_column is None
        name = each.rule.replace("^2", "²") if each.rule else Message("lab.no_weights")
        rows.append(
            [name, percentage(each.error), each.reason or (Message("lab.in_use") if in_use else None)]
        )
    header = [*map(Message, ("lab.weights", "lab.summed_error", "tables.note"))]
    return Tabular(header, rows, Message("lab.weightings"))


def percentage(value: float) -> Value:
    return Value(value, error=1.0)
