"""The questions in an exported workbook's yellow cells, as they stand now. Named ranges mark those cells."""

import math
import re
from collections.abc import Sequence
from itertools import chain, repeat
from typing import Any

from ..answers.naming import replicates
from ..base.display import in_full, place_of
from ..base.errors import InputError
from .choices import Analysis
from .reading_lines import line_of, point_line

PREDICT = "sixfit_predict"  # a row for each point: every x, then any weight
PREDICT_NAMES = "sixfit_predict_names"  # a name for each of those rows, where any point has one
CONTROLS = "sixfit_controls"  # a row for each QC reading: its known x, then its y
INVERSE = "sixfit_inverse"  # a row for each sample: its name, its y, how many readings, then any weight
DILUTION = "sixfit_dilution"  # a factor for each of those rows, where any sample is diluted
STOCK = "sixfit_stock"  # the lead time above the service level

Rows = list[list[str]]


def typed_questions(data: bytes, exported: Analysis) -> dict[str, Any]:
    """New values for the analysis' fields. Where a range has been deleted, what was exported stands."""
    ranges, count = _named_cells(data), len(exported.x)
    changes: dict[str, Any] = {}
    weights = []
    if PREDICT in ranges:
        names = chain((row[0] for row in ranges.get(PREDICT_NAMES, ())), repeat(""))
        points = [(name, row) for name, row in zip(names, ranges[PREDICT], strict=False) if all(row[:count])]
        changes["predict"] = tuple(point_line(name, row[:count]) for name, row in points)
        weights += [cell for _, row in points for cell in row[count:]]
    if CONTROLS in ranges:
        changes["controls"] = tuple("\t".join(row) for row in ranges[CONTROLS] if all(row))
    if INVERSE in ranges:
        factors = chain((_number(row[0]) for row in ranges.get(DILUTION, ())), repeat(1.0))
        filled = [
            pair for pair in zip(ranges[INVERSE], factors, strict=False) if len(pair[0]) >= 3 and pair[0][1]
        ]
        samples = [row for row, _ in filled]
        changes |= _readings(samples, [factor if factor > 0 else 1.0 for _, factor in filled], exported)
        weights += [cell for row in samples for cell in row[3:]]
    if weights:  # an analysis has one weight for all new points
        changes["new_weight"] = weights[0] if len(set(weights)) == 1 and weights[0] else None
    if STOCK in ranges:
        lead_time, level = (_number(row[0]) for row in (ranges[STOCK][0], ranges[STOCK][-1]))
        if 0 < level < 1 and math.isfinite(lead_time):
            changes |= {"lead_time": lead_time, "service_level": level}
    for name in ("predict", "inverse", "controls"):
        lines = changes.get(name, getattr(exported, name))
        changes[name] = tuple("\t".join(map(_unmistakable, line.split("\t"))) for line in lines)
    return changes


def _unmistakable(number: str) -> str:
    """1.125 becomes 1.1250, which is not taken for thousands once a German user adds a line of their own."""
    return f"{number}0" if re.fullmatch(r"-?\d{1,3}\.\d{3}", number) else number


def _readings(samples: Rows, factors: Sequence[float], exported: Analysis) -> dict[str, Any]:
    """Replicates come back where their mean still stands. Any other value is a mean of so many."""
    counts = [int(count) if 1 <= (count := _number(row[2])) <= 1e6 else 1 for row in samples]
    known: dict[tuple[str, float], list[float]] = {}
    for line in exported.inverse:
        reading, _, times = line.partition("\t×")
        name, _, text = reading.rpartition("\t")
        known.setdefault((name.removeprefix("'"), _number(times or "1")), []).append(_number(text))
    names = [" ".join(row[0].split()) for row in samples]
    listed = [
        count > 1 and _average_to(known.get((name, factor), []), count, _number(row[1]))
        for name, factor, row, count in zip(names, factors, samples, counts, strict=True)
    ]
    each = min(
        (count for count, own in zip(counts, listed, strict=True) if not own), default=exported.readings
    )
    lines = []
    for place, (name, count) in enumerate(zip(names, counts, strict=True)):
        texts, said = [samples[place][1]], 0 if count == each else min(count, 999_999)
        if listed[place]:
            texts, said = [in_full(value) for value in known[name, factors[place]]], 0
        if len(texts) > 1 and len(replicates([name, name])) > 1:
            name = f"{name} #{place + 1}".lstrip()
        lines += [line_of(name, text, factors[place], said) for text in texts]
    return {"inverse": tuple(lines), "readings": each}


def _average_to(values: Sequence[float], count: int, mean: float) -> bool:
    return len(values) == count and math.isclose(sum(values) / count, mean, rel_tol=1e-13)


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return math.nan


def _named_cells(data: bytes) -> dict[str, Rows]:
    from ..reading.package import Package
    from ..reading.workbooks import Workbook

    book, grids, found = Workbook(data), {}, {}
    for defined in Package(data).workbook.iter("definedName"):
        if (name := defined.get("name", "")) not in (
            PREDICT,
            PREDICT_NAMES,
            CONTROLS,
            INVERSE,
            DILUTION,
            STOCK,
        ):
            continue
        sheet, _, area = (defined.text or "").rpartition("!")
        sheet = sheet.removeprefix("'").removesuffix("'").replace("''", "'")
        corners = area.replace("$", "").split(":")
        try:
            (top, left), (bottom, right) = place_of(corners[0]), place_of(corners[-1])
            if sheet not in grids:
                grids[sheet] = book.sheet(book.name_of(sheet))[0]
        except (InputError, ValueError):  # such as #REF!
            continue
        grid = grids[sheet]
        rows = range(max(top - 1 - grid.top, 0), min(bottom - grid.top, grid.height))
        columns = range(left - grid.left, min(right + 1 - grid.left, grid.width))
        if rows and columns:
            found[name] = [[grid.text(row, at) if at >= 0 else "" for at in columns] for row in rows]
    return found
