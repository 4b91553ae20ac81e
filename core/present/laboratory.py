"""Tables for a laboratory's report: parameters, derived results, and the figures of a calibration."""

import math
from collections.abc import Sequence

from ..answers.estimates import Estimate, is_profiled
from ..answers.limits import DETECTION, QUANTITATION, Limits
from ..answers.questions import Answers
from ..answers.validation import MOST_STANDARDS, Level, Validation
from ..base.display import rounded
from ..base.messages import Message
from ..base.tabular import Cell, Tabular, Value, text_of
from ..fitting.fit import Fit

_SIGNIFICANT = 0.05
_SWAMPED = 20  # an error this many times its value rounds it to 0


def estimate_cells(estimate: Estimate) -> list[Cell]:
    """The value, its error and its interval's ends, rounded to two digits of the error."""
    error, (low, high) = estimate.standard_error, estimate.interval
    swamped = error > _SWAMPED * abs(estimate.value) and not math.isfinite(high - low)
    free = math.isinf(low) or math.isinf(high) or low < estimate.value < high  # and so not at a bound
    if swamped or (math.isnan(error) and free):
        cells: list[Cell] = [Message("lab.not_determined"), None]
    elif low == high and not error > 0:
        cells = [estimate.value, None if math.isnan(error) else 0.0]
    else:
        cells = [Value(estimate.value, error=error), Value(error, error=error)]
    ends = (
        Message("lab.open") if math.isinf(end) else Value(end, error=_of_end(end, error))
        for end in (low, high)
    )
    return [*cells, *ends]


def interval_cell(estimate: Estimate) -> Cell:
    """Both ends in one. A held parameter has none."""
    low, high = map(_as_read, estimate_cells(estimate)[2:])
    return None if low == high and isinstance(low, str) else Message("lab.from_to", low=low, high=high)


def _as_read(cell: Cell) -> Message | str:
    return cell if isinstance(cell, Message) else text_of(cell, "en")


def bound_titles(confidence: float) -> list[Message]:
    return [Message(key, percent=100 * confidence) for key in ("toolpak.lower", "toolpak.upper")]


def estimates_table(estimates: Sequence[Estimate], confidence: float, title: str | None) -> Tabular:
    rows = [[estimate.name, *estimate_cells(estimate)] for estimate in estimates]
    header: list[Cell] = ["", Message("lab.value"), Message("lab.error"), *bound_titles(confidence)]
    return Tabular(header, rows, Message(title) if title else None)


def brief_table(estimates: Sequence[Estimate], confidence: float) -> Tabular:
    """The same, narrow enough to stand beside a chart."""
    rows: list[list[Cell]] = []
    for estimate in estimates:
        value, error = map(_as_read, estimate_cells(estimate)[:2])
        both = Message("lab.plus_minus", value=value, error=error) if error else value
        rows.append([estimate.name, both, interval_cell(estimate)])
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
    if is_profiled(fit):
        return Message("lab.profile")
    return Message("lab.symmetric" if fit.converged else "lab.no_intervals")


def derived_note(formulas: Sequence[tuple[str, str]]) -> Message:
    listed = [formula if name == formula else f"{name} = {formula}" for name, formula in formulas]
    return Message("lab.propagation", formulas="; ".join(listed))


def sample_notes(answers: Answers) -> list[Message]:
    notes = [Message("lab.named_by", column=answers.sample_column)] if answers.sample_column else []
    if any(len(origin.readings) > 1 for origin in answers.inverse_origins):
        notes.append(Message("lab.averaged"))
    if answers.questions.diluted:
        notes.append(Message("lab.diluted"))
    if (limits := answers.limits) and any("below_loq" in origin.marks for origin in answers.inverse_origins):
        source, loq = Message(f"lab.sigma_{limits.source}"), rounded(limits.loq, 3)
        notes.append(Message("lab.marked_by_loq", loq=loq, quantitation=QUANTITATION, source=source))
    return [*notes, Message("use.inverse_method", count=answers.questions.readings)]


def limits_table(fit: Fit, limits: Limits) -> Tabular:
    x, source = fit.problem.x[0], Message(f"lab.sigma_{limits.source}")
    rows: list[list[Cell]] = [
        [Message("lab.lod"), Value(limits.lod, digits=3), x.name],
        [Message("lab.loq"), Value(limits.loq, digits=3), x.name],
        [Message("lab.sigma", source=source), Value(limits.sigma, digits=3), fit.problem.y.name],
    ]
    return Tabular((), rows, Message("lab.limits"))


def limits_note(fit: Fit) -> Message:
    how = "lab.limits_of_line" if fit.problem.is_line else "lab.limits_of_curve"
    return Message(how, detection=DETECTION, quantitation=QUANTITATION)


def lack_of_fit_note(validation: Validation) -> Message:
    if (lack := validation.lack_of_fit) is None:
        return Message("lab.no_lack_of_fit")
    key = "lab.lack_of_fit" if lack.p < _SIGNIFICANT else "lab.fits_the_levels"
    return Message(key, f=float(f"{lack.f:.3g}"), df=lack.df[0], pure_df=lack.df[1], p=float(f"{lack.p:.2g}"))


def levels_table(
    fit: Fit, levels: Sequence[Level], tolerance: float, title: str, at_most: int | None
) -> Tabular:
    x = fit.problem.x[0]
    verdicts = {True: Message("lab.within"), False: Message("lab.beyond"), None: None}
    rows: list[list[Cell]] = [
        [
            Value(level.x, x.kind),
            len(level.rows),
            Value(level.mean, x.kind, 5),
            percentage(level.rsd),
            percentage(level.recovery),
            verdicts[level.within(tolerance)],
        ]
        for level in levels[:at_most]
    ]
    keys = ("tables.readings", "lab.mean_found", "lab.rsd", "tables.recovery")
    header: list[Cell] = [x.name, *map(Message, keys), Message("lab.against", tolerance=tolerance)]
    if any(level.below_loq for level in levels):
        header.append(Message("tables.note"))
        for row, level in zip(rows, levels, strict=False):
            row.append(Message("lab.below_loq") if level.below_loq else None)
    return Tabular(header, rows, Message(title), len(levels))


def validation_parts(
    fit: Fit, validation: Validation, tolerance: float, at_most: int | None
) -> list[Tabular | Message]:
    parts = limits_table(fit, validation.limits), limits_note(fit), lack_of_fit_note(validation)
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
