"""A tree as Excel text or as LaTeX, bracketed so that Excel and a textbook read it alike."""

import re
from collections.abc import Callable, Mapping
from types import MappingProxyType

from ..base.display import in_full
from .calendar import CALENDAR
from .functions import VANISHING_PRODUCT
from .logic import COMPARISONS, TESTS
from .tree import ZERO, Binary, Call, Name, Negate, Node, Number, negate

_SUM, _PRODUCT, _POWER, _ATOM = range(4)
_RANKS = {"+": _SUM, "-": _SUM, "*": _PRODUCT, "/": _PRODUCT, "^": _POWER}

OF_ANGLES = ("SIN", "COS", "TAN")
# MAX and MIN would collapse a range to one number inside an array formula.
_EXCEL_CALLS = {
    "MAX": "IF({0}>{1},{0},{1})",
    "MIN": "IF({0}<{1},{0},{1})",
    "ISNUMBER": "IF(ISNUMBER({0}),1,0)",  # to Excel, FALSE is not equal to 0
    "NORM.DIST": "NORMDIST({0},{1},{2},{3})",  # the name that needs no prefix in a file
    VANISHING_PRODUCT: "(IFERROR({0},0)*({1}))",
    **{name: text for name, (_, text) in CALENDAR.items()},
}
_LATEX_CALLS = {
    ("IF", 3): r"\begin{{cases}}{1}&{0}\\{2}&\cdots\end{{cases}}",
    **{
        (sign, 2): rf"\left({{0}} {symbol} {{1}}\right)"
        for sign, symbol in {"=": "=", "<>": r"\ne", "<": "<", "<=": r"\le", ">": ">", ">=": r"\ge"}.items()
    },
    ("PI", 0): r"\pi ",
    ("SQRT", 1): r"\sqrt{{{0}}}",
    ("ABS", 1): r"\left|{0}\right|",
    ("LOG", 1): r"\log_{{10}}\left({0}\right)",
    ("LOG10", 1): r"\log_{{10}}\left({0}\right)",
    ("LOG", 2): r"\log_{{{1}}}\left({0}\right)",
    (VANISHING_PRODUCT, 2): r"\left({0}\right)\left({1}\right)",
}


def to_excel(node: Node, cells: Mapping[str, str] = MappingProxyType({}), large_angles: bool = False) -> str:
    """The formula without its "=". `cells` gives the reference, or range, that stands for a name.

    With `large_angles`, whole turns are taken off each angle first.
    """

    def part(inner: Node, rank: int = _SUM, *, leading: bool = True) -> str:
        text = to_excel(inner, cells, large_angles)
        return f"({text})" if _needs_brackets(inner, rank, leading) else text

    match node:
        case Number(value):
            return in_full(value)
        case Name(name):
            return cells.get(name, name)
        case Call("IF", (condition, then, otherwise)):
            return f"IF({_condition(condition, part)},{part(then)},{part(otherwise)})"
        case Call(function) if function in TESTS:
            return f"IF({_condition(node, part)},1,0)"  # LINEST and SUM do not take TRUE for 1
        case Call("ERF" | "ERFC" as function, (Name() as name,)):
            return f"{function}(+{part(name)})"  # these refuse a range, but take the array that + makes of it
        case Negate(operand):
            return "-" + part(operand, _ATOM, leading=False)
        case Call(function, arguments):
            texts = [part(argument) for argument in arguments]
            if large_angles and function in OF_ANGLES:
                return f"{function}(MOD({texts[0]},2*PI()))"
            if function in _EXCEL_CALLS:
                return _EXCEL_CALLS[function].format(*texts)
            return f"{function}({','.join(texts)})"
    return _infix(node, part)


def _condition(node: Node, part: Callable[..., str]) -> str:
    """AND and OR are a product and a sum, since they too would collapse a range."""
    match node:
        case Call(sign, (left, right)) if sign in COMPARISONS:
            return part(left) + sign + part(right)
        case Call("NOT", (inner,)):
            return f"NOT({_condition(inner, part)})"
        case Call("AND" | "OR" as function, arguments):
            tests = (
                a if isinstance(a, Call) and a.function in TESTS else Call("<>", (a, ZERO)) for a in arguments
            )
            return ("*" if function == "AND" else "+").join(f"({_condition(test, part)})" for test in tests)
    return part(node)


def to_latex(node: Node) -> str:
    def part(inner: Node, rank: int = _SUM, *, leading: bool = True) -> str:
        text = to_latex(inner)
        return rf"\left({text}\right)" if _needs_brackets(inner, rank, leading) else text

    match node:
        case Number(value):
            mantissa, _, exponent = in_full(value).partition("E")
            return mantissa + (rf"\times 10^{{{int(exponent)}}}" if exponent else "")
        case Name(name):
            return _latex_name(name)
        case Negate(operand):
            return "-" + part(operand, _PRODUCT, leading=False)
        case Call(function, arguments):
            texts = [part(argument) for argument in arguments]
            if template := _LATEX_CALLS.get((function, len(texts))):
                return template.format(*texts)
            return rf"\operatorname{{{function.lower()}}}\left({', '.join(texts)}\right)"
        case Binary("/", left, right):
            return rf"\frac{{{part(left)}}}{{{part(right)}}}"
        case Binary("^", left, right):
            base = part(left, _ATOM, leading=False)
            if isinstance(left, Number) and "^" in base:
                base = rf"\left({base}\right)"
            return f"{{{base}}}^{{{part(right)}}}"
        case Binary("*", left, right):
            return part(left, _PRODUCT) + r" \cdot " + part(right, _PRODUCT, leading=False)
    return _infix(node, part)


def _infix(node: Binary, part: Callable[..., str]) -> str:
    operator, right, rank = node.operator, node.right, _RANKS[node.operator]
    if rank == _POWER:
        return part(node.left, _ATOM, leading=False) + "^" + part(right, _ATOM, leading=False)
    while rank == _SUM and (positive := _without_minus(right)):
        operator, right = "-" if operator == "+" else "+", positive
    return part(node.left, rank) + operator + part(right, rank + 1, leading=False)


def _needs_brackets(node: Node, rank: int, leading: bool) -> bool:
    if isinstance(node, Binary) and _RANKS[node.operator] < rank:
        return True
    return not leading and _without_minus(node) is not None


def _without_minus(node: Node) -> Node | None:
    """The node less the minus sign that its text starts with, if it starts with one."""
    match node:
        case Number(value) if value < 0:
            return negate(node)
        case Negate(operand):
            return operand
        case Binary("*" | "/" as operator, left, right) if positive := _without_minus(left):
            return Binary(operator, positive, right)
    return None


def _latex_name(name: str) -> str:
    if short := re.fullmatch(r"([A-Za-z])_?([0-9]*)", name):
        return short[1] + (f"_{{{short[2]}}}" if short[2] else "")
    # Only letters, digits and plain punctuation get through: a name is never a LaTeX command.
    return r"\text{" + re.sub(r"[^\w .,()/-]", " ", name).replace("_", r"\_") + "}"
