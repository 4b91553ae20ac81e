"""The rows that summarise a run of others, told by arithmetic.

A score is the logarithm of the odds that a row is a summary and not data: how closely it matches a statistic
of the run, allowing for decimals that are not shown, against the chance that data would come as close.
"""

from collections.abc import Iterator
from dataclasses import dataclass, fields

import numpy as np

from ..base.arrays import Floats, Integers, Mask

_STACK = 8  # the most summaries of one run
_NEARBY = 2000  # a run ends within this many rows, or at a marked row, or with the table
# Odds beside those of a last row. Once a table is known to have groups, each is likely to have a summary.
_GROUPED, _NEXT_GROUP, _NEXT_IN_STACK, _ROW_SKIPPED, _GROUPS_STOP = np.log([0.003, 10, 10, 0.03, 0.03])
_GROUP_OF_ONE = 1e-6  # its total repeats it, which proves nothing, but need not end a series of groups


@dataclass(frozen=True, eq=False)
class Evidence:
    values: Floats  # by row and column
    own: Floats  # the place of each value's last digit
    places: Floats  # what it was rounded to
    chances: Floats  # its probability as data
    marks: Floats  # by row: the score that its label and its looks add to a match
    unmatched: Floats  # its score right after a summary, if it matches nothing
    labelled: Mask

    def backwards(self) -> "Evidence":
        return Evidence(*(getattr(self, field.name)[::-1] for field in fields(self)))


def summaries_below(evidence: Evidence, end_score: float) -> tuple[float, Integers]:
    """The score and rows of the likeliest summaries under their data, from the first group down."""
    height, start, total = len(evidence.values), 0, 0.0
    rows, best, count = list[int](), -np.inf, 0
    while start < height - 1 and (total > len(rows) or len(rows) < 20):
        score, stack = _next_stack(evidence, start)
        if start == 0 and stack.stop == height:
            return score + end_score, np.array(stack)
        if not score > 0:
            break
        rows += stack
        start, total = stack.stop, total + score
        if (so_far := total + _GROUPED + _GROUPS_STOP * (start < height - 2)) > best:
            best, count = so_far, len(rows)
        if len(rows) > 100 and rows == np.flatnonzero(evidence.labelled[:start]).tolist():
            return best, np.flatnonzero(evidence.labelled)  # the labels have earned trust
    return best, np.array(rows[:count], np.int64)


def _next_stack(evidence: Evidence, start: int) -> tuple[float, range]:
    """The run may begin a row or two late, after the summaries of a higher level."""
    height, best = len(evidence.values), (-np.inf, range(0))
    for first in range(start, min(start + 3, height - 1)):
        skipped = _ROW_SKIPPED * (~evidence.labelled[start:first]).sum()
        for reach in dict.fromkeys(min(rows, height - first) for rows in (100, _NEARBY, height)):
            # After rows that are plain data, only a likely sum or mean earns the full comparison.
            least = -np.inf if skipped == 0 else 0
            score, stack = _best_stack(evidence, first, first + reach, least, alone=start == 0)
            best = max(best, (score + skipped, stack), key=lambda found: found[0])
            if best[0] > (15 if start == 0 else 5):
                return best
        if best[0] == _GROUP_OF_ONE:
            break
    return best


def _best_stack(
    evidence: Evidence, first: int, stop: int, least: float, *, alone: bool
) -> tuple[float, range]:
    """The likeliest rows before `stop` to summarise all those from `first` down to them."""
    height, ends = len(evidence.values), np.arange(first + 1, stop)
    ends = ends[(ends <= first + _NEARBY) | (evidence.marks[ends] > 0) | (ends >= height - _STACK)]
    quick = _scores(evidence, first, ends, ends[:, None], in_full=False)[:, 0]
    if quick.max() < least:
        return -np.inf, range(0)
    ends = ends[(np.argsort(np.argsort(-quick)) < 3) | (ends >= height - _STACK)]
    rows = ends[:, None] + np.arange(_STACK)
    within = np.minimum(rows, height - 1)
    scores = _scores(evidence, first, ends, within, in_full=True)
    begun = np.maximum.accumulate(scores, axis=1)[:, :-1] > 0
    unmatched = np.where(begun, np.minimum(evidence.unmatched[within[:, 1:]], 2), -np.inf)
    closing = begun & alone & (ends >= height - _STACK)[:, None]  # data seldom follow a table's only summary
    scores[:, 1:] = np.logaddexp(scores[:, 1:] + _NEXT_IN_STACK * (1 + closing), unmatched)
    # A summary speaks of more rows than it has companions.
    possible = (rows < height) & (np.arange(_STACK) < 2 * (ends - first)[:, None] - 1)
    totals = np.where(possible, scores, -np.inf).cumsum(axis=1)
    stops, totals = ends + totals.argmax(axis=1) + 1, totals.max(axis=1)
    whole_table = alone & (stops == height)
    totals += np.where(whole_table, np.log(0.05) * (ends - first < 3), _NEXT_GROUP - np.log(ends - first + 2))
    if ends[0] == first + 1:
        same = np.array_equal(evidence.values[first], evidence.values[first + 1], equal_nan=True)
        totals[0] = _GROUP_OF_ONE if same and not whole_table[0] else -np.inf
    best = (totals + _GROUPED * (alone & ~whole_table)).argmax()
    return float(totals[best]), range(ends[best], stops[best])


