import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sixfit import InputError
from sixfit.base.messages import LANGUAGES, Message
from sixfit.formula import PRESETS, evaluate, parse, to_excel, to_latex


@pytest.mark.parametrize(
    ("text", "value"),
    [("-2^2", 4), ("0-2^2", -4), ("2^3^2", 64), ("2^-1", 0.5), ("50%", 0.5), ("200%^2", 4), ("2^200%", 4),
     ("8/4/2", 1), ("1-2-3", -4), ("2*-3", -6), ("--2", 2), ("LOG(100)", 2), ("LOG(8,2)", 3), ("1.1%", 0.011),
     ("POWER(2,3)", 8), ("COS(PI())", -1), ("COS(π)", -1), ("1.5e2+.5", 150.5), ("x%", 0.01)],
)  # fmt: skip
def test_follows_excels_precedence(text, value):
    assert evaluate(parse(f"a*x*({text})").tree, {"a": 1, "x": 1}) == value


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("=a*exp(b*X)", "a*EXP(b*x)"),
        (" Y = Top*x/(top+x)\n", "Top*x/(Top+x)"),
        ("f(x) = a*x", "a*x"),
        ("ｙ＝ａ×ｘ−ｂ÷２", "a*x-b/2"),
        ("a*x²+b*x⁻¹", "a*x^2+b*x^(-1)"),
        ("傾き*xーパワー", "傾き*x-パワー"),
        ("a*LOG(x;2)+0,5", "a*LOG(x,2)+0.5"),
        ("a*EXP(-0,5*x)+1,5E-3", "a*EXP(-0.5*x)+0.0015"),
        ("a*LOG(1,500*x;2)", "a*LOG(1.5*x,2)"),
        ("a*LOG(x+1,2)", "a*LOG(x+1,2)"),
        ("a*LOG((x+1,2))", "a*LOG(x+1.2)"),
        ("a*if(x≧1,2,3)", "a*IF(x>=1,2,3)"),
        ("a*(x>1)", "a*IF(x>1,1,0)"),
        ("a*IF(AND(x>1,OR(x<2,x)),1,2)", "a*IF((x>1)*((x<2)+(x<>0)),1,2)"),
        ("a*norm.s.dist(x,TRUE)", "a*NORMDIST(x,0,1,1)"),
        ("a/(1+EXP((x-cx)/dx))", "a/(1+EXP((x-cx)/dx))"),
        ("Vmax*x/(Kx+x)", "Vmax*x/(Kx+x)"),
        ("a*EXP(-(x^2)/(2*sx^2))", "a*EXP(-(x^2)/(2*sx^2))"),
        ("min+(max-min)*e*(x-x0)", "min+(max-min)*e*(x-x0)"),
    ],
)
def test_accepts_what_people_type(typed, read):
    assert to_excel(parse(typed).tree) == read


def test_lists_parameters_by_appearance_and_variables_by_number():
    formula = parse("k*X10+B*x2+b*a")
    assert (formula.parameters, formula.variables) == (("k", "B", "a"), ("x2", "x10"))


@pytest.mark.parametrize(
    ("text", "code", "shown"),
    [
        ("a*e^x", "e_power", "a*▶e^x"),
        ("a+2x", "missing_operator", "a+2▶x"),
        ("a*x**2", "double_star", "a*x▶**2"),
        ("a*EXPP(x)", "misspelled_function", "EXP here: a*▶EXPP"),
        ("a(x+1)", "unknown_function", "a*(…)"),
        ("a*sin x", "bare_function", "SIN(…)"),
        ("a*SIN(2*pi*x)", "bare_pi", "2*▶pi"),
        ("a*(x", "unclosed_bracket", "a*▶(x"),
        ("a*x)", "unopened_bracket", "a*x▶)"),
        ("a*[x]", "other_bracket", "a*▶["),
        ("a*x+", "missing_value", "a*x+▶"),
        ("a*x+1,500", "stray_comma", "1▶,500"),
        ("a*EPX(x)", "misspelled_function", "EXP here"),
        ("a*x^2+bx", "lost_product", "b*x"),
        ("y=mx+b", "lost_product", "m*x"),
        ("ax²+b*x", "lost_product", "a*x"),
        ("ax2+b*x", "lost_product", "a*x^2"),
        ("a*x*EXP(-kx)", "lost_product", "k*x"),
        ("a*x/(1+b1x)", "lost_product", "b1*x"),
        ("IF(1<x<2,a,b)", "two_comparisons", "x▶<2"),
        ('IF(x="A",a,b)', "text_in_model", '▶"A"'),
        ("$B$1*x", "cell_reference", "▶$B"),
        ("v=a*x", "comparison", "v▶="),
        ("a*LN(x,2)", "argument_count", "▶LN"),
        ("a*x&1", "unknown_sign", "x▶&"),
        ("a*x*1e999", "huge_number", "▶1e999"),
        ("a*x+y", "y_inside", "+▶y"),
        ("a*x+b*x1", "mixed_x", "b*▶x1"),
        ("a*t+b", "no_x", "x1"),
        ("2*x", "no_parameter", "name"),
        ("poly11", "unknown_model", "poly10"),
        ("Poly 2", "unknown_model", "poly10"),
        ("y =", "empty", "empty"),
        pytest.param("a*x" + " " * 1000, "too_long", "1,000", id="long"),
        pytest.param("(" * 400 + "a*x" + ")" * 400, "too_nested", "16", id="nested"),
        pytest.param("a" + "+x" * 400, "too_deep", "100", id="deep"),
        pytest.param("x" + "".join(f"+a{i}" for i in range(21)), "too_many_parameters", "20", id="many"),
    ],
)
def test_errors_name_the_cause_and_mark_the_place(text, code, shown):
    with pytest.raises(InputError) as caught:
        parse(text)
    assert caught.value.message.code == code
    assert shown in str(caught.value)
    assert caught.value.message.text("ja") != str(caught.value)


def test_points_out_a_power_of_a_bare_minus():
    (note,) = parse("a*EXP(-x^2/b)").notes
    assert (note.values["read"], note.values["other"]) == ("(-x)^2", "-(x^2)")
    assert parse("a*EXP(-(x/b)^c)").notes
    for clear in ["a*(-x)^2", "a*-(x^2)", "a-x^2", "a*-x^3", "-a*x^2", "a*x^-2"]:
        assert not parse(clear).notes


def test_points_out_a_comma_that_may_be_a_decimal_mark():
    (note,) = parse("a*LOG(x+0,5)").notes
    assert note.values["base"] == "5"
    assert not parse("a*LOG(x+1,10)+LOG(x,5)+LOG(x+0;5)").notes


@pytest.mark.parametrize("name", PRESETS)
def test_presets_are_unambiguous_and_labelled(name):
    formula = parse(PRESETS[name])
    assert (to_excel(formula.tree), formula.notes) == (PRESETS[name], ())
    assert all(Message(f"formula.preset_{name}").text(language) for language in LANGUAGES)


PIECES = [
    *"xxaab+-*/^%(),.2 e=²ー傾",
    *';<>["]',
    "IF(",
    "x1",
    "EXP(",
    "LOG(",
    "PI()",
    "1e308",
    "a*x",
    "+b",
    "*(x-c)",
]


@settings(max_examples=600)
@given(st.text() | st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_any_text_gives_a_tree_or_a_clear_error(text):
    try:
        formula = parse(text)
    except InputError as error:
        worded = [error.message.text(language) for language in LANGUAGES]
    else:
        worded = [to_excel(formula.tree), to_latex(formula.tree)]
        assert parse(worded[0]).parameters == formula.parameters
    assert all(worded)
