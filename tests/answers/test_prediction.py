import math

import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize, stats

import sixfit
from sixfit.answers.inversion import recoveries
from sixfit.answers.toolpak import toolpak_report

seeds = st.integers(0, 2**32)


def sample(seed, columns=1):
    rng = np.random.default_rng(seed)
    x = rng.uniform(1, 10, (20, columns))
    return rng, x, 5 + x @ rng.uniform(1, 3, columns) + rng.normal(size=20) * 0.4


@given(seeds, st.integers(1, 3), st.booleans(), st.booleans())
def test_intervals_and_the_report_agree_with_statsmodels(seed, columns, intercept, weighted):
    rng, x, y = sample(seed, columns)
    weights, new = rng.uniform(0.2, 5, 20) if weighted else None, rng.uniform(-5, 20, (4, columns))
    design = sm.add_constant if intercept else np.asarray
    peer = sm.WLS(y, design(x), weights if weighted else 1.0).fit()
    frame = peer.get_prediction(design(new), weights=2.0 if weighted else 1.0).summary_frame(0.1)
    fit = sixfit.fit(x, y, intercept=intercept, weights=weights)
    found = sixfit.predict(fit, new, 0.9, weight=2.0)
    assert np.c_[found.y, *found.ci, *found.pi] == pytest.approx(frame.drop(columns="mean_se").to_numpy())

    summary, anova, coefficients = toolpak_report(fit, 0.9)
    assert [row[1] for row in summary.rows[1:4]] == pytest.approx(
        [peer.rsquared, peer.rsquared_adj, peer.scale**0.5]
    )
    assert anova.rows[0][1:] == pytest.approx(
        (peer.df_model, peer.ess, peer.mse_model, peer.fvalue, peer.f_pvalue)
    )
    table = np.c_[peer.params, peer.bse, peer.tvalues, peer.pvalues, peer.conf_int(), peer.conf_int(0.1)]
    assert np.array([row[1:] for row in coefficients.rows]) == pytest.approx(table)


def test_the_report_counts_only_the_columns_kept():
    _, x, y = sample(0)
    alone, doubled = toolpak_report(sixfit.fit(x, y)), toolpak_report(sixfit.fit(np.c_[x, 2 * x], y))
    for table in (0, 1):
        assert [row[1:] for row in doubled[table].rows] == [row[1:] for row in alone[table].rows]


def test_a_weight_rule_applies_at_the_new_point():
    _, x, y = sample(1)
    by_rule = sixfit.predict(sixfit.fit(x, y, weights="1/x^2"), [4])
    by_column = sixfit.fit(x, y, weights=1 / x**2)
    assert np.ravel(by_rule.pi) == pytest.approx(np.ravel(sixfit.predict(by_column, [4], weight=1 / 16).pi))
    assert np.isnan(sixfit.predict(by_column, [4]).pi).all()


def test_a_high_order_on_years_predicts_as_on_small_x():
    _, x, y = sample(2)
    x = x.round(1)
    near, far = sixfit.fit(x, y, "poly6"), sixfit.fit((x + 2010).round(1), y, "poly6")
    assert np.ravel(sixfit.predict(far, [2015, 2021]).pi) == pytest.approx(
        np.ravel(sixfit.predict(near, [5, 11]).pi)
    )


def test_an_exponential_on_dates_predicts_though_its_multiplier_overflows():
    y = [30, 22, 15, 12, 8]
    fit, near = sixfit.fit(np.arange(45000, 45005), y, "exp"), sixfit.fit(np.arange(5), y, "exp")
    assert fit.coefficients[0] is None
    assert np.ravel(sixfit.predict(fit, [45006]).pi) == pytest.approx(np.ravel(sixfit.predict(near, [6]).pi))


