"""x from y in cells: Newton's steps on the working sheet, with the values that they will hold."""

from collections.abc import Sequence

import numpy as np

from ...base.arrays import Floats
from ...base.display import in_full
from ...formula import derivative
from ...sheets.cells import Area
from .answer_cells import DASH, working_line
from .live_fit import LiveFit

_STEPS_ON_A_CURVE = 12
_STEPS_ON_A_LINE = 2  # one to land, and one to show that it has


def step_count(live: LiveFit) -> int:
    return _STEPS_ON_A_CURVE if live.problem.model.family in ("polynomial", "formula") else _STEPS_ON_A_LINE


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


def path_from(live: LiveFit, start: float, y: float) -> list[float]:
    return [step.item() for step in step_values(live, np.array([start]), np.array([y]))]


def settled_formula(live: LiveFit, before: str, last: str) -> str:
    return f"IFERROR(ABS({last}-{before})<=1E-9*(MAX({live.x})-MIN({live.x}))+1E-13*ABS({last}),FALSE)"


def root_formula(live: LiveFit, start: str, y: str, stored: Sequence[float]) -> str:
    """Puts the steps from `start` in the working sheet's next row, whose values are `stored`."""
    *_, before, last = working_line(live.working, f"ISNUMBER({y})", step_formulas(live, start, y), stored)
    return f"IF({settled_formula(live, before, last)},{last},{DASH})"


def start_formula(live: LiveFit, y: str, exported: tuple[float, float] | None) -> str:
    """The first crossing on the drawn curve; else the x of this y at the export; else the nearest point."""
    working, curve, target = live.working, live.curve, _target(live, y)
    assert curve is not None

    def part(column: int, skip: int, drop: int) -> str:
        return working.far(Area(curve.row + skip, curve.column + column, curve.height - drop))

    crossing = f"MATCH(TRUE,SIGN({part(1, 0, 1)}-{target})<>SIGN({part(1, 1, 1)}-{target}),0)"
    gaps = f"ABS({part(1, 0, 0)}-{target})"
    otherwise = f"INDEX({part(0, 0, 0)},MATCH(MIN({gaps}),{gaps},0))"
    if exported is not None:
        reading, root = map(in_full, exported)
        otherwise = f"IF({y}={reading},{root},{otherwise})"
    return f"IFERROR((INDEX({part(0, 0, 1)},{crossing})+INDEX({part(0, 1, 1)},{crossing}))/2,{otherwise})"


def start_values(live: LiveFit, y: Floats, roots: Floats) -> Floats:
    curve, area = live.fit.curve, live.curve
    assert area is not None
    points = np.linspace(*live.problem.x[0].extent, area.height)
    gaps = curve.mean_at([points]) - (np.log(y) if curve.logarithmic else y)[:, None]
    crosses = np.diff(np.sign(gaps)) != 0
    first = crosses.argmax(axis=1)
    otherwise = np.where(np.isfinite(roots), roots, points[np.abs(gaps).argmin(axis=1)])
    return np.where(crosses.any(axis=1), (points[first] + points[first + 1]) / 2, otherwise)


def _target(live: LiveFit, y: str) -> str:
    return f"LN({y})" if live.fit.curve.logarithmic else y


def _steps_in_logarithm(live: LiveFit) -> bool:
    """These models are straight in ln x, so one step lands on the root and none goes below 0."""
    return live.problem.model.family in ("log", "power")
