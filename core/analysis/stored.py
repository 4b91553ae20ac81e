"""The columns and model that an exported workbook carries, so that opening it again gives the same fit.

They are JSON, in the custom document properties `sixfit.1`, `sixfit.2`…, which hold 255 characters each.
"""

import io
import json
from collections.abc import Sequence
from dataclasses import replace
from textwrap import wrap

from ..base.errors import InputError
from ..problem.model import Model
from ..reading import ReadOptions, Table, read_table
from .request import Request

_FORMAT = 1
_PART = "docProps/custom.xml"
_LARGEST_PART = 1_000_000
_AS_EXPORTED = ReadOptions(sheet="1", header_row=1, layout="columns", months=False)


def properties_of(request: Request, rows: int) -> dict[str, str]:
    model = request.model
    settings = {
        "format": _FORMAT,
        "rows": rows,
        "x": request.x,
        "y": request.y,
        "weights": request.weights,
        "model": model.name,
        "intercept": model.intercept,
        "intercept_at": model.intercept_at,
        "weight_rule": model.weight_rule,
        "start": dict(model.start),
        "bounds": {name: [repr(float(end)) for end in ends] for name, ends in model.bounds.items()},
        "fixed": dict(model.fixed),
        "solver_defaults": model.solver_defaults,
    }
    # With no spaces, nothing is lost if a program trims the pieces.
    text = json.dumps(settings, separators=(",", ":"), default=float).replace(" ", "\\u0020")
    return {f"sixfit.{number}": piece for number, piece in enumerate(wrap(text, 255), 1)}


def open_table(data: bytes, options: ReadOptions, wanted: Sequence[str] = ()) -> tuple[Table, Request | None]:
    """The table, and the request that it was exported with, if sixfit wrote it and its columns remain."""
    if options == ReadOptions() and (stored := _stored(data)):
        request, rows = stored
        try:
            table = read_table(data, _AS_EXPORTED)
            # An exported row is data, even if it happens to be the sum of the others.
            if table.set_aside and table.set_aside[0].row <= rows + 1:
                table = read_table(data, replace(_AS_EXPORTED, keep_totals=True))
            names = [table.column(name).name for name in (*(request.x or ()), request.y or "")]
            weights = request.weights and table.column(request.weights).name
            return table, replace(request, x=tuple(names[:-1]), y=names[-1], weights=weights)
        except InputError:
            pass  # the user has remade the sheet, so it is read like any other
    return read_table(data, options, wanted), None


def _stored(data: bytes) -> tuple[Request, int] | None:
    if not data.startswith(b"PK"):
        return None
    from xml.etree import ElementTree
    from zipfile import ZipFile

    try:
        with ZipFile(io.BytesIO(data)) as package, package.open(_PART) as part:
            properties = ElementTree.fromstring(part.read(_LARGEST_PART))
        pieces = {found.get("name"): "".join(found.itertext()).strip() for found in properties}
        settings = json.loads(
            "".join(pieces.get(f"sixfit.{number + 1}", "") for number in range(len(pieces)))
        )
        model = Model(
            settings["model"],
            settings["intercept"],
            settings["intercept_at"],
            settings["weight_rule"],
            settings["start"],
            {name: (float(low), float(high)) for name, (low, high) in settings["bounds"].items()},
            settings["fixed"],
            settings["solver_defaults"],
        )
        return Request(tuple(settings["x"]), settings["y"], settings["weights"], model), int(settings["rows"])
    except Exception:  # not ours, or damaged: the reader says which
        return None
