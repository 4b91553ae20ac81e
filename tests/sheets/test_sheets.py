"""The sheets as the page shows them: on the user's own ranges, and right when typed into a spreadsheet."""

import io
import re
from datetime import date

import numpy as np
import openpyxl
import pytest
from office import recalculate
from openpyxl.utils.datetime import CALENDAR_MAC_1904
from openpyxl.worksheet.formula import ArrayFormula

import sixfit
from sixfit.analysis.choices import Analysis
from sixfit.analysis.results import run
from sixfit.base.messages import LANGUAGES, Translator
from sixfit.formula import Name
from sixfit.present.worksheet import sheet_html
from sixfit.reading import read_table
from sixfit.sheets import describe
from sixfit.sheets.cells import Error
from sixfit.sheets.source import cleaned_copy, source_on_sheet

TABLE = """Report,,,,,
,,,,,
site,w,x,other,y,z
a,1,1,0,3.2,4
b,2,2.5,0,5.1,1
c,1.5,4,1,8.3,7
d,1,5,0,9.4,2
e,3,7,1,16.2,3
f,0.5,9,1,25.5,8
"""
REQUESTS = {
    "line": {},
    "origin": {"intercept": False},
    "set intercept": {"intercept_at": "1.5"},
    "cubic": {"model": "poly3"},
    "moved line": {"subtract": (("x", "5"),)},
    "moved cubic": {"model": "poly3", "subtract": (("x", "-2"),)},
    "exp": {"model": "exp"},
    "log": {"model": "log"},
    "power": {"model": "power"},
    "weight column": {"weights": "w"},
    "weighted power": {"model": "power", "weights": "1/x^2"},
    "x apart": {"x": ("z", "x")},
    "x together": {"x": ("x", "other")},
    "linear formula": {"model": "a*SQRT(x)+b+x"},
    "nonlinear": {"model": "b1*x^b2+c", "bounds": (("c", "0:9"),), "weights": "w"},
}


def compared(contents, **request):
    contents = contents.encode() if isinstance(contents, str) else contents
    return run(read_table(contents), Analysis(**request))


def sheets_of(comparison):
    source = source_on_sheet(comparison.problem)
    applied = (name for name, result in comparison.methods.items() if result.status != "not_applicable")
    return {name: describe(comparison, name, source) for name in applied}


def typed_into(target, sheet):
    """The user's own table, with the sheet's formulas typed beside it. Gives the values claimed."""
    for line in TABLE.splitlines():
        target.append([float(c) if re.fullmatch(r"[\d.]+", c) else c or None for c in line.split(",")])
    claimed = {}
    for name in sheet.helpers:
        for index, value in enumerate(sheet.values(Name(name))):
            cells = sheet.cells_in_row(index)
            target[cells[name]], claimed[cells[name]] = f"={sheet.row_formula(name, cells)}", value
    for (row, column), cell in sheet.cells.items():
        there = target.cell(row + 1, column + 1)
        assert there.value is None
        if cell.formula:
            claimed[there.coordinate] = cell.value.value if isinstance(cell.value, Error) else cell.value
        if cell.array is None:
            there.value = (
                f"={cell.formula}" if cell.formula else cell.value if isinstance(cell.value, float) else None
            )
        elif (row, column) == (cell.array.row, cell.array.column):
            there.value = ArrayFormula(str(cell.array), f"={cell.formula}")
    return claimed


def test_typed_beside_the_users_table_every_formula_gives_the_value_shown(tmp_path):
    book, claims = openpyxl.Workbook(), {}
    for name, request in REQUESTS.items():
        for method, sheet in sheets_of(compared(TABLE, **{"x": ("x",), "y": "y"} | request)).items():
            assert sheet.source.own
            claims[f"{name} {method}"] = typed_into(book.create_sheet(f"{name} {method}"), sheet)
    (result,) = recalculate(tmp_path, [book])
    for title, claimed in claims.items():
        for address, value in claimed.items():
            expected = value if isinstance(value, str) else pytest.approx(value, rel=1e-8, abs=1e-9)
            assert result[title][address].value == expected, (title, address)


@pytest.mark.parametrize("name", REQUESTS)
def test_each_answer_is_the_methods_own_and_is_worded_in_both_languages(name):
    comparison = compared(TABLE, **{"x": ("x",), "y": "y"} | REQUESTS[name])
    for method, sheet in sheets_of(comparison).items():
        expected = dict(zip(comparison.fit.terms, comparison.methods[method].coefficients, strict=True))
        for term, area in sheet.answers.items():
            assert sheet.cells[area.row, area.column].value == pytest.approx(expected[term], rel=1e-14)
        for t in map(Translator, LANGUAGES):
            assert all(t(message) for message in (*sheet.remarks, *(step.message for step in sheet.steps)))
            assert sheet_html(sheet, t).count(' selected"') == 1
    assert "Non-Negative" in " ".join(step.message.text() for step in sheets_of(comparison)["solver"].steps)


