"""What a spreadsheet may have fitted, and the coefficients that it would have got."""

import sys
from dataclasses import dataclass, replace

import numpy as np

from ..base.arrays import Floats, Integers, Mask
from ..base.errors import InputError
from ..base.messages import Message
from ..fitting.estimators import fit_problem
from ..fitting.fit import Fit
from ..problem.data import Data, Variable
from ..problem.model import Model
from ..problem.posing import Problem, pose

# Solver stops near the minimum, not at it.
SOLVER_SLACK = 3e-4


@dataclass(frozen=True, eq=False)
class Sheet:
    """Every row of the data, gaps included, with the departures from sixfit's own fit that led here."""

    x: tuple[Variable, ...]
    y: Variable
    weights: Variable | None
    model: Model
    rows: Integers
    omitted: Mask
    hidden: Mask
    causes: tuple[Message, ...] = ()

    @classmethod
    def of(cls, fit: Fit) -> "Sheet":
        problem, data, model = fit.problem, fit.problem.data, fit.problem.model
        omitted = np.isin(data.rows, list(problem.left_out))
        hidden = np.zeros(len(omitted), bool) if data.table is None else data.table.hidden
        if problem.design is None:
            model = replace(model, start=dict(zip(problem.unknowns, unknowns_of(fit).tolist(), strict=True)))
        return cls(data.x, data.y, data.weights, model, data.rows, omitted, hidden)

    @property
    def x_names(self) -> list[str]:
        return [x.name for x in self.x]

    def because(self, key: str, /, **values: object) -> "Sheet":
        return replace(self, causes=(*self.causes, Message(key, **values)))

    def has(self, key: str) -> bool:
        return any(cause.key == key for cause in self.causes)

    def fit(self) -> Fit | None:
        y = self.y
        if self.omitted.any():
            y = replace(y, values=np.where(self.omitted, np.nan, y.values))
        try:
            return fit_problem(pose(Data(self.x, y, self.weights), self.model))
        except InputError:
            return None


@dataclass(frozen=True, eq=False)
class Trial:
    sheet: Sheet
    fit: Fit
    values: Floats  # in the order of `terms_of`
    slack: float = 0.0  # relative
    rivals: int = 0  # how many like it were searched to find it

    @classmethod
    def of(cls, sheet: Sheet, fit: Fit) -> "Trial":
        slack = SOLVER_SLACK if fit.estimator == "iterative" else 0.0
        return cls(sheet, fit, coefficients_of(fit.problem, unknowns_of(fit)), slack)

    @property
    def causes(self) -> tuple[Message, ...]:
        return self.sheet.causes

    def misread(self, key: str, values: Floats) -> "Trial":
        return replace(self, sheet=self.sheet.because(key), values=values)


def unknowns_of(fit: Fit) -> Floats:
    return np.array([float(value) for value in fit.regression.values])


@np.errstate(all="ignore")
def coefficients_of(problem: Problem, unknowns: Floats) -> Floats:
    """As a sheet shows them, with the constant even where none is fitted. Works along the last axis."""
    columns: list[Floats | float | None] = []
    for parameter in problem.parameters:
        if parameter.index is None:
            columns.append(parameter.held_at)
        else:
            unknown = unknowns[..., parameter.index]
            columns.append(np.exp(unknown) if parameter.exponentiated else unknown)
    if not problem.model.intercept:
        columns.insert(0, float(problem.model.logarithmic))
    values = np.stack(np.broadcast_arrays(*map(np.asarray, columns)), axis=-1)
    return np.asarray(values.clip(-sys.float_info.max, sys.float_info.max))
