"""A condition that a row must meet to be fitted."""

from functools import cached_property

import numpy as np

from ..base.arrays import Integers, Mask
from ..base.errors import InputError
from ..base.messages import Message
from ..formula import Binary, Call, Name, Node
from ..formula.logic import TESTS
from ..reading import Table
from .calculating import RowFormula


class Condition:
    """It is worked out on first use, so that choosing columns neither waits for it nor fails with it."""

    def __init__(self, text: str, table: Table) -> None:
        self.text, self._table = text, table
        self.reason = Message("rows.filtered", condition=text)

    @cached_property
    def formula(self) -> RowFormula:
        return RowFormula(self.text, self._table)

    @cached_property
    def names(self) -> set[str]:
        """Of the columns that it looks at."""
        return {column.name for column in self.formula.columns.values()}

    def holds(self, rows: Integers) -> Mask:
        """For rows as the user's file numbers them."""
        return self._by_number[rows]

    @cached_property
    def _by_number(self) -> Mask:
        values, rows = self.formula.values(), self._table.rows
        if not isinstance(values, np.ndarray) or not _is_test(self.formula.tree, values):
            raise InputError("rows.not_a_condition", formula=self.text)
        holds = np.zeros(rows.max(initial=0) + 1, bool)
        holds[rows] = np.nan_to_num(values) != 0
        return holds


def _is_test(tree: Node, values: np.ndarray) -> bool:
    """A column of 0 and 1 is one. Any other number would be true nearly everywhere, and filter nothing."""
    match tree:
        case Call(function) if function in (*TESTS, "ISNUMBER", "IF"):
            return True
        case Binary("+" | "*", left, right) if not isinstance(left, Name) and not isinstance(right, Name):
            return _is_test(left, values) and _is_test(right, values)
    return bool(np.isin(np.nan_to_num(values), (0, 1)).all())
