import json

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from answers.diagnostics.simulation import (
    CLEAN,
    DESIGNS,
    FAULTS,
    STANDARDS,
    calibrations,
    codes,
    false_alarms,
    readings,
)
from hypothesis import given
from hypothesis import strategies as st
from statsmodels.stats.outliers_influence import variance_inflation_factor

import sixfit
from sixfit.answers.diagnostics import diagnose

X = [10, 8, 13, 9, 11, 14, 6, 4, 12, 7, 5]
ANSCOMBE = [
    (X, [8.04, 6.95, 7.58, 8.81, 8.33, 9.96, 7.24, 4.26, 10.84, 4.82, 5.68]),
    (X, [9.14, 8.14, 8.74, 8.77, 9.26, 8.10, 6.13, 3.10, 9.13, 7.26, 4.74]),
    (X, [7.46, 6.77, 12.74, 7.11, 7.81, 8.84, 6.08, 5.39, 8.15, 6.42, 5.73]),
    ([8] * 7 + [19] + [8] * 3, [6.58, 5.76, 7.71, 8.84, 8.47, 7.04, 5.25, 12.50, 5.56, 7.91, 6.89]),
]


def noise(n, seed=1):
    return np.random.default_rng(seed).normal(size=n)


def test_anscombes_sets_get_four_readings():
    fits = [sixfit.fit(x, y) for x, y in ANSCOMBE]
    assert [codes(fit) for fit in fits] == [[], ["curvature"], ["outlier"], ["decides_slope"]]
    third, fourth = (diagnose(fit).findings[0].text() for fit in fits[2:])
    assert "Row 3 lies far above" in third
    assert "would be 0.345, not 0.5" in third
    assert "Row 8 alone" in fourth


def assert_agrees(diagnosis, design, y, weights):
    roots = np.sqrt(weights)
    result = sm.OLS(y * roots, design * roots[:, None]).fit()
    influence = result.get_influence()
    assert diagnosis.residual * roots == pytest.approx(result.resid, rel=1e-6, abs=1e-7)
    assert diagnosis.leverage == pytest.approx(influence.hat_matrix_diag, rel=1e-6)
    assert diagnosis.studentised == pytest.approx(influence.resid_studentized_external, rel=1e-5, abs=1e-6)
    assert diagnosis.cooks_distance == pytest.approx(influence.cooks_distance[0], rel=1e-5, abs=1e-9)


@given(st.integers(0, 10**6), st.integers(1, 4), st.booleans(), st.booleans())
def test_influence_agrees_with_statsmodels(seed, columns, weighted, intercept):
    rng = np.random.default_rng(seed)
    n = rng.integers(columns + 4, 40)
    x, y = rng.normal(3, 2, (n, columns)), rng.normal(size=n)
    weights = rng.uniform(0.1, 9, n) if weighted else None
    diagnosis = diagnose(sixfit.fit(x, y, intercept=intercept, weights=weights))
    design = sm.add_constant(x) if intercept else x
    assert_agrees(diagnosis, design, y, weights if weighted else np.ones(n))
    assert len(diagnosis.vif) == (columns if columns > 1 else 0)
    for j, (_, factor) in enumerate(diagnosis.vif):
        others = np.delete(design, j + intercept, axis=1)
        r_squared = sm.WLS(x[:, j], others, weights if weighted else 1.0).fit().rsquared
        assert factor == pytest.approx(1 / (1 - r_squared))
        if intercept and not weighted:
            assert factor == pytest.approx(variance_inflation_factor(design, j + 1))


def test_influence_of_curves_agrees_with_statsmodels():
    x, ones = np.arange(1.0, 21), np.ones(20)
    y = 5 * np.exp(0.1 * x) + noise(20) / 3
    assert_agrees(diagnose(sixfit.fit(x + 2000, y, "poly4")), np.vander(x - 10, 5), y, ones)
    power = sixfit.fit(x, y, "power", weights="1/x")
    assert_agrees(diagnose(power), np.vander(np.log(x), 2), np.log(y), 1 / x)
    fit = sixfit.fit(x, y, "a*EXP(b*x)")
    a, b = fit.coefficients
    jacobian = np.column_stack([np.exp(b * x), a * x * np.exp(b * x)])
    assert_agrees(diagnose(fit), jacobian, y - a * np.exp(b * x), ones)


@pytest.mark.parametrize("model", CLEAN)
def test_clean_data_seldom_get_a_finding(model):
    rates = [false_alarms(model, design, n, 15, seed=1) for design in DESIGNS for n in (10, 30, 200)]
    assert np.mean(rates) < 0.06


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_is_named_and_named_alone(fault):
    assert readings(fault, 100, 40, seed=1)[fault,] >= 34


@pytest.mark.parametrize("n", [12, 60, 20_000])
@pytest.mark.parametrize("shape", [np.exp, np.sqrt, np.reciprocal, np.square])
def test_a_smooth_curve_is_only_curvature(shape, n):
    x = np.linspace(1, 7, n)
    assert codes(sixfit.fit(x, shape(x))) == ["curvature"]


def test_an_outlier_is_found_beside_a_curve():
    x = np.linspace(0, 10, 60)
    y = x**2 + noise(60)
    y[30] += 60
    assert codes(sixfit.fit(x, y)) == ["outlier", "curvature"]


def test_outliers_do_not_hide_each_other_and_keep_their_row_numbers():
    x = np.arange(16.0)
    y = x + noise(16) / 10
    y[[0, 5, 9]] += [np.nan, 5, 5]
    (finding,) = diagnose(sixfit.fit(x, y)).findings
    assert sorted(finding.values["rows"]) == [6, 10]


