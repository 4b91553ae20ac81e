"""A report to hand in: one HTML page that needs no network and prints cleanly."""

from base64 import b64encode
from html import escape

from ..answers.diagnostics import diagnose
from ..answers.questions import Answers
from ..answers.toolpak import toolpak_remarks, toolpak_report
from ..base.messages import Language, Message, Translator
from ..base.tabular import Tabular
from ..fitting.equation import excel_formula
from ..fitting.notes import left_out_remarks, remarks_of
from ..methods.comparison import Comparison
from ..present.charts import fit_chart, thinning_note
from ..present.markup import (
    comparison_html,
    first_rows_html,
    headline_html,
    method_notes,
    notes_html,
    results_css,
    table_html,
    verdict_html,
)
from ..present.tables import inverses_table, predictions_table, recoveries_table, skipped_table
from ..problem.account import skipped_count, summary
from ..problem.conventions import convention_remarks
from ..problem.model import model_name
from .pictures import svg

_MOST_ROWS = 1000
_PAGE_CSS = """
body { max-width: 52rem; margin: 2rem auto; padding: 0 1rem; color: #1c2420; background: white;
  print-color-adjust: exact;
  font-family: "Segoe UI", system-ui, "Yu Gothic UI", "Hiragino Sans", sans-serif; }
h1 { font-size: 1.1rem; font-weight: 600; color: #17663f; }
h2 { margin: 1.6rem 0 0.5rem; font-size: 1.05rem; break-after: avoid; }
img { display: block; max-width: 100%; margin: 0.8rem 0; }
code { overflow-wrap: anywhere; }
.scroll { margin-bottom: 0.7rem; }
tr, img, .note, table.methods.wide, table:has(caption) { break-inside: avoid; }
caption { break-after: avoid; }
@page { margin: 16mm; }
@media print { body { margin: 0; } html { font-size: 13px; } .scroll { overflow: visible; }
  table.results th, table.results td { padding-inline: 0.35rem; } table.methods.long { font-size: 0.78rem; } }
"""


def report(comparison: Comparison, answers: Answers, language: Language = "en") -> str:
    fit, problem, t = comparison.fit, comparison.problem, Translator(language)
    title = escape(t("report.title", y=problem.y.name, model=model_name(problem.model.name)))
    picture = b64encode(svg(fit_chart(fit, t, comparison.other_curves, answers)).encode()).decode()
    remarks = remarks_of(fit)
    body = [
        f"<h1>{title}</h1>",
        headline_html(comparison, t),
        verdict_html(comparison, t),
        notes_html([*comparison.warnings, *diagnose(fit).findings, *answers.warnings], t, "warning"),
        f'<img alt="{title}" src="data:image/svg+xml;base64,{picture}">',
        f'<p class="note">{t("report.formula")} <code>{escape(excel_formula(fit))}</code></p>',
        notes_html([*thinning_note(fit), *convention_remarks(problem), *remarks], t),
        f"<h2>{t('report.methods')}</h2>",
        comparison_html(comparison, t),
        notes_html(method_notes(comparison), t),
        f"<h2>{t('report.statistics')}</h2>",
        *(table_html(table, t) for table in toolpak_report(fit, answers.questions.confidence)),
        notes_html([r for r in toolpak_remarks(fit) if r.key not in {said.key for said in remarks}], t),
    ]
    if answers.predictions:
        body.append(_section(predictions_table(fit, answers), t, Message("use.intervals")))
    if answers.inverses:
        method = Message("use.inverse_method", count=answers.questions.readings)
        body.append(_section(inverses_table(fit, answers), t, method))
    if len(problem.x) == 1 and (answers.inverses or problem.weights is not None):
        body.append(_section(recoveries_table(fit, _MOST_ROWS), t, count=fit.n))
    body += [f"<h2>{t('report.rows')}</h2>", f'<p class="note">{t(summary(problem))}</p>']
    if count := skipped_count(problem):
        body.append(_rows(skipped_table(problem, _MOST_ROWS), t, count))
        body.append(notes_html(left_out_remarks(fit, comparison.before), t))
    return (
        f'<!DOCTYPE html>\n<html lang="{language}"><head><meta charset="utf-8"><title>{title}</title>'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<style>{results_css()}{_PAGE_CSS}</style></head><body>\n" + "\n".join(body) + "\n</body></html>\n"
    )


def _section(table: Tabular, t: Translator, *notes: Message, count: int | None = None) -> str:
    return f"<h2>{t(table.title or '')}</h2>{_rows(table, t, count)}{notes_html(notes, t)}"


def _rows(table: Tabular, t: Translator, count: int | None) -> str:
    """Without the title, which stands above as a heading."""
    return first_rows_html(Tabular(table.header, table.rows), t, _MOST_ROWS, count)
