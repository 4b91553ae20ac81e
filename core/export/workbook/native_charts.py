"""Native scatter charts: one with Excel's own trendline, one with the live fitted curve."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ...base.display import CALENDAR_KINDS
from ...present.figure import strip_title
from ...present.many_charts import COLOURS
from ...sheets import Sheet
from ...sheets.trendline import set_intercept
from .book import GREEN, GREY, Book, Page
from .data_sheet import DataSheet, column_format, kind_of
from .figure import Frame, Link, Marks, data_points, plain_frame
from .live_fit import LiveFit

_TYPES = {
    "linear": "linear",
    "polynomial": "polynomial",
    "exp": "exponential",
    "log": "log",
    "power": "power",
}
_MOST_POINTS_TWICE = 50_000  # past this, a second chart of every point would slow Excel for little gain
_CHART_COLUMN_WIDTH, _CHART_ROWS = 81, 22
STRIP_HEIGHT = 150
_LINE = {"color": "#D9730D", "width": 1.75}
_FAINT = {"color": "#E3E5E4"}


def add_trendline_chart(book: Book, page: Page, sheet: Sheet, data: DataSheet) -> None:
    model = data.problem.model
    trendline = {"type": _TYPES[model.family], "order": model.order, "line": _LINE}
    if (intercept := set_intercept(sheet)) is not None:
        trendline["intercept"] = intercept
    labelled = trendline | {"display_equation": True, "display_r_squared": True}
    chart, worksheet = _scatter(book, frame_of(data)), book.sheet(page.name)
    looks = {"name": book.t("workbook.data"), "marker": _marker(data.problem.n, GREEN), "trendline": labelled}
    chart.add_series(data_points(data) | looks)
    left = max(page.width, page.note_columns)
    chart.set_size({"width": 540, "height": 360})
    worksheet.set_column(left, left, _CHART_COLUMN_WIDTH)
    worksheet.insert_chart(2, left, chart, _placement(book))
    worksheet.print_area(0, 0, max(page.printed_rows or page.next_row, _CHART_ROWS) - 1, left)
    worksheet.set_landscape()


def has_curve_chart(live: LiveFit) -> bool:
    return live.curve is not None and live.problem.n <= _MOST_POINTS_TWICE


def frame_of(data: DataSheet) -> Frame:
    return plain_frame(data.problem, [[data.name, 0, column] for column in (0, 1)])


def add_curve_chart(
    book: Book,
    sheet: str,
    corner: tuple[int, int],
    size: tuple[int, int],
    frame: Frame,
    series: Sequence[tuple[Link | None, Marks]],
) -> None:
    """With any strip of residuals, in the room of `size` pixels. A single fit has no name."""
    chart, (width, height), named = _scatter(book, frame), size, series[0][0] is not None
    strip = None
    if series[0][1].residuals:
        title = book.t(strip_title(frame.problem))
        axes = frame.axes[0] | {"name": None}, {"name": title, "num_format": "General"}
        strip, height = _scatter(book, replace(frame, axes=axes, title=None)), height - STRIP_HEIGHT
    colours = COLOURS if named else (GREEN,)
    for (name, marks), colour in zip(series, colours, strict=False):
        chart.add_series(
            marks.points | {"name": name or book.t("workbook.data"), "marker": _marker(marks.count, colour)}
        )
    for (_, marks), colour in zip(series, colours, strict=False):
        dots, line = {"marker": _marker(marks.count, colour)}, _LINE | ({"color": colour} if named else {})
        chart.add_series(
            marks.curve | {"name": book.t("workbook.fitted_curve"), "line": line, "marker": {"type": "none"}}
        )
        if marks.zeros:
            chart.add_series(marks.zeros | dots)
        if marks.means:
            chart.add_series(
                marks.means
                | {"marker": {"type": "long_dash", "fill": {"color": GREY}, "border": {"none": True}}}
            )
        if strip and marks.residuals:
            strip.add_series(marks.residuals | dots)
    if named:
        chart.set_legend({"position": "top", "delete_series": list(range(len(series), len(chart.series)))})
    chart.set_size({"width": width, "height": height})
    book.sheet(sheet).insert_chart(*corner, chart, _placement(book))
    if strip:
        strip.set_size({"width": width, "height": STRIP_HEIGHT})
        book.sheet(sheet).insert_chart(*corner, strip, _placement(book) | {"y_offset": height})


def _marker(count: int, colour: str) -> dict[str, Any]:
    return {
        "type": "circle",
        "size": 6 if count <= 200 else 3,
        "fill": {"color": colour},
        "border": {"none": True},
    }


def _scatter(book: Book, frame: Frame) -> Any:
    problem, chart = frame.problem, book.workbook.add_chart({"type": "scatter"})
    for column, (variable, set_axis) in enumerate(
        ((problem.x[0], chart.set_x_axis), (problem.y, chart.set_y_axis))
    ):
        kind = kind_of(variable)
        set_axis(
            {
                "name_font": {"bold": False, "color": GREY},
                "num_font": {"color": GREY, "rotation": -30 * (kind in CALENDAR_KINDS and not column)},
                "num_format": column_format(variable),
                "major_gridlines": {"visible": True, "line": _FAINT},
                "line": {"color": "#B8BDBA"},
                "label_position": "low",
            }
            | frame.axes[column]
        )
    chart.set_title({"name": frame.title, "name_font": {"size": 12}} if frame.title else {"none": True})
    chart.set_legend({"none": True})
    chart.set_chartarea({"border": _FAINT})
    chart.show_hidden_data()  # as the formulas count hidden rows too
    return chart


def _placement(book: Book) -> dict[str, object]:
    return {"x_offset": 16, "object_position": 2, "description": book.t("workbook.chart")}
