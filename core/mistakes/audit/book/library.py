"""The worksheet functions that take whole ranges, as far as regressions and their ranges need them."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from .... import excel
from ....base.arrays import Floats, Mask
from .blocks import Block, Error
from .sheet import check_size

# What each subtracts from n in its divisor.
COVARIANCES = {"COVAR": 0, "COVARIANCE.P": 0, "COVARIANCE.S": 1}
VARIANCES = {"VAR": 1, "VAR.S": 1, "VARP": 0, "VAR.P": 0}
DEVIATIONS = {"STDEV": 1, "STDEV.S": 1, "STDEVP": 0, "STDEV.P": 0}


def first_number(block: Block) -> float:
    return float(block.operands.flat[0])


def is_true(block: Block) -> Mask:
    return np.asarray(np.nan_to_num(block.operands) != 0)


def stacked(stack: Callable[..., Any], blocks: list[Block]) -> Block:
    check_size(sum(block.numbers.size for block in blocks), 1)
    return Block(stack([block.numbers for block in blocks]), stack([block.others for block in blocks]))


def _emulated(function: Callable[..., Any], *blocks: Block) -> Block:
    for block in blocks:
        if (errors := block.others[block.holding(Error)]).size:
            return Block.of(errors[0])
    try:
        return Block.of_numbers(function(*map(_argument, blocks)))
    except excel.ExcelError as error:
        return Block.of(Error(error.code))


def _argument(block: Block) -> object:
    return block.cells.item() if block.numbers.size == 1 else block.numbers


def _aggregate(function: Callable[[Floats], Any], *blocks: Block) -> Block:
    values = np.concatenate([block.numbers.ravel() for block in blocks])
    values = values[~np.isnan(values)]
    return Block.of_numbers(function(values) if len(values) else 0)


def _variance(less: int, values: Floats) -> float:
    return float(np.square(values - values.mean()).sum() / np.float64(len(values) - less))


def _deviation(less: int, values: Floats) -> float:
    return float(np.sqrt(_variance(less, values)))


def _covariance(less: int, one: Block, other: Block) -> Block:
    pairs = np.array([one.numbers.ravel(), other.numbers.ravel()])
    pairs = pairs[:, ~np.isnan(pairs).any(axis=0)]
    count = np.float64(pairs.shape[1])
    centred = pairs - pairs.sum(axis=1, keepdims=True) / count
    return Block.of_numbers(centred[0] @ centred[1] / (count - less))


def _positions(across: bool, block: Block) -> Block:
    if block.area is None:
        raise ValueError("not a range")
    numbers = np.array(block.area.span(across), ndmin=2) + 1
    return Block.of_numbers(numbers if across else numbers.T)


def _sequence(*blocks: Block) -> Block:
    given = [1.0 if block.cells.item() is None else first_number(block) for block in blocks]
    rows, columns, start, step = [*given, 1, 1, 1][:4]
    check_size(rows, columns)
    return Block.of_numbers(start + step * np.arange(int(rows) * int(columns)).reshape(int(rows), -1))


def _filter(block: Block, keep: Block, *_: Block) -> Block:
    kept = is_true(keep).ravel()
    return block.part(kept, slice(None)) if keep.shape[1] == 1 else block.part(slice(None), kept)


def _choose(which: Block, *choices: Block) -> Block:
    chosen = [choices[int(number) - 1] for number in which.operands.flat]
    return chosen[0] if len(chosen) == 1 else stacked(np.hstack if which.shape[0] == 1 else np.vstack, chosen)


def _match(wanted: Block, among: Block, kind: Block | None = None) -> Block:
    if kind is not None and first_number(kind) == 0:
        sought = str(wanted.cells.item()).casefold()
        found = [index for index, cell in enumerate(among.cells.flat) if str(cell).casefold() == sought][:1]
    else:
        sign = 1 if kind is None else first_number(kind)
        found = np.flatnonzero(sign * among.numbers.ravel() <= sign * first_number(wanted)).tolist()
    return Block.of(found[-1] + 1 if found else Error("#N/A"))


def _logical(combine: Callable[..., bool], *blocks: Block) -> Block:
    return Block.of(combine(bool(cell) for block in blocks for cell in is_true(block).flat))


def _product(left: Block, right: Block) -> Block:
    check_size(left.shape[0], right.shape[1])
    return _emulated(excel.MMULT, left, right)


_EMULATED = "SLOPE INTERCEPT RSQ STEYX CORREL PEARSON FORECAST LINEST LOGEST TREND GROWTH MINVERSE"
LIBRARY: dict[str, Callable[..., Block]] = {
    **{name: partial(_emulated, getattr(excel, name)) for name in _EMULATED.split()},
    **{name: partial(_covariance, less) for name, less in COVARIANCES.items()},
    **{name: partial(_aggregate, partial(_variance, less)) for name, less in VARIANCES.items()},
    **{name: partial(_aggregate, partial(_deviation, less)) for name, less in DEVIATIONS.items()},
    "FORECAST.LINEAR": partial(_emulated, excel.FORECAST),
    "MMULT": _product,
    "SUM": partial(_aggregate, np.sum),
    "AVERAGE": partial(_aggregate, np.mean),
    "MAX": partial(_aggregate, np.max),
    "MIN": partial(_aggregate, np.min),
    "COUNT": partial(_aggregate, len),
    "COUNTA": lambda block: Block.of_numbers((block.written | ~np.isnan(block.numbers)).sum()),
    "ROWS": lambda block: Block.of(block.shape[0]),
    "COLUMNS": lambda block: Block.of(block.shape[1]),
    "ROW": partial(_positions, False),
    "COLUMN": partial(_positions, True),
    "TRANSPOSE": lambda block: Block(block.numbers.T, block.others.T),
    "HSTACK": lambda *blocks: stacked(np.hstack, list(blocks)),
    "VSTACK": lambda *blocks: stacked(np.vstack, list(blocks)),
    "SEQUENCE": _sequence,
    "FILTER": _filter,
    "CHOOSE": _choose,
    "MATCH": _match,
    "AND": partial(_logical, all),
    "OR": partial(_logical, any),
    "NA": lambda: Block.of(Error("#N/A")),
}
