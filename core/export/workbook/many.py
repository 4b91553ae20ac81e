"""One workbook for all the series: a row of formulas for each, and no sheet for each."""

import math
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

from ...analysis.results import Results
from ...analysis.stored import properties_of_many
from ...answers.estimates import Estimate
from ...base.messages import Message, Translator
from ...base.tabular import Cell as TableCell
from ...base.tabular import Tabular, Value
from ...present.compared import compared_parameters
from ...present.laboratory import estimate_cells
from ...present.many import (
    figure_titles,
    forecast_points,
    overview,
    points_of,
    sections_of_all,
    series_title,
    term_titles,
)
from ...present.sections import calibration_sections
from ...problem.categories import as_typed
from ...sheets.cells import Area, Cell
from .answer_cells import MOST_LISTED, result, typed
from .book import Book, Page, text_literal
from .data_sheet import write_left_out
from .many_data import LongData
from .many_formulas import SeriesFormulas
from .many_series import SeriesSheets

# Each live row looks through all the data for its series.
_MOST_LIVE_SERIES, _MOST_CELLS_SEARCHED = 2000, 100_000_000
_BOUNDS = ("tables.ci_low", "tables.ci_high", "tables.pi_low", "tables.pi_high")


def workbook_of_many(results: Results, t: Translator, report: Callable[[float], None]) -> bytes:
    data, fits = LongData(results, t), results.fits
    live = len(fits) <= _MOST_LIVE_SERIES and len(fits) * data.count <= _MOST_CELLS_SEARCHED
    summary = Page(t("workbook.summary"), guarded=True)
    summary.line(Message("many.title", y=[y.name for y in fits.groups.ys]), style="title")
    summary.next_row += 1  # for the state of the data
    summary.start_arrays()
    for note in filter(None, (overview(results), results.listing.many.difference)):
        summary.note(Message("many.as_exported", note=note))
    sheet = _Summary(summary, results, data, live, t)
    for index in range(len(fits)):
        sheet.add(index)
        report(0.25 * index / len(fits))
    sheet.finish()

    series = SeriesSheets(results, data, sheet.status, t)
    for index, formulas in sheet.formulas.items():
        series.add(index, formulas, [summary.name, sheet.top + index, 0])
        report(0.25 + 0.25 * index / len(fits))

    book, answers = Book(t), _answers(results, ("predictions", *series.covered), t)
    for page in (summary, sheet.forecasts, *series.pages, answers):
        if page.cells:
            book.write(page)
    book.sheet(summary.name).set_landscape()
    book.sheet(summary.name).freeze_panes(sheet.top if sheet.top < 8 else 0, 1)
    data.write(book, lambda share: report(0.5 + 0.45 * share))
    write_left_out(book, fits.whole)
    series.finish(book)
    stored = properties_of_many(results, data.name, data.headers, data.label_headers, data.count)
    for name, piece in stored.items():
        book.workbook.set_custom_property(name, piece)
    contents = book.close()
    report(1.0)
    return contents


