"""Results from a DataFrame or a file, and the numbers in their workbook."""

import io

import openpyxl

from sixfit.analysis.opening import open_table
from sixfit.analysis.results import run


def results_of(choices, table):
    contents = table if isinstance(table, bytes) else table.to_csv(index=False).encode()
    return run(*open_table(contents, choices))


def opened(contents, **options):
    return openpyxl.load_workbook(io.BytesIO(contents), **options)


def numbers(book, sheets=("Summary", "Forecasts", "x from y")):
    cells = (cell for name in sheets if name in book for row in book[name].iter_rows() for cell in row)
    return {(c.parent.title, c.coordinate): c.value for c in cells if isinstance(c.value, int | float)}
