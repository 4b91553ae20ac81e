"""What the user says about cells and rows outranks the reader."""

import pytest
from reading.files import aside, codes, contents, table_of, workbook

from sixfit import InputError

ROWS = [
    ["Report"],
    ["x", "y", None, "x", "y"],
    [1, 0, None, 1, 5.7],
    [2, 1, None, 3, 7.9],
    [3, 4],
    [4, 9, None, 7, 9],
]
TEXT = "\r\n".join(",".join("" if cell is None else str(cell) for cell in row) for row in ROWS)


@pytest.mark.parametrize("source", [TEXT, workbook(S=ROWS)], ids=["text", "workbook"])
@pytest.mark.parametrize("cells", ["D2:E6", "d:e", "$E$99:$D$1", "Ｄ２：Ｚ６"])
def test_a_range_keeps_the_files_numbers(source, cells):
    table = table_of(source, cells=cells)
    assert contents(table) == {"x": [1, 3, 7], "y": [5.7, 7.9, 9]}
    assert (table.rows.tolist(), table.column("y").position, table.read_as.header_row) == ([3, 4, 6], 4, 2)
    assert (table.sheet.height, table.sheet.text(0, 0)) == (6, "Report")


def test_a_range_without_its_header():
    assert contents(table_of(TEXT, cells="A4:B6")) == {"A": [2, 3, 4], "B": [1, 4, 9]}


@pytest.mark.parametrize(
    ("cells", "code"), [("A1:B", "bad_range"), ("", "bad_range"), ("X1:Y9", "empty_range")]
)
def test_ranges_that_cannot_be_read(cells, code):
    with pytest.raises(InputError) as refusal:
        table_of(TEXT, cells=cells)
    assert refusal.value.message.code == code


def test_an_included_row_is_data():
    table = table_of("x,y\n1,2.5\n2,4.5\n4,9\n7,16\n", include=frozenset({5, 99}))
    assert (contents(table)["x"], aside(table), codes(table)) == ([1, 2, 4, 7], {}, [])


@pytest.mark.parametrize("as_workbook", [False, True])
def test_values_that_stand_for_a_gap(as_workbook):
    rows = [["x", "y"], [1, 5.2], [2, 0.0], [3, "shut"], [4, 5.4], [5, 6]]
    source = workbook(S=rows) if as_workbook else "\n".join(f"{x},{y}" for x, y in rows)
    table = table_of(source, missing=("0", "shut"))
    y = table.column("y")
    assert (contents(table)["y"], y.blank.sum(), y.gap_reason(1).code) == (
        [5.2, None, None, 5.4, 6],
        2,
        "missing",
    )


def test_rows_outside_a_range_are_in_the_account():
    table = table_of(TEXT + "\n5,5" * 200, cells="A2:B5")
    assert {row.row: row.reason.code for row in table.passed_over} == {1: "outside_row", 6: "outside_rows"}


def test_a_range_of_uneven_rows_read_across():
    table = table_of('note\r\n,x,1,2,4\r\n,y,"2.5",4.5\r\n', cells="B:E", layout="rows")
    assert (contents(table), table.row_text(2)) == ({"x": [1, 2, 4], "y": [2.5, 4.5, None]}, "4\t")
