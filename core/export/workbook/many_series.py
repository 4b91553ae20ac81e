"""Each series' samples, laboratory figures and chart, laid out by the code that serves a single fit."""

from ...analysis.results import Results
from ...base.messages import Message, Translator
from ...present.many_charts import MOST_OVERLAID, MOST_PANELS
from ...sheets.cells import Cell
from ...sheets.formulas import unknown
from .book import Book, Page
from .figure import Link, Marks, frame_as_set_up, lay_out_marks, plain_frame
from .laboratory import LaboratorySheets, calibrates, has_results
from .live_fit import live_fit
from .many_data import LongData, SeriesLinks
from .many_formulas import SeriesFormulas
from .native_charts import STRIP_HEIGHT, add_curve_chart
from .samples import lay_out_samples

_MOST_SERIES, _MOST_ROWS = 100, 50_000  # past these, Excel would be slow to follow an edit
_SECTIONS = ("parameters", "derived", "inverse", "controls", "validation", "recovery")
_CHART_WIDTH, _CHART_HEIGHT, _ROW_PIXELS = 740, 400, 20


class SeriesSheets:
    def __init__(self, results: Results, data: LongData, status: Cell, t: Translator) -> None:
        self.results, self.data, self.status, self.t = results, data, status, t
        fixed = results.fits.shared or results.fits.whole.design is None
        self.notes = [Message("many.curves_fixed")] if fixed else []
        self.laboratory = LaboratorySheets(status, t, self.notes)
        self.samples, self.figure = Page(t("many.inverses"), True), Page(t("many.figure"))
        self.working = Page(t("workbook.working"), True)
        self.names: dict[str, str] = {}  # of each series' part of the data, which keep formulas short
        self.working.line(self.working.name, style="title")
        self.working.note(Message("workbook.working_hint"))
        self.working.start_arrays()
        self.covered = _SECTIONS if len(results.fits) <= _MOST_SERIES and data.count <= _MOST_ROWS else ()
        whole = results.fits.whole
        self.charted = len(whole.x) == 1 and not whole.x[0].category and data.count <= _MOST_ROWS
        self.drawn: list[tuple[Link, Marks]] = []
        frame = plain_frame(whole, [[data.name, 0, column] for column in (1, 2)])
        self.frame = frame_as_set_up(frame, self.working, results.analysis) if self.charted else frame

    @property
    def pages(self) -> list[Page]:
        return [self.figure, self.samples, *self.laboratory.pages]

    def add(self, index: int, formulas: SeriesFormulas, name_cell: Link) -> None:
        each, name = self.results.listing[index], str(self.results.fits.names[index])
        measured = self.covered and (has_results(each) or calibrates(each))
        drawn = self.charted and len(self.drawn) < MOST_PANELS
        if not (measured or drawn):
            return
        self.working.section(name, style="title")
        cells = [formulas.cells[unknown(j).name] for j in range(len(each.problem.unknowns))]
        ranges = {symbol: f"series{index + 1}_{symbol.lstrip('#')}" for symbol in formulas.ranges}
        self.names |= {ranges[symbol]: span for symbol, span in formulas.ranges.items()}
        live = live_fit(each.fit, self.working, ranges, cells, each.analysis.confidence)
        if measured:
            links = SeriesLinks(self.data, index)
            loq = self.laboratory.add(each, live, name, links)
            if each.answers.inverses:
                self.samples.begin(
                    self.samples.name, self.status, name, *self.notes, Message("many.samples_from_data")
                )
                lay_out_samples(self.samples, each, live, loq, self.t, links)
            for page in self.pages:
                page.names.clear()  # they would mark one series' cells as questions for all
        if drawn and live:
            self.drawn.append((name_cell, lay_out_marks(live, self.frame, each.analysis)))
            self._make_room()

    def finish(self, book: Book) -> None:
        """Once `pages` are written."""
        if self.names:
            book.write(self.working)
        for name, span in self.names.items():
            book.workbook.define_name(name, f"={span}")
        for number, first in enumerate(range(0, len(self.drawn), MOST_OVERLAID)):
            corner, size = (self._top + number * self._rows, 0), (_CHART_WIDTH, self._height)
            add_curve_chart(
                book, self.figure.name, corner, size, self.frame, self.drawn[first : first + MOST_OVERLAID]
            )

    def _make_room(self) -> None:
        if not self.figure.cells:
            count = int(self.results.fits.ok.sum())
            cut = [Message("many.first_drawn", shown=MOST_PANELS, count=count)] if count > MOST_PANELS else []
            self.figure.begin(
                self.figure.name, self.status, None, *self.notes, Message("many.figure_follows"), *cut
            )
            self._top = self.figure.next_row
        if len(self.drawn) % MOST_OVERLAID == 1:
            self.figure.next_row += self._rows

    @property
    def _height(self) -> int:
        return _CHART_HEIGHT + (STRIP_HEIGHT if self.results.analysis.residual_strip else 0)

    @property
    def _rows(self) -> int:
        return self._height // _ROW_PIXELS + 2
