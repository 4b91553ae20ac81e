import numpy as np
import pytest
import statsmodels.api as sm
from commanding import codes, csv
from scipy import optimize, stats

import sixfit
from sixfit.base.display import to_error
from sixfit.base.tabular import text_of
from sixfit.formula import PRESETS
from sixfit.present.laboratory import estimate_cells

X, SD = np.arange(1.0, 8), np.array([0.05, 0.05, 0.1, 0.4, 1, 1.2, 2])
Y = np.array([2, 3.95, 6.1, 8.09, 10.71, 11.3, 15.75])
DOSES = np.repeat([0, 0.3, 1, 3, 10, 30, 100], 2)
SIGMOID = PRESETS["four_parameter_logistic"]


def sigmoid(x, d, a, c, b):
    return d + (a - d) / (1 + (x / abs(c)) ** abs(b))


@pytest.mark.parametrize(("seed", "known"), [(0, False), (1, False), (2, True)])
def test_at_each_end_of_a_profile_scipy_finds_the_threshold(seed, known):
    y = sigmoid(DOSES, 5, 100, 5, 1.1) + np.random.default_rng(seed).normal(0, 5, 14)
    fit = sixfit.fit(DOSES, y, SIGMOID, sigma=5.0 if known else None)
    wanted = (
        25 * (fit.sse + stats.norm.ppf(0.95) ** 2)
        if known
        else fit.sse * (1 + stats.t.ppf(0.95, 10) ** 2 / 10)
    )
    for place, ends in enumerate(sixfit.intervals(fit, 0.9)):
        assert ends[0] < fit.coefficients[place] < ends[1]
        for end in ends:
            held = optimize.least_squares(
                lambda rest, place=place, end=end: sigmoid(DOSES, *np.insert(rest, place, end)) - y,
                np.delete(fit.coefficients, place),
            )
            assert 2 * held.cost == pytest.approx(wanted, rel=1e-5)


def test_a_plateau_barely_begun_has_an_open_end(fit_json):
    doses, y = [0, 7.8, 15.6, 31.25, 62.5, 125, 250, 500], [0.05, 0.08, 0.09, 0.15, 0.22, 0.42, 0.74, 1.32]
    result = fit_json(csv("x,y", doses, y), "--model", SIGMOID)
    assert [[end is None for end in ends] for ends in result["fit"]["intervals"]] == [[0, 1], [0, 0]] * 2
    assert "leave Top (d) and EC50 (c) open" in result["warnings"][0]["message"]


def test_many_rows_give_the_symmetric_interval_that_they_should():
    rng = np.random.default_rng(0)
    x = rng.uniform(0, 5, 20_000)
    fit = sixfit.fit(x, 3 * np.exp(-x) + rng.normal(0, 0.1, len(x)), PRESETS["decay"])
    halves = np.array(sixfit.intervals(fit)) - np.array(fit.coefficients)[:, None]
    assert halves == pytest.approx(np.outer(fit.standard_errors, [-1.96, 1.96]), rel=0.005)


def test_parameters_speak_in_any_letters_and_a_half_life_takes_the_rates_interval(fit_json):
    result = fit_json(csv("t,N", X, [61, 36, 23, 13, 8.5, 5, 2.8]), "--model", "N0*EXP(-lambda*x)")
    _, rate, half_life = result["parameters"]
    assert (rate["name"], half_life["name"]) == ("Rate constant (lambda)", "Half-life")
    assert half_life["interval"] == pytest.approx(np.log(2) / np.array(rate["interval"][::-1]))
    falling = fit_json(
        csv("x,y", DOSES, sigmoid(DOSES, 5, 100, 5, 1.1) + np.tile([1, -1], 7)), "--model", SIGMOID
    )
    assert [each["name"] for each in falling["parameters"]] == [
        "Top (a)",
        "Bottom (d)",
        "EC50 (c)",
        "Hill slope (b)",
    ]


def test_the_five_parameter_curve_is_half_way_at_its_ec50():
    y = 2 + (0.1 - 2) / (1 + (DOSES / 3) ** 1.5) ** 0.4
    fit = sixfit.fit(DOSES, y, PRESETS["five_parameter_logistic"])
    assert fit.coefficients[fit.terms.index("c")] == pytest.approx(3 * (2 ** (1 / 0.4) - 1) ** (1 / 1.5))


def test_negative_constants_are_remarked_on_and_can_be_ruled_out(fit_json):
    table, model = csv("S,v", X, X + 0.05 * X**2 + SD / 50), ("--model", PRESETS["michaelis_menten"])
    (warning,) = (each for each in fit_json(table, *model)["warnings"] if each["code"] == "negative")
    assert "Vmax and Km" in warning["message"]
    assert min(fit_json(table, *model, *warning["cures"][0]["options"])["fit"]["coefficients"]) > 0


