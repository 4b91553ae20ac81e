import io
import zipfile
from datetime import date, datetime, time, timedelta

import pytest
import xlsxwriter
from office import convert
from openpyxl.utils.datetime import CALENDAR_MAC_1904
from reading.files import aside, codes, contents, table_of, workbook

from sixfit import InputError

ROWS = [["x", "y"], [1, 2.5], [2, 4.5], [4, 9]]
CLEAN = {"x": [1, 2, 4], "y": [2.5, 4.5, 9]}


def refusal(data, *wanted, **options):
    with pytest.raises(InputError) as raised:
        table_of(data, *wanted, **options)
    return raised.value.message


def hide_row_3(book):
    book.worksheets[0].row_dimensions[3].hidden = True


def test_a_table_at_c5_keeps_its_addresses():
    table = table_of(workbook(S=[[]] * 4 + [[None, None, *row] for row in [*ROWS, ["Total", 16]]]))
    assert (contents(table), table.rows.tolist(), aside(table)) == (CLEAN, [6, 7, 8], {9: "total_row"})
    assert (table.read_as.header_row, table.column("1").position, table.row_text(0)) == (5, 2, "1\t2.5")


def test_the_first_sheet_with_a_table_or_with_the_wanted_columns():
    other = [["p", "q"], [1, 2], [3, 5], [4, 8]]
    data = workbook(Empty=[], Notes=[["Read me"], ["Year", 2025]], Data=ROWS, More=other)
    assert (table_of(data).read_as.sheet, table_of(data).sheets) == (
        "Data",
        ("Empty", "Notes", "Data", "More"),
    )
    assert table_of(data, "p", "q").read_as.sheet == table_of(data, sheet="more").read_as.sheet == "More"
    assert table_of(data, "x", "typo").read_as.sheet == "Data"
    assert refusal(data, sheet="Other").code == "no_such_sheet"


def test_stored_numbers_keep_every_digit_beside_text():
    rows = [["x", "y"], [1, 1.5e-12], [2, "1,5"], [3, 1.234], [4, "#DIV/0!"], [5, "#N/A"], [6, True]]
    y = table_of(workbook(S=rows)).column("y")
    assert y.values[:3].tolist() == [1.5e-12, 1.5, 1.234]
    assert (y.blank[3:].tolist(), y.text(3), y.text(5)) == ([False, True, False], "#DIV/0!", "TRUE")


@pytest.mark.parametrize("edit", [lambda book: None, lambda book: setattr(book, "epoch", CALENDAR_MAC_1904)])
def test_dates_and_times_in_both_systems(edit):
    rows = [
        ["d", "m", "t", "e"],
        [date(1998, 7, 5), datetime(1998, 7, 5, 6), time(6), timedelta(hours=6)],
        [date(1998, 7, 6), datetime(1998, 7, 6), time(18), timedelta(hours=36)],
    ]
    table = table_of(workbook(edit, S=rows))
    assert contents(table) == {
        "d": [35981, 35982],
        "m": [35981.25, 35982],
        "t": [0.25, 0.75],
        "e": [0.25, 1.5],
    }
    assert [column.kind for column in table.columns] == ["date", "datetime", "time", "time"]


def test_rows_laid_across_a_sheet():
    assert contents(table_of(workbook(S=list(zip(*ROWS, strict=True))))) == CLEAN


def test_hidden_rows_are_fitted_and_counted():
    table = table_of(workbook(hide_row_3, S=ROWS))
    assert (contents(table), table.hidden.tolist()) == (CLEAN, [False, True, False])
    assert table.notes[0].text().startswith("1 hidden or filtered row is included")


@pytest.mark.parametrize("suffix", ["xls", "ods"])
def test_formats_saved_by_libreoffice(tmp_path, suffix):
    rows = [["d", "x", "y"], *([date(2025, 1, x), x, f"=B{row}*2"] for row, x in enumerate((1, 2, 4), 2))]
    (tmp_path / "a.xlsx").write_bytes(workbook(hide_row_3, S=rows))
    table = table_of(convert([tmp_path / "a.xlsx"], suffix)[0].read_bytes())
    assert contents(table) == {"d": [45658, 45659, 45661], "x": [1, 2, 4], "y": [2, 4, 8]}
    assert table.hidden.tolist() == [False, True, False]


