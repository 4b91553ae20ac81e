"""One series' figures as formulas over its own rows. Each must be entered as an array formula."""

import math
from collections.abc import Mapping, Sequence
from functools import cached_property

from ...base.display import in_full
from ...fitting.fit import Fit
from ...formula import Call, Name, Node, Number, multiply, power, substitute, subtract, to_excel
from ...formula.tree import ONE
from ...methods import run_method
from ...methods.referee import judge
from ...problem.categories import by_column
from ...problem.model import WEIGHT, formula_tree, x_symbols
from ...sheets.formulas import combination, in_every_row, side_by_side, unknown
from .book import text_literal
from .live_fit import t_formula

_ENOUGH_DIGITS = 7


class SeriesFormulas:
    def __init__(self, fit: Fit, spans: Sequence[str], cells: Mapping[str, str], shared: bool) -> None:
        """`spans` are its part of each x column, of y and of any weights; `cells` hold its coefficients."""
        self.fit, self.problem, self.design = fit, fit.problem, fit.problem.design
        count = len(by_column(self.problem.x))
        self.ranges = self._point(spans[:count]) | dict(zip(("y", WEIGHT), spans[count:], strict=False))
        # Whether LINEST can give the coefficients. Otherwise they stay as exported.
        self.refits = self.design is not None and not shared and _linest_agrees(fit)
        self.cells = {
            unknown(p.index).name: f"LN({cells[p.name]})" if p.exponentiated else cells[p.name]
            for p in self.problem.parameters
            if p.index is not None
        }
        self.weight = self.problem.weight_tree or (ONE if self.problem.weights is None else Name(WEIGHT))
        self.shared = shared

    def estimate(self, term: str) -> tuple[str | None, str | None]:
        """A coefficient and its standard error."""
        parameter = next((each for each in self.problem.parameters if each.name == term), None)
        if not self.refits or parameter is None or parameter.index is None:
            return None, None
        column = len(self.problem.unknowns) - parameter.index
        value, error = (f"INDEX({self._linest()},{row},{column})" for row in (1, 2))
        if self.problem.model.sigma:  # LINEST rescales its errors by the residuals
            error += f"/{self.sigma}"
        return (f"EXP({value})", f"EXP({value})*{error}") if parameter.exponentiated else (value, error)

    @property
    def r_squared(self) -> str:
        if self.refits and self._plain:
            return f"INDEX({self._linest()},3,1)"
        response = self.design.response if self.design else Name("y")
        if self.problem.has_constant or self.design is None:
            weight = self._sum(in_every_row(self.weight))
            response = subtract(response, Name(f"({self._sum(multiply(self.weight, response))}/{weight})"))
        return f"1-{self._sse}/{self._squares(response, self.weight)}"

    @property
    def sigma(self) -> str | None:
        """With shared parameters it comes from all the series, and stays as exported."""
        if self.shared:
            return None
        return f"INDEX({self._linest()},3,2)" if self.refits else f"SQRT({self._sse}/{self._df})"

    def stock(self, service_level: float, lead_time: float) -> str:
        misses = self._squares(subtract(Name("y"), self._on_y_scale(self._mean)), ONE)
        return f"NORMSINV({in_full(service_level)})*SQRT({in_full(lead_time)}*{misses}/{self._df})"

    def prediction(
        self, x: Sequence[str], own: str, values: Sequence[float], confidence: float
    ) -> list[str | None]:
        """For the cell `own`, then its four bounds. `values` are all five as exported."""
        point = self._point(x)
        y = self._text(self._on_y_scale(self._mean), point)
        if not (self.refits and self._plain and self.problem.has_constant):
            same = f"ABS({own}-({in_full(values[0])}))<={abs(values[0]) * 1e-6:.0E}"
            return [y, *(f"IF({same},{in_full(v)},NA())" if math.isfinite(v) else None for v in values[1:])]
        # With each term measured from the point, the intercept is the forecast and has its standard error.
        error = f"INDEX({self._linest(point)},2,{len(self.problem.unknowns)})"
        t = t_formula(confidence, self._df)
        halves = f"{t}*{error}", f"{t}*SQRT({error}^2+{self.sigma}^2)"
        form = "{0}*EXP({1}{2})" if self.fit.curve.logarithmic else "{0}{1}{2}"
        return [y, *(form.format(own, sign, half) for half in halves for sign in "-+")]

    @cached_property
    def _mean(self) -> Node:
        unknowns = [unknown(j) for j in range(len(self.problem.unknowns))]
        if self.design is None:
            tree = formula_tree(self.problem.model, len(self.problem.x))
            return substitute(tree, dict(zip(self.problem.unknowns, unknowns, strict=True)))
        if any(self.fit.centres) and not self.refits:  # the coefficients as shown would cancel
            return self.fit.curve.mean
        return combination(unknowns, self.design.basis, self.design.offset)

    @property
    def _plain(self) -> bool:
        return self.weight == ONE and bool(self.design and self.design.terms)

    @property
    def _df(self) -> str:
        return f"(ROWS({self.ranges['y']})-{self.fit.regression.rank})"

    @property
    def _sse(self) -> str:
        return self._squares(
            subtract(self.design.observed if self.design else Name("y"), self._mean), self.weight
        )

    def _linest(self, origin: Mapping[str, str] | None = None) -> str:
        assert self.design is not None
        root = ONE if self.weight == ONE else Call("SQRT", (self.weight,))
        trees = [term.tree for term in self.design.terms] if self._plain else self.design.basis
        columns = [self._text(in_every_row(multiply(tree, root)), self.ranges) for tree in trees]
        if origin:
            columns = [
                f"{text}-({self._text(tree, origin)})" for text, tree in zip(columns, trees, strict=True)
            ]
        constant = "TRUE" if self._plain and self.problem.has_constant else "FALSE"
        response = self._text(multiply(self.design.response, root), self.ranges)
        return f"LINEST({response},{side_by_side(columns)},{constant},TRUE)"

    def _on_y_scale(self, mean: Node) -> Node:
        return Call("EXP", (mean,)) if self.fit.curve.logarithmic else mean

    def _squares(self, tree: Node, weight: Node) -> str:
        return self._sum(multiply(weight, power(tree, Number(2.0))))

    def _sum(self, tree: Node) -> str:
        return f"SUM({self._text(tree, self.ranges)})"

    def _text(self, tree: Node, places: Mapping[str, str]) -> str:
        return to_excel(tree, {**places, **self.cells}, self.fit.large_angles)

    def _point(self, columns: Sequence[str]) -> dict[str, str]:
        """Each x, from the cells or ranges of the user's columns."""
        x, symbols = self.problem.x, x_symbols(len(self.problem.x))
        return {
            symbols[place]: text
            if (level := x[place].level) is None
            else f"(EXACT({text},{text_literal(level)})*1)"
            for run, text in zip(by_column(x), columns, strict=True)
            for place in run
        }


def _linest_agrees(fit: Fit) -> bool:
    found = judge(fit, run_method("linest", fit.problem))
    sound = not found.by_fitted_values and not fit.redundant and None not in fit.coefficients
    return sound and (found.digits or 0) >= _ENOUGH_DIGITS
