"""What the views are given: the comparison for the current choices, worked out once."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from sixfit.analysis.request import Request
from sixfit.answers.diagnostics import Diagnosis, diagnose
from sixfit.base.messages import Translator
from sixfit.fitting.fit import Fit
from sixfit.methods.comparison import Comparison, compare_methods
from sixfit.reading import ReadOptions, Table

from .exclusions import Exclusions
from .sources import Source
from .state import remembered
from .widgets import progress_bar

Result = TypeVar("Result")


@dataclass(frozen=True)
class Analysis:
    source: Source
    options: ReadOptions
    request: Request
    comparison: Comparison
    exclusions: Exclusions

    @property
    def fit(self) -> Fit:
        return self.comparison.fit

    def diagnosis(self, t: Translator) -> Diagnosis:
        return self.once("diagnosis", lambda: diagnose(self.fit), t)

    def once(self, slot: str, compute: Callable[[], Result], t: Translator, *inputs: object) -> Result:
        """Something that follows from the comparison and `inputs`, worked out when they change."""

        def with_spinner() -> Result:
            with waiting, st.spinner(t("page.working")):
                return compute()

        waiting = st.empty()
        return remembered(slot, (self.comparison, *inputs), with_spinner)


def analyse(table: Table, request: Request, t: Translator, progress: DeltaGenerator) -> Comparison:
    def compare() -> Comparison:
        with progress.container(), st.spinner(t("page.fitting")):
            comparison = compare_methods(request.problem(table), progress_bar(t("page.searching")))
            _ = comparison.warnings, comparison.other_curves  # these may fit again, so under the spinner
        progress.empty()
        return comparison

    return remembered("comparison", (table, request), compare)
