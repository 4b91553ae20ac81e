"""A laboratory's results for each of many series: in the list, and as the workbook's formulas."""

import io
import re
import zipfile

import numpy as np
import pandas as pd
import pytest
from exporting import numbers, opened, results_of
from office import edit

from sixfit.base.messages import Translator
from sixfit.export.pictures import figure, svg
from sixfit.export.report import report
from sixfit.export.workbook import workbook
from sixfit.formula import PRESETS
from sixfit.present.many import series_table

RANDOM = np.random.default_rng(1)
SHEETS = ("Summary", "x from y", "Results", "Standards", "Working")
# Each row's name, known x, true x and dilution.
ROWS = [
    *(("Std", x, x, None) for x in (1, 1, 2, 2, 5, 5, 10, 10, 50, 50, 100, 100)),
    *(("QC", x, x, None) for x in (0.4, 8, 8)),
    *(("U1", None, 30, 10), ("U1", None, 31, 10), ("U2", None, 0.2, 1)),
    *(("U3", None, 40, 1), ("U3", None, 41, 1), ("U3", None, 20, 2)),
    *(("U4", None, 150, 1), ("U4", None, 20, 10), ("U4", None, 0.1, 1000)),
]
CURVES = {"up": lambda x: 5 + 95 / (1 + 12 / x), "down": lambda x: 5 + 95 / (1 + x / 6)}


def plate(curves):
    rows = [
        (series, name, known, round(curve(x) + RANDOM.normal(0, 0.5), 2), factor, 0.5)
        for series, curve in curves.items()
        for name, known, x, factor in ROWS
    ]
    rows += [(series, "P 1", 7, None, None, None) for series in curves]
    return pd.DataFrame(rows, columns=["Type", "Sample", "conc", "area", "Dil", "SD"])


METALS, DRUGS = plate({"Pb": lambda x: 2 + 3 * x, "=Zn": lambda x: 1 + 8 * x}), plate(CURVES)
EACH = {"x": ("conc",), "y": ("area",), "by": "Type", "dilution": "Dil", "validate": True}
LINE = EACH | {"derive": (("x0", "-intercept/slope"),), "residual_strip": True, "error_bars": True}
CURVE = EACH | {"model": "d+(a-d)/(1+(x/c)^b)", "derive": (("EC90", "c*9^(1/b)"),), "log_x": True}
CASES = {
    "line": (LINE, METALS),
    "weighted": (LINE | {"model": "poly2", "derive": (), "weights": "1/x^2"}, METALS),
    "sigma": (LINE | {"sigma": "SD"}, METALS),
    "shared line": (LINE | {"share": ("intercept",)}, METALS),
    "curve": (CURVE, DRUGS),
    "five parameters": (CURVE | {"model": PRESETS["five_parameter_logistic"], "validate": False}, DRUGS),
    "shared curve": (CURVE | {"share": ("b",)}, DRUGS),
}
EDITED = ("line", "weighted", "sigma")
EDITS = {3: 7.1, 13: 27.5, 15: 99.0}  # a standard, a QC and a replicate, by their places in the table


@pytest.fixture(scope="module")
def books(tmp_path_factory):
    exported = {name: workbook(results_of(*case)) for name, case in CASES.items()}
    sittings = {(name, "as it is"): (contents, [["recalculate"]]) for name, contents in exported.items()}
    for name in EDITED:
        # On the sheet, QC rows follow the standards, and then comes the row to predict.
        typed = [["type", "Data", place + 2 + (place > 14), 3, [[y]]] for place, y in EDITS.items()]
        sittings[name, "edited"] = exported[name], typed
    saved = edit(tmp_path_factory.mktemp("laboratory"), list(sittings.values()))
    return exported, dict(zip(sittings, saved, strict=True))


@pytest.mark.parametrize("name", CASES)
def test_the_formulas_give_the_exported_values(books, name):
    stored, found = (opened(each, data_only=True) for each in (books[0][name], books[1][name, "as it is"]))
    wanted, got = numbers(stored, SHEETS[:-1]), numbers(found, SHEETS)
    assert {key: got.get(key) for key in wanted} == pytest.approx(wanted, rel=1e-6, abs=1e-8)
    results = [row[4] for row in opened(books[0][name])["x from y"] if row[0].value == "U1"]
    assert results[0].data_type == "f"
    assert "Figure" in stored
    for sheet in SHEETS[1:3]:
        marks = [
            [cell.coordinate for row in book[sheet] for cell in row if cell.value == "< LOQ"]
            for book in (stored, found)
        ]
        assert marks[0] == marks[1]


@pytest.mark.parametrize("name", EDITED)
def test_they_follow_an_edit_of_the_data(books, name):
    choices, table = CASES[name]
    table = table.copy()
    table.loc[list(EDITS), "area"] = list(EDITS.values())
    fresh = opened(workbook(results_of(choices, table)), data_only=True)
    formulas, before = opened(books[0][name]), numbers(opened(books[0][name], data_only=True), SHEETS)
    wanted = {
        key: value
        for key, value in numbers(fresh, SHEETS[:-1]).items()
        if formulas[key[0]][key[1]].data_type == "f"
    }
    got = numbers(opened(books[1][name, "edited"], data_only=True), SHEETS)
    assert {key: got.get(key) for key in wanted} == pytest.approx(wanted, rel=1e-6, abs=1e-8)
    moved = {
        fresh[sheet].cell(fresh[sheet][cell].row, 1).value
        for (sheet, cell), value in wanted.items()
        if value != before.get((sheet, cell))
    }
    assert {"U1", "U3", "Row 15", "Limit of quantitation (LOQ)", "F"} <= moved
    (cv,) = [row[8] for row in formulas["x from y"] if row[0].value == "U1"][:1]
    assert name == "sigma" or wanted["x from y", cv.coordinate] != before["x from y", cv.coordinate]
    assert name != "sigma" or "χ²" in moved


