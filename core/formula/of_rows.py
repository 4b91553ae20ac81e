"""A formula over a table's rows, for a filter or a calculated column. `[name]` is that row's cell."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..base.display import LAST_SERIAL
from ..base.errors import InputError
from ..base.serials import days_of, moments_of
from .parser import Parser, source_of
from .tokens import Token, plain, tokens
from .tree import Name, Node


@dataclass(frozen=True, slots=True)
class Text(Name):
    """A name that stands for itself. It keeps its quotation marks, so that it prints as Excel wants it."""

    @property
    def text(self) -> str:
        return self.name[1:-1].replace('""', '"')


def quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def reference(column: str) -> str:
    return f"[{column}]"


def parse_of_rows(text: str) -> Node:
    """Each `Name` of the tree that is no `Text` is a column's."""
    source = source_of(text).removeprefix("=")
    if not source:
        raise InputError("rows.empty")
    return _RowParser(source).formula()


def columns_named(text: str) -> list[str]:
    """Even in a formula that cannot be parsed."""
    return [_column_of(token) for token in tokens(plain(text), ()) if token.kind == "column"]


def with_columns_renamed(text: str, names: Mapping[str, str | None]) -> str:
    source = renamed = plain(text)
    for token in reversed(tokens(source, ())):
        if token.kind in ("column", "name") and (new := names.get(_column_of(token))):
            renamed = renamed[: token.start] + reference(new) + renamed[token.start + len(token.text) :]
    return text if renamed == source else renamed


def _column_of(token: Token) -> str:
    """Excel's own [@name], [@[name]] and apostrophes before brackets are understood too."""
    if token.kind == "name":
        return token.text
    name = re.sub(r"^@\[(.*)\]$|^@", r"\1", token.text[1:-1])
    return re.sub(r"'(?=[\[\]#])", "", name).strip()


def _date(year: Any, month: Any, day: Any) -> Any:
    months = (np.floor(year) - 1970) * 12 + np.floor(month) - 1
    known = (year >= 1900) & (year < 10_000) & (np.abs(months) < 1e6)
    first = np.where(known, months, 0).astype(np.int64).astype("M8[M]")
    return np.where(known, days_of(first) + np.floor(day) - 1, np.nan)


def _part_of_date(part: Callable[[Any], Any]) -> Callable[[Any], Any]:
    def compute(serial: Any) -> Any:
        known = (serial >= 0) & (serial <= LAST_SERIAL)
        return np.where(known, part(moments_of(np.where(known, serial, 0.0))), np.nan)

    return compute


def _round(value: Any, digits: Any) -> Any:
    """Halves go away from zero, and 1.005 counts as the half that was typed."""
    scale = 10.0 ** np.trunc(digits)
    return np.sign(value) * np.floor(np.abs(value) * scale * (1 + 4e-16) + 0.5) / scale


# These have no derivative worth having, so a model cannot use them.
ROW_FUNCTIONS: dict[str, tuple[int, Callable[..., Any]]] = {
    "DATE": (3, _date),
    "YEAR": (1, _part_of_date(lambda moments: moments.astype("M8[Y]").astype(float) + 1970)),
    "MONTH": (1, _part_of_date(lambda moments: moments.astype("M8[M]").astype(float) % 12 + 1)),
    "INT": (1, np.floor),
    "MOD": (2, np.mod),
    "ROUND": (2, _round),
    "ISNUMBER": (1, lambda value: np.isfinite(value).astype(float)),
    "NA": (0, lambda: np.nan),
}


class _RowParser(Parser):
    argument_counts = {**Parser.argument_counts, **{name: (f[0],) for name, f in ROW_FUNCTIONS.items()}}  # noqa: RUF012
    sign_errors = {**Parser.sign_errors, "$": "rows.cell_reference", "[": "rows.unclosed_column"}  # noqa: RUF012

    def leaf(self, token: Token) -> Node:
        if token.kind == "name" and self.next.kind == "name":
            raise token.error("rows.bare_column")
        return Text(token.text) if token.kind == "text" else Name(_column_of(token))
