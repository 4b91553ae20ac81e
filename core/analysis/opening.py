"""A file with the analysis to run on it: a saved one or the file's own, under the choices made now."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from ..base.errors import InputError
from ..base.messages import LANGUAGES, Message
from ..base.notices import Cure, Notice
from ..problem.editing import digest_of
from ..reading import Table, read_table
from .choices import OF_THE_DATA, Analysis
from .results import run
from .saving import Saved
from .stored import stored_json
from .typed_in import typed_questions


class Opened(NamedTuple):
    table: Table
    analysis: Analysis
    notices: tuple[Notice, ...] = ()


def open_table(data: bytes, changes: Mapping[str, Any], saved: Saved | None = None) -> Opened:
    """`changes` overrule `saved` field by field, or without it, what an exported workbook carries."""
    if saved is None and (stored := stored_json(data)):
        return _as_exported(data, changes, stored)
    saved = saved or Saved(Analysis())
    opened = _with_own_rows(data, changes, saved)
    return _centred_again(opened) if saved.centred and "subtract" not in changes else opened


def _with_own_rows(data: bytes, changes: Mapping[str, Any], saved: Saved) -> Opened:
    """What names rows holds only for the cells that it was made on."""
    analysis = saved.analysis.changed(**changes)
    table = _read(data, analysis)
    of_rows = {
        name: value
        for name, value in analysis.chosen().items()
        if name in OF_THE_DATA and name not in changes
    }
    if not of_rows or saved.made_on in (None, digest_of(table)):
        return Opened(table, analysis)
    fresh = analysis.without(*of_rows)
    notice = Notice("analysis.other_data", Cure("cure.apply_anyway", **of_rows))
    return Opened(table if fresh.reading == analysis.reading else _read(data, fresh), fresh, (notice,))


def _centred_again(opened: Opened) -> Opened:
    """Last month's amount stays, so that the intercepts compare, for as long as no method is off for it."""
    table, analysis, notices = opened
    try:
        results = run(table, analysis)
        cures = () if results.centred else results.verdict.message.cures
    except InputError:  # the run that follows says why
        return opened
    if (cure := next((cure for cure in cures if "subtract" in cure.changes), None)) is None:
        return opened
    moved = analysis.cured(cure)
    before, after = ([amount for _, amount in each.subtract] for each in (analysis, moved))
    as_saved = Cure(Message("verdict.do_subtract", amounts=before), subtract=analysis.subtract)
    notice = Notice("analysis.centred_again", as_saved, before=before, after=after)
    return Opened(table, moved, (*notices, notice))


def _read(data: bytes, analysis: Analysis) -> Table:
    return read_table(data, analysis.reading, analysis.named_columns)


def _as_exported(data: bytes, changes: Mapping[str, Any], stored: str) -> Opened:
    try:
        saved = Saved.from_json(stored)
    except InputError as error:
        if error.message.key == "analysis.later_format":
            raise
        return open_table(data, changes, Saved(Analysis()))._replace(notices=(Notice("analysis.damaged"),))
    saved = replace(saved, analysis=saved.analysis.changed(**typed_questions(data, saved.analysis)))
    # Choices that name other columns must not steer the search for those that were exported.
    reading = {name: value for name, value in changes.items() if hasattr(saved.analysis.reading, name)}
    table, found = _exported_sheet(data, saved.analysis, reading)
    # An exported row is data, even if it happens to be the sum of the others.
    if found.header_row == 1 and table.set_aside and table.set_aside[0].row <= (saved.rows or 0) + 1:
        found = found.changed(**{"keep_totals": True} | reading)
        table = _read(data, found)
    notices = [Notice("analysis.as_exported", level="remark")]
    if missing := _missing(table, found):
        successors = _successors(table, found, missing)
        found = found.with_columns_renamed(successors)
        if taken := list(filter(None, successors.values())):
            notices.append(Notice("analysis.renamed", columns=missing, taken=taken))
        else:
            notices.append(
                Notice("analysis.columns_gone", Cure("cure.choose_columns", x=..., y=...), columns=missing)
            )
    return Opened(table, found.changed(**changes), tuple(notices))


def _exported_sheet(data: bytes, stored: Analysis, reading: Mapping[str, Any]) -> tuple[Table, Analysis]:
    """The first reading that has the exported columns, else the one that lacks the fewest."""
    tried = []
    for attempt in dict.fromkeys(place.changed(**reading) for place in _places(stored)):
        with suppress(InputError):
            tried.append((table := _read(data, attempt), replace(attempt, sheet=table.read_as.sheet)))
            if not _missing(*tried[-1]):
                break
    if not tried:
        unplaced = stored.without("sheet", "header_row").changed(**reading)
        return _read(data, unplaced), unplaced
    return min(tried, key=lambda trial: len(_missing(*trial)))


def _places(stored: Analysis) -> Iterator[Analysis]:
    """Where the data were put, then wherever the user may have moved them."""
    names = (
        [stored.sheet]
        if stored.sheet
        else [Message("workbook.data").text(language) for language in LANGUAGES]
    )
    for sheet in (*names, None):
        for header_row in (stored.header_row, None):
            yield replace(stored, sheet=sheet, header_row=header_row)


def _missing(table: Table, analysis: Analysis) -> list[str]:
    missing = []
    for name in analysis.named_columns:
        try:
            table.column(name)
        except InputError:
            missing.append(name)
    return missing


def _successors(table: Table, exported: Analysis, missing: list[str]) -> dict[str, str | None]:
    """A missing column has been renamed if the others are in their places and numbers stand in its own."""
    pairs = list(zip(exported.named_columns, table.columns, strict=False))
    in_place = len(pairs) == len(exported.named_columns) and all(
        column.kind != "text" if name in missing else table.column(name) is column for name, column in pairs
    )
    return (
        {name: column.name for name, column in pairs if name in missing}
        if in_place
        else dict.fromkeys(missing)
    )
