import io
import json

import openpyxl
import pytest

from sixfit import InputError
from sixfit.analysis.opening import open_table
from sixfit.analysis.results import run
from sixfit.cli import main
from sixfit.problem.model import Model

TABLE = "w,2024,z z,y\n1,1,2,5\n2,2,1,7.5\n1,3,5,8\n0.5,4,3,12\n3,6,9,13\n2,7,4,19\n"


@pytest.fixture
def fit(capsys):
    def fit(file, *options):
        assert main(["fit", str(file), "--json", *map(str, options)]) == 0
        return json.loads(capsys.readouterr().out)

    return fit


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (TABLE, ["--x", "z z", "--x", "2024", "--y", "y", "--weights", "w", "--no-intercept"]),
        (TABLE, ["--x", "2024", "--y", "y", "--model", "poly2", "--weights", "1/x", "--exclude", "3"]),
        (
            TABLE,
            [
                "--x",
                "2024",
                "--y",
                "y",
                "--model",
                "a * x^b + c" + " " * 300,
                "--fix",
                "c=2",
                "--bound",
                "b=:1",
            ],
        ),
        (TABLE, ["--y", "y", "--against-order", "--model", "exp", "--intercept-at", "4"]),
        ("x,y\n1,2\n2,3\n3,5\n6,10\n", ["--keep-totals"]),
        ("x,y\n202411,2\n202412,3\n202501,5\n202502,11\n", ["--no-months"]),
    ],
)
def test_a_workbook_opens_as_it_was_exported(fit, tmp_path, text, options):
    (table := tmp_path / "table.csv").write_text(text)
    first = fit(table, *options, "--xlsx", tmp_path / "book.xlsx")
    again = fit(tmp_path / "book.xlsx")
    assert (again["n"], again["model"]) == (first["n"], first["model"])
    assert again["fit"]["coefficients"] == first["fit"]["coefficients"]
    assert "as_exported" in [warning["code"] for warning in again["remarks"]]
    assert fit(tmp_path / "book.xlsx", "--model", "linear")["model"] == "linear"


def format_1_workbook(header, version=1):
    from openpyxl.packaging.custom import StringProperty

    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in [header, (1, 2, 1), (2, 5, 2), (4, 9, 1), (8, 15, 2)]:
        book.active.append(row)
    pieces = [
        f'{{"format":{version},',
        '"rows":3,"x":["a"],"y":"b","weights":"w","model":"p*x^q","intercept":true,"intercept_at":',
        'null,"weight_rule":null,"start":{"p":2},"bounds":{"q":["-inf","3.0"]},"fixed":{},"solver_defaults":true}',
    ]
    for number, piece in enumerate(pieces, 1):
        book.custom_doc_props.append(StringProperty(f"sixfit.{number}", piece))
    book.save(file)
    return file.getvalue()


def test_format_1_opens_after_another_program_has_saved_it():
    table, analysis, _ = open_table(format_1_workbook(("a", "b", "w")), {})
    model = Model("p*x^q", start={"p": 2}, bounds={"q": (float("-inf"), 3)}, solver_defaults=True)
    assert (len(table.rows), analysis.named_columns, analysis.checked_model()) == (4, ["a", "b", "w"], model)


def test_a_later_format_is_refused():
    with pytest.raises(InputError, match="A later sixfit"):
        open_table(format_1_workbook(("a", "b", "w"), 3), {})


GROWTH = "t,cells\n1,2.7\n2,7.1\n3,21\n4,52.5\n5,150.25\n"


@pytest.fixture
def exported(fit, tmp_path):
    (table := tmp_path / "table.csv").write_text(GROWTH)
    return fit(table, "--model", "exp", "--predict", "6", "--xlsx", tmp_path / "book.xlsx")


