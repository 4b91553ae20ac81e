"""The command's options."""

import argparse
import locale
import re
from collections.abc import Sequence

from ..base.messages import LANGUAGES


def parse_arguments(arguments: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="sixfit",
        description="Least squares six Excel ways, under an exact referee. Alone, it opens the dashboard.",
    )
    parser.add_argument("--port", type=_port, metavar="N", help="the dashboard's port (default: 8501)")
    parser.set_defaults(lang="ja" if (locale.getlocale()[0] or "").lower().startswith("ja") else "en")
    fit = parser.add_subparsers(dest="command").add_parser(
        "fit", help="fit a file and print the comparison", allow_abbrev=False
    )
    fit.add_argument(
        "file", metavar="FILE", help="CSV, TSV, text, XLSX, XLSM, XLS or ODS; - for standard input"
    )
    for add_group in (_columns, _model, _questions, _output, _reading):
        add_group(fit)
    return parser.parse_args(_with_negative_values_attached(arguments))


def _columns(fit: argparse.ArgumentParser) -> None:
    group = fit.add_argument_group("columns (COL is the header's text, else a number from 1)")
    add, add_x = group.add_argument, group.add_mutually_exclusive_group().add_argument
    add_x("--x", action="append", metavar="COL", help="repeat for several x columns")
    add_x("--against-order", action="store_true", help="take 1, 2, 3… as x")
    add("--y", metavar="COL")
    add("--exclude", action="append", type=int, default=[], metavar="ROW", help="leave a row out; repeatable")


def _model(fit: argparse.ArgumentParser) -> None:
    add = fit.add_argument_group("model").add_argument
    add(
        "--model",
        metavar="M",
        help="linear (the default), poly2 to poly10, exp, log, power, or a formula",
    )
    add("--no-intercept", action="store_true", help="fit through the origin")
    add("--intercept-at", metavar="VALUE", help="set the intercept")
    add("--weights", metavar="W", help="a column, or 1/x, 1/x^2, 1/y or 1/y^2")
    add("--start", action="append", default=[], metavar="NAME=VALUE", help="a formula's starting value")
    add("--bound", action="append", default=[], metavar="NAME=LOW:HIGH", help="either end may be empty")
    add("--fix", action="append", default=[], metavar="NAME=VALUE", help="hold a parameter")
    add("--solver-defaults", action="store_true", help="emulate Solver under Excel's default settings")


def _questions(fit: argparse.ArgumentParser) -> None:
    add = fit.add_argument_group("questions").add_argument
    add("--predict", action="append", default=[], metavar="X[,X2...]", help="y for this x; repeatable")
    add("--inverse", action="append", default=[], metavar="Y", help="x for this y; repeatable")
    add("--readings", type=int, default=1, metavar="N", help="how many readings each y is the mean of")
    add("--confidence", type=float, default=0.95, metavar="LEVEL", help="of intervals (default: 0.95)")
    add("--new-weight", type=float, metavar="W", help="a new point's weight, when weights are a column")
    add("--statistics", action="store_true", help="add the ToolPak's regression report")
    add("--diagnose", action="store_true", help="add each row's residual, leverage and Cook's distance")
    add("--recovery", action="store_true", help="add each standard's back-calculated x")
    add("--types", action="store_true", help="compare the trendline types")
    add("--lead-time", type=float, metavar="PERIODS", help="add the safety stock for this lead time")
    add("--service-level", type=float, default=0.95, metavar="LEVEL", help="of safety stock (default: 0.95)")
    add("--explain", metavar="TEXT", help="your Excel's label or coefficients: why do they differ?")


def _output(fit: argparse.ArgumentParser) -> None:
    add = fit.add_argument_group("output").add_argument
    add("--json", action="store_true", help="print JSON")
    add("--xlsx", metavar="OUT", help="write a live workbook")
    add("--html", metavar="OUT", help="write a report")
    add("--lang", choices=LANGUAGES, default=argparse.SUPPRESS, help="default: the system's")


def _reading(fit: argparse.ArgumentParser) -> None:
    add = fit.add_argument_group("reading (each is told from the file unless given)").add_argument
    add("--sheet", metavar="NAME")
    add("--header-row", type=int, metavar="ROW", help="0 for no header")
    add("--separator", type=_separator, metavar="CHARACTER", help='or "tab" or "space"')
    add("--decimal", choices=[".", ","], metavar="MARK", help='"." or ","')
    add("--encoding", metavar="NAME", help="such as utf-8, utf-16, cp932 or cp1252")
    add("--date-order", choices=["mdy", "dmy", "ymd"])
    add("--layout", choices=["columns", "rows"], help="whether x and y run down or across")
    add("--months", action=argparse.BooleanOptionalAction, help="whether 202504 and 2025.10 are months")
    add("--keep-totals", action="store_true", help="fit rows that look like totals")


def _separator(word: str) -> str:
    return {"tab": "\t", "\\t": "\t", "space": " "}.get(word, word)


def _port(word: str) -> int:
    if not (word.isdecimal() and 0 < int(word) < 65536):
        raise argparse.ArgumentTypeError("give a number from 1 to 65535")
    return int(word)


def _with_negative_values_attached(arguments: Sequence[str]) -> list[str]:
    """argparse would take the value in `--predict -1e-3` or `--model -a*x` for an option."""
    joined: list[str] = []
    for argument in arguments:
        if joined and re.fullmatch(r"--[a-z-]+", joined[-1]) and re.fullmatch(r"-(?!-|h$).+", argument):
            joined[-1] += f"={argument}"
        else:
            joined.append(argument)
    return joined
