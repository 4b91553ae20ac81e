"""All that the check of one workbook found."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ...base.errors import InputError
from ...base.messages import Language, Message
from ...reading.package import WORKBOOK, Package
from .find import find_all
from .finding import LEVELS, Finding, Level
from .judge import judge_all
from .regression import Regression, Unchecked
from .windows import listed


@dataclass(frozen=True, eq=False)
class Audit:
    runs: list[list[Regression]]  # the copies of one formula whose ranges move count as one regression
    findings: list[Finding]  # worst first
    unchecked: list[Unchecked]

    @property
    def regressions(self) -> list[Regression]:
        return [regression for run in self.runs for regression in run]

    @property
    def has_mistake(self) -> bool:
        return any(finding.level == "mistake" for finding in self.findings)

    def level_of(self, run: list[Regression]) -> Level | None:
        """That of its worst finding."""
        return min(filter(None, map(self._levels.get, run)), key=LEVELS.index, default=None)

    @cached_property
    def _levels(self) -> dict[Regression, Level]:
        return {
            each: finding.level
            for finding in reversed(self.findings)
            for each in finding.faulty or [finding.regression]
        }

    @property
    def summary(self) -> Message:
        """Such as: 3 regressions found in this workbook, 1 with a mistake."""
        if not self.runs:
            return Message(
                "audit.only_unchecked" if self.unchecked else "audit.none", count=len(self.unchecked)
            )
        levels = [self.level_of(run) for run in self.runs]
        counts = {"audit.with_mistake": levels.count("mistake"), "audit.with_doubt": levels.count("doubt")}
        parts = [Message(key, count=count) for key, count in counts.items() if count]
        parts = parts or [Message("audit.without_mistake")]
        if self.unchecked:
            parts.append(Message("audit.with_unchecked", count=len(self.unchecked)))
        return Message("audit.summary", count=len(self.runs), parts=parts)

    def to_dict(self, language: Language = "en") -> dict[str, Any]:
        return {
            "summary": self.summary.text(language),
            "regressions": [entry for run in self.runs for entry in listed(run)],
            "findings": [finding.to_dict(language) for finding in self.findings],
            "not_checked": [
                {"sheet": each.place.sheet, "cell": each.place.address, "reason": each.reason.text(language)}
                for each in self.unchecked
            ],
        }


def audit_workbook(data: bytes) -> Audit:
    """`data` are the bytes of an XLSX or XLSM file."""
    try:
        with np.errstate(all="ignore"):
            return _audit(_xlsx(data))
    except InputError:
        raise
    except (ArithmeticError, LookupError, ValueError, RecursionError) as error:
        raise InputError("audit.failed") from error


def _xlsx(data: bytes) -> Package:
    if not data.startswith(b"PK"):
        # A workbook with a password is stored in the container of the old format.
        locked = "EncryptedPackage".encode("utf-16-le") in data
        raise InputError("reading.password" if locked else "audit.not_xlsx")
    package = Package(data)
    if WORKBOOK not in package.paths:
        raise InputError("audit.not_xlsx")
    return package


def _audit(package: Package) -> Audit:
    regressions, unchecked = find_all(package)
    grouped: dict[object, list[Regression]] = defaultdict(list)
    for regression in regressions:
        grouped[regression.run or regression].append(regression)
    runs = list(grouped.values())
    findings = judge_all(runs)
    mistaken = {finding.regression for finding in findings if finding.level == "mistake"}
    checked = []
    for run in runs:
        if any(regression in mistaken or regression.fit for regression in run):
            checked.append(run)
        elif failure := run[0].failure:
            unchecked.append(Unchecked(run[0].place, failure))
    return Audit(checked, findings, unchecked)
