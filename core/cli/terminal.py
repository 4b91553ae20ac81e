"""The comparison as text for a terminal."""

from unicodedata import east_asian_width

from ..analysis.commands import with_options
from ..analysis.results import Results
from ..base.display import printable, rounded
from ..base.messages import Language, Message, Translator
from ..base.tabular import Tabular
from ..fitting.copying import formula_to_copy
from ..fitting.equation import equation, plain
from ..methods.verdict import method_name
from ..present.sections import sections_of
from ..present.spelling import formula_with
from ..present.tables import left_out_table, method_remarks, methods_table
from ..problem.account import left_out_count, summary
from ..problem.posing import Problem

_SKIPPED_SHOWN = 20


def readable(results: Results, language: Language, decimal: str) -> str:
    fit, problem, comparison, t = results.fit, results.problem, results.comparison, Translator(language)
    columns = t("command.columns", y=problem.y.name, x=[x.name for x in problem.x])
    remarks = [
        t("methods.remark", method=method_name(name), remark=remark)
        for name, result in comparison.methods.items()
        for remark in method_remarks(result)
    ]
    copied = formula_to_copy(fit)
    parts: list[Tabular | Message | str] = [
        f"{plain(equation(fit))}\n{columns}   R² = {rounded(fit.r_squared)}   {t(summary(problem))}",
        "\n".join(f"! {with_options(notice, language)}" for notice in results.warnings),
        with_options(comparison.verdict.message, language),
        methods_table(comparison),
        "\n".join([*remarks, t("methods.emulation")]),
        t("command.excel_formula", formula=formula_with(decimal, copied.text)) + "\n" + t(copied.how),
        copied.helper.delimited(language, decimal=decimal) if copied.helper else "",  # with every digit
        "\n".join(with_options(notice, language) for notice in results.remarks),
    ]
    parts += left_out_parts(problem)
    parts += [part for section in sections_of(results) for part in section.parts(None)]
    return printable("\n\n".join(text_for_terminal(part, t) for part in parts if part) + "\n")


def left_out_parts(problem: Problem) -> list[Tabular | Message]:
    if not (count := left_out_count(problem)):
        return []
    table = left_out_table(problem, _SKIPPED_SHOWN)
    if count <= _SKIPPED_SHOWN:
        return [table]
    return [table, Message("command.more_rows", count=count - _SKIPPED_SHOWN)]


def text_for_terminal(part: Tabular | Message | str, t: Translator) -> str:
    if not isinstance(part, Tabular):
        return part if isinstance(part, str) else t(part)
    texts = [[" ".join(text.split()) for text in row] for row in part.texts(t.language)]
    widths = [max(map(_width, column)) for column in zip(*texts, strict=True)]
    numeric = part.numeric
    lines = [t(part.title)] if part.title else []
    for row in texts:
        padding = [" " * (width - _width(text)) for text, width in zip(row, widths, strict=True)]
        cells = (
            pad + text if right else text + pad
            for text, pad, right in zip(row, padding, numeric, strict=False)
        )
        lines.append("  ".join(cells).rstrip())
    return "\n".join(lines)


def _width(text: str) -> int:
    return len(text) if text.isascii() else sum(1 + (east_asian_width(letter) in "WF") for letter in text)
