"""x, y, the model and its options."""

import math

import streamlit as st

from sixfit.analysis.request import Request
from sixfit.base.display import in_full
from sixfit.base.messages import Translator
from sixfit.base.tabular import text_of
from sixfit.formula import PRESETS, Formula, parse, to_latex
from sixfit.problem.choosing import choose, numeric_columns
from sixfit.problem.data import typed_bounds, typed_number
from sixfit.problem.model import MODELS, POLYNOMIALS, WEIGHT_RULES, Model, model_name
from sixfit.reading import Table

from .sources import Source
from .widgets import UNSET, literal, select, select_several

_ROW_ORDER = -1
_BUILT_IN = ("linear", "polynomial", "exp", "log", "power")


def show(source: Source, table: Table, first: Request, t: Translator) -> Request:
    """Each control starts as in `first`. All are drawn before any is checked, so an error hides none."""
    names = {column.position: column.name for column in numeric_columns(table)}
    # Columns are chosen by position under the same headers; an example's headers change with the language.
    headers = "" if source.example else str(hash(tuple(names.items())))
    positions = {name: position for position, name in names.items()}
    x, y = _x_and_y(table, first, names, source.key(f"{headers}-x"), source.key(f"{headers}-y"), t)
    name, is_formula = _model_name(source, first.model.name, t)
    parameters = st.container()
    with st.expander(t("page.options"), key="options"):
        others = [position for position in names if position not in (x, y)]
        more_x = []
        if others and x != _ROW_ORDER and (name == "linear" or is_formula):
            key = source.key(f"{headers}-more_x")
            st.session_state.setdefault(key, [positions.get(name) for name in (first.x or ())[1:]])
            more_x = select_several(t("page.more_x"), others, key, names.__getitem__, t)
        first_weights = positions.get(first.weights or "", first.model.weight_rule)
        columns = {position: names[position] for position in others}
        weights = _weights(columns, source.key(f"{headers}-weights"), first_weights, t)
        intercept, intercept_text = ("fitted", "") if is_formula else _intercept(source, first.model, t)
        solver_defaults = st.toggle(
            t("page.solver_defaults"),
            first.model.solver_defaults,
            key=source.key("solver_defaults"),
            help=t("page.solver_help"),
            persist_state="session",
        )
    with parameters:
        typed = is_formula and name not in MODELS
        as_first = first.model if name == first.model.name.strip() else Model()
        settings = _parameters(source, parse(name), as_first, t) if typed else ({}, {}, {})
    model = Model(
        name,
        intercept != "none",
        typed_number(intercept_text) if intercept == "set" else None,
        weights if isinstance(weights, str) and weights != UNSET else None,
        *settings,
        solver_defaults,
    )
    x_names = () if x == _ROW_ORDER else tuple(names[position] for position in (x, *more_x))
    return Request(x_names, names[y], names[weights] if isinstance(weights, int) else None, model)


def use_formula(source: Source, formula: str) -> None:
    st.session_state[source.key("model")] = "formula"
    st.session_state[source.key("formula")] = formula
    st.rerun()


def _x_and_y(
    table: Table, first: Request, names: dict[int, str], x_key: str, y_key: str, t: Translator
) -> tuple[int, int]:
    state, guess = st.session_state, choose(table, first.x, first.y)
    first_x, first_y = (_ROW_ORDER if v.column is None else v.column.position for v in (guess.x[0], guess.y))
    before = state.get(x_key, first_x), state.get(y_key, first_y)

    def swap_if_same() -> None:
        if state[x_key] == state[y_key] and _ROW_ORDER not in before:
            state[y_key], state[x_key] = before

    words = (names | {_ROW_ORDER: t("page.row_order")}).__getitem__
    left, right = st.columns(2, gap="small")
    with left:
        x = select("x", [*names, _ROW_ORDER], x_key, words, first=first_x, on_change=swap_if_same)
    with right:
        y = select("y", list(names), y_key, words, first=first_y, on_change=swap_if_same)
    return x, y


