"""Small made-up tables, each of which shows one thing that sixfit does."""

from dataclasses import dataclass, field

from ..base.messages import Language, Message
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
