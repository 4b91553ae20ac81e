"""The Summary sheet: the fit beside its chart, the six methods, the answers, the statistics and the notes."""

import math
from collections.abc import Mapping

from ...analysis.results import Results
from ...answers.toolpak import toolpak_remarks
from ...base.display import column_letter
from ...base.messages import Message, Translator
from ...fitting.copying import formula_on
from ...fitting.equation import equation, plain, term_columns
from ...methods.comparison import Comparison
from ...methods.verdict import method_name
from ...present.spelling import formula_with
from ...present.tables import referee_name
from ...problem.model import model_name
from ...sheets import Sheet
from ...sheets.cells import Cell, Style
from .book import Page, text_literal
from .live_fit import LiveFit
from .native_charts import has_curve_chart
from .predictions import lay_out_predictions
from .samples import lay_out_samples
from .statistics import lay_out_statistics
from .stock import lay_out_stock

Methods = Mapping[str, tuple[Page, Sheet]]
_CHART_ROWS, _STRIP_ROWS = 13, 8


def lay_out_summary(
    page: Page,
    results: Results,
    status: Cell,
    methods: Methods,
    live: LiveFit | None,
    loq: str | None,
    t: Translator,
    decimal: str,
) -> None:
    fit, problem = results.fit, results.problem
    page.line(Message("workbook.title", y=problem.y.name, x=[x.name for x in problem.x]), style="title")
    page.status(status)
    page.start_arrays()
    if live:
        page.line(_alarm(live, t))
    top = page.next_row
    _headline(page, results, live, decimal)
    if live and has_curve_chart(live):
        page.next_row = max(
            page.next_row, top + _CHART_ROWS + _STRIP_ROWS * int(results.analysis.residual_strip)
        )
        page.beside_chart = range(top, page.next_row)
    _side_by_side(page, results.comparison, methods)

    if live is None:
        page.note(Message("workbook.nothing_live"))
    elif fit.estimator == "iterative":
        page.note(Message("workbook.from_solver"))
    lay_out_predictions(page, fit, live, results.answers, t)
    if problem.invertible:
        lay_out_samples(page, results, live, loq, t)
    lay_out_stock(page, results, live)
    lay_out_statistics(page, fit, live, results.analysis.confidence)

    page.section(Message("workbook.exported_notes"), style="heading")
    notes = (*results.notices, *toolpak_remarks(fit), Message("methods.emulation"))
    for note in dict.fromkeys(map(t, notes)):
        page.note(note)


def _alarm(live: LiveFit, t: Translator) -> Cell:
    """Says why there are dashes, when the state of the data does not."""
    if live.fit.sse is None:
        return Cell(None)
    failed = f"AND(ISNUMBER({live.sums.count}),NOT(ISNUMBER({live.sums.sse})))"
    return Cell("", f'IF({failed},{text_literal(t("workbook.no_fit"))},"")', "alarm")


def _headline(page: Page, results: Results, live: LiveFit | None, decimal: str) -> None:
    fit, problem = results.fit, results.problem
    page.line(Message("workbook.model"), Cell(model_name(problem.model.name), style="note"))
    if weights := problem.model.weight_rule or (problem.weight_column and problem.weight_column.name):
        page.line("σ" if problem.model.sigma else Message("workbook.weights"), Cell(weights, style="note"))
    page.line(Message("workbook.rows_used"), Cell(float(fit.n), "ROWS(data_y)", "wide", decimals=0))
    r_squared = math.nan if fit.r_squared is None else fit.r_squared
    page.line("R²", Cell(r_squared, f"1-{live.sums.sse}/{live.sums.total}" if live else None, "wide"))
    page.line(Message("workbook.exported_equation"), Cell(plain(equation(fit)), style="note"))
    cells = [f"{column_letter(index)}2" for index in range(len(problem.x))]
    formula = formula_with(decimal, formula_on(fit, cells))
    page.line(Message("workbook.exported_formula"), Cell(formula, style="note"))
    page.section(Message("workbook.exported_verdict", verdict=results.verdict.message), style="note")


def _side_by_side(page: Page, comparison: Comparison, methods: Methods) -> None:
    fit, columns = comparison.fit, term_columns(comparison.fit)

    def exported(values: tuple[float | None, ...] | None, style: Style = "in_full") -> list[Cell]:
        numbers = (None if values is None else values[index] for index, _ in columns)
        return [Cell(math.nan if number is None else number, style=style) for number in numbers]

    def live(method_page: Page, sheet: Sheet) -> list[Cell]:
        cells = exported(fit.coefficients)  # a held coefficient has no cell
        for place, (index, _) in enumerate(columns):
            if area := sheet.answers.get(fit.terms[index]):
                cells[place] = Cell(
                    sheet.cells[area.row, area.column].value, method_page.far(area), "in_full"
                )
        return cells

    page.section(Message("workbook.six"), style="heading")
    titles = (name for _, name in columns)
    page.line(Message("tables.method"), *titles, Message("workbook.exported_digits"), "", "", style="header")
    as_exported, when_solved = (
        Cell(Message(k), style="aside") for k in ("workbook.exported", "workbook.when_solved")
    )
    page.line(
        Cell(referee_name(fit), style="answer"), *exported(fit.coefficients, "answer"), None, as_exported
    )
    for name, result in comparison.methods.items():
        digits = Cell(Message("tables.failed") if result.digits is None else result.digits, decimals=1)
        if name not in methods:
            page.line(method_name(name), Cell(result.reason, style="aside"))
        elif fit.estimator == "iterative":
            page.line(method_name(name), *exported(result.coefficients), digits, as_exported)
            page.line(Message("workbook.solver_sheet"), *live(*methods[name]), None, when_solved)
        else:
            state = when_solved if name == "solver" else Cell(Message("workbook.follows"), style="aside")
            page.line(method_name(name), *live(*methods[name]), digits, state)
