"""LibreOffice recalculates each kind of workbook, as exported and with its data changed."""

import io
import math
import re
import zipfile
from dataclasses import dataclass, field

import numpy as np
import openpyxl
import pytest
from office import convert, recalculate

import sixfit
from sixfit.answers.toolpak import toolpak_report
from sixfit.base.messages import Translator
from sixfit.export.workbook import workbook
from sixfit.fitting.equation import term_columns

rng = np.random.default_rng(7)
X = np.round(np.linspace(1, 12, 14) + rng.uniform(-0.3, 0.3, 14), 2)
NOISE = rng.normal(size=14)
LINE, GROWTH = np.round(30 - 2.1 * X + NOISE, 3), np.round(3 * np.exp(0.2 * X + 0.05 * NOISE), 3)
CURVE = np.round(20 * (1 - np.exp(-0.3 * X)) + 0.3 * NOISE, 3)
WEIGHTS = np.round(rng.uniform(0.5, 3, 14), 2)
THREE, MANY = np.round(rng.normal(10, 3, (14, 3)), 2), np.round(rng.normal(1234.5, 300, (80, 64)), 2)
DAYS = np.datetime64("2025-01-01") + 7 * np.arange(14)


@dataclass
class Case:
    x: np.ndarray
    y: np.ndarray
    options: dict = field(default_factory=dict)
    language: str = "en"
    hard: bool = False  # some methods lose their digits, each program in its own way


CASES = {
    "line": Case(X, LINE),
    "japanese": Case(X, LINE, language="ja"),
    "origin": Case(X, LINE, {"intercept": False}),
    "set intercept": Case(X, LINE, {"intercept_at": 29.5}),
    "cubic": Case(X - X[3], CURVE, {"model": "poly3"}),
    "quadratic from origin": Case(X, CURVE, {"model": "poly2", "intercept": False}),
    "exp": Case(X, GROWTH, {"model": "exp"}),
    "exp with a set": Case(X, GROWTH, {"model": "exp", "intercept_at": 3.0}),
    "log": Case(X, CURVE, {"model": "log"}),
    "power": Case(X, GROWTH, {"model": "power"}),
    "weight column": Case(X, LINE, {"weights": WEIGHTS}),
    "weight rule": Case(X, CURVE, {"model": "poly2", "weights": "1/x^2"}),
    "weighted exp": Case(X, GROWTH, {"model": "exp", "weights": "1/y"}),
    "three x": Case(THREE, LINE),
    "64 weighted x": Case(
        MANY,
        np.round(MANY @ rng.normal(size=64) + rng.normal(size=80), 2),
        {"weights": np.arange(1.0, 81)},
        "ja",
    ),
    "linear formula": Case(X, CURVE, {"model": "a*SQRT(x)+b+c*MAX(x,5)-x/10"}),
    "one-term formula": Case(X, CURVE, {"model": "a*(x+1)", "weights": "1/x"}),
    "lone constant": Case(X, LINE, {"model": "a-2*x"}),
    "nonlinear": Case(X, CURVE, {"model": "b1*(1-EXP(-b2*x))"}),
    "bounded": Case(
        X, CURVE, {"model": "a*x^b+c", "bounds": {"b": (0.5, 2)}, "fixed": {"c": 1}, "weights": WEIGHTS}
    ),
    "quintic on years": Case(np.arange(2010.0, 2024), CURVE, {"model": "poly5"}, hard=True),
    "set quintic on years": Case(
        np.arange(2010.0, 2024), CURVE, {"model": "poly5", "intercept_at": 3.0}, hard=True
    ),
    "exp on dates": Case(DAYS, GROWTH, {"model": "exp"}, hard=True),
    "timestamps": Case(1.7e9 + np.arange(14.0), LINE, hard=True),
    "redundant": Case(np.column_stack([THREE[:, :2], 2 * THREE[:, 0]]), LINE, hard=True),
    "perfect": Case(X, np.round(2 * X + 1, 2), hard=True),
    "two points": Case(X[:2], LINE[:2], hard=True),
}
SOUND = [name for name, case in CASES.items() if not case.hard]