def test_a_nonlinear_fit_agrees_with_curve_fit():
    rng, x, _ = sample(3)
    y = 9 * x[:, 0] / (2 + x[:, 0]) + rng.normal(size=20) * 0.1
    values, covariance = optimize.curve_fit(lambda x, a, b: a * x / (b + x), x[:, 0], y, sigma=x[:, 0] ** 0.5)
    fit = sixfit.fit(x, y, "a*x/(b+x)", weights="1/x")
    assert fit.coefficients == pytest.approx(values, rel=1e-5)
    assert fit.standard_errors == pytest.approx(np.sqrt(covariance.diagonal()), rel=1e-4)
    gradient = np.array([4 / (values[1] + 4), -values[0] * 4 / (values[1] + 4) ** 2])
    found = sixfit.predict(fit, [4])
    assert found.ci[1] - found.y == pytest.approx(
        stats.t.ppf(0.975, 18) * (gradient @ covariance @ gradient) ** 0.5, 1e-4
    )


@given(seeds, st.integers(1, 5), st.floats(-100, 100))
def test_the_inverse_of_a_line_is_the_textbook_calibration_interval(seed, readings, reading):
    _, x, y = sample(seed)
    line = stats.linregress(x[:, 0], y)
    s = math.sqrt(np.sum((y - line.intercept - line.slope * x[:, 0]) ** 2) / 18)
    root = (reading - line.intercept) / line.slope
    error = s / line.slope * math.sqrt(1 / readings + 1 / 20 + (root - x.mean()) ** 2 / (20 * x.var()))
    found = sixfit.invert(sixfit.fit(x, y), [reading], readings=readings)
    assert np.ravel(found.interval) == pytest.approx(
        root + np.array([-1, 1]) * stats.t.ppf(0.975, 18) * error
    )
    assert found.outside[0] == (not x.min() <= root <= x.max())


@pytest.mark.parametrize("model", ["exp", "log", "power", "poly2", "a*x/(b+x)"])
def test_inverting_undoes_predicting(model):
    _, x, y = sample(4)
    fit, asked = sixfit.fit(x, y, model), [1e-6, 0.5, 3, 12]
    assert sixfit.invert(fit, sixfit.predict(fit, asked).y).x == pytest.approx(asked, rel=1e-7)


def test_a_parabola_has_two_answers_or_none():
    x = np.arange(-3, 4)
    found = sixfit.invert(sixfit.fit(x, 9 - x**2, "poly2"), [5, 9 - 1e-10, 10, -7])
    assert found.x[:2] == pytest.approx([-2, -1e-5], rel=1e-4)
    assert found.others[0] == pytest.approx([2])
    assert math.isnan(found.x[2])
    assert (abs(found.x[3]), found.outside[3]) == (4, True)


def test_a_pole_is_not_a_root():
    x = np.array([-3, -2, -1.1, 1, 2, 3.3])
    assert sixfit.invert(sixfit.fit(x, 1 / x, "a/x"), [0.4]).to_dicts()[0]["other_x"] == []


def test_a_slope_that_cannot_be_told_from_zero_bounds_nothing():
    (found,) = sixfit.invert(sixfit.fit([4, 5, 9], [60, 85, 127]), [100]).to_dicts()
    assert (found["x"], found["interval"]) == (pytest.approx(445 / 66), None)


def test_recovery_of_standards():
    back, percent = recoveries(sixfit.fit([0, 5, 10], [0, 13, 20]), np.arange(3))
    assert back == pytest.approx([-0.5, 6, 9.5])
    assert percent == pytest.approx([math.nan, 120, 95], nan_ok=True)


def test_safety_stock():
    stock = sixfit.safety_stock(sixfit.fit([4, 5, 9], [60, 85, 127]), lead_time=4, service_level=0.975)
    assert stock.with_forecast == pytest.approx(1.959964 * math.sqrt(1682 / 21) * 2)
    assert stock.without_forecast == pytest.approx(1.959964 * np.std([60, 85, 127], ddof=1) * 2)
