import pytest

from sixfit.present.spelling import formula_with


@pytest.mark.parametrize(
    ("formula", "with_commas"),
    [
        ("=1.5E-05*LOG(A2,2)+0.25", "=1,5E-05*LOG(A2;2)+0,25"),
        (
            '=NORM.DIST(SUBSTITUTE(A2,"1.5, ""a""",""),0,1.5,TRUE)',
            '=NORM.DIST(SUBSTITUTE(A2;"1.5, ""a""";"");0;1,5;TRUE)',
        ),
        ("=LINEST('1.2, b'!B:B,A:A^{0.5,1})", "=LINEST('1.2, b'!B:B;A:A^TRANSPOSE({0,5;1}))"),
        ('=MATCH(A2,{"Jan","Feb"},0)', '=MATCH(A2;TRANSPOSE({"Jan";"Feb"});0)'),
    ],
)
def test_only_numbers_and_separators_are_respelled(formula, with_commas):
    assert (formula_with(".", formula), formula_with(",", formula)) == (formula, with_commas)
