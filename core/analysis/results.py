"""An analysis run on a table: the one result that every view shows."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any

from ..answers import Answers, Questions, answer
from ..answers.diagnostics import Diagnosis
from ..answers.stock import SafetyStock, safety_stock
from ..base.errors import InputError
from ..base.messages import Language, Message
from ..base.notices import LEVELS, Cure, Notice
from ..fitting.copying import formula_to_copy
from ..fitting.each import Fits
from ..fitting.estimators import Progress, fit_problem
from ..fitting.fit import Fit
from ..fitting.shared import SHARE_NOTHING
from ..methods.comparison import Comparison
from ..methods.referee import MethodResult
from ..methods.verdict import Verdict
from ..problem.account import skipped_rows
from ..problem.categories import as_typed, column_names
from ..problem.data import Data
from ..problem.editing import digest_of
from ..problem.posing import Problem, pose
from ..reading import Table
from ..reading.table import table_in
from .asking import questions_of
from .choices import OF_THE_DATA, Analysis
from .columns import groups_of
from .commands import notice_to_dict
from .doubts import weighed
from .listing import Listing, listing_of
from .many import Many
from .measurements import Measurements
from .options import FIGURE, QUESTIONS
from .preparing import columns_of, prepared
from .saving import Saved
from .series import Series

if TYPE_CHECKING:
    import pandas

    from ..mistakes import Explanation


class Results:
    """The fits are made at once, and each other part on first use. The parts are those of `shown`."""

    def __init__(self, analysis: Analysis, series: Sequence[Series], opening: Sequence[Notice] = ()) -> None:
        self.analysis, self.series, self._opening = analysis, series, opening

    @property
    def shown(self) -> Series:
        return self.series[self.opened]

    @property
    def many(self) -> Many | None:
        """`series`, where the analysis asks for a list of them."""
        return self.series if isinstance(self.series, Many) else None

    @property
    def opened(self) -> int:
        return self.many.place_of(self.analysis.series)[0] if self.many else 0

    @property
    def fits(self) -> Fits:
        return self.listing.many.fits

    @property
    def reported(self) -> "Results":
        """The open series as the list has it. Unlike `shown`, it has any shared parameters."""
        return self.listing[self.opened] if self.many else self

    def fits_in_rows(self, indices: Sequence[int]) -> list[Fit]:
        """Those that these rows of the table belong to; of several y columns, the open series' one."""
        if self.many is None:
            return [self.fit]
        places = self.fits.groups.series_in(indices, self.opened)
        return [self.fits[place] for place in places if self.fits.ok[place]]

    @cached_property
    def listing(self) -> Listing:
        assert self.many is not None, "only many series are listed"
        return listing_of(self.many, self.analysis)

    @property
    def fit(self) -> Fit:
        return self.shown.fit

    @property
    def problem(self) -> Problem:
        return self.fit.problem

    @property
    def comparison(self) -> Comparison:
        return self.shown.comparison

    @property
    def methods(self) -> dict[str, MethodResult]:
        return dict(self.comparison.methods)

    @property
    def verdict(self) -> Verdict:
        return self.comparison.verdict

    @property
    def diagnosis(self) -> Diagnosis:
        return self.shown.diagnosis

    @property
    def questions(self) -> Questions:
        return self.answers.questions

    @cached_property
    def answers(self) -> Answers:
        return answer(self.fit, self._asked[0])

    @cached_property
    def measurements(self) -> Measurements:
        return Measurements(self.shown, self.analysis, self._asked[0].controls)

    @property
    def stock(self) -> SafetyStock | None:
        return None if isinstance(self._stock, Notice) else self._stock

    @property
    def explanation(self) -> "Explanation | Notice | None":
        """Why the user's own numbers differ, or else why they cannot be read."""
        return None if self.analysis.explain is None else self.shown.explained(self.analysis.explain)

    @cached_property
    def notices(self) -> list[Notice]:
        """All that the user must be told, the gravest first. An error is a question that was set aside."""
        if self.many:
            return _gravest_first(
                [*self.notices_of_all, *self.listing.more_about(self.opened, self.notices_of_all)]
            )
        slips = [*self._asked[1], *([self._stock] if isinstance(self._stock, Notice) else [])]
        of_the_fit = weighed(self.shown.notices, self.fit, self._fit_after)
        notices = [
            *slips,
            *self._opening,
            *of_the_fit,
            *self.measurements.notices,
            *map(Notice.of, self.answers.warnings),
        ]
        return _gravest_first(notices)

    @cached_property
    def notices_of_all(self) -> list[Notice]:
        """For many series: those that need none to be opened."""
        many = self.listing.many
        opened, slips = many.place_of(self.analysis.series)
        return _gravest_first([*slips, *self._opening, *many.notices, *self.listing.notices(opened)])

    @property
    def warnings(self) -> list[Notice]:
        """The notices that bear on trusting the result."""
        return [notice for notice in self.notices if notice.level != "remark"]

    @property
    def remarks(self) -> list[Notice]:
        """The notices that only explain it."""
        return [notice for notice in self.notices if notice.level == "remark"]

    @property
    def pinned(self) -> Analysis:
        """The analysis with its guessed sheet and columns named, so that another run takes the same ones."""
        analysis, data = self.analysis, self.problem.data
        if data.table is None:
            return analysis
        return replace(
            analysis.naming(data),
            sheet=data.table.read_as.sheet if len(data.table.sheets) > 1 else analysis.sheet,
            locale=None
            if questions_of(analysis.without("locale"), data)[0] == self._asked[0]
            else analysis.locale,
        )

    def saved(self) -> Saved:
        analysis, table = self.pinned, self.problem.data.table
        names_rows = analysis.chosen().keys() & OF_THE_DATA
        return Saved(analysis, digest_of(table) if table and names_rows else None, centred=self.centred)

    @property
    def centred(self) -> bool:
        """Whether amounts are taken off x that lie amid its values, and not at an origin of the user's."""
        problem = self.fits.whole if self.many else self.problem
        extents = {x.name: x.extent for x in problem.x}
        return bool(problem.subtracted) and all(
            math.floor(extents[name][0]) <= amount <= math.ceil(extents[name][1])
            for name, amount in problem.subtracted.items()
        )

    def asking(self, analysis: Analysis, opening: Sequence[Notice] | None = None) -> "Results":
        """The same fits under an analysis that differs in its questions alone."""
        assert fitted_part(analysis) == fitted_part(self.analysis)
        return Results(analysis, self.series, self._opening if opening is None else opening)

    def answered(self, answers: Answers) -> "Results":
        """With answers to questions that were put as numbers."""
        results = self.asking(replace(self.analysis, confidence=answers.questions.confidence))
        results.answers = answers
        return results

    def _fit_after(self, cure: Cure) -> Fit:
        table, analysis = self.problem.data.table, self.pinned.cured(cure)
        assert table is not None, "only the reader asks"
        return run(table_in(table.sheet, analysis.reading, analysis.named_columns), analysis).fit

    def to_dict(self, language: Language = "en") -> dict[str, Any]:
        """The JSON of `sixfit fit --json`."""
        problem = self.fits.whole if self.many else self.problem
        notices = self.notices_of_all if self.many and self.analysis.series is None else self.notices
        worded = cache(Message.text)  # many rows share one reason
        result = {
            "n": problem.n,
            "x": column_names(problem.x),
            "y": [y.name for y in ys] if self.many and len(ys := self.fits.groups.ys) > 1 else problem.y.name,
            "model": problem.model.name,
            "skipped": [
                {"row": row, "text": text, "reason": worded(reason, language)}
                for row, text, reason in skipped_rows(problem)
            ],
            "warnings": [notice_to_dict(notice, language) for notice in notices if notice.level != "remark"],
            "remarks": [notice_to_dict(notice, language) for notice in notices if notice.level == "remark"],
        }
        if self.many:
            return result | self.listing.to_dict(language, self.analysis.series)
        result["fit"] = (
            self.fit.to_dict()
            | self.measurements.intervals_json()
            | formula_to_copy(self.fit).to_dict(language)
        )
        if (direct := self.shown.direct) and direct.fit:
            result["direct_fit"] = {"model": direct.model} | direct.fit.to_dict()
        return result | self.comparison.to_dict(language) | self.answers_to_dict()

    def answers_to_dict(self) -> dict[str, Any]:
        """A category's level stands in each point, as it was typed."""
        result: dict[str, Any] = self.answers.to_dict()
        if any(x.category for x in self.problem.x):
            columns = [list(values) for _, values in as_typed(self.problem.x, self.answers.predictions.x)]
            for prediction, *point in zip(result["predictions"], *columns, strict=True):
                prediction["x"] = point
        return result

    def to_frame(self) -> "pandas.DataFrame":
        return self.comparison.to_frame()

    @cached_property
    def _asked(self) -> tuple[Questions, list[Notice]]:
        return questions_of(self.analysis, self.problem.data)

    @cached_property
    def _stock(self) -> SafetyStock | Notice | None:
        if self.analysis.lead_time is None:
            return None
        try:
            return safety_stock(self.fit, self.analysis.lead_time, self.analysis.service_level)
        except InputError as error:
            return error.message


def run(
    table: Table, analysis: Analysis, opening: Sequence[Notice] = (), progress: Progress | None = None
) -> Results:
    """`table` is as read under the analysis, and `opening` is what was found on the way."""
    return run_on_columns(columns_of(prepared(table, analysis), analysis), analysis, opening, progress)


def run_on_columns(
    data: Data, analysis: Analysis, opening: Sequence[Notice] = (), progress: Progress | None = None
) -> Results:
    groups, model = groups_of(data, analysis), analysis.checked_model()
    if groups.several:
        return Results(
            analysis, Many(Fits(groups, model, analysis.exclude, analysis.share, progress)), opening
        )
    if analysis.share:
        raise InputError("many.nothing_to_share", SHARE_NOTHING)
    problem = pose(groups.part(0), model, analysis.exclude)
    return Results(analysis, [Series(fit_problem(problem, progress))], opening)


def _gravest_first(notices: Sequence[Notice]) -> list[Notice]:
    return sorted(notices, key=lambda notice: LEVELS.index(notice.level))


def fitted_part(analysis: Analysis) -> Analysis:
    """Two analyses that agree in this have the same fits."""
    return analysis.without(*(option.field for option in (*QUESTIONS, *FIGURE)))
