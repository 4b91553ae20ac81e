import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st
from reading.files import aside, codes, contents, table_of

from sixfit import InputError
from sixfit.reading.splitting import split

CLEAN = {"x": [1, 2, 4], "y": [2.5, 4.5, 9]}


@pytest.mark.parametrize(
    "text",
    [
        "x,y\n1,2.5\n2,4.5\n4,9",
        "x,y\r\n1,2.5\r2,4.5\n4,9\r\n\r\n",
        "\ufeffx;y\n1;2,5\n2;4,5\n4;9\n",
        "x\ty\t\n1\t2,5\t\n2\t4,5\t\n4\t9\t\n\t\t\n",
        'sep=;\n"x";"y"\n"1";"2.5"\n"2";"4.5"\n"4";"9"\n',
        'x, "y"\n1, "2,5"\n2, "4,5"\n4, 9\n',
        "x y\n1 2.5\n2 4.5\n4 9\n",
        "x y\n1 2,5\n2 4,5\n4 9\n",
        "  x     y\n  1   2.5  \n  2   4.5\n  4     9\n",
        "# x y\n1 2.5\n2 4.5\n4 9\n",
        "x\u3000y\n１\u3000２．５\n２\u3000４．５\n４\u3000９\n",
        "x，y\n1，2.5\n2，4.5\n4，9\n",
        "| x | y |\n|---|--:|\n| 1 | 2.5 |\n| 2 | 4.5 |\n| 4 | 9 |\n",
        "```csv\nx,y\n1,2.5\n2,4.5\n4,9\n```\n",
        "x,y\n1,2.5\n   \n2,4.5\n4,9\n\x1a",
        'n,x,y\n5" pipe,1,2.5\n"two\nlines, ""quoted""",2,4.5\n7" pipe,4,9\n',
        'n,x,y\n"forgotten,1,2.5\nb,2,4.5\n"c",4,9\n',
        'x,n,y\n1,a,2.5\n2,",4.5\n4,",9\n',
        "n,x,y\na;b,1,2.5\nc;d,2,4.5\ne;f,4,9\n",
        "n,x,y\nLot 1234567 a,1,2.5\nLot 1234568 b,2,4.5\nLot 1234569 c,4,9\n",
        "x,y\n1,2.5\n2,4.5,checked twice\n4,9\n",
        '"x" "y"\n"a b" 1 2.5\n"c" 2 4.5\n"d" 4 9\n',
        "Smith, J., Jones, K., 1989\nmass, in grams\nData: x y\n1 2.5\n2 4.5\n4 9\n",
        '"x,y"\n"1,2.5"\n"2,4.5"\n"4,9"\n',
    ],
)
def test_any_separator_and_line_end(text):
    table = table_of(text)
    assert (contents(table), aside(table), codes(table)) == (CLEAN, {}, [])


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("販売数①", "cp932"),
        ("durée", "cp1252"),
        ("気温", "utf-16"),
        ("y", "utf-16-le"),
        ("気温", "utf-8-sig"),
    ],
)
def test_encodings(name, encoding):
    table = table_of(f"x,{name}\r\n1,2\r\n3,5\r\n".encode(encoding))
    assert (contents(table), table.read_as.encoding) == ({"x": [1, 3], name: [2, 5]}, encoding)


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("y\n1,5\n2,25\n3\n", {"y": [1.5, 2.25, 3]}),
        ("Net sales\n1,234.5\n987\n2,345.5\n", {"Net sales": [1234.5, 987, 2345.5]}),
        ("y\n1 234\n987\n2 345\n", {"y": [1234, 987, 2345]}),
        ("Lot 123456 a,1,2.5\nLot 123457 b,2,4\nLot 123458 c,3,5\n", {"B": [1, 2, 3], "C": [2.5, 4, 5]}),
        ('"x","y"\n"1",5,2\n"2",7,3\n', {"A": [1, 2], "x": [5, 7], "y": [2, 3]}),
        ("x\ty\n1\t2\tgood\n3\t5\tpoor\n", {"x": [1, 3], "y": [2, 5]}),
        ("12 kg\n13 kg\n", {"A": [12, 13]}),
        ("y\n3\nNA\noops\n5\n", {"y": [3, None, None, 5]}),
        ("1,5\n2,7\n3,8\n", {"A": [1, 2, 3], "B": [5, 7, 8]}),
        ("1 100\n2 250\n3 310\n", {"A": [1, 2, 3], "B": [100, 250, 310]}),
        ("Time (s) Mass (g)\n1 2\n3 5\n", {"Time (s)": [1, 3], "Mass (g)": [2, 5]}),
        ("Net sales   Unit cost\n1   2\n3   5\n", {"Net sales": [1, 3], "Unit cost": [2, 5]}),
        ("day y\n2025-01-01 5\n2025-01-02 6\n", {"day": [45658, 45659], "y": [5, 6]}),
        ("2025-01-01 12:00,5\n2025-01-02 12:00,6\n", {"A": [45658.5, 45659.5], "B": [5, 6]}),
        ("Sample 1,5,2\nSample 2,7,3\nSample 3,8,9\n", {"B": [5, 7, 8], "C": [2, 3, 9]}),
    ],
)
def test_where_commas_and_spaces_may_belong_to_the_values(text, values):
    assert contents(table_of(text)) == values


