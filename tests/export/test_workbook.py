"""The workbook's parts, its limits, and reading it back."""

import io
import re
import tempfile
import zipfile
from xml.etree import ElementTree

import numpy as np
import openpyxl
import pytest

import sixfit
from sixfit.analysis.choices import Analysis
from sixfit.analysis.results import run
from sixfit.export.workbook import workbook
from sixfit.reading import read_table

X, Y = [4, 5, 9, 11, 14], [60.5, 85.25, 127.125, 150.75, 201.5]
ROWS = "".join(f"{x},{y}\n" for x, y in zip(X, Y, strict=True))


def compared(contents, **choices):
    contents = contents.encode() if isinstance(contents, str) else contents
    return run(read_table(contents), Analysis(**choices))


def parts(contents):
    with zipfile.ZipFile(io.BytesIO(contents)) as package:
        return {name: package.read(name).decode() for name in package.namelist()}


def opened(contents, **options):
    return openpyxl.load_workbook(io.BytesIO(contents), **options)


@pytest.mark.parametrize(
    "text",
    [
        "workers,output\n" + ROWS,
        "y,z\n" + ROWS,
        "=1+1,2024\n" + ROWS,
        "2023,2024\n" + ROWS,
        "Total,合計\n" + ROWS,
        "x,y\n1,5\n2,n/a\n3,8\n4,9.5\n7,\nTotal,22.5\n",
        "x,y\n0.30000000000000004,1.1\n0.7000000000000001,2.3000000000000003\n1e-7,1e-300\n2,4\n",
        "day,sales\n2025-01-31,10\n2025-02-28,14\n2025-03-31,15\n2025-04-30,21\n",
        "month,sales\n2025-01,10\n2025-02,14\n2025-03,15\n2025-04,21\n",
        "month,sales\nNov,10\nDec,14\nJan,15\nFeb,21\n",
        "at,level\n2025-01-31 10:00:01,10\n2025-01-31 10:00:07,14\n2025-01-31 10:01:02,15\n",
        "lap,level\n0:10:01,10\n0:20:07,14\n25:31:02,15\n",
        "year,level\n1850-01-01,10\n1890-06-01,14\n1950-01-01,15\n",
        "x;y\n1,5;12%\n2,5;14%\n4,25;19%\n",
        "sales\n10\n14\n15\n21\n",
    ],
)
@pytest.mark.parametrize("language", ["en", "ja"])
def test_reading_it_back_gives_the_same_fit(text, language):
    first = compared(text, **({"x": ("y",), "y": "z"} if text.startswith("y,z") else {}))
    again = compared(workbook(first, language))
    assert again.fit.n == first.fit.n
    assert again.fit.coefficients == pytest.approx(first.fit.coefficients, rel=1e-14)
    if first.problem.x[0].kind in ("date", "datetime") and "1850" not in text:
        assert again.problem.x[0].kind == first.problem.x[0].kind


def test_one_column_against_its_order_reads_back_with_the_same_option():
    first = compared("sales\n10\n14\n15\n21\n", x=())
    assert compared(workbook(first), x=()).fit.coefficients == first.fit.coefficients


def test_several_x_and_weights_read_back_by_name():
    request = {"x": ("c", "a"), "y": "b", "weights": "w"}
    first = compared("a,b,c,w\n1,5,2,1\n2,7,1,2\n3,8,5,1\n4,12,3,0.5\n6,13,9,3\n", **request)
    assert compared(workbook(first), **request).fit.coefficients == first.fit.coefficients


def test_every_row_of_long_data_is_kept_to_the_last_bit():
    x, y = np.random.default_rng(1).normal(size=(2, 60_000))
    shares = []
    contents = workbook(sixfit.compare(x, y), progress=shares.append)
    problem = compared(contents).problem
    assert np.array_equal(problem.x[0].values, x)
    assert np.array_equal(problem.y.values, y)
    assert shares == sorted(shares)
    assert (shares[0], shares[-1]) == (0, 1)
    assert sum(xml.count("<f") for xml in parts(contents).values()) < 1000


