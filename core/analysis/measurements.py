"""A laboratory's answers for one series under one analysis. Each is worked out on first use."""

import math
from collections.abc import Sequence
from functools import cached_property

from ..answers.axes import least_positive
from ..answers.derived import MAX_DERIVED, derive
from ..answers.estimates import Estimate
from ..answers.limits import limits_of
from ..answers.meanings import estimates
from ..answers.validation import Level, controls
from ..base.arrays import finite
from ..base.display import rounded, shown
from ..base.errors import InputError
from ..base.notices import Notice
from .choices import Analysis
from .series import Series


class Measurements:
    def __init__(
        self, series: Series, analysis: Analysis, typed_controls: Sequence[tuple[float, float]]
    ) -> None:
        self.series, self.fit, self.analysis = series, series.fit, analysis
        self._typed_controls = typed_controls

    @property
    def leads_with_parameters(self) -> bool:
        """Whether the coefficients' intervals are what the user came for."""
        return self.fit.estimator == "iterative" or self.fit.problem.model.sigma

    @cached_property
    def parameters(self) -> list[Estimate]:
        return estimates(self.fit, self.series.intervals(self.analysis.confidence), self.analysis.confidence)

    @property
    def derived(self) -> list[Estimate]:
        return [found for found in self._derived if isinstance(found, Estimate)]

    @property
    def validates(self) -> bool:
        return self.analysis.validate and self.fit.problem.invertible

    def intervals_json(self) -> dict[str, object]:
        ends = self.series.intervals(self.analysis.confidence)
        return {"intervals": [[finite(low), finite(high)] for low, high in ends]}

    @cached_property
    def controls(self) -> list[Level]:
        return controls(self.fit, self._typed_controls)

    @cached_property
    def notices(self) -> list[Notice]:
        problem, analysis = self.fit.problem, self.analysis
        notices = [found for found in self._derived if isinstance(found, Notice)]
        if undefined := [found.name for found in self.derived if not math.isfinite(found.value)]:
            notices.append(Notice("lab.derived_undefined", names=undefined))
        if analysis.validate and not problem.invertible:
            notices.append(Notice("lab.validation_one_x"))
        if failed := [level.x for level in self.controls if level.within(analysis.tolerance) is False]:
            levels = [shown(x, problem.x[0].kind) for x in failed]
            notices.append(Notice("lab.controls_beyond", x=levels, tolerance=analysis.tolerance))
        if low := [shown(level.x, problem.x[0].kind) for level in self.controls if level.below_loq]:
            notices.append(Notice("lab.controls_below_loq", x=low, loq=rounded(limits_of(self.fit).loq, 3)))
        for wanted, variable in ((analysis.log_x, problem.x[0]), (analysis.log_y, problem.y)):
            if wanted and least_positive(variable) is None:
                notices.append(Notice("figure.no_log_axis", level="remark", column=variable.name))
        return notices

    @cached_property
    def _derived(self) -> list[Estimate | Notice]:
        """A slip in one formula does not hold up the rest."""
        if len(self.analysis.derive) > MAX_DERIVED:
            return [Notice("lab.too_many_derived", level="error", limit=MAX_DERIVED)]
        found: list[Estimate | Notice] = []
        for name, formula in self.analysis.derive:
            try:
                found.append(derive(self.fit, formula, name, self.analysis.confidence))
            except InputError as error:
                found.append(error.message)
        return found
