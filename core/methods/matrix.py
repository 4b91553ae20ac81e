"""The normal equations, b = (XᵀWX)⁻¹ XᵀWy. In Excel: MMULT, MINVERSE and TRANSPOSE."""

import numpy as np

from ..base.arrays import Floats, blocks
from ..base.messages import Message
from ..excel.kernels import inverse
from ..problem.posing import Problem
from .outcome import Declined, Estimate, Outcome


def normal_equations(problem: Problem) -> tuple[Floats, Floats]:
    """XᵀWX and XᵀWy, the constant first."""
    size = len(problem.unknowns)
    products = np.zeros((size, size + 1))
    for rows in blocks(problem.n, 4096):
        ones = [np.ones(rows.stop - rows.start)] if problem.has_constant else []
        Xy = np.array(ones + [column[rows] for column in (*problem.columns, problem.response)])
        products += (Xy[:-1] if problem.weights is None else Xy[:-1] * problem.weights[rows]) @ Xy.T
    return products[:, :-1], products[:, -1]


def solve(problem: Problem) -> Outcome:
    XtX, Xty = normal_equations(problem)
    if not np.isfinite(XtX).all():
        return Declined(Message("methods.overflow"), "failed")
    # Forming XᵀX squares the condition number; the comparison exists to show that loss.
    inverted = inverse(XtX)
    if inverted is None:
        return Declined(Message("methods.singular"), "failed")
    return Estimate(tuple((inverted @ Xty).tolist()))
