from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from reading.files import codes, column_of, table_of

from sixfit import InputError

NAN = np.nan


@pytest.mark.parametrize(
    ("cells", "values", "notes"),
    [
        (["1", "-2.5", "+.5", "5.", "1E-3", "2.5d+2"], [1, -2.5, 0.5, 5, 0.001, 250], []),
        (["1,5", "3,125", "-0,25", "4"], [1.5, 3.125, -0.25, 4], []),
        (["1,234.5", "2,000", "12,34,567"], [1234.5, 2000, 1234567], []),
        (["1.234,5", "2.000", "1.000.000"], [1234.5, 2000, 1e6], []),
        (["1\xa0234,5", "2 000", "3\u202f000,25"], [1234.5, 2000, 3000.25], []),
        (["1'234.5", "2’000"], [1234.5, 2000], []),
        (["1,234", "12,500", "999"], [1234, 12500, 999], ["two_way_number"]),
        (["0,123", "1,234"], [0.123, 1.234], []),
        (["1.234", "2.500"], [1.234, 2.5], []),
        (["1.234", "987", "2.500"], [1.234, 987, 2.5], ["two_way_number"]),
        (["1.5", "2.5", "3,5", "0,125"], [1.5, 2.5, NAN, NAN], None),
        (["12.3%", "5 %", "-0.07%", "１００％", "1e1%"], [0.123, 0.05, -0.0007, 1, 0.1], []),
        (["12%", "13", "14%"], [0.12, 13, 0.14], ["some_percent"]),
        (
            ["($345.50)", "$(2.00)", "-$1", "$-3", " $ -  ", "7"],
            [-345.5, -2, -1, -3, 0, 7],
            ["accounting_zero"],
        ),
        (["¥1,000-", "￥2,500,000", "\\300"], [1000, 2.5e6, 300], []),
        (["1,50 €", "-2,00 €", "5,- €"], [1.5, -2, NAN], None),
        (["$1", "$2", "€3"], [1, 2, NAN], ["unlike_cells"]),
        (["▲5", "△1.5", "−2", "3-", "(4)", "(5%)"], [-5, -1.5, -2, -3, -4, -0.05], None),
        (["１２３", "－４．５", "１，２３４．５"], [123, -4.5, 1234.5], []),
        (["12 kg", "13.5kg", "14", "900 g"], [12, 13.5, 14, 0.9], ["units_converted"]),
        (["12 kg", "13.5kg", "9 lb"], [12, 13.5, NAN], ["unit_dropped", "unlike_cells"]),
        (["30 ng/mL", "0.3 µg/ml", "1.1 ug/mL"], [30, 300, 1100], ["units_converted"]),
        (["30 min", "1 h", "1.5 h"], [30, 60, 90], ["units_converted"]),
        (["5000万円", "1.2億円", "7"], [5000, 12000, NAN], ["units_converted", "unlike_cells"]),
        (["10", "11 b", "12*", "13 (p)", "r 14", "15"], [10, 11, 12, 13, 14, 15], ["flags_dropped"]),
        (["10", "11 e", "12 e", "13 p"], [10, 11, 12, 13], ["flags_dropped"]),
        (["4人", "５人"], [4, 5], ["unit_dropped"]),
        (["20 °C", "-3 °C"], [20, -3], ["unit_dropped"]),
        (["3 m/s2", "4 m/s2"], [3, 4], ["unit_dropped"]),
        (["Week 1", "Week 2"], [1, 2], ["unit_dropped"]),
        (["1.2k", "3k", "900"], [1.2, 3, 0.9], ["units_converted"]),
        (["0", "10 s", "30 s", "1 min"], [0, 10, 30, 60], ["units_converted"]),
        (["12 h", "3 d", "1 week"], [12, 72, 168], ["units_converted"]),
        (["3ヶ月", "6ヶ月", "1年"], [3, 6, 12], ["units_converted"]),
        (["45 min", "1 h", "1 h 30 min"], [45, 60, 90], ["units_converted"]),
        (["45分", "1時間", "1時間30分"], [45, 60, 90], ["units_converted"]),
        (["1分05秒", "2分10.5秒"], [65, 130.5], ["units_converted"]),
        (["8000万円", "1億2000万円"], [8000, 12000], ["units_converted"]),
        (["$800k", "$1.2M", "$2bn"], [800, 1200, 2_000_000], ["units_converted"]),
        (["5.1 ± 0.2", "6.3±0.1"], [5.1, 6.3], ["flags_dropped"]),
        (["22時", "23時", "0時", "1時"], [22, 23, 24, 25], ["unit_dropped", "past_midnight"]),
        (["1時", "0時", "23時", "22時"], [1, 0, 23, 22], ["unit_dropped"]),
        (["1 pM", "3 pM", "10 pM", "1 nM"], [1, 3, 10, 1000], ["units_converted"]),
        (["53 pm", "31 pm", "167 pm"], [53, 31, 167], ["unit_dropped"]),
        (["100", "220", "470", "4k7"], [100, 220, 470, NAN], []),
        (["9800", "1万5000"], [9800, 15000], ["units_converted"]),
        (["5 ft 3 in", "6 ft 1 in"], [63, 73], ["units_converted"]),
        (["1", "2", "3", "4 m 5 s", "30 min 1 h"], [1, 2, 3, NAN, NAN], []),
        (["5", "6.3ᵃ", "~7", "8?", "9 H", "2022 1)"], [5, 6.3, 7, 8, 9, 2022], ["flags_dropped"]),
        (["1", "2", "3", "5k"], [1, 2, 3, 5000], ["units_converted"]),
        (
            ["1", "2", "3", "4", "10²", "1_0", "1e999", "0x10"],
            [1, 2, 3, 4, NAN, NAN, NAN, NAN],
            ["unlike_cells"],
        ),
        (["1", "2", "3", "--4", "(5", "1.2.3"], [1, 2, 3, NAN, NAN, NAN], []),
        (["1.2×10^3", "3.1 x 10^-4", "4×10⁻²", "5.5*10¹²", "950"], [1200, 3.1e-4, 0.04, 5.5e12, 950], []),
        (["1,2·10³", "2,5·10^3"], [1200, 2500], []),
        (["2x12^3", "2x12³", "5", "6"], [NAN, NAN, 5, 6], ["unlike_cells"]),
        (["±0", "ー19", "3"], [0, -19, 3], []),
        (["8000", "9500", "1.2万"], [8000, 9500, 12000], ["units_converted"]),
        (["3", "-999", "4"], [3, NAN, 4], ["missing_code"]),
        (["3", "9999", "4", "6", "5"], [3, NAN, 4, 6, 5], ["missing_code"]),
        (["3", "-999", "4", "-9999"], [3, NAN, 4, NAN], ["missing_code"]),
        (["-800", "-999", "400"], [-800, -999, 400], []),
        (["199", "299", "499", "699", "999"], [199, 299, 499, 699, 999], []),
        (["5.2", "0", "5.5", "5.4"], [5.2, 0, 5.5, 5.4], ["stray_zeros"]),
        (["0", "5.2", "5.5", "5.4"], [0, 5.2, 5.5, 5.4], []),
    ],
)
def test_numbers_are_read_by_column(cells, values, notes):
    column = column_of(cells)
    assert column.kind == "number"
    np.testing.assert_array_equal(column.values, values)
    assert notes is None or codes(column) == notes


