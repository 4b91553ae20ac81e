import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import curve_fit

from sixfit import InputError
from sixfit.base.messages import LANGUAGES
from sixfit.fitting.nonlinear import fit_curve, minimum
from sixfit.formula import PRESETS, evaluate, parse

X = np.arange(11.0)
NOISE = np.random.default_rng(1).normal(size=11)
PEAKS = "a*EXP(-(((x-b)/c)^2))+d*EXP(-(((x-f)/g)^2))+h"


def fit(text, x, y, **options):
    formula = parse(text)
    result = fit_curve(formula.tree, formula.parameters, columns(x), y, **options)
    assert all(note.text(language) for note in result.notes for language in LANGUAGES)
    return result


def columns(x):
    return x if isinstance(x, dict) else {"x": x}


def curve(text, x, values):
    formula = parse(text)
    return evaluate(formula.tree, columns(x) | dict(zip(formula.parameters, values, strict=True)))


def codes(result):
    return [note.code for note in result.notes]


CASES = {
    "years": (PRESETS["exponential_offset"], np.arange(1990.0, 2025), [3e40, -0.045, 7]),
    "saturation": (PRESETS["saturation"], np.linspace(0, 4e-6, 15), [-2e7, 9e5]),
    "enzyme": (PRESETS["michaelis_menten"], np.geomspace(1e-9, 1e-5, 12), [3e-4, 2e-7]),
    "dates": (PRESETS["logistic"], np.arange(45000.0, 45200), [900, -0.07, 45120]),
    "zero dose": (
        PRESETS["four_parameter_logistic"],
        np.r_[0, np.geomspace(0.01, 100, 11)],
        [2, 9, 1.5, 0.8],
    ),
    "narrow peak": (PRESETS["gaussian"], np.linspace(400, 800, 4000), [-3, 656.3, 0.8]),
    "learning": (PRESETS["learning_curve"], np.arange(1.0, 30), [120, 0.8]),
    "many periods": (PRESETS["sine"], np.arange(3000.0), [2, 7.3, -2.5, 10]),
    "two peaks": (PEAKS, np.linspace(0, 100, 120), [5, 40, 6, 2, 52, 4, 1]),
    "two decays": ("a*EXP(-b*x)+c*EXP(-d*x)", np.linspace(0, 9, 60), [2, 0.3, 5, 3]),
    "nothing linear": ("EXP(a+b*x)", X, [25, -0.4]),
    "shifted log": ("a+b*LN(x-c)", X + 2000, [3, 2, 1999.5]),
    "two columns": (
        "v*x1/(k*(1+x2/i)+x1)",
        {"x1": np.tile(X, 3), "x2": np.repeat([0.0, 5, 20], 11)},
        [4, 2, 8],
    ),
}


@pytest.mark.parametrize(("text", "x", "truth"), CASES.values(), ids=CASES)
def test_recovers_exact_data_in_natural_form_without_a_start(text, x, truth):
    result = fit(text, x, curve(text, x, truth))
    assert (result.converged, codes(result)) == (True, [])
    np.testing.assert_allclose(result.values, truth, rtol=1e-9)


@pytest.mark.parametrize(("text", "x", "truth"), CASES.values(), ids=CASES)
def test_converges_fully_on_weighted_noisy_data(text, x, truth):
    """Residuals orthogonal to every derivative leave the minimum exactly where it was."""
    y, random = curve(text, x, truth), np.random.default_rng(2)
    root_weights = random.uniform(0.5, 2, len(y))
    nudged = truth * (1 + 1e-30j * np.eye(len(truth)))
    formula = parse(text)
    J = np.nan_to_num([complex_step(formula, x, values) for values in nudged]).T * root_weights[:, None]
    Q, R = np.linalg.qr(J)
    noise = random.normal(0, 0.02 * y.std(), len(y))
    noise -= Q @ (Q.T @ noise)
    result = fit(text, x, y + noise / root_weights, weights=root_weights**2)
    assert result.converged
    np.testing.assert_allclose(result.values, truth, rtol=1e-9)
    assert result.sse == pytest.approx(noise @ noise, rel=1e-9)
    errors = np.linalg.norm(np.linalg.inv(R), axis=1) * np.abs(truth)
    np.testing.assert_allclose(np.linalg.norm(result.covariance_factor, axis=1), errors, rtol=1e-6)


