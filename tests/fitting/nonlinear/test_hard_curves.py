from pathlib import Path

import numpy as np
import pytest
from fitting.nonlinear.random_curves import outcome
from scipy.optimize import curve_fit

import sixfit
from sixfit.formula import PRESETS

DOSES = np.array([0, 7.8, 15.6, 31.25, 62.5, 125, 250, 500])


@pytest.mark.parametrize("kind", ["four_parameter_logistic", "five_parameter_logistic"])
@pytest.mark.parametrize("seed", range(4))
def test_a_nearly_straight_sigmoid_is_smooth_and_reads_its_own_range(kind, seed):
    y = 0.05 + 0.0029 * DOSES + 2e-7 * DOSES**2 + np.random.default_rng(seed).normal(0, 0.005, 8)
    fit, doses = sixfit.fit(DOSES, y, PRESETS[kind]), np.linspace(5, 500, 400)
    assert sixfit.invert(fit, sixfit.predict(fit, doses).y).x == pytest.approx(doses, rel=1e-4)


def test_a_plateau_out_of_reach_is_named_and_the_rest_is_the_limiting_curve():
    y = [0.05, 0.07, 0.09, 0.14, 0.22, 0.40, 0.74, 1.52]
    fit = sixfit.fit(DOSES, y, PRESETS["four_parameter_logistic"])
    (a, _, b), _ = limit = curve_fit(lambda x, a, k, b: a + k * x**b, DOSES, y, [0.05, 0.003, 1])
    assert [(note.code, note.values["names"]) for note in fit.notes] == [("left_open", ["d", "c"])]
    assert [error is None for error in fit.standard_errors] == [True, False, True, False]
    assert fit.coefficients[1::2] == pytest.approx([a, b], rel=1e-4)
    assert fit.fitted == pytest.approx(a + limit[0][1] * DOSES**b, rel=1e-4)


@pytest.mark.parametrize("seed", [65, 175], ids=["a cusp is lower", "the EC50 runs off"])
def test_a_five_parameter_curve_without_a_plateau_is_left_open(seed):
    assert outcome(seed) == ("five_parameter_logistic", "left_open", "as good")


@pytest.mark.parametrize("starts", [(0, 17_520), (0, 900, 40_000), (0, 3e7)])
def test_a_wave_is_followed_across_gaps_in_x(starts):
    x = np.add.outer(starts, np.arange(24.0)).ravel()
    y = 2 * np.sin(2 * np.pi * x / 12.42 + 0.3) + 5 + np.random.default_rng(0).normal(0, 0.01, len(x))
    fit = sixfit.fit(x, y, PRESETS["sine"])
    assert fit.r_squared > 0.9999
    assert fit.coefficients[1] == pytest.approx(12.42, rel=2e-3)


def test_a_zero_standard_is_not_raised_to_a_negative_power_unless_the_user_says_so():
    table, model = (
        sixfit.read(Path(__file__).parents[3] / "examples/elisa.csv"),
        PRESETS["five_parameter_logistic"],
    )
    x, y = (table[name].to_numpy()[:16] for name in ("pg/mL", "OD450"))
    fit, mirrored = sixfit.fit(x, y, model), sixfit.fit(x, y, model, bounds={"b": (-9, 0)})
    assert mirrored.sse < fit.sse
    assert fit.coefficients[-1] > 0
    assert sixfit.diagnose(mirrored).leverage.sum() == pytest.approx(5)