def with_changes(case):
    """The second y changed, and a row added."""
    x = np.concatenate([case.x, [case.x[-1] + (case.x[-1] - case.x[-2])]])
    y = np.append(case.y, round(case.y[-1] * 1.04, 3))
    y[1] = round(y[1] * 1.1, 3)
    options = dict(case.options)
    if isinstance(options.get("weights"), np.ndarray):
        options["weights"] = np.append(options["weights"], 1.25)
    return sixfit.compare(x, y, **options)


def type_in(book, comparison, t):
    """What a user would do: edit the data, run Solver, and ask new questions."""
    problem, data = comparison.problem, book.worksheets[0]
    data.cell(3, len(problem.x) + 1, problem.y.values[1])
    for column, variable in enumerate(problem.data.variables, 1):
        data.cell(problem.n + 1, column, variable.values[-1])
    if comparison.fit.estimator == "iterative":
        for row, value in enumerate(comparison.fit.regression.values, 4):
            book[t("methods.solver")].cell(row, 2, float(value))
    summary = book[t("workbook.summary")]
    weight = [2.0] * (problem.weight_column is not None)
    for column, value in enumerate([*new_point(problem), *weight], 1):
        summary.cell(row_of(summary, t("workbook.predict")) + 3, column, value)
    if len(problem.x) == 1:
        for column, value in enumerate([new_reading(comparison.fit), 3, *weight], 1):
            summary.cell(row_of(summary, t("workbook.invert")) + 3, column, value)


def new_point(problem):
    return [x.extent[1] + 1 for x in problem.x]


def new_reading(fit):
    return float(f"{fit.curve.at([fit.problem.x[0].values[1:3].mean(keepdims=True)])[0]:.6g}")


def row_of(sheet, label, after=0):
    return next(cell.row for cell in sheet["A"] if cell.value == label and cell.row > after)


def numbers_in(sheet, row, first, count):
    return [as_number(sheet.cell(row, column).value) for column in range(first, first + count)]


def as_number(value):
    if hasattr(value, "year"):
        return openpyxl.utils.datetime.to_excel(value)
    return math.nan if value == "–" else value


@dataclass
class Books:
    stored: object
    formulas: object
    same: object
    changed: object
    new: object  # sixfit's own comparison on the changed data
    t: Translator


def opened(contents, **options):
    return openpyxl.load_workbook(io.BytesIO(contents), **options)


@pytest.fixture(scope="module")
def books(tmp_path_factory):
    found, edited = {}, {}
    for name, case in CASES.items():
        contents = workbook(sixfit.compare(case.x, case.y, **case.options), case.language, 0.9)
        found[name] = Books(
            opened(contents, data_only=True),
            opened(contents),
            None,
            None,
            with_changes(case),
            Translator(case.language),
        )
        edited[name, "same"], edited[name, "changed"] = found[name].formulas, opened(contents)
        type_in(edited[name, "changed"], found[name].new, found[name].t)
        for mishap in MISHAPS:
            if name == {zero_weight: "weight column", negative_y: "weighted exp"}.get(mishap, "line"):
                edited[mishap, None] = mishap(opened(contents))
    results = recalculate(tmp_path_factory.mktemp("workbooks"), list(edited.values()))
    for (name, variant), result in zip(edited, results, strict=True):
        if variant is None:
            found[name] = result
        else:
            setattr(found[name], variant, result)
    return found


def half_typed_row(book):
    book["Data"]["A16"] = 13.0
    return book


def blank_cell(book):
    book["Data"]["B5"] = None
    return book


def blank_cell_and_half_typed_row(book):
    book["Data"]["A5"] = None
    return half_typed_row(book)


def text_cell(book):
    book["Data"]["B5"] = "n/a"
    return book


def row_added_as_text(book):
    book["Data"].append(["13", "2.5"])
    return book


def zero_weight(book):
    book["Data"]["C5"] = 0
    return book


def negative_y(book):
    book["Data"]["B5"] = -1
    return book


def deleted_row(book):
    book["Data"].delete_rows(2)
    return book


def row_inserted_on_top(book):
    """A spreadsheet program also moves the references to the rows below, which openpyxl does not."""
    book["Data"].insert_rows(2)
    book["Data"]["A2"], book["Data"]["B2"] = 0.5, 29
    for cell in book["Working"]["B"]:
        if isinstance(cell.value, str):
            cell.value = cell.value.replace("Data!$A$2:$A$1015", "Data!$A$3:$A$1016")
    return book


