"""A typed formula's starting values, bounds and held values."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import streamlit as st

from sixfit.analysis.choices import Analysis, Named
from sixfit.base.errors import InputError
from sixfit.base.messages import Translator
from sixfit.formula import parse, to_latex

from .widgets import bound, literal, opened_panel
from .workspace import Source


@dataclass(frozen=True)
class _Entry:
    value: str
    low: str
    high: str
    held: bool


def show_parameters(source: Source, t: Translator) -> None:
    try:
        formula = parse(source.analysis.model)
    except InputError:
        return  # the results say what is wrong with it
    st.latex(f"y = {to_latex(formula.tree)}")
    if panel := opened_panel(t("page.parameters"), "parameters"):
        with panel:
            for name in formula.parameters:
                _show(source, name, t)


def _show(source: Source, name: str, t: Translator) -> None:
    entry = _entry(source.analysis, name)

    def tied(part: str) -> dict[str, Any]:
        return bound(
            source.key(f"parameter-{name}-{part}"), getattr(entry, part), partial(_take, source, name, part)
        )

    value, low, high = st.columns(3, gap="xsmall")
    value.text_input(literal(name), placeholder=t("page.auto"), **tied("value"))
    low.text_input(t("page.low"), **tied("low"))
    high.text_input(t("page.high"), **tied("high"))
    st.checkbox(literal(t("page.hold", name=name)), disabled=not entry.value, **tied("held"))


def _entry(analysis: Analysis, name: str) -> _Entry:
    start, bounds, fixed = (
        next((text for own, text in given if own.casefold() == name.casefold()), "")
        for given in (analysis.start, analysis.bounds, analysis.fixed)
    )
    low, _, high = bounds.partition(":")
    return _Entry(fixed or start, low, high, bool(fixed))


def _take(source: Source, name: str, part: str, given: Any) -> None:
    analysis = source.analysis
    entry = replace(_entry(analysis, name), **{part: given if part == "held" else given.strip()})

    def with_own(named: Named, text: str) -> Named:
        others = tuple(pair for pair in named if pair[0].casefold() != name.casefold())
        return (*others, (name, text)) if text else others

    source.change(
        start=with_own(analysis.start, "" if entry.held else entry.value),
        fixed=with_own(analysis.fixed, entry.value if entry.held else ""),
        bounds=with_own(analysis.bounds, f"{entry.low}:{entry.high}" if entry.low or entry.high else ""),
    )
