"""The lessons' mathematics, against sums over the rows, fractions and SciPy."""

import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linprog, minimize
from scipy.stats import laplace, norm

from sixfit import compare
from sixfit.learn.derivation import derivation, sums_of
from sixfit.learn.dials import dial, line_dials
from sixfit.learn.gradient_descent import CLOSE_ENOUGH, bowl_of
from sixfit.learn.likelihood import NOISES, absolute_error, likelihood_of
from sixfit.learn.subject import MOST_POINTS, Line, subject_of
from sixfit.learn.variance import mean_square, share_removed

WORKED = [4, 5, 9], [60, 85, 127]
AWKWARD = {
    "falling": ([-3, -1, 0, 4], [9.5, 4, 3.25, -7]),
    "perfect": ([1, 2, 3], [0.3, 0.6, 0.9]),
    "two points": ([1, 4], [7, -2]),
    "constant": ([1, 2, 4], [5, 5, 5]),
    "zeros": ([1, 2, 4], [0, 0, 0]),
    "symmetric": ([-2, 0, 2], [1, -2, 1]),
    "repeated x": ([1, 1, 2, 2], [1, 3, 2, 4]),
    "timestamps": ([1_700_000_000, 1_700_000_007, 1_700_000_021], [20.13, 20.41, 20.94]),
    "high y": ([1, 2, 3, 4], [1e11 + 0.1, 1e11 + 0.4, 1e11 + 0.3, 1e11 + 0.9]),
    "tiny": ([1e-120, 2e-120, 4e-120], [3e-130, 1e-130, 9e-130]),
    "huge": ([1e130, 2e130, 4e130], [3e135, 1e135, 9e135]),
    "steep": ([1e-60, 2e-60, 4e-60], [3e70, 1e70, 9e70]),
}
tables = st.lists(st.tuples(st.integers(-50, 50), st.integers(-999, 999)), min_size=2, max_size=12).filter(
    lambda rows: len({x for x, _ in rows}) > 1
)


def approx(expected, rel=1e-9, abs=0):
    return pytest.approx(expected, rel=rel, abs=abs)


def subject(x, y, **settings):
    return subject_of(compare(x, y, **settings))


def noisy(seed, rows=25):
    random = np.random.default_rng(seed)
    x = random.uniform(-2, 6, rows)
    return x, 3 - 2 * x + random.standard_t(3, rows)


def descend(x, y, rate, steps):
    """The textbook loop over the rows."""
    path = [np.zeros(2)]
    for _ in range(steps):
        a, b = path[-1]
        residuals = y - a * x - b
        path.append(path[-1] + 2 * rate * np.array([x @ residuals, residuals.sum()]))
    return np.array(path)


@given(tables, st.integers(-20, 20), st.integers(-200, 200))
def test_error_and_its_derivatives_match_sums_over_the_rows(rows, a, b):
    data, line = subject(*zip(*rows, strict=True)), Line(a, b)
    residuals = data.y - a * data.x - b
    assert data.squares(line) == approx(residuals @ residuals, abs=1e-6)
    assert data.residual_sum(line) == approx(residuals.sum(), abs=1e-6)
    assert data.gradient(line) == approx((-2 * data.x @ residuals, -2 * residuals.sum()), abs=1e-6)


def test_a_bad_line_through_the_means_sums_its_residuals_to_zero():
    data = subject(*WORKED)
    line = data.through_means(-5)
    assert (data.y - line.at(data.x)).sum() == approx(0, abs=1e-12)
    assert data.residual_sum(line) == 0
    assert data.squares(line) > 50 * data.least


def test_the_worked_example_is_derived_in_its_own_numbers():
    error, derivatives, normal, from_sums, from_covariance = (s.numbers for s in derivation(subject(*WORKED)))
    assert error == "E = 122a^2 + 36ab + 3b^2 - 3616a - 544b + 26954"
    assert "244a + 36b - 3616 = 0" in derivatives
    assert "122a + 18b &= 1808" in normal
    assert "18a + 3b &= 272" in normal
    assert r"\frac{3 \times 1808 - 18 \times 272}{3 \times 122 - 18^2} = 12.571429" in from_sums
    assert r"\frac{58.666667}{4.6666667} = 12.571429" in from_covariance
    assert "= 15.238095" in from_covariance


