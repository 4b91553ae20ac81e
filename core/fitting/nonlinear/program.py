"""Several trees evaluated together, at many parameter values, with each shared part computed once."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from ...base.arrays import Floats, blocks
from ...formula import Name, Node, Number
from ...formula.evaluation import operation
from .rows import Rows


class Program:
    def __init__(self, trees: Iterable[Node], parameters: Sequence[str]) -> None:
        self._parameters = parameters
        self._slots: dict[Node, int] = {}
        self._steps: list[Number | Name | tuple[Callable[..., Any], list[int]]] = []
        self._outputs = [self._slot(tree) for tree in trees]

    def __call__(self, points: Floats, rows: Rows) -> Floats:
        """From points × parameters to points × trees × rows."""
        result = np.empty((len(points), len(self._outputs), len(rows)))
        named = {name: points[:, index, None] for index, name in enumerate(self._parameters)}
        for block in blocks(len(rows)):
            named |= {name: column[block] for name, column in rows.x.items()}
            values: list[Any] = []
            for step in self._steps:
                if isinstance(step, tuple):
                    values.append(step[0](*[values[slot] for slot in step[1]]))
                else:
                    values.append(step.value if isinstance(step, Number) else named[step.name])
            for index, slot in enumerate(self._outputs):
                result[:, index, block] = values[slot]
        return result

    def _slot(self, node: Node) -> int:
        slot = self._slots.get(node)
        if slot is None:
            if isinstance(node, Number | Name):
                self._steps.append(node)
            else:
                compute, operands = operation(node)
                self._steps.append((compute, [self._slot(operand) for operand in operands]))
            slot = self._slots[node] = len(self._steps) - 1
        return slot