def test_an_option_overrules_one_setting_and_keeps_the_rest(fit, tmp_path, exported):
    book, table = tmp_path / "book.xlsx", tmp_path / "table.csv"
    for options in (["--weights", "1/y"], ["--y", "cells"], ["--sheet", "Data"], ["--exclude", "3"]):
        wanted = fit(table, "--model", "exp", "--predict", "6", *options)
        again = fit(book, *options)
        assert (again["fit"], again["predictions"]) == (wanted["fit"], wanted["predictions"])
    assert fit(book, "--afresh")["model"] == "linear"


def renamed(book):
    book["Data"]["B1"] = "count"


def covered(book):
    cover = book.create_sheet("Cover", 0)
    for row in [("version", "hours"), (1, 5), (2, 3), (3, 9)]:
        cover.append(row)


def retitled(book):
    covered(book)
    book["Data"].title = "Measured"


def headed(book):
    book["Data"].insert_rows(1, 2)
    book["Data"]["A1"] = "Culture 7"


def widened(book):
    book["Data"].insert_cols(1)
    for row, number in enumerate(["flask", 4, 9, 2, 7, 1], 1):
        book["Data"].cell(row, 1, number)


@pytest.mark.parametrize("change", [renamed, covered, retitled, headed, widened])
def test_the_analysis_follows_a_workbook_that_was_rearranged(fit, tmp_path, exported, change):
    book = openpyxl.load_workbook(file := tmp_path / "book.xlsx")
    change(book)
    book.save(file)
    again = fit(file)
    assert again["predictions"] == exported["predictions"]
    assert ("renamed" in [warning["code"] for warning in again["warnings"]]) == (change is renamed)


def test_columns_that_are_gone_are_named_and_the_model_stays(fit, tmp_path, exported):
    book = openpyxl.load_workbook(file := tmp_path / "book.xlsx")
    renamed(book)
    widened(book)
    book.save(file)
    again = fit(file, "--y", "count")
    assert again["predictions"] == exported["predictions"]
    assert "names cells, which the sheet no longer has" in again["warnings"][0]["message"]


def test_a_german_user_adds_a_question_to_those_that_a_workbook_carries(fit, tmp_path):
    (table := tmp_path / "table.csv").write_text(GROWTH)
    fit(table, "--predict", "1.125", "--xlsx", tmp_path / "book.xlsx")
    table, analysis, _ = open_table((tmp_path / "book.xlsx").read_bytes(), {})
    results = run(table, analysis.changed(predict=(*analysis.predict, "2,375"), locale="de-DE"))
    assert results.answers.predictions.x[0].tolist() == [1.125, 2.375]


def log_from(start, folder):
    readings = [20.13, 20.41, 20.52, 20.94, 21.08, 21.47]
    lines = [f"{start + 7 * step},{reading}" for step, reading in enumerate(readings)]
    (file := folder / f"{start}.csv").write_text("\n".join(["t,y", *lines]))
    return file


def test_a_saved_cure_follows_x_to_next_months_data(fit, tmp_path):
    saved = tmp_path / "saved.json"
    first = fit(log_from(1700000000, tmp_path), "--subtract", "t=1700000010", "--save", saved)
    later = fit(log_from(1702600000, tmp_path), "--analysis", saved)
    (warning,) = later["warnings"]
    assert (warning["code"], later["verdict"]["off"]) == ("centred_again", [])
    assert warning["cures"][0]["options"] == ["--subtract", "t=1700000010"]
    intercept, slope = first["fit"]["coefficients"]
    assert later["fit"]["coefficients"] == pytest.approx([intercept - 10 * slope, slope], rel=1e-13)


@pytest.mark.parametrize(
    ("amount", "start", "again"),
    [(1700000010, 1700000100, False), (1600000000, 1702600000, False), (1700000010, 1702600000, True)],
    ids=["it still cures", "it is an origin of the user's", "it is given again"],
)
def test_a_saved_amount_stays(fit, tmp_path, amount, start, again):
    saved, option = tmp_path / "saved.json", ["--subtract", f"t={amount}"]
    fit(log_from(1700000000, tmp_path), *option, "--save", saved)
    file = log_from(start, tmp_path)
    assert fit(file, "--analysis", saved, *(option if again else []))["fit"] == fit(file, *option)["fit"]
