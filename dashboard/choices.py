"""The controls for x, y and the model."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from sixfit.analysis.choices import Analysis
from sixfit.analysis.preparing import with_guesses
from sixfit.base.messages import Translator
from sixfit.base.tabular import text_of
from sixfit.formula import PRESETS
from sixfit.problem.choosing import numeric_columns
from sixfit.problem.headers import is_error
from sixfit.problem.model import MODELS, POLYNOMIALS, WEIGHT_RULES, model_name
from sixfit.reading import Table

from . import many
from .parameters import show_parameters
from .widgets import UNSET, bound, literal, opened_panel, select
from .workspace import Source

_ROW_ORDER = UNSET
_SIGMA = "\n"
_BUILT_IN = ("linear", "polynomial", "exp", "log", "power")


def show(source: Source, table: Table, t: Translator) -> None:
    """Nothing is checked here, so an error hides no control."""
    analysis = with_guesses(source.analysis, table)
    chosen, change = (*analysis.x, *analysis.y), partial(_change_columns, source, analysis)
    names = list(dict.fromkeys([*(column.name for column in numeric_columns(table)), *chosen]))
    _x_and_y(source, analysis, names, t)
    many.show_for_each(source, analysis, table, change, t)
    _model(source, t)
    if analysis.model not in MODELS:
        show_parameters(source, t)
    if panel := opened_panel(t("page.options"), "options"):
        with panel:
            _options(source, analysis, table, names, t)


def _options(source: Source, analysis: Analysis, table: Table, names: list[str], t: Translator) -> None:
    is_formula, change = analysis.model not in MODELS, partial(_change_columns, source, analysis)
    taken = (*analysis.x[:1], *analysis.y, analysis.by)
    others = [name for name in names if name not in taken]
    as_x = [name for name in dict.fromkeys([*names, *many.group_names(table)]) if name not in taken]
    if as_x and analysis.x and (analysis.model == "linear" or is_formula or len(analysis.x) > 1):
        more_x = bound(
            source.key("more_x"),
            [name for name in analysis.x[1:] if name in as_x],
            lambda more: change(x=(analysis.x[0], *more)),
            again=True,
        )
        st.multiselect(t("page.more_x"), as_x, placeholder=t("page.none"), **more_x)
    many.show_options(source, analysis, table, names, change, t)
    _weights(source, others, t)
    if not is_formula:
        _intercept(source, t)
    st.toggle(
        t("page.solver_defaults"),
        help=t("page.solver_help"),
        **bound(
            source.key("solver_defaults"),
            analysis.solver_defaults,
            lambda on: source.change(solver_defaults=on),
        ),
    )


def _change_columns(source: Source, shown: Analysis, **changes: Any) -> None:
    """Once the user chooses one column, the other is no longer a guess."""
    source.analysis = replace(source.analysis, x=shown.x, against_order=shown.against_order, y=shown.y)
    source.change(**changes)


def _x_and_y(source: Source, analysis: Analysis, names: list[str], t: Translator) -> None:
    x, y = next(iter(analysis.x), _ROW_ORDER), next(iter(analysis.y), None)

    def take(new_x: str, new_y: str | None) -> None:
        if new_x == new_y and x and y:  # choosing the other's column swaps the two
            new_x, new_y = y, x
        more = (name for name in analysis.x[1:] if name not in (new_x, new_y))
        ys = (new_y, *(name for name in analysis.y[1:] if name not in (new_x, new_y))) if new_y else ()
        _change_columns(source, analysis, x=(new_x, *more) if new_x else (), against_order=not new_x, y=ys)

    left, right = st.columns(2, gap="small")
    with left:
        select(
            "x",
            [*names, _ROW_ORDER],
            source.key("x"),
            lambda name: name or t("page.row_order"),
            x,
            lambda name: take(name, y),
        )
    with right:
        select("y", names, source.key("y"), str, y, lambda name: take(x, name))


def _model(source: Source, t: Translator) -> None:
    model = source.analysis.model
    if model not in MODELS:
        source.formula = model

    def words(kind: str) -> str:
        if kind in PRESETS:
            return t(f"formula.preset_{kind}")
        if kind in ("polynomial", "formula"):
            return t(f"page.model_{kind}")
        return text_of(model_name(kind), t.language)

    def take(name: str) -> None:
        x = source.analysis.x
        takes_one_x = name in MODELS and name != "linear"
        source.change(model=name, **({"x": x[:1]} if takes_one_x and len(x) > 1 else {}))

    models = {kind: kind for kind in _BUILT_IN} | {"polynomial": "poly2", "formula": source.formula} | PRESETS
    kinds = {name: kind for kind, name in models.items()} | dict.fromkeys(POLYNOMIALS, "polynomial")
    kind = model if model in _BUILT_IN else kinds[model]
    select(t("page.model"), list(models), source.key("model"), words, kind, lambda kind: take(models[kind]))
    if model in POLYNOMIALS:
        select(
            t("page.order"),
            list(POLYNOMIALS),
            source.key("order"),
            lambda name: str(POLYNOMIALS[name]),
            model,
            take,
        )
    elif model not in MODELS:
        typed = bound(source.key("formula"), model, lambda text: take(text.strip()))
        st.text_input(t("page.formula"), help=literal(t("page.formula_help")), **typed)


def _weights(source: Source, columns: list[str], t: Translator) -> None:
    analysis = source.analysis
    words = {UNSET: t("page.no_weights")} | {rule: rule.replace("^2", "²") for rule in WEIGHT_RULES}
    # A choice is a weights setting, or a σ column's name after a mark that no header holds.
    weighting = [name for name in columns if not is_error(name)]
    words |= {
        name: t("page.weight_column", name=name)
        for name in (*weighting, None if analysis.weight_rule else analysis.weights)
        if name
    }
    words |= {_SIGMA + name: t("lab.sigma_column", name=name) for name in (*columns, analysis.sigma) if name}

    def take(choice: str) -> None:
        field = "sigma" if choice.startswith(_SIGMA) else "weights"
        source.change(**{field: choice.removeprefix(_SIGMA) or None})

    chosen = _SIGMA + analysis.sigma if analysis.sigma else analysis.weight_rule or analysis.weights
    select(t("page.weights"), list(words), source.key("weights"), words.__getitem__, chosen, take)


def _intercept(source: Source, t: Translator) -> None:
    analysis = source.analysis
    ways: dict[str, dict[str, object]] = {
        "fitted": {"intercept": True},
        "none": {"intercept": False},
        "set": {"intercept_at": "1"},
    }
    select(
        t("tables.intercept"),
        list(ways),
        source.key("intercept"),
        lambda way: t(f"page.intercept_{way}"),
        "set" if analysis.intercept_at is not None else "fitted" if analysis.intercept else "none",
        lambda way: source.change(**ways[way]),
    )
    if analysis.intercept_at is not None:
        typed = bound(
            source.key("intercept_at"), analysis.intercept_at, lambda text: source.change(intercept_at=text)
        )
        st.text_input(t("page.intercept_value"), **typed)
