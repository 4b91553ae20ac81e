"""The answers that an analysis asks for, as the tables and notes that every view shows."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import partial

from ..analysis.results import Results
from ..answers.toolpak import residual_output, toolpak_remarks, toolpak_report
from ..base.arrays import finite
from ..base.messages import Language, Message
from ..base.notices import Notice
from ..base.tabular import Cell, Tabular, Value, text_of
from .laboratory import (
    derived_note,
    estimates_table,
    interval_note,
    levels_table,
    sample_notes,
    validation_parts,
)
from .seasons import categories_table, held_out_parts
from .tables import alternatives_table, inverses_table, predictions_table, recoveries_table, stock_table

Part = Tabular | Message
_MOST_INFLUENTIAL = 100


@dataclass(frozen=True)
class Section:
    key: str  # its name in the command's JSON
    parts: Callable[[int | None], Sequence[Part]]  # with at most so many rows in a table
    figures: Callable[[Language], object] | None = None  # its JSON, where that is not just its parts

    def to_json(self, language: Language) -> object:
        if self.figures:
            return self.figures(language)
        return [_json(part, language) for part in self.parts(None)]


def sections_of(results: Results) -> Iterator[Section]:
    analysis, fit, answers = results.analysis, results.fit, results.answers
    if (fit.problem.seasons or any(x.category for x in fit.problem.x)) and not fit.shared:
        yield _categories(results)
    yield from _estimates(results)
    if answers.predictions:
        yield Section(
            "predictions", lambda rows: [predictions_table(fit, answers, rows), Message("use.intervals")]
        )
    if (fit.problem.seasons or analysis.ahead) and not fit.shared:
        yield _held_out(results)
    if answers.inverses:
        yield Section("inverse", lambda rows: [inverses_table(fit, answers, rows), *sample_notes(answers)])
    yield from _calibration(results)
    if analysis.recovery:
        yield recovery(results)
    if stock := results.stock:
        note = Message("use.stock", z=stock.z, lead_time=analysis.lead_time)
        yield Section("safety_stock", lambda _: [stock_table(stock), note], lambda _: asdict(stock))
    if analysis.types:
        yield Section("types", lambda _: [alternatives_table(results.shown.types)])
    if analysis.explain is not None:
        yield _explanation(results)
    if analysis.statistics:
        yield statistics(results)
    if analysis.diagnose:
        yield Section("diagnosis", lambda _: _diagnosis(results), results.diagnosis.to_dict)


def calibration_sections(results: Results) -> list[Section]:
    """Those asked for, and for a calibration the recovery of its standards in any case."""
    sections, problem = list(sections_of(results)), results.problem
    weighted = problem.weights is not None and not problem.model.sigma
    calibrates = problem.invertible and (
        bool(results.answers.inverses) or weighted or results.analysis.validate
    )
    return [*sections, recovery(results)] if calibrates and not results.analysis.recovery else sections


def recovery(results: Results) -> Section:
    fit = results.fit
    return Section(
        "recovery",
        lambda rows: [recoveries_table(fit, rows), Message("use.recovery")],
        lambda language: [_json(recoveries_table(fit), language)],
    )


def statistics(results: Results) -> Section:
    fit, confidence = results.fit, results.analysis.confidence
    return Section(
        "statistics",
        lambda rows: [*toolpak_report(fit, confidence), residual_output(fit, rows), *toolpak_remarks(fit)],
    )


def _estimates(results: Results) -> Iterator[Section]:
    fit, found, confidence = results.fit, results.measurements, results.analysis.confidence
    if found.leads_with_parameters:
        yield Section(
            "parameters",
            lambda _: [estimates_table(found.parameters, confidence, "lab.parameters"), interval_note(fit)],
            lambda language: [estimate.to_dict(language) for estimate in found.parameters],
        )
    if found.derived:
        yield Section(
            "derived",
            lambda _: [
                estimates_table(found.derived, confidence, "lab.derived"),
                derived_note(results.analysis.derive),
            ],
            lambda language: [estimate.to_dict(language) for estimate in found.derived],
        )


def _calibration(results: Results) -> Iterator[Section]:
    fit, found, tolerance = results.fit, results.measurements, results.analysis.tolerance
    if found.controls:
        yield Section(
            "controls",
            lambda rows: [levels_table(fit, found.controls, tolerance, "lab.controls", rows)],
            lambda _: [level.to_dict(tolerance) for level in found.controls],
        )
    if found.validates:
        yield Section(
            "validation",
            lambda rows: validation_parts(fit, results.shown.validation, tolerance, rows),
            lambda _: results.shown.validation.to_dict(tolerance),
        )


def _categories(results: Results) -> Section:
    series = results.shown
    return Section(
        "categories",
        lambda _: [categories_table(series.fit, series.category_tests)] if series.category_tests else [],
        lambda _: [test.to_dict() for test in series.category_tests],
    )


def _held_out(results: Results) -> Section:
    found = partial(results.shown.held_out, results.analysis.ahead)
    return Section(
        "held_out", lambda _: held_out_parts(found()), lambda _: (each := found()) and each.to_dict()
    )


def _explanation(results: Results) -> Section:
    """The search is slow, so it waits until a view wants its parts."""

    def parts(_: int | None) -> list[Part]:
        found = results.explanation
        assert found is not None
        return [found] if isinstance(found, Notice) else [*found.messages, found.numbers]

    return Section(
        "explanation", parts, lambda language: results.explanation and results.explanation.to_dict(language)
    )


def _diagnosis(results: Results) -> list[Part]:
    """The findings themselves are among the notices."""
    diagnosis = results.diagnosis
    summary = () if diagnosis.findings else diagnosis.summary
    return [*summary, diagnosis.table(_MOST_INFLUENTIAL), *([diagnosis.vif_table()] if diagnosis.vif else [])]


def _json(part: Part, language: Language) -> object:
    def cell(value: Cell) -> object:
        value = value.number if isinstance(value, Value) else value
        if isinstance(value, float):
            return finite(value)
        return text_of(value, language) if isinstance(value, Message) else value

    if isinstance(part, Message):
        return part.to_dict(language)
    rows = [[cell(value) for value in row] for row in part.rows]
    return {"title": cell(part.title), "header": [cell(value) for value in part.header], "rows": rows}
