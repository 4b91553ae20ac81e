"""One fitted series, and all that follows from it whatever is asked. Each part is worked out once, on use."""

from collections.abc import Callable
from functools import cached_property, lru_cache, partial
from typing import TYPE_CHECKING

from ..answers.diagnostics import Diagnosis, diagnose
from ..answers.diagnostics.findings import is_plateau
from ..answers.error_bars import error_bar_notices, sigma_offer
from ..answers.estimates import intervals
from ..answers.held_out import held_out
from ..answers.meanings import in_words, may_be_open, negative_notices, open_notices
from ..answers.prediction import Interval
from ..answers.validation import Validation, control_notices, validate
from ..base.errors import InputError
from ..base.messages import Message
from ..base.notices import Cure, Notice
from ..fitting.alternatives import Alternative, direct_fit, error_in_y, trendline_types, with_rows_back
from ..fitting.difference import FTest, category_tests
from ..fitting.equation import equation, plain
from ..fitting.fit import Fit
from ..fitting.notes import left_out_notices, remarks_of, warnings_of
from ..methods.comparison import Comparison, compare_methods
from ..problem.conventions import convention_remarks
from .offers import MISTAKEN_FOR, offers, replicate_offer, runs_offer

if TYPE_CHECKING:
    from ..mistakes import Explanation

_MOST_NAMED = 50


class Series:
    def __init__(self, fit: Fit, splittable: bool = True) -> None:
        """One series of many is not `splittable` into more."""
        self.fit, self._splittable = fit, splittable
        self.explained = lru_cache(maxsize=1)(partial(_explained, fit))
        self.intervals: Callable[[float], list[Interval]] = lru_cache(maxsize=2)(partial(intervals, fit))
        self.held_out = lru_cache(maxsize=1)(partial(held_out, fit))

    @cached_property
    def category_tests(self) -> list[FTest]:
        return category_tests(self.fit)

    @cached_property
    def validation(self) -> Validation:
        return validate(self.fit)

    @cached_property
    def comparison(self) -> Comparison:
        return compare_methods(self.fit)

    @cached_property
    def diagnosis(self) -> Diagnosis:
        return diagnose(self.fit)

    @cached_property
    def direct(self) -> Alternative | None:
        return direct_fit(self.fit)

    @cached_property
    def before(self) -> Fit | None:
        return with_rows_back(self.fit.problem) if self.fit.problem.left_out else None

    @cached_property
    def types(self) -> list[Alternative]:
        return trendline_types(self.fit.problem)

    @property
    def other_curves(self) -> list[tuple[Message, Fit]]:
        """What is worth drawing beside the fit."""
        fits = {"charts.direct": self.direct and self.direct.fit, "charts.before": self.before}
        return [(Message(key), fit) for key, fit in fits.items() if fit]

    @cached_property
    def notices(self) -> list[Notice]:
        """About the data, then the fit, then its residuals."""
        fit = self.fit
        warnings = [
            *(replicate_offer(fit.problem.data) + sigma_offer(fit.problem) if self._splittable else ()),
            *self._offered,
            *self.fit_notices(),
            *self.open_parameters(),
            *left_out_notices(fit, self.before),
            *self._direct_notices(),
            *self.findings,
        ]
        remarks = [*convention_remarks(fit.problem), *remarks_of(fit)]
        return [*map(Notice.of, warnings), *(Notice.of(remark, "remark") for remark in remarks)]

    @property
    def findings(self) -> list[Message]:
        """Of the residuals, but for what an offer of groups or seasons accounts for."""
        return [
            found for found in self.diagnosis.findings if not (self._offered and found.key in MISTAKEN_FOR)
        ]

    @cached_property
    def _offered(self) -> list[Notice]:
        offered = offers(self.fit, self._splittable)
        # A line through dose-response curves leaves runs too, though the finding is then of the shape.
        runs = (f.code == "serial" or is_plateau(f) for f in self.diagnosis.findings)
        if self._splittable and not offered and any(runs):
            return runs_offer(self.fit)
        return offered

    def open_parameters(self) -> list[Message]:
        return open_notices(self.fit, self.intervals(0.95)) if may_be_open(self.fit) else []

    @cached_property
    def named_rows(self) -> list[int]:
        """Those that a notice shows by number, which a thinned chart must not drop."""
        return [row for notice in self.notices for row in notice.rows[:_MOST_NAMED]]

    def fit_notices(self) -> list[Notice]:
        """What the fit itself says."""
        fit = self.fit
        own = (Notice.of(in_words(fit, warning)) for warning in warnings_of(fit))
        return [*own, *negative_notices(fit), *error_bar_notices(fit), *control_notices(fit)]

    def _direct_notices(self) -> list[Notice]:
        if not (self.direct and self.direct.fit):
            return []
        notice = Notice(
            "fit.direct_fit_differs",
            Cure("cure.fit_y_itself", model=self.direct.model),
            equation=plain(equation(self.direct.fit)),
            formula=self.direct.model,
            error=self.direct.error,
            error_on_logarithms=error_in_y(self.fit),
        )
        return [notice]


def _explained(fit: Fit, text: str) -> "Explanation | Notice":
    from ..mistakes import explain

    try:
        return explain(fit, text)
    except InputError as error:
        return error.message
