"""Native scatter charts: one with Excel's own trendline, one with the live fitted curve."""

from collections.abc import Sequence
from typing import Any

from ...base.arrays import evenly_spaced
from ...base.display import CALENDAR_KINDS
from ...sheets import Sheet
from ...sheets.cells import Area
from ...sheets.trendline import set_intercept
from .book import COLUMNS_BESIDE_CHART, GREEN, GREY, Book, Page
from .data_sheet import DataSheet, column_format, kind_of
from .figure import Figure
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
_STRIP_HEIGHT = 150
_PIXELS_A_POINT = 4 / 3
_LINE = {"color": "#D9730D", "width": 1.75}
_FAINT = {"color": "#E3E5E4"}


def add_trendline_chart(book: Book, page: Page, sheet: Sheet, data: DataSheet) -> None:
    model = data.problem.model
    trendline = {"type": _TYPES[model.family], "order": model.order, "line": _LINE}
    if (intercept := set_intercept(sheet)) is not None:
        trendline["intercept"] = intercept
    labelled = trendline | {"display_equation": True, "display_r_squared": True}
    chart, worksheet = _scatter(book, data, labelled, Figure()), book.sheet(page.name)
    left = max(page.width, page.note_columns)
    chart.set_size({"width": 540, "height": 360})
    worksheet.set_column(left, left, _CHART_COLUMN_WIDTH)
    worksheet.insert_chart(2, left, chart, _placement(book))
    worksheet.print_area(0, 0, max(page.printed_rows or page.next_row, _CHART_ROWS) - 1, left)
    worksheet.set_landscape()


def has_curve_chart(live: LiveFit) -> bool:
    return live.curve is not None and live.problem.n <= _MOST_POINTS_TWICE


def add_curve_chart(book: Book, page: Page, live: LiveFit, figure: Figure) -> None:
    """In the room that the page has left for it."""
    working, curve, chart = live.working, live.curve, _scatter(book, live.data, None, figure)
    assert curve is not None
    x, y = (working.far(Area(curve.row, curve.column + at, curve.height)) for at in (0, 2))
    name, line = book.t("workbook.fitted_curve"), {"line": _LINE, "marker": {"type": "none"}}
    chart.add_series({"name": name, "categories": x, "values": y} | line | figure.curve)
    if figure.zeros:
        chart.add_series(figure.zeros | {"marker": _marker(live.problem.n)})
    if figure.means:
        chart.add_series(figure.means | {"marker": {"type": "long_dash", "fill": {"color": GREY}}})
    if figure.title:
        chart.set_title({"name": figure.title, "name_font": {"size": 12}})
    height, sheet = int(book.chart_room[page.name] * _PIXELS_A_POINT), book.sheet(page.name)
    if figure.residuals:
        height -= _STRIP_HEIGHT
        strip = book.workbook.add_chart({"type": "scatter"})
        strip.add_series(figure.residuals | {"marker": _marker(live.problem.n)})
        title = book.t("figure.residual_in_sigmas" if live.problem.model.sigma else "figure.residual")
        _frame(strip, live.data, (figure.axes[0] | {"name": None}, {"name": title, "num_format": "General"}))
        strip.set_size({"width": 530, "height": _STRIP_HEIGHT})
        sheet.insert_chart(
            page.beside_chart.start, COLUMNS_BESIDE_CHART, strip, _placement(book) | {"y_offset": height}
        )
    chart.set_size({"width": 530, "height": height})
    sheet.insert_chart(page.beside_chart.start, COLUMNS_BESIDE_CHART, chart, _placement(book))


def _marker(count: int) -> dict[str, Any]:
    return {
        "type": "circle",
        "size": 6 if count <= 200 else 3,
        "fill": {"color": GREEN},
        "border": {"none": True},
    }


def _scatter(book: Book, data: DataSheet, trendline: dict[str, Any] | None, figure: Figure) -> Any:
    problem, chart = data.problem, book.workbook.add_chart({"type": "scatter"})
    sample = evenly_spaced(problem.n, _PREVIEWED_POINTS)
    chart.add_series(
        {
            "name": book.t("workbook.data"),
            "categories": data.charted("x"),
            "values": data.charted("y"),
            # What a preview draws; Excel reads the cells.
            "categories_data": problem.x[0].values[sample].tolist(),
            "values_data": problem.y.values[sample].tolist(),
            "marker": _marker(problem.n),
            "trendline": trendline,
        }
        | figure.points
    )
    _frame(chart, data, figure.axes)
    return chart


def _frame(chart: Any, data: DataSheet, axes: Sequence[dict[str, Any]]) -> None:
    problem = data.problem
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
            | axes[column]
        )
    chart.set_title({"none": True})
    chart.set_legend({"none": True})
    chart.set_chartarea({"border": _FAINT})
    chart.show_hidden_data()  # as the formulas count hidden rows too


def _placement(book: Book) -> dict[str, object]:
    return {"x_offset": 16, "object_position": 2, "description": book.t("workbook.chart")}
