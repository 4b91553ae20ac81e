"""The table of options. A row gives a field of `Analysis` its argument, its words and its JSON."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ..problem.seasons import SEASONS
from .forms import Form, Lines, Named, One, Rows, Several, Switch


@dataclass(frozen=True)
class Option:
    field: str
    form: Form
    metavar: str | None = None
    help: str | None = None
    name: str | None = None  # where the option is not named as its field is

    @property
    def flag(self) -> str:
        return "--" + (self.name or self.field).replace("_", "-")


_SEPARATORS = {"tab": "\t", "\\t": "\t", "space": " "}

CELLS = (
    Option("x", Several(), "COL", "repeat for several x columns"),
    Option("against_order", Switch(), help="take 1, 2, 3… as x"),
    Option("category", Several(), "COL", "take this x's numbers as names; text always is"),
    Option("y", Several(), "COL", "repeat for a fit of each column"),
    Option("replicates", Switch(), help="fit the y columns as readings of one curve"),
    Option("by", One(), "COL", "a fit for each name in this column"),
    Option("exclude", Rows(), "ROW[-ROW]", "leave a row or a run of rows out; repeatable"),
    Option("include", Rows(), "ROW[-ROW]", "fit a row that was taken for a total or a note; repeatable"),
    Option("edits", Named("--edit B4=33.5"), "CELL=TEXT", "fit as if a cell held this; repeatable", "edit"),
    Option("where", Several(), "FORMULA", "fit only rows that meet this, such as [t]>=0.7; repeatable"),
    Option(
        "calculated",
        Named("--column T2=([time]/10)^2"),
        "NAME=FORMULA",
        "add a calculated column; repeatable",
        "column",
    ),
)
MODEL = (
    Option("model", One(), "M", "linear (the default), poly2 to poly10, exp, log, power, or a formula"),
    Option("intercept", Switch(), help="without one, the fit goes through the origin"),
    Option("intercept_at", One(), "VALUE", "set the intercept"),
    Option("weights", One(), "W", "a column, or 1/x, 1/x^2, 1/y or 1/y^2"),
    Option("sigma", One(), "COL", "each y's known standard deviation: gives χ², and errors not rescaled"),
    Option("fit_controls", Switch(), help="fit rows marked QC as standards"),
    Option("start", Named("--start b=0.5"), "NAME=VALUE", "a formula's starting value"),
    Option("bounds", Named("--bound b=0:10"), "NAME=LOW:HIGH", "either end may be empty", "bound"),
    Option("fixed", Named("--fix b=0.5"), "NAME=VALUE", "hold a parameter", "fix"),
    Option(
        "subtract", Named("--subtract year=2000"), "COL=AMOUNT", "give coefficients for x less this amount"
    ),
    Option("season", One(choices=SEASONS), help="add these effects, where x holds dates"),
    Option("share", Several(), "NAME", "one value for all series: a parameter, slope or intercept"),
    Option("solver_defaults", Switch(), help="emulate Solver under Excel's default settings"),
)
# Changing one of these needs no new fit.
QUESTIONS = (
    Option("predict", Lines(), "[NAME\\t]X[,X2...]", "y for this x; repeatable"),
    Option("ahead", One(int), "N", "y for the next N periods"),
    Option("series", One(), "NAME", "add the six methods and the diagnosis for this one of many series"),
    Option("inverse", Lines(), "[NAME\\t]Y", "x for this y; repeatable"),
    Option("locale", One(), "TAG", "how to take a typed value that can be read two ways, such as en-GB"),
    Option("readings", One(int), "N", "how many readings each y is the mean of"),
    Option("confidence", One(float), "LEVEL", "of intervals (default: 0.95)"),
    Option("new_weight", One(), "W", "a new point's weight or σ, when those are a column"),
    Option("statistics", Switch(), help="add the ToolPak's regression report"),
    Option("diagnose", Switch(), help="add each row's residual, leverage and Cook's distance"),
    Option("recovery", Switch(), help="add each standard's back-calculated x"),
    Option("derive", Named("--derive g=4*PI()^2/slope"), "NAME=FORMULA", "of the coefficients; repeatable"),
    Option("sample", One(), "COL", "the column that names unknowns; empty for none"),
    Option("dilution", One(), "COL", "factors that multiply each unknown's x"),
    Option("controls", Lines(), "X\\tY", "a QC sample's known x and its reading; repeatable", "qc"),
    Option("validate", Switch(), help="add LOD, LOQ, lack of fit, each level, and the weightings compared"),
    Option("tolerance", One(float), "PERCENT", "for recovery, RSD and the replicates' CV (default: 15)"),
    Option("types", Switch(), help="compare the trendline types"),
    Option("lead_time", One(float), "PERIODS", "add the safety stock for this lead time"),
    Option("service_level", One(float), "LEVEL", "of safety stock (default: 0.95)"),
    Option("explain", One(), "TEXT", "your Excel's label or coefficients: why do they differ?"),
)
FIGURE = (
    Option("log_x", Switch()),
    Option("log_y", Switch()),
    Option("error_bars", Switch(), help="the mean and SD wherever x repeats"),
    Option("residual_strip", Switch(), help="residuals beneath the chart"),
    Option("title", One(), "TEXT"),
    Option("x_title", One(), "TEXT"),
    Option("y_title", One(), "TEXT"),
)
READING = (
    Option("sheet", One(), "NAME"),
    Option("cells", One(), "D1:E40", "read these cells alone", "range"),
    Option("header_row", One(int), "ROW", "0 for no header"),
    Option("separator", One(spelled=_SEPARATORS), "CHARACTER", 'or "tab" or "space"'),
    Option("decimal", One(choices=[".", ","]), "MARK", '"." or ","'),
    Option("encoding", One(), "NAME", "such as utf-8, utf-16, cp932 or cp1252"),
    Option("date_order", One(choices=["mdy", "dmy", "ymd"])),
    Option("fill_down", Switch(), help="whether a blank x stands for the value above it"),
    Option("layout", One(choices=["columns", "rows"]), help="whether x and y run down or across"),
    Option("months", Switch(), help="whether 202504 and 2025.10 are months"),
    Option("missing", Several(), "TEXT", "a value that stands for a gap; repeatable"),
    Option("keep_totals", Switch(), help="fit rows that look like totals"),
)
GROUPS = {
    "cells (COL is the header's text, else a number from 1)": CELLS,
    "model": MODEL,
    "questions": QUESTIONS,
    "the figure, in the report and the workbook": FIGURE,
    "reading (each is told from the file unless given)": READING,
}
OPTIONS = {option.field: option for group in GROUPS.values() for option in group}


def words_for(choices: Mapping[str, Any]) -> list[str]:
    """The arguments that make these choices. A value of `...` gives the bare option."""
    words = []
    for name, option in OPTIONS.items():
        if (value := choices.get(name)) is not None:
            words += [option.flag] if value is ... else option.form.words(option.flag, value)
    return words
