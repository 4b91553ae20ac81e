"""The float64 arithmetic behind SLOPE, LINEST and MINVERSE, shared by the methods and `sixfit.excel`.

Inputs are finite. A result past float64's range comes back non-finite, without a warning.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..base.arrays import ONE_THREAD, Floats, blocks

_EPSILON = 2.0**-52
_ROUNDING_AT_15_DIGITS = 5e-15


@dataclass(frozen=True, slots=True)
class CentredSums:
    """Sums of squares and products about the means. A ratio is NaN where its divisor does not vary."""

    mean_x: float
    mean_y: float
    xx: float
    xy: float
    slope: float
    correlation: float

    @property
    def intercept(self) -> float:
        return self.mean_y - self.slope * self.mean_x


@dataclass(frozen=True, slots=True, eq=False)
class LeastSquares:
    """A fit as LINEST makes it. Sums of squares are held as their roots, which do not overflow."""

    coefficients: Floats  # the constant, if there is one, then the columns in order
    standard_errors: Floats
    dropped: tuple[int, ...]
    constant: bool
    regression_df: int
    residual_df: int
    regression_norm: float
    residual_norm: float
    residual_sd: float

    @property
    def r_squared(self) -> float:
        total = math.hypot(self.regression_norm, self.residual_norm)
        return (self.regression_norm / total) ** 2 if total else 1.0

    @property
    def f_statistic(self) -> float:
        if not (self.residual_sd and self.regression_df):
            return math.nan
        ratio = self.regression_norm / self.residual_sd
        return ratio * ratio / self.regression_df

    def block(self) -> Floats:
        """LINEST's five rows: the last column comes first, and NaN stands for an error cell."""
        block = np.full((5, max(2, len(self.coefficients) + (not self.constant))), np.nan)
        block[0, -1] = 0.0
        block[:2, : len(self.coefficients)] = self.coefficients[::-1], self.standard_errors[::-1]
        block[2:, :2] = (
            (self.r_squared, self.residual_sd),
            (self.f_statistic, self.residual_df),
            (self.regression_norm * self.regression_norm, self.residual_norm * self.residual_norm),
        )
        return block


@np.errstate(all="ignore")
def centred_sums(x: Floats, y: Floats) -> CentredSums:
    """Two passes, as SLOPE and its relatives make: the means, then the sums about them."""
    unit_x = unit_y = 1.0
    mean_x, mean_y, xx, xy, yy = _two_passes(x, y)
    if not (1e-280 < xx < 1e280 and 1e-280 < yy < 1e280):
        unit_x, unit_y = _unit(x), _unit(y)
        mean_x, mean_y, xx, xy, yy = _two_passes(x / unit_x, y / unit_y)
    return CentredSums(
        mean_x=mean_x * unit_x,
        mean_y=mean_y * unit_y,
        xx=xx * unit_x * unit_x,
        xy=xy * unit_x * unit_y,
        slope=xy / xx * unit_y / unit_x if xx else math.nan,
        correlation=max(-1.0, min(1.0, xy / math.sqrt(xx) / math.sqrt(yy))) if xx and yy else math.nan,
    )


def _two_passes(x: Floats, y: Floats) -> tuple[float, float, float, float, float]:
    mean_x, mean_y = _mean(x), _mean(y)
    xx = xy = yy = 0.0
    for rows in blocks(len(x), ONE_THREAD):
        dx, dy = x[rows] - mean_x, y[rows] - mean_y
        xx += float(dx.dot(dx))
        xy += float(dx.dot(dy))
        yy += float(dy.dot(dy))
    return mean_x, mean_y, xx, xy, yy


def _mean(values: Floats) -> float:
    mean, first = float(values.sum()) / len(values), float(values[0])
    # The rounded mean of 0.1, 0.1, 0.1 is not 0.1, and would make a constant seem to vary.
    return first if math.isclose(mean, first) and (values == first).all() else mean


def _unit(values: Floats) -> float:
    """A power of two near the largest value. Dividing by it rounds nothing and keeps squares in range."""
    return math.ldexp(0.5, math.frexp(np.abs(values).max())[1])


@np.errstate(all="ignore")
def least_squares(columns: Sequence[Floats], y: Floats, constant: bool) -> LeastSquares:
    """Householder QR. A column that the earlier ones determine is dropped, with coefficient 0."""
    count, first = len(y), int(constant)
    variables = [*columns, y]
    # The constant absorbs any shift, and a shift into the data keeps an offset from costing digits.
    shifts = np.array([_central_value(values) if constant else 0.0 for values in variables])
    if constant:
        variables.insert(0, np.broadcast_to(1.0, count))
        shifts = np.concatenate([[0.0], shifts])
    R, units = _scaled_triangle(variables, shifts)

    # How far typing at 15 digits, and then the arithmetic, may have moved each column.
    norms, root_count = np.hypot.reduce(R, axis=0), math.sqrt(count)
    typed = _ROUNDING_AT_15_DIGITS * (norms + root_count * np.abs(shifts / units))
    kept, R, R_inverse = _without_redundant(R, typed + _EPSILON * root_count * norms)

    residual_df = count - len(kept)
    residual_norm = float(abs(R[-1, -1]) * units[-1]) if residual_df else 0.0
    residual_sd = residual_norm / math.sqrt(max(residual_df, 1))
    coefficients, spread = np.zeros(len(variables) - 1), np.zeros((len(variables) - 1, len(kept)))
    coefficients[kept] = np.linalg.solve(R[:-1, :-1], R[:-1, -1]) * (units[-1] / units[kept])
    spread[kept] = R_inverse * (residual_sd / units[kept, None])
    if constant:
        coefficients[0] += shifts[-1] - shifts[:-1] @ coefficients
        spread[0] -= shifts[:-1] @ spread
    return LeastSquares(
        coefficients=coefficients + 0.0,  # no negative zeros
        standard_errors=np.hypot.reduce(spread, axis=1, initial=0.0),
        dropped=tuple(index for index in range(len(columns)) if index + first not in kept),
        constant=constant,
        regression_df=len(kept) - first,
        residual_df=residual_df,
        regression_norm=math.hypot(*R[first:-1, -1]) * float(units[-1]),
        residual_norm=residual_norm,
        residual_sd=residual_sd,
    )


