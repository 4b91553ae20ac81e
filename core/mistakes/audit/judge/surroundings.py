"""What lies around a regression's ranges on the sheet."""

import numpy as np

from ....base.arrays import Floats
from ..book.places import Area, Place
from ..regression import Regression


def cell_at(regression: Regression, area: Area, position: int) -> Place:
    """The area's first variable, in that row, or in that column where the data run across."""
    return area.over(range(position, position + 1), regression.across).first


def numbers_over(regression: Regression, area: Area, span: range) -> Floats:
    """Positions by variables."""
    numbers = regression.book.block(area.over(span, regression.across)).numbers
    return numbers.T if regression.across else numbers


def is_datum(regression: Regression, area: Area, position: int, like: int) -> bool:
    """Whether a number stands there, other than a formula after typed values, as a total or a forecast is."""
    sheet = regression.book.sheet(area.sheet)
    cell, model = cell_at(regression, area, position), cell_at(regression, area, like)
    if not isinstance(sheet.value(cell), float):
        return False
    return not sheet.is_calculated(cell) or sheet.formula_at.get(cell) is sheet.formula_at.get(model, sheet)


def data_after(regression: Regression, area: Area, at_most: int) -> int:
    """How many more data follow the area without a gap."""
    end, count = area.span(regression.across)[-1], 0
    while count < at_most and is_datum(regression, area, end + count + 1, end):
        count += 1
    return count


def is_monotonic(values: Floats) -> bool:
    steps = np.diff(values)
    return bool((steps >= 0).all() or (steps <= 0).all())
