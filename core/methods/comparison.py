"""The six methods beside the fit, with the verdict: what every view shows."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any

from ..answers.questions import Answers, Questions, answer
from ..base.messages import Language, Message
from ..fitting.alternatives import Alternative, direct_fit, error_in_y, with_rows_back
from ..fitting.equation import equation, excel_formula, plain
from ..fitting.fit import Fit, Progress, fit_problem
from ..fitting.notes import warnings_of
from ..problem.account import skipped_rows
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

    @cached_property
    def direct(self) -> Alternative | None:
        return direct_fit(self.fit)

    @cached_property
    def before(self) -> Fit | None:
        return with_rows_back(self.problem) if self.problem.left_out else None

    @property
    def other_curves(self) -> list[tuple[Message, Fit]]:
        """What is worth drawing beside the fit."""
        fits = {"charts.direct": self.direct and self.direct.fit, "charts.before": self.before}
        return [(Message(key), fit) for key, fit in fits.items() if fit]

    @cached_property
    def warnings(self) -> list[Message]:
        warnings = warnings_of(self.fit)
        if self.direct and self.direct.fit:
            on_y = {"equation": plain(equation(self.direct.fit)), "formula": self.direct.model}
            errors = {"error": self.direct.error, "error_on_logarithms": error_in_y(self.fit)}
            warnings.append(Message("fit.direct_fit_differs", **on_y, **errors))
        return warnings

    def to_dict(self, answers: Answers | None = None, language: Language = "en") -> dict[str, Any]:
        """The JSON of `sixfit fit --json`."""
        problem = self.problem
        answers = answers or answer(self.fit, Questions())
        worded = cache(Message.text)  # many rows share one reason
        result = {
            "n": problem.n,
            "x": [x.name for x in problem.x],
            "y": problem.y.name,
            "model": problem.model.name,
            "skipped": [
                {"row": row, "text": text, "reason": worded(reason, language)}
                for row, text, reason in skipped_rows(problem)
            ],
            "warnings": [warning.to_dict(language) for warning in (*self.warnings, *answers.warnings)],
            "fit": self.fit.to_dict() | {"excel_formula": excel_formula(self.fit)},
            "verdict": {
                "off": list(self.verdict.off),
                "cause": self.verdict.cause,
                "message": self.verdict.message.text(language),
            },
            "methods": {name: method.to_dict(language) for name, method in self.methods.items()},
        }
        if self.direct and self.direct.fit:
            result["direct_fit"] = {"model": self.direct.model} | self.direct.fit.to_dict()
        return result | answers.to_dict()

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


def compare_methods(problem: Problem, progress: Progress | None = None) -> Comparison:
    fit = fit_problem(problem, progress)
    methods = {name: judge(fit, run_method(name, fit.problem)) for name in METHODS}
    return Comparison(fit, methods, verdict_of(fit, methods))