@pytest.mark.parametrize("model", ["linear", "exp"])
def test_known_errors_are_not_rescaled(fit_json, model):
    result = fit_json(csv("x,y,SD", X, Y, SD), "--sigma", "SD", "--model", model)
    y, sd = (np.log(Y), SD / Y) if model == "exp" else (Y, SD)
    peer, fit = sm.WLS(y, sm.add_constant(X), sd**-2).fit(cov_type="fixed scale"), result["fit"]
    assert (fit["standard_errors"][1], *fit["intervals"][1]) == pytest.approx(
        (peer.bse[1], *peer.conf_int()[1])
    )
    assert fit["p_values"] == pytest.approx(peer.pvalues)
    assert (fit["chi_square"], fit["chi_square_p"]) == pytest.approx((peer.ssr, stats.chi2.sf(peer.ssr, 5)))
    assert all(result["methods"][name]["digits"] > 10 for name in ("formula", "linest", "matrix"))


@pytest.mark.parametrize(("times", "said"), [(0.2, ["bars_too_small"]), (1, []), (9, ["bars_too_large"])])
def test_chi_square_judges_the_bars(fit_json, times, said):
    assert codes(fit_json(csv("x,y,SD", X, Y, times * SD), "--sigma", "SD")) == said


@pytest.mark.parametrize(
    "name", ["SD", "y_err", "Std. Dev.", "SEM", "σ (s)", "標準偏差", "Uncertainty", "%RSD"]
)
def test_an_error_is_refused_as_a_weight(fit_json, name):
    assert "--sigma" in fit_json(csv(f"x,y,{name}", X, Y, SD), "--weights", name, code=2)


@pytest.mark.parametrize("name", ["w", "1/SD^2", "weight", "n", "Seeds", "重み", "inverse variance"])
def test_a_weight_is_not(fit_json, name):
    assert fit_json(csv(f"x,y,{name}", X, Y, SD), "--weights", name)["n"] == 7


def test_a_sigma_of_zero_is_refused_by_row(fit_json):
    assert "row 2" in fit_json(csv("x,y,SD", X, Y, SD - 0.05 * (X == 1)), "--sigma", "SD", code=2)


def test_a_derived_result_carries_the_covariance_even_far_from_zero():
    peer = sm.OLS(Y, sm.add_constant(X)).fit()
    gradient = np.array([-1 / peer.params[1], peer.params[0] / peer.params[1] ** 2])
    for origin in (0, 1.7e9):
        found = sixfit.derive(sixfit.fit(X + origin, Y), "-intercept/SLOPE")
        assert found.standard_error == pytest.approx(
            (gradient @ peer.cov_params() @ gradient) ** 0.5, rel=1e-5
        )
    vertex = sixfit.derive(sixfit.fit(X, (X - 3) ** 2, "poly2"), "-b1/(2*b2)")
    assert vertex.value == pytest.approx(3)


def test_a_derived_result_names_what_it_may_use(fit_json):
    assert "slope and intercept" in fit_json(csv("x,y", X, Y), "--derive", "g=1/m", code=2)


@pytest.mark.parametrize(
    ("value", "error", "text"),
    [
        (9.93418, 0.1432, "9.93"),
        (3.1, 0.021, "3.100"),
        (12345.6, 1234, "12300"),
        (-0.001, 0.5, "0.00"),
        (6.626e-34, 2e-36, "6.626E-34"),
    ],
)
def test_rounding_to_the_uncertainty(value, error, text):
    assert to_error(value, error) == text


def test_a_derived_result_may_use_the_names_that_the_tables_show():
    for top, bottom in ((90, 10), (10, 90)):
        fit = sixfit.fit(DOSES, sigmoid(DOSES, top, bottom, 3, 2) + np.resize([0.1, -0.1], 14), SIGMOID)
        formulas = ("Top-Bottom", "EC50*9^(1/Hill)", "ic50*9^(1/[Hill slope])", "上側プラトー/ヒル係数")
        assert [sixfit.derive(fit, each).value for each in formulas] == pytest.approx([80, 9, 9, 45])
    line = sixfit.fit([1, 2, 3, 4], [6.1, 9.9, 13.9, 18.1])
    assert sixfit.derive(line, "切片/傾き").value == pytest.approx(0.5)
    assert sixfit.derive(line, "4π²/slope").value == pytest.approx(np.pi**2)


def test_a_step_between_two_doses_has_no_ec50_to_report():
    y = np.where(DOSES > 5, 90, 10) + np.tile([0.5, -0.5], 7) + 0.3 * np.isin(DOSES, (1, 10))
    cells = {
        each.meaning: estimate_cells(each)[0]
        for each in sixfit.compare(DOSES, y, SIGMOID).measurements.parameters
    }
    assert [text_of(cells[name], "en") for name in ("ec50", "hill")] == ["not determined"] * 2


def test_an_ec90_errs_by_a_factor():
    fit = sixfit.fit(DOSES, sigmoid(DOSES, 90, 10, 30, 1) + np.resize([3, -3], 14), SIGMOID)
    ec90, span = (sixfit.derive(fit, formula) for formula in ("c*9^(1/b)", "d-a"))
    factor = np.exp(stats.t.ppf(0.975, 10) * ec90.standard_error / ec90.value)
    assert ec90.interval == pytest.approx((270 / factor, 270 * factor))
    assert np.mean(span.interval) == pytest.approx(80)
