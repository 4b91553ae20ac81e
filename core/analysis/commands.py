"""An analysis in the command's words: the line that repeats it, and the options that apply a cure."""

import os
import re
import shlex
import sysconfig
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import Any

from ..base.messages import Language, Message
from ..base.notices import Cure, Notice
from .options import words_for

_LONGEST_LINE = 2000  # cmd takes 8,191 characters, but nobody can check so many
_LONGEST_HINT = 100
_BARE = re.compile(r"[\w-]+|\w[\w.-]*\.[a-z]+|\d+\.\d+")
_BARE_PATH = re.compile(r"[\w.:\\-]+")
# Between double quotes, cmd or PowerShell still reads these, and a last backslash would escape the quote.
_SPECIAL_ON_WINDOWS = re.compile(r'["“”„$`%!]|\\$')


@dataclass(frozen=True)
class Repeat:
    line: str
    table_file: str  # the files that the line names
    analysis_file: str | None
    for_powershell: str | None = None  # where `line` is for cmd alone


def repeat_command(
    file: str, choices: Mapping[str, Any], afresh: bool = False, windows: bool = os.name == "nt"
) -> Repeat:
    """Choices that would not pass through the shell unharmed are named as a saved analysis.

    `afresh` is for a workbook that carries an analysis of its own.
    """
    if not _passes([file], windows) or file.startswith("-"):
        file = "table" + re.sub(r"[^\w.]", "", PurePath(file).suffix)
    options = words_for(choices)
    analysis_file = None
    if not _passes(options, windows):
        analysis_file = f"{PurePath(file).stem}-sixfit.json"
        options = ["--analysis", analysis_file]
    elif afresh:
        options.insert(0, "--afresh")
    program, words = str(_program()), _joined(["fit", file, *options], windows)
    if not windows:
        return Repeat(f"{shlex.quote(program)} {words}", file, analysis_file)
    if _BARE_PATH.fullmatch(program):
        return Repeat(f"{program} {words}", file, analysis_file)
    # PowerShell takes a line that starts with a quote for a string, and cmd does not know its &.
    quoted = re.sub("['‘’]", r"\g<0>\g<0>", program)
    return Repeat(f'"{program}" {words}', file, analysis_file, f"& '{quoted}' {words}")


def with_options(notice: Message, language: Language) -> str:
    """The text, then the options of each cure."""
    cures = notice.cures if isinstance(notice, Notice) else ()
    hints = [hint for cure in cures if (hint := _hint(cure))]
    return " ".join([notice.text(language), *(f"({hint})" for hint in hints)])


def notice_to_dict(notice: Notice, language: Language) -> dict[str, object]:
    cures = [
        {"label": cure.label.text(language), "options": words_for(cure.changes)} for cure in notice.cures
    ]
    return notice.to_dict(language) | {"message": with_options(notice, language), "cures": cures}


def _hint(cure: Cure) -> str:
    hint = _joined(words_for(cure.changes), os.name == "nt")
    return hint if len(hint) <= _LONGEST_HINT else f"{hint.partition(' ')[0]} …"


def _passes(words: Sequence[str], windows: bool) -> bool:
    if sum(map(len, words)) > _LONGEST_LINE or not all(
        word.replace("\u3000", " ").isprintable() for word in words
    ):
        return False
    return not (windows and any(map(_SPECIAL_ON_WINDOWS.search, words)))


def _joined(words: Sequence[str], windows: bool) -> str:
    """Double quotes mean the same to cmd and to PowerShell."""
    if windows:
        return " ".join(word if _BARE.fullmatch(word) else f'"{word}"' for word in words)
    return " ".join(word if _BARE.fullmatch(word) else shlex.quote(word) for word in words)


def _program() -> Path:
    """By its full path, since a new terminal does not know the environment that sixfit runs in."""
    program = Path(sysconfig.get_path("scripts"), "sixfit" + sysconfig.get_config_var("EXE"))
    return program if program.exists() else Path("sixfit")
