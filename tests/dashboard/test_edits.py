"""Whatever else the user does, in whatever order, each sheet keeps the cells that were typed in it."""

import io
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from sixfit import InputError
from sixfit.analysis.choices import Analysis
from sixfit.analysis.examples import EXAMPLES
from sixfit.analysis.picking import typed_in
from sixfit.analysis.preparing import columns_of, prepared
from sixfit.analysis.roles import ROLES, with_role
from sixfit.base.display import address_of
from sixfit.base.messages import Translator
from sixfit.dashboard.workspace import Source
from sixfit.present.own_sheet import OwnSheet
from sixfit.problem.editing import edited
from sixfit.reading import read_table

READINGS = [
    {"decimal": ","},
    {"decimal": None},
    {"header_row": 0},
    {"header_row": 2},
    {"header_row": None},
    {"layout": "rows"},
    {"layout": None},
    {"separator": ";"},
    {"separator": None},
    {"cells": "A1:B3"},
    {"cells": "B2:D9"},
    {"cells": None},
    {"keep_totals": True},
    {"missing": ("5",)},
]
STEPS = st.lists(
    st.tuples(
        st.just("type"),
        st.tuples(st.integers(1, 8), st.integers(0, 3), st.sampled_from(["7,5", "0.125", "é"])),
    )
    | st.tuples(st.just("read"), st.sampled_from(READINGS))
    | st.tuples(st.just("sheet"), st.sampled_from(["One", "Two"]))
    | st.tuples(st.just("language"), st.sampled_from(["en", "ja"]))
    | st.tuples(st.sampled_from(["undo", "redo"]), st.none()),
    max_size=14,
)


@cache
def two_sheets():
    book, file = Workbook(), io.BytesIO()
    book.remove(book.active)
    for name in ("One", "Two"):
        sheet = book.create_sheet(name)
        for row in [("x", name), (1, 3), (2, 5), (3, 8), (4, 9)]:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def table_of(source):
    """None where the reading is refused, as the page then offers only to undo or change it."""
    try:
        table = edited(read_table(source.data, source.analysis.reading), source.analysis.edits)
    except InputError:
        return None
    source.follow(table)
    return table


@settings(max_examples=60, deadline=None)
@given(st.booleans(), STEPS)
def test_no_edit_is_lost(in_workbook, steps):
    if in_workbook:
        source = Source("t", two_sheets(), analysis=Analysis(sheet="One"))
    else:
        source = Source("t", EXAMPLES[0].table("en").encode())
    expected, past, undone, language = {}, [], [], "en"
    for step, value in steps:
        table, before, earlier = table_of(source), source.analysis, dict(expected)
        if step == "type" and table:
            source.take(typed_in(before, table, {value[:2]: value[2]}))
            expected[before.sheet, *value[:2]] = value[2]
        elif step == "read":
            source.change(**value)
        elif step == "sheet" and in_workbook:
            source.change(sheet=value)
        elif step == "language":
            language = value
            source.data = source.data if in_workbook else EXAMPLES[0].table(value).encode()
        elif step in ("undo", "redo"):
            getattr(source, step)()
            origin, other = (past, undone) if step == "undo" else (undone, past)
            if origin:
                other.append(earlier)
                expected = origin.pop()
            continue
        if source.analysis != before:
            past.append(earlier)
            undone.clear()

    for sheet in ("One", "Two") if in_workbook else (None,):
        source.change(sheet=sheet)
        typed = {(row, at): text for (name, row, at), text in expected.items() if name == sheet}
        assert dict(source.analysis.edits) == {address_of(*place): text for place, text in typed.items()}
        if table := table_of(source):
            cells = OwnSheet(table, source.analysis, None, None).window(0, 0, Translator(language))["cells"]
            assert {(row, at): cells[row - 1][at]["text"] for row, at in typed} == typed


def test_an_edit_survives_a_correction_in_the_paste_box_and_can_still_be_undone():
    source = Source("t", b"x,y\n1,3\n2,5\n3,70\n4,9\n")
    source.change(edits=(("B4", "7"),))
    source.change(edits=(("B4", "7"), ("B5", "8")))
    assert source.correct(b"Title\nx,y\n1,4\n2,5\n3,70\n4,9\n")
    assert source.analysis.edits == (("B5", "7"), ("B6", "8"))
    source.undo()
    assert source.analysis.edits == (("B5", "7"),)


def test_formulas_follow_a_header_that_is_translated():
    source = Source("t", b"time,y\n1,3\n2,5\n")
    source.change(where=("[time]>0",), calculated=(("z", "time*[y]"),))
    table_of(source)
    source.data = "時間,y\n1,3\n2,5\n".encode()
    table_of(source)
    assert (source.analysis.where, source.analysis.calculated) == (("[時間]>0",), (("z", "[時間]*[y]"),))


def test_a_table_of_two_lines_keeps_its_work_when_a_digit_changes():
    source = Source("t", b"x,1,2,3,4\ny,2,4,9,8\n")
    source.change(edits=(("B2", "2.5"),), exclude=frozenset({4}))
    table_of(source)
    assert source.correct(b"x,1,2,3,4\ny,2,5,9,8\n")
    assert (source.analysis.edits, source.analysis.exclude) == ((("B2", "2.5"),), {4})


def test_a_formula_typed_in_the_sheet_fills_its_column_and_a_value_does_not_replace_it():
    table = read_table(b"x,y\n1,3\n2,5\n")
    analysis = typed_in(Analysis(), table, {(2, 2): "=[y]-[x]"})
    table = prepared(table, analysis)
    assert table.columns[2].values.tolist() == [2, 3]
    assert typed_in(analysis, table, {(1, 2): "gap"}).calculated == (("gap", "[y]-[x]"),)
    with pytest.raises(InputError, match="is calculated"):
        typed_in(analysis, table, {(2, 2): "7"})


def test_a_column_has_one_role_and_only_useful_roles_are_offered():
    analysis = Analysis(x=("a",), y=("b",), weights="c")
    assert with_role(analysis, "a", "y") == Analysis(x=("b",), y=("a",), weights="c")
    assert with_role(analysis, "c", "sigma") == Analysis(x=("a",), y=("b",), sigma="c")
    assert with_role(analysis, "d", "sigma") == Analysis(x=("a",), y=("b",), sigma="d")
    assert with_role(analysis, "c", "x", joining=True) == Analysis(x=("a", "c"), y=("b",))
    for last_row, offered in ((b"3,7,1", False), (b",7,1", True)):
        table = read_table(b"a,b,c\n1,3,1\n2,5,1\n" + last_row)
        roles = OwnSheet(table, analysis, columns_of(table, analysis), None).roles
        assert ("dilution" in [role.field for role in roles]) == offered
    for role in ROLES:
        assert all(Translator("ja")(f"data.{word}_{role.field}") for word in ("role", "mark"))


def test_a_control_is_shown_as_not_fitted():
    table = read_table(b"Type,conc,signal\nStd,1,3\nStd,2,5\nStd,3,7.1\nStd,4,9\nQC,2.5,6\n")
    window = OwnSheet(table, Analysis(), columns_of(table, Analysis()), None).window(0, 0, Translator("en"))
    assert [row for row, state in window["records"].items() if state["reason"]] == [5]
