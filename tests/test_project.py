import re
import tomllib
from pathlib import Path
from string import Formatter

import pytest

from sixfit.base.messages import LANGUAGES, Message

ROOT = Path(__file__).parents[1]
CATALOGUES = {
    file.stem: tomllib.loads(file.read_text(encoding="utf-8"))
    for file in ROOT.glob("core/base/messages/*.toml")
}


def sources(*folders):
    return [file.read_text(encoding="utf-8") for folder in folders for file in (ROOT / folder).rglob("*.py")]


def test_every_package_goes_into_the_wheel():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    folders = [
        file.parent.relative_to(ROOT)
        for top in ("core", "dashboard", "examples")
        for file in (ROOT / top).rglob("*.py")
    ]
    assert set(listed) == {
        ".".join(["sixfit", *folder.parts[folder.parts[0] == "core" :]]) for folder in folders
    }


def test_core_never_imports_streamlit():
    assert not any(re.search(r"(import|from) streamlit", source) for source in sources("core"))


@pytest.mark.parametrize("area", CATALOGUES)
def test_both_languages_have_every_message_with_the_same_values(area):
    def fields(template):
        return {name for _, name, spec, _ in Formatter().parse(template) if name and "|" not in spec}

    for key, texts in CATALOGUES[area].items():
        assert set(texts) == set(LANGUAGES), key
        assert fields(texts["en"]) <= fields(texts["ja"]), key


def test_every_key_in_the_source_has_a_message():
    keys = re.findall(rf'"({"|".join(CATALOGUES)})\.(\w+)"', "".join(sources("core", "dashboard")))
    files = {"css", "html", "js", "xlsx", "xml", "results"}
    assert keys
    assert [f"{area}.{key}" for area, key in keys if key not in CATALOGUES[area] and key not in files] == []


def test_lists_and_plurals():
    assert Message("input.unknown_rows", rows=[7]).text().startswith("The table has no data in row 7 ")
    assert "rows 1, 2 and 3 " in Message("input.unknown_rows", rows=[1, 2, 3]).text()
    assert "8、9 ほか 5 件" in Message("input.unknown_rows", rows=list(range(15))).text("ja")
