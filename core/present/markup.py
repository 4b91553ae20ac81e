"""Results as HTML, for the page and the report. Every piece of text is escaped here."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from html import escape
from itertools import takewhile
from pathlib import Path
from typing import Literal

from ..base.display import Run, rounded
from ..base.messages import Message, Translator
from ..base.tabular import Cell, Tabular, is_number, text_of
from ..fitting.equation import equation, term_columns
from ..fitting.fit import Fit
from ..methods.comparison import Comparison
from ..methods.referee import MethodResult
from ..methods.verdict import method_name
from ..problem.account import summary
from .tables import method_remarks, referee_name

Tone = Literal["good", "warning", "error", "remark"]
# Some messages end by naming the command's option, as in "(--header-row).", which is no help on a page.
OPTION_HINT = re.compile(r" ?[(（]--[a-z][^()（）]*[)）](?=[.。]$)")
_SHOWN_DIGITS = 15
_MOST_TERMS_ACROSS = 4


def results_css() -> str:
    return Path(__file__).with_name("results.css").read_text(encoding="utf-8")


def runs_html(runs: Iterable[Run]) -> str:
    return "".join(f"<sup>{escape(text)}</sup>" if raised else escape(text) for text, raised in runs)


def notes_html(notes: Iterable[Message], t: Translator, tone: Tone = "remark") -> str:
    role = ' role="alert"' if tone == "error" else ""
    texts = (OPTION_HINT.sub("", t(note)) for note in notes)
    return "".join(f'<p class="note {tone}"{role}>{escape(text)}</p>' for text in texts)


def table_html(table: Tabular, t: Translator) -> str:
    numeric = [any(map(is_number, column)) for column in zip(*table.rows, strict=True)]

    def line(cells: Sequence[Cell], tag: str) -> str:
        classes = (' class="number"' if right else "" for right in numeric)
        inside = (f"<{tag}{next(classes, '')}>{escape(text_of(c, t.language))}</{tag}>" for c in cells)
        return f"<tr>{''.join(inside)}</tr>"

    title = f"<caption>{escape(t(table.title))}</caption>" if table.title else ""
    header = f"<thead>{line(table.header, 'th')}</thead>" if table.header else ""
    body = "".join(line(row, "td") for row in table.rows)
    return f'<div class="scroll"><table class="results">{title}{header}<tbody>{body}</tbody></table></div>'


def first_rows_html(table: Tabular, t: Translator, at_most: int, count: int | None = None) -> str:
    """The table cut short, and saying so. `count` is the number of rows in all, if `table` has fewer."""
    rows, count = table.rows[:at_most], count or len(table.rows)
    more = [Message("tables.first_rows", shown=len(rows), count=count)] if count > len(rows) else []
    return table_html(replace(table, rows=rows), t) + notes_html(more, t)


def headline_html(comparison: Comparison, t: Translator, account: str = "") -> str:
    """The equation, R² and the rows used, which open to `account` if that HTML is given."""
    fit, problem = comparison.fit, comparison.problem
    runs = equation(fit)
    length = "long" if sum(len(text) for text, _ in runs) > 48 else ""
    rows = t(summary(problem))
    if account:
        rows = f'<details><summary>{rows}</summary><div class="account">{account}</div></details>'
    names = t("command.columns", y=problem.y.name, x=[x.name for x in problem.x])
    rule, column = problem.model.weight_rule, problem.weight_column
    if weights := rule.replace("^2", "²") if rule else column and column.name:
        names += f"   {t('report.weights', weights=weights)}"
    return (
        f'<div class="headline"><span class="equation {length}">{runs_html(runs)}</span>'
        f'<span class="fact">R² = {rounded(fit.r_squared)}</span><div class="fact rows">{rows}</div>'
        f'<span class="names">{escape(names)}</span></div>'
    )


def verdict_html(comparison: Comparison, t: Translator) -> str:
    verdict = comparison.verdict
    note = notes_html([verdict.message], t, "warning" if verdict.cause else "good")
    return f'<div class="verdict">{note}</div>'


def comparison_html(comparison: Comparison, t: Translator) -> str:
    """The six methods under the referee, with each one's wrong digits marked."""
    fit = comparison.fit
    terms = [escape(text_of(name, t.language)) for _, name in term_columns(fit)]
    referee = f"{t(referee_name(fit))}<small>{t('tables.standard_error')}</small>"
    layout = _terms_across if len(terms) <= _MOST_TERMS_ACROSS else _terms_down
    return layout(comparison, terms, referee, t)


