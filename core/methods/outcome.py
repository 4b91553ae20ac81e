"""What a method gives back."""

from dataclasses import dataclass
from typing import Literal

from ..base.messages import Message
from ..excel.labels import Label
from .quasi_newton import Run


@dataclass(frozen=True)
class Estimate:
    values: tuple[float, ...]  # in the order of `Problem.unknowns`
    dropped: tuple[int, ...] = ()  # the unknowns set to 0 as redundant
    label: Label | None = None  # the trendline's
    run: Run | None = None  # Solver's


@dataclass(frozen=True)
class Declined:
    reason: Message
    status: Literal["not_applicable", "failed"] = "not_applicable"


Outcome = Estimate | Declined
