"""What the user does on the sheet or the chart, as a change to the analysis."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress

import numpy as np

from ..base.display import address_of, in_full, shown
from ..base.errors import InputError
from ..formula.of_rows import columns_named, quoted, reference
from ..problem.calculated import calculated_in
from ..problem.editing import in_file, upright
from ..problem.filtering import Condition
from ..problem.words import words_of
from ..reading import Column, Table
from .choices import Analysis

MOST_TICKS = 200
_MOST_NUMBERS_TICKED = 20
_LONGEST_CONDITION = 400
_EQUALS = ("=", "＝")


def typed_in(analysis: Analysis, table: Table, typed: Mapping[tuple[int, int], str]) -> Analysis:
    """`typed` is by row from 1 and column from 0. As in an Excel table, =[a]/[b] fills its whole column."""
    edits, calculated = dict(analysis.edits), {column.position: column for column in calculated_in(table)}
    taken = {column.position for column in table.columns}
    for (row, at), text in typed.items():
        number, position = upright(table, row, at)
        if position in calculated:
            name, formula = calculated[position].definition
            if number == table.read_as.header_row and text.strip():
                analysis = with_definition(analysis, name, text.strip(), formula)
            elif text.startswith(_EQUALS):
                analysis = with_definition(analysis, name, name, text)
            elif text.strip():
                raise InputError("data.calculated_cell", column=name)
        elif position not in taken and text.startswith(_EQUALS) and columns_named(text):
            analysis = with_definition(analysis, None, "", text)
        elif text == in_file(table, row, at):
            edits.pop(address_of(row, at), None)
        else:
            edits[address_of(row, at)] = text
    return analysis.changed(edits=tuple(edits.items()))


def with_definition(analysis: Analysis, old: str | None, name: str, formula: str) -> Analysis:
    """Adds a calculated column or changes that called `old`. An empty formula removes it."""
    formula, others = formula.strip().lstrip("=＝"), [each for each, _ in analysis.calculated if each != old]
    if not formula:
        kept = tuple(pair for pair in analysis.calculated if pair[0] != old)
        return analysis.with_columns_renamed({old or "": None}).changed(calculated=kept)
    name = stem = name.replace("=", " ").strip() or old or "f"
    for number in range(2, len(others) + 2):
        name = f"{stem}{number}" if name in others else name
    if old is None:
        return analysis.changed(calculated=(*analysis.calculated, (name, formula)))
    renamed = analysis.with_columns_renamed({old: name}).with_formulas_renamed({old: name})
    return renamed.changed(
        calculated=tuple((name, formula) if pair[0] == old else pair for pair in renamed.calculated)
    )


def definition_in(text: str) -> tuple[str, str]:
    """The name, if there is one, and the formula of `T2=([time]/10)^2`."""
    name, equals, formula = text.replace("＝", "=").partition("=")
    is_name = equals and name.count("(") == name.count(")") and not name.lstrip().startswith(("[", "("))
    return (name, formula) if is_name else ("", text)


def leaving_out(analysis: Analysis, table: Table, first: int, last: int) -> Analysis:
    rows = table.rows[(table.rows >= first) & (table.rows <= last)]
    return analysis.changed(exclude=analysis.exclude.union(rows.tolist()))


def putting_back(analysis: Analysis, table: Table, first: int, last: int) -> Analysis:
    """Those that the user left out, and those that the reader did."""
    aside = table.set_aside.numbers
    return analysis.changed(
        exclude=frozenset(row for row in analysis.exclude if not first <= row <= last),
        include=analysis.include.union(aside[(aside >= first) & (aside <= last)].tolist()),
    )


def ticks_of(analysis: Analysis, table: Table, column: Column) -> dict[str, bool]:
    """Each value of a column of labels, and whether that column's own filters keep it."""
    words = words_of(column)
    codes, firsts = np.unique(words.codes, return_index=True)
    most = MOST_TICKS if column.kind == "text" else min(_MOST_NUMBERS_TICKED, len(table.rows) // 2)
    if len(codes) > most:
        return {}
    kept = np.ones(len(codes), bool)
    for text in filter(lambda text: _is_about(text, column), analysis.where):
        with suppress(InputError):  # the refusal says what is wrong with it
            kept &= Condition(text, table).holds(table.rows[firsts])
    return {words.texts[codes[at]]: bool(kept[at]) for at in np.argsort(firsts).tolist()}


def ticking(analysis: Analysis, table: Table, column: Column, kept: Collection[str]) -> Analysis:
    name, values = reference(column.name), ticks_of(analysis, table, column)
    either = [f"{name}={quoted(value)}" for value in values if value in kept]
    neither = [f"{name}<>{quoted(value)}" for value in values if value not in kept]
    if 0 < len(either) <= len(neither) and len(condition := _joined("OR", either)) < _LONGEST_CONDITION:
        return _filtering(analysis, column, [condition])
    if neither and len(condition := _joined("AND", neither)) < _LONGEST_CONDITION:
        return _filtering(analysis, column, [condition])
    return _filtering(analysis, column, neither)


def between(analysis: Analysis, column: Column, low: float, high: float) -> Analysis:
    """The ends become the outermost values within them, which read better than a pointer's place."""
    inside = column.values[(column.values >= low) & (column.values <= high)]
    if not len(inside):
        return analysis
    tests = []
    if inside.min() > np.nanmin(column.values):
        tests.append(f"{reference(column.name)}>={_literal(column, inside.min())}")
    if inside.max() < np.nanmax(column.values):
        tests.append(f"{reference(column.name)}<={_literal(column, inside.max())}")
    return _filtering(analysis, column, [_joined("AND", tests)] if tests else [])


def _literal(column: Column, value: float) -> str:
    """A date stays a date, where its column reads that back exactly."""
    text = shown(value, column.kind)
    with suppress(InputError):
        if column.kind not in ("number", "month_count") and column.parse([text])[0] == value:
            return quoted(text)
    return in_full(value)


def _joined(function: str, tests: Sequence[str]) -> str:
    return tests[0] if len(tests) == 1 else f"{function}({','.join(tests)})"


def _is_about(condition: str, column: Column) -> bool:
    return set(columns_named(condition)) == {column.name}


def _filtering(analysis: Analysis, column: Column, conditions: Sequence[str]) -> Analysis:
    """They take the place of that column's own filters."""
    others = [text for text in analysis.where if not _is_about(text, column)]
    return analysis.changed(where=(*others, *conditions))
