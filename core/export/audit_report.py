"""The check of a workbook as one HTML page, to pass on to whoever keeps that workbook."""

from ..base.messages import Language, Translator
from ..mistakes.audit import Audit
from ..present.audit import finding_html, fix_caption, tables_of
from .document import document


def audit_report(audit: Audit, language: Language = "en", file: str | None = None) -> str:
    t = Translator(language)
    findings = [(finding_html(finding, t), fix_caption(finding), finding.fix) for finding in audit.findings]
    contents = {"summary": audit.summary, "findings": findings, "tables": tables_of(audit)}
    return document("audit.html", t("audit.title"), [file], t, **contents)
