"""Grids of cells written with XlsxWriter: looks, widths, stored values, and text that stays text."""

import io
import math
import unicodedata
from typing import Any

from xlsxwriter import Workbook
from xlsxwriter.utility import quote_sheetname

from ...base.display import CALENDAR_KINDS, UNDEFINED, Kind, in_full
from ...base.messages import Message, Translator
from ...fitting.copying import LONGEST_FORMULA
from ...sheets.cells import Area, Cell, Error, Grid, Style, Value, checked

GREEN, GREY = "#1E6B45", "#5F6368"
LABEL_WIDTH, COLUMN_WIDTH = 30, 19
_ROW_HEIGHT, _TALLEST_ROW = 15.0, 409.0
_LINE_HEIGHTS = {"en": _ROW_HEIGHT, "ja": 17.0}  # Yu Gothic sets its lines further apart
_LETTERS_A_DIGIT = 1.04  # widths count digits, and prose is a little narrower
_DIGITS, _MANY_DIGITS = 7, 11
_YEAR_2300 = 146_099
_NARROWEST_NOTE = 5  # columns
COLUMNS_BESIDE_CHART = 3
_GUARD = f'IFERROR({{}},"{UNDEFINED}")'

_LOOKS: dict[Style, dict[str, object]] = {
    "plain": {"valign": "top"},  # level with the first line of a note beside it
    "title": {"bold": True, "font_size": 15, "font_color": GREEN},
    "heading": {"bold": True, "font_size": 12, "font_color": GREEN},
    "header": {"bold": True, "bg_color": "#E3F1E9", "bottom": 1, "bottom_color": GREEN, "text_wrap": True},
    "answer": {"bold": True},
    "in_full": {},
    "input": {"bg_color": "#FFF6D5", "border": 1, "border_color": "#D9C98A"},
    "wide": {},
    "aside": {"font_color": GREY, "indent": 1},
    "note": {"text_wrap": True, "valign": "top", "font_color": GREY},
    "alarm": {"bold": True, "font_color": "#8A3B00"},
    "status": {"text_wrap": True, "valign": "vcenter", "font_color": GREY},
}
_NUMBER_FORMATS: dict[Kind, str] = {
    "date": "yyyy-mm-dd",
    "datetime": "yyyy-mm-dd hh:mm:ss",
    "month": "yyyy-mm",
    "time": "[h]:mm:ss",
}


class Page(Grid):
    """A sheet of the workbook. A guarded one shows a dash wherever a formula gives an error."""

    note_columns = 7  # a paragraph is no wider than a screen

    def __init__(self, name: str, guarded: bool = False) -> None:
        super().__init__()
        self.name, self.guarded = name, guarded
        self.unguarded: set[Area] = set()
        self.arrays_from: int | None = None  # see `start_arrays`
        self.names: dict[str, Area] = {}  # ranges that the whole workbook knows by name
        self.beside_chart = range(0)  # rows that leave room for a chart
        self.printed_rows: int | None = None  # where spare rows follow that would print as blank pages

    def far(self, area: Area) -> str:
        """An address as other sheets write it."""
        return f"{quote_sheetname(self.name)}!{area.absolute}"

    def status(self, cell: Cell) -> None:
        self.unguarded.add(Area(self.next_row, 0))
        self.line(cell)

    def begin(self, title: Message | str, status: Cell, series: str | None, *notes: Message) -> None:
        """The sheet's first lines, if it has none yet, and then the heading of one series' part."""
        if not self.cells:
            self.line(title, style="title")
            self.status(status)
            self.start_arrays()
            for note in notes:
                self.note(note)
        if series is not None:
            self.section(series, style="title")

    def start_arrays(self) -> None:
        """Write every formula from the next row on as an array formula.

        LibreOffice trusts an ordinary formula's stored value, but leaves array formulas uncalculated until
        they are looked at, and no edit passes through those to an ordinary formula that reads them.
        """
        if self.arrays_from is None:
            self.arrays_from = self.next_row

    def note(self, text: Message | str) -> None:
        self.line(text, style="note")

    def formula(self, label: Value, formula: str, value: Value, array: bool = False) -> str:
        """A labelled formula in the next row. Gives its full address."""
        area = Area(self.next_row, 1)
        return self.far(self.line(label, Cell(value, formula, array=area if array else None)))


class Exact(float):
    """XlsxWriter asks for 16 digits, which is one too few to bring every float back."""

    def __format__(self, format_spec: str) -> str:
        return repr(float(self)).upper()


def _is_far_off(serial: float | str) -> bool:
    return isinstance(serial, float) and serial >= _YEAR_2300


def too_long(grid: Grid) -> bool:
    return any(len(cell.formula or "") + len(_GUARD) > LONGEST_FORMULA for cell in grid.cells.values())


def number_format(cell: Cell) -> str:
    """Dates as dates; short numbers as they are; others to as many digits as their style calls for."""
    value, digits = cell.value, _MANY_DIGITS if cell.style in ("answer", "in_full", "input") else _DIGITS
    decimals = cell.decimals
    if cell.kind in _NUMBER_FORMATS:
        return _NUMBER_FORMATS[cell.kind]
    if decimals is None:
        if not isinstance(value, float) or not math.isfinite(value):
            return "General"
        if len(in_full(float(f"{value:.15g}"))) <= 11 or float(f"{value:.4e}") == value:
            return "General"
        if not 1e-3 <= abs(value) < 1e11:
            return f"{0:.{digits - 1}f}E+00"
        decimals = max(0, digits - 1 - math.floor(math.log10(abs(value))))
    return f"{0:.{decimals}f}"


