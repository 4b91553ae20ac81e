"""Each mistake is made here with NumPy or SciPy, and must be named."""

import io
import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook
from scipy.optimize import curve_fit, lsq_linear

import sixfit
from sixfit.fitting.estimators import fit_problem
from sixfit.mistakes import explain
from sixfit.problem.choosing import choose
from sixfit.problem.model import Model
from sixfit.problem.posing import pose
from sixfit.reading import read_table

X = np.array([2.0, 3.5, 4, 6, 7.5, 9, 11, 12.5, 14, 17])
Y = np.array([3.1, 6.8, 7.2, 13.9, 16.4, 23.8, 27.1, 35.2, 37.9, 51.3])


def label(x, y):
    slope, intercept = np.polyfit(x, y, 1)
    return f"y = {slope:.5g}x {'+-'[int(intercept < 0)]} {abs(intercept):.5g}"


def cells(*numbers, digits=8):
    return "\t".join(f"{number:.{digits}g}" for number in numbers)


def named(fit, text):
    explanation = explain(fit, text)
    for language in ("en", "ja"):
        json.dumps(explanation.to_dict(language), allow_nan=False)
    assert explanation.verdict == "explained", explanation.to_dict()
    return explanation.causes[0]


def table_fit(contents):
    return fit_problem(pose(choose(read_table(contents), ["x"], "y"), Model()))


def workbook(rows, hidden=()):
    book, saved = Workbook(), io.BytesIO()
    for row in [("x", "y"), *rows]:
        book.active.append(row)
    for number in hidden:
        book.active.row_dimensions[number].hidden = True
    book.save(saved)
    return saved.getvalue()


PAIRS = list(zip(X, Y, strict=True))
ORDER = np.arange(1, 11)


@pytest.mark.parametrize(
    ("text", "causes"),
    [
        (label(Y, X), ("swapped",)),
        (label(ORDER, Y), ("line_chart",)),
        (label(X[:-1], Y[:-1]), ("last_rows",)),
        (label(X[:4], Y[:4]), ("last_rows",)),
        (label(X[1:], Y[1:]), ("first_rows",)),
        (label(np.delete(X, 4), np.delete(Y, 4)), ("one_row",)),
        (label([*X, X.sum()], [*Y, Y.sum()]), ("row_of_sums",)),
        (f"y = {X @ Y / (X @ X):.4f}x", ("forced_to_zero",)),
        (label(X, np.log(Y)), ("logarithms",)),
        (label(X, np.log10(Y)), ("logarithms",)),
        (label(np.log(X), np.log(Y)), ("both_logarithms",)),
        (cells(np.cov(X, Y, ddof=0)[0, 1] / X.var(ddof=1)), ("covar_by_var",)),
        (cells(np.cov(X, Y)[0, 1] / X.var()), ("covar_by_varp",)),
        ("slope = {1:.4f}, intercept = {0:.4f}".format(*np.polyfit(X, Y, 1)), ("wrong_order",)),
        ("y = {:.4f}x2 + {:.4f}x {:+.4f}".format(*np.polyfit(X, Y, 2)), ("other_type",)),
        (cells(*np.polyfit(X, Y, 3)), ("other_type",)),
        (f"y = {X @ Y / (Y @ Y):.6f}x", ("swapped", "forced_to_zero")),
        (label(np.arange(1, 12), [*Y, Y.sum()]), ("row_of_sums", "line_chart")),
        ("y = {:.4f}x2 + {:.4f}x + {:.4f}".format(*np.polyfit(ORDER, Y, 2)), ("other_type", "line_chart")),
    ],
)
def test_mistakes_with_a_line(text, causes):
    assert named(sixfit.fit(X, Y), text) == causes


def test_the_worked_example():
    fit = sixfit.fit([4, 5, 9], [60, 85, 127])
    assert named(fit, "8.381") == ("covar_by_var",)
    assert named(fit, "y = 8.381x + 40.381") == ("covar_by_var",)
    assert explain(fit, "y = 12.571x + 15.238").verdict == "right"


def test_the_files_own_total_row():
    summed = table_fit(workbook([*PAIRS, (X.sum(), Y.sum())]))
    assert named(summed, label([*X, X.sum()], [*Y, Y.sum()])) == ("total_rows",)
    worded = table_fit(workbook([*PAIRS, ("Total", Y.sum())]))
    assert named(worded, label(np.arange(1, 12), [*Y, Y.sum()])) == ("total_rows", "line_chart")


def test_an_empty_row():
    fit = table_fit(workbook([*PAIRS[:5], (None, None), *PAIRS[5:]]))
    assert named(fit, label([*X, 0], [*Y, 0])) == ("blanks_as_zeros",)
    assert named(fit, label(ORDER + (ORDER > 5), Y)) == ("line_chart",)


def test_the_missing_rows_are_named():
    assert "(9–11)" in explain(table_fit(workbook(PAIRS)), label(X[:-3], Y[:-3])).reasons[0].text()