def complex_step(formula, x, values):
    """The derivative in the logarithm of the one parameter that has an imaginary part."""
    named = columns(x) | {
        name: np.array([value]) for name, value in zip(formula.parameters, values, strict=True)
    }
    return evaluate(formula.tree, named).imag * 1e30


@settings(max_examples=25)
@given(st.integers(0, 10**6), st.integers(-8, 8), st.integers(-8, 8))
def test_is_as_good_as_scipy_started_at_the_truth(seed, x_power, y_power):
    random, text = np.random.default_rng(seed), PRESETS["logistic"]
    x, truth = np.sort(random.random(30)), [1, random.uniform(5, 20), random.uniform(0.2, 0.8)]
    y = curve(text, x, truth) + random.normal(0, 0.03, 30)
    theirs = curve_fit(lambda x, *values: curve(text, x, values), x, y, truth)[0]
    ours = fit(text, x * 10.0**x_power, y * 10.0**y_power)
    assert ours.sse / 100.0**y_power <= np.square(y - curve(text, x, theirs)).sum() * (1 + 1e-9)


def test_many_rows_are_all_used_and_the_answer_repeats():
    x = np.linspace(0, 10, 30_000)
    y = 3 * np.sin(2 * np.pi * x / 0.01 - 1) + np.random.default_rng(3).normal(size=len(x))
    steps = []
    result = fit(PRESETS["sine"], x, y, progress=steps.append)
    theirs = curve_fit(lambda x, *values: curve(PRESETS["sine"], x, values), x, y, [3, 0.01, -1, 0.1])[0]
    np.testing.assert_allclose(result.values, theirs, rtol=1e-4)
    assert result.values == fit(PRESETS["sine"], x, y).values
    assert steps == sorted(steps)
    assert steps[-1] == 1


def test_a_start_chooses_among_equal_fits():
    x = np.linspace(0, 100, 120)
    y = curve(PEAKS, x, [5, 30, 6, 2, 70, 4, 1])
    result = fit(PEAKS, x, y, start={"b": 68, "c": -3, "f": 33, "g": 5})
    np.testing.assert_allclose(result.values, [2, 70, -4, 5, 30, 6, 1])
    assert not result.notes


def test_a_poor_start_is_passed_over_and_said_to_be():
    x = np.linspace(0, 20, 80)
    result = fit("a*SIN(b*x)", x, 2 * np.sin(x), start={"a": 1, "b": 4})
    assert result.values == pytest.approx((2, 1))
    assert codes(result) == ["start_passed_over"]


def test_prefers_a_wave_to_its_alias():
    assert fit(PRESETS["sine"], X, (-1) ** X + 0.01 * NOISE).values[1] > 2


def test_a_bounded_phase_wraps_round():
    x = np.arange(45000.0, 45300)
    result = fit(
        PRESETS["sine"], x, curve(PRESETS["sine"], x, [2, 29.5, 5, 1]), bounds={"phase": (0, 2 * np.pi)}
    )
    assert result.values == pytest.approx((2, 29.5, 5, 1))


@pytest.mark.parametrize("bounds", [{"b": (0.3, 1)}, {"a": (-np.inf, 0.5)}])
def test_an_active_bound_is_named_and_has_no_error(bounds):
    y = np.exp(X / 5)
    result = fit("a*EXP(b*x)", X, y, bounds=bounds)
    ends = np.transpose([bounds.get(name, (-np.inf, np.inf)) for name in "ab"])
    theirs = curve_fit(lambda x, a, b: a * np.exp(b * x), X, y, [0.4, 0.4], bounds=ends)[0]
    assert result.values == pytest.approx(theirs, rel=1e-5)
    assert (result.converged, codes(result)) == (True, ["at_bound"])
    assert (
        result.determined
        == tuple(result.covariance_factor.any(axis=1))
        == ("a" not in bounds, "b" not in bounds)
    )


