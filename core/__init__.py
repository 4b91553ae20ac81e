"""Least squares six Excel ways, under an exact referee."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .analysis.results import Results
    from .answers.derived import derive
    from .answers.diagnostics import diagnose
    from .answers.estimates import intervals
    from .answers.stock import safety_stock
    from .answers.validation import validate
    from .api import check, compare, fit, fit_each, invert, predict
    from .base.errors import InputError
    from .fitting.fit import Fit
    from .mistakes import explain
    from .present.frame import read

__all__ = [
    "Fit",
    "InputError",
    "Results",
    "check",
    "compare",
    "derive",
    "diagnose",
    "explain",
    "fit",
    "fit_each",
    "intervals",
    "invert",
    "predict",
    "read",
    "safety_stock",
    "validate",
]

# Each name is loaded on first use, so that a program pays only for the libraries that it needs.
_HOMES = {
    "Results": "analysis.results",
    "Fit": "fitting.fit",
    "InputError": "base.errors",
    "read": "present.frame",
    "safety_stock": "answers.stock",
    "derive": "answers.derived",
    "intervals": "answers.estimates",
    "validate": "answers.validation",
    "diagnose": "answers.diagnostics",
    "explain": "mistakes",
}


def __getattr__(name: str) -> object:
    if name == "excel":
        return import_module(".excel", __name__)
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_HOMES.get(name, 'api')}", __name__), name)


def __dir__() -> list[str]:
    return __all__
