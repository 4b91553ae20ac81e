"""Finding the regressions of a workbook, in each of the six ways."""

from ....reading.package import WORKBOOK, Package
from ..book.book import Book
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
            if named or _has_function(xml):
                found += in_formulas(book, sheet, every_formula=named)
            if shared_headings or (not texts and _has_headings(xml)):
                found += reports(book, sheet)
            found += solver_models(book, sheet)
        found += trendlines(book, sheet)
    regressions = [each for each in found if isinstance(each, Regression)]
    return regressions, [each for each in found if isinstance(each, Unchecked)]


def _has_function(xml: bytes) -> bool:
    """A search for one byte is many times quicker than for a word, and most long sheets have no bracket."""
    return b"(" in xml and any(word.encode() in xml for word in FUNCTION_WORDS)


def _has_headings(xml: bytes) -> bool:
    return any(all(_has_word(xml, word) for word in pair) for pair in HEADINGS)


def _has_word(xml: bytes, word: str) -> bool:
    """Some programs store what is not ASCII as character references."""
    spellings = {word.encode(), word.encode("ascii", "xmlcharrefreplace")}
    return any(spelling[:1] in xml and spelling in xml for spelling in spellings)
