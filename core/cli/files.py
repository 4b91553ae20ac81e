"""Reading the command's input, and writing its outputs so that nothing of the user's is destroyed."""

import os
import shutil
import sys
from collections.abc import Sequence
from itertools import combinations
from pathlib import Path

from ..analysis.stored import stored_json
from ..base.errors import InputError
from ..reading import MAX_BYTES
from ..reading.reader import WORKBOOK_SIGNATURES


def contents_of(file: str) -> bytes:
    try:
        if file == "-":
            return sys.stdin.buffer.read(MAX_BYTES + 1) if sys.stdin else b""
        if Path(file).stat().st_size > MAX_BYTES:
            raise InputError("command.too_large", file=file, limit=MAX_BYTES / 1e9)
        return Path(file).read_bytes()
    except OSError as error:
        raise InputError("command.cannot_read", file=file, cause=error.strerror) from None


def check_outputs(source: str, data: bytes, workbook: str | None, others: Sequence[str | None]) -> None:
    """Refuses an output that would replace the input, another output or a user's workbook."""
    outputs = [file for file in (workbook, *others) if file]
    for first, second in combinations(outputs, 2):
        if Path(os.path.realpath(first)) == Path(os.path.realpath(second)):
            raise InputError("command.same_output", file=first)
    for file in filter(os.path.isfile, outputs):
        earlier = contents_of(file)
        # Through a pipe, only its contents tell that a file is the input.
        if earlier == data if source == "-" else os.path.samefile(file, source):
            raise InputError("command.would_overwrite", file=file)
        if file == workbook and earlier and not stored_json(earlier):
            raise InputError("command.not_ours", file=file)
        if file != workbook and earlier.startswith(WORKBOOK_SIGNATURES):
            raise InputError("command.is_a_workbook", file=file)


def write_safely(file: str, contents: bytes) -> None:
    """Writes beside the file and then renames, so that a failure leaves the earlier file whole."""
    try:
        if os.path.exists(file) and not os.path.isfile(file):  # such as /dev/stdout
            Path(file).write_bytes(contents)
        else:
            _replace(Path(os.path.realpath(file)), contents)
    except OSError as error:
        raise InputError("command.cannot_write", file=file, cause=error.strerror) from None


def _replace(target: Path, contents: bytes) -> None:
    draft = target.with_name(f".sixfit-{os.getpid()}.tmp")
    try:
        draft.write_bytes(contents)
        if target.exists():
            target.open("ab").close()  # renaming would pass over a file's being read-only
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
