"""The worksheet functions, over the kernels that the six methods use."""

import math
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from ..base.arrays import Floats
from .kernels import CentredSums, LeastSquares, centred_sums, inverse, least_squares
from .ranges import ExcelError, full_grid, grid, pairs, size, switch


def SLOPE(known_y: object, known_x: object) -> float:
    """The slope of the least-squares line."""
    return _number(_line(known_y, known_x).slope)


def INTERCEPT(known_y: object, known_x: object) -> float:
    """The least-squares line's y at x = 0."""
    return _number(_line(known_y, known_x).intercept)


@np.errstate(all="ignore")
def FORECAST(x: object, known_y: object, known_x: object) -> float | Floats:
    """The least-squares line's y at `x`: a float for one cell, an array for several. None counts as 0."""
    at = grid(0 if x is None else x, "x")
    if at.size <= 1:
        at = full_grid(at, "x")
    line = _line(known_y, known_x)
    forecast = line.mean_y + line.slope * (at - line.mean_x)
    return _number(forecast.item()) if at.size == 1 else _cells(forecast)


def CORREL(array1: object, array2: object) -> float:
    """Pearson's correlation coefficient r."""
    return _correlation(array1=array1, array2=array2)


def PEARSON(array1: object, array2: object) -> float:
    """The same as CORREL."""
    return CORREL(array1, array2)


def RSQ(known_y: object, known_x: object) -> float:
    """The square of the correlation coefficient."""
    return _correlation(known_y=known_y, known_x=known_x) ** 2


def STEYX(known_y: object, known_x: object) -> float:
    """The standard deviation of the residuals about the line, with n - 2 degrees of freedom."""
    y, x = pairs(3, known_y=known_y, known_x=known_x)
    _require_variation(x, "known_x")
    # The textbook yy - xy²/xx would cancel to noise when the fit is close.
    return _number(least_squares([x], y, constant=True).residual_sd)


def LINEST(known_y: object, known_x: object = None, const: object = None, stats: object = None) -> Floats:
    """The slopes, last x first, then the constant. With `stats`, four rows of statistics follow."""
    return _cells(_report(_Known.read(known_y, known_x).fit(const), stats))


@np.errstate(all="ignore")
def LOGEST(known_y: object, known_x: object = None, const: object = None, stats: object = None) -> Floats:
    """m and b of y = b·m^x, in LINEST's layout. The statistics are those of the fit on ln y."""
    report = _report(_Known.read(known_y, known_x).on_logarithms().fit(const), stats)
    report[0] = np.exp(report[0])
    return _cells(report)


def TREND(known_y: object, known_x: object = None, new_x: object = None, const: object = None) -> Floats:
    """LINEST's predictions at `new_x`, or at `known_x` when that is omitted."""
    return _cells(_Known.read(known_y, known_x).predict(new_x, const))


@np.errstate(all="ignore")
def GROWTH(known_y: object, known_x: object = None, new_x: object = None, const: object = None) -> Floats:
    """LOGEST's predictions at `new_x`, or at `known_x` when that is omitted."""
    return _cells(np.exp(_Known.read(known_y, known_x).on_logarithms().predict(new_x, const)))


@np.errstate(all="ignore")
def MMULT(array1: object, array2: object) -> Floats:
    """The matrix product."""
    left, right = full_grid(array1, "array1"), full_grid(array2, "array2")
    if left.shape[1] != len(right):
        raise ExcelError("#VALUE!", "excel.inner_sizes_differ", left=size(left), right=size(right))
    return _cells(left @ right)


def MINVERSE(array: object) -> Floats:
    """The inverse of a square matrix."""
    matrix = full_grid(array, "array")
    if matrix.shape[1] != len(matrix):
        raise ExcelError("#VALUE!", "excel.not_square", size=size(matrix))
    result = inverse(matrix)
    if result is None:
        raise ExcelError("#NUM!", "excel.singular")
    return _cells(result)


@dataclass(frozen=True, slots=True, eq=False)
class _Known:
    """The data of LINEST and its relatives. A variable is the whole of x, or each column or row of it."""

    y: Floats
    x: Floats
    variable: Literal["whole", "column", "row"]

    @classmethod
    def read(cls, known_y: object, known_x: object) -> "_Known":
        y = full_grid(known_y, "known_y")
        x = np.arange(1.0, y.size + 1).reshape(y.shape) if known_x is None else full_grid(known_x, "known_x")
        if x.shape == y.shape:
            return cls(y, x, "whole")
        if y.shape == (len(x), 1):
            return cls(y, x, "column")
        if y.shape == (1, x.shape[1]):
            return cls(y, x, "row")
        raise ExcelError("#REF!", "excel.shapes_differ", y=size(y), x=size(x))

    def on_logarithms(self) -> "_Known":
        if self.y.min() <= 0:
            row, column = np.argwhere(self.y <= 0)[0] + 1
            raise ExcelError("#NUM!", "excel.not_positive", row=int(row), column=int(column))
        return replace(self, y=np.log(self.y))

    def fit(self, const: object) -> LeastSquares:
        constant = switch(const, "const", omitted=True)
        return least_squares(list(self._by_variable(self.x)), self.y.reshape(-1), constant)

    @np.errstate(all="ignore")
    def predict(self, new_x: object, const: object) -> Floats:
        at = self.x if new_x is None else full_grid(new_x, "new_x")
        variables, fit = self._by_variable(at), self.fit(const)
        slopes = fit.coefficients[int(fit.constant) :]
        if len(variables) != len(slopes):
            raise ExcelError("#REF!", "excel.new_x_differs", new_x=size(at), x=size(self.x))
        predictions: Floats = slopes @ variables + (fit.coefficients[0] if fit.constant else 0.0)
        return predictions.reshape({"whole": at.shape, "column": (-1, 1), "row": (1, -1)}[self.variable])

    def _by_variable(self, x: Floats) -> Floats:
        if self.variable == "whole":
            return x.reshape(1, -1)
        return x.T if self.variable == "column" else x


def _report(fit: LeastSquares, stats: object) -> Floats:
    return fit.block()[: 5 if switch(stats, "stats", omitted=False) else 1]


def _line(known_y: object, known_x: object) -> CentredSums:
    y, x = pairs(2, known_y=known_y, known_x=known_x)
    _require_variation(x, "known_x")
    return centred_sums(x, y)


def _correlation(**ranges: object) -> float:
    paired = pairs(2, **ranges)
    for name, values in zip(ranges, paired, strict=True):
        _require_variation(values, name)
    return _number(centred_sums(*paired).correlation)


def _require_variation(values: Floats, name: str) -> None:
    if values[0] == values[-1] and (values == values[0]).all():
        raise ExcelError("#DIV/0!", "excel.constant", name=name)


def _number(value: float) -> float:
    if not math.isfinite(value):
        raise ExcelError("#NUM!", "excel.overflow")
    return value


def _cells(values: Floats) -> Floats:
    """Excel has no infinity: a cell that overflows is an error."""
    finite = np.isfinite(values)
    if not finite.any():
        raise ExcelError("#NUM!", "excel.overflow")
    values[~finite] = np.nan
    return values
