"""The Analysis ToolPak's reports. They store no ranges, so their data are those that reproduce them."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from ....base.arrays import Floats
from ....base.messages import Message
from ....problem.model import MAX_X_COLUMNS, Model
from ..book.book import Book
from ..book.places import Area, Place
from ..book.sheet import Sheet
from ..book.tree import Ref, joined
from ..regression import Regression, Unchecked, Use

HEADINGS = (("Coefficients", "Standard Error"), ("係数", "標準誤差"))
_SAME = 1e-7
_MOST_CANDIDATES = 20
_WIDEST_SEARCHED = 60  # for data that have changed, every pair of columns is tried


@dataclass(frozen=True)
class Report:
    place: Place
    names: list[str]
    cells: dict[Place, float]  # the coefficients, with the intercept even if it was held at 0
    intercept: bool
    n: int
    sse: float
    total: float
    x_variation: float | None  # of a single x

    def squares_left(self, x: Floats, y: Floats) -> float:
        constant, *slopes = self.cells.values()
        return float(np.square(y - constant - x @ slopes).sum())


def reports(book: Book, name: str) -> Iterator[Regression | Unchecked]:
    sheet = book.sheet(name)
    for first, second in HEADINGS:
        for row, column in np.argwhere(sheet.used.others == first).tolist():
            heading = Place(name, row, column)
            below = heading.moved(1, 0)
            # A table of live formulas in this layout is no report.
            if sheet.value(heading.moved(0, 1)) != second or sheet.is_calculated(below):
                continue
            if report := _read(sheet, heading):
                yield _regression(book, report)
            elif isinstance(sheet.value(below), float):
                yield Unchecked(heading, Message("audit.report_incomplete"))


def _read(sheet: Sheet, heading: Place) -> Report | None:
    """The rows Regression, Residual and Total stand above the heading, with df and SS."""

    def number(down: int, across: int = 0) -> float:
        value = sheet.value(heading.moved(down, across))
        return value if isinstance(value, float) else np.nan

    count, n, sse, total = number(-4), number(-8), number(-3, 1), number(-2, 1)
    if not (1 <= count <= MAX_X_COLUMNS and n > 1 and total >= sse >= 0):
        return None
    rows = range(1, int(count) + 2)
    cells = {heading.moved(row, 0): number(row) for row in rows}
    if np.isnan(list(cells.values())).any():
        return None
    names = [str(sheet.value(heading.moved(row, -1))).strip() for row in rows[1:]]
    intercept = not (number(1) == 0 and np.isnan(number(1, 1)))
    variation = float(np.square(number(-9) / number(2, 1))) if count == 1 and number(2, 1) > 0 else None
    return Report(heading.moved(1, 0), names, cells, intercept, int(n), sse, total, variation)


def _regression(book: Book, report: Report) -> Regression | Unchecked:
    sheets = [book.sheet(name) for name in sorted(book.worksheets, key=report.place.sheet.__ne__)]
    same = next(_reproducing(book, sheets, report), None)
    if not (ranges := same or _nearest(sheets, report)):
        return Unchecked(report.place, Message("audit.report_without_data"))
    use = Use(report.place, Ref.to(ranges[0]), joined(ranges[1]))
    cells = list(report.cells.items())
    stored = dict(cells if report.intercept else cells[1:])  # a dropped intercept still has its row
    return Regression(
        book, "toolpak", [use], Model(intercept=report.intercept), stored=stored, stale=not same
    )


def _reproducing(book: Book, sheets: list[Sheet], report: Report) -> Iterator[tuple[Area, list[Area]]]:
    """y is known by its sum of squares. x is looked for beside it first."""
    ys = list(islice(_with_variation(sheets, report, report.total), _MOST_CANDIDATES))
    starts = [(y, book.sheet(y.sheet), y.top) for y in ys]
    if report.x_variation:
        elsewhere = list(islice(_with_variation(sheets, report, report.x_variation), _MOST_CANDIDATES))
        starts += [(y, book.sheet(x.sheet), x.top) for y in ys for x in elsewhere]
    else:
        starts += [(y, sheet, top) for sheet in sheets for top in _tops(sheet, report.n) for y in ys]
    for y, sheet, top in starts:
        values, rows = book.block(y).numbers.ravel(), sheet.used.numbers[top : top + report.n]
        for columns in _x_choices(sheet, top, report) if len(rows) == report.n else ():
            left = report.squares_left(rows[:, columns], values)
            if abs(left - report.sse) <= _SAME * report.sse + 1e-12 * report.total:
                yield y, [Area(sheet.name, top, j, top + report.n - 1, j) for j in columns]


def _with_variation(sheets: list[Sheet], report: Report, wanted: float) -> Iterator[Area]:
    """Each run of n numbers in a column that has this sum of squares."""
    n = report.n
    for sheet in sheets:
        known = ~np.isnan(sheet.used.numbers)
        for j in np.flatnonzero(known.sum(axis=0) >= n).tolist():
            column = sheet.used.numbers[:, j]
            values = np.nan_to_num(column - np.nanmedian(column) if report.intercept else column)
            running = np.cumsum(np.pad([known[:, j], values, values**2], ((0, 0), (1, 0))), axis=1)
            counts, sums, squares = running[:, n:] - running[:, :-n]
            if report.intercept:
                squares -= sums**2 / n
            tolerance = _SAME * wanted + 1e-14 * running[2, n:]
            for top in np.flatnonzero((counts == n) & (np.abs(squares - wanted) <= tolerance))[:3].tolist():
                yield Area(sheet.name, top, j, top + n - 1, j)


def _tops(sheet: Sheet, length: int) -> list[int]:
    """The rows in which a run of so many numbers begins, the widest tables first."""
    known = ~np.isnan(sheet.used.numbers)
    if len(known) < length:
        return []
    running = np.pad(np.cumsum(known, axis=0, dtype=np.int32), ((1, 0), (0, 0)))
    begins = running[length:] - running[:-length] == length
    begins[1:] &= ~known[: len(begins) - 1]
    widths = begins.sum(axis=1)
    return [top for top in np.argsort(-widths, kind="stable")[:_MOST_CANDIDATES].tolist() if widths[top]]


def _named(sheet: Sheet, top: int, report: Report) -> list[list[int]]:
    """The columns under the report's own labels, if all are there."""
    headers = [str(cell).strip() for cell in sheet.used.part(slice(top - 1, top), slice(None)).cells.flat]
    return [[headers.index(name) for name in report.names]] if set(report.names) <= set(headers) else []


