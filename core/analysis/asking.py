"""What the user typed as questions, read in the spelling of the columns that it is about."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from ..answers import Questions
from ..answers.ahead import periods_after
from ..answers.prediction import checked_weight
from ..answers.samples import dilutions_in
from ..base.errors import InputError
from ..base.locales import decimal_mark
from ..base.notices import Notice
from ..problem.categories import as_fitted, by_column, column_names
from ..problem.data import Data, typed_number
from ..problem.seasons import NO_SEASON
from .choices import Analysis
from .reading_lines import point_on, readings_on

Reader = Callable[[Analysis, Data], dict[str, Any]]
_MOST_LINES_SIFTED, _MOST_SLIPS_NAMED = 200, 3


def questions_of(analysis: Analysis, data: Data) -> tuple[Questions, list[Notice]]:
    """With an error for what cannot be read: one slip does not hold up the rest."""
    settings = {name: getattr(analysis, name) for name in ("readings", "confidence", "tolerance", "validate")}
    questions, slips = Questions(**settings), []
    for read in _READERS:
        try:
            given = read(analysis, data)
        except InputError as error:
            given, found = _line_by_line(read, analysis, data)
            slips += found or [error.message]
        questions = replace(questions, **given)
    return questions, slips


def _line_by_line(read: Reader, analysis: Analysis, data: Data) -> tuple[dict[str, Any], list[Notice]]:
    """What the sound lines ask, and what is wrong with the others."""
    field = _TYPED_IN_LINES.get(read, "")
    lines, sound, slips = getattr(analysis, field, ()), [], {}
    if not 1 < len(lines) <= _MOST_LINES_SIFTED:
        return {}, []
    for line in lines:
        try:
            read(analysis.changed(**{field: (line,)}), data)
            sound.append(line)
        except InputError as error:
            slips[str(error)] = error.message
    if not (sound and slips):
        return {}, []
    return read(analysis.changed(**{field: tuple(sound)}), data), list(slips.values())[:_MOST_SLIPS_NAMED]


def _points(analysis: Analysis, data: Data) -> dict[str, Any]:
    if len(data.x) == 1 and not data.x[0].category and data.table and data.table.read_as.decimal == ".":
        # Here 7,8 is likelier a list than the 7.8 that it would be read as.
        for text in analysis.predict:
            if re.fullmatch(r"-?\d+,(\d\d?|\d{4,})", text.strip()) and decimal_mark(analysis.locale) == ".":
                raise InputError("use.one_value_each", text=text)
    given = tuple(
        replace(data.x[run[0]], name=name)
        for run, name in zip(by_column(data.x), column_names(data.x), strict=True)
    )
    named = [point_on(line, given) for line in analysis.predict]
    points = replace(data, x=given).points([text for _, text in named], analysis.locale)
    ahead = periods_after(data, analysis.ahead).tolist() if analysis.ahead else []
    return {
        "predict": [*(as_fitted(data.x, point) for point in points), *zip(ahead)],
        "predict_names": [*(name for name, _ in named), *("" for _ in ahead)],
    }


def _controls(analysis: Analysis, data: Data) -> dict[str, Any]:
    if analysis.controls and (len(data.x) > 1 or data.x[0].category):
        raise InputError("use.inverse_one_x")
    pairs = []
    for line in analysis.controls:
        if len(cells := line.strip().split("\t" if "\t" in line.strip() else None)) != 2:
            raise InputError("lab.bad_control", text=line[:40])
        x, y = (
            v.parse([text], analysis.locale).item() for v, text in zip((*data.x, data.y), cells, strict=True)
        )
        pairs.append((x, y))
    return {"controls": pairs}


def _readings(analysis: Analysis, data: Data) -> dict[str, Any]:
    if analysis.inverse and (len(data.x) > 1 or data.x[0].category):
        raise InputError("use.inverse_one_x")
    if analysis.inverse and analysis.season:
        raise InputError("seasons.no_inverse", NO_SEASON)
    typed = readings_on(analysis.inverse, data.y)
    return {
        "inverse": data.y.parse([each.text for each in typed], analysis.locale).tolist() if typed else [],
        "inverse_names": [each.name for each in typed],
        "inverse_dilutions": [each.dilution for each in typed],
        "inverse_counts": [each.readings for each in typed],
    }


def _sample(analysis: Analysis, data: Data) -> dict[str, Any]:
    return {
        "sample": data.table.column(analysis.sample).name
        if data.table and analysis.sample
        else analysis.sample
    }


def _dilution(analysis: Analysis, data: Data) -> dict[str, Any]:
    if not (data.table and analysis.dilution):
        return {}
    column = data.table.column(analysis.dilution)
    unknowns = data.x[0].blank & np.isfinite(data.y.values) & ~np.isin(data.rows, list(analysis.exclude))
    dilutions_in(column, np.flatnonzero(unknowns), data.rows)  # refuses what is no factor
    return {"dilution": column.name}


def _new_weight(analysis: Analysis, data: Data) -> dict[str, Any]:
    if analysis.new_weight is None:
        return {}
    return {"new_weight": checked_weight(typed_number(analysis.new_weight))}


_TYPED_IN_LINES: dict[Reader, str] = {_points: "predict", _readings: "inverse", _controls: "controls"}
_READERS: tuple[Reader, ...] = (
    _points,
    _readings,
    _controls,
    _sample,
    _dilution,
    _new_weight,
)
