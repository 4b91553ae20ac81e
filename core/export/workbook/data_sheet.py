"""The rows used, as a plain table that sixfit reads back; and the rows left out, on a sheet apart."""

from itertools import islice

from xlsxwriter.utility import quote_sheetname

from ...base.display import CALENDAR_KINDS, LAST_SERIAL, Kind, column_letter
from ...base.messages import Translator
from ...problem.account import left_out_count, left_out_rows
from ...problem.data import Variable
from ...problem.posing import Problem
from ...sheets.cells import Area, Cell
from ...sheets.source import EXCEL_ROWS, Source, columns_of
from .book import COLUMN_WIDTH, GREY, Book, number_format, text_width
from .calculations import Calculations

_SPARE_ROWS = 1000
_LISTED_AT_MOST = 50_000
_LISTED_BESIDE_DATA = 8
_FIRST_TRUE_DATE = 61  # 1900-03-01
_WORKING_TOP = 2  # below a method's title and the state of the data


class DataSheet:
    def __init__(self, problem: Problem, name: str) -> None:
        self.problem, self.name, self.variables = problem, name, columns_of(problem)
        self.calculations = Calculations(problem, list(self.variables.values()))
        ranges = {symbol: f"data_{symbol.lstrip('#')}" for symbol in self.variables}
        self.source = Source(ranges, "data_x", _WORKING_TOP, 0)
        # LibreOffice's charts take no names, so a chart's range simply reaches past the data.
        self.charted_rows = min(problem.n + max(_SPARE_ROWS, problem.n // 4), EXCEL_ROWS - 1)

    def whole_column(self, symbol: str) -> str:
        letter = column_letter(list(self.variables).index(symbol))
        return f"{quote_sheetname(self.name)}!${letter}:${letter}"

    def span(self, first: str, last: str, last_row: str) -> str:
        """INDEX, unlike $A$2, outlives the deletion of the first row; unlike OFFSET it is not volatile."""
        return f"INDEX({self.whole_column(first)},2):INDEX({self.whole_column(last)},{last_row})"

    def charted(self, symbol: str) -> str:
        area = Area(1, list(self.variables).index(symbol), self.charted_rows)
        return f"{quote_sheetname(self.name)}!{area.absolute}"

    def write(self, book: Book, last_row: str) -> None:
        """`last_row` is the cell that knows where the data end. `package` fills in the rows."""
        sheet = book.add_sheet(self.name)
        inputs = self.calculations.inputs
        headers = [*self.headers(book.t), *(variable.name for variable in inputs)]
        for column, (header, variable) in enumerate(
            zip(headers, [*self.variables.values(), *inputs], strict=True)
        ):
            look = book.format("plain", column_format(variable), right=True)
            width = min(max(text_width(header) + 3, COLUMN_WIDTH + 2 * (variable.kind == "datetime")), 40)
            sheet.set_column(column, column, width, look)
            sheet.write_string(0, column, header, book.format("header", right=True))
            for row in (1, self.problem.n):
                sheet.write_number(row, column, 0, look)
        sheet.freeze_panes(1, 0)
        sheet.repeat_rows(0)
        self._write_hint(book)

        spans = {name: (symbol, symbol) for symbol, name in self.source.ranges.items()}
        symbols = list(self.variables)
        spans["data_x"] = (symbols[0], symbols[len(self.problem.x) - 1])
        for name, (first, last) in spans.items():
            book.workbook.define_name(name, f"={self.span(first, last, last_row)}")

    def _header(self, symbol: str, t: Translator) -> str:
        name = self.variables[symbol].name
        if self.variables[symbol].column is None and self.problem.data.table is not None:
            return t("workbook.number")  # the rows' order, which under this name is not taken for y
        # Read back, a column called y would be taken for y.
        return f"{name} (x)" if symbol == "x" and name.lower() == "y" else name

    def headers(self, t: Translator) -> list[str]:
        return [self._header(symbol, t) for symbol in self.variables]

    def _write_hint(self, book: Book) -> None:
        """In a text box, which no reader takes for data."""
        t, lines = book.t, [book.t("workbook.data_hint", summary=book.t("workbook.summary"))]
        if self.calculations.formulas:
            lines += ["", t("rows.live_in_workbook")]
        if count := left_out_count(self.problem):
            lines += ["", t("workbook.left_out_hint", count=count, sheet=t("workbook.left_out"))]
            listed = islice(left_out_rows(self.problem), _LISTED_BESIDE_DATA)
            lines += [
                t("workbook.left_out_row", row=row, reason=_printable(t(reason)[:200]))
                for row, _, reason in listed
            ]
            if count > _LISTED_BESIDE_DATA:
                lines.append(t("workbook.more_left_out", count=count - _LISTED_BESIDE_DATA))
        box = {
            "width": 440,
            "height": 24 + 20 * sum(text_width(line) // 60 + 1 for line in lines),
            "font": {"size": 10, "color": GREY},
            "fill": {"color": "#F6F8F7"},
            "line": {"color": "#CFD8D3"},
            "object_position": 3,  # stays put when rows are deleted
        }
        width = len(self.variables) + len(self.calculations.inputs)
        book.sheet(self.name).insert_textbox(1, width + 1, "\n".join(lines), box)


def _printable(text: str) -> str:
    """XlsxWriter escapes control characters in cells, but in a text box they would damage the file."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def kind_of(variable: Variable) -> Kind:
    """The column's kind, unless Excel would show #### or another day for some of its values."""
    low, high = variable.extent
    if variable.kind in CALENDAR_KINDS and not _FIRST_TRUE_DATE <= low <= high <= LAST_SERIAL:
        return "number"
    return "number" if variable.kind == "time" and low < 0 else variable.kind


def column_format(variable: Variable) -> str:
    return number_format(Cell(None, kind=kind_of(variable)))


def write_left_out(book: Book, problem: Problem) -> None:
    if not (count := left_out_count(problem)):
        return
    t, sheet, plain = book.t, book.add_sheet(book.t("workbook.left_out")), book.format("plain")
    for column, (key, width) in enumerate((("tables.row", 9), ("tables.text", 45), ("tables.reason", 80))):
        sheet.set_column(column, column, width)
        sheet.write_string(0, column, t(key), book.format("header"))
    sheet.freeze_panes(1, 0)
    sheet.set_landscape()
    for index, (row, text, reason) in enumerate(islice(left_out_rows(problem), _LISTED_AT_MOST), 1):
        sheet.write_number(index, 0, row, plain)
        sheet.write_string(index, 1, text, plain)
        sheet.write_string(index, 2, t(reason), plain)
    if count > _LISTED_AT_MOST:
        more = t("workbook.more_left_out", count=count - _LISTED_AT_MOST)
        sheet.write_string(_LISTED_AT_MOST + 1, 1, more, plain)
