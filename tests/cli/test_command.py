import json
import os
import subprocess
import sys
from pathlib import Path

import openpyxl
import pytest
from driver import SIXFIT

from sixfit.cli import main

WORKED = "workers,output\n4,60\n5,85\n9,127\n"
LABORATORY = (
    "kind,sample,conc,signal,w\nstd,S1,1,10.2,4\nstd,S2,2,19.7,3\nstd,S3,4,40.5,2\nstd,S4,8,79.8,1\n"
    "unknown,A,,30,\nunknown,B,,95,2\nunknown,A,,32,\nplan,P,6,,\n"
)


@pytest.fixture
def run(tmp_path, capsys):
    def run(text, *options, code=0):
        (file := tmp_path / "table.csv").write_text(text, encoding="utf-8")
        assert main(["fit", str(file), "--lang", "en", *options]) == code
        out, error = capsys.readouterr()
        return error if code else json.loads(out) if "--json" in options else out

    return run


def codes(result):
    return [warning["code"] for warning in result["warnings"]]


def test_standard_input_through_the_installed_command():
    done = subprocess.run(
        [SIXFIT, "fit", "-", "--json"], input=WORKED, capture_output=True, text=True, check=True
    )
    result = json.loads(done.stdout)
    assert (result["n"], result["x"], result["y"], result["warnings"]) == (3, ["workers"], "output", [])
    assert result["fit"]["coefficients"] == [320 / 21, 88 / 7]
    assert list(result["methods"]) == [
        "formula",
        "slope_intercept",
        "linest",
        "trendline",
        "solver",
        "matrix",
    ]
    assert result["methods"]["trendline"]["label"] == "y = 12.571x + 15.238"


def test_the_command_loads_no_heavy_library_that_it_does_not_need(tmp_path):
    (file := tmp_path / "table.csv").write_text(WORKED)
    script = "import sys, sixfit.cli; sixfit.cli.main(['fit', sys.argv[1]]); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", script, file], capture_output=True, check=True
    ).stdout.split()
    assert b"sixfit.methods.comparison" in loaded
    assert not {b"pandas", b"streamlit", b"altair", b"scipy.optimize", b"scipy.stats"} & set(loaded)


@pytest.mark.parametrize(("language", "words"), [("en", "All six methods agree"), ("ja", "厳密解")])
def test_readable_output_with_every_extra(run, language, words):
    extras = ["--statistics", "--types", "--recovery", "--diagnose", "--lead-time", "2", "--predict", "7"]
    text = run(WORKED, *extras, "--inverse", "100", "--explain", "8.381", "--lang", language)
    for expected in ("y = 12.571x + 15.238", words, "103.2381", "6.742424", "27.62426", "COVAR"):
        assert expected in text
    assert {"statistics", "types", "recovery", "diagnosis", "safety_stock"} <= run(
        WORKED, *extras, "--json"
    ).keys()


def test_blank_cells_are_questions_and_repeated_names_are_replicates(run):
    result = run(
        LABORATORY, "--x", "conc", "--y", "signal", "--predict", "-1e-3", "--inverse", "31", "--json"
    )
    intercept, slope = result["fit"]["coefficients"]
    assert [(p["x"], p["rows"]) for p in result["predictions"]] == [([-0.001], []), ([6], [9])]
    typed, a, b = result["inverse"]
    assert (a["name"], a["rows"], a["readings"], b["name"]) == ("A", [6, 8], 2, "B")
    assert a["x"] == pytest.approx((31 - intercept) / slope)
    assert typed["interval"][0] < a["interval"][0] < a["x"]
    assert codes(result) == ["extrapolation", "above_range"]
    assert [row["row"] for row in result["skipped"]] == [6, 7, 8, 9]


def test_a_class_of_sample_is_not_a_name(run):
    table = "kind,conc,signal\nstd,1,10\nstd,2,21\nstd,3,29\nunknown,,15\nunknown,,25\n"
    assert [entry["y"] for entry in run(table, "--json")["inverse"]] == [15, 25]


def test_a_weight_column_asks_for_the_new_points_weight(run):
    options = ["--x", "conc", "--y", "signal", "--weights", "w", "--json"]
    result = run(LABORATORY, *options)
    assert "new_weight_needed" in codes(result)
    assert (result["predictions"][0]["pi"], result["inverse"][0]["interval"]) == (None, None)
    assert result["inverse"][1]["interval"] is not None
    assert "new_weight_needed" not in codes(run(LABORATORY, *options, "--new-weight", "2"))


