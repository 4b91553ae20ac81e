import pickle
from datetime import date, time

import numpy as np
import pandas as pd
import pytest

import sixfit
from sixfit.excel import SLOPE, ExcelError

X, Y = [1, 2, 3, 4], [2, 4, 6, 8]


@pytest.mark.parametrize(
    ("x", "slope"),
    [
        ([date(2024, 1, 1), float("nan"), date(2024, 1, 3), date(2024, 1, 4)], 2),
        ([pd.NaT, date(2024, 1, 2), date(2024, 1, 3), date(2024, 1, 4)], 2),
        ([time(hour) for hour in X], 48),
        ([1, pd.NA, 3, 4], 2),
        ([*(1_700_000_000_000_000_001 + 1003 * step for step in range(3)), None], 2 / 1003),
    ],
)
def test_lists_of_objects(x, slope):
    assert sixfit.fit(x, Y).coefficients[1] == pytest.approx(slope, rel=1e-12)


@pytest.mark.parametrize(
    ("x", "settings", "words"),
    [
        ([date(2024, 1, 1), 45293, date(2024, 1, 3), date(2024, 1, 4)], {}, "mixes dates"),
        ([1, "n/a", 3, 4], {}, "“n/a”"),
        (np.array(X, "m8[M]"), {}, "not a number"),
        (X, {"model": None}, "no model"),
        (X, {"model": "a*x^b", "start": [1, 1]}, "start="),
        (X, {"model": "a*x^b", "bounds": {"a": 3}}, "bounds="),
    ],
)
def test_unusable_arguments(x, settings, words):
    with pytest.raises(sixfit.InputError, match=words):
        sixfit.fit(x, Y, **settings)


def test_settings_from_numpy_and_open_bounds():
    comparison = sixfit.compare(X, Y, intercept_at=np.float64(1), exclude=np.array([1, 2]))
    assert comparison.methods["trendline"].label.text == "y = 1.72x + 1"
    assert sixfit.fit(X, Y, "a*x", bounds={"a": (None, 1.5)}).coefficients == (1.5,)


def test_new_columns_are_matched_by_name():
    table = pd.DataFrame({"a": X, "b": [1, 0, 0, 3]})
    fit = sixfit.fit(table, 2 * table.a + 10 * table.b)
    assert sixfit.predict(fit, pd.DataFrame({"b": [1], "other": [7], "a": [3]})).y == pytest.approx([16])


def test_new_weights_are_checked():
    fit = sixfit.fit(X, Y, weights=X)
    for weight in ([1, 2, 3], [1, 0], np.int64(-1)):
        with pytest.raises(sixfit.InputError, match="weight"):
            sixfit.predict(fit, [5, 6], weight=weight)


def test_errors_cross_to_another_process():
    with pytest.raises(ExcelError) as caught:
        SLOPE([1], [1])
    copy = pickle.loads(pickle.dumps(caught.value))
    assert (copy.code, str(copy)) == ("#DIV/0!", str(caught.value))
    assert copy.message.text("ja") == caught.value.message.text("ja")
