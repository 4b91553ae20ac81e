"""LibreOffice as the oracle for formulas in cells."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import openpyxl
import pytest

SYSTEM_PYTHON = "/usr/bin/python3"  # the one that LibreOffice's `uno` module is built for


def need(present, what):
    """Under CI nothing is skipped."""
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is not installed")


def convert(files, extension):
    """All in one run, with a profile of its own. Gives the new files."""
    need(shutil.which("soffice"), "LibreOffice (libreoffice-calc)")
    folder = files[0].parent
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", extension, "--outdir", folder / "out"]
    subprocess.run([*command, *files], check=True, capture_output=True, timeout=600)
    return [folder / "out" / f"{file.stem}.{extension}" for file in files]


def recalculate(folder, books):
    """openpyxl saves formulas without their values, so LibreOffice has to work each one out."""
    files = [folder / f"{index}.xlsx" for index in range(len(books))]
    for book, file in zip(books, files, strict=True):
        book.save(file)
    return [openpyxl.load_workbook(file, data_only=True) for file in convert(files, "xlsx")]


def edit(folder, sittings):
    """Opens each (contents, actions) untouched in a running LibreOffice, acts, and gives the file as saved.

    The actions are those of `at_the_keyboard.py`.
    """
    need(shutil.which("soffice"), "LibreOffice (libreoffice-calc)")
    has_uno = (
        shutil.which(SYSTEM_PYTHON) and not subprocess.run([SYSTEM_PYTHON, "-c", "import uno"]).returncode
    )
    need(has_uno, "python3-uno")
    jobs = []
    for index, (contents, actions) in enumerate(sittings):
        (file := folder / f"{index}.xlsx").write_bytes(contents)
        jobs.append({"open": file.as_uri(), "do": actions, "save": (folder / f"{index}-saved.xlsx").as_uri()})
    command = [SYSTEM_PYTHON, Path(__file__).with_name("at_the_keyboard.py"), (folder / "profile").as_uri()]
    subprocess.run(command, input=json.dumps(jobs), text=True, check=True, timeout=900)
    return [(folder / f"{index}-saved.xlsx").read_bytes() for index in range(len(jobs))]
