import datetime
import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sixfit
from sixfit.answers.toolpak import residual_output, toolpak_report
from sixfit.base.tabular import Tabular, Value
from sixfit.fitting.copying import formula_on
from sixfit.fitting.equation import equation, plain
from sixfit.formula import evaluate, parse
from sixfit.problem.model import MODELS, WEIGHT_RULES

X, Y, LINE = [4, 5, 9], [60, 85, 127], (320 / 21, 88 / 7)


@pytest.mark.parametrize(
    "x",
    [
        X,
        tuple(X),
        np.array(X, np.float32),
        [[4], [5], [9]],
        pd.Series(X, dtype="Int64"),
        pd.DataFrame({"n": X}),
    ],
)
def test_any_container(x):
    assert sixfit.fit(x, Y).coefficients == LINE


@pytest.mark.parametrize("gap", [None, np.nan])
def test_a_gap_leaves_its_row_out_and_asks_for_a_prediction(gap):
    result = sixfit.compare([*X, 7], pd.Series([*Y, gap], dtype="Float64", name="output")).to_dict()
    assert (tuple(result["fit"]["coefficients"]), result["y"]) == (LINE, "output")
    assert (result["skipped"][0]["row"], result["warnings"][0]["code"]) == (4, "gaps")
    assert result["predictions"][0]["y"] == pytest.approx(2168 / 21)


@pytest.mark.parametrize(
    "convert",
    [list, pd.to_datetime, lambda days: pd.Series(pd.to_datetime(days)).dt.tz_localize("Asia/Tokyo")],
)
def test_dates_are_serial_numbers(convert):
    days = [datetime.date(2025, 1, day) for day in X]
    assert sixfit.fit(convert(days), Y).coefficients == sixfit.fit([45657 + day for day in X], Y).coefficients


@pytest.mark.parametrize(
    ("x", "y", "code"),
    [
        ([1, 2], Y, "unequal_lengths"),
        ([], [], "too_few_rows"),
        (["a", "b", "c"], Y, "not_numbers"),
        ([1, None, "c"], Y, "not_numbers"),
        ([1, 2, np.inf], Y, "infinite"),
        ([[1, 2], [3]], Y, "bad_shape"),
        (X, np.eye(3), "one_column_only"),
        ([0.3, 0.1 + 0.2, 0.3], Y, "constant_x"),
        (np.ones((99, 65)), np.ones(99), "too_many_x"),
        ([1e-300, 2e-300, 4e-300], [1e300, 3e300, 4e300], "out_of_range"),
    ],
)
def test_unusable_input(x, y, code):
    with pytest.raises(sixfit.InputError) as raised:
        sixfit.fit(x, y)
    assert raised.value.message.code == code


def test_the_frame_has_a_row_for_each_method():
    frame = sixfit.compare(X, Y, "poly2").to_frame()
    assert frame.loc["linest", "x^2"] == pytest.approx(-2.9)
    assert list(frame["status"]) == ["not_applicable"] * 2 + ["ok"] * 4


@pytest.mark.parametrize("model", ["linear", "poly2", "poly6", "poly10", "exp", "log", "power"])
@pytest.mark.parametrize("offset", [1, 2000, 45000])
def test_the_excel_formula_reproduces_the_fit(model, offset):
    x = np.arange(15.0) + offset
    y = np.exp(np.arange(15) / 4) + np.sin(np.arange(15)) + 2
    fit = sixfit.fit(x, y, model)
    fitted = evaluate(parse(formula_on(fit, ["x"]) + "+nothing").tree, {"x": x, "nothing": 0.0})
    misses = np.log(y / fitted) if model in ("exp", "power") else y - fitted
    assert misses @ misses == pytest.approx(fit.sse, rel=1e-8)


