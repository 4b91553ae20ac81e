"""Each kind of workbook is opened untouched in a running LibreOffice, and edited there."""

import io
import math
import re
import zipfile
from dataclasses import dataclass, field

import numpy as np
import openpyxl
import pytest
from office import edit

import sixfit
from sixfit.analysis.results import run_on_columns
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
    subtract: str | None = None

    def results(self, x, y, options):
        results = sixfit.compare(x, y, **options)
        if self.subtract is None:
            return results
        moved = results.analysis.changed(subtract=((results.problem.x[0].name, self.subtract),))
        return run_on_columns(results.problem.data, moved)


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
    "cubic on years, moved": Case(np.arange(2010.0, 2024), CURVE, {"model": "poly3"}, subtract="2016"),
    "exp on dates, moved": Case(45658 + 7 * np.arange(14.0), GROWTH, {"model": "exp"}, subtract="45658"),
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
    return case.results(x, y, options)


def typing(book, comparison, t):
    """What a user would do: edit the data, run Solver, and ask new questions."""
    problem, data, summary = comparison.problem, t("workbook.data"), t("workbook.summary")
    yield "type", data, 3, len(problem.x) + 1, [[problem.y.values[1]]]
    yield "type", data, problem.n + 1, 1, [[variable.values[-1] for variable in problem.data.variables]]
    if comparison.fit.estimator == "iterative":
        yield (
            "type",
            t("methods.solver"),
            4,
            2,
            [[float(value)] for value in comparison.fit.regression.values],
        )
    weight = [] if problem.weight_column is None else [2.0]
    yield (
        "type",
        summary,
        row_of(book[summary], t("workbook.predict")) + 3,
        1,
        [[*new_point(problem), *weight]],
    )
    if len(problem.x) == 1:
        row = row_of(book[summary], t("workbook.invert")) + 3
        yield "type", summary, row, 2, [[new_reading(comparison.fit), 3, *weight]]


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
    same: object
    changed: object
    new: object  # sixfit's own comparison on the changed data
    t: Translator


def opened(contents, **options):
    return openpyxl.load_workbook(io.BytesIO(contents), **options)


@pytest.fixture(scope="module")
def books(tmp_path_factory):
    exported, stored, new, sittings = {}, {}, {}, {}
    for name, case in CASES.items():
        exported[name] = workbook(case.results(case.x, case.y, case.options), case.language, 0.9)
        stored[name], new[name] = opened(exported[name], data_only=True), with_changes(case)
        sittings[name, "same"] = exported[name], [["recalculate"]]
        sittings[name] = exported[name], list(typing(stored[name], new[name], Translator(case.language)))
    for mishap, (name, _, actions) in MISHAPS.items():
        sittings[mishap] = exported[name], actions
    saved = dict(zip(sittings, edit(tmp_path_factory.mktemp("workbooks"), sittings.values()), strict=True))
    found = {key: opened(contents, data_only=True) for key, contents in saved.items()}
    for name, case in CASES.items():
        found[name] = Books(
            stored[name], found[name, "same"], found[name], new[name], Translator(case.language)
        )
    return found | {"with an added row": saved["line"]}


def typed(row, column, *values):
    return "type", "Data", row, column, [values]


# The case that each befalls, the state that the sheets must then name, and what is done.
MISHAPS = {
    "half-typed row": ("line", "unfinished", [typed(16, 1, 13)]),
    "row added as text": ("line", "unfinished", [typed(16, 1, "13", "2.5")]),
    "blank cell": ("line", "gap", [typed(5, 2, None)]),
    "blank cell and half-typed row": ("line", "gap", [typed(5, 1, None), typed(16, 1, 13)]),
    "text cell": ("line", "gap", [typed(5, 2, "n/a")]),
    "zero weight": ("weight column", "bad_weight", [typed(5, 3, 0)]),
    "zero x under a rule": ("weight rule", "bad_weight", [typed(5, 1, 0)]),
    "zero y": ("exp", "y_not_positive", [typed(16, 1, 13, 0)]),
    "negative x": ("power", "x_not_positive", [typed(5, 1, -1)]),
    "negative under a root": ("linear formula", "changed", [typed(5, 1, -1)]),
    "deleted row": ("line", "changed", [("delete row", "Data", 2)]),
    "row inserted on top": ("line", "outgrown", [("insert row", "Data", 2), typed(2, 1, 0.5, 29)]),
    "swapped values": ("line", "changed", [typed(2, 2, LINE[1]), typed(3, 2, LINE[0])]),
    "tiny change": ("line", "changed", [typed(9, 2, LINE[7] + 1e-9)]),
    "many new rows": ("line", "outgrown", [("paste", "Data", 16, [[x, x % 7] for x in range(1200)])]),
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
                alike = str(stored or "").strip() == str(again or "").strip()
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
        assert numbers_in(summary, row, first + 2, 3) == pytest.approx(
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


@pytest.mark.parametrize("mishap", MISHAPS)
def test_other_edits_are_named(books, mishap):
    summary, t = books[mishap]["Summary"], Translator("en")
    assert summary["A2"].value == t(f"workbook.{MISHAPS[mishap][1]}")
    assert (summary["A3"].value == t("workbook.no_fit")) == (mishap == "negative under a root")


@pytest.mark.parametrize("mishap", ["blank cell", "text cell", "zero weight", "zero y", "negative x"])
def test_a_faulty_row_gives_no_number_at_all(books, mishap):
    summary = books[mishap]["Summary"]
    live = [row[1] for row in summary.iter_rows(values_only=True) if "Follows the data" in row]
    assert len(live) >= 3
    assert {*live, summary.cell(row_of(summary, "R Square"), 2).value} == {"–"}


@pytest.mark.parametrize(("mishap", "first"), [("half-typed row", 0), ("deleted row", 1)])
def test_the_complete_rows_are_fitted(books, mishap, first):
    for title in ("Hand formula", "SLOPE-INTERCEPT", "LINEST", "Trendline", "Matrix"):
        assert books[mishap][title]["B4"].value == pytest.approx(np.polyfit(X[first:], LINE[first:], 1)[0])


def test_formulas_follow_past_the_spare_rows(books):
    added = np.arange(1200)
    slope = np.polyfit(np.append(X, added), np.append(LINE, added % 7), 1)[0]
    for title in ("Hand formula", "SLOPE-INTERCEPT", "LINEST", "Trendline", "Matrix"):
        assert books["many new rows"][title]["B4"].value == pytest.approx(slope, rel=1e-9)


def test_an_added_row_appears_row_by_row(books):
    sheet, problem = books["line"].changed["Hand formula"], books["line"].new.problem
    x, y = problem.x[0].values[-1], problem.y.values[-1]
    assert numbers_in(sheet, row_of(sheet, "No.") + 15, 1, 5) == pytest.approx([15, x, y, x * x, x * y])


def test_the_chart_takes_in_an_added_row(books):
    with zipfile.ZipFile(io.BytesIO(books["with an added row"])) as saved:
        charts = [saved.read(name).decode() for name in saved.namelist() if "charts/chart" in name]
    assert len(charts) == 2
    for chart in charts:
        drawn = re.findall("<c:v>(.*?)</c:v>", chart.partition("<c:yVal>")[2].partition("</c:yVal>")[0])
        assert list(map(float, drawn)) == books["line"].new.problem.y.values.tolist()
