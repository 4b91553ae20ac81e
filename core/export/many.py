"""One report for all the series, which ends with the six methods on the one that is open."""

from dataclasses import replace

from ..analysis.results import Results
from ..base.messages import Translator
from ..present.many import notes_table, overview, sections_of_all, series_table
from ..present.many_charts import chart_of_all, panels_note
from ..present.markup import headline_html, notes_html
from ..present.sections import calibration_sections
from ..present.side_by_side import comparison_html, method_notes, verdict_html
from ..present.tables import left_out_table
from .document import document, embedded
from .pictures import svg

_MOST_ROWS = 10_000


def report_of_many(results: Results, t: Translator, file: str | None) -> str:
    fits, comparison = results.fits, results.comparison
    table, left_out = fits.groups.data.table, left_out_table(fits.whole, _MOST_ROWS)
    sections = sections_of_all(results, calibration_sections)
    alone = [notice for notice in results.warnings if notice.key == "many.shown_alone"]
    return document(
        "many.html",
        t("many.title", y=[y.name for y in fits.groups.ys]),
        [file, table.read_as.sheet if table else None],
        t,
        lead=[overview(results), *filter(None, [results.listing.many.difference])],
        warnings=[notice for notice in results.warnings if notice not in alone],
        series=series_table(results, brief=True, forecasts=False, noted=False).first(_MOST_ROWS),
        noted=notes_table(results).first(_MOST_ROWS),
        chart=embedded(svg(chart_of_all(results, t))),
        drawn=panels_note(results),
        answers=[part for section in sections for part in section.parts(_MOST_ROWS)],
        opened=t("many.opened", name=fits.names[results.opened]),
        methods=notes_html(alone, t)
        + headline_html(results.fit, t)
        + verdict_html(comparison, t)
        + comparison_html(comparison, t)
        + notes_html([*method_notes(comparison), *results.remarks], t),
        account=[replace(left_out, title=None)] if left_out.rows else [],
    )