def test_negative_sums_are_bracketed_and_powers_of_ten_written_out():
    numbers = derivation(subject([-1, -2, -4], [1e20, 3e20, 4e20]))[3].numbers
    assert r"(-7) \times (8 \cdot 10^{20})" in numbers
    assert "(-7)^2" in numbers


@given(tables)
def test_sums_are_exact(rows):
    data = subject(*zip(*rows, strict=True))
    rows = [(x - Fraction(data.origin), y) for x, y in rows]
    sums = sums_of(data)
    found = [float(total) for total in (sums.n, sums.x, sums.y, sums.xx, sums.xy, sums.yy)]
    powers = [(0, 0), (1, 0), (0, 1), (2, 0), (1, 1), (0, 2)]
    assert found == [float(sum(x**i * y**j for x, y in rows)) for i, j in powers]


def test_a_tiny_intercept_keeps_its_digits_and_zero_sums_are_zero():
    assert subject([1, 2, 4], [100.000000000001, 200.000000000001, 400.000000000001]).best.b == approx(1e-12)
    normal = derivation(subject([-0.1, -0.2, 0.3], [0.7, -0.4, -0.3]))[2].numbers
    assert "0a + 3b &= 0" in normal


def test_the_fit_removes_r_squared_of_the_variance():
    x, y = noisy(1)
    data = subject(x, y)
    assert mean_square(data, data.through_means(0)) == approx(y.var())
    assert share_removed(data, data.best) == approx(np.corrcoef(x, y)[0, 1] ** 2)
    assert share_removed(data, data.through_means(0)) == 0
    constant = subject(*AWKWARD["constant"])
    assert share_removed(constant, constant.best) is None


@pytest.mark.parametrize("table", [WORKED, noisy(2), noisy(3)])
def test_the_normal_likelihood_peaks_at_the_exact_fit(table):
    model = likelihood_of(subject(*table), "normal")
    options = {"xatol": 1e-10, "fatol": 1e-14, "maxfev": 5000}
    peak = minimize(lambda p: -model.log_likelihood(Line(*p)), [1, 1], method="Nelder-Mead", options=options)
    assert peak.x == approx(compare(*table).fit.coefficients[::-1], rel=1e-6)


@pytest.mark.parametrize(("noise", "oracle"), [("normal", norm), ("laplace", laplace)])
def test_log_likelihood_and_width_match_scipy(noise, oracle):
    x, y = noisy(4)
    model = likelihood_of(subject(x, y), noise)
    assert model.width == approx(oracle.fit(y - model.most_likely.at(x), floc=0)[1])
    assert model.log_likelihood(Line(-1, 2)) == approx(oracle.logpdf(y, 2 - x, model.width).sum())


@given(tables)
def test_laplace_noise_gives_the_least_absolute_error(rows):
    data = subject(*zip(*rows, strict=True))
    identity = np.eye(data.n)
    program = linprog(
        [0, 0, *[1] * (2 * data.n)],
        A_eq=np.column_stack([data.x, np.ones(data.n), identity, -identity]),
        b_eq=data.y,
        bounds=[(None, None)] * 2 + [(0, None)] * (2 * data.n),
    )
    line = likelihood_of(data, "laplace").most_likely
    assert absolute_error(data, line) == approx(program.fun, abs=1e-6)


@pytest.mark.parametrize("standardised", [False, True])
@pytest.mark.parametrize("table", [WORKED, noisy(5), (np.array([0.1, 0.3, 0.6]), [2, 1, -4])])
def test_descent_converges_just_below_the_stated_rate_and_diverges_just_above(table, standardised):
    x, y = (np.array(column, dtype=float) for column in table)
    bowl = bowl_of(subject(x, y), standardised)
    x = (x - x.mean()) / x.std() if standardised else x
    below, above = 0.999 * bowl.largest_rate, 1.001 * bowl.largest_rate
    assert descend(x, y, below, 12_000)[-1] == approx(np.polyfit(x, y, 1), rel=1e-6)
    assert np.abs(descend(x, y, above, 12_000)[-1]).max() > 1e8
    for rate in (below, above, 0.3 * below):
        assert bowl.path(rate, 50) == approx(descend(x, y, rate, 50), abs=1e-9)
    assert bowl.solver_path()[-1] == approx(np.polyfit(x, y, 1))


