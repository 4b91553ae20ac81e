"""The fitted equation: as a tree with every digit, and short enough to read."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from ..base.display import Run, rounded
from ..base.messages import Message
from ..formula import Binary, Call, Name, Negate, Node, Number, multiply, power, substitute, to_excel
from ..problem.seasons import without_seasons
from .curve import Curve
from .fit import Fit


def equation_tree(fit: Fit) -> Node:
    """The curve in its model's own form, such as a·e^(bx)."""
    return fit.curve.tree if fit.problem.seasons else _in_own_form(fit, fit.curve)


def _in_own_form(fit: Fit, curve: Curve) -> Node:
    problem = fit.problem
    if not curve.logarithmic:
        return curve.mean
    rate, x = Number(float(fit.exact.coefficients[problem.has_constant])), Name("x")
    centre = fit.centres[0]
    if problem.model.family == "exp":
        growth: Node = Call("EXP", (multiply(rate, Binary("-", x, Number(centre)) if centre else x),))
    elif not centre:
        growth, centre = power(x, rate), 1.0
    else:
        return curve.tree
    multiplier = float(curve.at([np.array([centre])])[0])
    return multiply(Number(multiplier), growth) if 0 < multiplier < math.inf else curve.tree


def equation(fit: Fit) -> list[Run]:
    """For reading. It gets more digits the more its terms cancel, so that it never misleads."""
    problem = fit.problem
    digits = 5 + problem.model.order // 4
    if fit.estimator == "exact" and not any(fit.centres) and fit.exact.y_variation and fit.exact.term_sizes:
        digits += min(max((fit.exact.term_sizes / fit.exact.y_variation.sqrt()).adjusted(), 0), 7)
    elif any(fit.centres) and not fit.curve.logarithmic:
        digits += _digits_cancelled_about_centre(fit)
    if problem.seasons:
        trend = _in_own_form(fit, replace(fit.curve, mean=without_seasons(fit.curve.mean)))
        effect = [("·e", False), ("s(x)", True)] if fit.curve.logarithmic else [(" + s(x)", False)]
        return [("y = ", False), *_runs(trend, {"x": "x"}, digits), *effect]
    if problem.model.formula is not None and not any(fit.centres):
        texts = [rounded(value, digits + 1) for value in fit.coefficients]
        values = {term: float(text) for term, text in zip(fit.terms, texts, strict=True)}
        return [("y = " + to_excel(substitute(problem.model.formula.tree, values)), False)]
    names = {"x": "x"} if len(problem.x) == 1 else {s: v.name for s, v in problem.variables.items()}
    return [("y = ", False), *_runs(equation_tree(fit), names, digits)]


def _digits_cancelled_about_centre(fit: Fit) -> int:
    """A centre that the user chose may still lie far from the data, as midnight does from a log at ten."""
    low, high = fit.problem.y.extent
    x = fit.problem.x
    if len(x) > 1 or high == low or fit.problem.model.family not in ("linear", "polynomial"):
        return 0
    size = abs(float(fit.curve.at([np.array(fit.centres[:1])])[0]) - low) / (high - low)
    return min(int(math.log10(size)), 7) if 1 < size < math.inf else 0


def plain(runs: Sequence[Run]) -> str:
    """On one line, with ^ before an exponent."""
    return "".join(
        (f"^{text}" if text.isdigit() else f"^({text})") if raised else text for text, raised in runs
    )


def _runs(node: Node, names: Mapping[str, str], digits: int) -> list[Run]:
    def of(part: Node) -> list[Run]:
        return _runs(part, names, digits)

    def factor(part: Node) -> list[Run]:
        if isinstance(part, Binary) and part.operator in "+-":
            return [("(", False), *_runs(part, names, 15), (")", False)]  # a centre is never rounded
        return of(part)

    def raised(part: Node) -> Run:
        return "".join(text for text, _ in of(part)), True

    match node:
        case Number(value):
            return [(rounded(value, digits).replace("-", "−", value < 0), False)]
        case Name(name):
            return [(names[name], False)]
        case Negate(operand):
            return [("−", False), *factor(operand)]
        case Binary("+" | "-" as operator, left, right):
            (first, _), *rest = of(right)
            minus = (operator == "-") != first.startswith("−")
            return [*of(left), ((" − " if minus else " + ") + first.removeprefix("−"), False), *rest]
        case Binary("*", left, right):
            lead = factor(left)
            return [*lead, ("" if len(names) == 1 and "E" not in lead[-1][0] else "·", False), *factor(right)]
        case Binary("^", left, right):
            return [*factor(left), raised(right)]
        case Call("EXP", (argument,)):
            return [("e", False), raised(argument)]
        case Call("LN", (argument,)):
            return [("ln(", False), *of(argument), (")", False)]
    return [(f"({to_excel(node, names)})", False)]


def term_columns(fit: Fit) -> list[tuple[int, Message | str]]:
    """Each coefficient's place in `Fit.terms` and its name, in the order shown: a line's slope first."""
    problem = fit.problem
    labels = problem.seasons.labels if problem.seasons else {}
    named: list[tuple[int, Message | str]] = [(j, labels.get(term, term)) for j, term in enumerate(fit.terms)]
    if problem.model.constant_name != "intercept":
        return named
    if problem.has_constant or problem.model.intercept_at is not None:
        named[0] = (0, Message("tables.intercept"))
    if problem.model.family != "linear" or len(problem.x) > 1 or problem.x[0].category:
        return named
    place, _ = named.pop(-len(labels) if labels else -1)  # before any seasons, of which the first has no term
    return [(place, Message("tables.slope")), *named]
