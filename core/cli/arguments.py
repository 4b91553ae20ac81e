"""The command's options."""

import argparse
import locale
import re
from collections.abc import Callable, Sequence
from typing import Any

from ..analysis.options import GROUPS, OPTIONS
from ..base.messages import LANGUAGES


def parse_arguments(arguments: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="sixfit",
        description="Least squares six Excel ways, under an exact referee. Alone, it opens the dashboard.",
    )
    parser.add_argument("--port", type=_port, metavar="N", help="the dashboard's port (default: 8501)")
    parser.set_defaults(lang="ja" if (locale.getlocale()[0] or "").lower().startswith("ja") else "en")
    commands = parser.add_subparsers(dest="command")
    fit = commands.add_parser("fit", help="fit a file and print the comparison", allow_abbrev=False)
    fit.add_argument(
        "file", metavar="FILE", help="CSV, TSV, text, XLSX, XLSM, XLS or ODS; - for standard input"
    )
    for title, options in GROUPS.items():
        group = fit.add_argument_group(title)
        for option in options:
            described = {"help": option.help} | ({"metavar": option.metavar} if option.metavar else {})
            keywords: dict[str, Any] = described | option.form.argument()
            group.add_argument(option.flag, dest=option.field, default=argparse.SUPPRESS, **keywords)
    _files(fit)
    check = commands.add_parser(
        "check",
        help="find the regressions in a workbook, and say which are wrong",
        epilog="Exits with 1 if a finding is a mistake, and with 2 if the workbook cannot be read.",
        allow_abbrev=False,
    )
    check.add_argument("file", metavar="BOOK", help="XLSX or XLSM; - for standard input")
    _output(check.add_argument)
    return parser.parse_args(_with_negative_values_attached(arguments))


def choices_in(arguments: argparse.Namespace) -> dict[str, Any]:
    """The fields of the analysis that the arguments set."""
    given = vars(arguments).items()
    return {name: OPTIONS[name].form.from_command(parsed) for name, parsed in given if name in OPTIONS}


def _files(fit: argparse.ArgumentParser) -> None:
    group = fit.add_argument_group("saved analyses and output")
    add, add_start = group.add_argument, group.add_mutually_exclusive_group().add_argument
    add_start(
        "--analysis",
        metavar="FILE.json",
        help="run a saved analysis; each other option overrules its own setting",
    )
    add_start("--afresh", action="store_true", help="ignore the analysis that an exported workbook carries")
    add("--save", metavar="OUT.json", help="write the analysis, without the data")
    add("--xlsx", metavar="OUT", help="write a live workbook")
    _output(add)


def _output(add: Callable[..., object]) -> None:
    add("--json", action="store_true", help="print JSON")
    add("--html", metavar="OUT", help="write a report")
    add("--lang", choices=LANGUAGES, default=argparse.SUPPRESS, help="default: the system's")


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
