"""Totals and other summaries: what every column says of a row, weighed with the arithmetic."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ..base.arrays import Floats, Integers, Mask, evenly_spaced
from ..base.display import column_letter
from .chance import chances, last_places, shown_places
from .column import Column
from .grid import Grid
from .labels import SUMMARY_WORDS, Label, build_of, label_of
from .sums import Evidence, summaries_below

_COLUMNS_CHECKED = 12
_EDGE = 1000  # in a longer table, the rows between this many at either end are first judged by a sample
_CONCEIVABLE = np.log(0.02)
_BY_LABEL = np.log([1, 30, 100, 100])  # what each adds to a match
_UNMATCHED = np.log([1e-9, 0.1, 3, 3])  # the score of a first or last row by its label alone
_LOOKS_ODD, _DATED, _INSIDE = np.log([10, 0.03, 0.1])


@dataclass(frozen=True, eq=False)
class Totals:
    """The rows that may be summaries, as indices into a table's. Above 0, a score says that they are."""

    rows: Integers
    scores: Floats
    labelled: Mask


def find_totals(grid: Grid, rows: Integers, columns: Sequence[Column]) -> Totals:
    columns = _without_side_notes(columns[:100])
    numeric = [column for column in columns if column.sampled.kind == "number"][:_COLUMNS_CHECKED]
    if len(rows) < 3 or not numeric:
        return Totals(rows[:0], np.empty(0), np.empty(0, bool))
    named = any(column.sampled.kind != "number" for column in columns)
    labels, looks = _witnesses(grid, rows, columns)
    if len(rows) > 2 * _EDGE and not labels.any() and not _stand_out(rows, numeric):
        edges = np.r_[:_EDGE, -_EDGE:0]
        values = np.array([column.values_in(rows[edges], sampled=True) for column in numeric]).T
        if (_scores(values, labels[edges], looks[edges], named) < 0).all():
            return Totals(rows[:0], np.empty(0), np.empty(0, bool))
    values, scores = np.array([column.values for column in numeric]).T, np.full(len(rows), -np.inf)

    def judge(some: Integers) -> bool:
        found = _scores(values[some], labels[some], looks[some], named)
        scores[some] = np.maximum(scores[some], found)
        return bool(found.max() > 0)

    judge(every := np.arange(len(rows)))
    for period in _periods(columns) if named else ():
        if not judge(period):
            break
    for row in _as_large_as_the_rest(values):  # sorting may have put it anywhere
        if 0 < row < len(rows) - 1:
            judge(np.append(np.delete(every, row), row))
        scores[row] = max(scores[row], _CONCEIVABLE)
    found = np.flatnonzero(scores >= _CONCEIVABLE)
    return Totals(found, scores[found], labels[found] > Label.NONE)


@np.errstate(all="ignore")
def _scores(values: Floats, labels: Integers, looks: Floats, named: bool) -> Floats:
    """Summaries are taken out a level at a time, so that a grand total is left with its data alone."""
    if values.shape[1] > 2 and values[0, 0] in (0, 1) and np.mean(np.diff(values[:, 0]) == 1) > 0.7:
        values = values[:, 1:]  # row numbers run on through a total
    unmatched = _unmatched(values, labels) + np.minimum(looks, 0)
    scores, rest = _by_label_alone(unmatched + np.maximum(looks, 0), labels), np.arange(len(values))
    while len(rest) > 2:
        evidence = _evidence(values[rest], labels[rest], looks[rest], unmatched[rest])
        below = summaries_below(evidence, 0)
        above = summaries_below(evidence.backwards(), np.log(0.3 if named else 0.02))
        score, found = below if below[0] >= above[0] else (above[0], len(rest) - 1 - above[1])
        scores[rest[found]] = np.maximum(scores[rest[found]], score)
        if not score > 0:
            break
        rest = np.delete(rest, found)
    return scores


def _periods(columns: Sequence[Column]) -> Iterator[Integers]:
    """Where years or dates repeat, the rows of each: a table of their own, in a block or taking turns."""
    when = next((column for column in columns if column.tells_time), None)
    if when and len(np.unique(when.known)) <= min(100, len(when.known) / 4):
        periods, counts = np.unique(when.values[~np.isnan(when.values)], return_counts=True)
        yield from (np.flatnonzero(when.values == period) for period in periods[counts > 3])


def _as_large_as_the_rest(values: Floats) -> list[int]:
    """A row that dwarfs every other and is near their sum, as a total is that has gone stale."""
    row = int(np.nan_to_num(values[:, -1]).argmax())
    rest = np.nan_to_num(np.delete(values, row, axis=0))
    alike = (np.abs(values[row] - rest.sum(axis=0)) < values[row] / 10) & (
        values[row] > 2.5 * rest.max(axis=0)
    )
    return [row] if 2 * alike.sum() > len(alike) else []


