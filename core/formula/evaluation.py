"""A tree's value. It is NaN or infinite where Excel would show an error."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np

from ..base.arrays import Floats
from .functions import FUNCTIONS
from .tree import Binary, Call, Name, Negate, Node, Number, children

_OPERATORS = {"+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide, "^": np.power}
_LARGEST_MULTIPLIED_POWER = 16


def evaluate(node: Node, values: Mapping[str, float | Floats]) -> float | Floats:
    with np.errstate(all="ignore"):
        result = _value(node, values)
    return result if isinstance(result, np.ndarray) and result.ndim else float(result)


def operation(node: Negate | Binary | Call) -> tuple[Callable[..., Any], tuple[Node, ...]]:
    """The function that computes a node, and the nodes whose values it takes."""
    match node:
        case Binary("^", base, Number(n)) if 1 <= abs(n) <= _LARGEST_MULTIPLIED_POWER and n == int(n):
            return partial(_whole_power, int(n)), (base,)
        case Binary(operator):
            return _OPERATORS[operator], children(node)
        case Call(function):
            return FUNCTIONS[function].compute, children(node)
    return np.negative, children(node)


def _value(node: Node, values: Mapping[str, float | Floats]) -> Any:
    if isinstance(node, Number):
        return float(node.value)
    if isinstance(node, Name):
        return values[node.name]
    compute, operands = operation(node)
    return compute(*[_value(operand, values) for operand in operands])


def _whole_power(exponent: int, base: Any) -> Any:
    if exponent < 0:
        return np.divide(1.0, _whole_power(-exponent, base))
    if exponent == 1:
        return base
    square = np.square(_whole_power(exponent // 2, base))
    return square * base if exponent % 2 else square
