"""An analysis of a file as the user asks for it, on the page or the command line alike."""

from dataclasses import dataclass, field

from ..problem.choosing import choose
from ..problem.model import Model
from ..problem.posing import Problem, pose
from ..reading import Table


@dataclass(frozen=True)
class Request:
    x: tuple[str, ...] | None = None  # None to guess; empty for the rows' order
    y: str | None = None
    weights: str | None = None  # a column; a rule belongs to the model
    model: Model = field(default_factory=Model)
    exclude: frozenset[int] = frozenset()

    def problem(self, table: Table) -> Problem:
        data = choose(table, self.x, self.y, self.weights, self.model.x_count)
        return pose(data, self.model, self.exclude)