def test_the_worked_example():
    sheet = sheets_of(compared("workers,output\n4,60\n5,85\n9,127\n"))["formula"]
    assert [step.formula for step in sheet.steps] == [
        "=A2^2",
        "=A2*B2",
        "=AVERAGE(A2:A4)",
        "=AVERAGE(B2:B4)",
        "=AVERAGE(C2:C4)",
        "=AVERAGE(D2:D4)",
        "=(G9-G6*G7)/(G8-G6^2)",
        "=G7-G2*G6",
    ]
    assert sheet.cells[1, 6].value == pytest.approx(88 / 7)


@pytest.mark.parametrize(
    ("text", "own"),
    [
        ('x,y\n1,"1,200"\n2,$15\n3,-4e2\n', True),
        ("x,y\n2025-01-05,1\n2025-02-05,3\n2025-03-09,4\n", True),
        ("x,y\n1,2\n2,3\n3,5\n4,\n", True),
        ("x,y\n1,2\n2,\n3,5\n4,6\n", False),
        ("x,y\n1,2 kg\n2,3 kg\n3,5 kg\n", False),
        ("x,y\n1,2\n2,▲3\n3,5\n", False),
        ("x,y\nNov,2\nDec,3\nJan,5\n", False),
        ("x,y\n202511,2\n202512,3\n202601,5\n202602,6\n", False),
        ("x,y\n11/24,2\n12/24,3\n01/25,5\n", False),
        ("x,y\n23:30,2\n23:50,3\n0:10,5\n", False),
        ("x,1,2,3,4,5\ny,2,3,5,8,9\n", False),
        ("y\n2\n3\n5\n", False),
    ],
)
def test_own_ranges_only_where_excel_would_read_the_same_numbers(text, own):
    assert source_on_sheet(compared(text).problem).own == own


@pytest.mark.parametrize(("last", "own"), [(7, True), ("7", False)])
def test_ranges_in_a_workbook(last, own):
    book, file = openpyxl.Workbook(), io.BytesIO()
    rows = [("day", "y"), (date(2025, 1, 5), 1), (date(2025, 2, 1), 4), (date(2025, 3, 9), last)]
    for number, (x, y) in enumerate(rows, 5):
        book.active[f"C{number}"], book.active[f"D{number}"] = x, y
    book.save(file)
    source = source_on_sheet(compared(file.getvalue()).problem)
    assert source.ranges == ({"x": "C6:C8", "y": "D6:D8"} if own else {"x": "A2:A4", "y": "B2:B4"})


def test_cells_that_differ_from_what_was_fitted_are_not_used():
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.epoch = CALENDAR_MAC_1904
    for row in [("day", "y"), (date(2025, 1, 5), 1), (date(2025, 2, 1), 4), (date(2025, 3, 9), 7)]:
        book.active.append(row)
    book.save(file)
    assert not source_on_sheet(compared(file.getvalue()).problem).own
    assert not source_on_sheet(compared("x,y\n1,2\n2,3\n3,5\n", edits=(("B3", "4"),)).problem).own


def test_the_cleaned_copy_is_whole():
    text = "x,y\n" + "".join(f"{x} kg,{x * x}\n" for x in range(29))
    assert cleaned_copy(compared(text).problem).delimited("en") == text.replace(" kg,", ",").replace(
        ",", "\t"
    )


def test_a_method_that_fails_shows_excels_error():
    comparison = sixfit.compare(2.0**40 + np.array([-1.0, 0, 1]), [1, 2, 4])
    assert comparison.methods["formula"].status == "failed"
    assert "#DIV/0!" in sheet_html(sheets_of(comparison)["formula"], Translator("en"))


def test_long_data_are_elided_and_names_stay_text():
    text = "<img src=x>,y\n" + "".join(f"{i},{i % 7}\n" for i in range(5000))
    html = sheet_html(sheets_of(compared(text))["linest"], Translator("en"))
    assert html.count("<tr") < 20
    assert "<th>5001</th>" in html
    assert "{=LINEST(B2:B5001,A2:A5001,TRUE,TRUE)}" in html
    assert "<img" not in html