def test_a_far_row_that_makes_the_trend_decides_the_slope():
    x, y = np.append(noise(20, 2), 15), np.append(noise(20, 4), 12)
    (finding,) = diagnose(sixfit.fit(x, y)).findings
    assert finding.code == "decides_slope"
    assert f"would be {np.polyfit(x[:-1], y[:-1], 1)[0]:.3g}," in finding.text()


def test_spread_is_cured_by_the_weights_it_suggests():
    x = np.linspace(1, 50, 200)
    y = 2 * x + x * noise(200) / 10
    assert "1/x²" in diagnose(sixfit.fit(x, y)).findings[0].text()
    assert codes(sixfit.fit(x, y, weights="1/x^2")) == []
    assert codes(sixfit.fit(-x, y)) == ["shrinking_spread"]


def test_a_wrongly_held_intercept_is_not_called_curvature():
    x = np.arange(1.0, 21)
    assert codes(sixfit.fit(x, 10 + x + noise(20) / 2, intercept=False)) == ["held_intercept"]


def test_collinear_and_curved_columns_are_named():
    x = noise((80, 3))
    y = x.sum(axis=1) + noise(80, 2)
    assert "“x2”" in diagnose(sixfit.fit(x, y + 2 * x[:, 1] ** 2)).findings[0].text()
    x[:, 2] = x[:, 0] + x[:, 2] / 20
    (finding,) = diagnose(sixfit.fit(x, x.sum(axis=1) + noise(80, 2))).findings
    assert finding.text().startswith("“x1” and “x3” are almost determined")


def test_sorting_by_y_is_not_serial_correlation():
    x = noise(200)
    y = x + noise(200, 2)
    assert codes(sixfit.fit(x[y.argsort()], np.sort(y))) == []


def test_trivial_effects_on_many_rows_are_not_reported():
    x, e = np.linspace(-1, 1, 300_000), noise(300_001)
    y = x + 0.1 * x**2 + (e[1:] + 0.05 * e[:-1]) * (1 + 0.05 * x)
    y[1234] += 7
    assert codes(sixfit.fit(x, y)) == []
    y[1234] += 1000
    assert diagnose(sixfit.fit(x, y)).named_rows == [1235]


@pytest.mark.parametrize(
    ("x", "y", "why"),
    [
        (range(9), np.arange(9) / 3, "perfect"),
        (range(9), [4] * 9, "perfect"),
        ([1, 2], [3, 5], "too_few"),
        ([1, 2, 3, 90], [1, 4, 9, 0], "too_few"),
    ],
)
def test_nothing_is_found_where_nothing_can_be(x, y, why):
    diagnosis = diagnose(sixfit.fit(x, y))
    assert diagnosis.findings == ()
    assert [message.code for message in diagnosis.summary] == [why]


@given(
    st.lists(st.tuples(st.integers(1, 6), st.integers(1, 4) | st.integers(1, 999)), min_size=2, max_size=25),
    st.sampled_from(["linear", "poly3", "exp", "log", "a*x+b/x"]),
    st.sampled_from([1, 1e-140, 1e140]),
    st.sampled_from([None, "1/y^2"]),
)
def test_any_fit_gives_strict_json_in_both_languages(points, model, scale, weights):
    x, y = np.array(points, float).T
    try:
        fit = sixfit.fit(x, y * scale, model, weights=weights)
    except sixfit.InputError:
        return
    for language in ("en", "ja"):
        result = json.loads(json.dumps(diagnose(fit).to_dict(language), allow_nan=False))
        assert sum(result["leverage"]) == pytest.approx(fit.n - fit.df)


def test_a_shortened_table_keeps_the_most_influential_rows():
    assert [row[0] for row in diagnose(sixfit.fit(*ANSCOMBE[2])).table(2).rows] == [3, 6]
    assert diagnose(sixfit.fit(*ANSCOMBE[3])).table(1).rows[0][0] == 8
    assert [row[0] for row in diagnose(sixfit.fit(*ANSCOMBE[0])).table().rows] == list(range(1, 12))


@pytest.mark.filterwarnings("error")
def test_values_near_the_largest_float_give_the_same_findings():
    x, y = [1, 2, 3, 4, 5, 6, 7, 8, 9, 40], np.array([5.1, 4.9, 5, 5.2, 4.8, 5.1, 4.9, 5, 5.1, 5.9])
    small, large = (diagnose(sixfit.fit(x, y * scale)).findings for scale in (1, 1e307))
    assert small
    assert [finding.code for finding in large] == [finding.code for finding in small]


@pytest.mark.parametrize(("header", "offered"), [("Dose (nM)", True), ("濃度", True), ("staff", False)])
def test_a_line_through_a_dose_response_is_offered_the_sigmoid(header, offered):
    doses = np.repeat([0, 0.1, 1, 3, 10, 30, 100, 300, 1000, 10_000], 3)
    y = 100 / (1 + doses / 12) + 3 * noise(30)
    findings = diagnose(sixfit.fit(pd.Series(doses, name=header), y)).findings
    cures = [cure.changes for found in findings for cure in getattr(found, "cures", ())]
    assert (cures == [{"model": "d+(a-d)/(1+(x/c)^b)"}]) == offered
    assert not offered or [found.code for found in findings] == ["curvature"]


def test_growing_scatter_in_a_few_standards_is_seldom_blamed_on_a_row():
    weighted, blamed, _ = calibrations(STANDARDS["8, from 1 to 1,000"], 200)
    assert (weighted > 0.85, blamed <= 0.01) == (True, True)
