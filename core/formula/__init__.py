"""Formulas in Excel's syntax: text to a tree, and a tree to values, derivatives, Excel text or LaTeX."""

from .algebra import derivative, split_linear
from .evaluation import evaluate
from .models import Formula, parse
from .origin import measured_from
from .presets import PRESETS
from .printing import to_excel, to_latex
from .tree import (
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
    substitute,
    subtract,
)

__all__ = [
    "PRESETS",
    "Binary",
    "Call",
    "Formula",
    "Name",
    "Negate",
    "Node",
    "Number",
    "add",
    "derivative",
    "divide",
    "evaluate",
    "measured_from",
    "multiply",
    "names",
    "negate",
    "parse",
    "power",
    "split_linear",
    "substitute",
    "subtract",
    "to_excel",
    "to_latex",
]