@pytest.mark.parametrize(
    ("table", "x", "y"),
    [
        ("No.,dose,response\n1,2,5\n2,4,9\n3,7,13\n", ["dose"], "response"),
        ("cost,day,units\n5,2025-01-01,2\n9,2025-01-02,4\n13,2025-01-05,7\n", ["day"], "units"),
        ("units,day\n2,2025-01-01\n4,2025-01-02\n7,2025-01-05\n", ["day"], "units"),
        ("z,x,w\n5,1,2\n9,0,4\n13,3,7\n", ["x"], "w"),
        ("shop,sales\na,5\nb,9\nc,11\n", ["1, 2, 3…"], "sales"),
    ],
)
def test_columns_are_guessed_and_the_guess_is_stated(run, table, x, y):
    result = run(table, "--json")
    assert (result["x"], result["y"]) == (x, y)
    assert codes(result)[0] in ("columns_guessed", "against_order")


def test_rows_can_be_left_out(run):
    result = run(WORKED + "6,500\n", "--exclude", "5", "--json")
    assert result["fit"]["coefficients"] == [320 / 21, 88 / 7]
    assert [(row["row"], row["reason"]) for row in result["skipped"]] == [(5, "Left out by you")]


def test_the_fit_on_y_itself_stands_beside_the_fit_on_logarithms(run):
    table = "x,y\n1,100\n2,52\n3,24\n4,13\n5,1\n"
    direct = run(table, "--model", "exp", "--json")["direct_fit"]
    assert direct["coefficients"] == run(table, "--model", "a*EXP(b*x)", "--json")["fit"]["coefficients"]


@pytest.mark.parametrize(
    ("table", "options", "words"),
    [
        ("x,y\n1,2\n", [], ["at least 2 rows"]),
        ("x,y\n", [], ["no rows under"]),
        ("a,b\nc,d\ne,f\n", [], ["No column holds numbers"]),
        ("dose,y\n1,2\n1,3\n1,5\n", [], ["dose", "does not vary"]),
        ("x,n\n1,5\n2,0\n3,1\n", ["--model", "exp"], ["“n”", "row 3", "a*EXP(b*x)"]),
        ("x,y\n0,5\n2,7\n3,9\n", ["--weights", "1/x"], ["row 2", "Leave that row out"]),
        ("x,y\n0,5\n2,7\n3,9\n", ["--model", "a*LN(x)"], ["LN(x)", "row 2"]),
        (WORKED, ["--model", "poly3"], ["at least 4 rows"]),
        (WORKED, ["--x", "1", "--y", "1"], ["both x and y"]),
        (WORKED, ["--start", "a=1"], ["typed formula"]),
        (WORKED, ["--model", "a*x", "--start", "a"], ["--start b=0.5"]),
        (WORKED, ["--confidence", "95"], ["give 0.95"]),
        (WORKED, ["--predict", "many"], ["many"]),
        (WORKED, ["--exclude", "9"], ["row 9"]),
        (WORKED, ["--html", "no/such/folder.html"], ["cannot be written"]),
    ],
)
def test_refusals_name_the_cause(run, table, options, words):
    message = run(table, *options, code=2)
    assert all(word in message for word in words), message


def test_an_export_never_replaces_the_input(run, tmp_path):
    assert "another name" in run(WORKED, "--xlsx", str(tmp_path / "table.csv"), code=2)
    assert (tmp_path / "table.csv").read_text() == WORKED


def test_no_output_replaces_a_file_of_the_users(run, tmp_path):
    own, out = tmp_path / "own.xlsx", tmp_path / "out"
    openpyxl.Workbook().save(own)
    before = own.read_bytes()
    for option in ("--xlsx", "--html", "--save"):
        assert "left alone" in run(WORKED, option, str(own), code=2)
    assert own.read_bytes() == before
    assert "its own name" in run(WORKED, "--xlsx", str(out), "--html", f"{tmp_path}/./out", code=2)
    assert not out.exists()
    for _ in range(2):  # its own workbook it may replace
        run(WORKED, "--xlsx", str(out))


def test_an_export_never_replaces_the_input_that_comes_through_a_pipe(tmp_path):
    (file := tmp_path / "table.csv").write_bytes(WORKED.encode())
    done = subprocess.run([SIXFIT, "fit", "-", "--html", file], input=file.read_bytes(), capture_output=True)
    assert (done.returncode, file.read_text()) == (2, WORKED)


