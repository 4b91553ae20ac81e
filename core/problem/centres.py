"""Round numbers from which to measure an x that lies far from 0."""

import math

import numpy as np

from ..base.arrays import evenly_spaced
from ..base.display import CALENDAR_KINDS, in_full
from .data import Variable
from .model import Model


def centre_of(variable: Variable, degree: int = 1) -> float:
    """A round number amid the values: subtracting it stops their powers from cancelling."""
    low, high = variable.extent
    if degree == 1 and variable.kind in CALENDAR_KINDS:
        return float(math.floor(low))
    if degree > 1:
        sample = np.sort(variable.values[evenly_spaced(len(variable.values), 1001)])
        low, high = float(sample[len(sample) * 35 // 100]), float(sample[len(sample) * 65 // 100])
    if low <= 0 <= high:
        return 0.0
    middle = low / 2 + high / 2
    return next(
        (near for digits in range(15) if low <= (near := float(f"{middle:.{digits}e}")) <= high), middle
    )


def direct_formula(model: Model, x: Variable) -> str:
    """The formula that fits an exponential or power model on y itself."""
    low, high = x.extent
    far_from_zero = abs(low) > 10 * (high - low)
    if model.family == "exp":
        centre = centre_of(x) if far_from_zero and model.intercept and model.intercept_at is None else 0
        growth = f"EXP(b*(x{'-' if centre > 0 else '+'}{in_full(abs(centre))}))" if centre else "EXP(b*x)"
    else:
        growth = f"(x/{in_full(centre_of(x))})^b" if far_from_zero and model.intercept else "x^b"
    if model.intercept_at is not None:
        return f"{in_full(model.intercept_at)}*{growth}"
    return f"a*{growth}" if model.intercept else growth
