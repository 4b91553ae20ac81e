"""A method's sheet: helper columns with a formula in each row, a block of working, and the steps."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ..base.arrays import Floats, Integers
from ..base.display import column_letter, in_full
from ..base.messages import Message
from ..fitting.copying import indicator_formula
from ..fitting.equation import term_columns
from ..fitting.fit import Fit
from ..formula import Name, Node, names, substitute, to_excel
from ..problem.categories import by_column
from ..problem.model import WEIGHT, Design, x_symbols
from ..problem.posing import on_rows
from .cells import Area, Cell, Error, Grid, Value, checked
from .formulas import as_factor, in_every_row, side_by_side
from .source import Source, columns_of

_HELPER_STEPS = 5
_NEAR_OVERFLOW = 300
_LARGEST_EXPONENT = 708


@dataclass(frozen=True)
class Helper:
    title: Message | str
    tree: Node  # over the data's columns, earlier helpers and the sheet's `inputs`
    needed: bool = True  # False for one that only illustrates, and has no step


class Step(NamedTuple):
    message: Message
    formula: str | None = None  # what to type: a formula with its "=", or a number


class Sheet(Grid):
    """Recipes declare their helper columns first, since the working starts to the right of those.

    Where the data are on another sheet and can grow, the working does not read the helper columns: it
    has their formulas written out over whole ranges, which no number of added rows outruns.
    """

    def __init__(self, fit: Fit, source: Source) -> None:
        super().__init__(source.top, source.left + source.beside)
        self.fit, self.problem, self.source = fit, fit.problem, source
        self.helpers: dict[str, Helper] = {}
        self.inputs: dict[str, tuple[Area, float]] = {}  # cells that helper columns refer to
        self.answers: dict[str, Area] = {}  # by the names in `Fit.terms`
        self.solver: dict[str, Area | float] = {}  # Solver's model, as its hidden names hold it
        self.warning: Message | None = None  # why the answer is not to be used
        self.remarks: list[Message] = []
        self._steps: list[Step] = []
        self._last_steps: list[Step] = []
        self._written_out: set[str] = set()

    @property
    def design(self) -> Design:
        assert self.problem.design is not None, "only Solver applies to a formula that is not linear"
        return self.problem.design

    def column(self, tree: Node, title: Message | str | None = None) -> Name:
        """The column that holds a tree's values: one of the data's, or a new helper."""
        return tree if isinstance(tree, Name) else self._helper(tree, title)

    def illustration(self, tree: Node, title: Message) -> Name:
        column = self._helper(tree, title)
        self.helpers[column.name] = Helper(title, tree, needed=False)
        return column

    def line_columns(self) -> tuple[Name, Name]:
        """x and y of a model with one slope. Those that are transformed first go by X and Y."""
        trees = {"X": self.design.terms[0].tree, "Y": self.design.response}
        x, y = (self.column(tree, f"{letter} = {to_excel(tree)}") for letter, tree in trees.items())
        return x, y

    def moved_x(self) -> Name:
        """The one x, less any amount that the model takes off it."""
        if not self.problem.subtracted:
            return Name("x")
        tree = self.design.terms[0].tree
        made = (Name(name) for name, helper in self.helpers.items() if helper.tree == tree)
        return next(made, None) or self.column(tree, f"X = {to_excel(tree)}")

    def factor_of(self, column: Name) -> str:
        return as_factor(self.range_of(column))

    def weights(self) -> Name | None:
        if self.problem.weight_tree is not None:
            return self.column(self.problem.weight_tree, f"w = {self.problem.weight_formula}")
        return None if self.problem.weight_column is None else Name(WEIGHT)

    def range_of(self, column: Name) -> str:
        if column.name not in self.helpers:
            return self.source.ranges[column.name]
        return str(self.helper_area(column.name)) if self.source.beside else self.over_ranges(column)

    def over_ranges(self, tree: Node) -> str:
        """A tree worked out for all rows at once. A cell that uses it becomes an array formula."""
        if self.source.beside:
            ranges = {name: str(self.helper_area(name)) for name in self.helpers}
        else:
            ranges, tree = {}, self._expanded(tree)
        text = to_excel(tree, {**self.source.ranges, **ranges, **self._input_cells}, self.fit.large_angles)
        self._written_out.add(text)
        return text

    def matrix_of(self, trees: Sequence[Node]) -> str:
        """The trees' columns side by side, as LINEST and MMULT need them."""
        symbols = tuple(map(Name, x_symbols(len(self.problem.x))))
        if len(trees) == 1 and names(trees[0]):
            return self.range_of(self.column(trees[0]))
        if tuple(trees) == symbols and self.source.all_x:
            return self.source.all_x
        columns = [self._helper(tree, None) for tree in trees]
        if self.source.beside:
            return str(replace(self.helper_area(columns[0].name), width=len(columns)))
        return side_by_side([self.over_ranges(in_every_row(tree)) for tree in trees])

    def helper_area(self, name: str) -> Area:
        return replace(self.source.areas["y"], column=self.source.left + list(self.helpers).index(name))

    def row_formula(self, name: str, cells: dict[str, str]) -> str:
        """A helper's formula in the row that `cells` are in."""
        return to_excel(self.helpers[name].tree, cells | self._input_cells, self.fit.large_angles)

    def cells_in_row(self, index: int) -> dict[str, str]:
        areas = {**self.source.areas, **{name: self.helper_area(name) for name in self.helpers}}
        return {name: str(area.at(index)) for name, area in areas.items()}

    def values(self, tree: Node, rows: Integers | slice = slice(None)) -> Floats:
        data = {symbol: variable.values[rows] for symbol, variable in columns_of(self.problem).items()}
        inputs = {name: value for name, (_, value) in self.inputs.items()}
        return on_rows(self._expanded(tree), {**data, **inputs}, len(data["y"]))

    def letter(self, column: Name) -> str:
        """What other titles call a column: w for the one headed "w = 1/x"."""
        if column.name in self.helpers:
            return str(self.helpers[column.name].title).partition(" = ")[0]
        return column.name.lstrip("#")

    def cell(self, formula: str, value: Value) -> Cell:
        return Cell(checked(value), formula)

    def put(self, area: Area, cell: Cell) -> Area:
        if cell.formula and not cell.array and any(text in cell.formula for text in self._written_out):
            cell = replace(cell, array=area)
        return super().put(area, cell)

    def enter(self, label: Message | str, formula: str, value: Value) -> Area:
        """A labelled formula in the next row, and the step that types it."""
        area = self.line(label, self.cell(formula, value))
        self.step_for(area, label)
        return area

    def step(self, message: Message, formula: str | None = None) -> None:
        self._steps.append(Step(message, formula and f"={formula}"))

    def step_to_type(self, message: Message, value: float) -> None:
        self._steps.append(Step(message, in_full(value)))

    def step_for(self, area: Area, label: Message | str) -> None:
        cell = self.cells[area.row, area.column]
        key = "sheets.enter_array" if cell.array else "sheets.enter"
        self.step(Message(key, cells=str(cell.array or area), what=label), cell.formula)

    @property
    def steps(self) -> list[Step]:
        helpers = [*self._indicator_steps(), *self._helper_steps()] if self.source.beside else []
        return [*helpers, *self._steps, *self._last_steps]

    @property
    def labels(self) -> list[Message | str]:
        """What to call each unknown, in the methods' order."""
        shown = dict(term_columns(self.fit))
        named = {
            parameter.index: "ln a" if parameter.exponentiated else shown[place]
            for place, parameter in enumerate(self.problem.parameters)
        }
        return [named[index] for index in range(len(self.problem.unknowns))]

    def reserve_answer(self, *more_titles: Message) -> list[Area]:
        """The answer's rows, which head the block. Gives each unknown's cell, in the methods' order."""
        parameters, labels = self.problem.parameters, self.labels
        self.section(
            Message("sheets.answer" if self.warning is None else "sheets.answer_off"), "", *more_titles
        )
        shown = (parameters[place].index for place, _ in term_columns(self.fit))
        areas = {index: self.line(labels[index]) for index in shown if index is not None}
        for parameter in parameters:
            if parameter.index is not None:
                self.answers[parameter.name] = (
                    self.line("a") if parameter.exponentiated else areas[parameter.index]
                )
        return [areas[index] for index in range(len(areas))]

    def answer(self, area: Area, formula: str | None, value: Value, array: bool = False) -> None:
        """Fill a reserved cell. Without a formula it is one that Solver changes."""
        self.put(
            area, Cell(checked(value), formula, "answer" if formula else "input", area if array else None)
        )
        if area not in self.answers.values():  # it holds ln a
            multiplier = _multiplier(area, checked(value))
            self.put(self.answers["a"], multiplier)
            # Where ln a only repeats a cell of the working, the step goes straight to that cell.
            logarithm = formula if formula and formula.isalnum() else area
            step = Message("sheets.enter", what="a", cells=str(self.answers["a"]))
            self._last_steps.append(Step(step, f"=EXP({logarithm})"))
            if multiplier.value is Error.NOT_AVAILABLE:
                self.remarks.append(Message("sheets.a_out_of_range"))

    def show_fit(self) -> None:
        """The right values, below an answer that is off."""
        self.section(
            Message("sheets.right_values" if self.source.beside else "sheets.right_values_exported"), ""
        )
        for place, name in term_columns(self.fit):
            self.line(name, Cell(self.fit.coefficients[place], style="answer"))

    def enter_answer(self, area: Area, formula: str, value: Value) -> None:
        self.answer(area, formula, value)
        self.step_for(area, self.labels[self._unknown_at(area)])

    def answer_from(self, areas: Sequence[Area], sources: Sequence[Area]) -> None:
        """The answer's cells repeat cells of the working."""
        for area, source in zip(areas, sources, strict=True):
            self.answer(area, str(source), self.cells[source.row, source.column].value)

    def _unknown_at(self, area: Area) -> int:
        return next((j for j, name in enumerate(self.problem.unknowns) if self.answers[name] == area), 0)

    def _helper(self, tree: Node, title: Message | str | None) -> Name:
        assert not self.cells, "helper columns come before the working"
        titles = {name: self.letter(Name(name)) for name in names(tree)}
        name = f"#{len(self.helpers)}"
        self.helpers[name] = Helper(title or to_excel(tree, titles), tree)
        if self.source.beside:
            self.left += 1
        return Name(name)

    def _expanded(self, tree: Node) -> Node:
        used = {name: self._expanded(self.helpers[name].tree) for name in names(tree) if name in self.helpers}
        return substitute(tree, used)

    @property
    def _input_cells(self) -> dict[str, str]:
        return {name: area.absolute for name, (area, _) in self.inputs.items()}

    def _indicator_steps(self) -> list[Step]:
        """How the 0/1 columns of the copy come from the names in the user's own sheet."""
        firsts = [self.problem.x[run[0]] for run in by_column(self.problem.x)]
        return [
            Step(
                Message(
                    "many.build_indicator",
                    name=x.name,
                    column=named.name,
                    level=x.level,
                    first=named.levels[0],
                ),
                f"={formula}",
            )
            for x in firsts
            if (named := x.category) and (formula := indicator_formula(self.problem.data, x))
        ]

    def _helper_steps(self) -> list[Step]:
        first_row = self.cells_in_row(0)
        steps = []
        for name, helper in ((name, helper) for name, helper in self.helpers.items() if helper.needed):
            area = self.helper_area(name)
            ends = {"first": str(area.at(0)), "last": str(area.at(area.height - 1))}
            formula = "=" + self.row_formula(name, first_row)
            steps.append(Step(Message("sheets.fill_down", what=helper.title, **ends), formula))
        if len(steps) > _HELPER_STEPS + 2:
            first, last = (column_letter(self.source.left + at) for at in (_HELPER_STEPS, len(steps) - 1))
            steps[_HELPER_STEPS:] = [Step(Message("sheets.more_steps", first=first, last=last))]
        return steps


def _multiplier(area: Area, logarithm: Value) -> Cell:
    if not isinstance(logarithm, float):
        return Cell(logarithm, f"EXP({area})", "answer")
    if abs(logarithm) < _NEAR_OVERFLOW:
        return Cell(float(np.exp(logarithm)), f"EXP({area})", "answer")
    # EXP would overflow, or quietly give 0.
    value = float(np.exp(logarithm)) if abs(logarithm) < _LARGEST_EXPONENT else Error.NOT_AVAILABLE
    return Cell(value, f"IF(ABS({area})<{_LARGEST_EXPONENT},EXP({area}),NA())", "answer")
