"""`sixfit check`: a workbook in, its regressions and what is wrong with them out."""

import json
from argparse import Namespace
from pathlib import Path

from ..base.display import printable
from ..base.messages import Translator
from ..mistakes.audit import Audit, audit_workbook
from .files import check_outputs, contents_of, write_safely


def check(options: Namespace) -> tuple[str, int]:
    """What to print, and the exit status."""
    data = contents_of(options.file)
    check_outputs(options.file, data, None, [options.html])
    audit = audit_workbook(data)
    if options.html:
        from ..export.audit_report import audit_report

        name = None if options.file == "-" else Path(options.file).name
        write_safely(options.html, audit_report(audit, options.lang, name).encode())
    status = int(audit.has_mistake)
    if options.json:
        return json.dumps(audit.to_dict(options.lang), allow_nan=False) + "\n", status
    return _readable(audit, Translator(options.lang)), status


def _readable(audit: Audit, t: Translator) -> str:
    from ..present.audit import fix_caption, heading_of, tables_of
    from .terminal import text_for_terminal

    parts = [t(audit.summary)]
    for finding in audit.findings:
        lines = [t(heading_of(finding)), t(finding.message)]
        if finding.fix:
            lines += [t(fix_caption(finding)), finding.fix]
        parts.append("\n  ".join(lines))
    parts += [text_for_terminal(table, t) for table in tables_of(audit)]
    return printable("\n\n".join(parts) + "\n")