def _evidence(values: Floats, labels: Integers, looks: Floats, unmatched: Floats) -> Evidence:
    own = last_places(values)
    places, chance = shown_places(values, own), np.ones_like(values)
    parts = np.array_split(np.arange(len(values)), len(values) // 20_000 + 1)
    for part in parts:
        if part is parts[0] or part is parts[-1] or labels[part].any():  # the rest are taken as they come
            chance[part] = chances(values[part], own[part], places[part])
    after_summary = unmatched + np.where(labels, np.log(100), np.log(0.03) - _UNMATCHED[Label.NONE])
    return Evidence(
        values, own, places, chance, _BY_LABEL[labels] + looks, after_summary, labels > Label.NONE
    )


def _unmatched(values: Floats, labels: Integers) -> Floats:
    """A summary of rows that the table does not show still lies far from the data, or amid them if a mean."""
    data = values[labels == Label.NONE]
    least, most = np.fmin.reduce(data, initial=np.inf), np.fmax.reduce(data, initial=-np.inf)
    mean = np.nansum(data, axis=0) / (~np.isnan(data)).sum(axis=0)
    far = np.abs(values - (least + most) / 2) > most - least
    central = np.abs(values - mean) <= (most - least) / 5
    telling = np.where((labels == Label.MEAN)[:, None], central, far).sum(axis=1)
    filled, usually_filled = ~np.isnan(values), np.isnan(data).sum(axis=0) <= 0.1 * len(data)
    incomplete = (labels > Label.NONE) & (~filled & usually_filled).any(axis=1)
    silent = np.minimum(filled.sum(axis=1) - telling, 2)
    by_cells = np.log(np.where(labels == Label.MEAN, 1.5, 5)) * np.minimum(telling, 3) + np.log(0.4) * silent
    return np.asarray(_UNMATCHED[labels] + by_cells + _LOOKS_ODD * incomplete)


def _by_label_alone(unmatched: Floats, labels: Integers) -> Floats:
    labelled = labels > Label.NONE
    opening, closing = np.logical_and.accumulate(labelled), np.logical_and.accumulate(labelled[::-1])[::-1]
    inside = ~opening & ~closing
    a_category = np.isin(labels, labels[inside & (unmatched + _INSIDE < 0)])  # Good, Average, Poor
    together = (opening & (opening.sum() > 1)) | (closing & (closing.sum() > 1))
    return np.asarray(unmatched + _INSIDE * (inside | a_category) + _LOOKS_ODD * together)


def _witnesses(grid: Grid, rows: Integers, columns: Sequence[Column]) -> tuple[Integers, Floats]:
    """Each row's plainest label, and the score of its looks: set apart, named unlike the rest, or dated."""
    labels, odd = np.zeros(len(rows), np.int64), np.zeros(len(rows), bool)
    at = np.union1d(np.arange(min(_EDGE, len(rows))), np.arange(max(0, len(rows) - _EDGE), len(rows)))
    if len(at) < len(rows):
        at = np.union1d(at, np.searchsorted(rows, grid.rows_with_words(rows, SUMMARY_WORDS)))
    dated = np.zeros(len(rows), bool)
    for column in columns[:30]:
        shapes = (column.sample if len(rows) <= _EDGE else grid.cells(rows[at], [column.index])).shapes
        found, repeats = shapes.each(label_of), np.diff(shapes.codes, prepend=-1, append=-1) == 0
        # A word that most rows have is a category, as is std down the standards.
        category = np.bincount(found)[found] > max(2, 0.6 * len(rows))
        category |= (found == Label.HINT) & (repeats[1:] | repeats[:-1]) & (len(at) == len(rows))
        labels[at] = np.maximum(labels[at], np.where(category, Label.NONE, found))
        if column is columns[0] or column.sampled.kind == "text":
            builds = shapes.each(build_of)
            odd[at] |= (np.bincount(builds)[builds] <= 0.4 * len(at)) & (column.filled_share > 0.5)
        if column.sampled.kind not in ("number", "text"):
            dated[at] |= ~np.isnan(column.values_in(rows[at], sampled=True))
    gaps = np.flatnonzero(np.diff(rows) > 1) + 1
    if 0 < len(gaps) < 3 and gaps[-1] > max(len(rows) / 2, len(rows) - 6):
        odd[gaps[-1] :] = True
    labels[dated & (labels == Label.HINT)] = Label.NONE
    return labels, np.where(dated & (labels == Label.NONE), _DATED, 0) + _LOOKS_ODD * odd


def _stand_out(rows: Integers, numeric: Sequence[Column]) -> bool:
    """Whether a long table's first or last row may be a summary, as far as a sample shows."""
    sample = rows[evenly_spaced(len(rows), _EDGE)]
    values = np.nan_to_num([column.values_in(sample, sampled=True) for column in numeric]).T
    ends, data = values[[0, -1]], values[1:-1]
    mean, sd = data.mean(axis=0), data.std(axis=0)
    far = np.abs(ends - mean) > 1.5 * np.abs(data - mean).max(axis=0)
    like = [np.abs(ends - statistic) <= 0.15 * sd for statistic in (mean, sd, 0)]
    return bool(far.any() or np.all(like, axis=2).any())


def _without_side_notes(columns: Sequence[Column]) -> list[Column]:
    """Mean and its value may stand beside rows of data: past an empty column, or in two nearly empty ones."""
    fullest = max(column.filled_share for column in columns)
    valued = np.array([column.sampled.kind != "text" for column in columns])
    sparse = np.array([2 * column.filled_share <= fullest for column in columns])
    named = np.array([column.name != column_letter(column.position) for column in columns])
    group = np.cumsum(np.diff([column.index for column in columns], prepend=0) > 1)
    main = valued & ~sparse & (named | (group == group[valued.argmax()]))
    note = valued & sparse
    note[:-1] |= note[1:] & sparse[:-1]
    kept = ~note & (group <= group[main].max(initial=group[valued.argmax()]))
    return [columns[at] for at in np.flatnonzero(kept).tolist()]
