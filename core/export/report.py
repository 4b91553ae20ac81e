"""A report to hand in: one HTML page that needs no network and prints cleanly."""

from dataclasses import replace

from ..analysis.results import Results
from ..answers import Answers
from ..answers.toolpak import toolpak_remarks, toolpak_report
from ..base.messages import Language, Translator
from ..fitting.copying import formula_to_copy
from ..present.charts import fit_chart, thinning_note
from ..present.figure import has_strip
from ..present.markup import headline_html, notes_html
from ..present.residual_plots import diagnostic_charts
from ..present.sections import Part, calibration_sections
from ..present.side_by_side import comparison_html, method_notes, verdict_html
from ..present.spelling import formula_with
from ..present.tables import left_out_table
from ..problem.account import summary
from ..problem.model import model_name
from .document import document, embedded
from .many import report_of_many
from .pictures import as_set_up, svg

_MOST_ROWS = 1000
_RESIDUALS_HEIGHT = 150


def report(
    results: Results,
    answers: Answers | None = None,
    language: Language = "en",
    file: str | None = None,
    decimal: str = ".",
) -> str:
    """`answers` take the place of those to the analysis's own questions. `file` names the source.

    `decimal` is the mark in the formula to copy.
    """
    results = results if answers is None else results.answered(answers)
    if results.many:
        return report_of_many(results, Translator(language), file)
    fit, problem, comparison, t = results.fit, results.problem, results.comparison, Translator(language)
    table, left_out = problem.data.table, left_out_table(problem, _MOST_ROWS)
    residuals = [] if has_strip(fit, results.analysis) else diagnostic_charts(results.diagnosis, t)
    sections = (section for section in calibration_sections(results) if section.key != "statistics")
    formula = formula_to_copy(fit)
    return document(
        "report.html",
        t("report.title", y=problem.y.name, model=model_name(problem.model.name)),
        [file, table.read_as.sheet if table else None],
        t,
        headline=headline_html(fit, t),
        warnings=results.warnings,
        chart=embedded(
            svg(as_set_up(fit_chart(fit, t, results.shown.other_curves, results.answers), results, t))
        ),
        residuals=residuals and embedded(svg(residuals[0] | {"title": None}, _RESIDUALS_HEIGHT)),
        formula=replace(formula, text=formula_with(decimal, formula.text)),
        remarks=[*thinning_note(fit), *results.remarks],
        answers=[part for section in sections for part in section.parts(_MOST_ROWS)],
        statistics=_statistics(results),
        methods=verdict_html(comparison, t)
        + comparison_html(comparison, t)
        + notes_html(method_notes(comparison), t),
        account=[summary(problem), *([replace(left_out, title=None)] if left_out.rows else [])],
    )


def _statistics(results: Results) -> list[Part]:
    said = {notice.key for notice in results.notices}
    remarks = [remark for remark in toolpak_remarks(results.fit) if remark.key not in said]
    return [*toolpak_report(results.fit, results.analysis.confidence), *remarks]