def test_blanks_as_zeros():
    x, y = np.where(ORDER == 7, np.nan, X), np.where(ORDER == 3, np.nan, Y)
    fit = sixfit.fit(x, y)
    assert named(fit, label(np.nan_to_num(x), np.nan_to_num(y))) == ("blanks_as_zeros",)
    assert named(fit, label(x[ORDER != 7], np.nan_to_num(y)[ORDER != 7])) == ("blanks_as_zeros",)
    assert named(fit, label(ORDER[ORDER != 3], y[ORDER != 3])) == ("line_chart",)


def test_hidden_rows():
    fit, shown = table_fit(workbook(PAIRS, hidden=[4, 8])), ~np.isin(ORDER + 1, [4, 8])
    assert named(fit, label(X[shown], Y[shown])) == ("hidden_rows",)
    assert named(fit, label(ORDER[:8], Y[shown])) == ("hidden_rows", "line_chart")


def test_choices_made_in_sixfit():
    assert named(sixfit.fit(X, Y, exclude=[2, 5]), label(X, Y)) == ("rows_kept",)
    assert named(sixfit.fit(X, Y, weights=X), label(X, Y)) == ("unweighted",)
    assert named(sixfit.fit(X, Y, intercept=False), label(X, Y)) == ("free_intercept",)
    both = sixfit.fit(X, Y, weights="1/x", exclude=[2])
    assert named(both, label(Y, X)) == ("rows_kept", "unweighted", "swapped")
    assert named(both, label(X[:7], Y[:7])) == ("rows_kept", "unweighted", "last_rows")


def test_logarithmic_models():
    b, ln_a = np.polyfit(X, np.log(Y), 1)
    exp, on_y = sixfit.fit(X, Y, "exp"), curve_fit(lambda x, a, b: a * np.exp(b * x), X, Y, [5, 0.1])[0]
    rate, constant = np.polyfit(X, np.log10(Y), 1)
    assert named(exp, f"y = {np.exp(constant):.4f}e{rate:.4f}x") == ("log_for_ln",)
    assert named(exp, cells(np.exp(b), np.exp(ln_a))) == ("logest",)
    assert named(exp, cells(b, ln_a)) == ("not_turned_back",)
    assert named(exp, cells(*on_y)) == ("on_y_itself",)
    formula = sixfit.fit(X, Y, "a*EXP(b*x)")
    assert named(formula, f"y = {np.exp(ln_a):.4f}e{b:.4f}x")[0] == "trendline_on_logarithms"
    assert named(sixfit.fit(X, Y, "log"), cells(*np.polyfit(np.log10(X), Y, 1))) == ("log_for_ln",)
    exponent, constant = np.polyfit(np.log10(X), np.log10(Y), 1)
    assert named(sixfit.fit(X, Y, "power"), f"a={np.exp(constant):.5f}, b={exponent:.5f}") == ("log_for_ln",)


def test_a_nonlinear_formula_on_a_short_range():
    short = curve_fit(lambda x, a, b: a * x**b, X[:-2], Y[:-2], [1, 1])[0]
    assert named(sixfit.fit(X, Y, "a*x^b"), "a={:.7f} b={:.7f}".format(*short)) == ("last_rows",)


def test_solver_kept_non_negative():
    falling = 60 - Y
    assert named(sixfit.fit(X, falling), f"slope 0 intercept {falling.mean() * 1.00002:.6f}") == (
        "non_negative",
    )
    held = lsq_linear(np.vander(X, 3), Y, (0, np.inf), method="bvls").x
    explanation = explain(sixfit.fit(X, Y, "poly2"), cells(*held))
    assert explanation.verdict == "several"
    assert set(explanation.causes) == {("non_negative",), ("forced_to_zero",)}


def test_solver_kept_a_formulas_parameter_non_negative():
    y = 3 * X**0.8 - 6 + np.resize([0.2, -0.1, -0.2], len(X))
    held = curve_fit(lambda x, a, b: a * x**b, X, y, [1, 1])[0]
    text = "a={:.7f} b={:.7f} c=0".format(*held)
    assert named(sixfit.fit(X, y, "a*x^b+c"), text) == ("non_negative",)


def test_several_x_columns():
    columns = np.column_stack([X, np.cos(X), ORDER % 3])
    fit = sixfit.fit(columns, Y)
    b, m1, m2, m3 = np.linalg.lstsq(np.column_stack([X * 0 + 1, columns]), Y)[0]
    linest = explain(fit, cells(m3, m2, m1, b))
    assert (linest.verdict, linest.reasons[0].code) == ("right", "last_first")
    assert named(fit, f"y = {m3:.4f}x1 {m2:+.4f}x2 {m1:+.4f}x3 {b:+.4f}") == ("wrong_order",)
    assert named(fit, label(X, Y)) == ("one_column",)
    report = f"\tCoefficients\tLower 95%\nIntercept\t{b}\t1\nprice\t{m1}\t1\nads\t{m2}\t1\nrain\t{m3}\t1"
    assert explain(fit, report).verdict == "right"


