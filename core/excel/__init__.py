"""Excel's regression and matrix functions, emulated with Excel's arguments, layouts and errors.

A range is a flat list (a column), a list of rows, an array or a pandas object. A blank cell is None or
NaN, and an omitted argument is None. NaN in a result stands for an error in that cell; where the whole
result would be an error, `ExcelError` is raised.
"""

from .functions import (
    CORREL,
    FORECAST,
    GROWTH,
    INTERCEPT,
    LINEST,
    LOGEST,
    MINVERSE,
    MMULT,
    PEARSON,
    RSQ,
    SLOPE,
    STEYX,
    TREND,
)
from .ranges import ExcelError

__all__ = [
    "CORREL",
    "FORECAST",
    "GROWTH",
    "INTERCEPT",
    "LINEST",
    "LOGEST",
    "MINVERSE",
    "MMULT",
    "PEARSON",
    "RSQ",
    "SLOPE",
    "STEYX",
    "TREND",
    "ExcelError",
]