@pytest.mark.parametrize(
    ("text", "y", "determined"),
    [
        ("a*EXP(b*x+c)", np.exp(0.3 * X) + NOISE, (False, True, False)),
        ("a*b*x+c", X + NOISE, (False, False, True)),
        (PRESETS["exponential_offset"], 0 * X + 3, (True, False, True)),
    ],
)
def test_says_which_parameters_the_data_leave_open(text, y, determined):
    result = fit(text, X, y)
    assert (result.converged, result.determined, codes(result)) == (True, determined, ["undetermined"])


def test_reports_a_rival_minimum():
    x = np.linspace(0, 100, 101)
    result = fit(PRESETS["gaussian"], x, curve(PEAKS, x, [5, 25, 4, 4.99, 75, 4, 0]))
    assert result.values[1] == pytest.approx(25)
    assert codes(result) == ["another_minimum"]
    assert "b = 75," in str(result.notes[0])


@pytest.mark.parametrize(
    ("text", "x", "y", "hint"),
    [
        (PRESETS["logistic"], X, np.exp(X**2 / 30), "left_open"),
        (PRESETS["logistic"], X, (X > 4.5) + 0.01 * NOISE, "not_converged"),
        ("a*EXP(b*x)", X + 1.7e9, np.exp(X / 5), "far_from_zero"),
        ("a*x^b", X, 10 / (X + 1), "zero_base"),
    ],
)
def test_a_minimum_out_of_reach_is_not_called_converged(text, x, y, hint):
    result = fit(text, x, y)
    assert not result.converged
    assert hint in codes(result)


def test_rounding_is_neither_a_failure_to_converge_nor_a_rival():
    days = np.arange(0.0, 8000, 20)
    interest = fit("a*(1+r)^x", days, 100 * np.exp(days * np.log1p(0.0002)))
    seconds = np.arange(0.0, 600, 7)
    step = fit("a/(1+EXP(b-c*x))", seconds + 1.7e9, 2 / (1 + np.exp((300 - seconds) / 40)))
    assert (interest.values[1], step.values[2]) == pytest.approx((0.0002, 1 / 40))
    assert interest.notes == step.notes == ()


def test_a_minimum_on_a_corner_is_converged():
    result = fit("a*ABS(x-b)+c", X, np.abs(X - 4) - 2 * (X == 4) + 0.01 * NOISE)
    assert result.converged
    assert result.values[1] == pytest.approx(4)


def test_says_when_time_ran_out(monkeypatch):
    monkeypatch.setattr(minimum, "TIME_LIMIT", -1)
    assert "out_of_time" in codes(fit(PEAKS, X, NOISE))


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        ("a*LN(x)^b", {}, "LN(x) cannot be calculated at x = 0"),
        ("a*EXP(b/(x-3))", {}, "at x = 3"),
        ("a*(x-2)^b", {}, "at x = 0"),
        ("SQRT(-1-a^2)*x", {}, "any parameter values"),
        ("a*EXP(-x^b)", {}, "-(x^b)"),
        ("a*EXP(-(x/b)^c)", {"bounds": {"b": (1, 9)}}, "-((x/b)^c)"),
        ("a*x^b", {"start": {"c": 1}}, "no parameter c"),
        ("a*x^b", {"start": {"b": np.nan}}, "not a finite number"),
        ("a*x^b", {"start": {"b": 5}, "bounds": {"b": (0, 2)}}, "beyond its bound, 2"),
        ("a*x^b", {"bounds": {"b": (3, 2)}}, "bounds of b"),
    ],
)
def test_refusals_name_the_cause(text, options, words):
    with pytest.raises(InputError) as caught:
        fit(text, X, X + NOISE, **options)
    assert words in str(caught.value)
    assert caught.value.message.text("ja")
