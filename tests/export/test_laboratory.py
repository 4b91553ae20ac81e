"""A laboratory's results in the workbook, the report and the pictures."""

import io
import re
import zipfile

import numpy as np
import openpyxl
import pytest
from commanding import csv
from exporting import numbers, opened
from office import recalculate

import sixfit
from sixfit.analysis.choices import Analysis
from sixfit.analysis.examples import EXAMPLES
from sixfit.analysis.opening import open_table
from sixfit.analysis.results import run
from sixfit.base.messages import Translator
from sixfit.export.pictures import figure, svg
from sixfit.export.report import report
from sixfit.export.workbook import workbook
from sixfit.reading.reader import read_table

X = np.repeat([0.0, 2, 5, 10, 50, 100], 3)
Y = np.round(5 + 20 * X + np.random.default_rng(4).normal(0, 4, 18), 2)
NAMES = [*["Std"] * 18, "QC", "QC", "U1", "U1", "Horse", "Horse", "1.5"]
CALIBRATION = csv("Sample,conc,area", NAMES, [*X, 8, 8, *[""] * 5], [*Y, 160, 171, 700, 710, 20, 1500, 2500])
FIGURE = {"log_x": True, "error_bars": True, "residual_strip": True, "title": "=Data!A1", "x_title": "dose"}


def example(name, **changes):
    found = next(each for each in EXAMPLES if each.id == name)
    return run(read_table(found.table("en").encode()), found.analysis.changed(**changes))


@pytest.fixture(scope="module")
def cases():
    derive = (("x0", "-intercept/slope"),)
    return [
        run(read_table(CALIBRATION.encode()), Analysis(validate=True, derive=derive, **FIGURE)),
        example("elisa", validate=True, derive=(("EC90", "c*9^(1/b)"),), **FIGURE),
        example("pendulum", predict=("0.5",), inverse=("3",), new_weight="0.02", residual_strip=True),
        example("pendulum", model="power", derive=(("k", "a^2/b"),), predict=("0.5",), new_weight="0.02"),
    ]


def test_the_formulas_give_the_stored_values(cases, tmp_path):
    contents = [workbook(results) for results in cases]
    books = recalculate(tmp_path, [openpyxl.load_workbook(io.BytesIO(each)) for each in contents])
    for number, (content, book) in enumerate(zip(contents, books, strict=True)):
        stored = openpyxl.load_workbook(io.BytesIO(content), data_only=True)
        for sheet in ("Summary", "Results"):
            for cell in (cell for row in stored[sheet].iter_rows() for cell in row):
                found, where = book[sheet][cell.coordinate].value, (number, sheet, cell.coordinate)
                if isinstance(cell.value, float | int):
                    assert found == pytest.approx(cell.value, rel=1e-5, abs=1e-9), where
                elif sheet == "Results" or cell.column > 4:
                    assert (found or "").strip() == (cell.value or "").strip(), where


def test_everything_survives_an_upload(cases):
    for results in cases:
        again = run(*open_table(workbook(results), {}))
        assert again.fit.standard_errors == pytest.approx(results.fit.standard_errors)
        assert again.fit.chi_square == pytest.approx(results.fit.chi_square)
        for field in ("derive", "validate", *FIGURE):
            assert getattr(again.analysis, field) == getattr(results.analysis, field)
        if found := results.answers.inverses:
            back = again.answers.inverses
            assert np.c_[back.x, *back.interval] == pytest.approx(
                np.c_[found.x, *found.interval], nan_ok=True
            )


def test_the_picture_the_report_and_the_excel_chart_follow_the_settings(cases):
    results = cases[1]
    picture = svg(figure(results, Translator("en")))
    assert {"=Data!A1", "dose", "Residual", "0", "100"} <= set(re.findall(r">([^<>]+?) ?</", picture))
    assert "symlog scale" in picture
    assert all(words in report(results) for words in ("EC50 (c)", "EC90", "Limit of detection", "QC samples"))
    with zipfile.ZipFile(io.BytesIO(workbook(results))) as package:
        charts = [package.read(name).decode() for name in package.namelist() if "charts/chart" in name]
    assert sum("<c:logBase" in chart for chart in charts) == 2
    assert any(
        "<c:errBars>" in chart and "=Data!A1</c:v>" in chart and "dose</c:v>" in chart for chart in charts
    )


def test_x_is_found_in_every_decade_of_the_doses(tmp_path):
    doses = np.repeat([0, 0.1, 1, 10, 100, 1000, 10_000], 2)
    response = 100 / (1 + doses / 3) + np.resize([0.5, -0.5], 14)
    choices = Analysis(model="d+(a-d)/(1+(x/c)^b)", inverse=("99", "75", "50", "1.5"), validate=True)
    contents = workbook(run(read_table(csv("dose,alive", doses, response).encode()), choices))
    (book,) = recalculate(tmp_path, [opened(contents)])
    sheets = ("Summary", "Results", "Standards")
    wanted, got = numbers(opened(contents, data_only=True), sheets), numbers(book, sheets)
    assert {key: got.get(key) for key in wanted} == pytest.approx(wanted, rel=1e-5, abs=1e-8)
    found = {row[1]: row[3] for row in book["Summary"].values if row[1] in (99, 75, 50, 1.5)}
    assert found == pytest.approx({y: 3 * (100 / y - 1) for y in (99, 75, 50, 1.5)}, rel=1e-5)


def test_a_mean_that_is_typed_over_does_not_come_back_as_readings_that_agree(cases):
    book = opened(workbook(cases[0]), data_only=True)
    next(row for row in book["Summary"] if row[0].value == "U1")[1].value = 800
    book.save(edited := io.BytesIO())
    once = run(*open_table(edited.getvalue(), {}))
    for results in (once, run(*open_table(workbook(once), {}))):
        found = next(each for each in results.to_dict()["inverse"] if each["name"] == "U1")
        assert (found["y"], found["readings"], found["cv"], len(found["each"])) == (800, 2, None, 1)
        assert found["interval"] == pytest.approx(np.ravel(sixfit.invert(once.fit, 800, readings=2).interval))
