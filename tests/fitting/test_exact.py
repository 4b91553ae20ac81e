import math
from fractions import Fraction

import numpy as np
import oracle
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import sixfit
from sixfit.base.decimals import printed_tails
from sixfit.fitting.exact.limbs import BLOCK_ROWS, LIMB_BITS, widen
from sixfit.fitting.exact.moments import moments
from sixfit.problem.data import Variable

seeds = st.integers(0, 2**32)


def assert_exact(fit, expected):
    coefficients, sse, variances = expected
    assert oracle.digits(fit.coefficients, coefficients) >= 15
    assert fit.sse == pytest.approx(float(sse), rel=1e-14)
    errors = [math.sqrt(sse / fit.df * variance) for variance in variances]
    assert fit.standard_errors == pytest.approx(errors, rel=1e-14)


def test_the_worked_example():
    fit = sixfit.fit([4, 5, 9], [60, 85, 127])
    assert fit.coefficients == (320 / 21, 88 / 7)
    assert fit.terms == ("intercept", "x")


@given(
    seeds, st.integers(1, 10), st.sampled_from([0, -7, 2000, 45000, 1.7e9]), st.sampled_from([0, 2, 5, None])
)
def test_polynomials_are_exact_however_ill_conditioned(seed, order, offset, places):
    rng = np.random.default_rng(seed)
    x, y = offset + np.arange(16) * 3 + rng.uniform(0, 2, 16), rng.normal(size=16) * 100
    if places is not None:
        x, y = x.round(places), y.round(places)
    assert_exact(sixfit.fit(x, y, f"poly{order}" if order > 1 else "linear"), oracle.polynomial(x, y, order))


@given(seeds, st.booleans(), st.sampled_from([None, "column", "1/y^2"]))
def test_columns_of_any_scale_with_weights(seed, intercept, weighting):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(12, 3)) * 10.0 ** rng.integers(-15, 15, 3)
    x[:, 1] = [float(f"{value:.4g}") for value in x[:, 1]]
    y, column = rng.uniform(1, 9, 12).round(3), rng.uniform(0.1, 5, 12).round(2)
    weights = {None: None, "column": [*map(oracle.typed, column)], "1/y^2": [*map(Fraction, 1 / (y * y))]}
    rows = [[1, *row] if intercept else row for row in zip(*map(oracle.column, x.T), strict=True)]
    fit = sixfit.fit(x, y, intercept=intercept, weights=column if weighting == "column" else weighting)
    assert_exact(fit, oracle.solve(rows, [*map(oracle.typed, y)], weights[weighting]))


@example(5.56889672e20, 9)  # halfway between two floats
@given(st.floats(1e-305, 1e305), st.integers(1, 17))
def test_a_tail_leads_to_the_decimal_that_a_float_prints_as(value, digits):
    value = float(f"{value:.{digits}g}")
    reached = Fraction(value) * (1 + Fraction(printed_tails(np.array([value]))[0]))
    assert abs(reached / oracle.typed(value) - 1) < 1e-30


def test_more_decimal_places_late_in_a_long_column():
    x = np.arange(40_000.0)
    y = (x * 7) % 13
    x[-2], y[20_000] = 39_998.125, 0.001
    assert_exact(sixfit.fit(x, y), oracle.polynomial(x, y))


def test_repeating_ill_conditioned_rows_loses_nothing():
    rng = np.random.default_rng(1)
    x, y = rng.uniform(-9, -3, 40).round(9), rng.uniform(0.7, 0.9, 40).round(4)
    fit = sixfit.fit(np.tile(x, 1000), np.tile(y, 1000), "poly10")
    assert oracle.digits(fit.coefficients, oracle.polynomial(x, y, 10)[0]) >= 15


@pytest.mark.parametrize("limbs", [1, 2])
def test_the_largest_limbs_in_every_row_are_added_without_rounding(limbs):
    rng = np.random.default_rng(limbs)
    full = sum((2 ** (LIMB_BITS - 1) - 1) << LIMB_BITS * level for level in range(limbs))
    x = (full - rng.integers(0, 3, 2 * BLOCK_ROWS + 1)).astype(float)
    column = widen(Variable("x", x), typed=False)
    wholes = [int(Fraction(value) / column.unit) for value in x.tolist()]
    for weights in (None, column):
        sums = moments([column], weights, [(), (0,), (0, 0), (0, 0, 0)], len(x))
        extra = weights is not None
        assert sums == {(0,) * k: sum(whole ** (k + extra) for whole in wholes) for k in range(7)}


