"""Comparisons, IF, AND, OR and NOT. True is 1 and false is 0; an undefined value leaves both undefined."""

from collections.abc import Callable
from functools import partial, reduce
from typing import Any

import numpy as np

# Excel compares 15 digits, so that 0.1*3 equals 0.3.
_SAME = 1e-15


def _compare(test: np.ufunc, left: Any, right: Any) -> Any:
    difference = np.subtract(left, right)
    same = np.abs(difference) < _SAME * np.minimum(np.abs(left), np.abs(right))
    return np.where(np.isnan(difference), np.nan, test(np.where(same, 0.0, difference), 0))


def choice(condition: Any, then: Any, otherwise: Any) -> Any:
    return np.where(np.isnan(condition), np.nan, np.where(condition != 0, then, otherwise))


def _joined(join: np.ufunc, *conditions: Any) -> Any:
    return reduce(join, [np.abs(np.sign(condition)) for condition in conditions])


COMPARISONS: dict[str, Callable[..., Any]] = {
    "=": partial(_compare, np.equal),
    "<>": partial(_compare, np.not_equal),
    "<": partial(_compare, np.less),
    "<=": partial(_compare, np.less_equal),
    ">": partial(_compare, np.greater),
    ">=": partial(_compare, np.greater_equal),
}
CONNECTIVES: dict[str, Callable[..., Any]] = {
    "AND": partial(_joined, np.minimum),
    "OR": partial(_joined, np.maximum),
    "NOT": lambda condition: choice(condition, 0.0, 1.0),
}
TESTS = COMPARISONS | CONNECTIVES
