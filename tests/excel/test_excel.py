import subprocess
import sys
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from sixfit import InputError
from sixfit.excel import (
    CORREL,
    FORECAST,
    GROWTH,
    INTERCEPT,
    LINEST,
    LOGEST,
    MINVERSE,
    MMULT,
    PEARSON,
    RSQ,
    SLOPE,
    STEYX,
    TREND,
    ExcelError,
)

# By hand: xx = 56/3, xy = 46/3, yy = 38/3, and the squared residuals add up to 1/14.
X, Y = [2, 4, 8], [3, 5, 8]
TWO_X = [[1, 0], [0, 1], [1, 1], [2, 1]]
PLANE = [3, 4, 6, 8]  # 1 + 2·x1 + 3·x2


def assert_cells(result, expected):
    assert_allclose(result, np.array(expected, float), rtol=1e-12, atol=1e-13, strict=True)


def test_the_line_and_its_statistics():
    results = [function(Y, X) for function in (SLOPE, INTERCEPT, RSQ, STEYX, CORREL, PEARSON)]
    r = (529 / 532) ** 0.5
    assert results == pytest.approx([23 / 28, 3 / 2, r * r, 14**-0.5, r, r], rel=1e-14)
    assert {type(result) for result in results} == {float}


@pytest.mark.parametrize(
    "x",
    [
        (2.0, 4.0, 8.0),
        [[2, 4, 8]],
        [np.array([2]), np.array([4]), np.array([8])],
        np.array(X, np.uint8),
        pd.Series(X, dtype="Int64", index=[9, 8, 7]),
        pd.DataFrame({"x": X}),
        [Decimal(2), Fraction(4), np.float32(8)],
        [timedelta(days=days) for days in X],
        [date(1900, 1, day) for day in X],
    ],
)
def test_every_kind_of_range(x):
    assert FORECAST(28, Y, x) == pytest.approx(24.5)


@pytest.mark.parametrize("cell", [None, np.nan, "7", "", True, np.False_, pd.NA, pd.NaT])
def test_a_cell_without_a_number_skips_its_pair_but_stops_linest(cell):
    assert SLOPE([*Y, cell, 9], [*X, 9, cell]) == pytest.approx(23 / 28)
    with pytest.raises(ExcelError, match="#VALUE!: row 4, column 1 of known_y"):
        LINEST([*Y, cell], [*X, 9])


def test_masked_cells_are_blank():
    assert SLOPE([*Y, 0], np.ma.masked_equal([*X, -999], -999)) == pytest.approx(23 / 28)


@pytest.mark.parametrize(
    ("cell", "serial"),
    [
        (date(1998, 7, 5), 35_981),
        (datetime(1998, 7, 5, 6), 35_981.25),
        (pd.Series(pd.to_datetime(["1998-07-05 12:00"])), 35_981.5),
        (pd.Series(pd.to_datetime(["1998-07-05 12:00+09:00"])), 35_981.5),
        (date(1900, 3, 1), 61),
        (time(18), 0.75),
    ],
)
def test_dates_are_serial_numbers(cell, serial):
    assert_cells(MMULT(cell, 1), [[serial]])


def test_pairs_are_read_row_by_row():
    assert SLOPE([[2, 4], [6, 8]], [1, 2, 3, 4]) == 2


def test_forecast_takes_the_shape_of_x():
    assert FORECAST(None, Y, X) == pytest.approx(1.5)
    assert_cells(FORECAST([[0, 28, "text"]], Y, X), [[1.5, 24.5, np.nan]])


def test_steyx_keeps_its_digits_on_a_close_fit():
    y = np.array(X) * 2.0**30 + Y
    assert STEYX(y, X) == pytest.approx(14**-0.5, rel=1e-5)


def test_linest_lists_the_last_x_first_and_pads_its_statistics():
    assert_cells(LINEST(PLANE, TWO_X), [[3, 2, 1]])
    assert_cells(LINEST([PLANE], np.transpose(TWO_X)), [[3, 2, 1]])
    assert np.isnan(LINEST(PLANE, TWO_X, None, True)[2:, 2]).all()


@pytest.mark.parametrize("false", [False, 0, "false", [[False]], np.False_])
def test_linest_through_the_origin(false):
    slope, sse = 90 / 84, 98 - 90**2 / 84
    expected = [
        [slope, 0],
        [(sse / 2 / 84) ** 0.5, np.nan],
        [1 - sse / 98, (sse / 2) ** 0.5],
        [(98 - sse) / (sse / 2), 2],
        [98 - sse, sse],
    ]
    assert_cells(LINEST(Y, X, false, 1), expected)