def test_errors_past_the_range_of_a_float_are_refused():
    x, y = np.array([1, 2, 4, 7]), [1e-300, 3e-300, 2e-300, 9e-300]
    for scale, model in [(1e-310, "linear"), (1e-160, "a+b*(x*1E160)^2")]:
        with pytest.raises(sixfit.InputError) as refusal:
            sixfit.fit(x * scale, y, model)
        assert refusal.value.message.key == "input.out_of_range"


@pytest.mark.parametrize("scale", ["e300", "e-300"])
def test_extreme_magnitudes(scale):
    x, y = ([float(f"{value}{scale}") for value in column] for column in ([4, 5, 9], [6, 8.5, 12.7]))
    comparison = sixfit.compare(x, y)
    assert comparison.fit.coefficients == pytest.approx(
        (float(f"{32 / 21}{scale}"), 8.8 / 7), rel=1e-15, abs=0
    )
    assert comparison.fit.sse is None
    assert comparison.verdict.cause == "magnitude"


def test_nanosecond_timestamps_keep_their_last_digits():
    x = [1_700_000_000_000_000_001 + 1001 * k * k for k in range(6)]
    y = [1, 3, 2, 7, 9, 16]
    assert_exact(sixfit.fit(np.array(x), y), oracle.solve([[1, a] for a in x], y))


def test_a_typed_tenth_is_a_tenth():
    fit = sixfit.fit([0.1, 0.2, 0.3, 0.7], [0.3, 0.6, 0.9, 2.1])
    assert (fit.coefficients, fit.sse, fit.r_squared, fit.p_values) == ((0, 3), 0, 1, (None, None))


def test_rounding_at_15_digits_is_not_reported_as_error():
    x = [1, 2, 4, 5, 7]
    fit = sixfit.fit(x, [float(f"{a / 3:.15g}") for a in x])
    assert fit.perfect
    assert fit.p_values == (None, None)


def test_a_column_that_rounding_alone_sets_apart_is_redundant():
    minutes, y = [17, 43, 61, 95, 128], [1.4, 1.9, 2.3, 2.9, 3.7]
    comparison = sixfit.compare([[m, float(f"{m / 60:.15g}")] for m in minutes], y)
    assert comparison.fit.coefficients == (*sixfit.fit(minutes, y).coefficients, 0)
    assert comparison.fit.df == 3
    assert [(w.code, w.values["terms"]) for w in comparison.warnings] == [("redundant", ["x2"])]


def test_powers_are_redundant_only_with_too_few_distinct_values():
    x, y = [2020.1, 2020.1, 2021.3, 2022, 2022], [1, 2, 4, 3, 5]
    fit = sixfit.fit(x, y, "poly4")
    assert fit.coefficients[3:] == (0, 0)
    assert oracle.digits(fit.coefficients[:3], oracle.polynomial(x, y, 2)[0]) >= 15


def test_a_linear_formula_is_solved_exactly_in_its_own_order():
    x, y = [2010.1, 2011.2, 2012, 2013, 2015.5, 2016, 2019], [3, 5, 4, 8, 9, 14, 13]
    rows = [[t**4, (t - 2000) / 10, 1, t * t] for t in map(oracle.typed, x)]
    fit = sixfit.fit(x, y, "q*x^4 + b*(x-2000)/10 + a + c*x*x + 2*x")
    assert fit.terms == ("q", "b", "a", "c")
    assert_exact(fit, oracle.solve(rows, [b - 2 * oracle.typed(a) for a, b in zip(x, y, strict=True)]))


@pytest.mark.parametrize("model", ["exp", "log", "power"])
def test_logarithmic_models(model):
    x, y = np.array([1, 2, 3.5, 5, 8]), np.array([2.2, 3.1, 5.9, 8.8, 21])
    b, a = np.polyfit(x if model == "exp" else np.log(x), y if model == "log" else np.log(y), 1)
    assert sixfit.fit(x, y, model).coefficients == pytest.approx((a if model == "log" else math.exp(a), b))


def test_a_set_intercept():
    fit = sixfit.fit([1, 2, 4], [3.1, 4.2, 6.1], intercept_at=2.1)
    assert fit.coefficients == (2.1, float(Fraction("21.2") / 21))
    assert fit.standard_errors[0] is None
