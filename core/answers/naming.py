"""Which column names a laboratory's samples, and which of their rows are plainly replicates."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import TYPE_CHECKING

import numpy as np

from ..base.arrays import Integers
from ..problem.headers import is_dilution
from ..problem.posing import Problem

if TYPE_CHECKING:
    from ..reading import Column


def _words(english: str, japanese: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![a-z])({english})s?(?![a-z])|{japanese}", re.IGNORECASE)


_NAMING = _words(
    "sample ?(id|name)|sample|specimen|name|id|label|patient|subject|animal|donor",
    "試料|検体|サンプル|名前|名称|氏名|患者|被験者",
)
_PLACING = _words(
    "well|pos|position|vial|rack|row|col|column|file|rep|replicate|repeat|dup|duplicate|inj|injection|seq",
    "ウ[ェエ]ル|位置|バイアル|ファイル|反復|繰り?返し|回目|回数|注入",
)
_DESCRIBING = _words(
    "type|kind|class|category|group|role|matrix|note|comment|remark|operator|analyst|unit|status|flag|"
    "lot|batch|plate|run|method|analyte|compound",
    "種[別類]|区分|分類|群|マトリ|備考|メモ|注記|担当|測定者|単位|ロット|プレート|成分",
)
_TIMING = _words(
    "time|timepoint|day|hour|min|week|month|visit|dose|depth", "時間|時点|日数|日目|週|投与|深さ"
)
_NUMBERING = re.compile(
    r"(.*[ _])?id|(sample|patient|subject)( ?(no\.?|#|number))?|(試料|検体|サンプル)(番号|no\.?|id)?", re.I
)
_CLASS = re.compile(
    r"unk(nown)?s?|samples?|specimens?|patients?|subjects?|tests?|qc|controls?|n/?a|"
    r"未知(試料|検体)?|試料|検体|サンプル|患者|被験者|[-–?]",
    re.IGNORECASE,
)
_MEASURED = _words("ret|retention|rt", "保持")
_WELL = re.compile(r"[A-P]\d\d?", re.IGNORECASE)
_STANDARDS_EXAMINED = 200


class _Role(IntEnum):
    """In the order of their claim to name the samples."""

    DESCRIBES = 0
    PLACES = 1
    MAY_NAME = 2
    NAMES = 3


@dataclass(frozen=True)
class Naming:
    column: str | None
    names: list[str]
    groups: list[list[int]]  # places in `names`
    doubtful: frozenset[str] = frozenset()  # words that may be a class: one sample only if the readings agree


@dataclass(frozen=True)
class _Labels:
    column: "Column"
    asked: list[str]
    standards: list[tuple[str, float]]  # each label with its x

    @property
    def names_the_standards(self) -> bool:
        levels = dict(self.standards)
        return len(set(self.standards)) == len(levels) > 1

    @property
    def usable(self) -> bool:
        """One word over several standards is a class, such as "std", or an operator or the like."""
        distinct, levels = set(self.asked) - {""}, dict(self.standards)
        one_each = len(set(self.standards)) == len(levels)
        return bool(distinct) and (one_each or distinct.isdisjoint(levels))

    @property
    def role(self) -> _Role:
        header, labels = self.column.name, [*self.asked, *(label for label, _ in self.standards)]
        if _PLACING.search(header):
            return _Role.PLACES
        if _DESCRIBING.search(header) or _TIMING.search(header):
            return _Role.MAY_NAME if self.names_the_standards else _Role.DESCRIBES
        if _NAMING.search(header):
            return _Role.NAMES
        if self.standards and len(set(labels)) == len(labels) and all(map(_WELL.fullmatch, labels)):
            return _Role.PLACES
        return (
            _Role.MAY_NAME if self.names_the_standards or all(map(_is_code, self.asked)) else _Role.DESCRIBES
        )

    @property
    def parts_samples(self) -> bool:
        """Whether rows that differ here are not one sample. A label that never repeats counts rows."""
        labels = [*self.asked, *(label for label, _ in self.standards)]
        counts_rows = bool(self.standards) and len(set(labels)) == len(labels)
        return self.role != _Role.PLACES and not (counts_rows and not _TIMING.search(self.column.name))


def naming(
    problem: Problem, indices: Integers, chosen: str | None = None, dilution: str | None = None
) -> Naming:
    """Of these rows of the data. `chosen` is the user's column, or "" for none."""
    table, apart = problem.data.table, [[place] for place in range(len(indices))]
    if table is None or chosen == "" or not len(indices):
        return Naming(None, [""] * len(indices), apart)
    if chosen is not None:
        given = _labels(problem, table.column(chosen), indices)
        return Naming(given.column.name, given.asked, replicates(given.asked))
    taken = [variable.column for variable in problem.data.variables]
    columns = [
        _labels(problem, column, indices)
        for column in table.columns
        if column not in taken and column.name != dilution and (_holds_labels(column) or _parts(column))
    ]
    candidates = [labels for labels in columns if labels.usable and _holds_labels(labels.column)]
    best = max(candidates, key=_claim, default=None)
    if best is None:
        return Naming(None, [""] * len(indices), apart)
    if best.role < _Role.MAY_NAME:
        return Naming(best.column.name, best.asked, apart)
    names, groups = list(best.asked), replicates(best.asked)
    for other in columns:
        if other is not best and other.parts_samples:
            groups = [part for group in groups for part in _parted(group, other.asked, names)]
    doubtful = frozenset(name for name in best.asked if not _is_code(name))
    return Naming(best.column.name, names, sorted(groups), doubtful)


