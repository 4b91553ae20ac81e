"""However an analysis travels, it gives the same results."""

import io
import json
import os
import shlex
import subprocess
from contextlib import chdir, redirect_stdout
from pathlib import Path

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from sixfit import InputError
from sixfit.analysis import commands
from sixfit.analysis.choices import Analysis
from sixfit.analysis.commands import repeat_command
from sixfit.analysis.opening import open_table
from sixfit.analysis.options import OPTIONS
from sixfit.analysis.results import run
from sixfit.analysis.saving import Saved
from sixfit.cli import main
from sixfit.export.workbook import workbook

NAMES = ["dose", "-$(x) it's", '量 "a" \\t', "100%"]
ROWS = ["1;4,1;3;1", "2,5;6,9;1;2", "3;8,2;4;1", "4,125;11,5;1;0,5", "6;14;5;1", "8;19,25;9;3", "9;20;2;1"]
TABLE = "\n".join([";".join('"' + name.replace('"', '""') + '"' for name in NAMES), *ROWS]).encode()
TYPED = st.sampled_from(["1,125", "7", "0,5", "1E1", "-2"])
MODELS = [
    {},
    {"intercept": False},
    {"intercept_at": "2.5", "model": "exp"},
    {"model": "poly2", "solver_defaults": True},
    {"model": "-a*x^b+c", "fixed": (("c", "-2.5"),), "bounds": (("b", ":1"),), "start": (("a", "-3"),)},
    {"model": "a + b*SQRT(x)"},
]
OPTIONAL = {
    "weights": st.sampled_from(["1/x", "1/y^2", NAMES[3]]),
    "exclude": st.frozensets(st.integers(2, 8), max_size=3),
    "edits": st.sampled_from([(("B3", "7,125"),), (("A9", "10"), ("B9", "23"), ("C9", "1"), ("D9", "1"))]),
    "predict": st.lists(TYPED, max_size=2).map(tuple),
    "inverse": st.lists(TYPED | st.sampled_from(["A b\t9", "A b\t9,5", "c:\\t\t6"]), max_size=3).map(tuple),
    "readings": st.integers(1, 3),
    "confidence": st.sampled_from([0.9, 0.999]),
    "new_weight": st.just("2"),
    "lead_time": st.just(2.5),
    "decimal": st.just(","),
    "recovery": st.booleans(),
}


@st.composite
def results(draw):
    x, y = draw(st.permutations(NAMES[:3]))[:2]
    columns = draw(st.sampled_from([{"x": (x,), "y": (y,)}, {"against_order": True, "y": (y,)}, {}]))
    choices = columns | draw(st.sampled_from(MODELS)) | draw(st.fixed_dictionaries({}, optional=OPTIONAL))
    try:
        found = run(*open_table(TABLE, choices))
    except InputError:
        assume(False)
    assume(all(notice.level != "error" for notice in found.notices))
    return found


def settled(result):
    """Without the notice of a guess, which a saved analysis no longer makes."""
    return result | {"warnings": [w for w in result["warnings"] if w["code"] != "columns_guessed"]}


def test_every_field_has_its_option():
    assert OPTIONS.keys() == vars(Analysis()).keys()


@given(results())
def test_through_json(first):
    saved = Saved.from_json(first.saved().to_file())
    assert saved == first.saved()
    assert run(*open_table(TABLE, {}, saved)).to_dict() == settled(first.to_dict())


@pytest.mark.skipif(os.name == "nt", reason="the line is split as a POSIX shell would")
@given(results())
def test_through_the_repeat_command(tmp_path_factory, first):
    folder = tmp_path_factory.mktemp("repeat")
    repeat = repeat_command("my table.csv", first.pinned.chosen())
    (folder / repeat.table_file).write_bytes(TABLE)
    with chdir(folder), redirect_stdout(io.StringIO()) as printed:
        assert main([*shlex.split(repeat.line)[1:], "--json", "--lang", "en"]) == 0
    wanted = json.loads(json.dumps(settled(first.to_dict())))
    assert {key: json.loads(printed.getvalue())[key] for key in wanted} == wanted


