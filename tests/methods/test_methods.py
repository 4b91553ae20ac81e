import numpy as np
import oracle
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sixfit
from sixfit.excel.kernels import least_squares
from sixfit.methods import solver

X, Y = [1, 2, 3.5, 5, 8, 9, 12, 13, 17], [2.2, 3.1, 5.9, 8.8, 21, 24, 47, 52, 96]
TIMESTAMPS = [1_700_000_000 + 7 * k for k in range(9)]


def applicable(comparison):
    return "".join(
        name[0] if name != "solver" else "v" for name, m in comparison.methods.items() if m.status == "ok"
    )


@given(st.integers(0, 2**32), st.sampled_from([0, 100, 2000, 45000, 1.7e9]))
def test_each_method_is_credited_with_the_digits_that_it_has(seed, offset):
    rng = np.random.default_rng(seed)
    x = offset + np.cumsum(rng.integers(1, 30, 12)) / 10
    y = (rng.uniform(1, 9) * (x - offset) + rng.uniform(20, 90) + rng.normal(size=12)).round(2)
    true = oracle.polynomial(x, y)[0]
    for method in sixfit.compare(x, y).methods.values():
        if method.status == "ok":
            assert method.digits == pytest.approx(min(15, oracle.digits(method.coefficients, true)), abs=0.11)


@given(st.integers(0, 2**32), st.sampled_from([0, 100, 2000, 45000]), st.integers(-6, 6))
def test_solver_reaches_eight_digits_on_ordinary_data(seed, offset, magnitude):
    rng = np.random.default_rng(seed)
    x = offset + np.cumsum(rng.integers(1, 9, rng.integers(3, 50)))
    y = (rng.uniform(-9, 9) * (x - offset) + rng.normal(size=len(x)) + 50) * 10.0**magnitude
    solver = sixfit.compare(x, y).methods["solver"]
    assert solver.digits >= 8
    assert solver.run.path[0].values == (0, 0)
    assert solver.run.path[-1].sse < solver.run.path[1].sse < solver.run.path[0].sse


@pytest.mark.parametrize(
    ("settings", "methods"),
    [
        ({}, "fsltvm"),
        ({"model": "exp"}, "fsltvm"),
        ({"model": "log"}, "fsltvm"),
        ({"model": "power"}, "fsltvm"),
        ({"model": "poly3"}, "ltvm"),
        ({"model": "poly2", "intercept": False}, "ltvm"),
        ({"model": "exp", "intercept_at": 2}, "fltvm"),
        ({"model": "power", "intercept": False}, "flvm"),
        ({"intercept": False}, "fltvm"),
        ({"intercept_at": -3.5}, "fltvm"),
        ({"weights": "1/x^2"}, "flvm"),
        ({"weights": X[::-1], "model": "poly2"}, "lvm"),
        ({"model": "a*SQRT(x)+b"}, "fslvm"),
        ({"model": "a*x^b", "start": {"a": 1, "b": 2}}, "v"),
    ],
)
def test_methods_agree_or_say_why_they_do_not_apply(settings, methods):
    comparison = sixfit.compare(X, Y, **settings)
    assert applicable(comparison) == methods
    assert comparison.verdict.off == ()
    for method in comparison.methods.values():
        if method.status == "ok":
            assert method.coefficients == pytest.approx(comparison.fit.coefficients, rel=1e-8)
        else:
            assert (method.status, bool(method.reason.text("ja"))) == ("not_applicable", True)


def test_a_trendline_stops_at_order_six_and_one_x():
    assert "t" in applicable(sixfit.compare(X, Y, "poly6"))
    assert "t" not in applicable(sixfit.compare(X, Y, "poly7"))
    assert applicable(sixfit.compare(np.c_[X, np.sin(X)], Y)) == "lvm"


def test_an_offset_parts_the_methods_and_the_verdict_gives_the_cure():
    verdict = sixfit.compare(TIMESTAMPS, Y).verdict
    assert {"formula", "matrix"} <= set(verdict.off) <= {"formula", "matrix", "solver"}
    assert "subtract 1,700,000,000" in verdict.message.text()
    assert "Trendline (not its rounded label)" in verdict.message.text()
    assert sixfit.compare(np.subtract(TIMESTAMPS, 1_700_000_000), Y).verdict.off == ()


def test_a_failed_method_does_not_hide_the_others():
    methods = sixfit.compare([1e15, 1e15 + 1, 1e15 + 2], [1, 2, 4]).methods
    assert not methods["formula"].agrees
    assert methods["slope_intercept"].coefficients[1] == 1.5


def test_excels_default_solver_cannot_find_a_negative_intercept():
    x, y = np.arange(1, 7), np.array([-1.2, 1.1, 2.8, 5.2, 6.9, 9.1])
    comparison = sixfit.compare(x, y, solver_defaults=True)
    assert comparison.methods["solver"].coefficients == pytest.approx((0, x @ y / (x @ x)))
    assert comparison.verdict.cause == "non_negative"


def test_methods_that_keep_other_columns_are_judged_by_fitted_values():
    solver = sixfit.compare(np.c_[X, np.multiply(X, 2)], Y).methods["solver"]
    assert solver.coefficients[2] != 0
    assert solver.by_fitted_values
    assert solver.digits >= 8


def test_a_zero_coefficient_is_judged_against_y():
    assert sixfit.compare([0.1, 0.7, 1.3, 2.2], [-0.1, -0.7, -1.3, -2.2]).verdict.off == ()


def test_the_miss_of_a_retyped_label():
    x, y = [45000, 45010, 45030, 45100], [1.2, 1.3, 1.45, 1.91]
    comparison = sixfit.compare(x, y)
    trendline = comparison.methods["trendline"]
    intercept, slope = map(float, oracle.polynomial(x, y)[0])
    assert trendline.label.text == f"y = {slope:.3f}x - {-intercept:.2f}"
    assert trendline.label_miss == pytest.approx(
        0.007 * 45100 + round(intercept, 2) - (slope * 45100 + intercept)
    )
    assert comparison.verdict.cause == "label"


def test_solver_reaches_eight_digits_on_64_noisy_columns():
    random = np.random.default_rng(0)
    assert sixfit.compare(random.random((200, 64)), random.random(200)).methods["solver"].digits >= 8


def test_solver_makes_no_passes_once_a_line_has_settled(monkeypatch):
    passes, objective = [], solver._objective
    monkeypatch.setattr(solver, "_objective", lambda *given: passes.append(1) or objective(*given))
    random = np.random.default_rng(0)
    x = random.uniform(0, 100, 20_000)
    assert sixfit.compare(x, 3 * x + 2 + random.normal(size=len(x))).methods["solver"].digits >= 12
    assert len(passes) <= 12


def test_linest_block_of_a_lone_constant():
    block = least_squares([], np.array([1.0, 2.0, 6.0]), constant=True).block()
    assert (block[0, 0], block[3, 1]) == (3, 2)
    assert block[4, 1] == pytest.approx(14)
