"""XᵀX, its inverse and Xᵀy, and the coefficients as their product."""

import numpy as np

from ..base.messages import Message
from ..excel.kernels import inverse
from ..methods.matrix import normal_equations
from ..methods.referee import MethodResult
from .cells import Area
from .formulas import as_factor
from .sheet import Sheet


def lay_out(sheet: Sheet, result: MethodResult) -> None:
    weights = sheet.weights()
    X = sheet.matrix_of(sheet.design.basis)
    y = sheet.range_of(sheet.column(sheet.design.response))
    weighted = X if weights is None else f"{as_factor(X)}*{sheet.factor_of(weights)}"
    transposed = f"TRANSPOSE({weighted})"
    left = "Xᵀ" if weights is None else "XᵀW"
    answers, labels = sheet.reserve_answer(), sheet.labels

    def matrix(title: str, formula: str, values: np.ndarray) -> Area:
        sheet.section(title, *(labels if values.ndim == 2 else [""]))
        area = sheet.block(labels, values.reshape(len(labels), -1).tolist(), formula)
        sheet.step_for(area, title)
        return area

    XtX, Xty = normal_equations(sheet.problem)
    inverted = inverse(XtX) if np.isfinite(XtX).all() else None
    if inverted is None:
        inverted = np.full_like(XtX, np.nan)
    square = matrix(f"{left}X", f"MMULT({transposed},{X})", XtX)
    undone = matrix(f"({left}X)⁻¹", f"MINVERSE({square})", inverted)
    products = matrix(f"{left}y", f"MMULT({transposed},{y})", Xty)
    solved = matrix(f"({left}X)⁻¹ {left}y", f"MMULT({undone},{products})", inverted @ Xty)
    sheet.answer_from(answers, [solved.at(row) for row in range(len(answers))])
    sheet.remarks.append(Message("sheets.matrix_loss"))
