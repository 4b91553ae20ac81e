"""What further options add to the command's output."""

from argparse import Namespace
from collections.abc import Sequence
from dataclasses import asdict, dataclass

from ..answers.stock import safety_stock
from ..answers.toolpak import residual_output, toolpak_remarks, toolpak_report
from ..base.arrays import finite
from ..base.messages import Language, Message
from ..base.tabular import Cell, Tabular, Value, text_of
from ..fitting.alternatives import trendline_types
from ..fitting.fit import Fit
from ..methods.comparison import Comparison
from ..present.tables import alternatives_table, recoveries_table, stock_table

_MOST_INFLUENTIAL = 100


@dataclass(frozen=True)
class Extra:
    key: str
    json: object
    shown: Sequence[Tabular | Message]


def extras_of(comparison: Comparison, options: Namespace) -> list[Extra]:
    fit, language = comparison.fit, options.lang

    def of_tables(key: str, *parts: Tabular | Message) -> Extra:
        return Extra(key, [_json(part, language) for part in parts] if options.json else None, parts)

    extras = []
    if options.diagnose or not options.json:
        extras.append(_diagnosis(fit, options))
    if options.explain is not None:
        from ..mistakes import explain

        explanation = explain(fit, options.explain)
        extras.append(
            Extra("explanation", explanation.to_dict(language), [*explanation.messages, explanation.numbers])
        )
    if options.statistics:
        tables = (*toolpak_report(fit, options.confidence), residual_output(fit))
        extras.append(of_tables("statistics", *tables, *toolpak_remarks(fit)))
    if options.types:
        extras.append(of_tables("types", alternatives_table(trendline_types(fit.problem))))
    if options.recovery:
        extras.append(of_tables("recovery", recoveries_table(fit)))
    if options.lead_time is not None:
        stock = safety_stock(fit, options.lead_time, options.service_level)
        extras.append(Extra("safety_stock", asdict(stock), [stock_table(stock)]))
    return extras


def _diagnosis(fit: Fit, options: Namespace) -> Extra:
    """Readable output always has the findings; the option adds the measures behind them."""
    from ..answers.diagnostics import diagnose

    diagnosis = diagnose(fit)
    if options.json:
        return Extra("diagnosis", diagnosis.to_dict(options.lang), ())
    if not options.diagnose:
        return Extra("diagnosis", None, diagnosis.findings)
    tables = [diagnosis.table(_MOST_INFLUENTIAL), *([diagnosis.vif_table()] if diagnosis.vif else [])]
    return Extra("diagnosis", None, [*diagnosis.summary, *tables])


def _json(part: Tabular | Message, language: Language) -> object:
    def cell(value: Cell) -> object:
        value = value.number if isinstance(value, Value) else value
        if isinstance(value, float):
            return finite(value)
        return text_of(value, language) if isinstance(value, Message) else value

    if isinstance(part, Message):
        return part.to_dict(language)
    rows = [[cell(value) for value in row] for row in part.rows]
    return {"title": cell(part.title), "header": [cell(value) for value in part.header], "rows": rows}
