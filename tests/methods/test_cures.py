"""A cure that the verdict offers does what it says, and leaves every answer in the user's own x."""

import numpy as np
import pytest

from sixfit.analysis.opening import open_table
from sixfit.analysis.results import run
from sixfit.base.messages import LANGUAGES
from sixfit.fitting.copying import formula_to_copy
from sixfit.formula import evaluate, parse
from sixfit.methods import run_method
from sixfit.methods.referee import judge
from sixfit.sheets import describe
from sixfit.sheets.source import source_on_sheet

Y = [3.1, 3.9, 5.2, 5.8, 7.1, 8.3, 8.8, 10.4, 11.9, 12.2]
DECAY = [round(80 * np.exp(-0.08 * x) + 20 + (-1) ** (x // 5), 1) for x in range(0, 50, 5)]


def table(x, y=Y):
    return "t,y\n" + "".join(f"{one},{other}\n" for one, other in zip(x, y, strict=True))


YEARS = table(range(2010, 2020))
TWO = "a,b,c,y\n" + "".join(f"{1e9 + i},{5e8 + i % 3},{2 * i},{y}\n" for i, y in enumerate(Y))
CASES = {
    "a second apart": (table(f"2025-04-13 10:00:0{second}" for second in range(10)), {}),
    "a second apart at night": (table(f"2031-11-02 23:41:1{second}" for second in range(10)), {}),
    "a minute apart, quadratic": (table(f"2025-04-13 07:1{m}:00" for m in range(10)), {"model": "poly2"}),
    "Unix times": (table(range(1_700_000_000, 1_700_000_010)), {}),
    "below zero": (table(range(-1_700_000_010, -1_700_000_000)), {"weights": "1/y"}),
    "cubic on years": (YEARS, {"model": "poly3"}),
    "typed cubic on years": (YEARS, {"model": "a+b*x+c*x^2+d*x^3"}),
    "exp on hours": (table(f"2025-04-13 1{hour}:00" for hour in range(10)), {"model": "exp"}),
    "two far columns": (TWO, {"x": ("a", "b"), "y": "y"}),
    "redundant column": (
        TWO.replace("100000000", "").replace("50000000", ""),
        {"x": ("a", "b", "c"), "y": "y"},
    ),
    "poor start": (table(range(0, 50, 5), DECAY), {"model": "a*EXP(b*x)+c"}),
    "Excel's defaults": (table(range(10), Y[::-1]), {"solver_defaults": True}),
}


def results_of(text, choices):
    return run(*open_table(text.encode(), choices))


def cured(results):
    (cure,) = results.verdict.message.cures
    assert all(cure.label.text(language) and results.verdict.message.text(language) for language in LANGUAGES)
    return run(results.problem.data.table, results.analysis.cured(cure))


@pytest.mark.parametrize("name", CASES)
def test_the_cure_leaves_no_method_off_and_the_same_curve(name):
    before = results_of(*CASES[name])
    after = cured(before)
    assert before.verdict.off
    assert after.verdict.off == ()
    assert after.fit.fitted == pytest.approx(before.fit.fitted, rel=1e-7)


def test_answers_stay_in_the_users_own_x():
    before = results_of(YEARS, {"model": "poly3", "predict": ("2021",), "inverse": ("7",)})
    after = cured(before)
    amount = float(dict(after.analysis.subtract)["t"])
    oracle = np.polyfit(np.arange(2010, 2020) - amount, Y, 3)
    assert after.fit.coefficients == pytest.approx(oracle[::-1])
    assert after.answers.predictions.y == pytest.approx([np.polyval(oracle, 2021 - amount)])
    assert np.ravel(after.answers.predictions.pi) == pytest.approx(np.ravel(before.answers.predictions.pi))
    assert after.answers.inverses.x == pytest.approx(before.answers.inverses.x, rel=1e-12)
    copied = parse(formula_to_copy(after.fit).text.replace("A2", "x") + "+nothing").tree
    assert evaluate(copied, {"x": 2021.0, "nothing": 0.0}) == pytest.approx(after.answers.predictions.y[0])
    assert "subtracted" in [notice.code for notice in after.notices]


def test_a_cure_that_only_helps_says_what_it_leaves():
    x = np.arange(2000, 2030)
    before = results_of(table(x, np.round(np.sin(x), 3)), {"model": "poly10"})
    left = cured(before).verdict.off
    assert 0 < len(left) < len(before.verdict.off)
    assert "which cures all but" in before.verdict.message.text()


def test_an_amount_that_the_model_cannot_use_is_named():
    results = results_of(YEARS, {"model": "log", "subtract": (("t", "2000"),)})
    assert "nothing_subtracted" in [notice.code for notice in results.warnings]
    assert results.fit.coefficients == results_of(YEARS, {"model": "log"}).fit.coefficients


@pytest.mark.parametrize(("name", "method"), [("poor start", "solver"), ("cubic on years", "matrix")])
def test_a_sheet_that_is_off_says_so_and_has_the_right_values(name, method):
    results = results_of(*CASES[name])
    sheet = describe(results.comparison, method, source_on_sheet(results.problem))
    values = [str(cell.value) for cell in sheet.cells.values()]
    assert "Answer" not in values
    assert all(sheet.warning.text(language) for language in LANGUAGES)
    assert {*map(str, results.fit.coefficients)} <= {*values}


@pytest.mark.parametrize("name", ["poor start", "cubic on years"])
def test_solvers_steps_start_where_it_reaches_the_fit(name):
    results = results_of(*CASES[name])
    sheet = describe(results.comparison, "solver", source_on_sheet(results.problem))
    typed = {s.message.values["cells"]: s.formula for s in sheet.steps if s.message.code == "start"}
    start = [float(typed[str(sheet.answers[term])]) for term in results.problem.unknowns]
    assert judge(results.fit, run_method("solver", results.problem, np.array(start))).agrees
