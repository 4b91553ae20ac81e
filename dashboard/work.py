"""What a view is given: the table on show, and the results of its analysis."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

import streamlit as st

from sixfit.analysis.choices import Analysis
from sixfit.analysis.results import Results, fitted_part, run
from sixfit.base.messages import Translator
from sixfit.fitting.fit import Fit
from sixfit.present.spelling import mark_for
from sixfit.reading import Table

from .state import remembered
from .widgets import progress_bar
from .workspace import Source

Result = TypeVar("Result")


@dataclass(frozen=True)
class Desk:
    """What is there even while the fit is refused."""

    source: Source
    table: Table
    t: Translator

    @property
    def decimal(self) -> str:
        """The mark in what is copied: the user's choice, else a comma if the file or the browser has one."""
        return self.source.decimal or mark_for(self.table, st.context.locale)


@dataclass(frozen=True)
class Work(Desk):
    results: Results

    @property
    def analysis(self) -> Analysis:
        return self.results.analysis

    @property
    def fit(self) -> Fit:
        return self.results.fit

    def once(self, slot: str, compute: Callable[[], Result], *inputs: object) -> Result:
        """Something that follows from the fit and `inputs`, worked out when they change."""

        def with_spinner() -> Result:
            with waiting, st.spinner(self.t("page.working")):
                return compute()

        waiting = st.empty()
        return remembered(slot, (self.results.shown, *inputs), with_spinner)


def work_on(source: Source, table: Table, t: Translator) -> Work:
    analysis, progress = source.analysis, st.empty()

    def fit() -> Results:
        with progress.container(), st.spinner(t("page.fitting")):
            results = run(table, analysis, progress=progress_bar(t("page.searching")))
            _ = results.notices, results.comparison  # these take their time too
        progress.empty()
        return results

    def ask() -> Results:
        results = fitted.asking(analysis, source.opening)
        if results.many:  # a question is put to every series
            with progress.container(), st.spinner(t("page.working")):
                _ = results.notices
            progress.empty()
        return results

    fitted = remembered("fits", (table, fitted_part(analysis)), fit)
    return Work(source, table, t, remembered("results", (fitted, analysis, source.opening), ask))
