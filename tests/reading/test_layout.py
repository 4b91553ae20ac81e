import pytest
from reading.files import aside, codes, contents, table_of

from sixfit import InputError

DATA = "1,2.5\n2,4.5\n4,9\n"
CLEAN = {"x": [1, 2, 4], "y": [2.5, 4.5, 9]}


@pytest.mark.parametrize(
    ("text", "set_aside"),
    [
        ("Report, spring 2025\nUnits: kg\nx,y\n" + DATA, {}),
        ("2025\n\nx,y\n" + DATA, {}),
        ("Operator,Tanaka\nDate,2025-01-01\nTemperature,25\nx,y\n" + DATA, {}),
        ("".join(f"setting {name},1\n" for name in "abcdefghijklmnop") + "x,y\n" + DATA, {}),
        ("3,2\nx,y\n" + DATA, {}),
        ("Inputs,Outputs\nx,y\n" + DATA, {}),
        ("Measured,\nx,y\n" + DATA, {}),
        ("x,y\n\n" + DATA, {}),
        ("x,y\ns,m/s\n" + DATA, {2: "units_row"}),
        ("x,y\n(day),[1000 t]\n" + DATA, {2: "units_row"}),
        ("x,y\n,kg\n\n" + DATA, {2: "units_row"}),
        ("x,y\nGroup A\n1,2.5\n\nGroup B\n2,4.5\n4,9\n", {2: "no_numbers_row", 5: "no_numbers_row"}),
        ("x,y\n1,2.5\n\nx,y\n2,4.5\n4,9\n", {4: "repeated_header"}),
        ("x,y\n1,2.5\nsensor,failed\n2,4.5\n4,9\n", {3: "no_numbers_row"}),
        ("x,y\n1,2.5\n#3,7\n2,4.5\n4,9\n", {3: "comment_row"}),
        ("x,y\n" + DATA + "\nSource: survey, second edition\n", {6: "no_numbers_row"}),
        (",,,\n,,,\n,,x,y\n,,1,2.5\n,,2,4.5\n,,4,9\n", {}),
    ],
)
def test_the_table_is_found_among_its_surroundings(text, set_aside):
    table = table_of(text)
    assert (contents(table), aside(table)) == (CLEAN, set_aside)


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("x,y\n1,about 2\n2,4\n3,7\n", {"x": [1, 2, 3], "y": [None, 4, 7]}),
        ("x,y\n1,\n,4\n3,7\n", {"x": [1, None, 3], "y": [None, 4, 7]}),
        ("x,y\n1,2\n3,7\n\n9,\n,8\n", {"x": [1, 3, 9, None], "y": [2, 7, None, 8]}),
        ("Title\n\n1,2\n3,7\n", {"A": [1, 3], "B": [2, 7]}),
        ("1,nan\n2,4\n3,7\n", {"A": [1, 2, 3], "B": [None, 4, 7]}),
        ("a,1,2\nb,3,7\nc,4,8\n", {"B": [1, 3, 4], "C": [2, 7, 8]}),
        ("x,x,\n1,2,3\n4,5,7\n", {"x": [1, 4], "x (2)": [2, 5], "C": [3, 7]}),
        (
            ",A,,B,\nt,lo,hi,lo,hi\n1,2,3,4,5\n",
            {"t": [1], "A lo": [2], "A hi": [3], "B lo": [4], "B hi": [5]},
        ),
        ("t,Range,\n,lo,hi\n1,2,3\n4,5,7\n", {"t": [1, 4], "lo": [2, 5], "hi": [3, 7]}),
        ("c,450,600\n1,2,3\n4,5,7\n", {"c": [1, 4], "450": [2, 5], "600": [3, 7]}),
        ("Land,2015,2016\na,1,2\nb,3,5\nc,4,9\n", {"2015": [1, 3, 4], "2016": [2, 5, 9]}),
        ("t,10 mg,20 mg\n1,2,3\n4,5,7\n", {"t": [1, 4], "10 mg": [2, 5], "20 mg": [3, 7]}),
        (",0,1\n0,2.5,3\n1,5,7\n2,6,8\n", {"A": [0, 1, 2], "0": [2.5, 5, 6], "1": [3, 7, 8]}),
        ("a,2015\nb,2016\nc,2018\n", {"B": [2015, 2016, 2018]}),
        ("Set,Out\n1,2\n3,7\n", {"Set": [1, 3], "Out": [2, 7]}),
        ("NA,K\n1,2\n3,7\n", {"NA": [1, 3], "K": [2, 7]}),
        ("t,V\ns,mV\n1,2\n3,7\n", {"t": [1, 3], "V": [2, 7]}),
        ("x,y\n1,2\n", {"x": [1], "y": [2]}),
        ("x,y\n", {}),
        ("name,town\nAiko,Nara\n", {}),
    ],
)
def test_headers_and_first_rows(text, values):
    assert contents(table_of(text)) == values


