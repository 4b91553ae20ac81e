"""The names of a laboratory's samples, and which of its readings are replicates."""

import re
from collections.abc import Sequence

import numpy as np

from ..base.arrays import Integers
from ..problem.posing import Problem

_NAMING_HEADER = re.compile(
    r"(.*[ _])?id|sample( ?(no\.?|#|number))?|(試料|検体|サンプル)(番号|no\.?|id)?", re.I
)
_CLASS = re.compile(r"unk(nown)?s?|samples?|qc|controls?|未知(試料)?|試料|検体|サンプル|[-–?]", re.I)
_STANDARDS_EXAMINED = 200


def sample_names(problem: Problem, indices: Integers) -> list[str]:
    """From the column that tells these rows apart best; empty where none names them."""
    table, best = problem.data.table, [""] * len(indices)
    if table is None or not len(indices):
        return best
    standards = np.flatnonzero(problem.used)[:_STANDARDS_EXAMINED].tolist()
    x, fitted = problem.data.x[0].values, [variable.column for variable in problem.data.variables]
    for column in table.columns:
        if column.kind != "text" and (column in fitted or not _NAMING_HEADER.fullmatch(column.name)):
            continue
        names = [column.text(index).strip() for index in indices.tolist()]
        distinct = set(names) - {""}
        named = {(name, x[index]) for index in standards if (name := column.text(index).strip())}
        # One word over several standards is a class, such as "std", or something else, such as an operator.
        one_each = len(named) == len(dict(named))
        usable = one_each or (len(distinct) > 1 and distinct.isdisjoint(dict(named)))
        if usable and len(distinct) > len(set(best) - {""}):
            best = names
    return best


def replicates(names: Sequence[str], first: int = 0) -> list[list[int]]:
    """The places of each sample's readings, counted from `first`. A class, such as "unknown", is no name."""
    groups: dict[str | int, list[int]] = {}
    for index, name in enumerate(names, first):
        groups.setdefault(name if name and not _CLASS.fullmatch(name) else index, []).append(index)
    return list(groups.values())
