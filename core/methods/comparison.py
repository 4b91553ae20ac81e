"""The six methods beside the fit, with the verdict."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ..base.messages import Language
from ..fitting.fit import Fit
from ..problem.posing import Problem
from . import METHODS, run_method
from .referee import MethodResult, judge
from .verdict import Verdict, verdict_of

if TYPE_CHECKING:
    import pandas


@dataclass(frozen=True, eq=False)
class Comparison:
    fit: Fit
    methods: Mapping[str, MethodResult]
    verdict: Verdict

    @property
    def problem(self) -> Problem:
        return self.fit.problem

    def to_dict(self, language: Language = "en") -> dict[str, object]:
        verdict = self.verdict
        return {
            "verdict": {
                "off": list(verdict.off),
                "cause": verdict.cause,
                "message": verdict.message.text(language),
            },
            "methods": {name: method.to_dict(language) for name, method in self.methods.items()},
        }

    def to_frame(self) -> "pandas.DataFrame":
        """One row for each method: its status, coefficients, correct digits, and reason if it has none."""
        import pandas

        blanks = (None,) * len(self.fit.terms)
        rows = [
            (
                result.status,
                *(result.coefficients or blanks),
                result.digits,
                result.reason and result.reason.text(),
            )
            for result in self.methods.values()
        ]
        index = pandas.Index(list(self.methods), name="method")
        return pandas.DataFrame(rows, index, ["status", *self.fit.terms, "digits", "reason"])


def compare_methods(fit: Fit) -> Comparison:
    methods = {name: judge(fit, run_method(name, fit.problem)) for name in METHODS}
    return Comparison(fit, methods, verdict_of(fit, methods))
