"""x from y in cells: Newton's steps on the working sheet, with the values that they will hold."""

from collections.abc import Sequence

import numpy as np

from ...base.arrays import Floats, Mask
from ...base.display import in_full
from ...base.messages import Message
from ...formula import derivative
from ...sheets.cells import Area
from .answer_cells import DASH, working_line
from .live_fit import LiveFit

_STEPS_ON_A_CURVE = 12
_STEPS_ON_A_LINE = 2  # one to land, and one to show that it has


def step_count(live: LiveFit) -> int:
    return _STEPS_ON_A_CURVE if _bends(live) else _STEPS_ON_A_LINE


def step_titles(live: LiveFit) -> list[str]:
    return [f"x{step}" for step in range(step_count(live) + 1)]


def step_formulas(live: LiveFit, start: str, y: str) -> list[str]:
    """For the working sheet's next row, from its second column on."""
    formulas, slope = [start], derivative(live.mean, "x")
    for column in range(1, step_count(live) + 1):
        x = str(Area(live.working.next_row, column))
        step = f"({_target(live, y)}-({live.at(live.mean, {'x': x})}))/({live.at(slope, {'x': x})})"
        formulas.append(f"{x}*EXP({step}/{x})" if _steps_in_logarithm(live) else f"{x}+{step}")
    return formulas


def step_values(live: LiveFit, start: Floats, y: Floats) -> list[Floats]:
    curve, slope, path = live.fit.curve, live.fit.curve.slope(), [start]
    for _ in range(step_count(live)):
        x = path[-1]
        step = ((np.log(y) if curve.logarithmic else y) - curve.mean_at([x])) / slope.mean_at([x])
        path.append(x * np.exp(step / x) if _steps_in_logarithm(live) else x + step)
    return path


def settled_formula(live: LiveFit, before: str, last: str) -> str:
    return f"IFERROR(ABS({last}-{before})<=1E-9*(MAX({live.x})-MIN({live.x}))+1E-13*ABS({last}),FALSE)"


def root_formula(live: LiveFit, near: str, y: str, now: tuple[float, float] | None) -> str:
    """The root nearest to an x, by steps in the working sheet's next row. `now` is what the two hold."""
    start, stored = near, []
    if _bends(live):
        # From the x itself, a step can overshoot on a plateau, and there is none from a slope of 0.
        middles, crosses = _crossings(live, y)
        gaps = f'IFERROR(IF({crosses},ABS({middles}-{near}),""),"")'
        start = f"IFERROR({_middle(live, f'MATCH(MIN({gaps}),{gaps},0)')},{near})"
    if now:
        x, reading = np.array(now)[:, None]
        places, crossed = _crossing_values(live, reading)
        if _bends(live) and crossed.any():
            x = places[[np.where(crossed, np.abs(places - x), np.inf).argmin()]]
        stored = [step.item() for step in step_values(live, x, reading)]
    *_, before, last = working_line(live.working, f"ISNUMBER({y})", step_formulas(live, start, y), stored)
    return f"IF({settled_formula(live, before, last)},{last},{DASH})"


def roots_of(live: LiveFit, readings: Sequence[str], y: Floats, roots: Floats) -> tuple[str, str]:
    """A row of the working sheet for each reading. Gives the ranges of their x and of the readings."""
    working, count = live.working, step_count(live)
    working.section(Message("lab.each_reading"), *step_titles(live), "y", "x")
    top, path = working.next_row, step_values(live, start_values(live, y, roots), y)
    for index, reading in enumerate(readings):
        before, last, cell = (str(Area(working.next_row, count + offset)) for offset in range(3))
        start = start_formula(live, cell, (y[index], roots[index]) if np.isfinite(roots[index]) else None)
        root = f"IF({settled_formula(live, before, last)},{last},{DASH})"
        stored = [*(step[index] for step in path), y[index], roots[index]]
        working_line(working, "TRUE", [*step_formulas(live, start, cell), reading, root], stored)
    each_x, each_y = (working.far(Area(top, count + offset, len(readings))) for offset in (3, 2))
    return each_x, each_y


def start_formula(live: LiveFit, y: str, exported: tuple[float, float] | None) -> str:
    """The first crossing on the drawn curve; else the x of this y at the export; else the nearest point."""
    crosses, gaps = _crossings(live, y)[1], f"ABS({_part(live, 1)}-{_target(live, y)})"
    otherwise = f"INDEX({_part(live, 0)},MATCH(MIN({gaps}),{gaps},0))"
    if exported is not None:
        reading, root = map(in_full, exported)
        otherwise = f"IF({y}={reading},{root},{otherwise})"
    return f"IFERROR({_middle(live, f'MATCH(TRUE,{crosses},0)')},{otherwise})"


def start_values(live: LiveFit, y: Floats, roots: Floats) -> Floats:
    middles, crosses = _crossing_values(live, y)
    otherwise = np.where(np.isfinite(roots), roots, live.grid[np.abs(_gaps(live, y)).argmin(axis=1)])
    return np.where(crosses.any(axis=1), middles[crosses.argmax(axis=1)], otherwise)


def _crossings(live: LiveFit, y: str) -> tuple[str, str]:
    """For each step of the drawn curve: its middle, and whether the curve crosses y in it."""
    before, after = (f"SIGN({_part(live, 1, skip, 1)}-{_target(live, y)})" for skip in (0, 1))
    return f"({_part(live, 0, 0, 1)}+{_part(live, 0, 1, 1)})/2", f"{before}<>{after}"


def _middle(live: LiveFit, step: str) -> str:
    return f"(INDEX({_part(live, 0, 0, 1)},{step})+INDEX({_part(live, 0, 1, 1)},{step}))/2"


def _part(live: LiveFit, column: int, skip: int = 0, drop: int = 0) -> str:
    curve = live.curve
    assert curve is not None
    return live.working.far(Area(curve.row + skip, curve.column + column, curve.height - drop))


def _crossing_values(live: LiveFit, y: Floats) -> tuple[Floats, Mask]:
    return (live.grid[:-1] + live.grid[1:]) / 2, np.diff(np.sign(_gaps(live, y))) != 0


def _gaps(live: LiveFit, y: Floats) -> Floats:
    curve = live.fit.curve
    return curve.mean_at([live.grid]) - (np.log(y) if curve.logarithmic else y)[:, None]


def _bends(live: LiveFit) -> bool:
    return live.problem.model.family in ("polynomial", "formula")


def _target(live: LiveFit, y: str) -> str:
    return f"LN({y})" if live.fit.curve.logarithmic else y


def _steps_in_logarithm(live: LiveFit) -> bool:
    """These models are straight in ln x, so one step lands on the root and none goes below 0."""
    return live.problem.model.family in ("log", "power")
