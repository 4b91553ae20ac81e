"""Solver's model: variable cells, a column of squared residuals, their sum, and the path that it took."""

import math
from collections.abc import Sequence

from ..base.display import rounded
from ..base.messages import Message
from ..formula import Node, Number, multiply, power, substitute, subtract
from ..formula.tree import TWO, Name
from ..methods.cures import reaching_start
from ..methods.quasi_newton import Run
from ..methods.referee import MethodResult
from ..methods.solver import start_of
from ..problem.model import formula_tree
from ..problem.posing import Problem
from .cells import Area, Cell
from .formulas import combination, unknown
from .sheet import Sheet

CONVERGENCE = 1e-12
_FIRST_STEPS, _LAST_STEPS = 8, 3
_AT_MOST, _AT_LEAST = 1, 3  # Solver's codes for a constraint's relation


def lay_out(sheet: Sheet, result: MethodResult) -> None:
    problem, weights = sheet.problem, sheet.weights()
    observed = problem.design.observed if problem.design else Name("y")
    scale = "ln y" if problem.model.logarithmic else "y"
    fitted = sheet.column(model_tree(problem), Message("sheets.fitted", y=scale))
    square = multiply(weights or Number(1.0), power(subtract(observed, fitted), TWO))
    squares = sheet.column(
        square, Message("sheets.squares" if weights is None else "sheets.weighted_squares")
    )

    if _holds_the_fit(sheet):
        sheet.warning = None
    bounds = [problem.model.bounds.get(name) for name in problem.unknowns]
    titles = [Message("sheets.at_least"), Message("sheets.at_most")] if any(bounds) else []
    answers = sheet.reserve_answer(*titles)
    for index, (area, value) in enumerate(zip(answers, _values(sheet, result), strict=True)):
        sheet.inputs[unknown(index).name] = area, value
        sheet.answer(area, None, value)
    changing = Area(min(area.row for area in answers), answers[0].column, len(answers))
    better = None if result.agrees else reaching_start(sheet.fit)
    if sheet.source.beside or (better and sheet.warning):
        _start(sheet, answers, changing, better or start_of(problem).tolist())

    sheet.section(Message("sheets.objective"), "")
    total = f"SUM({sheet.range_of(squares)})"
    objective = sheet.enter(Message("sheets.sum_of_squares"), total, float(sheet.values(squares).sum()))
    if sheet.warning is not None and result.run is not None:
        sums = {"reached": rounded(result.run.path[-1].sse), "least": rounded(sheet.fit.regression.sse)}
        key = "sheets.off" if sums["reached"] == sums["least"] else "sheets.stopped_short"
        sheet.warning = Message(key, digits=math.floor(result.digits or 0), **sums)
    if sheet.warning is not None and better:
        sheet.warning = Message("sheets.with_better_start", warning=sheet.warning)
    sheet.solver |= {"opt": objective, "adj": changing, "cvg": CONVERGENCE, "num": 0}
    sheet.step(Message("sheets.open_solver"))
    sheet.step(Message("sheets.set_objective", objective=objective.absolute, cells=changing.absolute))
    _constrain(sheet, answers, bounds)
    sheet.step(Message("sheets.allow_negative"))
    sheet.step(Message("sheets.solver_options", convergence=f"{CONVERGENCE:.0E}"))
    sheet.step(Message("sheets.solve"))
    if result.run is not None:
        _path(sheet, result.run, sorted(range(len(answers)), key=lambda index: answers[index].row))


def model_tree(problem: Problem) -> Node:
    """The model on the scale that is fitted, over the sheet's variable cells."""
    cells = [unknown(index) for index in range(len(problem.unknowns))]
    if problem.model.formula is None and problem.design is not None:
        return combination(cells, problem.design.basis, problem.design.offset)
    tree = formula_tree(problem.model, len(problem.x))
    return substitute(tree, dict(zip(problem.unknowns, cells, strict=True)))


def _holds_the_fit(sheet: Sheet) -> bool:
    """The workbook's predictions read these cells, so there they hold the fit and not where a run stalled."""
    return sheet.fit.estimator == "iterative" and not sheet.source.beside


def _values(sheet: Sheet, result: MethodResult) -> Sequence[float]:
    if _holds_the_fit(sheet):
        return [float(value) for value in sheet.fit.regression.values]
    return result.estimate.values if result.estimate else start_of(sheet.problem).tolist()


def _start(sheet: Sheet, answers: Sequence[Area], changing: Area, values: Sequence[float]) -> None:
    if len(set(values)) == 1:
        sheet.step_to_type(Message("sheets.start", cells=str(changing)), values[0])
        return
    for area, value in sorted(zip(answers, values, strict=True), key=lambda pair: pair[0].row):
        sheet.step_to_type(Message("sheets.start", cells=str(area)), value)


def _constrain(sheet: Sheet, answers: Sequence[Area], bounds: Sequence[tuple[float, float] | None]) -> None:
    ends = [
        (area, sheet.put(area.at(0, offset), Cell(float(end), style="input")), relation)
        for area, pair in zip(answers, bounds, strict=True)
        for offset, end, relation in zip((1, 2), pair or (), (_AT_LEAST, _AT_MOST), strict=False)
        if math.isfinite(end)
    ]
    for number, (area, bound, relation) in enumerate(ends, 1):
        sheet.solver |= {f"lhs{number}": area, f"rel{number}": relation, f"rhs{number}": bound, "num": number}
        text = f"{area.absolute} {'>=' if relation == _AT_LEAST else '<='} {bound.absolute}"
        sheet.step(Message("sheets.add_constraint", constraint=text))


def _path(sheet: Sheet, run: Run, order: Sequence[int]) -> None:
    labels, last = sheet.labels, len(run.path) - 1
    sheet.section(Message("sheets.path"), Message("sheets.sum_of_squares"), *(labels[j] for j in order))
    for number, step in enumerate(run.path):
        if number < _FIRST_STEPS or number > last - _LAST_STEPS:
            name = Message("sheets.iteration", number=number) if number else Message("sheets.starting_values")
            sheet.line(name, step.sse, *(step.values[index] for index in order))
        elif number == _FIRST_STEPS:
            sheet.line("⋮")
