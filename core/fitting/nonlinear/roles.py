"""What each nonlinear parameter does in its formula, which tells what size it is likely to have.

From a parameter, climb through products, quotients and powers to the first place that has a scale of
its own: a sum, whose other term it must rival; the argument of a function, which matters near 1; or
the whole formula, which must be about y.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from ...formula import Binary, Call, Name, Negate, Node, multiply, names, negate
from ...formula.logic import COMPARISONS
from ...formula.tree import ONE, children
from .curve import WAVES, Curve

Kind = Literal["rival", "argument", "wave", "exponent", "base", "whole"]
_PASSED_THROUGH = ("SQRT", "ABS", "RADIANS", "DEGREES")


@dataclass(frozen=True, slots=True)
class Role:
    index: int
    kind: Kind
    term: Node  # a power of the parameter, times x and parameters drawn earlier
    partner: Node = ONE  # the value that cancels a rival; the base of an exponent; the exponent of a base


def roles(curve: Curve) -> list[Role]:
    """One for each nonlinear parameter, in the order in which to draw them: from the inside out."""
    unknown, waiting, found = set(curve.parameters), list(curve.nonlinear), []
    paths = {index: list(_paths(curve.tree, Name(curve.parameters[index]))) for index in waiting}
    while waiting:
        options = [_climb(curve, index, path, unknown) for index in waiting for path in paths[index]]
        role = min(options, key=lambda option: option[0])[1]
        found.append(role)
        waiting.remove(role.index)
        unknown.remove(curve.parameters[role.index])
    return found


def _paths(node: Node, target: Name) -> Iterator[list[tuple[Node, int]]]:
    """For each occurrence, its ancestors from the nearest up, each with the side on which it lies."""
    if node == target:
        yield []
    for side, child in enumerate(children(node)):
        yield from ([*path, (node, side)] for path in _paths(child, target))


def _climb(
    curve: Curve, index: int, path: list[tuple[Node, int]], unknown: set[str]
) -> tuple[tuple[int, ...], Role]:
    """A role, after a key that is least for the role that can best be drawn now."""
    term: Node = Name(curve.parameters[index])
    nonlinear = {curve.parameters[other] for other in curve.nonlinear}
    dropped: set[str] = set()

    def ranked(kind: Kind, partner: Node = ONE) -> tuple[tuple[int, ...], Role]:
        constant = set(names(term)) <= set(curve.parameters)
        return (kind == "whole", len(dropped & nonlinear), constant), Role(index, kind, term, partner)

    for parent, side in path:
        match parent:
            case Call(sign, compared) if sign in COMPARISONS and unknown.isdisjoint(
                names(compared[1 - side])
            ):
                return ranked("rival", compared[1 - side])
            case Call("NORM.DIST", (x, mean, *_)) if side in (1, 2) and unknown.isdisjoint(names(x)):
                if side == 1:
                    return ranked("rival", x)
                missing = unknown.intersection(names(mean))
                dropped |= missing
                term = Binary("/", x if missing else Binary("-", x, mean), term)
                return ranked("argument")
            case Negate():
                term = Negate(term)
            case Call(function) if function in _PASSED_THROUGH:
                term = Call(function, (term,))
            case Call("MAX" | "MIN" | "IF"):
                pass
            case Call(function):
                return ranked("wave" if function in WAVES else "argument")
            case Binary(operator):
                other = children(parent)[1 - side]
                missing = unknown.intersection(names(other))
                if operator == "^" and side:
                    return ranked("exponent", ONE if missing else other)
                if operator in "+-" and not missing:
                    return ranked("rival", negate(other) if operator == "+" else other)
                if operator == "^" and not missing and not set(names(other)) <= set(curve.parameters):
                    return ranked("base", other)
                # A missing factor spoils the guess; a missing term only adds to it.
                dropped |= set() if operator in "+-" else missing
                other = ONE if missing else other
                if operator == "*":
                    term = multiply(term, other)
                elif operator in "/^":
                    term = Binary(operator, other, term) if side else Binary(operator, term, other)
    return ranked("whole")
