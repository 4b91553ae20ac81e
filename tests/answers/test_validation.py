import numpy as np
import pytest
import statsmodels.api as sm
from commanding import codes, csv
from scipy import stats

import sixfit

X = np.repeat([1.0, 2, 5, 10, 50, 100], 3)
Y = np.round(20 * X * (1 + np.random.default_rng(4).normal(0, 0.03, 18)), 2)


@pytest.mark.parametrize("rule", [None, "1/x^2"])
def test_the_figures_agree_with_statsmodels(rule):
    weights = X**-2 if rule else np.ones(18)
    line, means = (
        sm.WLS(Y, design, weights).fit() for design in (sm.add_constant(X), 1.0 * (X[:, None] == X[::3]))
    )
    found = sixfit.validate(sixfit.fit(X, Y, weights=rule))
    assert (found.limits.lod, found.limits.loq) == pytest.approx(
        np.array([3.3, 10]) * line.scale**0.5 / line.params[1]
    )
    assert found.limits.source == ("lowest_standard" if rule else "residual_sd")
    assert (found.lack_of_fit.f, found.lack_of_fit.p) == pytest.approx(means.compare_f_test(line)[:2])
    back = (Y - line.params[0]) / line.params[1]
    assert [level.recovery for level in found.levels] == pytest.approx(
        100 * back.reshape(6, 3).mean(1) / X[::3]
    )
    assert [level.rsd for level in found.levels] == pytest.approx(
        100 * stats.variation(back.reshape(6, 3), 1, ddof=1)
    )
    errors = {each.rule: each.error for each in found.weightings}
    assert errors[rule] == pytest.approx(100 * np.abs(back / X - 1).sum())
    assert list(errors.values()) == sorted(errors.values())


def test_a_curves_limits_are_where_it_has_moved_from_the_blanks():
    x = np.repeat([0, 1, 3, 10, 30, 100], 3)
    y = 2 * x / (15 + x) + np.random.default_rng(0).normal(0, 0.01, 18)
    fit = sixfit.fit(x, y, "a*x/(b+x)")
    (top, half), rise, found = fit.coefficients, 3.3 * y[:3].std(ddof=1), sixfit.validate(fit)
    assert (found.limits.source, found.limits.lod) == ("blanks", pytest.approx(half * rise / (top - rise)))
    assert {each.rule for each in found.weightings if each.reason} >= {"1/x", "1/x^2"}


def test_results_are_marked(fit_json):
    asked = (word for y in (30, 900, 3000) for word in ("--inverse", y))
    result = fit_json(csv("x,y", X, Y), "--validate", *asked)
    assert [each["marks"] for each in result["inverse"]] == [["below_loq"], [], ["above_range"]]


def test_qc_rows_are_read_against_the_curve_and_not_fitted(fit_json):
    table = csv("Type,conc,area", [*["Std"] * 18, "QC", "LQC", "QC-high"], [*X, 3, 3, 80], [*Y, 60, 62, 2000])
    result, alone = fit_json(table), sixfit.fit(X, Y, weights="1/x^2")
    assert (result["n"], result["fit"]["coefficients"]) == (18, list(sixfit.fit(X, Y).coefficients))
    result = fit_json(table, "--weights", "1/x^2")
    low, high = result["controls"]
    assert (low["n"], low["mean"]) == (2, pytest.approx((61 - alone.coefficients[0]) / alone.coefficients[1]))
    assert (low["within"], high["within"], "controls_beyond" in codes(result)) == (True, False, True)
    assert fit_json(table, "--weights", "1/x^2", "--tolerance", 30)["controls"][1]["within"]
    assert fit_json(table, "--fit-controls")["n"] == 21


def test_quebec_is_no_control(fit_json):
    assert fit_json(csv("province,x,y", ["ON", "QC", "BC", "AB", "SK", "MB"], X[::3], Y[::3]))["n"] == 6


def test_scatter_in_proportion_asks_for_weights_and_blames_no_row():
    x, rng = np.repeat([1.0, 5, 10, 50, 100, 500], 2), np.random.default_rng(0)
    fits = (sixfit.fit(x, x * rng.normal(50, 1, 12)) for _ in range(40))
    found = [[finding.code for finding in sixfit.diagnose(fit).findings] for fit in fits]
    assert found.count(["growing_spread"]) >= 37


def test_a_few_standards_blame_a_row_only_for_a_gross_error():
    x, rng = np.array([1.0, 2, 5, 10, 20, 50, 100]), np.random.default_rng(0)

    def blamed(slip):
        fits = (sixfit.fit(x, x * rng.normal(50, 2, 7) * np.where(x == 50, slip, 1)) for _ in range(60))
        return sum(bool(sixfit.diagnose(fit).named_rows) for fit in fits)

    assert blamed(1) <= 3
    assert blamed(2) >= 50


@pytest.mark.parametrize(
    ("header", "offered"),
    [
        ("SD,n", ["SD"]),
        ("誤差,n", ["誤差"]),
        ("xerr,yerr", ["yerr"]),
        ("SD,SEM", ["SD", "SEM"]),
        ("t SD,n", []),
    ],
)
def test_a_column_of_errors_is_offered_as_error_bars(fit_json, header, offered):
    table = csv(f"t,v,{header}", [1, 2, 3, 4], [2.1, 3.9, 6.2, 7.9], [0.1, 0.2, 0.2, 0.3], [2, 3, 3, 4])
    notices = fit_json(table, "--x", "t", "--y", "v")["warnings"]
    assert [cure["options"] for notice in notices for cure in notice["cures"]] == [
        ["--sigma", n] for n in offered
    ]


def test_two_pooled_drugs_are_offered_a_fit_each_and_no_season(fit_json):
    dose = np.tile(np.repeat([0.1, 0.3, 1, 3, 10, 30, 100, 300], 3), 2)
    response = 100 / (1 + np.repeat([5, 50], 24) / dose) + np.random.default_rng(0).normal(0, 3, 48)
    notice, shape = fit_json(csv("drug,dose,effect", np.repeat(["A", "B"], 24), dose, response.round(1)))[
        "warnings"
    ]
    assert notice["cures"][0]["options"] == ["--by", "drug"]
    assert shape["cures"][0]["options"] == ["--model", "d+(a-d)/(1+(x/c)^b)"]
