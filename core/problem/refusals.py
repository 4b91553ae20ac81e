"""What cannot be fitted, each refused with its cause and its cure."""

import math
from typing import TYPE_CHECKING

import numpy as np

from ..base.arrays import Integers, Mask
from ..base.display import shown
from ..base.errors import InputError
from ..base.notices import Cure
from ..formula import to_excel
from .centres import direct_formula
from .data import Data

if TYPE_CHECKING:
    from .posing import Problem


def unknown_rows(data: Data, unknown: set[int]) -> list[int]:
    """A run may cross a total or a blank line, and a row stays left out while another range is chosen."""
    if data.table is None:
        return sorted(unknown)
    if data.table.read_as.cells or data.table.edits:
        return []
    sheet, header = data.table.sheet, data.table.read_as.header_row
    last = sheet.left + sheet.width if data.table.read_as.layout == "rows" else sheet.top + sheet.height
    return sorted(row for row in unknown if row == header or not 0 < row <= last)


def refuse_rows(faulty: Mask, rows: Integers, key: str, *cures: Cure, **values: object) -> None:
    if faulty.any():
        numbers = rows[faulty].tolist()
        raise InputError(key, *cures, Cure("cure.leave_out", exclude=numbers), rows=numbers, **values)


def check_size(problem: "Problem") -> None:
    needed = max(2, len(problem.unknowns))
    if problem.n < needed and problem.data.conditions and not problem.data.wanted.all():
        conditions = [condition.text for condition in problem.data.conditions]
        raise InputError("rows.too_few", count=problem.n, needed=needed, conditions=conditions)
    if problem.n < needed:
        names = [variable.name for variable in problem.data.variables]
        raise InputError("input.too_few_rows", count=problem.n, needed=needed, columns=names)
    # A few units in the last place are rounding (0.1 + 0.2 beside 0.3), not variation.
    if all(x.extent[1] - x.extent[0] <= 2 * math.ulp(x.extent[1]) for x in problem.x):
        first = problem.x[0]
        names = [x.name for x in problem.x]
        if any(x.tails is not None and np.ptp(x.tails) for x in problem.x):
            raise InputError("input.no_term_varies", terms=names)
        raise InputError("input.constant_x", columns=names, value=shown(first.extent[0], first.kind, 15))


def check_logarithms(problem: "Problem") -> None:
    x, y = problem.x[0], problem.y
    if problem.model.logarithmic and y.extent[0] <= 0:
        formula = direct_formula(problem.model, x)
        cure = Cure("cure.fit_y_itself", model=formula)
        refuse_rows(y.values <= 0, problem.rows, "input.y_not_positive", cure, column=y.name, formula=formula)
    if problem.model.family in ("log", "power") and x.extent[0] <= 0:
        refuse_rows(x.values <= 0, problem.rows, "input.x_not_positive", column=x.name)


def check_weights(problem: "Problem") -> None:
    rule, column = problem.model.weight_rule, problem.weight_column
    if column and problem.model.sigma:
        refuse_rows(column.values <= 0, problem.rows, "lab.bad_sigma", column=column.name)
    if rule and "x" in rule and len(problem.x) > 1:
        raise InputError("input.weight_rule_one_x", rule=rule)
    if (weights := problem.weight_variable) and not 0 < weights.extent[0] <= weights.extent[1] < np.inf:
        faulty = ~((weights.values > 0) & (weights.values < np.inf))
        refuse_rows(faulty, problem.rows, "input.bad_weight", weights=weights.name)


def check_terms(problem: "Problem") -> None:
    if problem.design is None:
        return
    if problem.model.family == "formula":
        for tree in (*problem.design.basis, problem.design.offset):
            undefined = ~np.isfinite(problem.values_of(tree))
            refuse_rows(undefined, problem.rows, "input.term_undefined", term=to_excel(tree))
    if problem.model.family == "polynomial":
        x, order = problem.x[0], problem.model.order
        if abs(math.log10(max(map(abs, x.extent)))) * order > 300:
            raise InputError("input.out_of_range", columns=[x.name])
