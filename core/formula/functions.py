"""The worksheet functions that a formula may call: how each is computed and differentiated."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from .calendar import CALENDAR
from .logic import COMPARISONS, CONNECTIVES, choice
from .tree import ONE, TWO, ZERO, Call, Node, Number, add, divide, multiply, negate, power, subtract

# A product that is 0 wherever its second factor is, even if the first is infinite. Only derivatives
# hold it: the slope of SQRT(b*x) in b is 0 at x = 0. No typed name can spell it.
VANISHING_PRODUCT = "*0"
_TEN = Number(10.0)


@dataclass(frozen=True, slots=True)
class Function:
    compute: Callable[..., Any]
    slopes: Callable[..., tuple[Node, ...]]  # from the arguments, the derivative in each of them
    arguments: Sequence[int] = (1,)


def call(function: str, *arguments: Node) -> Node:
    return Call(function, arguments)


def _logarithm(number: Any, base: Any = None) -> Any:
    return np.log10(number) if base is None else np.log(number) / np.log(base)


def _logarithm_slopes(number: Node, base: Node = _TEN) -> tuple[Node, Node]:
    return (
        divide(ONE, multiply(number, call("LN", base))),
        negate(divide(call("LOG", number, base), multiply(base, call("LN", base)))),
    )


def _vanishing_product(factor: Any, vanishing: Any) -> Any:
    return np.where(vanishing == 0, 0.0, factor * vanishing)


def _step(above: Node, below: Node) -> Node:
    return divide(add(ONE, call("SIGN", subtract(above, below))), TWO)


def _over_root(square: Node) -> Node:
    return divide(ONE, call("SQRT", square))


def _flat(*arguments: Node) -> tuple[Node, ...]:
    return ()


def _special(name: str, argument: Any) -> Any:
    from scipy import special

    return getattr(special, name)(argument)


def _bell(u: Node) -> Node:
    """The slope of ERF."""
    return multiply(Number(2 / math.sqrt(math.pi)), call("EXP", negate(power(u, TWO))))


def _normal(x: Any, mean: Any, sd: Any, cumulative: Any) -> Any:
    z = np.where(sd > 0, np.divide(x - mean, sd), np.nan)
    return choice(cumulative, _special("ndtr", z), np.exp(-z * z / 2) / (sd * math.sqrt(2 * math.pi)))


def _normal_slopes(x: Node, mean: Node, sd: Node, cumulative: Node) -> tuple[Node, ...]:
    z, density = divide(subtract(x, mean), sd), call("NORM.DIST", x, mean, sd, ZERO)
    in_x = multiply(density, chosen(cumulative, ONE, negate(divide(z, sd))))
    in_sd = multiply(density, chosen(cumulative, negate(z), divide(subtract(power(z, TWO), ONE), sd)))
    return in_x, negate(in_x), in_sd


def chosen(condition: Node, then: Node, otherwise: Node) -> Node:
    """IF, folded away where the choice is known or makes no difference."""
    if isinstance(condition, Number):
        return then if condition.value else otherwise
    return then if then == otherwise else call("IF", condition, then, otherwise)


FUNCTIONS: dict[str, Function] = {
    "EXP": Function(np.exp, lambda u: (call("EXP", u),)),
    "LN": Function(np.log, lambda u: (divide(ONE, u),)),
    "LOG": Function(_logarithm, _logarithm_slopes, (1, 2)),
    "LOG10": Function(np.log10, _logarithm_slopes),
    "SQRT": Function(np.sqrt, lambda u: (divide(Number(0.5), call("SQRT", u)),)),
    "ABS": Function(np.abs, lambda u: (call("SIGN", u),)),
    "SIGN": Function(np.sign, lambda u: (ZERO,)),
    "MAX": Function(np.maximum, lambda u, v: (_step(u, v), _step(v, u)), (2,)),
    "MIN": Function(np.minimum, lambda u, v: (_step(v, u), _step(u, v)), (2,)),
    "PI": Function(lambda: math.pi, lambda: (), (0,)),
    "RADIANS": Function(np.radians, lambda u: (call("RADIANS", ONE),)),
    "DEGREES": Function(np.degrees, lambda u: (call("DEGREES", ONE),)),
    "SIN": Function(np.sin, lambda u: (call("COS", u),)),
    "COS": Function(np.cos, lambda u: (negate(call("SIN", u)),)),
    "TAN": Function(np.tan, lambda u: (add(ONE, power(call("TAN", u), TWO)),)),
    "ASIN": Function(np.arcsin, lambda u: (_over_root(subtract(ONE, power(u, TWO))),)),
    "ACOS": Function(np.arccos, lambda u: (negate(_over_root(subtract(ONE, power(u, TWO)))),)),
    "ATAN": Function(np.arctan, lambda u: (divide(ONE, add(ONE, power(u, TWO))),)),
    "SINH": Function(np.sinh, lambda u: (call("COSH", u),)),
    "COSH": Function(np.cosh, lambda u: (call("SINH", u),)),
    "TANH": Function(np.tanh, lambda u: (divide(ONE, power(call("COSH", u), TWO)),)),
    "ASINH": Function(np.arcsinh, lambda u: (_over_root(add(power(u, TWO), ONE)),)),
    "ACOSH": Function(np.arccosh, lambda u: (_over_root(subtract(power(u, TWO), ONE)),)),
    "ATANH": Function(np.arctanh, lambda u: (divide(ONE, subtract(ONE, power(u, TWO))),)),
    "ERF": Function(partial(_special, "erf"), lambda u: (_bell(u),)),
    "ERFC": Function(partial(_special, "erfc"), lambda u: (negate(_bell(u)),)),
    "NORM.DIST": Function(_normal, _normal_slopes, (4,)),
    "IF": Function(choice, _flat, (3,)),  # `derivative` takes each branch's slope where it is chosen
    "AND": Function(CONNECTIVES["AND"], _flat, range(1, 256)),
    "OR": Function(CONNECTIVES["OR"], _flat, range(1, 256)),
    "NOT": Function(CONNECTIVES["NOT"], _flat),
    **{sign: Function(compute, _flat, (2,)) for sign, compute in COMPARISONS.items()},
    **{name: Function(compute, _flat, ()) for name, (compute, _) in CALENDAR.items()},
    VANISHING_PRODUCT: Function(_vanishing_product, lambda u, v: (v, u), (2,)),
}
