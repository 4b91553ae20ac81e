"""A column's cells as text, with each different text held once."""

from dataclasses import dataclass

import numpy as np

from ..base.arrays import Integers
from ..base.display import in_full
from ..reading import arrow
from ..reading.column import Column


@dataclass(frozen=True, eq=False)
class Words:
    codes: Integers  # by row, a place in `texts`
    texts: list[str]


def words_of(column: Column) -> Words:
    cells, grid = column.cells(column.rows), column.grid
    # `cells` have lost their outer quotes, but 5" is not 5.
    written = grid.as_written(column.rows, [column.index]).dictionary_encode()
    places = {"": 0}
    found = [places.setdefault(grid.unquoted(text), len(places)) for text in written.dictionary.to_pylist()]
    codes = np.array(found, np.int64)[arrow.to_numpy(written.indices)]
    codes[cells.lengths() == 0] = 0
    texts = list(places)
    if cells.stored is not None:
        stored = ~np.isnan(cells.stored)
        numbers, order = np.unique(cells.stored[stored], return_inverse=True)
        codes[stored] = len(texts) + order
        texts += map(in_full, numbers.tolist())
    return Words(codes, texts)