def method_notes(comparison: Comparison) -> list[Message]:
    """What the table's numbers alone do not say."""
    notes = [
        Message("methods.remark", method=method_name(name), remark=remark)
        for name, result in comparison.methods.items()
        if result.status == "ok"
        for remark in method_remarks(result)
    ]
    return [*notes, Message("methods.emulation")]


def _terms_across(comparison: Comparison, terms: list[str], referee: str, t: Translator) -> str:
    rows = [f'<tr class="referee"><th>{referee}</th>{"".join(_referee_cells(comparison.fit))}<td></td></tr>']
    for name, result in comparison.methods.items():
        cells = "".join(_method_cells(result, comparison.fit)) or (
            f'<td class="reason" colspan="{len(terms)}">{escape(t(result.reason or ""))}</td>'
            f'<td class="{result.status}">{t(f"tables.{result.status}")}</td>'
        )
        rows.append(f'<tr data-method="{name}"><th>{t(method_name(name))}</th>{cells}</tr>')
    return _methods_table([t("tables.method"), *terms, t("tables.digits")], rows, "wide")


def _terms_down(comparison: Comparison, terms: list[str], referee: str, t: Translator) -> str:
    """A row for each term, the correct digits first, and below the table the methods without an answer."""
    columns, reasons = {referee: ["<td></td>", *_referee_cells(comparison.fit)]}, []
    for name, result in comparison.methods.items():
        if cells := _method_cells(result, comparison.fit):
            columns[t(method_name(name))] = [cells[-1], *cells[:-1]]
        else:
            reasons.append(Message("methods.remark", method=method_name(name), remark=result.reason))
    lines = zip([t("tables.digits"), *terms], *columns.values(), strict=True)
    rows = [f"<tr><th>{term}</th>{''.join(cells)}</tr>" for term, *cells in lines]
    return _methods_table(["", *columns], rows, "long") + notes_html(reasons, t)


def _methods_table(titles: list[str], rows: list[str], shape: str) -> str:
    header = "".join(f"<th>{title}</th>" for title in titles)
    return (
        f'<div class="scroll"><table class="results methods {shape}"><thead><tr>{header}</tr></thead>'
        f"<tbody>{''.join(rows)}</tbody></table></div>"
    )


def _referee_cells(fit: Fit) -> list[str]:
    return [
        f'<td class="number exact">{rounded(fit.coefficients[i], _SHOWN_DIGITS)}'
        f"<small>± {rounded(fit.standard_errors[i], 4)}</small></td>"
        for i, _ in term_columns(fit)
    ]


def _method_cells(result: MethodResult, fit: Fit) -> list[str]:
    """Each coefficient, then the correct digits. None for a method without an answer."""
    if result.coefficients is None or result.digits is None:
        return []
    numbers = (
        _marked(result.coefficients[i], fit.coefficients[i], result.digits_each[i])
        for i, _ in term_columns(fit)
    )
    meter = f'<span class="meter"><span style="width:{result.digits / _SHOWN_DIGITS:.0%}"></span></span>'
    digits = f'<td class="digits {"agrees" if result.agrees else "off"}">{meter}{result.digits:.1f}</td>'
    return [*(f'<td class="number">{number}</td>' for number in numbers), digits]


def _marked(value: float | None, true: float | None, correct_digits: float) -> str:
    """Wrong from the first digit that differs, but 1.9999 is not wholly wrong for 2."""
    text, true_text = rounded(value, _SHOWN_DIGITS), rounded(true, _SHOWN_DIGITS)
    if text == true_text or not value:
        return text
    same = takewhile(lambda pair: pair[0] == pair[1], zip(text, true_text, strict=False))
    shared = "".join(letter for letter, _ in same).lstrip("-0.").replace(".", "")
    right = max(len(shared), int(correct_digits)) if correct_digits else 0
    parts = re.fullmatch(rf"(-?[0.]*+(?:\d\.?){{{right}}})([\d.]+)(E.*)?", text)
    return f'{parts[1]}<span class="wrong">{parts[2]}</span>{parts[3] or ""}' if parts else text
