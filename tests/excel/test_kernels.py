from fractions import Fraction

import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import assume, given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from sixfit.excel.kernels import centred_sums, inverse, least_squares

X = np.array([2.0, 4.0, 8.0])
Y = np.array([3.0, 5.0, 8.0])


@given(
    st.lists(st.tuples(st.integers(-999, 999), st.integers(-999, 999)), min_size=2, max_size=30),
    st.sampled_from([0, 45_000, 1_700_000_000]),
)
def test_both_kernels_give_the_line_that_fractions_give(points, offset):
    xs, ys = [x + offset for x, _ in points], [y for _, y in points]
    assume(len(set(xs)) > 1)
    mean_x, mean_y = Fraction(sum(xs), len(xs)), Fraction(sum(ys), len(ys))
    slope = sum((x - mean_x) * y for x, y in zip(xs, ys, strict=True)) / sum((x - mean_x) ** 2 for x in xs)
    x, y = np.array(xs, float), np.array(ys, float)
    sums = centred_sums(x, y)
    for line in ((sums.intercept, sums.slope), least_squares([x], y, True).coefficients):
        assert line[0] == pytest.approx(float(mean_y - slope * mean_x), rel=1e-11, abs=1e-12 * (offset + 999))
        assert line[1] == pytest.approx(float(slope), rel=1e-11, abs=1e-12)


def test_centred_sums_add_up_over_blocks():
    x, y = np.random.default_rng(1).normal(5, 2, (2, 20_001))
    sums = centred_sums(x, y)
    assert_allclose([sums.xx, sums.xy], np.cov(x, y)[0] * 20_000, rtol=1e-11)
    assert sums.correlation == pytest.approx(np.corrcoef(x, y)[0, 1])


def test_a_constant_whose_mean_rounds_does_not_vary():
    sums = centred_sums(np.full(3, 0.1), Y)
    assert sums.xx == 0
    assert np.isnan([sums.slope, sums.intercept, sums.correlation]).all()


@pytest.mark.parametrize("constant", [True, False])
@pytest.mark.parametrize(("rows", "width"), [(5, 2), (10_001, 1), (50_001, 3), (20_000, 40)])
def test_the_block_agrees_with_statsmodels(rows, width, constant):
    random = np.random.default_rng(rows)
    x = random.normal(50, 10, (rows, width))
    y = 7 + x @ random.uniform(1, 3, width) + random.normal(size=rows)
    oracle = sm.OLS(y, sm.add_constant(x) if constant else x).fit()
    expected = np.full((5, width + 1), np.nan)
    expected[0] = [*oracle.params[::-1], 0][: width + 1]
    expected[1] = [*oracle.bse[::-1], np.nan][: width + 1]
    expected[2:, :2] = (
        (oracle.rsquared, oracle.scale**0.5),
        (oracle.fvalue, oracle.df_resid),
        (oracle.ess, oracle.ssr),
    )
    assert_allclose(least_squares(list(x.T), y, constant).block(), expected, rtol=1e-9)


@pytest.mark.parametrize("constant", [True, False])
@pytest.mark.parametrize("rows", [6, 5_000])
def test_the_later_of_hours_and_minutes_is_dropped(rows, constant):
    random = np.random.default_rng(2)
    minutes = random.integers(6_000, 6_100, rows).astype(float)
    hours = np.array([float(f"{value / 60:.15g}") for value in minutes])
    other, y = random.normal(size=(2, rows))
    for first, second in ((minutes, hours), (hours, minutes)):
        fit = least_squares([first, second, other], y, constant)
        without = least_squares([first, other], y, constant)
        assert fit.dropped == (1,)
        assert fit.residual_df == without.residual_df
        assert_allclose(fit.block()[:2], np.insert(without.block()[:2], 1, 0, axis=1), rtol=1e-9)


