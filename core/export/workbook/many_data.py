"""All the series on one sheet, one below another, with the series' name in the first column."""

import math
from collections.abc import Callable, Iterable

import numpy as np
from xlsxwriter.utility import quote_sheetname

from ...analysis.reading_lines import distinct_names
from ...analysis.results import Results
from ...base.errors import InputError
from ...base.messages import Translator
from ...base.tabular import text_of
from ...present.many import series_title
from ...sheets.cells import Area
from ...sheets.source import EXCEL_ROWS
from .book import COLUMN_WIDTH, Book, Exact
from .data_sheet import column_format

_SPARE_ROWS = 1000
_SERIES = "data_series"


class LongData:
    """A row that asks for an answer follows its series, and joins it once its blank cell is filled in."""

    def __init__(self, results: Results, t: Translator) -> None:
        fits = results.fits
        whole, (data, codes) = fits.whole, fits.groups.stacked
        self.name, self.series, self.variables = t("workbook.data"), fits.names, data.variables
        rows = np.concatenate([np.flatnonzero(whole.used), *whole.asking])
        rows = rows[codes[rows] >= 0]
        self.rows = rows[np.argsort(codes[rows], kind="stable")]
        self.codes, self.count = codes[self.rows], len(rows)
        if self.count >= EXCEL_ROWS:
            raise InputError("workbook.too_many_rows", count=self.count, limit=EXCEL_ROWS - 1)
        self.first_rows = np.searchsorted(self.codes, np.arange(len(fits))) + 2
        self.count_failed = int((whole.used[self.rows] & ~fits.ok[self.codes]).sum())

        self.ranges = [f"data_x{place}" for place in range(1, len(data.x) + 1)]
        self.ranges += ["data_y", "data_w"][: len(self.variables) - len(data.x)]
        x = [t("workbook.number") if x.column is None else x.name for x in data.x]
        y = "y" if len(fits.groups.ys) > 1 else data.y.name
        title = text_of(series_title(results), t.language)
        self.headers: list[str] = []
        for header in (title, *x, y, *(v.name for v in self.variables[len(x) + 1 :])):
            self.headers.append(f"{header} ({len(self.headers) + 1})" if header in self.headers else header)
        self.labels = _labels(
            results, zip(self.codes.tolist(), data.rows[self.rows].tolist(), strict=True), t
        )

    @property
    def complete_rows(self) -> str:
        return f"SUM({self._complete(self.ranges)})"

    def spans(self, first: str, count: str) -> list[str]:
        """One series' part of each column: every x, then y, then any weights."""
        return [self._span(name, first, count) for name in self.ranges]

    def finding(self, name: str, count: str) -> tuple[str, str]:
        """How many complete rows the series in cell `name` has, and the first; an error if they are apart."""
        first = f"MATCH(TRUE,EXACT({_SERIES},{name}),0)"
        own = f"EXACT({_SERIES},{name})*{self._complete(self.ranges)}"
        together = f"SUM({own}*(ROW({_SERIES})<{first}+{count}))={count}"
        return f"SUM({own})", f"IF({together},{first},NA())"

    def write(self, book: Book, report: Callable[[float], None]) -> None:
        sheet, plain = book.add_sheet(self.name), book.format("plain")
        sheet.set_column(0, len(self.variables), COLUMN_WIDTH + 2)
        sheet.freeze_panes(1, 0)
        height = min(self.count + max(_SPARE_ROWS, self.count // 4), EXCEL_ROWS)
        for column, (header, name) in enumerate(zip(self.headers, (_SERIES, *self.ranges), strict=True)):
            sheet.write_string(0, column, header, book.format("header", right=column > 0))
            # From the header, so that a place in the range is a row number.
            book.workbook.define_name(
                name, f"={quote_sheetname(self.name)}!{Area(0, column, height).absolute}"
            )
        for row, code in enumerate(self.codes.tolist(), 1):
            sheet.write_string(row, 0, str(self.series[code]), plain)
        for column, variable in enumerate(self.variables, 1):
            dated = variable.only(np.isfinite(variable.values))
            look = book.format("plain", column_format(dated), right=True)
            sheet.set_column(column, column, COLUMN_WIDTH + 2, look)
            for row, value in enumerate(variable.values[self.rows].tolist(), 1):
                if math.isfinite(value) and variable.category:
                    sheet.write_string(row, column, variable.category.levels[int(value)], look)
                elif math.isfinite(value):
                    sheet.write_number(row, column, Exact(value), look)
            report(column / len(self.variables))
        for column, (header, cells) in enumerate(self.labels.items(), len(self.headers)):
            sheet.write_string(0, column, header, book.format("header"))
            for row, cell in cells.items():
                (sheet.write_string if isinstance(cell, str) else sheet.write_number)(
                    row, column, cell, plain
                )

    def _complete(self, ranges: list[str]) -> str:
        pairs = zip(self.variables, ranges, strict=True)
        return "*".join(f'({name}<>"")' if v.category else f"ISNUMBER({name})" for v, name in pairs)

    @staticmethod
    def _span(name: str, first: str, count: str) -> str:
        return f"INDEX({name},{first}):INDEX({name},{first}+{count}-1)"


def _labels(
    results: Results, rows: Iterable[tuple[int, int]], t: Translator
) -> dict[str, dict[int, str | float]]:
    """The unknowns' names and any dilutions, by the sheet's row. `rows` are pairs of series and row."""
    known: dict[tuple[int, int], tuple[str, float]] = {}
    for index, each in results.listing.asked.items():
        origins = each.answers.inverse_origins
        for origin, name in zip(origins, distinct_names(origins), strict=True):
            known |= {
                (index, row): (name, factor)
                for row, factor in zip(origin.rows, origin.dilutions, strict=False)
            }
    found = {place: known[row] for place, row in enumerate(rows, 1) if row in known}
    labels: dict[str, dict[int, str | float]] = {}
    if any(name for name, _ in found.values()) or results.analysis.dilution:
        labels[t("lab.sample_name")] = {place: name for place, (name, _) in found.items()}
    if results.analysis.dilution:
        labels[t("lab.dilution")] = {place: factor for place, (_, factor) in found.items()}
    return labels
