"""Filters and calculated columns, against the rows and values worked out by hand."""

import io
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from sixfit import InputError
from sixfit.analysis.opening import open_table
from sixfit.analysis.preparing import prepared
from sixfit.analysis.results import run
from sixfit.analysis.saving import Saved
from sixfit.base.messages import Translator
from sixfit.export.workbook import workbook
from sixfit.present.charts import fit_chart
from sixfit.present.residual_plots import diagnostic_charts

LOTS = """lot,day,t [s],area (m²),flag
A,2025-01-30,1,5.1,
b,2025-01-31,2,4.4,1
A,2025-02-01,3,3.4,
"B",2025-02-02,4,4.9,0
C,2025-02-03,5,n.d.,
B,2025-02-04,6,7.5,
A,2025-03-05,7,9.5,1
""".encode()
XY = {"x": ("t [s]",), "y": "area (m²)"}


def results_of(data=LOTS, **choices):
    return run(*open_table(data, choices))


@pytest.mark.parametrize(
    ("condition", "rows"),
    [
        ('[lot]="B"', [3, 5, 7]),
        ("［lot］＝”ｂ”", [3, 5, 7]),
        ('=AND([@lot]<>"A",[t [s]]>2)', [5, 7]),
        ("[t '[s']]≧4", [5, 7, 8]),
        ("[area (m²)]>4,5", [2, 5, 7, 8]),
        ('[day]>="2025/2/2"', [5, 7, 8]),
        ("[day]<DATE(2025,2,1)", [2, 3]),
        ("MONTH([day])=2", [4, 5, 7]),
        ("flag<>1", [2, 4, 5, 7]),
        ('[flag]=""', [2, 4, 7]),
        ("[flag]", [3, 8]),
        ("[flag]<5", [3, 5, 8]),
        ('OR([flag]>0;[lot]="A")', [2, 3, 4, 8]),
        ('AND([area (m²)]<>"n.d.",[t [s]]>4)', [7, 8]),
        ("OR([t [s]]*0.1=0.3,MOD([t [s]],6)=0)", [4, 7]),
    ],
)
def test_a_filter_keeps_the_rows_that_meet_it(condition, rows):
    results = results_of(where=(condition,), **XY)
    assert results.problem.rows.tolist() == rows
    x, y = np.array(rows) - 1, np.array([5.1, 4.4, 3.4, 4.9, 0, 7.5, 9.5])[np.array(rows) - 2]
    np.testing.assert_allclose(results.fit.coefficients, np.polyfit(x, y, 1)[::-1])
    assert sorted(rows + [each["row"] for each in results.to_dict()["skipped"]]) == list(range(2, 9))


@pytest.mark.parametrize(
    ("choices", "code"),
    [
        ({"where": ("[speed]>1",)}, "no_such_column"),
        ({"where": ("[lot]=B2",)}, "bare_word"),
        ({"where": ("[t [s]]",)}, "not_a_condition"),
        ({"where": ("[lot]",)}, "not_a_condition"),
        ({"where": ("1<[flag]<3",)}, "two_comparisons"),
        ({"where": ("[lot]>2",)}, "text_as_number"),
        ({"where": ('[day]>"soon"',)}, "typed_not_a_date"),
        ({"where": ("[flag>2",)}, "unclosed_column"),
        ({"where": ("[flag]>2",)}, "too_few"),
        ({"where": ("",)}, "empty"),
        ({"calculated": (("Flag", "1"),)}, "name_taken"),
        ({"calculated": (("z", "[z]+1"),)}, "no_such_column"),
        ({"calculated": (("z", "[lot]*2"),)}, "text_as_number"),
    ],
)
def test_a_faulty_formula_is_refused_in_both_languages(choices, code):
    with pytest.raises(InputError) as caught:
        results_of(**choices, **XY)
    assert caught.value.message.code == code
    assert caught.value.message.text("ja") != str(caught.value)


def test_a_range_of_x_still_answers_its_unknowns_but_a_lot_only_its_own():
    data = b"lot,x,y\nA,1,2\nA,2,4.1\nA,3,6\nA,9,11\nA,,5\nB,,7\nB,1,3\nA,10,\n"
    answers = results_of(data, where=("[x]<=3", '[lot]="A"')).to_dict()
    assert [each["y"] for each in answers["inverse"]] == [5]
    assert [each["x"] for each in answers["predictions"]] == [[10]]


