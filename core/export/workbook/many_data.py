"""All the series on one sheet, one below another, with the series' name in the first column."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import repeat

import numpy as np
from xlsxwriter.utility import quote_sheetname

from ...analysis.reading_lines import distinct_names
from ...analysis.results import Results
from ...base.arrays import Integers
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
_LABELS = {"sample": "lab.sample_name", "dilution": "lab.dilution", "qc": "many.qc", "key": "many.key"}
_MOST_LINKED = 100


class LongData:
    """QC rows follow their series, as do rows that ask for an answer, which join it once complete."""

    def __init__(self, results: Results, t: Translator) -> None:
        fits = results.fits
        whole, (data, codes) = fits.whole, fits.groups.stacked
        self.name, self.series, self.variables = t("workbook.data"), fits.names, data.variables
        rows = np.concatenate([np.flatnonzero(whole.used), whole.controls, *whole.asking])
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
        # The sheet's rows that are not fitted, by series and by row of the user's file.
        self.places: dict[tuple[int, int], list[int]] = {}
        for place in np.flatnonzero(~whole.used[self.rows]).tolist():
            self.places.setdefault((int(self.codes[place]), int(data.rows[self.rows[place]])), []).append(
                place + 1
            )
        self.labels = _labels(results, self.rows, self.places)
        headers: list[str] = []
        weights = (variable.name for variable in self.variables[len(x) + 1 :])
        for header in (title, *x, y, *weights, *(t(_LABELS[label]) for label in self.labels)):
            headers.append(f"{header} ({len(headers) + 1})" if header in headers else header)
        self.headers = headers[: len(self.variables) + 1]
        self.label_headers = dict(zip(self.labels, headers[len(self.headers) :], strict=True))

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
        sheet.set_column(0, len(self.variables) + len(self.labels), COLUMN_WIDTH + 2)
        sheet.freeze_panes(1, 0)
        height = min(self.count + max(_SPARE_ROWS, self.count // 4), EXCEL_ROWS)
        names = (_SERIES, *self.ranges, *(f"data_{label}" for label in self.labels))
        headers = (*self.headers, *self.label_headers.values())
        for column, (header, name) in enumerate(zip(headers, names, strict=True)):
            sheet.write_string(0, column, header, book.format("header", right=0 < column < len(self.headers)))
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
        for column, cells in enumerate(self.labels.values(), len(self.headers)):
            for row, cell in cells.items():
                (sheet.write_string if isinstance(cell, str) else sheet.write_number)(
                    row, column, cell, plain
                )

    def _complete(self, ranges: list[str]) -> str:
        pairs = zip(self.variables, ranges, strict=True)
        tests = [f'({name}<>"")' if v.category else f"ISNUMBER({name})" for v, name in pairs]
        return "*".join([*tests, '(data_qc="")'] if "qc" in self.labels else tests)

    @staticmethod
    def _span(name: str, first: str, count: str) -> str:
        return f"INDEX({name},{first}):INDEX({name},{first}+{count}-1)"


class SeriesLinks:
    """One series' unknowns and QC rows, found by their keys, which stay with them through a sort."""

    def __init__(self, data: LongData, series: int) -> None:
        self.data, self.series = data, series

    def mean(self, column: str, rows: Sequence[int], nth: int | None = None) -> str | None:
        cells, own = "data_x1" if column == "x" else f"data_{column}", self._own(rows, nth)
        if not own or (cells not in self.data.ranges and column not in self.data.labels):
            return None
        return f"AVERAGE(IF({own}*ISNUMBER({cells}),{cells}))"

    def count(self, rows: Sequence[int]) -> str | None:
        return f"SUM({own}*ISNUMBER(data_y))" if (own := self._own(rows)) else None

    def _own(self, rows: Sequence[int], nth: int | None = None) -> str | None:
        keys = [key for row in rows for key in self.data.places[self.series, row]]
        tests = [f"(data_key={key})" for key in (keys if nth is None else keys[nth : nth + 1])]
        return f"({'+'.join(tests)})" if 0 < len(tests) <= _MOST_LINKED else None


def _labels(
    results: Results, indices: Integers, places: Mapping[tuple[int, int], list[int]]
) -> dict[str, dict[int, str | float]]:
    """What else there is to say of the rows that are not fitted, by column and by the sheet's row.

    `indices` are the sheet's rows in the data of all the series.
    """
    labels: dict[str, dict[int, str | float]] = {label: {} for label in _LABELS}

    def put(label: str, series: int, rows: Sequence[int], values: Iterable[str | float]) -> None:
        labels[label].update(
            zip((place for row in rows for place in places[series, row]), values, strict=False)
        )

    for index, each in results.listing.asked.items():
        origins, problem = each.answers.inverse_origins, each.problem
        controls = list(dict.fromkeys(problem.data.rows[problem.controls].tolist()))
        for origin in each.answers.prediction_origins:
            put("sample", index, origin.rows if origin.name else (), repeat(origin.name))
        for origin, name in zip(origins, distinct_names(origins), strict=True):
            # Replicate columns become rows, which only a name keeps together.
            if origin.rows and (name or len(origin.readings) > 1):
                put("sample", index, origin.rows, repeat(name or f"#{origin.rows[0]}"))
            put("dilution", index, origin.rows if each.questions.dilution else (), origin.dilutions)
        for row in (*controls, *(row for origin in origins for row in origin.rows)):
            put("key", index, [row], places[index, row])
    labels["qc"] = dict.fromkeys(
        (np.flatnonzero(np.isin(indices, results.fits.whole.controls)) + 1).tolist(), "QC"
    )
    # A series that failed has no answers, so its cells are copied as they stand.
    failed = [place for (index, _), own in places.items() if index in results.fits.failures for place in own]
    named_by = next(
        filter(None, (each.answers.sample_column for each in results.listing.asked.values())), None
    )
    table, columns = (
        results.fits.whole.data.table,
        {"sample": named_by, "dilution": results.reported.questions.dilution},
    )
    for label, header in columns.items():
        if table and header:
            labels[label] |= {place: table.column(header).text(indices[place - 1]) for place in failed}
    return {label: cells for label, cells in labels.items() if cells}
