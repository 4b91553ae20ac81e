from decimal import Decimal

import pytest

from sixfit.excel.labels import general, label_of


@pytest.mark.parametrize(
    ("value", "printed"),
    [
        ("12.571428", "12.571"),
        ("0.00538062", "0.0054"),
        ("0.001", "0.001"),
        ("0.00012", "0.0001"),
        ("-5.47826E-05", "-5E-05"),
        ("0.000096", "1E-04"),
        ("533371.4", "533371"),
        ("999999.7", "1E+06"),
        ("-1187873", "-1E+06"),
        ("9.99996", "10"),
        ("-323.5712", "-323.57"),
        ("1200", "1200"),
    ],
)
def test_general_format(value, printed):
    assert general(Decimal(value)) == printed


@pytest.mark.parametrize(
    ("family", "constant", "slopes", "text"),
    [
        ("linear", "-2", [1], "y = x - 2"),
        ("linear", "0", [-1], "y = -x"),
        ("linear", "0", [0], "y = 0"),
        ("polynomial", "0", [0.001, -3.2e-7, 4.1e-11], "y = 4E-11x3 - 3E-07x2 + 0.001x"),
        ("log", "-0.9859361", [0.33593638], "y = 0.3359ln(x) - 0.9859"),
        ("exp", "1448.52", [-0.11137], "y = 1448.5e-0.111x"),
        ("exp", "12.4051", [0.11623], "y = 12.405e0.1162x"),
        ("power", "2.5", [1.50001], "y = 2.5x1.5"),
    ],
)
def test_labels(family, constant, slopes, text):
    assert label_of(family, Decimal(constant), slopes).text == text
