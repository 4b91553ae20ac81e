import io
import json

import openpyxl
import pytest

from sixfit.analysis.request import Request
from sixfit.analysis.stored import open_table
from sixfit.cli import main
from sixfit.problem.model import Model
from sixfit.reading import ReadOptions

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
    assert "as_exported" in [warning["code"] for warning in again["warnings"]]
    assert fit(tmp_path / "book.xlsx", "--model", "linear")["model"] == "linear"


def format_1_workbook(header):
    from openpyxl.packaging.custom import StringProperty

    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in [header, (1, 2, 1), (2, 5, 2), (4, 9, 1), (8, 15, 2)]:
        book.active.append(row)
    pieces = [
        '{"format":1,"rows":3,"x":["a"],"y":"b","weights":"w","model":"p*x^q","intercept":true,"intercept_at":',
        'null,"weight_rule":null,"start":{"p":2},"bounds":{"q":["-inf","3.0"]},"fixed":{},"solver_defaults":true}',
    ]
    for number, piece in enumerate(pieces, 1):
        book.custom_doc_props.append(StringProperty(f"sixfit.{number}", piece))
    book.save(file)
    return file.getvalue()


def test_format_1_opens_after_another_program_has_saved_it():
    table, request = open_table(format_1_workbook(("a", "b", "w")), ReadOptions())
    model = Model("p*x^q", start={"p": 2}, bounds={"q": (float("-inf"), 3)}, solver_defaults=True)
    assert (len(table.rows), request) == (4, Request(("a",), "b", "w", model))


def test_settings_lapse_with_their_columns():
    table, request = open_table(format_1_workbook(("other", "b", "w")), ReadOptions())
    assert (table.columns[0].name, request) == ("other", None)