def test_past_excels_rows_is_refused():
    x = np.arange(1_048_576.0)
    with pytest.raises(sixfit.InputError, match="1,048,575"):
        workbook(sixfit.compare(x, x % 7))


def test_a_formula_too_long_for_excel_is_refused():
    nested = "a*" + "MAX(" * 12 + "x" + ",1)" * 12
    with pytest.raises(sixfit.InputError, match="8,192"):
        workbook(sixfit.compare(X, Y, nested))


def test_a_slope_too_long_for_excel_leaves_no_live_blocks():
    model = "a*x+" + "*".join(["TANH(x)"] * 50)
    summary = opened(workbook(sixfit.compare(X, Y, model)))["Summary"]
    assert any("no live predictions" in str(cell.value) for cell in summary["A"])


def test_long_derivatives_leave_the_statistics_as_exported():
    nested = "a*" + "MAX(" * 7 + "x^b" + ",1)" * 7
    summary = opened(workbook(sixfit.compare(X, Y, nested, start={"a": 15, "b": 1})))["Summary"]
    assert any("no live predictions" in str(cell.value) for cell in summary["A"])


def test_rows_left_out_are_listed_with_reasons():
    comparison = compared("x,y\n1,5\n2,=oops\n3,8\n4,9.5\n5,30\n", exclude=frozenset({6}))
    rows = list(opened(workbook(comparison))["Left out"].iter_rows(min_row=2, values_only=True))
    assert [(row, text) for row, text, _ in rows] == [(3, "2,=oops"), (6, "5,30")]
    assert "=oops" in rows[0][2]
    assert rows[1][2] == "Left out by you"


@pytest.mark.parametrize(
    "name",
    ["=1+1", "{=1+1}", "=Data!A2", "<r><t>rich</t></r>", "http://example.com", 'a"&<b>\x01', "#N/A", "{0}"],
)
def test_a_header_stays_text(name):
    import pandas

    contents = workbook(sixfit.compare(pandas.Series(X, name=name), pandas.Series(Y, name=name + " ")))
    book = opened(contents)
    for cell in (book["Data"]["A1"], *(c for c in book["Summary"]["A"] if c.value == name)):
        assert (cell.data_type, cell.value.replace("_x0001_", "\x01"), cell.hyperlink) == ("s", name, None)
    for xml in parts(contents).values():
        formulas = [e.text for e in ElementTree.fromstring(xml).iter() if e.tag.endswith("}f")]
        assert not any(formula in ("1+1", "Data!A2") for formula in formulas)


@pytest.mark.parametrize("letter", ["\x01", "\x0b", "\uffff"])
def test_a_control_character_in_a_row_left_out_does_not_damage_the_file(letter):
    contents = workbook(compared(f"x,y{letter}z\n" + ROWS * 20 + f"15,a{letter}b\n"))
    assert "Row 102" in parts(contents)["xl/drawings/drawing1.xml"]
    for xml in parts(contents).values():
        ElementTree.fromstring(xml)


def test_a_very_long_header_does_not_crowd_out_the_chart():
    chart = parts(workbook(compared(f"{'w' * 300},y\n" + ROWS)))["xl/charts/chart1.xml"]
    assert re.findall(r"<c:f>(Data!\$.\$1)<", chart) == ["Data!$B$1"]


@pytest.mark.parametrize("value", [-1.23456789012345e-173, -9.87654321012345e13, -0.00123456789012345])
def test_a_bold_number_fits_its_column(value):
    sheet = opened(workbook(sixfit.compare([1, 2, 3], [value, 2 * value, 3 * value])))["Summary"]
    exact = next(row[1] for row in sheet.iter_rows() if row[0].value == "Exact")
    assert len(exact.number_format) + len("-0") <= sheet.column_dimensions["B"].width - 1.5