@pytest.mark.parametrize(
    "text",
    ["x,y\n1,950\n2,1,050\n3,990\n", "n,x,y\na,1,950\nb, c,2,7\nd,3,990\n", "n x y\n7 1 950\n8 7\n9 3 990\n"],
)
def test_a_row_that_slipped_is_not_fitted(text):
    table = table_of(text)
    assert (contents(table)["y"], aside(table), codes(table)) == (
        [950, 990],
        {3: "ragged_row"},
        ["ragged_rows"],
    )


def test_long_rows_in_a_table_of_words():
    assert [column.kind for column in table_of("a b\nc d\ne f g\n", separator=" ").columns] == ["text"] * 3


def test_unquoted_commas_in_every_row_are_reported():
    assert codes(table_of("x,y\n1,1,050\n2,1,150\n3,1,300\n")) == ["more_cells_than_names"]


def test_rows_keep_their_numbers_and_text():
    table = table_of('sep=,\ntitle\n\nn,x,y\n"a\nb",1,2\n\nc,3,"5"\r\n')
    assert (table.read_as.header_row, table.rows.tolist(), table.row_text(1)) == (4, [5, 7], 'c,3,"5"')


@given(
    st.lists(st.lists(st.text('ab1 ,;"\né語').map(str.strip), min_size=1, max_size=4), min_size=1, max_size=6)
)
def test_splitting_undoes_the_csv_module(rows):
    rows = [["a" + cell if cell.startswith(",") else cell for cell in row] for row in rows]
    csv.writer(file := io.StringIO()).writerows(rows)
    grid = split(file.getvalue().encode(), ",")
    assert [grid.texts(row) for row in range(grid.height)] == rows


@pytest.mark.parametrize(
    ("data", "options", "code"),
    [
        (b"", {}, "empty"),
        (b" \n,,\n", {}, "empty"),
        (b"%PDF-1.7\n1 0 obj", {}, "not_a_table"),
        (b"<html><table><tr><td>1", {}, "not_a_table"),
        (b'[{"x": 1, "y": 2}]', {}, "not_a_table"),
        (bytes(range(256)), {}, "not_a_table"),
        (b"x,y\n1,2", {"encoding": "klingon"}, "unknown_encoding"),
        (b"x,y\n1,2", {"encoding": "base64"}, "unknown_encoding"),
        (b"x,y\n1,2", {"separator": '"'}, "bad_separator"),
        (b"x,y\n1,2", {"header_row": 9}, "no_such_row"),
        (b"x,y\n1,2", {"decimal": ";"}, "bad_option"),
        (b"a," * 20_000 + b"\n" + b"1," * 20_000, {}, "too_many_columns"),
        (b"x,y\n" + b"1,2\n" * 20_000 + b"," * 16_000, {}, "too_many_cells"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(data, options, code):
    with pytest.raises(InputError) as refusal:
        table_of(data, **options)
    assert refusal.value.message.code == code
    assert refusal.value.message.text("ja")


@pytest.mark.parametrize(
    ("encoding", "cell", "value"), [("cp932", "▲5", -5), ("utf-8", "１２", 12), ("cp1252", "–5", -5)]
)
def test_a_character_that_first_appears_late(encoding, cell, value):
    table = table_of(("x,y\n" + "1000,2000\n" * 40_000 + f"3,{cell}\n").encode(encoding))
    assert (table.read_as.encoding, table.column("y").values[-1]) == (encoding, value)


@pytest.mark.parametrize("names", ["x,y", "年月,売上", "月,数量"])
@pytest.mark.parametrize("line", ["{},{}円", "2025年{}月,{}", "{},▲{}", "{},{}㎡"])
@pytest.mark.parametrize("ending", ["", "\x1a"])
def test_cp932_that_repeats_a_few_characters(names, line, ending):
    text = "\n".join([names, *(line.format(month, 7 * month) for month in range(1, 13)), ending])
    assert contents(table_of(text.encode("cp932"))) == contents(table_of(text))


def test_a_guessed_encoding_is_stated_and_no_byte_is_replaced_silently():
    data = "濃度,吸光度\n1,2\n3,5\n".encode("cp932")
    assert [(note.code, note.values["encoding"]) for note in table_of(data).notes] == [
        ("encoding_guessed", "cp932")
    ]
    assert (codes(table_of(data, encoding="cp932")), codes(table_of(data, encoding="utf-8"))) == (
        [],
        ["bytes_replaced"],
    )


def test_points_in_brackets():
    assert contents(table_of("(1, 12)\n(2, 19)\n(4, 33)")) == {"A": [1, 2, 4], "B": [12, 19, 33]}


def test_points_between_thousands_in_a_file_with_semicolons():
    table = table_of("x;y\n1;980\n2;1.250\n3;12.400\n")
    assert (contents(table)["y"], codes(table.column("y"))) == ([980, 1250, 12400], ["two_way_number"])
    assert contents(table_of("x;y\n0.5;980\n2;1.250\n"))["y"] == [980, 1.25]