def swapped_values(book):
    data = book["Data"]
    data["B2"], data["B3"] = data["B3"].value, data["B2"].value
    return book


def tiny_change(book):
    book["Data"]["B9"] = book["Data"]["B9"].value + 1e-9
    return book


def many_new_rows(book):
    for x in range(1200):
        book["Data"].append([x, x % 7])
    return book


MISHAPS = {
    half_typed_row: "unfinished",
    row_added_as_text: "unfinished",
    blank_cell: "gap",
    blank_cell_and_half_typed_row: "gap",
    text_cell: "gap",
    zero_weight: "bad_weight",
    negative_y: "bad_weight",
    deleted_row: "changed",
    row_inserted_on_top: "outgrown",
    swapped_values: "changed",
    tiny_change: "changed",
    many_new_rows: "outgrown",
}


@pytest.mark.parametrize("name", CASES)
def test_stored_values_are_what_the_formulas_give(books, name):
    book, differing = books[name], []
    for sheet in book.stored:
        if CASES[name].hard and sheet.title not in ("Data", "Summary", "Working"):
            continue
        first_row = (
            row_of(sheet, book.t("workbook.predict")) if CASES[name].hard and sheet.title == "Summary" else 0
        )
        for cell in (cell for row in sheet.iter_rows(min_row=first_row) for cell in row):
            stored, again = (
                as_number(v) for v in (cell.value, book.same[sheet.title][cell.coordinate].value)
            )
            if isinstance(stored, int | float) and isinstance(again, int | float):
                alike = again == pytest.approx(stored, rel=1e-7, abs=1e-8, nan_ok=True)
            else:
                alike = (stored or None) == (again or None)
            if not alike:
                differing.append((sheet.title, cell.coordinate, stored, again))
    assert differing[:5] == []


@pytest.mark.parametrize("name", CASES)
def test_no_errors_but_padding(books, name):
    for book in (books[name].stored, books[name].same, books[name].changed):
        errors = {
            (sheet.title, cell.value)
            for sheet in book
            for row in sheet.iter_rows()
            for cell in row
            if cell.data_type == "e"
        }
        assert errors <= {("LINEST", "#N/A")}


@pytest.mark.parametrize("name", SOUND)
def test_each_live_method_follows_a_changed_cell_and_an_added_row(books, name):
    book = books[name]
    summary, fit = book.changed[book.t("workbook.summary")], book.new.fit
    expected = [fit.coefficients[index] for index, _ in term_columns(fit)]
    live = [m for m, result in book.new.methods.items() if result.status == "ok" and m != "solver"]
    labels = [book.t(f"methods.{method}") for method in live] or [book.t("workbook.solver_sheet")]
    for label in labels:
        assert numbers_in(summary, row_of(summary, label), 2, len(expected)) == pytest.approx(
            expected, rel=1e-7
        )


@pytest.mark.parametrize("name", ["quintic on years", "set quintic on years"])
def test_the_trendlines_cells_keep_the_digits_that_the_summary_credits_them_with(books, name):
    book = books[name]
    summary = book.changed["Summary"]
    found = numbers_in(summary, row_of(summary, "Trendline"), 2, 6)
    assert found == pytest.approx(book.new.fit.coefficients, rel=1e-9)


@pytest.mark.parametrize("name", CASES)
def test_predictions_and_inverses_follow(books, name):
    book = books[name]
    summary, fit = book.changed[book.t("workbook.summary")], book.new.fit
    weight = None if fit.problem.weight_column is None else 2.0
    found = sixfit.predict(fit, [new_point(fit.problem)], 0.9, weight)
    row, first = row_of(summary, book.t("workbook.predict")) + 3, len(fit.problem.data.variables)
    expected = [column[0] for column in (found.y, *found.ci, *found.pi)]
    assert numbers_in(summary, row, first, 5) == pytest.approx(expected, rel=1e-9)
    assert summary.cell(row, first + 5).value == book.t("tables.outside")
    if len(fit.problem.x) == 1:
        back = sixfit.invert(fit, [new_reading(fit)], 0.9, 3, weight)
        row, (low, high) = row_of(summary, book.t("workbook.invert")) + 3, fit.problem.x[0].extent
        expected = [column[0] for column in (back.x, *back.interval)]
        assert numbers_in(summary, row, first + 1, 3) == pytest.approx(
            expected, abs=1e-6 * (high - low), nan_ok=True
        )


