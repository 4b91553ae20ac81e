"""Many series as text for a terminal."""

from ..analysis.commands import with_options
from ..analysis.results import Results
from ..base.display import printable
from ..base.messages import Language, Message, Translator
from ..base.notices import Cure, Notice
from ..base.tabular import Tabular
from ..present.many import overview, sections_of_all, series_table
from .terminal import left_out_parts, readable, text_for_terminal


def readable_many(results: Results, language: Language, decimal: str) -> str:
    """The list of all, and after it the series that was opened by name."""
    t, name, notices = Translator(language), results.analysis.series, results.notices_of_all
    parts: list[Tabular | Message | str | None] = [
        overview(results),
        "\n".join(f"! {with_options(notice, language)}" for notice in notices if notice.level != "remark"),
        results.listing.many.difference,
        series_table(results, brief=True),
        *left_out_parts(results.fits.whole),
        *(part for section in sections_of_all(results) for part in section.parts(None)),
        "\n".join(with_options(notice, language) for notice in notices if notice.level == "remark"),
    ]
    if name is None:
        parts.append(with_options(Notice("many.one_opened", Cure("many.series", series=...)), language))
    else:
        parts += [
            Message("many.opened", name=name),
            Message("many.shown_alone", name=name) if results.fits.shared else None,
        ]
        parts.append(readable(Results(results.analysis, [results.shown]), language, decimal).rstrip())
    return printable("\n\n".join(text_for_terminal(part, t) for part in parts if part) + "\n")