@pytest.mark.parametrize("cells", [["S0", "S1", "S2"], ["1A", "2B", "3C"], ["a", "b", "747"], ["", "NA"]])
def test_labels_are_text(cells):
    column = column_of(cells)
    assert column.kind == "text"
    assert np.isnan(column.values).all()


def test_gaps_are_blank_or_unreadable_and_never_zero():
    column = column_of(["1", "", "NA", "-", "#N/A", "nan", "<0.01", "n.d.", "#DIV/0!", "inf", "about 3", "2"])
    assert np.isnan(column.values[1:-1]).all()
    assert column.blank.tolist() == [False] + [True] * 5 + [False] * 6
    reasons = [column.gap_reason(index) for index in (1, 2, 6, 10)]
    assert [reason.code for reason in reasons] == ["blank", "missing", "censored", "not_a_number"]
    assert reasons[-1].text() == "“v” holds “about 3”, which is not a number."


def test_another_column_settles_a_two_way_one():
    table = table_of("a;b;c\n1,5;1,234;1.234\n2,5;2,345;2.345\n")
    assert [column.values[0] for column in table.columns] == [1.5, 1.234, 1234]
    assert table.read_as.decimal == ","


def test_the_user_settles_a_two_way_column():
    column = column_of(["1,234", "2,345"], decimal=",")
    assert (column.values.tolist(), column.notes) == ([1.234, 2.345], ())


