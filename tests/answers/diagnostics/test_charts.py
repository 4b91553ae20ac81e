import json

import numpy as np
import pytest
import vl_convert
from scipy.stats import norm

import sixfit
from sixfit.answers.diagnostics import diagnose
from sixfit.base.messages import Translator
from sixfit.present.residual_plots import diagnostic_charts, thinning_note


def points(chart):
    return chart["datasets"]["points"]


@pytest.mark.parametrize("language", ["en", "ja"])
def test_the_charts_draw_and_mark_the_row_that_is_named(language):
    fit = sixfit.fit([8] * 7 + [19], [6.5, 5.7, 7.7, 8.8, 8.4, 7.0, 7.0, 12.5], "exp", weights="1/x")
    charts = diagnostic_charts(diagnose(fit), Translator(language))
    assert len(charts) == 4
    for chart in charts:
        assert chart["title"]["text"] in vl_convert.vegalite_to_svg(json.dumps(chart, allow_nan=False))
    highest = max(points(charts[3]), key=lambda point: point["y"])
    assert (highest["row"], highest["named"]) == (8, True)


def test_equal_residuals_get_successive_quantiles():
    chart = diagnostic_charts(diagnose(sixfit.fit([1, 1, 1, 2, 2, 2], [1, 1, 4, 2, 3, 7])), Translator("en"))[
        2
    ]
    assert sorted(point["x"] for point in points(chart)) == pytest.approx(norm.ppf((np.arange(6) + 0.5) / 6))


def test_thinning_keeps_the_extremes_and_says_so():
    x, y = np.random.default_rng(0).normal(size=(2, 50_000))
    diagnosis = diagnose(sixfit.fit(x, y))
    drawn = points(diagnostic_charts(diagnosis, Translator("en"))[2])
    extremes = [diagnosis.residual.argmin(), diagnosis.leverage.argmax(), diagnosis.cooks_distance.argmax()]
    assert len(drawn) < 2100
    assert {index + 1 for index in extremes} <= {point["row"] for point in drawn}
    assert max(point["x"] for point in drawn) == pytest.approx(norm.isf(0.5 / 50_000))
    assert "50,000" in thinning_note(diagnosis)[0].text()


def test_a_perfect_fit_has_no_charts():
    assert diagnostic_charts(diagnose(sixfit.fit([1, 2, 3], [2, 4, 6])), Translator("en")) == []
