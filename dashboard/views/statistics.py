"""The Analysis ToolPak's regression report."""

from sixfit.answers.toolpak import residual_output, toolpak_remarks, toolpak_report
from sixfit.base.messages import Translator

from ..analysis import Analysis
from ..questions import ask_confidence
from ..widgets import MOST_ROWS_SHOWN, show_copy, show_notes, show_table


def show(analysis: Analysis, t: Translator) -> None:
    fit = analysis.fit
    tables = toolpak_report(fit, ask_confidence(t))
    for table in tables:
        show_table(table, t)
    show_notes(toolpak_remarks(fit), t)
    residuals = residual_output(fit, MOST_ROWS_SHOWN)
    show_table(residuals, t, fit.n)
    show_copy([*tables, residuals], "statistics", t, lambda: [*tables, residual_output(fit)])