def test_a_failed_write_leaves_the_earlier_file(run, tmp_path, monkeypatch):
    def half(path, contents):
        with path.open("wb") as file:
            file.write(contents[:10])
        raise OSError(28, "No space left on device")

    (out := tmp_path / "out.json").write_text("earlier")
    monkeypatch.setattr(Path, "write_bytes", half)
    assert "No space left" in run(WORKED, "--save", str(out), code=2)
    assert out.read_text() == "earlier"
    assert {file.name for file in tmp_path.iterdir()} == {"out.json", "table.csv"}


def test_a_header_cannot_steer_the_terminal(run):
    assert "\x1b" not in run("a\x1b[2J,b\n1,2\n2,5\n3,7\n")


@pytest.mark.parametrize(
    ("standards", "unknowns", "expected"),
    [
        ("Std Std Std", "A B A", [("A", 2), ("B", 1)]),
        ("S1 S2 S3", "Unknown Unknown Unknown", [("Unknown", 1)] * 3),
        ("1 2 3", "101 102 101", [("101", 2), ("102", 1)]),
        ("Ann Bob Ann", "Ann Bob Ann", [(None, 1)] * 3),
    ],
)
def test_which_readings_are_replicates(run, standards, unknowns, expected):
    rows = zip(
        f"{standards} {unknowns}".split(), [1, 2, 4, "", "", ""], [10, 21, 39, 15, 30, 16], strict=True
    )
    table = "sample,conc,signal\n" + "".join(f"{name},{x},{y}\n" for name, x, y in rows)
    found = run(table, "--x", "conc", "--y", "signal", "--json")["inverse"]
    assert [(each["name"], each["readings"]) for each in found] == expected


def test_a_list_after_predict_is_not_read_as_a_decimal(run):
    assert "each value on its own" in run(WORKED, "--predict", "7,8", code=2)
    assert run(WORKED, "--predict", "7,800", "--json")["predictions"][0]["x"] == [7800]
    assert run("x;y\n1;2,5\n2;3,5\n4;5,1\n", "--predict", "7,8", "--json")["predictions"][0]["x"] == [7.8]


@pytest.mark.parametrize("count", ["0", "9" * 30])
def test_readings_out_of_range(run, count):
    assert "whole number" in run(WORKED, "--readings", count, code=2)


def test_a_flat_line_is_not_said_to_miss_its_own_height(run):
    assert codes(run("x,y\n1,5\n2,5\n3,5\n", "--inverse", "5", "--json")) == ["constant_y", "unbounded"]


def test_a_year_column_is_the_likeliest_x(run):
    result = run("price,year,sales\n3,2020,5\n4,2021,7\n6,2022,8\n", "--json")
    assert (result["x"], result["y"]) == (["year"], "sales")


def test_r_squared_beside_a_known_part_is_explained(run):
    text = run(WORKED, "--model", "a+12*x")
    assert "R² = 0 " in text
    assert f"On y itself it is {1 - 254 / 6878:.5f}" in text


def test_closed_standard_input(monkeypatch, capsys):
    monkeypatch.setattr(sys, "stdin", None)
    assert main(["fit", "-", "--lang", "en"]) == 2
    assert "nothing to read" in capsys.readouterr().err


def test_a_code_page_keeps_the_minus_sign():
    done = subprocess.run(
        [SIXFIT, "fit", "-", "--lang", "en"],
        input=b"x,y\n1,-1\n2,1\n3,3\n",
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
        capture_output=True,
        check=True,
    )
    assert done.stdout.startswith(b"y = 2x - 3")


def test_a_last_row_is_no_total_when_one_column_rules_it_out(run):
    assert run("a,b,c\n1,7,3\n2,5,8\n4,2,9\n7,1,20\n", "--json")["n"] == 4


def test_a_column_that_was_read_as_text_is_named(run):
    result = run("dose,response\n1,1.1 to 1.3\n2,1.9 to 2.3\n4,3.8 to 4.0\n", "--json")
    assert "response was read as text" in result["warnings"][-1]["message"]


def test_a_time_of_day_beyond_the_standards_is_named(run):
    result = run("n,out\n1,17:10\n2,17:20\n3,19:30\n4,20:00\n,23:45\n", "--json")
    assert "y = 23:45:00" in result["warnings"][0]["message"]


def test_a_label_that_is_off_only_by_arithmetic_is_not_said_to_miss(tmp_path, capsys):
    (file := tmp_path / "t.csv").write_text("x,y\n1,1.95500000000001\n2,3.955\n3,5.955\n4,7.95500000000001\n")
    main(["fit", str(file)])
    assert "The label y = 2x - 0.045 loses nothing" in capsys.readouterr().out