def _model_name(source: Source, first: str, t: Translator) -> tuple[str, bool]:
    """The model's name or formula, and whether it is a formula."""
    state = st.session_state
    model_key, formula_key = source.key("model"), source.key("formula")
    state.setdefault(formula_key, "a*x+b" if first in MODELS else first)

    def words(kind: str) -> str:
        if kind in PRESETS:
            return t(f"formula.preset_{kind}")
        return (
            t(f"page.model_{kind}")
            if kind in ("polynomial", "formula")
            else text_of(model_name(kind), t.language)
        )

    def fill_in_preset() -> None:
        state[formula_key] = PRESETS.get(state[model_key], state[formula_key])

    def mark_as_typed() -> None:
        state[model_key] = "formula"

    first_kind = "polynomial" if first in POLYNOMIALS else first if first in MODELS else "formula"
    kinds = [*_BUILT_IN, "formula", *PRESETS]
    kind = select(t("page.model"), kinds, model_key, words, first=first_kind, on_change=fill_in_preset)
    if kind == "polynomial":
        orders = {name: str(order) for name, order in POLYNOMIALS.items()}
        first_order = first if first in orders else None
        return select(
            t("page.order"), list(orders), source.key("order"), orders.__getitem__, first=first_order
        ), False
    if kind in _BUILT_IN:
        return kind, False
    text = st.text_input(
        t("page.formula"),
        key=formula_key,
        help=literal(t("page.formula_help")),
        on_change=mark_as_typed,
        persist_state="session",
    )
    return text.strip(), True


def _weights(columns: dict[int, str], key: str, first: int | str | None, t: Translator) -> int | str:
    words: dict[int | str, str] = {UNSET: t("page.no_weights")}
    words |= {rule: rule.replace("^2", "²") for rule in WEIGHT_RULES}
    words |= {position: t("page.weight_column", name=name) for position, name in columns.items()}
    return select(t("page.weights"), list(words), key, words.__getitem__, first=first)


def _intercept(source: Source, first: Model, t: Translator) -> tuple[str, str]:
    ways = ("fitted", "none", "set")
    first_way = "set" if first.intercept_at is not None else "fitted" if first.intercept else "none"
    way = select(
        t("tables.intercept"),
        ways,
        source.key("intercept"),
        lambda way: t(f"page.intercept_{way}"),
        first_way,
    )
    if way != "set":
        return way, ""
    return way, st.text_input(
        t("page.intercept_value"),
        _text(first.intercept_at) or "1",
        key=source.key("intercept_at"),
        persist_state="session",
    )


def _parameters(
    source: Source, formula: Formula, first: Model, t: Translator
) -> tuple[dict[str, float], dict[str, tuple[float, float]], dict[str, float]]:
    """Starting values, bounds and held values. Each formula has its own, even with the same letters."""
    st.latex(f"y = {to_latex(formula.tree)}")
    with st.expander(t("page.parameters"), key="parameters"):
        entered = {
            name: _parameter(name, source.key(f"{hash(formula.tree)}-{name}"), first, t)
            for name in formula.parameters
        }
    start: dict[str, float] = {}
    fixed: dict[str, float] = {}
    bounds = {}
    for name, (value, low, high, held) in entered.items():
        if value:
            (fixed if held else start)[name] = typed_number(value)
        if (low or high) and name not in fixed:
            bounds[name] = typed_bounds(low, high)
    return start, bounds, fixed


def _parameter(name: str, key: str, first: Model, t: Translator) -> tuple[str, str, str, bool]:
    least, most = first.bounds.get(name, (None, None))
    boxes = {
        "start": (literal(name), t("page.auto"), first.fixed.get(name, first.start.get(name))),
        "low": (t("page.low"), "", least),
        "high": (t("page.high"), "", most),
    }
    value, low, high = (
        column.text_input(
            label, _text(number), key=f"{key}-{part}", placeholder=hint, persist_state="session"
        ).strip()
        for column, (part, (label, hint, number)) in zip(
            st.columns(3, gap="xsmall"), boxes.items(), strict=True
        )
    )
    hold = literal(t("page.hold", name=name))
    held = st.checkbox(
        hold, name in first.fixed, key=f"{key}-hold", disabled=not value, persist_state="session"
    )
    return value, low, high, held


def _text(number: float | None) -> str:
    return in_full(number) if number is not None and math.isfinite(number) else ""
