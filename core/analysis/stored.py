"""The analysis that an exported workbook carries.

It is JSON, in the custom document properties `sixfit.1`, `sixfit.2`…, which hold 255 characters each.
"""

from collections.abc import Mapping, Sequence
from dataclasses import fields, replace
from itertools import chain, repeat
from typing import Any

import numpy as np

from ..answers import Questions
from ..base.display import in_full
from ..base.errors import InputError
from ..problem.categories import as_typed
from ..reading import ReadOptions
from .choices import OF_THE_DATA, Analysis
from .reading_lines import distinct_names, line_of, point_line
from .results import Results
from .saving import AS_EXPORTED, Saved

_PIECE = 255
# The exported rows are the outcome of these.
_DONE_ALREADY = (*OF_THE_DATA, "against_order", "where", "calculated", *(f.name for f in fields(ReadOptions)))


def properties_of(results: Results, sheet: str, headers: Sequence[str]) -> dict[str, str]:
    """For a workbook whose `sheet` holds the rows used, under `headers`: each x, then y, then any weights."""
    problem = results.problem
    count, amounts = len(problem.x), problem.subtracted
    y, *weights = headers[count:]
    analysis = replace(
        _with_plain_questions(results).without(*_DONE_ALREADY, "category", "replicates", "ahead"),
        **AS_EXPORTED,
        sheet=sheet,
        x=tuple(headers[:count]),
        y=(y,),
        subtract=tuple(
            (header, in_full(amounts[x.name]))
            for x, header in zip(problem.x, headers, strict=False)
            if x.name in amounts
        ),
        **_weighting(results.analysis, weights),
        sample=None,  # the samples are in the workbook's own cells, with their names and dilutions
        dilution=None,
    )
    return _in_pieces(Saved(analysis, rows=problem.n))


def properties_of_many(
    results: Results, sheet: str, headers: Sequence[str], labels: Mapping[str, str], rows: int
) -> dict[str, str]:
    """For a `sheet` with the series' names, then each x, then y, then any weights.

    `labels` head the columns after those, by what they hold.
    """
    analysis, given = results.analysis, results.fits.whole.x
    by, *x, y = headers[: len(given) + 2]
    questions = results.listing[results.opened].questions
    points = np.array(questions.predict[: len(analysis.predict)]).reshape(-1, len(results.problem.x)).T
    columns = [
        v if isinstance(v, list) else map(in_full, v) for _, v in as_typed(results.problem.x, list(points))
    ]
    readings = zip(
        questions.inverse_names,
        map(in_full, questions.inverse),
        questions.inverse_dilutions,
        questions.inverse_counts,
        strict=True,
    )
    restated = replace(
        analysis.without(*_DONE_ALREADY, "replicates", "locale"),
        **AS_EXPORTED,
        sheet=sheet,
        by=by,
        x=tuple(x),
        category=tuple(name for name, variable in zip(x, given, strict=True) if variable.category),
        y=(y,),
        **_weighting(analysis, headers[len(given) + 2 :]),
        sample=labels.get("sample"),
        dilution=labels.get("dilution"),
        predict=tuple(map(point_line, questions.predict_names, zip(*columns, strict=True))),
        controls=_control_lines(questions),
        inverse=tuple(line_of(*reading) for reading in readings),
    )
    return _in_pieces(Saved(restated, rows=rows))


def _control_lines(questions: Questions) -> tuple[str, ...]:
    return tuple("\t".join(map(in_full, pair)) for pair in questions.controls)


def _weighting(analysis: Analysis, headers: Sequence[str]) -> dict[str, Any]:
    column = next(iter(headers), None)
    return {"sigma": column} if analysis.sigma else {"weights": analysis.weight_rule or column}


def _in_pieces(saved: Saved) -> dict[str, str]:
    # With no spaces, nothing is lost if a program trims the pieces.
    text = saved.to_json(separators=(",", ":")).replace(" ", "\\u0020")
    starts = range(0, len(text), _PIECE)
    return {f"sixfit.{number}": text[start : start + _PIECE] for number, start in enumerate(starts, 1)}


def stored_json(data: bytes) -> str | None:
    """None unless `data` is a workbook that sixfit wrote."""
    if not data.startswith(b"PK"):
        return None
    from ..reading.package import Package

    try:
        return Package(data).stored_json
    except InputError:  # the reader says what is wrong with it
        return None


def _with_plain_questions(results: Results) -> Analysis:
    """The exported sheet has none of the file's spellings, so typed values are restated as plain numbers.

    The workbook's cells hold every question, but of replicates only the mean, so those are listed here too.
    """
    questions, origins = results.questions, results.answers.inverse_origins
    points = zip(chain(questions.predict_names, repeat("")), questions.predict, strict=False)
    lines = (
        line_of(name, in_full(y), factor)
        for origin, name in zip(origins, distinct_names(origins), strict=True)
        if not origin.rows or len(origin.readings) > 1
        for y, factor in zip(origin.readings, origin.dilutions, strict=True)
    )
    return replace(
        results.analysis,
        predict=tuple(point_line(name, map(in_full, point)) for name, point in points),
        controls=_control_lines(questions),
        inverse=tuple(lines),
        new_weight=None if questions.new_weight is None else in_full(questions.new_weight),
        locale=None,
    )