def test_calculated_columns_build_on_each_other_and_keep_gaps():
    calculated = (
        ("r", "[area (m²)]/([t [s]]-2)"),
        ("twice", "ROUND(2*r,1)"),
        ("side", 'IF([t [s]]<3,"early",[lot])'),
    )
    results = results_of(calculated=calculated, where=('[side]<>"early"',), x=("t [s]",), y="twice")
    assert results.problem.y.values.tolist() == [6.8, 4.9, 3.8, 3.8]
    assert "n.d." in {each["row"]: each["reason"] for each in results.to_dict()["skipped"]}[6]
    assert [notice.rows for notice in results.warnings if notice.code == "formula_fails"] == [[3]]


def test_the_formula_to_copy_writes_a_calculated_x_out():
    results = results_of(b"a,y\n1,3\n2,9\n3,19\n", calculated=(("z", "[a]^2"),), x=("z",), y="y")
    assert results.to_dict()["fit"]["excel_formula"] == "=2*(A2^2)+1"


def test_numbers_among_a_workbooks_labels_can_be_filtered():
    book, file = Workbook(), io.BytesIO()
    for row in [("lot", "x", "y"), (1, 1, 2), ("A", 2, 9), (1, 3, 6), ("B", 4, 1), ("C", 5, 0)]:
        book.active.append(row)
    book.save(file)
    assert results_of(file.getvalue(), where=("[lot]=1",)).fit.coefficients == (0, 2)


def test_they_travel_in_a_saved_analysis_and_a_workbook():
    calculated = (("z", "[area (m²)]-0.5"),)
    results = results_of(where=('[lot]<>"C"', "[flag]<>0"), calculated=calculated, x=("t [s]",), y="z")
    saved = Saved.from_json(results.saved().to_file())
    for opened in (open_table(LOTS, {}, saved), open_table(workbook(results), {})):
        assert run(*opened).fit.coefficients == pytest.approx(results.fit.coefficients, rel=1e-13)


def test_an_edit_outside_the_range_waits_and_a_typed_column_joins_the_table():
    data, edits = b"x,y\n1,3\n2,5\n3,7\n4,0\n", (("B5", "9"), ("C1", "w"), ("C2", "2"))
    table, analysis, _ = open_table(data, {"edits": edits, "cells": "A1:B4", "exclude": frozenset({5})})
    assert run(table, analysis).fit.coefficients == (1, 2)
    table, analysis, _ = open_table(data, {"edits": edits})
    np.testing.assert_equal(prepared(table, analysis).column("w").values, [2, np.nan, np.nan, np.nan])
    assert prepared(table, analysis).column("y").values[-1] == 9


LEAVES = st.sampled_from(
    ["[lot]", "[day]", "[flag]", "[area (m²)]", '"A"', '""', '"2"', "0", "-2", "1e308", "NA()"]
)
SHAPES = [
    "IF({},{},{})",
    "({}={})",
    "({}<{})",
    "({}/{})",
    "({}^{})",
    "-{}",
    "AND({},{})",
    "NOT({})",
    "YEAR({})",
]
SHAPES += ["DATE({},{},{})", "ROUND({},{})", "MOD({},{})", "ISNUMBER({})", "LN({})", "NORM.DIST({},{},{},1)"]
FORMULAS = st.recursive(
    LEAVES, lambda part: st.builds(str.format, st.sampled_from(SHAPES), part, part, part), max_leaves=9
)


@cache
def lots():
    return open_table(LOTS, XY)


@settings(max_examples=200, deadline=None)
@given(FORMULAS, st.sampled_from(["where", "x"]))
def test_any_formula_gives_a_result_or_a_clear_refusal(formula, use):
    table, analysis, _ = lots()
    changes = {"where": (formula,)} if use == "where" else {"calculated": (("z", formula),), "x": ("z",)}
    try:
        result = run(table, analysis.changed(**changes)).to_dict()
    except InputError as error:
        worded = {error.message.text(language) for language in ("en", "ja")}
        assert len(worded) == 2
    else:
        assert result["n"] + len(result["skipped"]) == 7


def test_a_thinned_chart_keeps_the_rows_that_are_named():
    results = results_of("\n".join(f"{x},{x + x % 7}" for x in range(1, 9001)).encode())

    def drawn(named):
        fit = fit_chart(results.fit, Translator("en"), named=named)
        charts = [fit, *diagnostic_charts(results.diagnosis, Translator("en"), named)]
        return [4503 in {point["row"] for point in chart["datasets"]["points"]} for chart in charts]

    assert (any(drawn([])), all(drawn([4503]))) == (False, True)


def test_a_range_that_drops_a_formulas_column_is_named_as_the_cause():
    with pytest.raises(InputError, match="“flag”, which is not in the range A1:D8"):
        results_of(cells="A1:D8", calculated=(("z", "[flag]*2"),), **XY)
