"""The controls for many series, categories and seasons. Each appears only when the table has a use for it."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

import streamlit as st

from sixfit.analysis.choices import Analysis
from sixfit.analysis.offers import grouping_columns
from sixfit.base.errors import InputError
from sixfit.base.messages import Translator
from sixfit.problem.data import Variable
from sixfit.problem.seasons import seasons_for
from sixfit.reading import Table

from .state import remembered
from .widgets import UNSET, bound, select
from .workspace import Source

Change = Callable[..., None]  # of the analysis, with its guessed columns pinned


def group_names(table: Table) -> list[str]:
    return remembered("groupings", table, lambda: [column.name for column in grouping_columns(table)])


def show_for_each(source: Source, analysis: Analysis, table: Table, change: Change, t: Translator) -> None:
    names = [name for name in group_names(table) if name not in (*analysis.x[:1], *analysis.y)]
    if names := list(dict.fromkeys([*names, *filter(None, [analysis.by])])):
        select(
            t("many.for_each"),
            [UNSET, *names],
            source.key("by"),
            lambda name: name or t("many.for_each_none"),
            analysis.by,
            lambda name: change(by=name or None, x=tuple(x for x in analysis.x if x != name)),
        )


def show_options(
    source: Source, analysis: Analysis, table: Table, numeric: Sequence[str], change: Change, t: Translator
) -> None:
    def several(label: str, setting: str, options: Sequence[str], value: Sequence[str], apply: Any) -> None:
        chosen = bound(source.key(setting), [name for name in value if name in options], apply, again=True)
        st.multiselect(t(label), options, placeholder=t("page.none"), **chosen)

    taken = (*analysis.x, *analysis.y[:1], analysis.by, analysis.weight_column)
    if analysis.y and (others := [name for name in numeric if name not in taken]):
        several(
            "many.more_y", "more_y", others, analysis.y[1:], lambda more: change(y=(analysis.y[0], *more))
        )
    if len(analysis.y) > 1:
        on = bound(source.key("replicates"), analysis.replicates, lambda on: change(replicates=on))
        st.toggle(t("many.as_replicates"), **on)
    codes = [
        name
        for name in analysis.x
        if name in analysis.category or (name in group_names(table) and _is_number(table, name))
    ]
    if codes:
        several(
            "many.as_names", "category", codes, analysis.category, lambda names: change(category=tuple(names))
        )
    if seasons := list(dict.fromkeys([*_seasons(table, analysis), *filter(None, [analysis.season])])):
        select(
            t("seasons.label"),
            [UNSET, *seasons],
            source.key("season"),
            lambda name: t(f"seasons.{name or 'none'}"),
            analysis.season,
            lambda name: change(season=name or None),
        )


def _is_number(table: Table, name: str) -> bool:
    return table.column(name).kind == "number"


def _seasons(table: Table, analysis: Analysis) -> Sequence[str]:
    with suppress(InputError):
        if len(analysis.x) == 1:
            return seasons_for(Variable.of(table.column(analysis.x[0])))
    return ()
