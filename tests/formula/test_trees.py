from functools import reduce

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sixfit.formula import (
    Binary,
    Call,
    Name,
    Negate,
    Number,
    add,
    derivative,
    evaluate,
    multiply,
    parse,
    power,
    split_linear,
    substitute,
    to_excel,
    to_latex,
)
from sixfit.formula.functions import FUNCTIONS

X = np.array([0.3, 0.55, 0.8])
VALUES = {"x": X, "a": 0.7, "b": 1.3}
trees = st.recursive(
    st.sampled_from([Name("x"), Name("a"), Name("b"), Number(2.0), Number(-3.0), Number(0.5), Number(1e-20)]),
    lambda inner: st.builds(Negate, inner) | st.builds(Binary, st.sampled_from("+-*/^"), inner, inner),
    max_leaves=8,
)


def tree(text):
    return parse(text).tree


@settings(max_examples=400)
@given(trees)
def test_excel_text_reads_back_as_the_same_numbers(node):
    formula = parse(f"a*x*({to_excel(node)})")
    assert not formula.notes
    np.testing.assert_allclose(evaluate(formula.tree.right, VALUES), evaluate(node, VALUES), rtol=1e-13)


@pytest.mark.parametrize(
    ("typed", "excel"),
    [("a + -3*x", "a-3*x"), ("a - -3*x", "a+3*x"), ("a*-x^2", "a*(-x)^2"), ("-(x^2)*a", "-(x^2)*a"),
     ("((a*x))+(b)", "a*x+b"), ("a-(x-b)", "a-(x-b)"), ("a/(b*x)", "a/(b*x)"), ("a^x^b", "(a^x)^b"),
     ("a*MAX(x,0)", "a*IF(x>0,x,0)"), ("a*x*0.00000012345678901234", "a*x*1.2345678901234E-07")],
)  # fmt: skip
def test_excel_text(typed, excel):
    assert to_excel(tree(typed)) == excel


def test_names_become_cells_or_numbers():
    assert to_excel(substitute(tree("a+b^x"), {"b": -2}), {"a": "$E$1", "x": "A2:A9"}) == "$E$1+(-2)^A2:A9"


def test_latex_shows_the_reading_and_keeps_names_as_text():
    assert to_latex(tree("-x^2/b1")) == r"\frac{{\left(-x\right)}^{2}}{b_{1}}"
    assert to_latex(tree("-(x^2)*k_on")) == r"-{x}^{2} \cdot \text{k\_on}"
    assert to_latex(Name(r"\href{a}$")) == r"\text{ href a  }"


CALLS = [f"{name}(a*x)" for name, f in FUNCTIONS.items() if 1 in f.arguments and name != "ACOSH"]


@pytest.mark.parametrize(
    "text",
    [
        *CALLS,
        "ACOSH(1+a*x)",
        "LOG(a+x,b+a)",
        "MAX(a,x)*MIN(a*x,0.3)",
        "(a*x)^(a+b)",
        "x/(a+x)^3",
        "-a/x^a",
        "NORM.DIST(x,a,a*b,TRUE)",
        "NORM.DIST(x,a,a*b,FALSE)",
        "IF(x>0.5,a*LN(x-0.5),x/a)",
    ],
)
@pytest.mark.parametrize("name", ["a", "x"])
def test_derivatives_match_differences(text, name):
    node = tree(text)
    above, below = (evaluate(node, VALUES | {name: VALUES[name] + step}) for step in (1e-6, -1e-6))
    np.testing.assert_allclose(evaluate(derivative(node, name), VALUES), (above - below) / 2e-6, 1e-7, 1e-8)


@pytest.mark.parametrize("text", ["b*x^a", "SQRT(a*x)", "(x/a)^0.5", "(x/a)^(b/2)", "1/(1+(x/b)^a)"])
def test_derivatives_vanish_where_the_base_is_zero(text):
    assert evaluate(derivative(tree(text), "a"), VALUES | {"x": 0.0}) == 0


def test_failures_are_quiet_and_not_finite():
    for text in ["a/x", "a*LN(x)", "a*SQRT(x-1)", "(x-1)^a", "a*x^-2", "a*EXP(1000+x)", "a*10^(400+x)"]:
        assert not np.isfinite(evaluate(tree(text), {"a": 0.5, "x": 0.0}))
    assert evaluate(Name("x"), VALUES) is X


def test_splits_only_what_is_jointly_linear():
    x = Name("x")
    assert split_linear(tree("a+b*x+c*x^2"), "abc") == (Number(0), (Number(1), x, Binary("^", x, Number(2))))
    assert split_linear(tree("x-a*LN(x)"), "a") == (x, (Negate(Call("LN", (x,))),))
    assert not any(split_linear(tree(text), "ab") for text in ["a*b*x", "a*x^b", "a+x/b", "a+EXP(b)*x"])


@given(trees)
def test_a_split_adds_up_to_the_formula(node):
    if parts := split_linear(node, "ab"):
        whole = add(parts[0], reduce(add, map(multiply, [Name("a"), Name("b")], parts[1])))
        if np.all(np.abs(expected := evaluate(node, VALUES)) < 1e10):
            np.testing.assert_allclose(evaluate(whole, VALUES), expected, 1e-9, 1e-9)


def test_copes_with_a_long_sum():
    node = reduce(add, [multiply(Number(2.0), power(Name("x"), Number(n))) for n in range(65)])
    assert evaluate(node, {"x": 1.0}) == 130
    assert evaluate(derivative(node, "x"), {"x": 1.0}) == 64 * 65
    assert to_excel(node).count("+") == 64
