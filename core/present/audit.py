"""The check of a workbook, as the page, the report and the terminal all show it."""

from markupsafe import Markup

from ..base.messages import Message, Translator
from ..base.tabular import Cell, Tabular
from ..fitting.equation import equation, plain
from ..mistakes.audit import Audit, Finding, Regression
from ..mistakes.audit.book.places import quoted
from .markup import Tone, part

_TONES: dict[str, Tone] = {"mistake": "error", "doubt": "warning", "note": "question"}


def tone_of_audit(audit: Audit) -> Tone:
    """Never good while something is not checked."""
    worst = audit.findings[0].level if audit.findings else "note"
    if worst != "note":
        return _TONES[worst]
    return "good" if audit.runs and not audit.unchecked else "question"


def heading_of(finding: Finding) -> Message:
    cells = f"{quoted(finding.place.sheet)}!{finding.cells}"
    what = "" if finding.places_are_formulas else Message(f"audit.{finding.regression.kind}")
    key = "audit.heading_of" if what else "audit.heading"
    return Message(key, level=Message(f"audit.{finding.level}"), cells=cells, what=what)


def fix_caption(finding: Finding) -> Message:
    if (finding.fix or "").startswith("=SERIES("):
        return Message("audit.fix_series")
    if not finding.correction.in_place:
        return Message("audit.fix_other")
    return Message("audit.fix_run" if ":" in finding.cells else "audit.fix", cell=finding.place.address)


def finding_html(finding: Finding, t: Translator) -> Markup:
    """Without its fix, which the page gives a copy button."""
    difference = finding.correction.difference
    shown = difference and difference.message
    tone = _TONES[finding.level]
    return part("finding", heading_of(finding), finding.cause, shown, tone, t, template="findings.html")


def way_of(run: list[Regression]) -> Cell:
    way = ", ".join(run[0].functions) or Message(f"audit.{run[0].kind}")
    return Message("audit.copies", what=way, count=len(run)) if len(run) > 1 else way


def regressions_table(audit: Audit) -> Tabular:
    """A filled run shows its first cell."""
    rows: list[list[Cell]] = []
    for run in audit.runs:
        first, fit = run[0], run[0].fit
        own = f"{quoted(first.place.sheet)}!"
        ranges = [(address or "–").removeprefix(own) for address in (first.address("x"), first.address("y"))]
        if first.points and first.points.counted:
            ranges[0] = "1, 2, 3…"
        result = Message(f"audit.{audit.level_of(run) or 'sound'}")
        fitted: list[Cell] = [fit.n, plain(equation(fit))] if fit else [None, None]
        rows.append([first.place.area.full_address, way_of(run), result, *ranges, *fitted])
    where, way, result, count, exact = (
        Message(f"audit.{key}") for key in ("where", "way", "result", "rows", "exact")
    )
    return Tabular([where, way, result, "x", "y", count, exact], rows, Message("audit.regressions"))


def unchecked_table(audit: Audit) -> Tabular:
    rows: list[list[Cell]] = [[each.place.area.full_address, each.reason] for each in audit.unchecked]
    return Tabular([Message("audit.where"), Message("audit.why")], rows, Message("audit.not_checked"))


def tables_of(audit: Audit) -> list[Tabular]:
    return [table for table in (regressions_table(audit), unchecked_table(audit)) if table.rows]
