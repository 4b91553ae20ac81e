"""The columns of an analysis that `choose` does not take: categories among the x, further y, and names."""

from dataclasses import replace

import numpy as np

from ..base.errors import InputError
from ..base.messages import Message
from ..base.notices import Cure, Notice
from ..problem.categories import MAX_LEVELS, Category
from ..problem.choosing import choose
from ..problem.data import Data, Variable
from ..problem.groups import MAX_SERIES, Groups
from ..problem.parts import Labels, labels_of
from ..reading import Column, Table
from .choices import Analysis
from .offers import grouping_columns

_ONE_FIT = Cure("many.cure_one_fit", by=None)


def chosen(table: Table, analysis: Analysis) -> Data:
    """With the first y. A category's values are the places of its levels, until `pose` makes 0/1 columns."""
    y, x_count = next(iter(analysis.y), None), analysis.checked_model().x_count
    coded = _categories(table, analysis)
    numeric = [word for word in analysis.x if word not in coded]
    guessed = not (analysis.x or analysis.against_order)
    # A guess must not fall on a column that has another use.
    taken = [table.column(word) for word in (*coded, *analysis.y[1:], analysis.by) if word is not None]
    data = choose(table, None if guessed else numeric, y, analysis.weight_column, x_count, taken)
    if not coded:
        return data
    if any(variable.column is data.y.column for variable in coded.values()):
        raise InputError("input.x_is_y", column=data.y.name)
    numbers = iter(data.x)
    x = tuple(coded.get(word) or next(numbers) for word in analysis.x)
    return replace(data, x=x, notes=tuple(note for note in data.notes if note.key != "input.against_order"))


def _categories(table: Table, analysis: Analysis) -> dict[str, Variable]:
    columns = {word: table.column(word) for word in analysis.x}
    codes = [table.column(word) for word in analysis.category]
    if stray := [column.name for column in codes if column not in columns.values()]:
        raise InputError("many.category_not_x", column=stray[0])
    found = {}
    for word, column in columns.items():
        if column.kind != "text" and column not in codes:
            continue
        labels = labels_of(column, MAX_LEVELS)
        repeats = labels is not None and len(labels.names) > 1 and not _all_different(labels)
        if not repeats and len(columns) == 1 and not codes:
            continue  # likelier to be numbers that could not be read, as `choose` will say
        if labels is None:
            cure = Cure("many.cure_for_each", by=column.name, x=tuple(w for w in analysis.x if w != word))
            cures = [cure] if column in grouping_columns(table) else []
            raise InputError("many.too_many_levels", *cures, column=column.name, limit=MAX_LEVELS)
        values = np.where(labels.codes < 0, np.nan, labels.codes)
        found[word] = Variable(
            column.name, values, column=column, category=Category(column.name, labels.names)
        )
    return found


def groups_of(data: Data, analysis: Analysis) -> Groups:
    """`data` is as `chosen` gives it."""
    table, ys, notes = data.table, [data.y], list(data.notes)
    if table is None:
        return Groups(data, ys)
    for word in analysis.y[1:]:
        more = choose(table, (), word)
        if any(more.y.column is x.column for x in data.x):
            raise InputError("input.x_is_y", column=more.y.name)
        if any(more.y.column is y.column for y in ys):
            raise InputError("many.y_twice", column=more.y.name)
        ys.append(more.y)
        notes += more.y.column.notes if more.y.column else ()
    labels = by_name = None
    if analysis.by is not None:
        by_name = (column := table.column(analysis.by)).name
        if column.position in (variable.column.position for variable in (*data.x, *ys) if variable.column):
            raise InputError("many.by_is_fitted", _ONE_FIT, column=by_name)
        labels = _series_names(column, data, notes)
    return Groups(replace(data, notes=tuple(notes)), ys, labels, by_name, analysis.replicates and len(ys) > 1)


def _series_names(column: Column, data: Data, notes: list[Message]) -> Labels:
    if (labels := labels_of(column, MAX_SERIES)) is None:
        raise InputError("many.too_many_series", _ONE_FIT, limit=MAX_SERIES)
    codes = labels.codes
    if len(labels.names) > 1 and _all_different(labels):
        # Merged cells, or a name written at the head of its rows.
        if codes[0] < 0 or 2 * len(labels.names) > len(codes):
            raise InputError("many.names_each_row", _ONE_FIT, column=column.name)
        codes = np.maximum.accumulate(codes)
        notes.append(Notice("many.names_filled_down", column=column.name))
    if not data.conditions:
        return Labels(labels.names, codes)
    # A series that the filter leaves nothing of is not wanted, and has not failed.
    kept = [code for code in dict.fromkeys(codes[data.wanted].tolist()) if code >= 0]
    places = np.full(len(labels.names) + 1, -1)
    places[kept] = np.arange(len(kept))
    return Labels([labels.names[code] for code in kept], places[codes])


def _all_different(labels: Labels) -> bool:
    return int((labels.codes >= 0).sum()) == len(labels.names)