def test_columns_answer_to_names_and_numbers():
    table = table_of(',,Size,,\n,1,"Mass\n(kg)",,ｽﾄﾛｰｸ \n,5,6,,7\n,8,9,,11\n', header_row=2)
    found = [table.column(word).position for word in ("1", "2", " mass (KG)", "4", "ストローク")]
    assert found == [1, 2, 2, 4, 4]
    with pytest.raises(InputError, match=r"no column “z”.*Mass \(kg\)"):
        table.column("z")


def test_one_of_two_stacked_tables_is_read_and_the_other_reported():
    text = "x,y\n" + DATA + "\nSecond run\np,q\n7,1\n8,3\n9,4\n"
    table = table_of(text)
    assert (contents(table), codes(table)) == (CLEAN, ["other_tables"])
    assert aside(table) == dict.fromkeys(range(6, 11), "other_table_row")
    for other in (
        table_of(text, "p", "q"),
        table_of(text, header_row=7),
        table_of(text, **table.notes[0].cures[0].changes),
    ):
        assert contents(other) == {"p": [7, 8, 9], "q": [1, 3, 4]}


def test_words_between_rows_of_data_are_reported():
    assert codes(table_of("x,y\n" + DATA + "id,reading\n7,1\n")) == ["words_inside"]


def test_the_user_may_say_that_there_is_no_header():
    assert contents(table_of("Land,2015,2016\na,1,2\nb,3,5\n", header_row=0))["B"] == [2015, 1, 3]


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("x,1,2,4\ny,2.5,4.5,9\n", CLEAN),
        ("Title\n\nx,1,2,4,Total\ny,2.5,4.5,9,16\n\nSource: survey\n", CLEAN),
        ("1,2,4\n2.5,4.5,9\n", {"A": [1, 2, 4], "B": [2.5, 4.5, 9]}),
        ("月,11月,12月,1月\n売上,5,6,8\n", {"月": [11, 12, 13], "売上": [5, 6, 8]}),
        (
            ",2021,2022,2023,2024\na,1,2,4,5\nb,5,6,8,7\n",
            {"A": [2021, 2022, 2023, 2024], "a": [1, 2, 4, 5], "b": [5, 6, 8, 7]},
        ),
    ],
)
def test_tables_that_run_across(text, values):
    table = table_of(text)
    assert (contents(table), table.read_as.layout, codes(table)) == (values, "rows", ["laid_out_in_rows"])


def test_the_wanted_names_or_the_user_settle_the_layout():
    text = "Sample,a,b,c\nx,1,2,4\ny,2.5,4.5,9\n"
    assert contents(table_of(text))["a"] == [1, 2.5]
    assert contents(table_of(text, "x", "y")) == contents(table_of(text, layout="rows")) == CLEAN
    assert contents(table_of("L,2021,2022,2023,2024\na,1,2,4,5\nb,5,6,8,7\n", "2021", "2022"))["2021"] == [
        1,
        5,
    ]
    assert table_of("x,1,2,4\ny,2.5,4.5,9\n", layout="columns").read_as.layout == "columns"