def test_outcomes_follow_the_rate():
    bowl = bowl_of(subject(*WORKED), False)
    outcomes = [bowl.outcome(share * bowl.largest_rate) for share in (0.01, 0.9, 1, 1.01)]
    assert outcomes == ["crawls", "converges", "bounces", "diverges"]
    rate = 0.9 * bowl.largest_rate
    path = descend(*map(np.array, WORKED), rate, int(bowl.steps_needed(rate)))
    assert math.dist(path[-1], bowl.bottom) <= CLOSE_ENOUGH * math.hypot(*bowl.bottom)
    assert math.dist(path[len(path) * 9 // 10], bowl.bottom) > CLOSE_ENOUGH * math.hypot(*bowl.bottom)
    assert bowl_of(subject(*AWKWARD["zeros"]), False).outcome(1.0) == "arrived"


def test_standardising_timestamps_turns_a_crawl_into_one_step():
    data = subject(*AWKWARD["timestamps"])
    raw, standardised = bowl_of(data, False), bowl_of(data, True)
    assert raw.too_thin
    assert not standardised.too_thin
    assert raw.steps_needed(raw.largest_rate / 2) > 1e30
    assert standardised.largest_rate == approx(1 / 3)
    assert standardised.steps_needed(standardised.largest_rate / 2) == 1
    assert standardised.line_at(standardised.path(1 / 6, 1)[-1]) == approx(data.best)


def test_a_contour_keeps_one_sum_of_squares():
    x, y = map(np.array, WORKED)
    through_start = bowl_of(subject(x, y), False).contours()[2]
    assert [((y - a * x - b) ** 2).sum() for a, b in through_start] == approx([y @ y] * len(through_start))


@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_data_is_taught_as_it_is(name):
    data = subject(*AWKWARD[name])
    assert data.stand_in is None
    assert data.squares(data.best) == data.least
    assert data.gradient(data.best) == (0, 0)
    models = [likelihood_of(data, noise) for noise in NOISES]
    dials = line_dials(data, 3 * models[0].width, 0.4, models[1].most_likely)
    for each, best in zip((dials.a, dials.b), data.best, strict=True):
        assert best in each.stops
        assert 40 < len(set(map(each.label, each.stops))) == len(each.stops) < 200
    assert data.least < data.squares(dials.start) < math.inf
    for model in models:
        assert -math.inf < model.log_likelihood(dials.start) <= model.log_likelihood(model.most_likely)
    for bowl in (bowl_of(data, False), bowl_of(data, True)):
        path = bowl.path(1.2 * bowl.largest_rate, 2000)
        assert np.isfinite(path).all()
        assert np.isfinite(bowl.contours()).all()
        assert math.isfinite(data.squares(bowl.line_at(path[-1])))
        assert bowl.outcome(bowl.largest_rate / 2) in ("arrived", "converges", "crawls")


@pytest.mark.parametrize(
    ("x", "y", "settings", "reason"),
    [
        ([1, 2, 3, 5], [1, 4, 8, 9], {"model": "poly2"}, "not_a_line"),
        ([1, 2, 3, 5], [1, 4, 8, 9], {"intercept": False}, "not_a_line"),
        ([1, 2, 3, 5], [1, 4, 8, 9], {"intercept_at": 2.0}, "not_a_line"),
        ([1, 2, 3, 5], [1, 4, 8, 9], {"weights": "1/x"}, "not_a_line"),
        ([1, 2, 3], [1e200, 3e200, 4e200], {}, "cannot_draw"),
        ([1e-200, 2e-200, 3e-200], [1, 3, 4], {}, "cannot_draw"),
    ],
)
def test_the_worked_example_stands_in_and_says_why(x, y, settings, reason):
    data = subject(x, y, **settings)
    assert data.stand_in.code == reason
    assert data.best == approx((88 / 7, 320 / 21))


def test_a_dial_moves_even_when_its_reach_is_lost_in_rounding():
    assert len(dial([1.1e12], 1e-6).stops) > 10


def test_large_data_is_drawn_as_a_sample_and_summed_in_full():
    x, y = noisy(6, 5000)
    data = subject(x, y)
    assert len(data.x) == data.sample.n == MOST_POINTS
    assert data.squares(Line(1, 2)) == approx(((y - x - 2) ** 2).sum())
    assert data.sample.best == approx(np.polyfit(data.x, data.y, 1))


def test_a_sample_keeps_the_only_row_where_x_differs():
    x = np.zeros(5000)
    x[1234] = 1
    assert np.ptp(subject(x, np.arange(5000)).sample.x) == 1
