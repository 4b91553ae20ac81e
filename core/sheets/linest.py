"""LINEST's five rows, labelled. Weights enter as √w times every column, the constant's included."""

import math

import numpy as np

from ..base.messages import Message
from ..excel.kernels import LeastSquares, least_squares
from ..formula import Call, multiply
from ..methods.linest import linest_of
from ..methods.referee import MethodResult
from ..problem.posing import Problem
from .cells import Error, Value
from .formulas import counting
from .sheet import Sheet

_ROWS = (
    "sheets.linest_coefficients",
    "sheets.linest_errors",
    "sheets.linest_r_squared",
    "sheets.linest_f",
    "sheets.linest_sums",
)


def lay_out(sheet: Sheet, result: MethodResult) -> None:
    arguments = arguments_of(sheet)
    answers, found = sheet.reserve_answer(), _result(sheet.problem)
    rows: list[list[Value]] = [
        [Error.NOT_AVAILABLE if math.isnan(value) else value for value in row]
        for row in found.block().tolist()
    ]
    if math.isnan(found.f_statistic):
        rows[3][0] = Error.NUMBER
    unused = [] if found.constant else [Message("sheets.no_constant")]
    sheet.section("LINEST", *reversed(sheet.labels), *unused)
    block = sheet.block([Message(key) for key in _ROWS], rows, f"LINEST({arguments},TRUE)")
    sheet.step_for(block, "LINEST")
    sheet.answer_from(answers, [block.at(0, column) for column in reversed(range(len(answers)))])
    sheet.remarks.append(Message("sheets.linest_order"))
    if any(Error.NOT_AVAILABLE in row for row in rows):
        sheet.remarks.append(Message("sheets.linest_padding"))
    if sheet.problem.weights is not None:
        sheet.remarks.append(Message("sheets.linest_weighted"))


def _result(problem: Problem) -> LeastSquares:
    if problem.columns or problem.weights is not None:
        return linest_of(problem)
    # LINEST needs some x, so a lone constant goes in as a column of ones.
    return least_squares([np.ones(problem.n)], problem.response, constant=False)


def arguments_of(sheet: Sheet) -> str:
    """LINEST's known y, known x and const."""
    problem, design, weights = sheet.problem, sheet.design, sheet.weights()
    if weights is not None:
        root = Call("SQRT", (weights,))
        y = sheet.range_of(sheet.column(multiply(root, design.response)))
        return f"{y},{sheet.matrix_of([multiply(root, tree) for tree in design.basis])},FALSE"
    y = sheet.range_of(sheet.column(design.response))
    if problem.model.family == "polynomial":
        x = f"{sheet.factor_of(sheet.moved_x())}^{counting(problem.model.order)}"
    elif design.terms:
        x = sheet.matrix_of([term.tree for term in design.terms])
    else:
        return f"{y},{sheet.matrix_of(design.basis)},FALSE"
    return f"{y},{x},{'TRUE' if problem.has_constant else 'FALSE'}"