@pytest.mark.parametrize("choices", [LINE, LINE | {"by": None, "where": ('[Type]="Pb"',)}])
def test_qc_rows_and_names_survive_an_upload(choices):
    def facts(results):
        result = results.to_dict()
        series = results.listing.asked.values() if results.many else [results]
        answers = [
            found
            for each in result.get("series", [result])
            for found in (*each["predictions"], *each["inverse"])
        ]
        levels = [(level.x, level.readings) for each in series for level in each.measurements.controls]
        return [(found["name"], found["x"], found.get("readings")) for found in answers], levels

    first = results_of(choices, METALS)
    once = results_of({}, workbook(first))
    assert facts(first)[1][0][0] == 0.4
    assert facts(first) == facts(once) == facts(results_of({}, workbook(once)))


def test_the_list_compares_curves_by_what_their_parameters_mean(books):
    results = results_of(*CASES["curve"])
    header, *rows = series_table(results, brief=True, forecasts=False).texts("en")
    assert header[1:11:2] == ["EC90", "EC50 (c)", "Bottom", "Top", "Hill slope (b)"]
    for row, ec50 in zip(rows, (12, 6), strict=True):
        low, high = map(float, row[4].split(" to "))
        assert low < ec50 < high
        assert (float(row[5]), float(row[7])) == pytest.approx((5, 100), abs=3)
    assert results.many.names_of_terms["a"].text() == "Plateau at low x (a)"
    titles, *figures = list(opened(books[0]["curve"], data_only=True)["Summary"].values)[5:8]
    assert [row[titles.index("Top")] for row in figures] == pytest.approx([100, 100], abs=3)


def test_the_picture_and_the_workbook_have_a_chart_with_its_residuals(books):
    picture = svg(figure(results_of(*CASES["line"]), Translator("en")))
    assert {"Residual", "Pb", "=Zn"} <= set(re.findall(r">([^<>]+?) ?</", picture))
    with zipfile.ZipFile(io.BytesIO(books[0]["line"])) as package:
        chart, strip = (package.read(f"xl/charts/chart{number}.xml").decode() for number in (1, 2))
    assert (chart.count("<c:ser>"), chart.count("<c:errBars>"), strip.count("<c:ser>")) == (6, 2, 2)
    assert "<c:v>=Zn</c:v>" in chart


def test_a_failed_series_keeps_its_qc_rows_and_its_samples():
    table = METALS.drop(range(2, 12))  # Pb is left with one level
    data = opened(workbook(results_of(LINE, table)))["Data"]
    rows = [row[3:6] for row in data.values if row[0] == "Pb"]
    assert [mark for _, _, mark in rows].count("QC") == 3
    assert [(name, float(factor)) for name, factor, _ in rows if name == "U3"] == [
        ("U3", 1),
        ("U3", 1),
        ("U3", 2),
    ]


def test_a_series_that_is_not_open_has_its_scatter_checked():
    x, misses = np.array([1, 2, 5, 10, 50, 100, 500, 1000]), np.resize([1, -1, -1, 1], 8)
    ys = {"even": 10 * x + misses, "growing": 10 * x * (1 + 0.04 * misses)}
    results = results_of(
        {"by": "g"}, pd.concat(pd.DataFrame({"g": g, "x": x, "y": y}) for g, y in ys.items())
    )
    found = [[warning["code"] for warning in each["warnings"]] for each in results.to_dict()["series"]]
    assert found == [[], ["growing_spread"]]
    assert "<td>growing</td><td>The scatter grows" in report(results)


def test_a_weak_drug_is_left_open_until_its_top_is_shared():
    x = np.repeat([0, 1, 3, 10, 30, 100, 300], 2)
    ys = {g: 2 * x / (x + c) + np.resize([0.03, -0.03], 14) for g, c in (("strong", 10), ("weak", 600))}
    table = pd.concat(pd.DataFrame({"g": g, "x": x, "y": y}) for g, y in ys.items())
    choices = {"by": "g", "model": CURVE["model"]}
    (warning,) = results_of(choices, table).warnings
    assert warning.text().startswith("weak: The data leave Top (d) and EC50 (c) open")
    shared = results_of(choices | {"share": ("d",), "series": "weak"}, table)
    assert [warning.code for warning in shared.warnings] == ["shown_alone"]


def test_the_strip_of_a_weighted_fit_has_weighted_residuals():
    results = results_of(*CASES["weighted"])
    fit, drawn = results.fits[0], figure(results, Translator("en"))["datasets"]["residuals"]
    assert [point["y"] for point in drawn[: fit.n]] == pytest.approx(fit.residuals / fit.problem.x[0].values)
