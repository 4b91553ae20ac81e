"""The workbook of many series as LibreOffice works it out, and the report."""

import numpy as np
import pandas as pd
import pytest
from exporting import numbers, opened, results_of
from office import recalculate

from sixfit.base.messages import Translator
from sixfit.export.pictures import figure, svg
from sixfit.export.report import report
from sixfit.export.workbook import workbook
from sixfit.sheets import describe
from sixfit.sheets.source import source_on_sheet

RANDOM = np.random.default_rng(2)
NAMES = ["a*", "A*", "=1+1", "007"]
TABLE = pd.DataFrame(
    {"item": NAMES * 16, "day": pd.date_range("2022-01-01", periods=16, freq="QS").repeat(4)}
)
TABLE["t"], TABLE["shift"] = np.arange(64) // 4 + 1, RANDOM.choice(["early", 'la"te', "night"], 64)
TABLE["v"] = np.round(90 * TABLE.t / (3 + TABLE.t) + np.tile([0, 9, 4, 20], 16) + RANDOM.normal(0, 2, 64), 1)
TABLE["u"] = TABLE.v[::-1].values + 5
EACH = {"x": ("t",), "y": ("v",), "by": "item", "predict": ("20",), "lead_time": 2.0}
CASES = {
    "line": EACH | {"inverse": ("S1\t70",)},
    "seasons": EACH | {"x": ("day",), "predict": (), "model": "exp", "season": "quarter", "ahead": 2},
    "weighted": EACH | {"model": "poly2", "weights": "u"},
    "origin": EACH | {"intercept": False, "weights": "1/x"},
    "category": EACH | {"x": ("t", "shift"), "predict": ("4,night",)},
    "curve": EACH | {"model": "a*x/(b+x)+c"},
    "shared": EACH | {"share": ("slope",)},
    "columns": {"x": ("t",), "y": ("v", "u"), "ahead": 1},
    "both": EACH | {"y": ("v", "u"), "replicates": True},
}
SINGLE = {
    "one category": {"x": ("t", "shift"), "y": ("v",), "predict": ("4,night",)},
    "one season": {"x": ("day",), "y": ("v",), "season": "quarter", "ahead": 2},
    "replicates": {"x": ("t",), "y": ("v", "u"), "replicates": True, "predict": ("4",)},
}


@pytest.fixture(scope="module")
def books(tmp_path_factory):
    """As exported and as recalculated; then the line's with a changed value, and with a row out of place."""
    exported = {name: workbook(results_of(choices, TABLE)) for name, choices in (CASES | SINGLE).items()}
    changed, unsorted = opened(exported["line"]), opened(exported["line"])
    changed["Data"]["C2"] = 50
    unsorted["Data"].append(["a*", 17, 80])
    found = recalculate(tmp_path_factory.mktemp("many"), [*map(opened, exported.values()), changed, unsorted])
    return exported, dict(zip([*exported, "changed", "unsorted"], found, strict=True))


@pytest.mark.parametrize("name", CASES | SINGLE)
def test_the_formulas_give_the_exported_values(books, name):
    stored, found = numbers(opened(books[0][name], data_only=True)), numbers(books[1][name])
    assert len(stored) > 20
    assert {key: found.get(key) for key in stored} == pytest.approx(stored, rel=1e-6, abs=1e-9)
    assert "not used" not in books[1][name]["Summary"]["A2"].value


def test_the_rows_follow_the_data_and_say_when_they_cannot(books):
    table = TABLE.copy()
    table.loc[0, "v"] = 50
    wanted = numbers(opened(workbook(results_of(CASES["line"], table)), data_only=True))
    assert wanted != numbers(opened(books[0]["line"], data_only=True))
    assert numbers(books[1]["changed"]) == pytest.approx(wanted)
    summary = books[1]["unsorted"]["Summary"]
    assert "not used" in summary["A2"].value
    rows = {row[0]: row[1] for row in summary.iter_rows(values_only=True)}
    assert [rows[name] == "–" for name in NAMES] == [True, False, False, False]


@pytest.mark.parametrize("name", CASES | SINGLE)
def test_the_workbook_opens_to_the_same_results(books, name):
    def figures(results):
        entries = (result := results.to_dict()).get("series", [result])
        return [[*each["fit"]["coefficients"], *(p["y"] for p in each["predictions"])] for each in entries]

    first, again = results_of((CASES | SINGLE)[name], TABLE), results_of({}, books[0][name])
    assert np.array(figures(again)) == pytest.approx(np.array(figures(first)))


@pytest.mark.parametrize("count", [3, 40])
def test_the_report_and_the_picture_keep_names_as_text(count):
    names = ["<b>x</b>", "constructor", "a\x1bb", *map("n{}x".format, range(count - 3))]
    table = pd.DataFrame({"g": np.repeat(names, 4), "t": [1, 2, 3, 4] * count, "v": RANDOM.random(4 * count)})
    results = results_of({"by": "g", "ahead": 1}, table)
    html = report(results, language="ja")
    assert "&lt;b&gt;x" in html
    assert "<b>x" not in html
    assert "constructor" in svg(figure(results, Translator("en")))


@pytest.mark.parametrize(
    ("name", "formula"),
    [
        ("one category", '=IF(EXACT(TRIM(D2),"'),
        ("one season", "IF(INT((MONTH(B2)+2)/3)=2,1,0)"),
        ("category", '=IF(EXACT(TRIM(D2),"'),
    ],
)
def test_the_worksheets_show_how_to_build_the_columns(name, formula):
    results = results_of((CASES | SINGLE)[name], TABLE)
    for method in ("linest", "solver", "matrix"):
        steps = describe(results.comparison, method, source_on_sheet(results.problem)).steps
        assert any(formula in (step.formula or "") for step in steps), [step.formula for step in steps]