def test_a_small_difference_of_large_columns_is_dropped():
    random = np.random.default_rng(3)
    start, duration = np.round(45_000 + random.uniform(0, 9, 20), 4), np.round(random.uniform(0, 1, 20), 4)
    assert least_squares([start, start + duration, duration], random.normal(size=20), True).dropped == (2,)


def test_the_last_of_a_full_set_of_dummies_is_dropped():
    group = np.arange(100_000) % 3
    fit = least_squares([1.0 * (group == index) for index in range(3)], 10.0 + group, True)
    assert fit.dropped == (2,)
    assert_allclose(fit.coefficients, [12, -2, -1, 0])


def test_timestamps_a_second_apart_are_kept():
    fit = least_squares([1_700_000_000 + np.arange(3.0)], np.array([1.0, 3.0, 5.0]), True)
    assert_allclose(fit.coefficients, [1 - 3_400_000_000, 2], rtol=1e-14)


def test_columns_beyond_the_rows_are_dropped():
    fit = least_squares([X, X**2, X**3, X**4], Y, True)
    assert (fit.dropped, fit.residual_df, fit.r_squared) == ((2, 3), 0, 1)
    assert_allclose(fit.coefficients, [2 / 3, 5 / 4, -1 / 24, 0, 0])


def test_nothing_is_left_to_fit_when_x_is_zero_and_there_is_no_constant():
    fit = least_squares([np.zeros(3)], Y, False)
    assert (fit.coefficients.tolist(), fit.dropped, fit.residual_df) == ([0], (0,), 3)


@pytest.mark.parametrize(
    ("unit_x", "unit_y"), [(1e300, 1e300), (1e-300, 1e-300), (1e200, 1), (1e-100, 1e-300)]
)
def test_extreme_units_change_only_the_units(unit_x, unit_y):
    expected = np.array([3 / 2 * unit_y, 23 / 28 * unit_y / unit_x])
    sums, fit = centred_sums(X * unit_x, Y * unit_y), least_squares([X * unit_x], Y * unit_y, True)
    assert_allclose([(sums.intercept, sums.slope), fit.coefficients], [expected, expected], rtol=1e-14)
    assert_allclose([sums.correlation**2, fit.r_squared], 529 / 532, rtol=1e-14)


def test_a_column_whose_length_overflows():
    fit = least_squares([(X - 5) * 5e307], Y, True)
    assert_allclose([*fit.coefficients, fit.residual_sd], [157 / 28, 23 / 28 / 5e307, 14**-0.5])


def test_rank_and_fitted_values_agree_with_the_singular_value_decomposition():
    random = np.random.default_rng(4)
    for rows, rank, width in random.integers(1, 10, (200, 3)):
        x = random.integers(-3, 4, (rows, rank)) @ random.integers(-3, 4, (rank, width))
        design, y = np.column_stack([np.ones(rows), x]), random.normal(size=rows)
        fit = least_squares(list(x.T / 10), y, True)
        assert rows - fit.residual_df == np.linalg.matrix_rank(design)
        fitted = fit.coefficients[0] + x / 10 @ fit.coefficients[1:]
        assert_allclose(fitted, design @ np.linalg.lstsq(design, y)[0], atol=1e-9)


def test_overflow_is_not_finite():
    assert not np.isfinite(centred_sums(X * 1e-300, Y * 1e300).slope)
    assert not np.isfinite(least_squares([X * 1e-300], Y * 1e300, True).coefficients[1])


def test_inverse():
    assert_allclose(inverse(np.array([[4.0, 7.0], [2.0, 6.0]])), [[0.6, -0.7], [-0.2, 0.4]])
    assert_allclose(inverse(np.diag([1e200, 1e-200])), np.diag([1e-200, 1e200]))


@pytest.mark.parametrize("corner", [0, 1, 2.3, 49])
def test_equal_rows_are_singular(corner):
    assert inverse(np.array([[corner, 10.0], [corner, 10.0]])) is None
