import numpy as np
import pytest

import sixfit
from sixfit.formula import measured_from, parse

DAYS = np.arange(12.0)
X = 44197 + DAYS


@pytest.mark.parametrize(
    ("formula", "y", "rewritten", "values"),
    [
        ("a*EXP(b*x)", 50 * np.exp(-DAYS / 2), "a*EXP(b*(x-44197))", (50, -0.5)),
        ("a*EXP(-x/t)+c", 50 * np.exp(-DAYS / 4) + 3, "a*EXP(-(x-44197)/t)+c", (50, 4, 3)),
        ("b^x*a", 7 * 1.2**DAYS, "b^(x-44197)*a", (1.2, 7)),
        ("a*x^b", 7 * (X / 44197) ** 9000, "a*(x/44197)^b", (7, 9000)),
    ],
)
def test_a_multiplier_past_the_floats_is_taken_at_the_first_date(formula, y, rewritten, values):
    comparison = sixfit.compare(X, y, formula)
    assert comparison.problem.model.name == rewritten
    assert comparison.fit.coefficients == pytest.approx(values, rel=1e-8)
    assert sixfit.predict(comparison.fit, X).y == pytest.approx(y, rel=1e-8)
    assert "measured_from_first_x" in [warning.code for warning in comparison.warnings]


@pytest.mark.parametrize("formula", ["a*(1-EXP(-b*x))", "a*EXP(b*x)+a", "a*EXP(b*LN(x))", "held*EXP(b*x)"])
def test_a_rewrite_that_would_change_the_curves_is_not_made(formula):
    tree = parse(formula).tree
    assert measured_from(tree, 2000.0, ["a", "b"]) == tree
