"""A made-up workbook with a few of the mistakes that real ones have, for trying the check."""

import io

import numpy as np

from ..base.messages import Language, Translator
from ..excel import FORECAST, INTERCEPT, SLOPE

_SALES = [412, 431, 468, 455, 497, 512, 548, 531, 574, 603, 589, 596]
_FORECASTS = 6
_STANDARDS = [0, 1, 2, 5, 10, 20, 50]
_ABSORBANCES = [0.002, 0.021, 0.039, 0.104, 0.198, 0.409, 1.006]
_WORKERS = [4, 5, 5, 6, 7, 8, 9, 9]
_OUTPUT = [60, 85, 78, 92, 104, 113, 127, 131]


def example_workbook(language: Language) -> bytes:
    """Each formula is stored with the value that its emulation gives, as Excel would store its own."""
    import xlsxwriter

    t = Translator(language)
    with xlsxwriter.Workbook(file := io.BytesIO(), {"in_memory": True}) as book:
        sales, standards, output = (
            book.add_worksheet(t(f"audit.example_{name}")) for name in ("sales", "standards", "output")
        )
        months = list(range(1, len(_SALES) + 1))
        tables = (
            (sales, "month", months, "sales", _SALES),
            (standards, "concentration", _STANDARDS, "absorbance", _ABSORBANCES),
            (output, "workers", _WORKERS, "output", _OUTPUT),
        )
        for sheet, x_name, x, y_name, y in tables:
            sheet.write_column("A1", [t(f"audit.example_{x_name}"), *x])
            sheet.write_column("B1", [t(f"audit.example_{y_name}"), *y])
            sheet.set_column("A:E", 15)

        # Filled down without $, so that the ranges slide.
        sales.write_row("D1", [t("audit.example_month"), t("audit.example_forecast")])
        for step in range(_FORECASTS):
            row, end, month = step + 2, step + len(_SALES) + 1, len(_SALES) + step + 1
            value = FORECAST(month, _SALES[step:], months[step:])
            sales.write(f"D{row}", month)
            sales.write_formula(f"E{row}", f"=FORECAST(D{row},B{row}:B{end},A{row}:A{end})", None, value)

        # A line chart, which counts 1, 2, 3 over the uneven standards.
        chart, name = book.add_chart({"type": "line"}), standards.name
        ranges = {"categories": [name, 1, 0, len(_STANDARDS), 0], "values": [name, 1, 1, len(_STANDARDS), 1]}
        chart.add_series(ranges | {"trendline": {"type": "linear", "display_equation": True}})
        chart.set_legend({"none": True})
        standards.insert_chart("D2", chart)

        # A sound line, whose coefficients were then typed into a formula.
        slope, intercept = SLOPE(_OUTPUT, _WORKERS), INTERCEPT(_OUTPUT, _WORKERS)
        typed = np.round([slope, intercept], 3).tolist()
        output.write_column("D1", [t("tables.slope"), t("tables.intercept"), t("audit.example_twelve")])
        output.write_formula("E1", "=SLOPE(B2:B9,A2:A9)", None, slope)
        output.write_formula("E2", "=INTERCEPT(B2:B9,A2:A9)", None, intercept)
        output.write_formula("E3", f"={typed[0]}*12+{typed[1]}", None, typed[0] * 12 + typed[1])
    return file.getvalue()
