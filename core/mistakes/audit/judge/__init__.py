"""Judging regressions. A false alarm costs more than a miss, so each test first rules out the sound uses."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace

from ..book.blocks import Unfollowed
from ..book.places import Area
from ..finding import LEVELS, Finding
from ..regression import Regression
from .axes import line_chart, period_number, swapped
from .constants import typed_constants
from .corrections import sample
from .exports import without_lessons
from .extents import argument_order, offset_range, short_range
from .results import divisors, hidden_rows, stored_results
from .slid import slid_ranges
from .text import text_in_range
from .totals import total_in_range

_MOST_COPIED = 500  # regressions whose coefficients are looked for among typed constants


def judge_all(runs: list[list[Regression]]) -> list[Finding]:
    """Worst first. A run of filled copies has one finding of each kind."""
    regressions = [regression for run in runs for regression in run]
    findings, explained = [], set()
    for finding, slid in slid_ranges(regressions):
        findings += _by_formula([finding])
        explained.update(slid)
    by_columns: dict[object, list[Regression]] = defaultdict(list)
    for regression in regressions:
        by_columns[_track(regression, regression.y_line)].append(regression)
    for run in runs:
        findings += _by_formula(_of_run([each for each in run if each not in explained], by_columns))
    if some := [regression for run in runs for regression in sample(run)][:_MOST_COPIED]:
        findings += _by_formula(typed_constants(some[0].book, some))
        findings = without_lessons(findings, some[0].book.package)
    return sorted(map(_tempered, _without_repeats(findings)), key=_rank)


def _of_run(run: list[Regression], by_columns: dict[object, list[Regression]]) -> Iterator[Finding]:
    """One fault of a range brings on others, so only the first is told. The costly tests take a sample."""
    sampled = set(sample(run))
    for regression in run:
        with suppress(Unfollowed):
            found = None
            if regression.kind != "solver":
                found = argument_order(regression) or offset_range(regression, run[0])
                if regression not in sampled:
                    found = found or text_in_range(regression)
                elif not found or found.level == "note":
                    found = _in_ranges(regression, by_columns) or found
            yield from filter(None, [found])
            if regression in sampled:
                yield from filter(
                    None, (test(regression) for test in (divisors, stored_results, hidden_rows))
                )


def _in_ranges(regression: Regression, by_columns: dict[object, list[Regression]]) -> Finding | None:
    x, y = regression.x_lines, regression.y_line
    opposites = [each for each in by_columns[_track(regression, x)] if (each.y_line, each.x_lines) == (x, y)]
    return (
        total_in_range(regression)
        or text_in_range(regression)
        or line_chart(regression)
        or period_number(regression)
        or swapped(regression, opposites)
        or short_range(regression, by_columns[_track(regression, y)])
    )


def _track(regression: Regression, area: Area | None) -> object:
    return area and area.track(regression.across)


def _by_formula(findings: Iterable[Finding]) -> list[Finding]:
    """Cells share a finding only if one corrected formula can be filled into them all."""
    groups: dict[object, list[Finding]] = defaultdict(list)
    for finding in findings:
        for correction in (finding.correction, *finding.correction.others):
            each = replace(finding, correction=replace(correction, others=()))
            groups[each.code, each.place.sheet, correction.formula].append(each)
    return [_as_one(group) for group in groups.values()]


def _as_one(findings: list[Finding]) -> Finding:
    """The worst, for the cells of all."""
    worst = min(findings, key=_rank)
    places = dict.fromkeys(place for each in (worst, *findings) for place in each.places)
    return replace(worst, correction=replace(worst.correction, places=tuple(places)))


def _without_repeats(findings: list[Finding]) -> list[Finding]:
    """Several trendlines on one series share its faults."""
    return list({(each.place, each.cause.text()): each for each in reversed(findings)}.values())[::-1]


def _tempered(finding: Finding) -> Finding:
    """What changes nothing yet, as a mean among the data does not, is no more than a doubt."""
    difference = finding.correction.difference
    if finding.level == "mistake" and difference and difference.size < 1e-9:
        return replace(finding, level="doubt")
    return finding


def _rank(finding: Finding) -> tuple[int, float]:
    difference = finding.correction.difference
    return LEVELS.index(finding.level), -difference.size if difference else 0.0
