"""The made-up files of examples/ that the page offers, each with the analysis that it is there to show."""

from dataclasses import dataclass, field
from importlib.resources import files

from ..base.messages import Language, Message
from ..formula import PRESETS
from .choices import Analysis

_FOLDER = "sixfit.examples"
_WORKBOOKS = {"en": "mistakes.xlsx", "ja": "mistakes.ja.xlsx"}


@dataclass(frozen=True)
class Example:
    id: str
    analysis: Analysis = field(default_factory=Analysis)  # with the file's own, English, column names

    @property
    def title(self) -> Message:
        return Message(f"examples.{self.id}")

    def table(self, language: Language) -> str:
        """As a paste would give it, under a header in this language."""
        _, *rows = (files(_FOLDER) / f"{self.id}.csv").read_text("utf-8").splitlines()
        return "\n".join([",".join(self._header(language)), *rows]).replace(",", "\t") + "\n"

    def analysis_in(self, language: Language) -> Analysis:
        if not self.analysis.chosen():  # the workbook has no one header
            return self.analysis
        names = zip(self._header("en"), self._header(language), strict=True)
        return self.analysis.with_columns_renamed(dict(names))

    def _header(self, language: Language) -> list[str]:
        return Message(f"examples.{self.id}_header").text(language).split("\t")


def example_workbook(language: Language) -> tuple[bytes, str]:
    """A workbook with a few of the mistakes that real ones have, and its name."""
    name = _WORKBOOKS[language]
    return (files(_FOLDER) / name).read_bytes(), name


WORKBOOK = Example("workbook")
EXAMPLES = (
    Example("workers"),
    Example("timestamps"),
    Example("shipments"),
    Example("sales", Analysis(by="product", season="month", ahead=3)),
    Example("calibration", Analysis(weights="1/x^2")),
    Example("elisa", Analysis(model=PRESETS["four_parameter_logistic"], dilution="dilution", log_x=True)),
    Example("pendulum", Analysis(sigma="SD", derive=(("g", "4*PI()^2/slope"),))),
    Example("years", Analysis(model="poly3")),
    Example("saturation", Analysis(model="a*(1-EXP(-b*x))")),
)
