"""The normal equations, b = (XᵀWX)⁻¹ XᵀWy. In Excel: MMULT, MINVERSE and TRANSPOSE."""

import numpy as np

from ..base.arrays import ONE_THREAD, Floats, blocks, inner_products
from ..base.messages import Message
from ..excel.kernels import inverse
from ..problem.posing import Problem
from .outcome import Declined, Estimate, Outcome


def normal_equations(problem: Problem) -> tuple[Floats, Floats]:
    """XᵀWX and XᵀWy, the constant first."""
    size = len(problem.unknowns)
    products = np.zeros((size, size + 1))
    storage = np.ones((size + 1, min(problem.n, ONE_THREAD)))  # the constant's ones stay in it
    for rows in blocks(problem.n, ONE_THREAD):
        Xy = storage[:, : rows.stop - rows.start]
        for place, column in enumerate((*problem.columns, problem.response), int(problem.has_constant)):
            Xy[place] = column[rows]
        products += inner_products(
            Xy[:-1] if problem.weights is None else Xy[:-1] * problem.weights[rows], Xy
        )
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
