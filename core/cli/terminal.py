"""The comparison as text for a terminal."""

from collections.abc import Sequence
from unicodedata import east_asian_width

from ..answers.questions import Answers
from ..base.display import printable, rounded
from ..base.messages import Language, Message, Translator
from ..base.tabular import Tabular, is_number
from ..fitting.equation import equation, excel_formula, plain
from ..fitting.notes import remarks_of
from ..methods.comparison import Comparison
from ..methods.verdict import method_name
from ..present.tables import inverses_table, method_remarks, methods_table, predictions_table, skipped_table
from ..problem.account import skipped_count, summary
from .extras import Extra

_SKIPPED_SHOWN = 20


def readable(comparison: Comparison, answers: Answers, extras: Sequence[Extra], language: Language) -> str:
    fit, problem, t = comparison.fit, comparison.problem, Translator(language)
    columns = t("command.columns", y=problem.y.name, x=[x.name for x in problem.x])
    remarks = [
        t("methods.remark", method=method_name(name), remark=remark)
        for name, result in comparison.methods.items()
        for remark in method_remarks(result)
    ]
    parts: list[Tabular | Message | str] = [
        f"{plain(equation(fit))}\n{columns}   R² = {rounded(fit.r_squared)}   {t(summary(problem))}",
        comparison.verdict.message,
        methods_table(comparison),
        "\n".join([*remarks, t("methods.emulation")]),
        "\n".join([t("command.excel_formula", formula=excel_formula(fit)), *map(t, remarks_of(fit))]),
        "\n".join(f"! {t(warning)}" for warning in (*comparison.warnings, *answers.warnings)),
    ]
    if count := skipped_count(problem):
        parts.append(skipped_table(problem, _SKIPPED_SHOWN))
        parts += [t("command.more_rows", count=count - _SKIPPED_SHOWN)] if count > _SKIPPED_SHOWN else []
    if answers.predictions:
        parts += [predictions_table(fit, answers), Message("use.intervals")]
    if answers.inverses:
        parts += [
            inverses_table(fit, answers),
            Message("use.inverse_method", count=answers.questions.readings),
        ]
    parts += [part for extra in extras for part in extra.shown]
    return printable("\n\n".join(_text(part, t) for part in parts if part) + "\n")


def _text(part: Tabular | Message | str, t: Translator) -> str:
    if not isinstance(part, Tabular):
        return part if isinstance(part, str) else t(part)
    texts = [[" ".join(text.split()) for text in row] for row in part.texts(t.language)]
    widths = [max(map(_width, column)) for column in zip(*texts, strict=True)]
    numeric = [any(map(is_number, column)) for column in zip(*part.rows, strict=True)]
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
