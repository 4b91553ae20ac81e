"""Exact derivatives, and the split of a formula that is linear in some of its names."""

from collections.abc import Callable, Sequence
from functools import reduce

from .functions import FUNCTIONS, VANISHING_PRODUCT, call, chosen
from .tree import (
    ONE,
    ZERO,
    Binary,
    Call,
    Name,
    Negate,
    Node,
    Number,
    add,
    divide,
    multiply,
    names,
    negate,
    power,
    subtract,
)

# What multiplies each parameter; the offset is under None.
_Terms = dict[str | None, Node]


def derivative(node: Node, name: str) -> Node:
    match node:
        case Name(found) if found == name:
            return ONE
        case Negate(operand):
            return negate(derivative(operand, name))
        case Binary(_, left, right):
            return _binary_derivative(node, derivative(left, name), derivative(right, name))
        case Call("IF", (condition, then, otherwise)):
            return chosen(condition, derivative(then, name), derivative(otherwise, name))
        case Call(function, arguments):
            chain = _vanishing if function == "SQRT" else multiply
            slopes = zip(FUNCTIONS[function].slopes(*arguments), arguments, strict=False)
            return reduce(add, [ZERO, *(chain(slope, derivative(inner, name)) for slope, inner in slopes)])
    return ZERO


def _binary_derivative(node: Binary, left_slope: Node, right_slope: Node) -> Node:
    left, right = node.left, node.right
    match node.operator:
        case "+":
            return add(left_slope, right_slope)
        case "-":
            return subtract(left_slope, right_slope)
        case "*":
            return add(multiply(left_slope, right), multiply(left, right_slope))
        case "/":
            # Not the textbook's square of the denominator, which overflows long before the quotient does.
            return divide(subtract(left_slope, multiply(node, right_slope)), right)
    lowered = Number(right.value - 1) if isinstance(right, Number) else subtract(right, ONE)
    chain = multiply if isinstance(right, Number) and right.value >= 1 else _vanishing
    return add(
        chain(multiply(right, power(left, lowered)), left_slope),
        multiply(_vanishing(call("LN", left), node), right_slope),
    )


def _vanishing(factor: Node, vanishing: Node) -> Node:
    if isinstance(factor, Number) or isinstance(vanishing, Number):
        return multiply(factor, vanishing)
    return call(VANISHING_PRODUCT, factor, vanishing)


def split_linear(node: Node, parameters: Sequence[str]) -> tuple[Node, tuple[Node, ...]] | None:
    """(offset, basis) with node = offset + Σ parameter·basis, or None if there is no such split."""
    terms = _terms(node, frozenset(parameters))
    if terms is None:
        return None
    return terms.get(None, ZERO), tuple(terms.get(name, ZERO) for name in parameters)


def _terms(node: Node, parameters: frozenset[str]) -> _Terms | None:
    def free(part: Node) -> bool:
        return parameters.isdisjoint(names(part))

    def scaled(part: Node, change: Callable[[Node], Node]) -> _Terms | None:
        terms = _terms(part, parameters)
        return terms and {name: change(term) for name, term in terms.items()}

    match node:
        case _ if free(node):
            return {None: node}
        case Name(name):
            return {name: ONE}
        case Negate(operand):
            return scaled(operand, negate)
        case Binary("+" | "-" as operator, left, right):
            first, second = _terms(left, parameters), _terms(right, parameters)
            if first and second:
                join = add if operator == "+" else subtract
                return first | {name: join(first.get(name, ZERO), term) for name, term in second.items()}
        case Binary("*", left, right) if free(left):
            return scaled(right, lambda term: multiply(left, term))
        case Binary("*", left, right) if free(right):
            return scaled(left, lambda term: multiply(term, right))
        case Binary("/", left, right) if free(right):
            return scaled(left, lambda term: divide(term, right))
        case Call("IF", (condition, then, otherwise)) if free(condition):
            first, second = _terms(then, parameters), _terms(otherwise, parameters)
            if first and second:
                return {
                    name: chosen(condition, first.get(name, ZERO), second.get(name, ZERO))
                    for name in first | second
                }
    return None
