"""Finding the regressions of a workbook, in each of the six ways."""

import re

from ..book.book import Book
from ..book.package import WORKBOOK, Package
from ..regression import Regression, Unchecked
from .charts import trendlines
from .functions import FUNCTION_WORDS, in_formulas
from .solver import solver_models
from .toolpak import HEADINGS, reports


def find_all(package: Package) -> tuple[list[Regression], list[Unchecked]]:
    """Only the parts that have a telltale word are parsed, so a workbook without any costs little."""
    book = Book(package)
    named = _has_function(package.read(WORKBOOK))
    texts = b"".join(package.read(path) for path in package.linked(WORKBOOK, "sharedStrings"))
    shared_headings = _has_headings(texts)
    found: list[Regression | Unchecked] = []
    for sheet, path in book.paths.items():
        if sheet in book.worksheets:
            xml = package.read(path)
            if b"f>" in xml:
                book.with_formulas.append(sheet)
                if named or _has_function(xml):
                    found += in_formulas(book, sheet, every_formula=named)
            if shared_headings or (not texts and _has_headings(xml)):
                found += reports(book, sheet)
            found += solver_models(book, sheet)
        found += trendlines(book, sheet)
    regressions = [each for each in found if isinstance(each, Regression)]
    return regressions, [each for each in found if isinstance(each, Unchecked)]


def _has_function(xml: bytes) -> bool:
    return any(word.encode() in xml for word in FUNCTION_WORDS)


def _has_headings(xml: bytes) -> bool:
    return any(all(_spelled(word).search(xml) for word in pair) for pair in HEADINGS)


def _spelled(word: str) -> re.Pattern[bytes]:
    """Some programs store what is not ASCII as character references."""
    return re.compile(b">(?:%b|%b)" % (word.encode(), word.encode("ascii", "xmlcharrefreplace")))
