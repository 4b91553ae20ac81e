"""The ToolPak's regression report with a formula behind each figure."""

from collections.abc import Sequence

from ...answers.toolpak import toolpak_report
from ...base.messages import Message
from ...base.tabular import Tabular
from ...fitting.fit import Fit
from ...sheets.cells import Area, Cell, Value
from .book import Page
from .live_fit import LiveFit

Formulas = Sequence[Sequence[str | None]]


def lay_out_statistics(page: Page, fit: Fit, live: LiveFit | None, confidence: float) -> None:
    """Without `live`, the figures as of the export."""
    summary, anova, coefficients = toolpak_report(fit, confidence)
    page.section(Message("toolpak.summary_output"), style="heading")
    page.line(summary.title, "", style="header")
    _rows(page, summary, _summary(live, Area(page.next_row, 1)) if live else None)
    page.section(anova.title, *_values(anova.header[1:]))
    _rows(page, anova, _anova(live, Area(page.next_row, 1)) if live else None)
    page.section(*_values(coefficients.header))
    _rows(page, coefficients, _coefficients(live, Area(page.next_row, 1), confidence) if live else None)


def _values(cells: Sequence[object]) -> list[Value]:
    return [
        float(cell) if isinstance(cell, int | float) else cell if isinstance(cell, Message | str) else None
        for cell in cells
    ]


def _rows(page: Page, table: Tabular, formulas: Formulas | None) -> None:
    for index, row in enumerate(table.rows):
        label, *values = _values(row)
        behind = [*(formulas[index] if formulas else ()), *[None] * len(values)]
        page.line(label, *(Cell(value, formula) for value, formula in zip(values, behind, strict=False)))


def _total_df(live: LiveFit) -> str:
    about_mean = live.problem.has_constant or live.fit.estimator == "iterative"
    return f"{live.sums.count}-1" if about_mean else live.sums.count


def _summary(live: LiveFit, top: Area) -> Formulas:
    sums = live.sums
    return [
        [f"SQRT({top.at(1)})"],
        [f"1-{sums.sse}/{sums.total}"],
        [f"1-{sums.sse}/{sums.df}*({_total_df(live)})/{sums.total}"],
        [sums.sigma],
        [sums.count],
    ]


def _anova(live: LiveFit, top: Area) -> Formulas:
    sums, at = live.sums, top.at
    f_test = (
        [f"{at(0, 2)}/{at(1, 2)}", f"FDIST({at(0, 3)},{at(0)},{at(1)})"]
        if live.fit.estimator == "exact"
        else []
    )
    return [
        [f"{at(2)}-{at(1)}", f"{at(2, 1)}-{at(1, 1)}", f"{at(0, 1)}/{at(0)}", *f_test],
        [sums.df, sums.sse, f"{at(1, 1)}/{at(1)}"],
        [_total_df(live), sums.total],
    ]


def _coefficients(live: LiveFit, top: Area, confidence: float) -> Formulas:
    sums, rows = live.sums, []
    indices = [parameter.index for parameter in live.problem.parameters if parameter.index is not None]
    for row, index in enumerate(indices):
        value, error, t = (top.at(row, column) for column in range(3))
        formulas = [live.coefficients[index]]
        if live.fit.regression.variances[index] is not None:
            formulas += [f"{sums.scale}*SQRT({live.unit_variances[index]})", f"{value}/{error}"]
            formulas.append(
                f"2*NORMSDIST(-ABS({t}))" if live.problem.model.sigma else f"TDIST(ABS({t}),{sums.df},2)"
            )
            quantiles = (live.quantile(level) for level in dict.fromkeys((0.95, confidence)))
            formulas += [f"{value}{sign}{quantile}*{error}" for quantile in quantiles for sign in "-+"]
        rows.append(formulas)
    return rows