@pytest.mark.parametrize(
    ("x", "y", "model", "text"),
    [
        (X, Y, "linear", "y = 12.571x + 15.238"),
        (X, Y, "poly2", "y = −2.9x^2 + 51.1x − 98"),
        ([1, 2, 3], [1, 0, -1], "linear", "y = −x + 2"),
        ([1e9, 1e9 + 1], [2, 5], "linear", "y = 3(x − 1000000000) + 2"),
        ([1, 4], [3, 6], "power", "y = 3x^(0.5)"),
    ],
)
def test_the_equation_for_reading(x, y, model, text):
    assert plain(equation(sixfit.fit(x, y, model))) == text


awkward = st.one_of(st.floats(allow_infinity=False), st.integers(-3, 3), st.floats(0.01, 100))


@given(
    st.lists(st.tuples(awkward, awkward), max_size=7),
    st.sampled_from([name for name in MODELS if name in ("poly2", "poly4") or "poly" not in name]),
    st.booleans(),
    st.sampled_from([None, None, *WEIGHT_RULES]),
)
def test_any_numbers_give_strict_json_or_a_clear_refusal(rows, model, intercept, weights):
    try:
        comparison = sixfit.compare([x for x, _ in rows], [y for _, y in rows], model, intercept, weights)
    except sixfit.InputError as error:
        refusal = error.message
    else:
        assert json.loads(json.dumps(comparison.to_dict(), allow_nan=False))["n"] >= 2
        assert plain(equation(comparison.fit)).startswith("y = ")
        assert all(
            table.texts("ja") for table in [*toolpak_report(comparison.fit), residual_output(comparison.fit)]
        )
        return
    assert refusal.text("ja") != refusal.text("en")


def test_copied_text_stays_text_and_numbers_keep_every_digit():
    table = Tabular(["=1+1", "x"], [["@a", -1 / 3], ["b\tc", Value(45658, "date")]])
    assert table.delimited("en") == "'=1+1\tx\n'@a\t-0.3333333333333333\n\"b\tc\"\t2025-01-01\n"


def test_nanosecond_dates_far_in_the_future():
    days = np.array(["2200-01-04", "2200-01-05", "2200-01-09"], "datetime64[ns]")
    assert sixfit.fit(days, Y).coefficients == sixfit.fit([109_574 + day for day in X], Y).coefficients


def test_a_frame_from_read_is_excluded_from_by_its_index():
    frame = sixfit.read(b"Title\n\nx,y\n1,3\n2,5\n3,70\n4,9\n5,11\n")
    outlier = frame["y"].idxmax()
    for rows in (frame, frame.iloc[::-1]):
        results = sixfit.compare(rows["x"], rows["y"], exclude=[outlier])
        assert results.fit.coefficients == (1, 2)
        assert [row["row"] for row in results.to_dict()["skipped"]] == [6]


@pytest.mark.parametrize("shape", [np.asarray, np.asfortranarray, pd.DataFrame])
def test_a_fit_owns_its_numbers(shape):
    x, y = shape(np.array([[1.0, 4], [2, 3], [3, 8], [5, 1]])), np.array([3.0, 5, 4, 9])
    fit, untouched = sixfit.fit(x, y), sixfit.fit(x.copy(), y.copy())
    x *= 2
    y *= 100
    assert fit.residuals.tolist() == untouched.residuals.tolist()


@pytest.mark.parametrize(
    ("model", "estimator"), [("linear", "exact"), ("exp", "exact"), ("a*x^b", "iterative")]
)
def test_a_fit_names_its_estimator_and_has_a_covariance(model, estimator):
    from scipy.optimize import curve_fit

    x, y = np.array([1.0, 2, 4, 5, 9]), np.array([3.1, 4.9, 9.4, 10.8, 19.5])
    fit = sixfit.fit(x, y, model)
    curve, observed = {
        "linear": (lambda x, a, b: a + b * x, y),
        "exp": (lambda x, a, b: np.log(a) + b * x, np.log(y)),
        "a*x^b": (lambda x, a, b: a * x**b, y),
    }[model]
    assert fit.estimator == estimator
    assert fit.covariance == pytest.approx(curve_fit(curve, x, observed, fit.coefficients)[1], rel=1e-5)
