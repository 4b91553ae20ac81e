"""Workbooks to check, with the values that LibreOffice works out stored as Excel would store them."""

import io

import numpy as np
import openpyxl
import xlsxwriter
from office import recalculate

X = [1, 3, 4, 8, 9, 13, 15, 16, 20, 23, 24, 28]
Y = [-4.9, -1.2, 3.1, 11.4, 15.8, 23.6, 30.7, 31.1, 42.9, 48.4, 53.0, 61.2]
XS, YS = "$A$2:$A$13", "$B$2:$B$13"


class Maker:
    """Sheet Data has x in A2:A13 and y in B2:B13, under their headers."""

    def __init__(self, book, values):
        self.book, self.values = book, values
        self.sheet = book.add_worksheet("Data")
        self.down("A1", ["Workers", *X])
        self.down("B1", ["Output", *Y])

    def stored(self, row, column):
        value = self.values and self.values.cell(row + 1, column + 1).value
        return "" if value is None else value

    def put(self, address, value, shift=(0, 0)):
        row, column = np.add(xlsxwriter.utility.xl_cell_to_rowcol(address), shift).tolist()
        if isinstance(value, str) and value.startswith("="):
            self.sheet.write_formula(row, column, value, None, self.stored(row, column))
        elif value is None:
            self.sheet.write_blank(row, column, None, self.book.add_format())
        else:
            self.sheet.write(row, column, value)

    def down(self, address, values):
        for index, value in enumerate(values):
            self.put(address, value, (index, 0))

    def across(self, address, values):
        for index, value in enumerate(values):
            self.put(address, value, (0, index))

    def fill(self, address, formula, count, across=False):
        """As dragging the cell's handle does."""
        row, column = xlsxwriter.utility.xl_cell_to_rowcol(address)
        original = openpyxl.formula.translate.Translator(formula, address)
        for index in range(count):
            shift = (0, index) if across else (index, 0)
            cell = xlsxwriter.utility.xl_rowcol_to_cell(row + shift[0], column + shift[1])
            self.put(cell, original.translate_formula(cell))

    def array(self, cells, formula):
        (top, left), (bottom, right) = map(xlsxwriter.utility.xl_cell_to_rowcol, cells.split(":"))
        self.sheet.write_array_formula(top, left, bottom, right, formula, None, self.stored(top, left) or 0)
        for row, column in list(np.ndindex(bottom - top + 1, right - left + 1))[1:]:
            if not isinstance(value := self.stored(top + row, left + column), str):
                self.sheet.write_number(top + row, left + column, value)

    def chart(self, kind="scatter", x=XS, y=YS, at="K2", dates=False, **trendline):
        chart = self.book.add_chart({"type": kind})
        ranges = {"values": y, "categories": x}
        series = {
            name: cells if "!" in cells else f"=Data!{cells}" for name, cells in ranges.items() if cells
        }
        chart.add_series(series | {"trendline": {"type": "linear", "display_equation": True} | trendline})
        chart.set_x_axis({"date_axis": dates})
        self.sheet.insert_chart(at, chart)

    def report(self, x, y, names=("X Variable 1",), japanese=False, intercept=True):
        """The cells of the ToolPak's report that the check reads, on a sheet of their own."""
        import statsmodels.api as sm

        fit = sm.OLS(y, sm.add_constant(x) if intercept else x).fit()
        sheet = self.book.add_worksheet("Report")
        total = fit.centered_tss if intercept else fit.uncentered_tss
        sheet.write_column("B7", [fit.scale**0.5, len(y)])
        sheet.write_column("B12", [len(names), fit.df_resid])
        sheet.write_column("C13", [fit.ssr, total])
        sheet.write_row("B16", ["係数", "標準誤差"] if japanese else ["Coefficients", "Standard Error"])
        sheet.write_column("A17", ["切片" if japanese else "Intercept", *names])
        sheet.write_column("B17", fit.params if intercept else [0, *fit.params])
        sheet.write_column("C17", fit.bse if intercept else ["#N/A", *fit.bse])

    def solver(self, start, curve="$G$1*A2+$G$2", **settings):
        self.down("G1", start)
        self.fill("C2", f"={curve}", len(X))
        self.fill("D2", "=(B2-C2)^2", len(X))
        self.put("H1", settings.pop("objective", "=SUM(D2:D13)"))
        model = {"adj": f"Data!$G$1:$G${len(start)}", "opt": "Data!$H$1", "typ": 2, "neg": 2} | settings
        for name, value in model.items():
            self.book.define_name(f"Data!solver_{name}", f"={value}")


def made(build, values=None):
    with xlsxwriter.Workbook(file := io.BytesIO(), {"use_future_functions": True}) as book:
        build(Maker(book, values))
    return file.getvalue()


def calculated(builds, folder):
    """The bytes of each workbook, by its name. All are worked out as sheets of one, which is quicker."""
    together = openpyxl.Workbook()
    for build in builds.values():
        sheet = together.create_sheet()
        for row in openpyxl.load_workbook(io.BytesIO(made(build)))["Data"]:
            for cell in row:
                sheet[cell.coordinate] = cell.value
    values = recalculate(folder, [together])[0].worksheets[1:]
    return {name: made(build, each) for (name, build), each in zip(builds.items(), values, strict=True)}