def _x_choices(sheet: Sheet, top: int, report: Report) -> list[list[int]]:
    """The ToolPak takes adjacent columns, but they may have been moved since."""
    count = len(report.names)
    filled = set(np.flatnonzero(~np.isnan(sheet.used.numbers[top])).tolist())
    adjacent = [list(range(j, j + count)) for j in sorted(filled)]
    return [columns for columns in adjacent if filled.issuperset(columns)] + _named(sheet, top, report)


def _nearest(sheets: list[Sheet], report: Report) -> tuple[Area, list[Area]] | None:
    """The columns that have nearly the report's spreads and residuals, as its data would after an edit."""
    best, nearest = np.log(2), None
    for sheet in (sheet for sheet in sheets if sheet.used.shape[1] <= _WIDEST_SEARCHED):
        for top in _tops(sheet, max(3, report.n // 2)):
            rows = sheet.used.numbers[top:]
            lengths = np.vstack([np.isnan(rows), np.ones(rows.shape[1], bool)]).argmax(axis=0)
            long = np.flatnonzero((2 * lengths >= report.n) & (lengths > 2)).tolist()
            unnamed = [[j] for j in long] if report.x_variation else []
            for columns in _named(sheet, top, report) or unnamed:
                for j in set(long) - set(columns):
                    n = int(lengths[[j, *columns]].min())
                    if n > 2 and (distance := _distance(report, rows[:n, columns], rows[:n, j])) < best:
                        y, *x = (Area(sheet.name, top, k, top + n - 1, k) for k in (j, *columns))
                        best, nearest = distance, (y, x)
    return nearest


def _distance(report: Report, x: Floats, y: Floats) -> float:
    """The logarithm of the worst ratio between the data's figures and the report's."""

    def variation(values: Floats) -> float:
        return float(np.square(values - values.mean() if report.intercept else values).sum())

    floor = report.total / 100  # a close fit's residuals grow manyfold with one edit
    ratios = [len(y) / report.n, variation(y) / np.float64(report.total) * report.n / len(y)]
    ratios.append((report.squares_left(x, y) / len(y) * report.n + floor) / np.float64(report.sse + floor))
    if report.x_variation:
        ratios.append(variation(x) / report.x_variation * report.n / len(y))
    return float(np.abs(np.log(ratios)).max())
