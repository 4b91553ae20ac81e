"""A workbook that goes on working without sixfit: the data, a summary, and a live sheet for each method."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ...analysis.results import Results
from ...analysis.stored import properties_of
from ...base.errors import InputError
from ...base.messages import Language, Translator
from ...fitting.copying import LONGEST_FORMULA
from ...methods.verdict import method_name
from ...sheets import describe
from ...sheets.formulas import unknown
from ...sheets.source import EXCEL_ROWS
from .book import COLUMNS_BESIDE_CHART, Book, Page, too_long
from .data_sheet import DataSheet, write_left_out
from .figure import frame_as_set_up, lay_out_marks
from .laboratory import LaboratorySheets
from .live_fit import live_fit
from .many import workbook_of_many
from .method_pages import add_solver_model, method_page
from .native_charts import add_curve_chart, add_trendline_chart, frame_of, has_curve_chart
from .package import finished
from .state import data_state
from .summary import lay_out_summary

__all__ = ["workbook"]

_SHARE_BEFORE_ROWS = 0.2
_CHART_WIDTH, _PIXELS_A_POINT = 530, 4 / 3


@np.errstate(all="ignore")
def workbook(
    results: Results,
    language: Language = "en",
    confidence: float | None = None,
    progress: Callable[[float], None] | None = None,
    decimal: str = ".",
) -> bytes:
    """The contents of an .xlsx file, made in memory. `progress` hears of shares from 0 to 1.

    `decimal` is the mark in formulas that are given as text, to copy.
    """
    if confidence is not None:
        results = results.asking(replace(results.analysis, confidence=confidence))
    fit, t, report = results.fit, Translator(language), progress or (lambda share: None)
    if results.many:
        return workbook_of_many(results, t, report)
    comparison, confidence = results.comparison, results.analysis.confidence
    if fit.n >= EXCEL_ROWS:
        raise InputError("workbook.too_many_rows", count=fit.n, limit=EXCEL_ROWS - 1)
    report(0.0)
    data = DataSheet(fit.problem, t("workbook.data"))
    summary, working = Page(t("workbook.summary"), guarded=True), Page(t("workbook.working"), guarded=True)
    last_row, status = data_state(working, data, t)

    applied = [name for name, result in comparison.methods.items() if result.status != "not_applicable"]
    sheets = {name: describe(comparison, name, data.source) for name in applied}
    if any(map(too_long, sheets.values())):
        raise InputError("workbook.formula_too_long", limit=LONGEST_FORMULA)
    pages = {
        name: method_page(name, t(method_name(name)), sheet, comparison.methods[name], status, decimal)
        for name, sheet in sheets.items()
    }
    inputs = sheets["solver"].inputs
    cells = [pages["solver"].far(inputs[unknown(j).name][0]) for j in range(len(fit.problem.unknowns))]
    live = live_fit(fit, working, data.source.ranges, cells, confidence)
    laboratory = LaboratorySheets(status, t)
    methods = {name: (pages[name], sheets[name]) for name in applied}
    lay_out_summary(summary, results, status, methods, live, laboratory.add(results, live), t, decimal)
    figure = None
    if live and has_curve_chart(live):
        frame = frame_as_set_up(frame_of(data), working, results.analysis)
        figure = frame, [(None, lay_out_marks(live, frame, results.analysis, data))]

    book = Book(t)
    data.write(book, last_row)
    for name, piece in properties_of(results, data.name, data.headers(t)).items():
        book.workbook.set_custom_property(name, piece)
    for page in (summary, *laboratory.pages, *pages.values()):
        book.write(page)
    write_left_out(book, fit.problem)
    book.write(working)
    add_solver_model(book, pages["solver"], sheets["solver"])
    if "trendline" in pages:
        add_trendline_chart(book, pages["trendline"], sheets["trendline"], data)
    if figure:
        size = _CHART_WIDTH, int(book.chart_room[summary.name] * _PIXELS_A_POINT)
        add_curve_chart(book, summary.name, (summary.beside_chart.start, COLUMNS_BESIDE_CHART), size, *figure)
    book.sheet(summary.name).activate()
    report(_SHARE_BEFORE_ROWS)
    columns = [variable.values for variable in data.variables.values()]
    return finished(
        book.close(),
        columns,
        data.calculations,
        lambda share: report(_SHARE_BEFORE_ROWS + share * (1 - _SHARE_BEFORE_ROWS)),
    )
