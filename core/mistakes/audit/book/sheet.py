"""One sheet's stored values, and the formulas behind them."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ....base.arrays import Mask
from ....reading.options import MAX_WORKBOOK_CELLS
from .blocks import Block, Error, Unfollowed
from .places import LAST_COLUMN, LAST_ROW, Area, Place


@dataclass(eq=False)
class Formula:
    """One formula with all its filled copies on a sheet."""

    text: str  # see `syntax.relative`
    places: list[Place] = field(default_factory=list)


@dataclass(eq=False)
class Sheet:
    name: str
    used: Block  # from A1 to the last cell in use
    formulas: list[Formula] = field(default_factory=list)
    arrays: dict[Place, Area] = field(default_factory=dict)  # what each array formula fills
    hidden_rows: list[int] = field(default_factory=list)
    hidden_columns: list[int] = field(default_factory=list)
    _padded: Block | None = None  # with blanks out to the farthest range, so that every range is a view

    @cached_property
    def formula_at(self) -> dict[Place, Formula]:
        return {place: formula for formula in self.formulas for place in formula.places}

    @cached_property
    def calculated(self) -> Mask:
        """Over `used`: the cells that a formula fills."""
        cells = np.zeros(self.used.shape, bool)
        for area in (*(place.area for place in self.formula_at), *self.arrays.values()):
            cells[area.top : area.bottom + 1, area.left : area.right + 1] = True
        return cells

    def is_calculated(self, place: Place) -> bool:
        height, width = self.used.shape
        return place.row < height and place.column < width and bool(self.calculated[place[1:]])

    def block(self, area: Area) -> Block:
        """An area that runs to the sheet's edge is cut to the cells in use."""
        height, width = self.used.shape
        if area.bottom == LAST_ROW:
            area = area._replace(bottom=max(area.top, height - 1))
        if area.right == LAST_COLUMN:
            area = area._replace(right=max(area.left, width - 1))
        if min(area.top, area.left, area.shape[0] - 1, area.shape[1] - 1) < 0:
            return Block.of(Error("#REF!"))
        self._padded = _grown(self._padded or self.used, area)
        part = self._padded.part(slice(area.top, area.bottom + 1), slice(area.left, area.right + 1))
        return Block(part.numbers, part.others, area)

    def value(self, place: Place) -> object:
        """A float, text, a bool, an Error, or None for a blank."""
        height, width = self.used.shape
        if not (0 <= place.row < height and 0 <= place.column < width):
            return None
        number = float(self.used.numbers[place[1:]])
        return self.used.others[place[1:]] if np.isnan(number) else number


def blank(rows: int, columns: int) -> Block:
    check_size(rows, columns)
    return Block(np.full((rows, columns), np.nan), np.empty((rows, columns), object))


def _grown(block: Block, area: Area) -> Block:
    """With room to spare, since a range that slides asks for one more row each time."""
    needed = area.bottom + 1, area.right + 1
    if needed[0] <= block.shape[0] and needed[1] <= block.shape[1]:
        return block
    rows, columns = (
        size if end <= size else end + end // 4 for size, end in zip(block.shape, needed, strict=True)
    )
    whole, used = blank(rows, columns), (slice(block.shape[0]), slice(block.shape[1]))
    whole.numbers[used], whole.others[used] = block.numbers, block.others
    return whole


def check_size(rows: float, columns: float) -> None:
    if rows * columns > MAX_WORKBOOK_CELLS:
        raise Unfollowed("audit.range_too_large", limit=MAX_WORKBOOK_CELLS)
