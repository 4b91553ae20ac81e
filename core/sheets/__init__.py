"""Each method as a worksheet, described once: the page draws it and the workbook writes it."""

import math
from collections.abc import Callable

import numpy as np

from ..base.messages import Message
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
    result = comparison.methods[method]
    sheet = Sheet(comparison.fit, source)
    if not result.agrees:
        sheet.warning = result.reason or Message("sheets.off", digits=math.floor(result.digits or 0))
    with np.errstate(all="ignore"):
        _RECIPES[method](sheet, result)
    if sheet.warning is not None:
        sheet.show_fit()
    return sheet