def test_linest_gives_a_constant_x_no_slope():
    assert_cells(LINEST([1, 2, 6], [0.1, 0.1, 0.1]), [[0, 3]])


def test_logest_exponentiates_only_its_first_row():
    result, on_logarithms = LOGEST(Y, X, True, True), LINEST(np.log(Y), X, True, True)
    assert_cells(result, [np.exp(on_logarithms[0]), *on_logarithms[1:]])
    assert_cells(LOGEST([2, 4, 8], None, False), [[2, 1]])


def test_predictions_follow_the_layout_of_their_arguments():
    assert_cells(TREND(Y, X, [[0, 28]]), [[1.5, 24.5]])
    assert_cells(TREND([[2, 4], [6, 8]]), [[2, 4], [6, 8]])
    assert_cells(TREND(PLANE, TWO_X, [[0, 0], [5, 5], [1, 2]]), [[1], [26], [9]])
    assert_cells(TREND([PLANE], np.transpose(TWO_X), [[0, 5, 1], [0, 5, 2]]), [[1, 26, 9]])
    assert_cells(TREND(Y, X, 84, False), [[90]])
    assert_cells(GROWTH([6, 12, 24], None, [0, 4]), [[3], [48]])


def test_matrices():
    assert_cells(MMULT([[1, 2, 3]], [4, 5, 6]), [[32]])
    assert_cells(MINVERSE([[4, 7], [2, 6]]), [[0.6, -0.7], [-0.2, 0.4]])


def test_a_cell_that_overflows_is_an_error_by_itself():
    assert_cells(MMULT([1, 1e200], 1e200), [[1e200], [np.nan]])
    assert_cells(GROWTH([2, 4, 8], None, [4, 9_999]), [[16], [np.nan]])


def test_arguments_are_left_unchanged():
    y, x = np.array(Y, float), np.array(X, float)
    y.flags.writeable = x.flags.writeable = False
    assert all(np.isfinite(function(y, x)).all() for function in (SLOPE, LINEST, LOGEST, TREND, GROWTH))


@pytest.mark.parametrize(
    ("function", "arguments", "code"),
    [
        (SLOPE, (Y, [1, 2]), "#N/A"),
        (SLOPE, (Y, [0.1, 0.1, 0.1]), "#DIV/0!"),
        (SLOPE, (1, 2), "#DIV/0!"),
        (SLOPE, ([], []), "#DIV/0!"),
        (SLOPE, (Y, np.array([True, False, True])), "#DIV/0!"),
        (SLOPE, (Y, [1, 2, np.inf]), "#NUM!"),
        (SLOPE, (Y, [1, 2, 10**400]), "#NUM!"),
        (SLOPE, ([0, 1e300], [0, 1e-300]), "#NUM!"),
        (SLOPE, (Y, [[1, 2], [3]]), "#VALUE!"),
        (SLOPE, (Y, [[1, 2], 3]), "#VALUE!"),
        (SLOPE, (Y, [[[1, 2, 3]]]), "#VALUE!"),
        (SLOPE, (Y, np.ones((3, 1, 1))), "#VALUE!"),
        (SLOPE, (Y, {1, 2, 3}), "#VALUE!"),
        (RSQ, ([5, 5, 5], X), "#DIV/0!"),
        (STEYX, ([1, 2, None], X), "#DIV/0!"),
        (STEYX, (Y, [1, 1, 1]), "#DIV/0!"),
        (FORECAST, ("soon", Y, X), "#VALUE!"),
        (LINEST, (Y, [X]), "#REF!"),
        (LINEST, ([],), "#VALUE!"),
        (LINEST, (Y, X, "maybe"), "#VALUE!"),
        (LOGEST, ([1, 0, 2],), "#NUM!"),
        (GROWTH, ([1, -1, 2],), "#NUM!"),
        (TREND, (PLANE, TWO_X, [1, 2]), "#REF!"),
        (TREND, (Y, X, [1, None]), "#VALUE!"),
        (MMULT, (X, Y), "#VALUE!"),
        (MMULT, (None, 1), "#VALUE!"),
        (MMULT, (1e200, 1e200), "#NUM!"),
        (MINVERSE, (X,), "#VALUE!"),
        (MINVERSE, ([[1, 2], [2, 4]],), "#NUM!"),
    ],
)
def test_errors_carry_their_code_in_both_languages(function, arguments, code):
    with pytest.raises(InputError) as caught:
        function(*arguments)
    assert caught.value.code == code
    assert str(caught.value).startswith(code)
    assert caught.value.message.text("ja").startswith(code)


def test_neither_pandas_nor_scipy_is_loaded():
    script = "import sys, sixfit.excel as e; e.LINEST([1, 3]); print({'pandas', 'scipy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
