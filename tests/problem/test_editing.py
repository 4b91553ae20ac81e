import io

import numpy as np
import openpyxl
import pytest
from reading.files import contents

from sixfit import InputError
from sixfit.problem.editing import digest_of, edited
from sixfit.reading import read_table


def after_typing(text, **typed):
    table = read_table(text if isinstance(text, bytes) else text.encode())
    return table, edited(table, list(typed.items()))


def test_an_edit_keeps_the_row_numbers_and_the_account():
    text = "Shipments\n\nweek,units\n1,10\n2,21\n\n3,29\n4,44\nTotal,104"
    _, table = after_typing(text, B5="20", A10="5", B10="50", A4="", B4="", B3="sold", A6="2.5", B6="25")
    assert table.rows.tolist() == [5, 6, 7, 8, 10]
    assert table.column("sold").values.tolist() == [20, 25, 29, 44, 50]
    assert (table.set_aside[-1].row, table.set_aside[-1].text) == (9, "Total,104")
    assert table.row_text(0) == "2,20"


@pytest.mark.parametrize(
    ("text", "typed", "values"),
    [
        ("x;y\n1,5;1,125\n2;2,375\n3;3,625\n", "2,5", [1.125, 2.5, 3.625]),
        ("x;y\r\n1,5;1,125\r\n2;2,375\r\n3;3,625\r\n", "5.010,25", [1.125, 5010.25, 3.625]),
        ("x;y\n1,5;1,125\n2;2,375\n3;3,625\n", "5.010", [1.125, 5010, 3.625]),
        ("x,y\n1,1.125\n2,2.375\n3,3.625\n", "2,5", [1.125, np.nan, 3.625]),
        ("x,y\n1,1 kg\n2,2 kg\n3,5 lb\n4,7 kg\n", "3", [1, 3, np.nan, 7]),
        ("x,y\n1,120万円\n2,200万円\n3,400万円\n", "310万円", [120, 310, 400]),
        ("x,y\n1,1\n2,2\n3,4\n6,9\n", "4", [1, 4, 4, 9]),  # the last row now happens to be a sum
        ("x,y\n25/03/2025,1\n01/04/2025,2\n03/04/2025,4\n", "3", [1, 3, 4]),
        ("x,y\n202511,1\n202512,2\n202601,4\n", "3", [1, 3, 4]),
        ("x  y\n1  1\n2\t2\n3   4\n", "3", [1, 3, 4]),
        ("x,y,z\n1,1,5\n2\n3,4,6\n4,9,6\n", "3", [1, 3, 4, 9]),
    ],
)
def test_an_edit_changes_no_other_cell(text, typed, values):
    before, after = after_typing(text, B3=typed)
    np.testing.assert_array_equal(after.column("y").values, values)
    np.testing.assert_array_equal(after.column("x").values, before.column("x").values)


def test_a_workbook_and_a_table_that_runs_across():
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in [(), (None, "x", "y"), (None, 1, 0.1 + 0.2), (None, 2, 5), (None, 4, 9)]:
        book.active.append(row)
    book.save(file)
    before, after = after_typing(file.getvalue(), C4="5.5", B6="5", C6="11")
    assert after.column("y").values.tolist() == [before.column("y").values[0], 5.5, 9, 11]
    _, across = after_typing("x,1,2,3,4,5\ny,2,4,7,8,11\n", D2="6")
    assert across.column("y").values.tolist() == [2, 4, 6, 8, 11]


@pytest.mark.parametrize("cell", ["B0", "nonsense"])
def test_what_is_no_address_is_refused(cell):
    with pytest.raises(InputError, match="cannot be edited"):
        after_typing("x,y\n1,2\n2,3\n", **{cell: "1"})


@pytest.mark.parametrize("cell", ["ZZ2", "A999999"])
def test_an_edit_far_from_the_table_changes_nothing_and_says_so(cell):
    _, table = after_typing("x,y\n1,2\n2,3\n", **{cell: "1"})
    assert contents(table) == {"x": [1, 2], "y": [2, 3]}
    assert [(note.code, note.level) for note in table.notes] == [("outside", "warning")]


def test_the_digest_follows_the_cells_and_not_how_they_are_saved():
    text = "x,y\n1,2\n2,3\n"
    same = [text.encode(), text.replace("\n", "\r\n").encode("utf-16"), text.strip().encode("utf-8-sig")]
    assert len({digest_of(read_table(data)) for data in same}) == 1
    assert digest_of(read_table(text.replace("3", "4").encode())) != digest_of(read_table(same[0]))
