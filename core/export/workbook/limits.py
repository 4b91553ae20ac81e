"""A calibration's figures as formulas: the limits, with the σ that they rest on, and lack of fit."""

import math

import numpy as np

from ...answers.limits import Source
from ...base.display import in_full
from ...base.messages import Message
from . import newton
from .live_fit import LiveFit


def sigma_formula(live: LiveFit, source: Source) -> str:
    if source == "residual_sd":
        return live.sums.sigma
    if source == "blanks":
        return f"STDEV(IF({live.x}=0,{live.y}))"
    lowest = f"{live.x}=MIN({live.x})"
    in_y = f"*AVERAGE(IF({lowest},ABS({live.y})))" if live.fit.curve.logarithmic else ""
    return f"{live.sums.scale}*SQRT(AVERAGE(IF({lowest},1/({live.weights})))){in_y}"


def limit_formula(live: LiveFit, move: str, title: Message, exported: float) -> str | None:
    """The x at which the curve has moved so far from its value at 0."""
    if live.problem.is_line:
        return f"{move}/ABS({live.coefficients[-1]})"
    blank, at_limit = live.fit.curve.at([np.array([0.0, exported])]).tolist()
    if not math.isfinite(exported):
        return None
    # Excel has no value for LN(0), or for 0 to a negative power, where the curve still has a limit.
    at_zero = f"IFERROR({live.on_y_scale(live.at(live.mean, {'x': '0'}))},{in_full(blank)})"
    live.working.section(title, *newton.step_titles(live))
    y = live.working.formula("y", f"{at_zero}{'+' if at_limit > blank else '-'}{move}", at_limit)
    return newton.root_formula(live, in_full(exported), y, (exported, at_limit))


def pure_error_formulas(live: LiveFit) -> tuple[str, str]:
    """The sum of squares within the levels of x, and the number of levels."""
    alike, weights, y = f"--({live.x}=TRANSPOSE({live.x}))", f"({live.weights})", f"({live.observed})"
    means = f"MMULT({alike},{weights}*{y})/MMULT({alike},{weights})"
    return f"SUM({weights}*({y}-{means})^2)", f"ROUND(SUM(1/MMULT({alike},0*{live.x}+1)),0)"
