"""A fit's measures row by row, with what they show."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, cast

import numpy as np

from ...base.arrays import Floats, Integers, finite
from ...base.messages import Language, Message
from ...base.tabular import Cell, Tabular
from ...fitting.fit import Fit
from .findings import findings_of, readable
from .influence import (
    cooks_distances,
    leverages,
    scaled_residuals,
    standardised,
    studentised,
    variance_inflation,
)
from .patterns import FEWEST_DF

_MEASURES = ("fitted", "residual", "studentised", "leverage", "cooks_distance")


@dataclass(frozen=True, eq=False)
class Diagnosis:
    """Arrays have an entry for each used row, on the scale that was fitted; NaN where undefined."""

    findings: tuple[Message, ...]
    checked: bool  # False when the residuals are too few or too small to show anything
    vif: tuple[tuple[str, float], ...]  # for each of several x columns; infinite for a redundant one
    fit: Fit = field(repr=False)
    leverage: Floats = field(repr=False)
    standardised: Floats = field(repr=False)  # internally studentised

    @property
    def rows(self) -> Integers:
        return self.fit.problem.rows

    @property
    def fitted(self) -> Floats:
        return self.fit.fitted

    @property
    def residual(self) -> Floats:
        return self.fit.residuals

    @cached_property
    def studentised(self) -> Floats:
        """Externally: σ comes from the other rows. Infinite when those fit perfectly."""
        return studentised(self.standardised, self.fit.df)

    @cached_property
    def cooks_distance(self) -> Floats:
        return cooks_distances(self.standardised, self.leverage, self.fit.regression.rank)

    @property
    def named_rows(self) -> list[int]:
        """The rows that the findings name, the worst first."""
        return [row for found in self.findings for row in cast("list[int]", found.values.get("rows", []))]

    @property
    def summary(self) -> tuple[Message, ...]:
        """The findings, or else why there are none."""
        fit = self.fit
        if self.findings:
            return self.findings
        if fit.df < FEWEST_DF:
            return (Message("diagnostics.too_few", needed=fit.regression.rank + FEWEST_DF),)
        if not fit.converged:
            return (Message("diagnostics.unconverged"),)
        return (Message("diagnostics.nothing" if self.checked else "diagnostics.perfect"),)

    def table(self, at_most: int | None = None) -> Tabular:
        """Every row in the file's order, or only the most influential, the strongest first."""
        indices, title = np.arange(self.fit.n), Message("diagnostics.rows")
        if at_most is not None and at_most < self.fit.n:
            # A row without a distance has leverage 1, and so the most influence of all.
            weakness = -np.nan_to_num(self.cooks_distance, nan=np.inf)
            indices = np.sort(np.argpartition(weakness, at_most)[:at_most])
            indices = indices[np.argsort(weakness[indices], kind="stable")]
            title = Message("diagnostics.strongest_rows", count=at_most, total=self.fit.n)
        header = [Message("tables.row"), *map(self.name_of, _MEASURES)]
        columns = [getattr(self, name)[indices].tolist() for name in ("rows", *_MEASURES)]
        return Tabular(header, list(zip(*columns, strict=True)), title)

    def vif_table(self) -> Tabular:
        rows: list[tuple[Cell, Cell]] = [
            (name, round(factor, 2) if math.isfinite(factor) else Message("diagnostics.redundant"))
            for name, factor in self.vif
        ]
        return Tabular((Message("diagnostics.x_column"), "VIF"), rows, Message("diagnostics.inflation"))

    def name_of(self, measure: str) -> Message:
        name = Message(f"diagnostics.{measure}")
        on_logarithms = self.fit.curve.logarithmic and measure in ("fitted", "residual")
        return Message("diagnostics.of_logarithms", name=name) if on_logarithms else name

    def to_dict(self, language: Language = "en") -> dict[str, Any]:
        """Strict JSON: None for what is undefined or infinite."""
        return {
            "findings": [found.to_dict(language) for found in self.findings],
            "vif": [{"x": name, "vif": finite(factor)} for name, factor in self.vif],
            "rows": self.rows.tolist(),
        } | {name: list(map(finite, getattr(self, name).tolist())) for name in _MEASURES}


def diagnose(fit: Fit) -> Diagnosis:
    """Residuals, leverages and influence, and plain sentences on whatever is wrong with them."""
    scaled, leverage, inflation = scaled_residuals(fit), leverages(fit), variance_inflation(fit)
    checked = readable(fit, scaled, leverage)
    standard = standardised(scaled, leverage)
    vif = tuple((fit.problem.unknowns[j], factor) for j, factor in inflation.items())
    findings = findings_of(fit, leverage, standard, inflation) if checked else ()
    return Diagnosis(findings, checked, vif, fit, leverage, standard)
