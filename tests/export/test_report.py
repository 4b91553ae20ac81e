import base64
import re
from datetime import date
from importlib.metadata import version
from xml.etree import ElementTree

import pandas as pd
import pytest

import sixfit
from sixfit.analysis.opening import open_table
from sixfit.analysis.results import run
from sixfit.answers import Questions, answer
from sixfit.base.messages import Translator
from sixfit.export.pictures import figure, png, svg
from sixfit.export.report import report
from sixfit.present.charts import MOST_POINTS, fit_chart

HOSTILE = '<script>alert(1)</script> a.b[0] \\"'


@pytest.mark.parametrize(("language", "words"), [("en", "Left out by you"), ("ja", "指定により除外")])
def test_the_report_is_whole_and_self_contained(language, words):
    comparison = sixfit.compare(pd.Series([4, 5, 9, 6], name=HOSTILE), [60, 85, 127, 300], exclude=[4])
    html = report(comparison, answer(comparison.fit, Questions([[7]], [100])), language)
    for expected in ("y = 12.571x + 15.238", "27.62426", "103.2381", "6.742424", words):
        assert expected in html
    assert not re.search(r"<script|https?:|@import|url\(", html)
    picture = ElementTree.fromstring(base64.b64decode(re.search(r'base64,([^"]+)', html)[1]))
    assert HOSTILE in picture.itertext()
    assert sum(part.get("aria-roledescription") == "point" for part in picture.iter()) == 4 + 2


def test_the_report_is_fit_to_hand_in():
    table = b"sample,conc,signal\nS1,1,2.1\nS2,2,3.9\nS3,4,8.3\nS4,8,15.8\nU1,,5.5\n"
    results = run(*open_table(table, {"lead_time": 2.0, "types": True, "predict": ("6.5",)}))
    html = report(results, file="run 7.csv")
    for expected in (f"run 7.csv · {date.today()} · sixfit {version('sixfit')}", "4 rows used, 1 answered"):
        assert expected in html
    for value in (
        results.stock.with_forecast,
        results.answers.inverses.x[0],
        results.answers.predictions.y[0],
    ):
        assert f"{value:.7g}" in html
    assert ("left out" not in html.lower(), "Logarithmic" in html, html.count("<img")) == (True, True, 2)


def test_a_picture_stands_alone():
    name = "Absorbance at 450 nm after thirty minutes, less the blank of the same plate"
    results = sixfit.compare([4, 5, 9, 6], pd.Series([60, 85, 127, 300], name=name), exclude=[4])
    words = " ".join(ElementTree.fromstring(svg(figure(results, Translator("en")))).itertext())
    for expected in ("y = 12.571x + 15.238", "R² = 0.96506", "Left out", name):
        assert expected in words


def test_a_thinned_chart_keeps_the_outlier():
    y = [k % 7 + k for k in range(50_000)]
    y[12_345] += 500
    chart = fit_chart(sixfit.fit(range(50_000), y), Translator("en"))
    rows = [point["row"] for point in chart["datasets"]["points"]]
    assert 12_346 in rows
    assert len(rows) < MOST_POINTS + 10
    assert png(chart).startswith(b"\x89PNG")


def test_many_terms_run_down_the_page_and_the_weights_are_named():
    comparison = sixfit.compare(
        range(1, 13), [k * k % 7 + 1 for k in range(12)], model="poly6", weights="1/x^2"
    )
    html = report(comparison, answer(comparison.fit, Questions()))
    table = ElementTree.fromstring(re.search(r'<table class="results methods.*?</table>', html, re.S)[0])
    assert [cell.text for cell in table.find("thead/tr")][1:] == ["Exact", "LINEST", "Solver", "Matrix"]
    assert [row[0].text for row in table.find("tbody")][:2] == ["Correct digits", "Intercept"]
    assert len(table.find("tbody")) == 1 + 7
    assert "Trendline: " in html
    assert "weights: 1/x²" in html


@pytest.mark.parametrize("language", ["en", "ja"])
def test_the_inner_band_is_the_darker_in_either_language(language):
    fit, t = sixfit.fit([4, 5, 9], [60, 85, 127]), Translator(language)
    picture = ElementTree.fromstring(svg(fit_chart(fit, t, answers=answer(fit, Questions()))))
    areas = [part for part in picture.iter() if part.get("aria-roledescription") == "area mark"]
    opacities = {
        t("charts.confidence_band") in a.get("aria-label"): int(a.get("fill")[-2:], 16) for a in areas
    }
    assert opacities[True] > opacities[False]


def test_the_report_of_several_x_columns_has_its_chart():
    comparison = sixfit.compare([[1, 4], [2, 3], [3, 8], [5, 1]], [3, 5, 4, 9])
    html = report(comparison, answer(comparison.fit, Questions()))
    picture = ElementTree.fromstring(base64.b64decode(re.search(r'base64,([^"]+)', html)[1]))
    assert 720 < float(picture.get("width")) < 900
    assert "Confidence interval" not in picture.itertext()
