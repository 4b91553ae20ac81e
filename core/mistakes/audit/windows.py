"""The exact fits of a filled run, such as thousands of rolling windows, many at a time."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import groupby

import numpy as np

from ...base.errors import InputError
from ...fitting.each import Fits
from ...problem.data import Data, Variable
from ...problem.groups import Groups
from ...problem.parts import Labels
from .regression import Points, Regression

_POINTS_AT_ONCE = 200_000


def listed(run: Sequence[Regression]) -> Iterator[dict[str, object]]:
    """Each regression's JSON."""
    if len(run) == 1:
        yield run[0].to_dict()
        return
    for batch in _batches(run):
        for _, alike in groupby(batch, lambda each: (each.model, each.points and len(each.points.x))):
            yield from _fitted_together(list(alike))


def _batches(run: Sequence[Regression]) -> Iterator[list[Regression]]:
    """Of copies, so that the windows do not all keep their rows."""
    batch, size = [], 0
    for regression in map(replace, run):
        batch.append(regression)
        size += len(regression.points.y) if regression.points else 0
        if size >= _POINTS_AT_ONCE:
            yield batch
            batch, size = [], 0
    yield batch


def _fitted_together(alike: list[Regression]) -> Iterator[dict[str, object]]:
    fits, windows = None, [each.points for each in alike if each.points]
    with suppress(InputError):  # none can be fitted
        fits = Fits(_stacked(windows), alike[0].model) if windows else None
    for index, regression in enumerate(alike):
        if fits and fits.in_one_pass[index]:
            coefficients = fits.coefficients[index].tolist()
            yield regression.described() | {"n": int(fits.n[index]), "coefficients": coefficients}
        else:
            yield regression.to_dict()


def _stacked(windows: Sequence[Points]) -> Groups:
    columns = zip(*(window.x for window in windows), strict=True)
    x = tuple(Variable(f"x{number}", np.concatenate(parts)) for number, parts in enumerate(columns, 1))
    y = Variable("y", np.concatenate([window.y for window in windows]))
    codes = np.repeat(np.arange(len(windows)), [len(window.y) for window in windows])
    return Groups(Data(x, y), [y], Labels(range(len(windows)), codes))
