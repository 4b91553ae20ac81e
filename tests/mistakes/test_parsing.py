from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sixfit import InputError
from sixfit.excel.labels import label_of
from sixfit.mistakes.parsing import parse


def read(text):
    return [
        (claim.model or claim.names, [number.value for number in claim.numbers]) for claim in parse(text)[0]
    ]


@pytest.mark.parametrize(
    ("text", "kind", "numbers"),
    [
        ("y = 12.571x + 15.238R² = 0.9652", "linear", [15.238, 12.571]),
        ("ｙ ＝ １２．５ｘ － ３\r\nＲ２ ＝ ０．９", "linear", [-3, 12.5]),
        ("y = 30,217x - 1E+06", "linear", [-1e6, 30.217]),
        ("y = 1,234.5x − 6.5", "linear", [-6.5, 1234.5]),
        ("f(x) = 3 + 2 * x", "linear", [3, 2]),
        ("y = x", "linear", [0, 1]),
        ("-x + 1", "linear", [1, -1]),
        ("y = 5", "linear", [5, 0]),
        ("y = 3e-05x", "linear", [0, 3e-5]),
        ("y = 4E-11x3 - 3E-07x2 + 0.001x", "poly3", [0, 0.001, -3e-7, 4e-11]),
        ("y = 2×10⁻⁵x² - x^1 + 3", "poly2", [3, -1, 2e-5]),
        ("Y=533371Ln(x)-3E+06", "log", [-3e6, 533371]),
        ("y = 1448.5e-0.111x", "exp", [1448.5, -0.111]),
        ("y=1.01exp(-0.105x)", "exp", [1.01, -0.105]),
        ("y = 2E-05e^(3E-04x)", "exp", [2e-5, 3e-4]),
        ("y = 12.405e⁰·¹¹⁶²ˣ", "exp", [12.405, 0.1162]),
        ("y = 2.5x-0.5", "power", [2.5, -0.5]),
        ("y = x^1.5", "power", [1, 1.5]),
        ("y = 2x1 - 3x2 + 5", ("intercept", "x1", "x2"), [5, 2, -3]),
        ("y = 2x - 3.5.", "linear", [-3.5, 2]),
        ("8.381", (), [8.381]),
        ("2.5\t(3.5)", (), [2.5, -3.5]),
        ("2.5\t▲ 3.5", (), [2.5, -3.5]),
        ("$2.50\t-$3.50", (), [2.5, -3.5]),
        ("slope\t2\nintercept\t3\nR2\t0.9", ("slope", "intercept"), [2, 3]),
        ("傾き\t2\n決定係数\t0.9\n切片\t3", ("傾き", "切片"), [2, 3]),
        ("Slope\tIntercept\n2\t3\n.1\t.2\n.9\t4\n7\t8\n5\t6", (), [2, 3]),
        ("Values\t2\t3\nErrors\t.1\t.2\nR2\t.9\t4\nF\t7\t8\nSS\t5\t6", (), [2, 3]),
        ("12.5, -3", (), [12.5, -3]),
        ("12.571,15.238", (), [12.571, 15.238]),
        ("12,5;1.234,5", (), [12.5, 1234.5]),
        ("15.2\n12.5\n", (), [15.2, 12.5]),
        ("={2,-3}", (), [2, -3]),
        ("3\t2\t1\n.1\t.2\t.3\n.9\t4\t#N/A\n7\t8\t#N/A\n5\t6\t#N/A", (), [3, 2, 1]),
        ("a=1.5, b1 = -2E-3", ("a", "b1"), [1.5, -0.002]),
        ("傾き：12.5、切片 15", ("傾き", "切片"), [12.5, 15]),
        ("slope\tintercept\n2\t3", ("slope", "intercept"), [2, 3]),
        ("slope\t2\nintercept\t3", ("slope", "intercept"), [2, 3]),
        (
            "観測数\t3\n\n\t係数\t標準誤差\n切片\t15.2\t13\nX 値 1\t12.5\t2\n\n残差出力",
            ("切片", "X 値 1"),
            [15.2, 12.5],
        ),
    ],
)
def test_the_likeliest_reading(text, kind, numbers):
    assert read(text)[0] == (kind, numbers)


@pytest.mark.parametrize(
    ("text", "names", "kind", "numbers"),
    [
        ("Output = 2.5 * workers - 3", ["Workers"], "linear", [-3, 2.5]),
        ("処理量＝2.5×人数＋3", ["人数"], "linear", [3, 2.5]),
        ("=2E-3*$A$2^2+4*$A$2+5", ["t"], "poly2", [5, 4, 2e-3]),
        ("=2*EXP(0.3*B7)", ["e"], "exp", [2, 0.3]),
        ("y = 2*ln(n) + 1", ["n"], "log", [1, 2]),
        ("y = 2 size - 3 size (m) + 1", ["size (m)", "size"], ("intercept", "x2", "x1"), [1, 2, -3]),
    ],
)
def test_an_equation_may_name_the_columns_or_a_cell(text, names, kind, numbers):
    claim = parse(text, names)[0][0]
    assert (claim.model or claim.names, [number.value for number in claim.numbers]) == (kind, numbers)


def test_ambiguous_text_keeps_every_reading():
    assert read("y = 2.5x-0.5") == [("power", [2.5, -0.5]), ("linear", [-0.5, 2.5])]
    assert read("y = 2.5x - 0.5") == [("linear", [-0.5, 2.5])]
    assert read("12,571") == [((), [12.571]), ((), [12571]), ((), [12, 571])]


def test_digits_set_the_tolerance():
    claims, r_squared = parse("y = 12.50x - 1E+06\nR2 = 0.96")
    assert [number.tolerance for number in claims[0].numbers] == [5e5, 0.005]
    assert r_squared.value == 0.96


@pytest.mark.parametrize(
    "text", ["", "hello", "y =", "y = 2x +", "y = x + x", "y = 1 2x", "y = x99 + 1", "#N/A", "9" * 500]
)
def test_unreadable_text_is_refused_with_an_example(text):
    with pytest.raises(InputError, match=r"y = 2\.5x \+ 10\.3"):
        parse(text)


SIZES = st.builds(
    lambda m, e, s: s * m * 10.0**e, st.floats(1, 9.9), st.integers(-12, 12), st.sampled_from([1, -1])
)


@given(
    st.sampled_from(["linear", "poly2", "poly6", "exp", "log", "power"]),
    st.lists(SIZES, min_size=7, max_size=7),
    st.sampled_from(".,"),
)
def test_every_label_reads_back_within_its_tolerance(model, values, mark):
    order = int(model[4:]) if model.startswith("poly") else 1
    values = values[: order + 1]
    text = label_of("polynomial" if order > 1 else model, Decimal(values[0]), values[1:]).text
    claim = next(claim for claim in parse(text.replace(".", mark))[0] if claim.model == model)
    for number, value in zip(claim.numbers, values, strict=True):
        assert abs(number.value - value) <= number.tolerance * (1 + 1e-9)


@given(st.text("yxeE=+-^.,;()ln R²#\t\n0123456789a", max_size=30) | st.text(max_size=30))
def test_any_text_gives_claims_or_a_refusal(text):
    try:
        claims, _ = parse(text, ["a", "E"])
    except InputError:
        return
    assert all(claim.numbers for claim in claims)