def test_formulas_without_stored_values():
    rows = [["x", "y", "z"], [1, 2.5, "=A2*2"], [2, 4.5, "=A3*2"], [4, 9, "=A4*2"]]
    assert "C2" in refusal(workbook(S=rows), "x", "z").text()
    assert refusal(workbook(S=[row[::2] for row in rows])).code == "unsaved_formulas"
    assert codes(table_of(workbook(S=rows), "x", "y")) == ["unsaved_formulas"]


def test_formulas_whose_stored_values_are_placeholder_zeros():
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        for index, row in enumerate([["x", "y"], [1, "=A2*2"], [2, "=A3*2"], [4, "=A4*2"]]):
            sheet.write_row(index, 0, row)
    assert refusal(file.getvalue()).code == "unsaved_formulas"


@pytest.mark.parametrize("stray", [" ", "x"])
@pytest.mark.parametrize("column", [26, 16_384])
def test_a_stray_cell_costs_no_rectangle(stray, column):
    rows = [["d", "y"], [date(2025, 1, 1), 2.5], [date(2025, 1, 2), "4.5"], [date(2025, 1, 4), 9]]
    table = table_of(workbook(lambda book: book["S"].cell(1_048_576, column, stray), S=[[], *rows]))
    assert (contents(table), table.rows.tolist()) == (
        {"d": [45658, 45659, 45661], "y": CLEAN["y"]},
        [3, 4, 5],
    )
    assert len(table.sheet.stored) < (10 if stray == " " else 1_100_000)


@pytest.mark.parametrize("mark", ["hidden", "formula", "stray", None])
def test_a_long_sheet_keeps_its_marks(mark, monkeypatch):
    monkeypatch.setattr("sixfit.reading.marks._LONG", 100)
    edits = {
        "hidden": hide_row_3,
        "formula": lambda book: book["S"].cell(3, 3, "=A3"),
        "stray": lambda book: book["S"].cell(90_000, 9000, " "),
        None: lambda book: None,
    }
    table = table_of(workbook(edits[mark], S=ROWS))
    told = {"hidden": ["hidden_rows"], "formula": ["unsaved_formulas"]}
    assert (contents(table), codes(table)) == (CLEAN, told.get(mark, []))


def test_a_workbook_that_unpacks_past_the_limit(monkeypatch):
    monkeypatch.setattr("sixfit.reading.package.MAX_UNPACKED_BYTES", 10**6)
    with zipfile.ZipFile(file := io.BytesIO(workbook(S=ROWS)), "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/padding.xml", b" " * 10**6)
    assert refusal(file.getvalue()).code == "unpacks_too_large"


def test_damaged_and_foreign_files():
    assert refusal(workbook(S=ROWS)[:2000]).code == "damaged_workbook"
    assert refusal(b"\xd0\xcf\x11\xe0" + bytes(600)).code == "damaged_workbook"
    assert refusal(workbook(S=[])).code == "empty"
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("word/document.xml", "<a/>")
    assert refusal(file.getvalue()).code == "not_a_table"


def test_values_are_told_from_text_that_looks_like_them():
    rows = [["day", "y"], [date(2025, 4, 1), 1], ["2025-04-02", "2"], [45750, 4], [date(2025, 4, 4), 5]]
    for column in table_of(workbook(data=rows)).columns:
        assert column.stored_as_values.tolist() == [True, False, True, True]
    assert table_of("x,y\n1,2\n3,5").columns[0].stored_as_values is None


def test_a_table_knows_its_workbooks_calendar():
    assert table_of(workbook(lambda book: setattr(book, "epoch", CALENDAR_MAC_1904), S=ROWS)).from_1904
    assert not table_of(workbook(S=ROWS)).from_1904


def test_dates_that_run_across_are_still_values():
    rows = [["day", *(date(2025, 4, day) for day in range(1, 6))], ["y", 1, 2, 4, 5, 7]]
    assert table_of(workbook(S=rows)).columns[0].stored_as_values.all()
