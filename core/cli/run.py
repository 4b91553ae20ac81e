"""`sixfit fit`: options in, text or JSON out."""

import json
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from ..analysis.choices import Analysis
from ..analysis.opening import open_table
from ..analysis.results import Results
from ..analysis.results import run as run_analysis
from ..analysis.saving import Saved
from ..base.errors import InputError
from ..base.notices import Notice
from ..present.sections import sections_of
from ..present.spelling import mark_for
from .arguments import choices_in
from .files import check_outputs, contents_of, write_safely
from .many import readable_many
from .terminal import readable


def run(options: Namespace) -> str:
    choices, data = choices_in(options), contents_of(options.file)
    check_outputs(options.file, data, options.xlsx, [options.html, options.save])
    opened = open_table(data, choices, _saved(options))
    results, decimal = run_analysis(*opened), mark_for(opened.table, opened.analysis.locale)
    for part in (*(results.notices_of_all if results.many else results.notices), results.explanation):
        if isinstance(part, Notice) and part.level == "error":
            raise InputError.of(part)
    for file, contents in list(_outputs(results, options, decimal)):
        write_safely(file, contents)
    if not options.json:
        return (readable_many if results.many else readable)(results, options.lang, decimal)
    result = results.to_dict(options.lang)
    entries = [(result, results)]
    if results.many:
        entries = [(result["series"][index], each) for index, each in results.listing.asked.items()]
    for entry, each in entries:
        entry |= {part.key: part.to_json(options.lang) for part in sections_of(each) if part.key not in entry}
    return json.dumps(result, allow_nan=False) + "\n"


def _saved(options: Namespace) -> Saved | None:
    if options.analysis:
        return Saved.from_json(contents_of(options.analysis))
    return Saved(Analysis()) if options.afresh else None


def _outputs(results: Results, options: Namespace, decimal: str) -> Iterator[tuple[str, bytes]]:
    if options.xlsx:
        from ..export.workbook import workbook

        yield options.xlsx, workbook(results, options.lang, decimal=decimal)
    if options.html:
        from ..export.report import report

        source = None if options.file == "-" else Path(options.file).name
        yield options.html, report(results, language=options.lang, file=source, decimal=decimal).encode()
    if options.save:
        yield options.save, results.saved().to_file()
