"""Many series at once, against their own single fits, statsmodels and SciPy."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy.optimize import least_squares
from scipy.stats import t
from statsmodels.stats.anova import anova_lm

import sixfit
from sixfit.answers.estimates import intervals_of_each
from sixfit.answers.validation import lack_of_fit

FIGURES = ("coefficients", "standard_errors", "p_values", "r_squared", "residual_sd", "sse")
MODELS = [
    {},
    {"intercept": False},
    {"intercept_at": 2.5},
    {"model": "poly3"},
    {"model": "exp"},
    {"model": "log", "weights": "1/x"},
    {"model": "power", "weights": "1/y^2"},
    {"model": "a*x+b/x+3", "fixed": {"b": 2}},
    {"model": "a*SQRT(x)+b*(x-1)^2/3+c"},
    {"weights": "column"},
    {"columns": 3},
]


def random_series(random, columns):
    """Mostly ordinary, and otherwise any of the cases that need judgement."""
    n = int(random.choice([1, 2, 3, 4, 7, 12, 30], p=[0.04, 0.04, 0.07, 0.1, 0.25, 0.25, 0.25]))
    x = np.round(random.choice([0, 2000, 1.7e9], p=[0.7, 0.2, 0.1]) + random.uniform(1, 30, (n, columns)), 2)
    y = np.round(20 + 2 * (x[:, 0] % 100) + random.normal(0, 3, n), random.integers(4))
    match random.integers(14):
        case 0:
            x[:, 0] = 5
        case 1:
            y = 3 * x[:, 0]
        case 2:
            y[:] = 7
        case 3:
            y[0] = -1
        case 4:
            y[0] = np.nan
        case 5:
            y /= 7
        case 6:
            x[:, -1] = x[:, 0] / 60
        case 7:
            x[0, 0] = 0
    return x, y


@pytest.mark.parametrize("seed", range(2 * len(MODELS)))
def test_each_series_equals_its_own_single_fit_in_any_row_order(seed):
    random, options = np.random.default_rng(seed), dict(MODELS[seed % len(MODELS)])
    columns = options.pop("columns", 1)
    parts = [random_series(random, columns) for _ in range(40)]
    order = random.permutation(sum(len(y) for _, y in parts))
    x, y = (np.concatenate(column)[order] for column in zip(*parts, strict=True))
    by = np.repeat([f"s{k}" for k in range(40)], [len(y) for _, y in parts])[order]
    weights = np.round(random.uniform(0.1, 4, len(y)), 1)

    def chosen(rows):
        return options | ({"weights": weights[rows]} if options.get("weights") == "column" else {})

    fits = sixfit.fit_each(x, y, by, **chosen(slice(None)))
    assert fits.names == list(dict.fromkeys(by))
    assert fits.in_one_pass.sum() >= 8
    for index, name in enumerate(fits.names):
        rows = by == name
        try:
            single = sixfit.fit(x[rows], y[rows], **chosen(rows))
        except sixfit.InputError as error:
            single = error.message.key
        if isinstance(single, str):
            assert fits.failures[index].key == single
            assert np.isnan(fits.coefficients[index]).all()
            continue
        assert (fits.n[index], fits.df[index], fits.terms) == (single.n, single.df, single.terms)
        for figure in FIGURES:
            close = 1e-11 if figure == "p_values" else 1e-13 if single.curve.logarithmic else 1e-15
            wanted = np.array(getattr(single, figure), float)
            np.testing.assert_allclose(getattr(fits, figure)[index], wanted, rtol=close, err_msg=figure)


@pytest.fixture
def sites():
    random = np.random.default_rng(1)
    frame = pd.DataFrame({"g": random.choice(list("CAB"), 60), "x": np.round(random.uniform(1, 20, 60), 1)})
    frame["w"] = random.integers(1, 5, 60)
    frame["y"] = np.round(frame.g.map({"A": 5, "B": 9, "C": 6}) + 2 * frame.x + random.normal(0, 1, 60), 2)
    return frame


@pytest.mark.parametrize(
    ("share", "smaller"), [((), "y ~ x"), ("slope", "y ~ 0 + g + x"), ("intercept", "y ~ g:x")]
)
def test_the_difference_and_shared_lines_agree_with_statsmodels(sites, share, smaller):
    fits = sixfit.fit_each(sites.x, sites.y, sites.g, weights=sites.w, share=share)
    small, large = (smf.wls(formula, sites, weights=sites.w).fit() for formula in (smaller, "y ~ g * x"))
    test = anova_lm(small, large).iloc[1]
    assert fits.difference.df == (test.df_diff, test.df_resid)
    assert (fits.difference.f, fits.difference.p) == pytest.approx((test.F, test["Pr(>F)"]))
    for index, name in enumerate(fits.names if share else ()):
        terms = [f"g[{name}]", "x"] if share == "slope" else ["Intercept", f"g[{name}]:x"]
        assert fits.coefficients[index] == pytest.approx(small.params[terms].values, rel=1e-11)
        assert fits.standard_errors[index] == pytest.approx(small.bse[terms].values, rel=1e-11)
        wanted = small.get_prediction(pd.DataFrame({"g": [name], "x": [30]}), weights=[1]).summary_frame()
        found = sixfit.predict(fits[index], [30], weight=1)
        assert np.ravel(found.pi) == pytest.approx(wanted[["obs_ci_lower", "obs_ci_upper"]].values[0])


def test_sharing_everything_is_one_fit_of_all_rows_even_far_from_zero(sites):
    x = sites.x + 1.7e9
    fits = sixfit.fit_each(x, sites.y, sites.g, "poly2", share=["intercept", "x", "x^2"])
    single = sixfit.fit(x, sites.y, "poly2")
    assert fits.coefficients[1] == pytest.approx(single.coefficients, rel=1e-14)
    assert fits.standard_errors[1] == pytest.approx(single.standard_errors, rel=1e-14)


@pytest.mark.parametrize("bounds", [{}, {"bottom": (8, 50)}])
def test_shared_curves_agree_with_scipy(bounds):
    random, dose, by = np.random.default_rng(3), np.tile(1000 / 3.0 ** np.arange(8), 3), np.arange(24) // 8

    def curve(values):
        return values[0] + (values[1] - values[0]) / (1 + (dose / values[3:][by]) ** values[2])

    truth = np.array([5, 100, 1.2, 8, 30, 150])
    y = np.round(curve(truth) + random.normal(0, 2, 24), 1)
    model = "bottom+(top-bottom)/(1+(x/ec50)^hill)"
    fits = sixfit.fit_each(dose, y, by, model, share=["top", "bottom", "Hill"], bounds=bounds)
    free = slice(len(bounds), None)
    best = least_squares(lambda v: curve(np.r_[[8] * len(bounds), v]) - y, truth[free], "3-point", ftol=1e-14)
    values = np.r_[[8] * len(bounds), best.x]
    errors = np.sqrt(np.diag(np.linalg.inv(best.jac.T @ best.jac)) * 2 * best.cost / (24 - len(best.x)))
    errors = np.r_[[np.nan] * len(bounds), errors]
    for index in range(3):
        assert fits[index].converged
        assert fits.coefficients[index] == pytest.approx(values[[0, 1, 3 + index, 2]], rel=1e-5)
        assert fits.standard_errors[index] == pytest.approx(
            errors[[0, 1, 3 + index, 2]], rel=1e-4, nan_ok=True
        )


def test_a_shared_fit_has_profile_intervals():
    random, dose, by = np.random.default_rng(3), np.tile(1000 / 3.0 ** np.arange(8), 3), np.arange(24) // 8

    def curve(values):
        return values[0] + (values[1] - values[0]) / (1 + (dose / values[3:][by]) ** values[2])

    y = np.round(curve(np.array([5, 100, 1.2, 8, 30, 400])) + random.normal(0, 6, 24), 1)
    fits = sixfit.fit_each(dose, y, by, "d+(a-d)/(1+(x/c)^b)", share=["a", "d", "b"])
    best = np.r_[fits.coefficients[0, [0, 1, 3]], fits.coefficients[:, 2]]
    limit = fits.sse.sum() * (1 + t.ppf(0.975, 18) ** 2 / 18)

    def least_with(place, value):
        found = least_squares(
            lambda v: curve(np.insert(v, place, value)) - y, np.delete(best, place), ftol=1e-13
        )
        return 2 * found.cost

    for index in range(3):
        for place, ends in zip([0, 1, 3 + index, 2], sixfit.intervals(fits[index]), strict=True):
            assert ends[0] < best[place] < ends[1]
            assert [least_with(place, end) for end in ends] == pytest.approx([limit] * 2, rel=1e-5)


def test_the_frame_has_a_row_for_each_series_and_the_reason_for_a_failure():
    by = pd.Series(["a", "a", "a", None, "b"], name="lot")
    frame = sixfit.fit_each([4, 5, 9, 1, 2], [60, 85, 127, 0, 3], by).to_frame()
    assert (frame.index.name, list(frame.index)) == ("lot", ["a", "b"])
    assert (frame.x["a"], frame.n["a"]) == (88 / 7, 3)
    assert "at least 2" in frame.reason["b"]


@pytest.mark.parametrize(
    ("by", "options", "key"),
    [
        ([1, 1], {}, "input.unequal_lengths"),
        ([[1, 2]] * 4, {}, "input.bad_shape"),
        ([None] * 4, {}, "many.no_names"),
        ([1, 2, 3, 4], {}, "many.all_failed"),
        ([1, 1, 2, 2], {"share": "top"}, "many.unknown_shared"),
    ],
)
def test_refusals(by, options, key):
    with pytest.raises(sixfit.InputError) as raised:
        sixfit.fit_each([1, 2, 3, 4], [2, 3, 5, 9], by, **options)
    assert raised.value.message.key == key


@pytest.mark.parametrize("weights", [None, "1/x"])
def test_curves_that_are_fitted_together_equal_their_single_fits(weights):
    random, dose = np.random.default_rng(4), np.repeat(1000 / 3.0 ** np.arange(8), 2)
    ec50, model = np.array([3, 8, 20, 30, 50, 70, 100, 15, 40, 1e5])[:, None], "d+(a-d)/(1+(x/c)^b)"
    wells = np.round(
        0.1 + random.choice([-2, 2], (10, 1)) / (1 + dose / ec50) + random.normal(0, 0.02, (10, 16)), 3
    )
    wells[1, 3] = np.nan
    fits = sixfit.fit_each(np.tile(dose, 10), wells.ravel(), np.arange(160) // 16, model, weights=weights)
    for index, y in enumerate(wells):
        single = sixfit.fit(dose, y, model, weights=weights)
        assert fits[index].converged == single.converged
        for figure in FIGURES:
            wanted = np.array(getattr(single, figure), float)
            np.testing.assert_allclose(getattr(fits, figure)[index], wanted, rtol=1e-8, err_msg=figure)


def test_profiles_found_together_are_those_of_each_series_alone():
    rng, dose = np.random.default_rng(3), np.repeat(1000 / 3.0 ** np.arange(8), 2)
    # The last never levels off, so that some of its ends are open.
    wells = [2.5 - 2.4 / (1 + (dose / ec50) ** 1.2) + rng.normal(0, 0.03, 16) for ec50 in (8, 30, 90, 9000)]
    x, by = np.concatenate([dose, dose, 2 * dose, dose]), np.repeat(np.arange(4), 16)
    fits = list(sixfit.fit_each(x, np.ravel(wells), by, model="d+(a-d)/(1+(x/c)^b)"))
    together = np.array(intervals_of_each(fits, 0.95))
    assert np.isfinite(together[:3]).all()
    assert np.isinf(together[3]).any()
    np.testing.assert_allclose(together, [sixfit.intervals(fit) for fit in fits], 1e-9)


def test_lack_of_fit_keeps_its_level_when_parameters_are_shared():
    x, by = np.tile(np.repeat([1.0, 2, 3], 3), 400), np.repeat(np.arange(400), 9)
    y = by + 2 * x + np.random.default_rng(0).normal(size=len(x))
    tests = [lack_of_fit(fit) for fit in sixfit.fit_each(x, y.round(3), by, share=["slope"])]
    assert {test.df for test in tests} == {(2, 6)}
    assert 0.03 < np.mean([test.p < 0.05 for test in tests]) < 0.07