def _central_value(values: Floats) -> float:
    """The median of a sample. It is one of the values, so a constant column shifts to exact zeros."""
    sample = np.sort(values[:: len(values) // 64 + 1])
    return float(sample[len(sample) // 2])


def _scaled_triangle(variables: Sequence[Floats], shifts: Floats) -> tuple[Floats, Floats]:
    """R, and the unit of each of its columns, which is 1 unless squares would leave float64's range."""
    R = _triangle(variables, shifts)
    if all(1e-100 < largest < 1e100 for largest in np.abs(R).max(axis=0).tolist()):
        return R, np.ones(len(R))
    units = np.array([_unit(values) for values in variables])
    scaled = [values / unit for values, unit in zip(variables, units, strict=True)]
    return _triangle(scaled, shifts / units), units


def _triangle(variables: Sequence[Floats], shifts: Floats) -> Floats:
    """The square R of the shifted variables: each block of rows is factored in cache, then their Rs."""
    width, count = len(variables), len(variables[0])
    height = max(ONE_THREAD, 2 * width)
    storage = np.empty(width * min(count, height))
    triangles = []
    for rows in blocks(count, height):
        block = storage[: width * (rows.stop - rows.start)].reshape(width, -1)
        for values, shift, shifted in zip(variables, shifts, block, strict=True):
            np.subtract(values[rows], shift, out=shifted)
        triangles.append(_factor(block))
    if len(triangles) == 1:
        return triangles[0]
    return _triangle(list(np.concatenate(triangles).T), np.zeros(width))


def _factor(block: Floats) -> Floats:
    """R by Householder reflections of the block set under rows of zeros. The block is overwritten.

    Each row of `block` is one column of the problem. Under zeros, a reflection acts on the block as a
    projection, and its vector is the column itself. T joins the reflections so far into one (the compact
    WY form), so that a column meets them all in two products. That is several times as fast as NumPy's QR.
    """
    width = len(block)
    U, T, squares = np.eye(width), np.zeros((width, width)), np.empty(width)
    for j, column in enumerate(block):
        V, joined = block[:j], T[:j, :j]
        if j:
            U[:j, j] = shares = joined.dot(V.dot(column))
            column -= shares.dot(V)
        squares[j] = square = column.dot(column)
        T[j, j] = 1 / square if square > 1e-260 else 0.0
        if 0 < j < width - 1:
            T[j, :j] = -T[j, j] * V.dot(column).dot(joined)
    return np.sqrt(squares)[:, None] * U


def _without_redundant(R: Floats, noise: Floats) -> tuple[list[int], Floats, Floats]:
    """The columns to keep, their R with y still last, and its inverse without y.

    Column j of R's inverse holds the weights that combine the columns up to j into a unit vector.
    If their noise alone could add up to that vector, column j brings nothing of its own.
    """
    kept = list(range(len(R) - 1))
    while True:
        empty = R.diagonal()[:-1] == 0
        R_inverse = np.linalg.inv(R[:-1, :-1] + np.diag(empty))
        redundant = empty | (noise[kept] @ np.abs(R_inverse) >= 1)
        if not redundant.any():
            return kept, R, R_inverse
        position = int(redundant.argmax())
        del kept[position]
        R = _factor(np.delete(R.T, position, axis=0))


@np.errstate(all="ignore")
def inverse(matrix: Floats) -> Floats | None:
    """LU with row pivoting. Only a zero pivot counts as singular, so a near miss gives huge numbers."""
    try:
        result = np.linalg.inv(matrix) + 0.0  # no negative zeros
    except np.linalg.LinAlgError:
        return None
    ill_conditioned = not np.abs(result * matrix.T).max() < 1e12
    return None if ill_conditioned and _meets_zero_pivot(matrix) else result


def _meets_zero_pivot(matrix: Floats) -> bool:
    """Eliminate by true division. LAPACK multiplies by reciprocals, so even equal rows may not cancel."""
    rest = matrix
    while rest.size:
        index = np.abs(rest[:, 0]).argmax()
        pivot_row, others = rest[index], np.delete(rest, index, axis=0)
        if pivot_row[0] == 0:
            return True
        rest = others[:, 1:] - np.outer(others[:, 0] / pivot_row[0], pivot_row[1:])
    return False
