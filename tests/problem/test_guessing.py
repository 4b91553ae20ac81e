"""The columns that are taken when none are named, and an x that is written once."""

from datetime import date

import numpy as np
import pytest
from reading.files import table_of, workbook

from sixfit import InputError
from sixfit.problem.choosing import choose
from sixfit.problem.conversions import converted, holds_its_values


@pytest.mark.parametrize(
    ("text", "x", "y"),
    [
        ("Dilution,Conc,OD\n1,1,0.1\n1,2,0.21\n1,4,0.39\n10,,0.3\n", "Conc", "OD"),
        ("Lot,Conc,OD\n7,1,0.1\n7,2,0.21\n7,4,0.39\n", "Conc", "OD"),
        ("Sample ID,Conc,Factor,OD\n101,1,,0.1\n102,2,,0.21\n103,4,,0.39\n104,,5,0.3\n", "Conc", "OD"),
        ("Sales,Year\n21,2019\n39,2020\n62,2021\n", "Year", "Sales"),
        ("Umsatz,Jahr\n21,2019\n39,2020\n62,2021\n", "Jahr", "Umsatz"),
        ("Vendite,Esercizio\n21,2019\n39,2020\n62,2021\n", "Esercizio", "Vendite"),
        (",Conc,OD\n0,1,0.1\n1,2,0.21\n2,4,0.39\n", "Conc", "OD"),
        ("Patient,Age,BP\n10234,34,118\n10871,61,140\n12950,45,125\n", "Age", "BP"),
        ("on,t,E\n0,1,5\n0,2,7\n1,3,8\n1,4,11\n1,5,12\n", "t", "E"),
        (
            "".join(
                f"{1958 + n // 12} {n % 12 + 1} {1958.04 + n / 12:.2f} {315 + n % 5 / 4}\n" for n in range(30)
            ),
            "A",
            "D",
        ),
        ("Mouse,Dose,Response\n1,5,12\n2,10,21\n3,20,44\n", "Dose", "Response"),
        ("Conc,Sample,Blank\n1,0.31,0.01\n2,0.58,0.02\n3,0.9,0.01\n", "Conc", "Sample"),
        ("Year,Month,Level\n2019,11,3.5\n2019,12,3.9\n2020,1,4.4\n", "Year", "Level"),
        ("Length,Period\n0.2,0.9\n0.4,1.27\n0.6,1.55\n", "Length", "Period"),
        (
            "Points,40,,0,1\nStep,0.1,,1,3\nGain,2,,2,4\n"
            + "".join(f",,,{t},{t % 7}\n" for t in range(3, 40)),
            "D",
            "E",
        ),
    ],
)
def test_the_first_guess_can_be_fitted(text, x, y):
    data = choose(table_of(text))
    assert (data.x[0].name, data.y.name) == (x, y)


@pytest.mark.parametrize("header", ["y,x,z", "X,z,Y"])
def test_columns_named_x_and_y_need_no_word(header):
    assert choose(table_of(f"{header}\n1,2,7\n2,5,3\n4,9,4\n")).notes == ()


def test_a_sheet_of_contents_is_not_the_table():
    index = [["Series", "Start", "Values"], ["a", 1948, 284], ["b", 1980, 156], ["c", 1972, 190]]
    assert table_of(workbook(Index=index, Data=[["x", "y"], [1, 2], [2, 5], [4, 9]])).read_as.sheet == "Data"
    assert table_of(workbook(Index=index, Other=[["a note"]])).read_as.sheet == "Index"


def test_a_list_of_revisions_is_not_the_table():
    cover = [["Rev", "Date", "Change"], *([1 + n / 10, date(2025, n, 3), "typo"] for n in (1, 2, 4, 7))]
    assert (
        table_of(workbook(Cover=cover, Sales=[["x", "y"], [1, 2], [2, 5], [4, 9]])).read_as.sheet == "Sales"
    )


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("site,x,y\nNara,1,2\nUji,2,5\nOtsu,4,9\n", "text_column"),
        ("site,2021,2022,2023\nNara,1,2,3\nUji,2,5,7\nOtsu,4,9,8\nKobe,1,1,5\n", "years_across"),
    ],
)
def test_a_refusal_names_the_real_cure(text, code):
    with pytest.raises(InputError) as refusal:
        choose(table_of(text), ["site"], "2")
    assert refusal.value.message.code == code


def test_an_x_written_once_stops_at_the_unknowns():
    text = "x,y\n1,0.10\n,0.11\n2,0.21\n,0.20\n4,0.39\n,0.41\n,0.30\n,0.15\n"
    np.testing.assert_array_equal(choose(table_of(text)).x[0].values, [1, 1, 2, 2, 4, 4, np.nan, np.nan])
    assert np.isnan(choose(table_of(text, fill_down=False)).x[0].values).sum() == 5


@pytest.mark.parametrize("place", range(3))
def test_an_x_may_be_written_in_any_row_of_its_replicates(place):
    rows = [f"{x if k == place else ''},{x / 10 + k / 100:.2f}\n" for x in (1, 2, 4) for k in range(3)]
    data = choose(table_of("x,y\n" + "".join(rows)))
    assert data.x[0].values.tolist() == [1, 1, 1, 2, 2, 2, 4, 4, 4]
    assert data.notes[0].values["count"] == 6


def test_unknowns_between_the_standards_stay_unknown():
    text = "x,y\n1,0.10\n,0.35\n2,0.21\n,0.02\n4,0.39\n,0.12\n"
    assert np.isnan(choose(table_of(text)).x[0].values).sum() == 3


def test_a_ditto_mark_is_the_value_above():
    assert choose(table_of("x,y\n1,0.1\n2,0.2\n〃,0.21\n4,0.4\n")).x[0].values.tolist() == [1, 2, 2, 4]


def test_merged_cells_share_their_x():
    rows = [["x", "y"], [1, 0.1], [None, 0.11], [2, 0.2], [4, 0.41], [None, 0.3]]
    data = choose(table_of(workbook(lambda book: book["S"].merge_cells("A2:A3"), S=rows)))
    np.testing.assert_array_equal(data.x[0].values, [1, 1, 2, 4, np.nan])


@pytest.mark.parametrize(
    "cells",
    [["11:00", "12:00", "1:00", "2:00"], ["20:00", "45:10", "1:30:00", "2:10:00"], ["1", "", "2", ""]],
)
def test_no_formula_is_offered_for_a_cell_that_does_not_tell_its_value(cells):
    table = table_of("x,y\n" + "".join(f"{x},{y}\n" for x, y in zip(cells, [1, 1.1, 5, 5.2], strict=True)))
    x = choose(table).x[0].column
    assert (converted(table, x, "A2"), holds_its_values(table, x, np.ones(4, bool))) == (None, False)


@pytest.mark.parametrize(("years", "holds"), [((98, 99, 1), True), ((25, 28, 31), False)])
def test_short_years_that_excel_would_put_in_another_century(years, holds):
    table = table_of("d,y\n" + "".join(f"3/13/{year:02},{year % 7}.5\n" for year in years))
    assert holds_its_values(table, table.columns[0], np.ones(3, bool)) == holds
