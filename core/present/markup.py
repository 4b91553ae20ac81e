"""Results as HTML, for the page and the report. The templates escape every piece of text."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Literal

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from ..base.display import rounded
from ..base.messages import Message, Translator
from ..base.notices import Notice
from ..base.tabular import Tabular, text_of
from ..fitting.equation import equation
from ..fitting.fit import Fit
from ..problem.account import summary
from ..problem.categories import column_names

Tone = Literal["good", "question", "warning", "error", "remark", "plain"]
_FOLDER = Path(__file__).with_name("templates")


@cache
def templates() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(_FOLDER),
        autoescape=True,
        auto_reload=False,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=StrictUndefined,
    )
    environment.globals.update(text_of=text_of, tone_of=lambda message: Notice.of(message, "remark").level)
    return environment


def part(macro: str, *arguments: object, template: str = "parts.html") -> Markup:
    return Markup(getattr(templates().get_template(template).module, macro)(*arguments))


def results_css() -> str:
    return (_FOLDER / "results.css").read_text(encoding="utf-8")


def notes_html(notes: Iterable[Message], t: Translator, tone: Tone | None = None) -> Markup:
    """Without a `tone`, a notice has that of its level, and any other message is a remark."""
    return part("notes", notes, t, tone)


def table_html(table: Tabular, t: Translator, tall: bool = False) -> Markup:
    return part("table", table, t, tall)


def headline_html(fit: Fit, t: Translator, account: Tabular | None = None) -> Markup:
    """The equation, R² and the rows used, which open to the `account` of the others."""
    problem = fit.problem
    names = t("command.columns", y=problem.y.name, x=column_names(problem.x))
    rule, column = problem.model.weight_rule, problem.weight_column
    if column and problem.model.sigma:
        ratio = fit.chi_square / fit.df if fit.chi_square is not None and fit.df else None
        figures = {
            "chi_square": rounded(fit.chi_square, 4),
            "ratio": rounded(ratio, 3),
            "p": rounded(fit.chi_square_p, 2),
        }
        names += f"   {t('lab.chi_square', column=column.name, **figures)}"
    elif weights := rule.replace("^2", "²") if rule else column and column.name:
        names += f"   {t('report.weights', weights=weights)}"
    return part("headline", equation(fit), rounded(fit.r_squared), summary(problem), account, names, t)
