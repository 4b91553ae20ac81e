"""The fit again in formulas, for the Summary's predictions and statistics.

The exact solution supplies centred columns G and a matrix R for which Z = G·R is orthonormal on the
exported data. The normal equations of Z then lose no digits, and stay well conditioned while the data
stay anywhere near. For a nonlinear formula, G is its gradient at the parameters on the Solver sheet.
With parameters shared among series, the coefficients and their errors stay as exported.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ...answers.axes import least_positive
from ...base.arrays import Floats, blocks
from ...base.messages import Message
from ...fitting.copying import LONGEST_FORMULA
from ...fitting.fit import Fit
from ...formula import Name, Node, derivative, multiply, names, subtract, to_excel
from ...formula.tree import ONE
from ...problem.model import WEIGHT
from ...problem.posing import Problem
from ...sheets.cells import Area, Cell
from ...sheets.formulas import combination, in_every_row, side_by_side, unknown
from ...sheets.solver import model_tree
from .book import Page
from .data_sheet import kind_of

_EVEN_STEPS = 60
_STEPS_A_DECADE, _MOST_DECADES = 6, 14
_BELOW_LEAST = 1e-3  # a blank may read this share of the lowest standard
_AROUND_TREES = 1000  # characters that a formula may have besides
_PERFECT = "1E-27"  # of y's squares: what rounding alone leaves in the residuals


@dataclass(frozen=True)
class Sums:
    """Addresses on the working sheet."""

    count: str
    df: str
    sse: str
    total: str
    sigma: str
    scale: str  # what errors are multiples of: that σ, or 1 where each row's own is known
    half_width: str  # t × σ


class LiveFit:
    def __init__(self, fit: Fit, working: Page, ranges: Mapping[str, str]) -> None:
        """`ranges` hold its data, by their names in trees."""
        self.fit, self.problem, self.working, self.ranges = fit, fit.problem, working, ranges
        self.x, self.y = next(iter(ranges.values())), ranges["y"]
        self.cells: dict[str, str] = {}  # what the unknowns in `mean` and `gradient` stand for
        design, curve = self.problem.design, fit.curve
        if design is None:
            self.mean = model_tree(self.problem)
            self.gradient = [derivative(self.mean, unknown(j).name) for j in range(len(curve.gradient))]
        elif fit.shared:
            self.gradient, self.mean = list(curve.gradient), curve.mean
        else:
            self.gradient = list(curve.gradient)
            self.mean = combination([*map(unknown, range(len(self.gradient)))], self.gradient, design.offset)
        self.curve: Area | None = None  # x, the mean and y at `grid`
        self._steps = _steps_across(self.problem)

    @property
    def grid(self) -> Floats:
        low, high = self.problem.x[0].extent
        return np.asarray(low + (high - low) * self._steps / _EVEN_STEPS)

    def at(self, tree: Node, point: Mapping[str, str]) -> str:
        return to_excel(tree, {**point, **self.cells}, self.fit.large_angles)

    def variance_at(self, point: Mapping[str, str]) -> str:
        return self.variance_of(side_by_side([self.at(tree, point) for tree in self.gradient]))

    def variance_of(self, gradient: str) -> str:
        """An array formula, in units of σ²."""
        z = f"MMULT({gradient},{self.covariance_factor})"
        return f"SUM(MMULT({z},{self.inverse})*{z})"

    def lay_out(self, solver_cells: Sequence[str], confidence: float) -> None:
        fit, factor = self.fit, self.fit.curve.covariance_factor
        self.covariance_factor = self._matrix("R", factor)
        if fit.estimator == "iterative":
            self.cells = {unknown(j).name: cell for j, cell in enumerate(solver_cells)}
        G = side_by_side([self._over_data(in_every_row(tree)) for tree in self.gradient])
        Z = f"MMULT({G},{self.covariance_factor})"
        transposed = f"TRANSPOSE({Z}{self._times_weight})"
        identity = np.eye(factor.shape[1])
        inverse = None
        if not fit.shared:  # or it would take the other series' rows too
            square = self._matrix("ZᵀWZ", identity, f"MMULT({transposed},{Z})")
            inverse = f"MINVERSE({square})"
        self.inverse = self._matrix("(ZᵀWZ)⁻¹", identity, inverse)
        self.coefficients = list(solver_cells)
        if fit.estimator == "iterative":
            directions = self.covariance_factor
        elif fit.shared:
            directions = self._matrix(Message("workbook.to_coefficients"), fit.covariance_factor)
        else:
            directions = self._solve(transposed)
        self.directions = directions
        rows = (f"INDEX({directions},{j + 1},0)" for j in range(len(self.problem.unknowns)))
        self.unit_variances = [f"SUMPRODUCT(MMULT({row},{self.inverse}),{row})" for row in rows]
        self.sums = self._sums(confidence)
        if len(self.problem.x) == 1:
            self.curve = self._curve()

    def _solve(self, transposed: str) -> str:
        fit, problem, design = self.fit, self.problem, self.problem.design
        assert design is not None
        weighted = problem.response * (1.0 if problem.weights is None else problem.weights)
        parts = (
            weighted[rows] @ fit.curve.loadings([x[rows] for x in problem.x_values]) for rows in blocks(fit.n)
        )
        on_z = np.sum(list(parts), axis=0)[:, None]
        formula = f"MMULT({self.inverse},MMULT({transposed},{self._over_data(design.response)}))"
        solved = self._matrix(Message("workbook.on_columns", columns="Z"), on_z, formula)
        title = Message("workbook.on_columns", columns="G")
        centred = self._column(
            title, fit.curve.covariance_factor @ on_z, f"MMULT({self.covariance_factor},{solved})"
        )
        self.cells = {unknown(j).name: cell for j, cell in enumerate(centred)}
        directions = self._matrix(Message("workbook.to_coefficients"), fit.covariance_factor)
        values = np.array(fit.exact.coefficients, float)[:, None]
        self.coefficients = self._column(
            Message("toolpak.coefficients"), values, f"MMULT({directions},{solved})"
        )
        return directions

    def _sums(self, confidence: float) -> Sums:
        fit, problem, design, page = self.fit, self.problem, self.problem.design, self.working
        observed, response = (design.observed, design.response) if design else (Name("y"), Name("y"))
        regression = fit.regression

        def squares(tree: Node) -> str:
            return f"SUM(({self._over_data(tree)})^2{self._times_weight})"

        page.section(Message("workbook.sums"), "")
        count = page.formula(Message("toolpak.observations"), f"ROWS({self.y})", float(fit.n))
        formula = "" if fit.shared else f"{count}-{regression.rank}"
        df = self._df = page.formula(Message("toolpak.df"), formula, float(fit.df))
        if problem.has_constant or design is None:
            weight = f"SUM({self.weights})"
            formula = f"SUM({self._over_data(multiply(self._weight, response))})/{weight}"
            mean = float(np.average(problem.response, weights=problem.weights))
            response = subtract(
                response, Name(page.formula(Message("workbook.mean_response"), formula, mean, True))
            )
        total = page.formula(Message("toolpak.total"), squares(response), float(regression.total), True)
        raw = page.formula(
            Message("sheets.sum_of_squares"),
            squares(subtract(observed, self.mean)),
            float(regression.sse),
            True,
        )
        formula = f"IF({raw}+0>{_PERFECT}*{squares(observed)},{raw},0)"
        sse = page.formula(Message("toolpak.residual"), formula, _defined(fit.sse), True)
        sigma = page.formula("σ", "" if fit.shared else f"SQRT({sse}/{df})", _defined(fit.residual_sd))
        scale = "1" if problem.model.sigma else sigma
        value = fit.critical_value(confidence) * _defined(fit.scale)
        half_width = page.formula("t × σ", f"{self.quantile(confidence)}*{scale}", value)
        return Sums(count, df, sse, total, sigma, scale, half_width)

    def quantile(self, confidence: float) -> str:
        if self.problem.model.sigma:
            return f"NORMSINV({(1 + confidence) / 2:.15G})"
        return t_formula(confidence, self._df)

    def _curve(self) -> Area:
        page, x, curve = self.working, self.problem.x[0], self.fit.curve
        page.section(Message("workbook.fitted_curve"), "x", "ln y" if curve.logarithmic else "y", "y")
        points, last = self.grid, len(self._steps) - 1
        area = Area(page.next_row, 1, len(points), 3)
        low, high = area.at(0).absolute, area.at(last).absolute
        ends = {0: f"MIN({self.x})", last: f"MAX({self.x})"}
        rows = zip(
            points.tolist(), curve.mean_at([points]).tolist(), curve.at([points]).tolist(), strict=True
        )
        for index, (point, mean, y) in enumerate(rows):
            here = area.at(index)
            page.line(
                None,
                Cell(
                    point,
                    ends.get(index, f"{low}+({high}-{low})*{self._steps[index]:G}/{_EVEN_STEPS}"),
                    kind=kind_of(x),
                ),
                Cell(mean, self.at(self.mean, {"x": str(here)})),
                Cell(y, self.on_y_scale(str(here.at(0, 1)))),
            )
        return area

    def on_y_scale(self, mean: str) -> str:
        return f"EXP({mean})" if self.fit.curve.logarithmic else mean

    @property
    def weights(self) -> str:
        """Of all the rows."""
        return self._over_data(in_every_row(self._weight))

    @property
    def observed(self) -> str:
        """Of all the rows, on the scale that was fitted."""
        return self._over_data(self.problem.design.observed if self.problem.design else Name("y"))

    @property
    def _weight(self) -> Node:
        return self.problem.weight_tree or (ONE if self.problem.weight_column is None else Name(WEIGHT))

    @property
    def _times_weight(self) -> str:
        return "" if self._weight == ONE else f"*({self._over_data(self._weight)})"

    def _over_data(self, tree: Node) -> str:
        return self.at(tree, self.ranges)

    def _block(self, title: Message | str, values: Floats, formula: str | None) -> Area:
        self.working.section(title, *[""] * values.shape[1])
        return self.working.block([None] * len(values), values.tolist(), formula)

    def _matrix(self, title: Message | str, values: Floats, formula: str | None = None) -> str:
        return self.working.far(self._block(title, values, formula))

    def _column(self, title: Message, values: Floats, formula: str) -> list[str]:
        area = self._block(title, values, formula)
        return [self.working.far(area.at(row)) for row in range(area.height)]


def live_fit(
    fit: Fit, working: Page, ranges: Mapping[str, str], cells: Sequence[str], confidence: float
) -> LiveFit | None:
    """None where nothing can be estimated, or the formulas would be too long for Excel.

    `cells` hold the unknowns, for a fit that Excel cannot make by itself.
    """
    live = LiveFit(fit, working, ranges)
    # The trees that share one formula.
    groups = [2 * live.gradient, [live.mean]]
    if len(fit.problem.x) == 1:
        groups[1].append(derivative(live.mean, "x"))
        groups += [[derivative(tree, "x")] for tree in live.gradient]
    widest = max([working.far(Area(9999, 26)), *cells], key=len)
    texts = (
        ",".join(to_excel(t, dict.fromkeys(names(t), widest), fit.large_angles) for t in trees)
        for trees in groups
    )
    if not fit.curve.covariance_factor.size or max(map(len, texts)) + _AROUND_TREES > LONGEST_FORMULA:
        return None
    live.lay_out(cells, confidence)
    return live


def _steps_across(problem: Problem) -> Floats:
    """Even steps, but shorter ones towards the low end where a curve may do all its bending in the first."""
    even, x = np.arange(_EVEN_STEPS + 1.0), problem.x[0]
    if problem.model.family != "formula" or not (least := least_positive(x)):
        return even
    low, high = x.extent
    shortest = _EVEN_STEPS * least * (1 / _STEPS_A_DECADE if low else _BELOW_LEAST) / (high - low or 1)
    count = min(math.ceil(_STEPS_A_DECADE * math.log10(3 / shortest)), _STEPS_A_DECADE * _MOST_DECADES)
    short = [float(f"{3 * 10 ** (-step / _STEPS_A_DECADE):.2g}") for step in range(count, 0, -1)]
    return np.r_[0, short, even[3:]] if shortest < 1 else even


def t_formula(confidence: float, df: str) -> str:
    return f"TINV({1 - confidence:.15G},{df})"


def _defined(value: float | None) -> float:
    return math.nan if value is None else value
