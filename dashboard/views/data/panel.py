"""Beside the sheet: filters, calculated columns and the missing value. Each box holds what was typed."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import streamlit as st

from sixfit.analysis.picking import definition_in, with_definition
from sixfit.base.display import rounded
from sixfit.base.messages import Translator
from sixfit.formula.of_rows import reference
from sixfit.present.own_sheet import OwnSheet
from sixfit.problem.calculated import first_free

from ...keeping import keep
from ...links import go_to
from ...widgets import bound, literal
from ...workspace import Source
from .acts import pin_guesses


def show(source: Source, sheet: OwnSheet, t: Translator) -> None:
    analysis, (example, typical) = source.analysis, _example(sheet)

    def take_filter(place: int, text: str) -> None:
        source.change(where=_with(source.analysis.where, place, text))

    def take_column(place: int, text: str) -> None:
        pin_guesses(source, sheet)
        old = [*dict(source.analysis.calculated), None][place]
        source.take(with_definition(source.analysis, old, *definition_in(text)))
        if old is None:
            go_to("field", first_free(sheet.table))

    def take_missing(place: int, text: str) -> None:
        source.change(missing=_with(source.analysis.missing, place, text))

    columns = [f"{name}={formula}" for name, formula in analysis.calculated]
    _boxes(source, "filter", analysis.where, f"{example}>={typical}", take_filter, t)
    _boxes(source, "column", columns, f"z={example}^2", take_column, t)
    _boxes(source, "missing", analysis.missing, "-999", take_missing, t)


def _example(sheet: OwnSheet) -> tuple[str, str]:
    """A column of the user's own, x or y if it can be, and one of its values."""
    columns = [each.column for each in sheet.data.variables if each.column] if sheet.data else []
    for column in columns:
        values = column.sampled.values
        if column.kind == "number" and len(known := values[np.isfinite(values)]):
            return reference(column.name), rounded(float(known[len(known) // 2]), 3)
    return reference("x"), "2"


def _with(texts: Sequence[str], place: int, text: str) -> tuple[str, ...]:
    return tuple(filter(None, [*texts[:place], text.strip(), *texts[place + 1 :]]))


def _boxes(
    source: Source,
    name: str,
    texts: Sequence[str],
    example: str,
    take: Callable[[int, str], None],
    t: Translator,
) -> None:
    """One for each text and one more. Emptying a box removes its text."""

    def apply(place: int, text: str) -> None:
        take(place, text)
        keep()
        st.rerun()

    with st.container(key=f"boxes-{name}"):
        for place, text in enumerate([*texts, ""]):
            st.text_input(
                t(f"data.{name}"),
                placeholder=t("data.another") if place else t("data.such_as", example=example),
                help=literal(t(f"data.{name}_help")),
                label_visibility="collapsed" if place else "visible",
                **bound(source.key(f"{name}-{place}"), text, partial(apply, place)),
            )