@pytest.mark.parametrize("name", CASES)
def test_statistics_follow(books, name):
    book = books[name]
    summary = book.changed[book.t("workbook.summary")]
    row = row_of(summary, book.t("toolpak.regression_statistics"))
    for table in toolpak_report(book.new.fit, 0.9):
        for row, (_, *expected) in enumerate(table.rows, row + 1):  # noqa: B020
            expected = [value for value in expected if value is not None]
            assert numbers_in(summary, row, 2, len(expected)) == pytest.approx(
                expected, rel=1e-6, abs=1e-12, nan_ok=True
            )
        row += 2


@pytest.mark.parametrize("name", CASES)
def test_the_sheets_say_when_the_data_have_changed(books, name):
    book = books[name]
    for title in (book.t("workbook.summary"), book.t("methods.solver")):
        assert book.same[title]["A2"].value == book.t("workbook.unchanged")
        assert book.changed[title]["A2"].value == book.t("workbook.changed")


@pytest.mark.parametrize(("mishap", "state"), MISHAPS.items())
def test_other_edits_are_named(books, mishap, state):
    assert books[mishap]["Summary"]["A2"].value == Translator("en")(f"workbook.{state}")


@pytest.mark.parametrize("mishap", [m for m, state in MISHAPS.items() if state in ("gap", "bad_weight")])
def test_a_faulty_row_gives_no_number_at_all(books, mishap):
    summary = books[mishap]["Summary"]
    live = [row[1] for row in summary.iter_rows(values_only=True) if "Follows the data" in row]
    assert len(live) >= 3
    assert {*live, summary.cell(row_of(summary, "R Square"), 2).value} == {"–"}


@pytest.mark.parametrize(("mishap", "first"), [(half_typed_row, 0), (deleted_row, 1)])
def test_the_complete_rows_are_fitted(books, mishap, first):
    for title in ("Hand formula", "SLOPE-INTERCEPT", "LINEST", "Trendline", "Matrix"):
        assert books[mishap][title]["B4"].value == pytest.approx(np.polyfit(X[first:], LINE[first:], 1)[0])


def test_formulas_follow_past_the_spare_rows(books):
    added = np.arange(1200)
    slope = np.polyfit(np.append(X, added), np.append(LINE, added % 7), 1)[0]
    for title in ("Hand formula", "SLOPE-INTERCEPT", "LINEST", "Trendline", "Matrix"):
        assert books[many_new_rows][title]["B4"].value == pytest.approx(slope, rel=1e-9)


def test_an_added_row_appears_row_by_row(books):
    sheet, problem = books["line"].changed["Hand formula"], books["line"].new.problem
    x, y = problem.x[0].values[-1], problem.y.values[-1]
    assert numbers_in(sheet, row_of(sheet, "No.") + 15, 1, 5) == pytest.approx([15, x, y, x * x, x * y])


def test_the_chart_takes_in_an_added_row(tmp_path):
    """The row goes straight into the file, since openpyxl would rewrite the chart."""
    row = b'<row r="16"><c r="A16"><v>13.5</v></c><c r="B16"><v>77.125</v></c></row></sheetData>'
    with (
        zipfile.ZipFile(io.BytesIO(workbook(sixfit.compare(X, LINE)))) as exported,
        zipfile.ZipFile(tmp_path / "added.xlsx", "w") as added,
    ):
        for name in exported.namelist():
            xml = exported.read(name)
            added.writestr(name, xml.replace(b"</sheetData>", row) if name.endswith("/sheet1.xml") else xml)
    with zipfile.ZipFile(*convert([tmp_path / "added.xlsx"], "xlsx")) as saved:
        charts = [saved.read(name).decode() for name in saved.namelist() if "charts/chart" in name]
    assert len(charts) == 2
    for chart in charts:
        drawn = re.findall("<c:v>(.*?)</c:v>", chart.partition("<c:yVal>")[2].partition("</c:yVal>")[0])
        assert list(map(float, drawn)) == [*LINE, 77.125]
