"""What one view tells the user, all five do."""

import io
import json
import re
from html import unescape
from importlib.resources import files

import openpyxl
import pytest
from streamlit.testing.v1 import AppTest

from sixfit.analysis.opening import open_table
from sixfit.analysis.options import words_for
from sixfit.analysis.results import run
from sixfit.cli import main
from sixfit.dashboard.workspace import Source, Workspace

PARABOLA = "x,y\n" + "".join(f"{x},{x * x + x % 2}\n" for x in range(1, 16))
LINE = "x,y\n1,3\n2,5.2\n3,6.9\n4,9.1\n5,11\n"
KINDS = {
    "two_way_number": ("x\ty\n1\t1,250\n2\t2,600\n4\t3,750\n", {}),
    "day_first": ("day,y\n13/01/2025,1\n14/02/2025,3\n20/03/2025,4\n", {}),
    "columns_guessed": ("a,b,c\n1,7,3\n2,5,8\n4,2,9\n5,1,9\n", {}),
    "edited": (LINE, {"edits": (("B3", "5"),)}),
    "before_and_after": (LINE, {"exclude": frozenset({3})}),
    "minus_power": (LINE, {"model": "a+b*EXP(-x^2/50)"}),
    "undetermined": (LINE, {"model": "a*b*x+c"}),
    "perfect": ("x,y\n1,2\n2,4\n4,8\n", {}),
    "direct_fit_differs": ("x,y\n1,100\n2,52\n3,24\n4,13\n5,1\n", {"model": "exp"}),
    "curvature": (PARABOLA, {}),
    "extrapolation": (LINE, {"predict": ("9",)}),
    "r_squared_uncentred": (LINE, {"intercept": False}),
}


def on_the_page(data, choices):
    page = AppTest.from_file(str(files("sixfit.dashboard") / "app.py"), default_timeout=60)
    source = Source("t", data, "t.csv")
    source.change(**choices)
    page.session_state["workspace"] = workspace = Workspace({"upload": source})
    for view in ("fit", "statistics", "predict"):
        workspace.settings["view"] = view
        html = "".join(element.proto.body for element in page.run().get("html"))
        yield unescape(re.sub("<[^>]*>", "", html))


@pytest.mark.parametrize("code", KINDS)
def test_every_view_shows_every_notice(code, tmp_path, capsys):
    text, choices = KINDS[code]
    notices = run(*open_table(text.encode(), choices)).notices
    assert code in [notice.code for notice in notices]

    (file := tmp_path / "t.csv").write_text(text)
    command = ["fit", str(file), "--lang", "en", *words_for(choices)]
    main([*command, "--xlsx", str(tmp_path / "b.xlsx"), "--html", str(tmp_path / "r.html")])
    terminal = capsys.readouterr().out
    main([*command, "--json"])
    listed = json.loads(capsys.readouterr().out)
    summary = openpyxl.load_workbook(io.BytesIO((tmp_path / "b.xlsx").read_bytes()))["Summary"]
    views = [
        terminal,
        "\n".join(notice["message"] for notice in listed["warnings"] + listed["remarks"]),
        unescape((tmp_path / "r.html").read_text("utf-8")),
        "\n".join(str(cell) for row in summary.values for cell in row),
        *on_the_page(text.encode(), choices),
    ]
    assert [
        (notice.code, at) for notice in notices for at, view in enumerate(views) if notice.text() not in view
    ] == []


def test_the_command_names_the_option_that_cures(tmp_path, capsys):
    (file := tmp_path / "t.csv").write_text(KINDS["two_way_number"][0])
    main(["fit", str(file), "--json"])
    (warning,) = json.loads(capsys.readouterr().out)["warnings"]
    assert "--decimal" in warning["message"]
    assert warning["cures"][0]["options"] == ["--decimal", ","]


@pytest.mark.parametrize(("answer", "first_y"), [(0, 1.25), (1, 1250)])
def test_either_answer_settles_a_number_that_reads_two_ways(answer, first_y):
    data = KINDS["two_way_number"][0].encode()
    (notice,) = run(*open_table(data, {})).warnings
    results = run(*open_table(data, notice.cures[answer].changes))
    assert (results.problem.y.values[0], results.warnings) == (first_y, [])


def test_what_is_to_be_typed_has_the_files_decimal_commas(tmp_path, capsys):
    (file := tmp_path / "t.csv").write_text("x;y\n1;3,1\n2;5,2\n3;6,9\n4;9,4\n")
    outputs = ["--xlsx", str(tmp_path / "b.xlsx"), "--html", str(tmp_path / "r.html")]
    main(["fit", str(file), "--intercept-at", "1.5", *outputs])
    book = openpyxl.load_workbook(tmp_path / "b.xlsx", data_only=True)
    summary, trendline = (str(list(book[name].values)) for name in ("Summary", "Trendline"))
    for view in (capsys.readouterr().out, (tmp_path / "r.html").read_text("utf-8"), summary):
        assert re.search(r"=1,89\d*\*A2\+1,5", view)  # 56.8 / 30
    assert "Set Intercept and type:  1,5" in trendline