def label_columns(problem: Problem) -> list[str]:
    """Those that the user might take to name the samples or to hold their dilutions."""
    taken, table = [variable.column for variable in problem.data.variables], problem.data.table
    return [column.name for column in table.columns if column not in taken] if table else []


def replicates(names: Sequence[str]) -> list[list[int]]:
    """The places of each sample's readings. A class, such as "unknown", is no name."""
    groups: dict[str | int, list[int]] = {}
    for index, name in enumerate(names):
        groups.setdefault(name if name and not _CLASS.fullmatch(name) else index, []).append(index)
    return list(groups.values())


def _labels(problem: Problem, column: "Column", indices: Integers) -> _Labels:
    standards, x = np.flatnonzero(problem.used)[:_STANDARDS_EXAMINED].tolist(), problem.data.x[0].values
    return _Labels(
        column,
        [column.text(index).strip() for index in indices.tolist()],
        [(label, x[index]) for index in standards if (label := column.text(index).strip())],
    )


def _claim(labels: _Labels) -> tuple[bool, _Role, int]:
    names = {name for name in labels.asked if name and not _CLASS.fullmatch(name)}
    return bool(names), labels.role, len(names)


def _parted(group: list[int], labels: Sequence[str], names: list[str]) -> list[list[int]]:
    """Split where the labels differ, such as "pre" and "post", which then join the names."""
    if len({labels[place] for place in group} - {""}) < 2:
        return [group]
    parts: dict[str, list[int]] = {}
    for place in group:
        parts.setdefault(labels[place], []).append(place)
        names[place] = f"{names[place]} {labels[place]}".strip()
    return list(parts.values())


def _holds_labels(column: "Column") -> bool:
    return (column.kind == "text" and not is_dilution(column.name)) or bool(_NUMBERING.fullmatch(column.name))


def _parts(column: "Column") -> bool:
    """Other numbers, such as a second analyte's readings, differ between replicates too."""
    return (
        column.kind in ("date", "month")
        or is_dilution(column.name)
        or (
            column.kind == "number"
            and bool(_TIMING.search(column.name))
            and not _MEASURED.search(column.name)
        )
    )


def _is_code(name: str) -> bool:
    """As U1 and B are, and Serum is not."""
    return (
        any(map(str.isdigit, name))
        or (name.isascii() and len(name) < 3)
        or bool(re.search("[ _-][A-Z]$", name))
    )
