"""A regression that a workbook holds, and its exact fit to the cells as Excel takes them."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

import numpy as np

from ...base.arrays import Floats, Mask
from ...base.errors import InputError
from ...base.messages import Message
from ...fitting.estimators import fit_problem
from ...fitting.fit import Fit, Numbers
from ...problem.data import Data, Variable
from ...problem.model import Model
from ...problem.posing import pose
from .book.blocks import UNSAVED, Block, Error, Unfollowed
from .book.book import Book
from .book.evaluation import evaluate
from .book.places import Area, Place
from .book.tree import Call, Node, rewritten, text_of

Kind = Literal["function", "trendline", "toolpak", "solver"]
_HEADER_REACH = 3
_BY_HAND = {"/": "COVAR/VAR", "MMULT": "MMULT/MINVERSE"}
# In place of refusals that tell the user what to change in sixfit.
_REASONS = {
    "too_few_rows": "audit.too_few",
    "x_not_positive": "audit.not_positive",
    "y_not_positive": "audit.not_positive",
}


@dataclass(frozen=True)
class Use:
    """Where a regression stands, and how it names its ranges there."""

    place: Place
    y: Node
    x: Node  # None for 1, 2, 3…
    formula: Node = None  # the cell's whole formula
    call: Call | None = None  # the part of it that is the regression

    def with_call(self, other: Node) -> Node:
        return rewritten(self.formula, lambda node: other if node is self.call else node)


@dataclass(frozen=True)
class Chart:
    has_x_values: bool  # a scatter chart or a date axis; the others count 1, 2, 3…
    dated: bool
    visible_only: bool
    blanks_as_zeros: bool
    shows_equation: bool
    formatted: bool  # its label has a number format of the user's
    label: str  # its text, if that was edited and so no longer follows the data


@dataclass(frozen=True, eq=False)
class Points:
    """One entry for each cell of y, with NaN where Excel passes over it."""

    x: tuple[Floats, ...]
    y: Floats
    counted: bool = False  # x is 1, 2, 3…

    @cached_property
    def used(self) -> Mask:
        return np.asarray(~np.isnan([*self.x, self.y]).any(axis=0))


@dataclass(frozen=True)
class Unchecked:
    place: Place
    reason: Message


@dataclass(eq=False)
class Regression:
    book: Book
    kind: Kind
    uses: list[Use]
    model: Model = field(default_factory=Model)
    pairwise: bool = False  # SLOPE's way with gaps, where LINEST allows none
    chart: Chart | None = None
    weights: Floats | None = None
    stored: dict[Place, float] = field(default_factory=dict)  # the cells that hold its coefficients, in order
    stale: bool = False  # a report that the data no longer give
    non_negative: bool = False  # Solver's option
    run: object = None  # the same for the copies of one formula whose ranges move

    @property
    def place(self) -> Place:
        return self.uses[0].place

    @property
    def functions(self) -> list[str]:
        names = (use.call.function for use in self.uses if use.call)
        return list(dict.fromkeys(_BY_HAND.get(name, name) for name in names))

    @property
    def title(self) -> Message:
        """Such as: the trendline at Data!K2."""
        function = next(iter(self.functions), None)
        return Message(f"audit.the_{self.kind}", function=function, cell=self.place.area.full_address)

    @cached_property
    def y(self) -> Block:
        return evaluate(self.book, self.uses[0].y, self.place)

    @cached_property
    def x(self) -> Block | None:
        return None if self.uses[0].x is None else evaluate(self.book, self.uses[0].x, self.place)

    @property
    def across(self) -> bool:
        """Whether the data run along a row."""
        return self.y.shape[0] == 1

    @cached_property
    def y_line(self) -> Area | None:
        """y's cells, if they are one column or one row."""
        return self.y.area if 1 in self.y.shape else None

    @cached_property
    def x_lines(self) -> Area | None:
        """x's cells, if they run the way that y's do."""
        area = self.x.area if self.x and self.y_line else None
        return area if area and len(area.span(self.across)) > 1 else None

    @cached_property
    def outcome(self) -> Points | Message:
        """The points, or why Excel has none."""
        try:
            return self._on_chart(self.chart) if self.chart else self._in_cells()
        except Unfollowed as unfollowed:
            return unfollowed.reason

    @property
    def points(self) -> Points | None:
        return self.outcome if isinstance(self.outcome, Points) else None

    @cached_property
    def _fitted(self) -> Fit | Message:
        if isinstance(points := self.outcome, Message):
            return points
        x = tuple(Variable(name, values) for name, values in zip(self.x_names, points.x, strict=True))
        weights = None if self.weights is None else Variable("w", self.weights)
        try:
            return fit_problem(pose(Data(x, Variable(self.y_name, points.y), weights), self.model))
        except InputError as error:
            return Message(_REASONS[error.message.code]) if error.message.code in _REASONS else error.message

    @property
    def fit(self) -> Fit | None:
        return self._fitted if isinstance(self._fitted, Fit) else None

    @property
    def coefficients(self) -> Numbers | None:
        return self.fit.coefficients if self.fit else None

    @property
    def failure(self) -> Message | None:
        return self._fitted if isinstance(self._fitted, Message) else None

    @cached_property
    def y_name(self) -> str:
        return self._name(self.y, 0) or "y"

    @cached_property
    def x_names(self) -> list[str]:
        count = len(self.points.x) if self.points else 1
        return [self._name(self.x, j) or ("x" if count == 1 else f"x{j + 1}") for j in range(count)]

    def address(self, variable: Literal["x", "y"]) -> str | None:
        """The range, or the part of the formula that gives the values."""
        block, node = (self.x, self.uses[0].x) if variable == "x" else (self.y, self.uses[0].y)
        if block and block.area:
            return block.area.full_address
        return None if node is None or isinstance(node, Block) else text_of(node, self.place)

    def described(self) -> dict[str, object]:
        """The part of its JSON that needs no fit."""
        return {
            "kind": self.kind,
            "sheet": self.place.sheet,
            "cell": self.place.address,
            "x": self.address("x"),
            "y": self.address("y"),
            "model": self.model.name,
        }

    def to_dict(self) -> dict[str, object]:
        fit = self.fit
        return self.described() | {"n": fit and fit.n, "coefficients": fit and list(fit.coefficients)}

    def on(self, y: Node, x: Node, use: Use | None = None) -> "Regression":
        """The same, on other ranges."""
        return replace(self, uses=[replace(use or self.uses[0], y=y, x=x)])

    def store(self, cells: list[Place]) -> None:
        """Takes these cells for its coefficients, if all hold numbers."""
        numbers = {cell: value for cell in cells if isinstance(value := self.book.value(cell), float)}
        self.stored = numbers if len(numbers) == len(cells) else {}

    def _name(self, block: Block | None, index: int) -> str | None:
        """The nearest text above the variable, or to its left."""
        if block is None or block.area is None:
            return None
        down, across = (0, 1) if self.across else (1, 0)
        first = block.area.first.moved(index * across, index * down)
        before = (self.book.value(first.moved(-n * down, -n * across)) for n in range(1, _HEADER_REACH + 1))
        return next((cell.strip() for cell in before if isinstance(cell, str) and cell.strip()), None)

    def _refuse_errors(self, allowed: tuple[str, ...] = ()) -> None:
        for block in filter(None, (self.y, self.x)):
            for error in block.others[block.holding(Error)] if np.isnan(block.numbers).any() else ():
                if error.code not in allowed:
                    key = "audit.unsaved" if error == UNSAVED else "audit.error_in_range"
                    raise Unfollowed(key, error=error.code)

    def _in_cells(self) -> Points:
        self._refuse_errors()
        y = self.y.numbers.ravel()
        if self.x is None:
            points = Points((np.arange(1.0, len(y) + 1),), y, counted=True)
        elif self.x.shape == self.y.shape or (self.pairwise and self.x.numbers.size == len(y)):
            points = Points((self.x.numbers.ravel(),), y)
        elif self.pairwise or 1 not in self.y.shape or self.x.shape[self.across] != len(y):
            raise Unfollowed("audit.sizes_differ")
        else:
            points = Points(tuple(self.x.numbers if self.across else self.x.numbers.T), y)
        if self.kind == "function" and not self.pairwise and not points.used.all():
            raise Unfollowed("audit.gap_in_range")
        return points

    def _on_chart(self, chart: Chart) -> Points:
        self._refuse_errors(allowed=("#N/A",))
        y = self.y.numbers.ravel().copy()
        y[self.y.holding(str).ravel()] = 0
        if chart.blanks_as_zeros:
            y[np.isnan(y) & ~self.y.written.ravel()] = 0
        shown = ~self.hidden
        y[~shown] = np.nan
        x = self.x
        if x is None or not chart.has_x_values or 1 not in x.shape or x.holding(str).any():
            return Points((np.cumsum(shown, dtype=np.float64),), y, counted=True)
        along = np.full(len(y), np.nan)
        along[: x.numbers.size] = x.numbers.ravel()[: len(y)]
        return Points((np.floor(along) if chart.dated else along,), y)

    @cached_property
    def hidden(self) -> Mask:
        """The cells of y that a chart leaves out."""
        if not (self.chart and self.chart.visible_only and self.y_line):
            return np.zeros(self.y.numbers.size, bool)
        sheet = self.book.sheet(self.y_line.sheet)
        lines = sheet.hidden_columns if self.across else sheet.hidden_rows
        return np.isin(self.y_line.span(self.across), lines)
