"""Calculated columns as formulas on the Data sheet, with the columns that they need to its right."""

import math
from collections.abc import Sequence
from xml.sax.saxutils import escape

import numpy as np

from ...base.display import column_letter, in_full, printable
from ...formula import to_excel
from ...problem.calculated import Calculated
from ...problem.calculating import RowFormula
from ...problem.data import Variable
from ...problem.posing import Problem
from ...reading import Column

_ROW = "\0"  # no formula can hold it


class Calculations:
    def __init__(self, problem: Problem, variables: Sequence[Variable]) -> None:
        self._used, self._first = np.flatnonzero(problem.used), len(variables)
        # Not a category's 0/1 column or the like, which is made from its column and does not hold it.
        held = {
            place: each.column
            for place, each in enumerate(variables)
            if each.column and np.array_equal(each.values, each.column.values[self._used])
        }
        self._places = {column.name: place for place, column in held.items()}
        self.inputs: list[Variable] = []
        # By the variable's place, XML with {0} for the row.
        self.formulas = {
            place: self._xml_of(column.formula)
            for place, column in held.items()
            if isinstance(column, Calculated)
        }

    def cells(self, rows: slice, looks: Sequence[str]) -> list[str]:
        """The inputs' XML, for each of these rows."""
        indices = range(rows.start, rows.stop)
        columns = [
            [
                f'<c r="{column_letter(place)}{at + 2}" s="{looks[place]}"{self._content(variable, at)}</c>'
                for at in indices
            ]
            for place, variable in enumerate(self.inputs, self._first)
        ]
        return ["".join(cells) for cells in zip(*columns, strict=True)] if columns else ["" for _ in indices]

    def _content(self, variable: Variable, index: int) -> str:
        """A blank is written as empty text, which Excel does not take for 0."""
        if math.isfinite(value := variable.values[index]):
            return f"><v>{in_full(value)}</v>"
        assert variable.column is not None
        text = variable.column.text(self._used[index])
        return f' t="inlineStr"><is><t>{_xml(text)}</t></is>'

    def _xml_of(self, formula: RowFormula) -> str:
        """A number that is later deleted gives a gap, as it does here."""
        needed: list[str] = []
        text = self._written_out(formula, needed)
        if needed := list(dict.fromkeys(needed)):
            text = f'IF(COUNT({",".join(needed)})={len(needed)},{text},"")'
        pieces = (_xml(piece).replace("{", "{{").replace("}", "}}") for piece in text.split(_ROW))
        return f"<f>{'{0}'.join(pieces)}</f>"

    def _written_out(self, formula: RowFormula, needed: list[str]) -> str:
        cells = {}
        for reference, column in formula.columns.items():
            if isinstance(column, Calculated) and column.name not in self._places:
                cells[reference] = f"({self._written_out(column.formula, needed)})"
                continue
            cells[reference] = column_letter(self._place_of(column)) + _ROW
            if np.isfinite(column.values[self._used]).all():
                needed.append(cells[reference])
        return to_excel(formula.tree, cells)

    def _place_of(self, column: Column) -> int:
        if column.name not in self._places:
            self._places[column.name] = self._first + len(self.inputs)
            self.inputs.append(Variable.of(column).only(self._used))
        return self._places[column.name]


def _xml(text: str) -> str:
    """The point is spelled as an entity, since the rows' writer drops a number's closing .0."""
    return escape(printable(text), {".": "&#46;"})
