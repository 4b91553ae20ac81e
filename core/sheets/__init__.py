"""Each method as a worksheet, described once: the page draws it and the workbook writes it."""

from collections.abc import Callable

import numpy as np

from ..methods.comparison import Comparison
from ..methods.referee import MethodResult
from . import hand_formula, linest, matrix, slope_intercept, solver, trendline
from .sheet import Sheet
from .source import Source

__all__ = ["Sheet", "Source", "describe"]

_RECIPES: dict[str, Callable[[Sheet, MethodResult], None]] = {
    "formula": hand_formula.lay_out,
    "slope_intercept": slope_intercept.lay_out,
    "linest": linest.lay_out,
    "trendline": trendline.lay_out,
    "solver": solver.lay_out,
    "matrix": matrix.lay_out,
}


def describe(comparison: Comparison, method: str, source: Source) -> Sheet:
    """The sheet of a method that applies. One that fails holds the errors that Excel would show."""
    sheet = Sheet(comparison.fit, source)
    with np.errstate(all="ignore"):
        _RECIPES[method](sheet, comparison.methods[method])
    return sheet