def test_typed_values_follow_the_column():
    assert column_of(["1,5", "2,5"]).parse(["3,5", "4.5", "12%", "1,234"]).tolist() == [3.5, 4.5, 0.12, 1.234]
    assert column_of(["1 kg", "2 kg"]).parse(["3 kg", "4", "1,5", "1,000"]).tolist() == [3, 4, 1.5, 1000]
    with pytest.raises(InputError, match="“3 m” is not a number"):
        column_of(["1 kg", "2 kg"]).parse(["1", "3 m"])
    assert [column_of(["1", "2"]).parse(["1,125"], locale)[0] for locale in ("de", "en")] == [1.125, 1125]
    assert column_of(["1.5", "2"]).parse(["1,125"], "de")[0] == 1125


@given(st.lists(st.tuples(st.integers(-(10**18) + 1, 10**18 - 1), st.integers(-280, 280)), min_size=1))
def test_values_and_tails_give_the_typed_decimal(parts):
    cells = ["0.12345678901234567", *(f"{digits}e{power}" for digits, power in parts)]
    column = column_of(cells)
    for cell, value, tail in zip(cells, column.values, column.tails, strict=True):
        assert value == float(cell)
        assert abs(Fraction(value) * (1 + Fraction(tail)) - Fraction(cell)) <= abs(Fraction(cell)) / 10**29


def test_tails_only_where_a_float_cannot_print_the_cell():
    assert column_of(["0.000000000000001234", "123456789012345"]).tails is None
    stamps = column_of(["1709023537000000010", "1709023537000000030"])
    typed = [Fraction(v) * (1 + Fraction(t)) for v, t in zip(stamps.values, stamps.tails, strict=True)]
    assert round(typed[1] - typed[0]) == 20


@pytest.mark.parametrize(
    "cell", ["r51.6", "51.6)", "51.6 ]", "51.6 [1]", "51.6¹", "51.6(速報)", "51.6 (est.)"]
)
def test_a_flag_beside_a_number(cell):
    column = column_of(["50.1", cell, "52.0"])
    assert (column.values.tolist(), codes(column)) == ([50.1, 51.6, 52], ["flags_dropped"])


@pytest.mark.parametrize("cells", [("500 kg", "1.2 t"), ("500 ppb", "1.2 ppm"), ("500 KB", "1.2 MB")])
def test_larger_units_of_another_name(cells):
    assert column_of(cells).values.tolist() == [500, 1200]


@pytest.mark.parametrize(
    ("name", "larger", "value"),
    [("c (nM)", "1 µM", 1000), ("t [min]", "2 h", 120), ("売上（万円）", "1億円", 10_000)],
)
def test_bare_numbers_are_in_the_headers_unit(name, larger, value):
    assert column_of(["5", "10", "30", larger], name).values.tolist() == [5, 10, 30, value]
    assert column_of(["5", "10", "30"], name).parse([larger]).tolist() == [value]


def test_a_percentage_typed_without_its_sign():
    assert column_of(["1%", "2%", "5%"]).parse(["6", "0.06", "6%", "600%"]).tolist() == [0.06, 0.06, 0.06, 6]


@pytest.mark.parametrize("code", ["-9.99", "-99999.99", "-7777", "9.9E+37"])
def test_codes_for_a_gap(code):
    assert column_of(["0.12", "0.13", code, "0.15", "0.16"]).blank.tolist() == [
        False,
        False,
        True,
        False,
        False,
    ]
