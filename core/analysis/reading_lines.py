"""Typed readings: on each line a sample's name if it has one, then its readings, then any dilution as ×10.

A last cell such as n=3 says that the value is the mean of so many readings.
"""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..answers.naming import replicates
from ..answers.samples import Origin, dilution_of
from ..base.display import in_full
from ..base.errors import InputError
from ..problem.data import Variable

_DILUTION = re.compile(r"[x×*] ?\d.*|\d[\d.,]* ?[x×倍]", re.IGNORECASE)
_COUNT = re.compile(r"n ?= ?([1-9]\d{0,5})", re.IGNORECASE)
_FRACTION = re.compile(r"[-+−]?\d*[.,]\d.*")


class Typed(NamedTuple):
    name: str
    text: str
    dilution: float
    readings: int  # 0 where the line does not say


def readings_on(lines: Sequence[str], y: Variable) -> list[Typed]:
    """One for each reading. Those of one line get one name, so that they are taken as replicates."""
    found = []
    for number, line in enumerate(lines, 1):
        cells = [cell.strip() for cell in line.split("\t") if cell.strip()] or [""]
        counted = _COUNT.fullmatch(cells[-1]) if len(cells) > 1 else None
        cells, count = (cells[:-1], int(counted[1])) if counted else (cells, 0)
        dilution = dilution_of(cells[-1]) if len(cells) > 1 and _DILUTION.fullmatch(cells[-1]) else None
        cells = cells[:-1] if dilution else cells
        # A whole number before the readings is a sample's number; with decimals it is a reading too.
        first = int(len(cells) > 1 and not (_FRACTION.fullmatch(cells[0]) and _reads(cells[0], y)))
        while first < len(cells) - 1 and not _reads(cells[first], y):
            first += 1
        name = " ".join(cells[:first]).removeprefix("'")
        if len(cells) - first > 1 and len(replicates([name, name])) > 1:
            name = f"{name} #{number}".lstrip()
        found += [Typed(name, text, dilution or 1.0, count) for text in cells[first:]]
    return found


def point_on(line: str, x: Sequence[Variable]) -> tuple[str, str]:
    """A line's name, if a cell that is no number comes before its x values; and the rest of it."""
    first, _, rest = line.strip().partition("\t")
    one_more = rest and len(rest.split("\t")) == len(x)
    if one_more and (first[0].isalpha() or first[0] == "'" or not _reads(first, x[0])):
        return first.strip().removeprefix("'"), rest
    return "", line


def point_line(name: str, cells: Iterable[str]) -> str:
    """The reverse."""
    name = " ".join(name.split())
    name = f"'{name}" if name and not name[0].isalpha() else name
    return "\t".join(filter(None, [name, *cells]))


def line_of(name: str, text: str, dilution: float = 1.0, readings: int = 0) -> str:
    """For `readings_on`. As in Excel, an apostrophe keeps a name such as 1.5 from being a number."""
    name = " ".join(name.split())
    name = f"'{name}" if _FRACTION.fullmatch(name) or name.startswith("'") else name
    times, count = f"×{in_full(dilution)}" if dilution != 1 else "", f"n={readings}" if readings else ""
    return "\t".join(filter(None, [name, text, times, count]))


def distinct_names(origins: Sequence[Origin]) -> list[str]:
    """Samples that were kept apart under one name are numbered, or they would come back as replicates."""
    names = [origin.name for origin in origins]
    for group in replicates(names):
        for number, place in enumerate(group if len(group) > 1 else (), 1):
            names[place] += f" #{number}"
    return names


def _reads(text: str, y: Variable) -> bool:
    try:
        y.parse([text])
    except InputError:
        return False
    return True