def text_literal(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def text_width(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in text)


class Book:
    def __init__(self, t: Translator) -> None:
        self.t, self._file = t, io.BytesIO()
        self.workbook = Workbook(self._file, {"in_memory": True})
        self._font: dict[str, object] = (
            {"font_name": "Yu Gothic", "font_size": 10} if t.language == "ja" else {}
        )
        self.chart_room: dict[str, float] = {}  # by sheet: the height in points of its rows beside a chart
        self._formats: dict[tuple[object, ...], Any] = {}

    def close(self) -> bytes:
        self.workbook.close()
        return self._file.getvalue()

    def add_sheet(self, name: str) -> Any:
        sheet = self.workbook.add_worksheet(name)
        sheet.set_paper(9)  # A4
        sheet.set_margins(left=0.5, right=0.5)
        sheet.fit_to_pages(1, 0)
        sheet.set_footer("&C&A  &P / &N")
        return sheet

    def sheet(self, name: str) -> Any:
        return self.workbook.get_worksheet_by_name(name)

    def format(self, style: Style, numbers: str = "General", right: bool = False) -> Any:
        key = (style, numbers, right)
        if key not in self._formats:
            look = {"num_format": numbers, "align": "right" if right else "left"}
            self._formats[key] = self.workbook.add_format(self._font | look | _LOOKS[style])
        return self._formats[key]

    def write(self, page: Page) -> None:
        sheet = self.add_sheet(page.name)
        sheet.hide_gridlines(2)
        sheet.freeze_panes(1 + any(cell.style == "status" for cell in page.cells.values()), 0)
        width = max(page.width, _NARROWEST_NOTE)
        has_times = any(cell.kind == "datetime" for cell in page.cells.values())
        sheet.set_column(0, 0, LABEL_WIDTH)
        sheet.set_column(1, width, COLUMN_WIDTH + has_times)
        sheet.print_area(0, 0, (page.printed_rows or page.next_row) - 1, width - 1)
        for name, area in page.names.items():
            self.workbook.define_name(name, f"={page.far(area)}")
        heights: dict[int, float] = {}
        for (row, column), cell in sorted(page.cells.items()):
            room = COLUMN_WIDTH if column else LABEL_WIDTH
            if cell.style in ("note", "status"):
                last = min(width, COLUMNS_BESIDE_CHART if row in page.beside_chart else page.note_columns) - 1
                room += COLUMN_WIDTH * (last - column)
                sheet.merge_range(row, column, row, last, "", self.format(cell.style))
            self._write_cell(sheet, page, Area(row, column), cell)
            heights[row] = max(heights.get(row, 0), self._height(cell, room))
        for row, height in heights.items():
            if height > _ROW_HEIGHT:
                sheet.set_row(row, min(height, _TALLEST_ROW))
        self.chart_room[page.name] = sum(
            min(max(heights.get(row, 0), _ROW_HEIGHT), _TALLEST_ROW) for row in page.beside_chart
        )

    def _height(self, cell: Cell, room: int) -> float:
        """Excel does not fit a row to merged cells, and previews fit none."""
        line_height = _LINE_HEIGHTS[self.t.language]
        if cell.style in ("title", "status"):
            return line_height * (1.6 if cell.style == "title" else 2.1)
        if cell.style not in ("note", "header"):
            return 0.0
        lines = self._stored(cell.value, guarded=False)
        return line_height * sum(
            math.ceil(text_width(line) / (room * _LETTERS_A_DIGIT)) for line in str(lines).split("\n")
        )

    def _write_cell(self, sheet: Any, page: Page, at: Area, cell: Cell) -> None:
        value = self._stored(cell.value, page.guarded)
        right = at.column > 0 and cell.style not in ("wide", "aside", "note")
        look = self.format(cell.style, number_format(cell), right)
        area = cell.array or at
        if cell.formula and area.at(0) == at:
            formula = cell.formula.replace(page.far(at).removesuffix(at.absolute), "")
            if value == "":
                value = " "  # XlsxWriter would mark empty text as a number, with none stored
            worked_out = cell.style != "input"  # what is there to be typed over stays plain
            if worked_out and page.guarded and at not in page.unguarded:
                formula = _GUARD.format(formula)
            if cell.array or (worked_out and page.arrays_from is not None and at.row >= page.arrays_from):
                last = area.at(area.height - 1, area.width - 1)
                sheet.write_array_formula(at.row, at.column, last.row, last.column, formula, look, value)
            else:
                sheet.write_formula(at.row, at.column, formula, look, value)
        elif isinstance(value, float):
            sheet.write_number(at.row, at.column, Exact(value), look)
        elif isinstance(cell.value, Error) and cell.formula and not page.guarded:
            sheet.write_error(at.row, at.column, value, look)
        elif value:
            sheet.write_string(at.row, at.column, value, look)
        else:
            sheet.write_blank(at.row, at.column, None, look)
        if cell.style == "input" and cell.kind in CALENDAR_KINDS and not _is_far_off(value):
            # Excel would take a month typed as 202510 for a day in the year 2454.
            rule: dict[str, object] = {"validate": "decimal", "criteria": "<", "value": _YEAR_2300}
            sheet.data_validation(
                at.row, at.column, at.row, at.column, rule | {"error_message": self.t("workbook.type_a_date")}
            )
        if cell.style == "status":
            alarm = self.workbook.add_format({"bg_color": "#FDE7C8", "font_color": "#8A3B00", "bold": True})
            rule = {
                "type": "formula",
                "criteria": f"={at.absolute}<>{text_literal(str(value))}",
                "format": alarm,
            }
            sheet.conditional_format(at.row, at.column, at.row, at.column, rule)

    def _stored(self, value: Value, guarded: bool) -> float | str:
        match checked(value):
            case Error() as error:
                return UNDEFINED if guarded else error.value
            case Message() as message:
                return self.t(message)
            case float() | int() as number:
                return float(number)
            case text:
                return text or ""