@pytest.mark.parametrize(
    "top",
    [
        *(
            f"Dose,Yield\n{units}"
            for units in ("furlongs,bushels", "cases,man-hours", "Stück,Tsd. EUR", "nmol/well,RFU")
        ),
        *(f"Dose,Yield\n{units}" for units in ("ケース,パレット", ",widgets", "%,1000 t")),
        *(f"{above}\nDose,Yield" for above in ("Operator,Tanaka", "Input,Output")),
    ],
)
def test_names_are_told_from_unfamiliar_units(top):
    assert contents(table_of(f"{top}\n{DATA}")) == {"Dose": CLEAN["x"], "Yield": CLEAN["y"]}


def test_a_setting_above_names_that_are_units():
    assert list(contents(table_of("Operator,Tanaka\nTime,mV\n" + DATA))) == ["Time", "mV"]


def test_the_names_that_the_user_gave_head_the_table():
    table = table_of("Weg,Ertrag\nMeilen,Scheffel\n" + DATA, "Weg", "Ertrag")
    assert (list(contents(table)), aside(table)) == (["Weg", "Ertrag"], {2: "units_row"})


def test_sub_headings_apart_from_the_header():
    table = table_of("x,y,y,y\n,,,\n,,quality,series\n1,2.5,8,1\n2,4.5,8,1\n4,9,8,1\n")
    assert (table.read_as.header_row, table.column("y").values.tolist()) == (1, CLEAN["y"])


def test_a_blank_cell_in_a_lone_column_keeps_its_place():
    assert contents(table_of("y\n12\n19\n\n41\n48\n\n")) == {"y": [12, 19, None, 41, 48]}
    assert contents(table_of("y\n\n12\n\n19\n\n41\n")) == {"y": [12, 19, 41]}


def test_a_second_series_under_the_same_header_is_reported():
    table = table_of(text := f"x,y\n{DATA}\nx,y\n{DATA}")
    assert (contents(table), codes(table)) == (CLEAN, ["other_tables"])
    other, whole = (table_of(text, **cure.changes).rows.tolist() for cure in table.notes[0].cures)
    assert (other, whole) == ([7, 8, 9], [2, 3, 4, 7, 8, 9])


def test_a_new_page_runs_on():
    assert contents(table_of(f"x,y\n{DATA}\nx,y\n5,11\n6,14\n"))["x"] == [1, 2, 4, 5, 6]


@pytest.mark.parametrize("title", ["Settings", "Week 2", "[Run 2]"])
def test_a_title_after_a_blank_row_ends_the_table(title):
    table = table_of(f"x,y\n{DATA}\n{title}\n7,1\n8,3\n")
    assert (contents(table), table.notes[0].cures[0].changes) == (CLEAN, {"cells": "A6:B8"})


def test_titles_and_blank_rows_are_in_the_account():
    table = table_of("Report\n\nx,y\n1,2\n\n2,5\n" + "\n" * 500 + "4,9\n")
    listed = {row.row: row.reason.code for row in table.passed_over}
    assert listed == {1: "title_row", 2: "blank_row", 5: "blank_row", 7: "blank_rows"}


def test_names_in_a_comment_go_by_their_place():
    rows = "".join(f"1958   {month}    1958.{month}08      315.7{month}\n" for month in (3, 4, 5))
    table = table_of("# Monthly means\n#\n#            decimal     average\n" + rows)
    assert [column.name for column in table.columns] == ["A", "B", "decimal", "average"]


def test_a_short_run_of_many_wells_is_not_outdone_by_its_plate():
    wells = "".join(f"{300 + 10 * row}" + f",0.{row + 1}" * 96 + "\n" for row in range(3))
    plate = "".join(row + ",1.5" * 12 + "\n" for row in "ABCDEFGH")
    header = "nm," + ",".join(f"A{well}" for well in range(96))
    assert contents(table_of(f"{header}\n{wells}\nResults\n{plate}"))["nm"] == [300, 310, 320]


def test_names_under_a_row_of_codes():
    text = "Code,FM08,FM09\nSeries,Yen per dollar,Effective rate\n1,2,3\n2,5,4\n4,9,8\n"
    assert table_of(text).read_as.header_row == 2


def test_unfamiliar_units_under_a_full_row_of_names():
    assert list(contents(table_of("Herd,Feed,Milk\nHead,Bale,Churn\n1,2,3\n2,5,4\n4,9,8\n"))) == [
        "Herd",
        "Feed",
        "Milk",
    ]