class _Summary:
    """Lays out the row of each series, and its rows on the sheet of forecasts."""

    def __init__(self, page: Page, results: Results, data: LongData, live: bool, t: Translator) -> None:
        self.page, self.results, self.data, self.live, self.t = page, results, data, live, t
        self.forecasts, self.curves = Page(t("many.forecasts"), True), compared_parameters(results)
        self.terms, self.points = term_titles(results), forecast_points(results)
        self.formulas: dict[int, SeriesFormulas] = {}
        self.status = Cell(Message("many.data_sound"), page.far(Area(1, 0)), "status", Area(1, 0))
        self.stocked = results.analysis.lead_time is not None
        self.fixed: list[str] = []  # the series whose coefficients do not follow the data
        titles: list[Message | str] = [
            *self.points.values(),
            *([Message("tables.stock")] if self.stocked else []),
        ]
        self.first_term = 1 + len(titles)
        for name in self.terms.values():
            titles += [name, Message("many.error_of", term=name)]
        for compared in self.curves:
            titles += figure_titles(compared.title, results.analysis.confidence)
        self.n_column = 1 + len(titles) + 2
        titles += ["R²", Message("many.residual_sd"), "n", *([Message("many.first_row")] if live else [])]
        page.section(series_title(results), *titles)
        self.top = page.next_row

    def add(self, index: int) -> None:
        fits, page, row = self.results.fits, self.page, self.page.next_row
        name = str(fits.names[index])
        if index in fits.failures:
            page.line(name, Cell(fits.failures[index], style="aside"))
            return
        places = {term: Area(row, self.first_term + 2 * place) for place, term in enumerate(self.terms)}
        of_curve = [(each, Area(row, self.first_term + 4 * place)) for place, each in enumerate(self.curves)]
        held_in = places | {each.terms[index]: area for each, area in of_curve if index in each.terms}
        count, first = Area(row, self.n_column), Area(row, self.n_column + 1)
        formulas = None
        if self.live:
            cells = {term: page.far(area) for term, area in held_in.items()}
            spans = self.data.spans(page.far(first), page.far(count))
            formulas = self.formulas[index] = SeriesFormulas(
                fits[index], spans, cells, shared=bool(fits.shared)
            )
            self.fixed += [] if formulas.refits else [name]
        page.line(name)
        for term, area in places.items():
            place = fits.terms.index(term)
            values = fits.coefficients[index, place], fits.standard_errors[index, place]
            for offset, formula in enumerate(formulas.estimate(term) if formulas else (None, None)):
                page.put(area.at(0, offset), _number(values[offset], formula))
        for compared, area in of_curve:
            for offset, cell in enumerate(_figures(compared.estimates.get(index))):
                page.put(area.at(0, offset), cell)
        page.put(count.at(0, -2), _number(fits.r_squared[index], formulas.r_squared if formulas else None))
        page.put(count.at(0, -1), _number(fits.residual_sd[index], formulas.sigma if formulas else None))
        found = self.data.finding(page.far(Area(row, 0)), page.far(count)) if self.live else (None, None)
        page.put(count, _number(fits.n[index], found[0]))
        if self.live:
            page.put(first, _number(self.data.first_rows[index], found[1]))
        if each := self.results.listing.asked.get(index):
            self._answers(each, name, formulas, row)

    def finish(self) -> None:
        page, fits, rows = self.page, self.results.fits, len(self.results.fits)
        if self.live:
            counts, firsts = (page.far(Area(self.top, self.n_column + at, rows)) for at in (0, 1))
            counted = f"SUM({counts})+{self.data.count_failed}={self.data.complete_rows}"
            whole = f"AND(COUNT({firsts})={int(fits.ok.sum())},{counted})"
            sound, unsound = (text_literal(self.t(key)) for key in ("many.data_sound", "many.data_unsorted"))
            status = Cell(Message("many.data_sound"), f"IF({whole},{sound},{unsound})", "status", Area(1, 0))
            page.unguarded.add(page.put(Area(1, 0), status))
        page.section(Message("workbook.exported_notes"), style="heading")
        notes = [Message("many.live" if self.live else "many.none_live")]
        if self.fixed:
            key = "many.fixed_by_search" if fits.whole.design is None else "many.fixed_for_digits"
            notes.append(Message("many.fixed_by_sharing" if fits.shared else key, names=self.fixed))
        for note in dict.fromkeys(map(self.t, (*notes, *self.results.notices_of_all))):
            page.note(note)

    def _answers(self, each: Results, name: str, formulas: SeriesFormulas | None, row: int) -> None:
        if stock := each.stock:
            formula = (
                formulas.stock(each.analysis.service_level, each.analysis.lead_time or 0)
                if formulas
                else None
            )
            self.page.put(
                Area(row, self.first_term - 1), result(each.problem.y, stock.with_forecast, formula)
            )
        areas = dict(zip(points_of(each), self._forecasts(each, name, formulas), strict=False))
        for number, point in enumerate(self.points, 1):
            if area := areas.get(point):
                cell = replace(self.forecasts.cells[area.row, area.column], formula=self.forecasts.far(area))
                self.page.put(Area(row, number), replace(cell, style="answer"))

    def _forecasts(self, each: Results, name: str, formulas: SeriesFormulas | None) -> list[Area]:
        """Gives the cell of each forecast."""
        page, problem, found = self.forecasts, each.problem, each.answers.predictions
        if not len(found) or page.next_row > MOST_LISTED:
            return []
        points, confidence = as_typed(problem.x, found.x), each.analysis.confidence
        if not page.cells:
            bounds = (Message(key, percent=100 * confidence) for key in _BOUNDS)
            predicted = Message("tables.predicted", y=self.data.headers[len(points) + 1])
            page.line(*self.data.headers[: len(points) + 1], predicted, *bounds, style="header")
            page.start_arrays()
        areas = []
        for at in range(len(found)):
            values = [float(column[at]) for column in (found.y, *found.ci, *found.pi)]
            inputs = [str(v[at]) if isinstance(v, list) else typed(x, v[at]) for x, v in points]
            cells = [page.far(Area(page.next_row, 1 + column)) for column in range(len(points) + 1)]
            texts: Sequence[str | None] = [None] * 5
            if formulas and math.isfinite(values[0]):
                texts = formulas.prediction(cells[:-1], cells[-1], values, confidence)
            start = page.line(
                name, *inputs, *(result(problem.y, *pair) for pair in zip(values, texts, strict=True))
            )
            areas.append(start.at(0, len(points)))
        return areas


def _number(value: float, formula: str | None) -> Cell:
    return Cell(float(value), formula) if math.isfinite(value) else Cell(None)


def _figures(estimate: Estimate | None) -> list[Cell]:
    """The value stays a number even where it is not determined, since formulas read it."""
    if estimate is None:
        return []
    value, error, *ends = estimate_cells(estimate)
    if isinstance(value, Message):
        value, error = estimate.value, value
    return list(map(_plain, (value, error, *ends)))


def _plain(value: TableCell) -> Cell:
    """A number keeps every digit, and shows as many as its error allows."""
    if not isinstance(value, Value):
        return Cell(float(value) if isinstance(value, int) else value)
    decimals = max(0, 1 - math.floor(math.log10(value.error))) if 1e-7 < value.error < 1e9 else None
    return Cell(value.number, kind=value.kind, decimals=decimals)


def _answers(results: Results, covered: Collection[str], t: Translator) -> Page:
    """The sections that no other sheet has, as values."""
    page = Page(t("many.answers"), guarded=True)
    sections = [s for s in sections_of_all(results, calibration_sections) if s.key not in covered]
    for part in (part for section in sections for part in section.parts(MOST_LISTED)):
        if not page.cells:
            page.note(Message("many.answers_fixed"))
        if not isinstance(part, Tabular):
            page.note(part)
            continue
        page.section(part.title, style="heading")
        page.line(*(replace(_plain(title), style="header") for title in part.header))
        for row in part.rows:
            page.line(*map(_plain, row))
        if note := part.cut_note:
            page.note(note)
    return page