def _scores(evidence: Evidence, first: int, ends: Integers, rows: Integers, *, in_full: bool) -> Floats:
    """For each of `ends`, the scores of some `rows` as summaries of the run from `first` up to that end."""
    run, at = evidence.values[first : ends[-1]], (ends - first - 1)[:, None]
    least, most = np.fmin.accumulate(run)[at], np.fmax.accumulate(run)[at]
    rounding = np.sqrt(np.fmax(evidence.places[first : ends[-1]] ** 2, 0).cumsum(axis=0)[at] / 12)
    odds, expected, errors = map(np.array, zip(*_statistics(run, at, in_full), strict=True))
    miss = np.abs(evidence.values[rows] - expected) - 1e-12 * np.abs(expected)
    # Hidden decimals move a statistic a little; rows that are not shown may move it further.
    hidden, unshown = np.abs(errors * rounding), 0.003 * np.abs(expected)
    near = (miss <= 2 * evidence.own[rows] + 6 * np.fmax(hidden, unshown)).any(axis=-1)
    scores, (statistic, end, place) = np.full(near.shape, -100.0), np.nonzero(near)
    if len(statistic):  # only these are worth weighing
        row, of_run, miss = rows[end, place], (statistic, end, 0), miss[near]
        values, own, places = evidence.values[row], evidence.own[row], evidence.places[row]
        match = 0.45 * (miss <= places / 2) + 0.05 * (miss <= own / 2) * places / own
        for share, error in ((0.47, hidden[of_run]), (0.03, unshown[of_run])):
            spread = np.hypot(error, places / np.sqrt(12))
            match += share * np.minimum(1, places / (2.5 * spread)) * np.exp(-0.5 * (miss / spread) ** 2)
        ratios, least, most = np.fmax(match, 0) / evidence.chances[row], least[end, 0], most[end, 0]
        silent = np.isnan(values) | ((least == most) & (values == least) & (values == expected[of_run]))
        # A rate does not add up, but lies within its range beside a sum or mean. A table has few, or many.
        excuse = np.where((statistic < 2)[:, None] & (values >= least) & (values <= most), 1, 0.03)
        by_share = [
            np.log(weight) + np.log(np.where(silent, 1, (1 - share) * ratios + share * excuse)).sum(axis=1)
            for weight, share in ((0.8, 0.01), (0.2, 0.5))
        ]
        # A label makes the rarer statistics as likely as a mean.
        score = np.logaddexp(*by_share) + np.log(np.maximum(odds[statistic], 0.006 * evidence.labelled[row]))
        scores[near] = np.where((~silent & (ratios > 1)).any(axis=1), score, -100)
    return np.asarray(np.logaddexp.reduce(scores) + evidence.marks[rows])


def _statistics(run: Floats, at: Integers, in_full: bool) -> Iterator[tuple[float, Floats, Floats]]:
    """Each one's odds as a last row, its values up to `at`, and its rounding error beside the sum's."""
    count = (~np.isnan(run)).cumsum(axis=0)[at].astype(np.float64)
    total = np.nancumsum(run, axis=0)[at]
    mean, of_one = total / count, count**-0.5
    yield 0.2, total, np.ones_like(count)
    yield 0.006, mean, 1 / count
    if not in_full:
        return
    origin = np.nan_to_num(mean[-1])  # squares about zero would lose the spread of large values
    squares = np.nancumsum((run - origin) ** 2, axis=0)[at] - count * (mean - origin) ** 2
    sd, of_sd = np.sqrt(squares / (count - 1)), (count * (count - 1)) ** -0.5
    student = np.polyval([1.59, 2.56, 2.82, 2.372, 1.96], 1 / (count - 1))  # t at 95%, as a series in 1/df
    yield 0.002, sd, of_sd
    for odds, scale in ((0.001, of_one), (0.0003, np.sqrt(1 - 1 / count)), (0.0002, student * of_one)):
        yield odds, scale * sd, scale * of_sd
    for multiple in (2 * sd, 3 * sd, 1.96 * sd * of_one):
        yield 0.0001, multiple, of_sd * multiple / sd
    yield 0.0003, sd**2, 2 * sd * of_sd
    for whole in (1, 100):
        yield 0.0005, whole * sd / mean, whole * of_sd * np.hypot(1, sd / mean) / mean
    for about in (squares, squares + total * mean):  # DEVSQ and SUMSQ
        yield 0.0001, about, 2 * np.sqrt(about / count)
    yield 0.0001, np.sqrt(squares / count + mean**2), 1 / count
    for sigmas in (-3, -2, 2, 3):  # control limits
        yield 0.00005, mean + sigmas * sd, sigmas * of_sd
    yield 0.0003, np.exp(np.nancumsum(np.log(run), axis=0)[at] / count), 1.5 / count
    yield 0.0003, count, np.zeros_like(count)
    ordered = [np.sort(run[: last + 1], axis=0) for last in at[:, 0]]
    place = np.array([[0], [0.25], [0.5], [0.75], [1]]) * np.maximum(count - 1, 0)
    sides, columns = np.hstack([np.floor(place), np.ceil(place)]).astype(np.int64), np.arange(run.shape[1])
    pairs = np.array([each[side, columns] for each, side in zip(ordered, sides, strict=True)])
    quartiles = pairs[:, :5] + place % 1 * (pairs[:, 5:] - pairs[:, :5])
    # Of two values these say nothing new, and would only match by chance.
    low, first, median, third, high = np.where(count > 2, quartiles, np.nan).swapaxes(0, 1)[:, :, None]
    yield 0.0005, high - low, 1.5 * of_one
    yield 0.0002, third - first, 1.5 * of_one
    for value in (low, first, median, third, high):
        yield 0.00025, value, of_one
