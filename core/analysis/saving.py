"""An analysis as JSON: the form of a saved file, and of what an exported workbook carries.

Format 1 held only an exported workbook's columns and model. Format 2 holds any field, by its name.
"""

import json
import math
from dataclasses import dataclass
from typing import Any

from ..base.display import in_full
from ..base.errors import InputError
from .choices import Analysis
from .options import OPTIONS

FORMAT = 2
# How an exported workbook's Data sheet is laid out.
AS_EXPORTED: dict[str, Any] = {"header_row": 1, "layout": "columns", "months": False}


@dataclass(frozen=True)
class Saved:
    analysis: Analysis
    made_on: str | None = None  # the digest of the cells that its row numbers refer to
    rows: int | None = None  # how many rows an exported workbook was given
    centred: bool = False  # whether what it subtracts from x was taken from amid the data

    def to_json(self, **layout: Any) -> str:
        """`layout` is for `json.dumps`."""
        about = {"format": FORMAT, "made_on": self.made_on, "rows": self.rows, "centred": self.centred}
        chosen = {name: OPTIONS[name].form.to_json(value) for name, value in self.analysis.chosen().items()}
        return json.dumps({name: value for name, value in about.items() if value} | chosen, **layout)

    def to_file(self) -> bytes:
        return (self.to_json(indent=2, ensure_ascii=False) + "\n").encode(errors="backslashreplace")

    @classmethod
    def from_json(cls, text: str | bytes) -> "Saved":
        try:
            stored = json.loads(text)
            version = stored.pop("format")
            later = version > FORMAT
            if version == 1:
                stored = _from_format_1(stored)
            made_on, rows = stored.pop("made_on", None), int(stored.pop("rows", 0))
            centred = bool(stored.pop("centred", False))
        except (AttributeError, KeyError, OverflowError, RecursionError, TypeError, ValueError):
            raise InputError("analysis.not_an_analysis") from None
        if later:
            raise InputError("analysis.later_format", found=version, known=FORMAT)
        given = {name: _choice(name, value) for name, value in stored.items() if value is not None}
        return cls(Analysis(**given), made_on, rows or None, centred)


def _choice(name: str, stored: object) -> Any:
    if name not in OPTIONS:
        raise InputError("analysis.unknown_setting", name=name)
    try:
        return OPTIONS[name].form.from_json(stored)
    except (TypeError, ValueError):
        raise InputError("analysis.bad_setting", name=name) from None


def _from_format_1(stored: dict[str, Any]) -> dict[str, Any]:
    def bounds(ends: list[str]) -> str:
        return ":".join(in_full(end) if math.isfinite(end) else "" for end in map(float, ends))

    rule = stored.pop("weight_rule")
    restated = {
        "weights": rule or stored["weights"],
        "bounds": {name: bounds(ends) for name, ends in stored["bounds"].items()},
    }
    return stored | restated | AS_EXPORTED
