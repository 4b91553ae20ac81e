"""The manual, held to the product.

Each page's `sh` and `python` blocks run in order, beside a copy of examples/. A `text` block straight after
one shows lines that it must print, in that order; spacing is free, and … stands for anything.
"""

import csv
import re
import shlex
import shutil
import tomllib
from pathlib import Path

import pytest

from sixfit.analysis.examples import EXAMPLES
from sixfit.cli import main

ROOT = Path(__file__).parents[1]
MANUAL = sorted([*ROOT.glob("README*.md"), *ROOT.glob("docs/*.md")])
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```\n(?:\n```text\n(.*?)^```\n)?", re.DOTALL | re.MULTILINE)
PROGRAMS = ("sixfit", "./sixfit.command", r".\sixfit.cmd")
OPTION = r"(?<![\w-])--[a-z]+(?:-[a-z]+)*(?![\w-])"

each_page = pytest.mark.parametrize("page", MANUAL, ids=lambda page: page.name)


def text_of(page):
    return page.read_text(encoding="utf-8")


def prose_of(page):
    return BLOCK.sub("", text_of(page))


def run_command(line):
    program, _, rest = line.partition(" ")
    assert program in PROGRAMS, line
    unquoted = re.sub(r'"[^"$`%!\\]*"', "", rest)
    assert re.fullmatch(r"[\w ./=-]*", unquoted), f"cmd, PowerShell and sh do not all read this alike: {line}"
    arguments = shlex.split(rest)
    found_a_mistake = arguments[0] == "check"
    assert main(arguments) == int(found_a_mistake), line


def assert_shown(shown, printed):
    printed, position = " ".join(printed.split()), 0
    for line in shown.splitlines():
        pattern = ".*?".join(re.escape(" ".join(part.split())) for part in line.split("…"))
        found = re.compile(pattern).search(printed, position)
        assert found, f"{line!r} is not in what was printed: {printed[position:]}"
        position = found.end()


@each_page
def test_what_a_page_shows_runs_and_prints_what_it_says(page, tmp_path, monkeypatch, capsys):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    names = {}
    for language, code, shown in BLOCK.findall(text_of(page)):
        assert language in ("sh", "python", "text"), f"name the language of {code}"
        if language == "python":
            exec(compile(code, page.name, "exec"), names)
        elif language == "sh" and "tests.benchmarks" not in code:  # those take minutes
            for line in code.splitlines():
                run_command(line)
        assert_shown(shown, capsys.readouterr().out)


def test_output_that_is_not_printed_is_noticed():
    assert_shown("a  b\nc … e", "a b\nc d e")
    with pytest.raises(AssertionError):
        assert_shown("c\na", "a b\nc d e")


@pytest.mark.parametrize("page", [*MANUAL, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_and_paths_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", prose_of(page)):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", prose_of(target), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]
    for path in re.findall(r"[` ]((?:tests|examples|core)/[\w/.-]*)", prose_of(page)):
        assert (ROOT / path).exists(), path


def test_the_readme_leads_to_every_page():
    readmes = text_of(ROOT / "README.md") + text_of(ROOT / "README.ja.md")
    assert [page.name for page in ROOT.glob("docs/*.md") if f"(docs/{page.name})" not in readmes] == []


def test_the_manual_has_the_commands_options_and_no_others(capsys):
    for command in ([], ["fit"], ["check"]):
        with pytest.raises(SystemExit):
            main([*command, "--help"])
    real = set(re.findall(OPTION, capsys.readouterr().out))
    written = set(re.findall(OPTION, "".join(map(text_of, MANUAL))))
    assert written - real == set()
    assert {option for option in real - written if not option.startswith("--no-")} <= {
        "--help",
        "--intercept",
    }


@pytest.mark.parametrize("page", sorted(ROOT.glob("docs/*.md")), ids=lambda page: page.name)
def test_words_in_bold_are_the_pages_labels(page):
    language = "ja" if page.name.endswith(".ja.md") else "en"
    catalogues = (tomllib.loads(text_of(file)) for file in ROOT.glob("core/base/messages/*.toml"))
    labels = {texts[language] for catalogue in catalogues for texts in catalogue.values()}
    bold = re.findall(r"\*\*([^*]+)\*\*", prose_of(page))
    assert [words for words in bold if " ".join(words.split()) not in labels] == []


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.id)
def test_the_pages_example_is_the_file_that_ships(example):
    with (ROOT / f"examples/{example.id}.csv").open(encoding="utf-8-sig", newline="") as file:
        assert [line.split("\t") for line in example.table("en").splitlines()] == list(csv.reader(file))


def test_the_japanese_guide_keeps_in_step_with_the_english():
    def outline(name):
        text = text_of(ROOT / "docs" / name)
        links = [link for link in re.findall(r"\]\((.*?)\)", text) if not link.startswith("using")]
        return re.findall(r"^(#+|\d\.|\||```\w+)", text, re.MULTILINE), links

    assert outline("using.ja.md") == outline("using.md")
