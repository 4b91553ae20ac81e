import base64
import re
from xml.etree import ElementTree

import pandas as pd
import pytest

import sixfit
from sixfit.answers import Questions, answer
from sixfit.base.messages import Translator
from sixfit.export.pictures import png, svg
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
