"""The fitted curve as a formula for the user's own sheet, to be filled down beside the table."""

from dataclasses import dataclass
from typing import cast

import numpy as np

from ..base.arrays import Floats, finite
from ..base.display import column_letter, in_full
from ..base.messages import Language, Message
from ..base.tabular import Tabular
from ..formula import Number, subtract, to_excel
from ..formula.of_rows import quoted
from ..problem.calculated import Calculated
from ..problem.conversions import converted, counted, days_behind, file_width
from ..problem.data import Data, Variable
from ..problem.model import x_symbols
from ..problem.parts import Part
from ..reading import Column
from .equation import equation_tree
from .fit import Fit

LONGEST_FORMULA = 8192
_LONGEST_LIST = 600  # characters of x values inside the formula; more go in a helper column


@dataclass(frozen=True)
class FormulaToCopy:
    text: str
    how: Message  # where it goes, and which way it is filled
    helper: Tabular | None = None  # x values to paste first, where the cells cannot give them

    def to_dict(self, language: Language) -> dict[str, object]:
        helper = self.helper and [[finite(cast("float", value)) for value in row] for row in self.helper.rows]
        return {
            "excel_formula": self.text,
            "excel_formula_use": self.how.text(language),
            "excel_helper": helper,
        }


def formula_to_copy(fit: Fit) -> FormulaToCopy:
    """It reads each x from its cell if it can, else from the row's place, else from a helper column."""
    data = fit.problem.data
    if data.table is None:
        cells = [f"{column_letter(index)}2" for index in range(len(data.x))]
        return FormulaToCopy(formula_on(fit, cells), Message("sheets.formula_on_cells", cells=cells))
    place = _Place(data)
    from_cells = [place.formula_for(x) for x in data.x]
    if text := _usable(fit, from_cells):
        return FormulaToCopy(text, place.start)
    from_places = [found or place.in_order(x) for found, x in zip(from_cells, data.x, strict=True)]
    if text := _usable(fit, from_places):
        return FormulaToCopy(text, Message("sheets.fill_by_place", start=place.start))
    return _with_helper(fit, place)


def indicator_formula(data: Data, x: Variable) -> str | None:
    """A category's 0/1 column, from the first row of the user's own sheet."""
    return None if data.table is None else _Place(data).formula_for(x)


def formula_on(fit: Fit, x: list[str], days_behind: int = 0) -> str:
    """The curve with each x given by a reference, or by a formula that needs no brackets."""
    tree = subtract(equation_tree(fit), Number(float(days_behind)))
    return "=" + to_excel(tree, dict(zip(x_symbols(len(x)), x, strict=True)), fit.large_angles)


class _Place:
    """Where the formula starts. In a table that runs across, rows and columns change places."""

    def __init__(self, data: Data) -> None:
        assert data.table is not None
        self.data, self.table, self.across = data, data.table, data.table.read_as.layout == "rows"
        self.first = int(np.all([np.isfinite(x.values) for x in data.x], axis=0).argmax())
        self.row = int(data.rows[self.first])

    def address(self, position: int, lock: str = "") -> str:
        if self.across:
            return f"{lock}{column_letter(self.row - 1)}{position + 1}"
        return f"{column_letter(position)}{lock}{self.row}"

    def cell(self, variable: Variable, lock: str = "") -> str:
        column = variable.column or self.data.y.column
        assert column is not None
        return self.address(column.position, lock)

    def formula_for(self, x: Variable) -> str | None:
        name = self.from_cells(x.column) if x.column else None
        if name is None or x.level is None:
            return name
        # EXACT takes a code for its text, where = would tell 3 from "3".
        level = " ".join(filter(None, x.level.split(" ")))  # as TRIM leaves it
        return f"IF(EXACT(TRIM({name}),{quoted(level)}),1,0)"

    def from_cells(self, column: Column) -> str | None:
        """A calculated column is not on the user's sheet, so its formula is written out."""
        if isinstance(column, Part) and isinstance(column.wholes[0], Calculated):
            column = column.wholes[0]
        if not isinstance(column, Calculated):
            cell = self.address(column.position)
            return cell if column.kind == "text" else converted(self.table, column, cell)
        inputs = {name: self.from_cells(each) or "" for name, each in column.formula.columns.items()}
        return f"({to_excel(column.formula.tree, inputs)})" if all(inputs.values()) else None

    def by_row(self, variable: Variable) -> Floats:
        """A value for each row of the sheet from the first on; NaN for a total or a blank line."""
        places = self.data.rows[self.first :] - self.row
        values = np.full(places[-1] + 1, np.nan)
        values[places] = variable.values[self.first :]
        return values

    def in_order(self, variable: Variable) -> str | None:
        count = f"{'COLUMNS' if self.across else 'ROWS'}({self.cell(variable, '$')}:{self.cell(variable)})"
        values = self.by_row(variable)
        if formula := counted(self.table, variable.column, values, count):
            return formula
        entries = ('""' if np.isnan(value) else in_full(value) for value in values[:_LONGEST_LIST].tolist())
        listed = ",".join(entries)
        return f"INDEX({{{listed}}},{count})" if len(listed) <= _LONGEST_LIST else None

    @property
    def start(self) -> Message:
        if self.across:
            return Message("sheets.fill_right_from", column=column_letter(self.row - 1))
        return Message("sheets.fill_down_from", row=self.row)


def _on_own_sheet(fit: Fit, x: list[str]) -> str:
    table, y = fit.problem.data.table, fit.problem.y.column
    return formula_on(fit, x, days_behind(table, y) if table and y else 0)


def _usable(fit: Fit, x: list[str | None]) -> str | None:
    """None if some x has no formula, or if theirs make the whole too long for Excel."""
    known = [formula for formula in x if formula is not None]
    if len(known) < len(x):
        return None
    text = _on_own_sheet(fit, known)
    return text if len(text) <= LONGEST_FORMULA or all(map(str.isalnum, known)) else None


def _with_helper(fit: Fit, place: _Place) -> FormulaToCopy:
    """The helper goes past every cell in use. Until it is there, the formula gives #N/A and no number."""
    x, free = place.data.x, file_width(place.table)
    cells = [place.address(free + index) for index in range(len(x))]
    curve = _on_own_sheet(fit, cells).removeprefix("=")
    values = np.array([place.by_row(variable) for variable in x])
    return FormulaToCopy(
        f"=IF(COUNT({','.join(cells)})={len(cells)},{curve},NA())",
        Message("sheets.fill_with_helper", start=place.start, cell=cells[0]),
        Tabular((), (values if place.across else values.T).tolist(), Message("sheets.helper", cell=cells[0])),
    )
