"""What the grid reports, carried out on the analysis. Its rows and columns count from 0."""

from typing import Any

from sixfit.analysis import picking
from sixfit.analysis.roles import with_role
from sixfit.base.errors import InputError
from sixfit.present.own_sheet import OwnSheet
from sixfit.problem.editing import upright

from ...workspace import Source

MOST_CELLS_TYPED = 20_000


def carry_out(act: dict[str, Any], source: Source, sheet: OwnSheet) -> None:
    table, column = sheet.table, sheet.columns.get(act.get("position", -1))
    match act["do"]:
        case "undo":
            source.undo()
        case "redo":
            source.redo()
        case "sheet":
            source.change(sheet=act["name"])
        case "range":
            source.change(cells=act["cells"], header_row=None)
        case "header":
            source.change(header_row=act["row"])
        case "leave_out":
            source.take(picking.leaving_out(source.analysis, table, act["first"], act["last"]))
        case "put_back":
            source.take(picking.putting_back(source.analysis, table, act["first"], act["last"]))
        case "type" | "clear":
            _type(act, source, sheet)
        case "role" if column:
            pin_guesses(source, sheet)
            source.take(with_role(source.analysis, column.name, act["role"], act.get("joining", False)))
        case "tick" if column:
            source.take(picking.ticking(source.analysis, table, column, act["kept"]))
        case "remove" if column:
            source.take(picking.with_definition(source.analysis, column.name, "", ""))


def pin_guesses(source: Source, sheet: OwnSheet) -> None:
    """A new column or role must not turn the x and y on show into others."""
    if sheet.data is not None and not (
        source.analysis.y and (source.analysis.x or source.analysis.against_order)
    ):
        source.analysis = source.analysis.naming(sheet.data)


def _type(act: dict[str, Any], source: Source, sheet: OwnSheet) -> None:
    if act["do"] == "clear":
        rows, columns = range(act["top"] + 1, act["bottom"] + 2), range(act["left"], act["right"] + 1)
        count, cells = len(rows) * len(columns), (((row, at), "") for row in rows for at in columns)
    else:
        lines = enumerate(act["texts"], act["row"] + 1)
        count = sum(map(len, act["texts"]))
        cells = (((row, at), text) for row, line in lines for at, text in enumerate(line, act["column"]))
    if count > MOST_CELLS_TYPED:
        raise InputError("data.too_many_cells", limit=MOST_CELLS_TYPED)
    typed = dict(cells)
    if any(upright(sheet.table, *place)[1] not in sheet.columns and text for place, text in typed.items()):
        pin_guesses(source, sheet)
    source.take(picking.typed_in(source.analysis, sheet.table, typed))
