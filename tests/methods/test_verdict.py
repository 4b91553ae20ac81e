import numpy as np
import pytest

import sixfit
from sixfit.analysis.opening import open_table
from sixfit.analysis.results import run

STEPS = np.arange(8.0)
Y = np.array([3.1, 3.9, 5.2, 5.8, 7.1, 8.3, 8.8, 10.4])


@pytest.mark.parametrize("model", ["a+b*x+c*x^2", "poly2", "c*x^2+a+x*b"])
def test_a_quadratic_on_years_is_cured_by_the_subtraction_named(model):
    verdict = sixfit.compare(2010 + STEPS, Y, model).verdict
    assert "subtract 2014 from" in verdict.message.text()
    assert sixfit.compare(STEPS - 4, Y, model).verdict.off == ()


@pytest.mark.parametrize("settings", [{"model": "a+b/x"}, {"model": "poly3", "intercept": False}])
def test_subtraction_is_not_offered_where_it_would_change_the_model(settings):
    assert sixfit.compare(1.7e9 + 60 * STEPS, Y, **settings).verdict.cause == "alike"


def test_a_tiny_term_among_unlike_columns_is_named():
    other = np.array([3.0, -1, 4, -1, -5, 9, -2, -6])
    verdict = sixfit.compare(np.c_[STEPS, other], 0.1 + 1.3 * STEPS + 1e-11 * other).verdict
    assert verdict.cause == "small"
    assert "“x2”" in verdict.message.text()


def test_columns_that_almost_repeat_each_other():
    assert sixfit.compare(np.c_[STEPS, STEPS + 1e-6 * (STEPS % 3)], Y).verdict.cause == "collinear"


def test_weights_that_rest_on_one_row():
    assert sixfit.compare(STEPS[1:5], Y[:4], weights=[1e-20, 1, 1e20, 1]).verdict.cause == "uneven_weights"


def test_nineteen_digits_are_lost_before_any_subtraction():
    x = [1_700_000_000_000_000_001 + 1003 * step for step in range(8)]
    assert sixfit.compare(x, Y).verdict.cause == "too_many_digits"
    with pytest.raises(sixfit.InputError, match="within 15 digits"):
        sixfit.fit([x[0] + step for step in range(8)], Y)


def test_a_formula_far_from_zero_is_cured_as_the_verdict_says():
    x, y = 44197 + STEPS, 50 * np.exp(-STEPS / 2)
    assert "Write (x-44197) in place of x" in sixfit.compare(x, y, "a/EXP(b*x)").verdict.message.text()
    assert sixfit.fit(x, y, "a/EXP(b*(x-44197))").coefficients == pytest.approx((50, 0.5))


@pytest.mark.parametrize("start", ["09:00", "10:15", "19:55"])
def test_readings_a_second_apart_are_cured_whenever_they_start(start):
    y = [20.0, 20.35, 20.7, 20.95, 21.3, 21.55, 21.9, 22.25, 22.5, 22.85]
    text = "t,y\n" + "".join(f"2025-04-13 {start}:0{second},{value}\n" for second, value in enumerate(y))
    table, analysis, _ = open_table(text.encode(), {})
    (cure,) = run(table, analysis).verdict.message.cures
    assert run(table, analysis.cured(cure)).verdict.off == ()