def test_a_rounded_label_that_misleads():
    days = 45_000 + 30 * X
    slope, intercept = np.polyfit(days, 300 * Y, 1)
    explanation = explain(sixfit.fit(days, 300 * Y), f"y = {slope:.3f}x - {-intercept:.0E}".replace(".", ","))
    assert explanation.causes == (("rounded",),)
    miss = np.abs(round(slope, 3) * days + float(f"{intercept:.0E}") - (slope * days + intercept)).max()
    assert f"up to {miss:.0f}" in explanation.reasons[0].text()


def test_a_mistake_and_rounding():
    text = "y = {:.0E}x2 + {:.4f}x + {:.4f}".format(*np.polyfit(1000 * Y, X, 2))
    assert named(sixfit.fit(X, 1000 * Y, "poly2"), text) == ("swapped", "rounded")


def test_a_multiplier_that_overflows():
    rate = np.polyfit(X, np.log(Y[::-1]), 1)[0]
    assert named(sixfit.fit(X + 45_000, Y[::-1], "exp"), f"y = 2E+308e{rate:.3f}x") == ("rounded",)


def test_right_numbers_are_called_right():
    fit, (slope, intercept) = sixfit.fit(X, Y), np.polyfit(X, Y, 1)
    for text in (
        label(X, Y),
        cells(slope),
        cells(slope, intercept, digits=15),
        f"a={intercept:.3f} b={slope:.3f}",
    ):
        assert explain(fit, text).verdict == "right"
    assert explain(sixfit.fit([1, 2, 3], [1, 2, 3]), "y = x").verdict == "right"
    assert explain(sixfit.fit([1, 2, 3], [2, 4, 6]), "y = 2x + 4E-15").verdict == "right"


def test_another_r_squared_is_remarked_on():
    fit = sixfit.fit([54, 25, 14, 7], [458, 295, 204, 118], intercept=False)
    remark = explain(fit, "y = 9.453x\nR² = 0.779").remarks[-1]
    assert remark.code == "r_squared"
    assert "0.779" in remark.values["why"].text()


def test_dropped_zeros_count_as_digits():
    # 1, 2, 3 for x gives exactly this label. The right line, 2.2x + 2.8, only rounds to it.
    fit = sixfit.fit(np.array([1.1, 2.0, 2.9]), [5, 7, 9])
    assert named(fit, "y = 2x + 3") == ("line_chart",)


def test_few_digits_are_not_trusted():
    explanation = explain(sixfit.fit(X, Y), f"{np.polyfit(Y, X, 1)[0]:.1f}")
    assert explanation.verdict == "possible"
    assert ("swapped",) in explanation.causes


def test_numbers_that_nothing_gives():
    fit = sixfit.fit(X, Y)
    far = explain(fit, "y = 7.7123x + 1.2345")
    assert (far.verdict, far.causes, far.remarks[0].code) == ("unexplained", (), "compare_data")
    assert len(far.tried.rows) > 8
    assert explain(fit, cells(*np.polyfit(X, Y, 1) * 1.0001)).remarks[0].code == "nearly"
    assert explain(fit, label(X - 1462, Y)).remarks[0].code == "shifted"
    with pytest.raises(sixfit.InputError, match="cannot be the coefficients"):
        explain(sixfit.fit(np.column_stack([X, ORDER]), Y), "1 2 3 4 5")


def test_random_numbers_are_seldom_explained_with_confidence():
    rng, fit = np.random.default_rng(0), sixfit.fit(X, Y)
    guesses = np.polyfit(X, Y, 1) * rng.uniform(0.5, 1.5, (60, 2))
    texts = [cells(*guess[: 1 + i % 2], digits=2 + i % 3) for i, guess in enumerate(guesses)]
    assert sum(explain(fit, text).verdict in ("explained", "several") for text in texts) <= 1


@given(
    st.lists(st.tuples(st.integers(-2, 6), st.integers(-1, 40) | st.none()), min_size=2, max_size=8),
    st.sampled_from(["linear", "poly2", "exp", "log", "power", "a*x+b"]),
    st.sampled_from([1, 1e-150, 1e150]),
    st.sampled_from(["0", "y = x", "1 2", "y = 0e0x", "y = -3x-2", "y = ln(x)", "9E+999 1E-999", "m=1 b=2"]),
)
def test_any_fit_gets_an_answer_or_a_refusal(points, model, scale, text):
    x, y = np.array(points, float).T
    try:
        explanation = explain(sixfit.fit(x, y * scale, model), text)
    except sixfit.InputError:
        return
    assert json.dumps(explanation.to_dict("ja"), allow_nan=False)
    assert bool(explanation.causes) == (explanation.verdict not in ("right", "unexplained"))


def test_linests_block_is_not_put_down_to_solver():
    block = f"{cells(X @ Y / (X @ X), 0)}\n0.1\t#N/A\n0.99\t3.2\n700\t9\n7000\t90"
    assert named(sixfit.fit(X, Y), block) == ("forced_to_zero",)


@pytest.mark.parametrize("label", ["y = 12.571x + 15.238", "y = 12.571x + 65.524"])
def test_a_sheet_is_right_whether_or_not_it_subtracts_what_sixfit_does(label, fit_json):
    result = fit_json("x,y\n4,60\n5,85\n9,127\n", "--subtract", "x=4", "--explain", label)
    assert result["explanation"]["verdict"] == "right"
