"""Models with IF and the error function are found without a start."""

import numpy as np
import pytest
from scipy import optimize, special, stats

import sixfit

X = np.linspace(100, 140, 41)
NOISE = np.random.default_rng(3).normal(0, 0.02, len(X))


@pytest.mark.parametrize(
    ("model", "curve", "truth"),
    [
        ("a*NORM.DIST(x,m,s,TRUE)", lambda x, a, m, s: a * stats.norm.cdf(x, m, s), [5, 118, 4]),
        ("a*NORM.DIST(x,m,s,FALSE)", lambda x, a, m, s: a * stats.norm.pdf(x, m, s), [50, 125, 2]),
        ("a*ERFC((x-m)/s)", lambda x, a, m, s: a * special.erfc((x - m) / s), [2, 121, 6]),
        ("IF(x<c,a+b*x,a+b*c)", lambda x, c, a, b: a + b * np.minimum(x, c), [122.4, -20, 0.3]),
        (
            "IF(x>120,a*LN(x-120),b)",
            lambda x, a, b: np.where(x > 120, a * np.log(np.fmax(x - 120, 1)), b),
            [2, 1],
        ),
        ("IF(x>120,(x-120)^a,b)", lambda x, a, b: np.where(x > 120, np.fmax(x - 120, 1) ** a, b), [0.5, 1]),
    ],
)
def test_agrees_with_scipy_started_from_the_truth(model, curve, truth):
    y = curve(X, *truth) + NOISE
    expected, covariance = optimize.curve_fit(curve, X, y, truth, xtol=1e-14, ftol=1e-14)
    fit = sixfit.fit(X, y, model=model)
    np.testing.assert_allclose(fit.coefficients, expected, rtol=1e-6)
    np.testing.assert_allclose(fit.standard_errors, np.sqrt(np.diag(covariance)), rtol=1e-3)


def test_a_step_is_placed_between_its_rows():
    y = np.where(X < 113.5, 1, 4) + NOISE
    step, low, high = sixfit.fit(X, y, model="IF(x<c,a,b)").coefficients
    assert 113 < step <= 114
    assert (low, high) == pytest.approx((y[:14].mean(), y[14:].mean()))
