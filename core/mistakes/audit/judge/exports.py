"""sixfit's own workbooks, whose method sheets show on purpose what each method loses."""

from dataclasses import replace

from ....base.messages import LANGUAGES
from ....methods.verdict import method_name
from ....reading.package import Package
from ..finding import Finding

_SHOWN_BY = {"trendline": ("retyped", "rounded"), "solver": ("solver_short",), "matrix": ("digits_lost",)}


def without_lessons(findings: list[Finding], package: Package) -> list[Finding]:
    """The label's rounding is what its sheet is about. A method that falls short is still worth a note."""
    if package.stored_json is None:
        return findings
    methods = {method_name(key).text(language): key for key in _SHOWN_BY for language in LANGUAGES}
    kept = []
    for finding in findings:
        method = methods.get(finding.place.sheet)
        if method is None or finding.code not in _SHOWN_BY[method]:
            kept.append(finding)
        elif method != "trendline":
            kept.append(replace(finding, level="note"))
    return kept