@settings(max_examples=25)
@given(results())
def test_through_the_workbook(first):
    again = run(*open_table(workbook(first), {}))
    assert (again.fit.coefficients, again.fit.standard_errors) == (
        first.fit.coefficients,
        first.fit.standard_errors,
    )
    assert (again.answers.to_dict(), again.stock) == (first.answers.to_dict(), first.stock)


def test_rows_and_edits_belong_to_their_data():
    first = run(*open_table(TABLE, {"exclude": frozenset({3}), "edits": (("B4", "9"),), "model": "power"}))
    other = run(*open_table(TABLE + b"\n10;23;1;1", {}, first.saved()))
    assert (other.fit.n, other.analysis.edits, other.analysis.model) == (8, (), "power")
    assert other.analysis.cured(other.notices[0].cures[0]) == first.pinned
    assert run(*open_table(TABLE + b"\n10;23;1;1", {"exclude": frozenset({9})}, first.saved())).fit.n == 7


def test_a_change_drops_only_what_it_leaves_without_meaning():
    analysis = Analysis(x=("a",), model="p*x^q", fixed=(("q", "1"),), weights="w", predict=("7",))
    assert analysis.changed(model="exp") == Analysis(x=("a",), model="exp", weights="w", predict=("7",))
    assert analysis.changed(against_order=True).x == ()
    assert Analysis(intercept=False).changed(intercept_at="2") == Analysis(intercept_at="2")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("x,y\n1,2", "not an analysis"),
        ("[1]", "not an analysis"),
        ('{"format": 3}', "A later sixfit"),
        ('{"format": 2, "colour": 1}', "“colour”"),
        ('{"format": 2, "x": {"a": 1}}', "“x” has a value of the wrong form"),
        ('{"format": 2, "exclude": ["1-999999999"]}', "“exclude”"),
        ('{"format": 2, "confidence": 95}', "give 0.95"),
    ],
)
def test_a_faulty_file_is_refused_with_its_cause(text, words):
    with pytest.raises(InputError, match=words):
        Saved.from_json(text)


def test_on_windows_only_what_both_shells_pass_is_spelled_out():
    plain = repeat_command(
        "売上 表.csv", {"x": ("a b",), "model": "a*x^b", "predict": ("1,5",)}, windows=True
    )
    assert plain.line.endswith(' fit "売上 表.csv" --x "a b" --model "a*x^b" --predict "1,5"')
    awkward = repeat_command("50%.csv", {"y": ("$ per kg",)}, windows=True)
    assert awkward.line.endswith(" fit table.csv --analysis table-sixfit.json")


def test_a_program_in_a_folder_with_spaces_gets_a_line_for_each_windows_shell(monkeypatch):
    monkeypatch.setattr(commands, "_program", lambda: r"C:\Users\it's me\sixfit.exe")
    repeat = repeat_command("a.csv", {}, windows=True)
    assert repeat.line == '"C:\\Users\\it\'s me\\sixfit.exe" fit a.csv'
    assert repeat.for_powershell == r"& 'C:\Users\it''s me\sixfit.exe' fit a.csv"
    monkeypatch.setattr(commands, "_program", lambda: r"C:\分析\sixfit.exe")
    assert repeat_command("a.csv", {}, windows=True).for_powershell is None


def test_the_systems_shell_runs_the_line_in_the_tables_folder(tmp_path):
    with chdir(Path(__file__).parents[2]):  # where a double-click starts, beside sixfit.cmd
        line = repeat_command("売上 表.csv", {"x": ("a b",), "model": "a*x^2"}).line
    (tmp_path / "売上 表.csv").write_bytes(b"a b,y\n1,3\n2,12\n4,48\n")
    printed = subprocess.check_output(f"{line} --json", shell=True, cwd=tmp_path)
    assert json.loads(printed)["fit"]["coefficients"] == [3]
