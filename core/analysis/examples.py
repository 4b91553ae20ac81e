"""Small made-up tables, each of which shows one thing that sixfit does."""

from dataclasses import dataclass, field

from ..base.messages import Language, Message
from ..formula import PRESETS
from .choices import Analysis


@dataclass(frozen=True)
class Example:
    id: str
    rows: str  # cells parted by spaces, and rows by bars
    analysis: Analysis = field(default_factory=Analysis)

    @property
    def title(self) -> Message:
        return Message(f"examples.{self.id}")

    def table(self, language: Language) -> str:
        rows = ("\t".join(cell.strip("_") for cell in row.split()) for row in self.rows.split("|"))
        return "\n".join([Message(f"examples.{self.id}_header").text(language), *rows]) + "\n"


WORKBOOK = Example("workbook", "")  # see `example_workbook`
EXAMPLES = (
    Example("workers", "4 60 | 5 85 | 9 127"),
    Example(
        "timestamps",
        "1700000000 20.13 | 1700000007 20.41 | 1700000014 20.52 | 1700000021 20.94 | 1700000028 21.08 |"
        "1700000035 21.47 | 1700000042 21.55 | 1700000049 21.98 | 1700000056 22.11 | 1700000063 22.46",
    ),
    Example(
        "shipments",
        "2025-04 812 | 2025-05 851 | 2025-06 829 | 2025-07 884 | 2025-08 871 | 2025-09 918 | 2025-10 902 |"
        "2025-11 957 | 2025-12 949 | 2026-01 961 | 2026-02 1012 | 2026-03 1003 | 2026-04 _ | 2026-05 _",
    ),
    Example(
        "calibration",
        "STD1 1 0.0524 | STD2 2 0.1011 | STD3 5 0.2563 | STD4 10 0.4921 | STD5 20 1.013 | STD6 50 2.441 |"
        "STD7 100 5.108 | A _ 0.318 | A _ 0.326 | B _ 1.87 | C _ 6.02",
        Analysis(weights="1/x^2"),
    ),
    Example(
        "elisa",
        "A1 Blank 0 0.061 _ | A2 Blank 0 0.082 _ | B1 STD1 15.6 0.216 _ | B2 STD1 15.6 0.188 _ |"
        "C1 STD2 31.25 0.341 _ | C2 STD2 31.25 0.337 _ | D1 STD3 62.5 0.634 _ | D2 STD3 62.5 0.624 _ |"
        "E1 STD4 125 1.080 _ | E2 STD4 125 1.039 _ | F1 STD5 250 1.647 _ | F2 STD5 250 1.620 _ |"
        "G1 STD6 500 2.146 _ | G2 STD6 500 2.133 _ | H1 STD7 1000 2.489 _ | H2 STD7 1000 2.503 _ |"
        "A3 QC-low 50 0.531 _ | A4 QC-low 50 0.514 _ | B3 QC-high 400 1.981 _ | B4 QC-high 400 1.994 _ |"
        "C3 P01 _ 0.810 2 | C4 P01 _ 0.799 2 | D3 P02 _ 1.786 2 | D4 P02 _ 1.769 2 |"
        "E3 P03 _ 0.165 2 | E4 P03 _ 0.173 2 | F3 P04 _ 2.624 2 | F4 P04 _ 2.613 2 |"
        "G3 P05 _ 1.284 10 | G4 P05 _ 1.309 10",
        Analysis(model=PRESETS["four_parameter_logistic"], dilution="5", log_x=True),
    ),
    Example(
        "pendulum",
        "0.2 0.84 0.07 | 0.35 1.35 0.09 | 0.5 2.09 0.11 | 0.65 2.50 0.13 | 0.8 3.36 0.14 | 1.0 3.92 0.16 |"
        "1.2 4.94 0.18",
        Analysis(sigma="SD", derive=(("g", "4*PI()^2/slope"),)),
    ),
    Example(
        "years",
        "2014 31.5 | 2015 36.2 | 2016 44.8 | 2017 49.1 | 2018 52.7 | 2019 53.0 | 2020 55.4 | 2021 54.9 |"
        "2022 58.8 | 2023 64.1 | 2024 73.6 | 2025 86.0",
        Analysis(model="poly3"),
    ),
    Example(
        "saturation",
        "1 21.8 | 2 37.1 | 3 51.9 | 5 68.2 | 7 80.6 | 10 88.1 | 15 95.3 | 20 95.8 | 30 97.4",
        Analysis(model="a*(1-EXP(-b*x))"),
    ),
)
