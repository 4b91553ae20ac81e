import io

import openpyxl

from sixfit.analysis.opening import open_table
from sixfit.analysis.results import run
from sixfit.export.workbook import workbook
from sixfit.fitting.equation import equation, plain

LINE = b"x,y\n1,3\n2,5\n4,9\n"


def test_typed_values_follow_the_locale_where_the_column_leaves_them_open():
    results = run(*open_table(LINE, {"predict": ("1,125",), "inverse": ("3,125",), "locale": "de-DE"}))
    assert (results.questions.predict, results.questions.inverse) == ([(1.125,)], [3.125])


def test_a_slip_costs_only_its_own_line():
    results = run(*open_table(LINE, {"predict": ("2", "1O", "3", "x"), "inverse": ("seven", "7")}))
    assert (results.answers.predictions.y.tolist(), results.answers.inverses.x.tolist()) == ([5, 7], [3])
    assert [notice.values["text"] for notice in results.notices if notice.level == "error"] == [
        "1O",
        "x",
        "seven",
    ]


def test_the_equation_keeps_its_digits_about_a_far_centre():
    text = "t,y\n" + "".join(f"2025-04-13 10:15:{s:02},{20 + 0.31 * s + s % 2 / 50:.2f}\n" for s in range(30))
    fit = run(*open_table(text.encode(), {"subtract": (("t", "45760"),)})).fit
    slope, constant = plain(equation(fit)).removeprefix("y = ").split("(x − 45760) − ")
    assert abs(float(slope) * (fit.problem.x[0].values[0] - 45760) - float(constant) - fit.fitted[0]) < 0.001


def test_a_workbooks_date_cell_refuses_a_month_typed_as_a_number():
    results = run(*open_table(b"month,y\n202404,3\n202405,5\n202406,8\n", {"predict": ("202407",)}))
    rules = openpyxl.load_workbook(io.BytesIO(workbook(results)))["Summary"].data_validations.dataValidation
    assert any(rule.operator == "lessThan" and 50_000 < float(rule.formula1) < 190_001 for rule in rules)


def test_forecasts_of_a_series_that_ends_early_stand_under_their_own_periods():
    text = b"shop,week,sold\nA,1,2\nA,2,4\nA,3,6\nA,4,8\nB,1,3\nB,2,6\nB,3,9\n"
    results = run(*open_table(text, {"by": "shop", "ahead": 2}))
    rows = {
        row[0]: row[1:4]
        for row in openpyxl.load_workbook(io.BytesIO(workbook(results)), data_only=True)["Summary"].values
    }
    assert (rows["A"], rows["B"]) == ((None, 10, 12), (12, 15, None))


def test_a_diluted_samples_mean_keeps_its_marks_in_the_workbook():
    text = b"sample,conc,signal,dil\nS1,1,2,1\nS2,2,4.1,1\nS3,4,7.9,1\nP,,20,5\nP,,10.1,10\n"
    results = run(*open_table(text, {"x": ("conc",), "y": ("signal",), "dilution": "dil"}))
    cells = (
        cell
        for row in openpyxl.load_workbook(io.BytesIO(workbook(results)))["Summary"].values
        for cell in row
    )
    assert "above range (as exported, like the interval)" in cells
