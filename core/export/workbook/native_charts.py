"""Native scatter charts: one with Excel's own trendline, one with the live fitted curve."""

from typing import Any

from ...base.arrays import evenly_spaced
from ...base.display import CALENDAR_KINDS
from ...sheets import Sheet
from ...sheets.cells import Area
from ...sheets.trendline import set_intercept
from .book import COLUMNS_BESIDE_CHART, GREEN, GREY, Book, Page
from .data_sheet import DataSheet, column_format, kind_of
from .live_fit import LiveFit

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
_PIXELS_A_POINT = 4 / 3
_LINE = {"color": "#D9730D", "width": 1.75}
_FAINT = {"color": "#E3E5E4"}


def add_trendline_chart(book: Book, page: Page, sheet: Sheet, data: DataSheet) -> None:
    model = data.problem.model
    trendline = {"type": _TYPES[model.family], "order": model.order, "line": _LINE}
    if (intercept := set_intercept(sheet)) is not None:
        trendline["intercept"] = intercept
    labelled = trendline | {"display_equation": True, "display_r_squared": True}
    chart, worksheet = _scatter(book, data, labelled), book.sheet(page.name)
    left = max(page.width, page.note_columns)
    chart.set_size({"width": 540, "height": 360})
    worksheet.set_column(left, left, _CHART_COLUMN_WIDTH)
    worksheet.insert_chart(2, left, chart, _placement(book))
    worksheet.print_area(0, 0, max(page.printed_rows or page.next_row, _CHART_ROWS) - 1, left)
    worksheet.set_landscape()


def has_curve_chart(live: LiveFit) -> bool:
    return live.curve is not None and live.problem.n <= _MOST_POINTS_TWICE


def add_curve_chart(book: Book, page: Page, live: LiveFit) -> None:
    """In the room that the page has left for it."""
    working, curve, chart = live.working, live.curve, _scatter(book, live.data, None)
    assert curve is not None
    x, y = (working.far(Area(curve.row, curve.column + at, curve.height)) for at in (0, 2))
    name = book.t("workbook.fitted_curve")
    chart.add_series({"name": name, "categories": x, "values": y, "line": _LINE, "marker": {"type": "none"}})
    chart.set_size({"width": 530, "height": int(book.chart_room[page.name] * _PIXELS_A_POINT)})
    book.sheet(page.name).insert_chart(page.beside_chart.start, COLUMNS_BESIDE_CHART, chart, _placement(book))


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
    chart.show_hidden_data()  # as the formulas count hidden rows too
    return chart


def _placement(book: Book) -> dict[str, object]:
    return {"x_offset": 16, "object_position": 2, "description": book.t("workbook.chart")}
