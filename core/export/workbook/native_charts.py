"""Native scatter charts: one with Excel's own trendline, one with the live fitted curve."""

from typing import Any

from ...base.arrays import evenly_spaced
from ...base.display import CALENDAR_KINDS
from ...sheets import Sheet
from ...sheets.cells import Area
from ...sheets.trendline import set_intercept
from .book import GREEN, GREY, Book, Page
from .data_sheet import DataSheet, column_format, kind_of

_TYPES = {
    "linear": "linear",
    "polynomial": "polynomial",
    "exp": "exponential",
    "log": "log",
    "power": "power",
}
_PREVIEWED_POINTS = 2000
_LONGEST_TITLE = 150
_MOST_POINTS_TWICE = 50_000  # past this, a second chart of every point would slow Excel for little gain
_CHART_COLUMN_WIDTH, _CHART_ROWS = 81, 22
_LINE = {"color": "#D9730D", "width": 1.75}
_FAINT = {"color": "#E3E5E4"}


def add_trendline_chart(book: Book, page: Page, sheet: Sheet, data: DataSheet) -> None:
    model = data.problem.model
    trendline = {"type": _TYPES[model.family], "order": model.order, "line": _LINE}
    if (intercept := set_intercept(sheet)) is not None:
        trendline["intercept"] = intercept
    labelled = trendline | {"display_equation": True, "display_r_squared": True}
    _insert(book, page, _scatter(book, data, labelled))


def add_curve_chart(book: Book, page: Page, working: Page, curve: Area, data: DataSheet) -> None:
    if data.problem.n > _MOST_POINTS_TWICE:
        return
    chart = _scatter(book, data, None)
    x, y = (working.far(Area(curve.row, curve.column + at, curve.height)) for at in (0, 2))
    name = book.t("workbook.fitted_curve")
    chart.add_series({"name": name, "categories": x, "values": y, "line": _LINE, "marker": {"type": "none"}})
    _insert(book, page, chart)


def _scatter(book: Book, data: DataSheet, trendline: dict[str, Any] | None) -> Any:
    problem, chart = data.problem, book.workbook.add_chart({"type": "scatter"})
    sample = evenly_spaced(problem.n, _PREVIEWED_POINTS)
    size = 6 if problem.n <= 200 else 3
    chart.add_series(
        {
            "name": book.t("workbook.data"),
            "categories": data.charted("x"),
            "values": data.charted("y"),
            # What a preview draws; Excel reads the cells.
            "categories_data": problem.x[0].values[sample].tolist(),
            "values_data": problem.y.values[sample].tolist(),
            "marker": {"type": "circle", "size": size, "fill": {"color": GREEN}, "border": {"none": True}},
            "trendline": trendline,
        }
    )
    for column, (variable, set_axis) in enumerate(
        ((problem.x[0], chart.set_x_axis), (problem.y, chart.set_y_axis))
    ):
        kind = kind_of(variable)
        set_axis(
            {
                # As text, a name such as =A!B1 would be taken for a link.
                "name": [data.name, 0, column] if len(variable.name) <= _LONGEST_TITLE else None,
                "name_font": {"bold": False, "color": GREY},
                "num_font": {"color": GREY, "rotation": -30 * (kind in CALENDAR_KINDS and not column)},
                "num_format": column_format(variable),
                "major_gridlines": {"visible": True, "line": _FAINT},
                "line": {"color": "#B8BDBA"},
                "label_position": "low",
            }
        )
    chart.set_title({"none": True})
    chart.set_legend({"none": True})
    chart.set_chartarea({"border": _FAINT})
    chart.set_size({"width": 540, "height": 360})
    chart.show_hidden_data()  # as the formulas count hidden rows too
    return chart


def _insert(book: Book, page: Page, chart: Any) -> None:
    place = {"x_offset": 16, "object_position": 2, "description": book.t("workbook.chart")}
    sheet, left = book.sheet(page.name), max(page.width, page.note_columns)
    sheet.set_column(left, left, _CHART_COLUMN_WIDTH)
    sheet.insert_chart(2, left, chart, place)
    sheet.print_area(0, 0, max(page.printed_rows or page.next_row, _CHART_ROWS) - 1, left)
    sheet.set_landscape()
