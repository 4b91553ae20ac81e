"""The six methods under the referee, as HTML with each one's wrong digits marked."""

import re
from itertools import takewhile
from typing import NamedTuple

from markupsafe import Markup

from ..base.display import rounded
from ..base.messages import Message, Translator
from ..base.tabular import text_of
from ..fitting.equation import term_columns
from ..fitting.fit import Fit
from ..methods.comparison import Comparison
from ..methods.referee import MethodResult
from ..methods.verdict import method_name
from .markup import notes_html, part
from .tables import method_remarks, referee_name

_SHOWN_DIGITS = 15
_MOST_TERMS_ACROSS = 4


class _Estimate(NamedTuple):
    term: str
    value: str
    error: str


class _Marked(NamedTuple):
    right: str
    wrong: str = ""
    exponent: str = ""


class _Method(NamedTuple):
    key: str
    name: Message
    result: MethodResult
    numbers: list[_Marked]  # none for a method without an answer


def verdict_html(comparison: Comparison, t: Translator) -> Markup:
    verdict = comparison.verdict
    return part("verdict", verdict.message, "warning" if verdict.cause else "good", t)


def comparison_html(comparison: Comparison, t: Translator) -> Markup:
    """Methods that do not apply fold into one line under the table."""
    fit = comparison.fit
    estimates = [
        _Estimate(
            text_of(name, t.language),
            rounded(fit.coefficients[i], _SHOWN_DIGITS),
            rounded(fit.standard_errors[i], 4),
        )
        for i, name in term_columns(fit)
    ]
    methods = [
        _Method(key, method_name(key), result, _numbers(result, fit))
        for key, result in comparison.methods.items()
    ]
    applied = [method for method in methods if method.result.status != "not_applicable"]
    if len(estimates) <= _MOST_TERMS_ACROSS:
        html = part("methods_across", referee_name(fit), estimates, applied, t)
    else:
        html = part("methods_down", referee_name(fit), estimates, [m for m in applied if m.numbers], t)
        html += notes_html([_reason(method) for method in applied if not method.numbers], t)
    if others := [method for method in methods if method.result.status == "not_applicable"]:
        line = Message("tables.do_not_apply", methods=[method.name for method in others])
        html += part("folded", line, list(map(_reason, others)), t)
    return html


def method_notes(comparison: Comparison) -> list[Message]:
    """What the table's numbers alone do not say."""
    notes = [
        Message("methods.remark", method=method_name(name), remark=remark)
        for name, result in comparison.methods.items()
        if result.status == "ok"
        for remark in method_remarks(result)
    ]
    return [*notes, Message("methods.emulation")]


def _reason(method: _Method) -> Message:
    return Message("methods.remark", method=method.name, remark=method.result.reason)


def _numbers(result: MethodResult, fit: Fit) -> list[_Marked]:
    if result.coefficients is None:
        return []
    return [
        _marked(result.coefficients[i], fit.coefficients[i], result.digits_each[i])
        for i, _ in term_columns(fit)
    ]


def _marked(value: float | None, true: float | None, correct_digits: float) -> _Marked:
    """Wrong from the first digit that differs, but 1.9999 is not wholly wrong for 2."""
    text, true_text = rounded(value, _SHOWN_DIGITS), rounded(true, _SHOWN_DIGITS)
    if text == true_text or not value:
        return _Marked(text)
    same = takewhile(lambda pair: pair[0] == pair[1], zip(text, true_text, strict=False))
    shared = "".join(letter for letter, _ in same).lstrip("-0.").replace(".", "")
    right = max(len(shared), int(correct_digits)) if correct_digits else 0
    parts = re.fullmatch(rf"(-?[0.]*+(?:\d\.?){{{right}}})([\d.]+)(E.*)?", text)
    return _Marked(*parts.groups("")) if parts else _Marked(text)
