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
    cells = column.cells(column.rows)
    encoded = cells.texts.dictionary_encode()
    codes, texts = arrow.to_numpy(encoded.indices).astype(np.int64), encoded.dictionary.to_pylist()
    if column.grid.separator is not None:
        texts = [text.replace('""', '"') for text in texts]
    if cells.stored is not None:
        stored = ~np.isnan(cells.stored)
        numbers, places = np.unique(cells.stored[stored], return_inverse=True)
        codes[stored] = len(texts) + places
        texts += map(in_full, numbers.tolist())
    return Words(codes, texts)