def test_solvers_objective_is_never_turned_into_text():
    comparison = sixfit.compare(np.arange(2010, 2022), np.arange(12) % 5, "poly5")
    assert not comparison.methods["solver"].agrees
    sheet = opened(workbook(comparison))["Solver"]
    assert sheet[sheet.defined_names["solver_opt"].value.rpartition("!")[2]].value.text.startswith("=SUM(")


def test_solver_model_is_stored_hidden_with_its_bounds():
    comparison = sixfit.compare(X, Y, "a*x^b", bounds={"a": (1, np.inf), "b": (-2, 2)}, solver_defaults=True)
    contents = workbook(comparison, "ja")
    sheet = opened(contents)["ソルバー"]
    names = {name.removeprefix("solver_"): item for name, item in sheet.defined_names.items()}
    assert all(item.hidden for item in names.values())
    model = {name: item.value.rpartition("!")[2] for name, item in names.items()}
    assert [model[name] for name in ("adj", "typ", "neg", "num")] == ["$B$4:$B$5", "2", "2", "3"]
    constraints = [(model[f"lhs{i}"], model[f"rel{i}"], sheet[model[f"rhs{i}"]].value) for i in (1, 2, 3)]
    assert constraints == [("$B$4", "3", 1), ("$B$5", "3", -2), ("$B$5", "1", 2)]
    assert sheet[model["opt"]].value.text == "=SUM((data_y-$B$4*data_x^$B$5)^2)"
    assert [sheet["B4"].value, sheet["B5"].value] == list(comparison.fit.coefficients)


@pytest.mark.parametrize(
    ("options", "marks"),
    [
        ({}, ['trendlineType val="linear"']),
        (
            {"model": "poly3", "intercept": False},
            ['trendlineType val="poly"', 'order val="3"', 'intercept val="0'],
        ),
        ({"model": "exp", "intercept_at": 40.0}, ['trendlineType val="exp"', 'intercept val="40']),
        ({"model": "log"}, ['trendlineType val="log"']),
        ({"model": "power"}, ['trendlineType val="power"']),
    ],
)
def test_the_chart_has_a_native_trendline_and_room_for_new_rows(options, marks):
    chart = next(
        xml for xml in parts(workbook(sixfit.compare(X, Y, **options))).values() if "<c:trendline>" in xml
    )
    for mark in (*marks, "<c:dispEq", "<c:dispRSqr", "Data!$A$2:$A$1006", "Data!$B$2:$B$1006"):
        assert mark in chart


def test_64_columns_stay_within_excel_2016():
    rng = np.random.default_rng(2)
    x = -rng.normal(1.234567e-5, 1e-13, (70, 64))
    files = parts(workbook(sixfit.compare(x, rng.uniform(1, 2, 70), weights="1/y^2")))
    xml = "".join(files.values())
    assert "type into the yellow cells" in xml
    assert max(map(len, re.findall(r"<f[^>]*>([^<]*)</f>", xml))) <= 8192
    assert "_xlfn" not in xml
    assert "xl/metadata.xml" not in files  # which dynamic arrays would need
    assert not re.search(r'<c (?![^>]*t="str")[^>]*><f[^<]*</f><v></v>', xml)


def test_no_formula_gives_sin_or_cos_an_angle_that_excel_refuses():
    x = 1.7e9 + np.arange(12.0)
    xml = "".join(parts(workbook(sixfit.compare(x, 3 * np.sin(x) + x % 3, "a*SIN(x)+b*COS(x)"))).values())
    formulas = "".join(re.findall(r"<f[^>]*>([^<]*)</f>", xml))
    assert set(re.findall(r"(?:SIN|COS)\((\w+)", formulas)) == {"MOD", "ROW"}


def test_only_methods_that_apply_have_a_sheet():
    comparison = compared("x,y\n" + ROWS, model="poly2", weights="1/x")
    assert opened(workbook(comparison)).sheetnames == [
        "Data",
        "Summary",
        "Standards",
        "LINEST",
        "Solver",
        "Matrix",
        "Working",
    ]


def test_nothing_is_written_to_disk(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "missing"))
    assert workbook(sixfit.compare(X, Y)).startswith(b"PK")
