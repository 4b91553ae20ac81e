"""A text file's encoding and separator."""

import re
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..base.arrays import evenly_spaced
from ..base.errors import InputError
from ..base.messages import Message
from ..base.notices import Cure, Notice
from . import sorts
from .grid import Grid
from .options import ReadOptions
from .splitting import SPACES, split

# Western text is looked for as cp1254, which is nearly cp1252 but lacks the Ž that cp932's 月 would pass for.
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp932", "cp1254")
_DETECTION: dict[str, Any] = {
    "include_encodings": _ENCODINGS,
    "no_match_encoding": "cp932",
    "compat_names": False,
}
_HEAD_BYTES = 262_144
_READ_AS = {"ascii": "utf-8", "cp1254": "cp1252"}
_SEPARATORS = ("\t", ";", "|", ",", "，", "、")  # the less often one stands in a cell, the earlier
_OTHER_FORMATS = rb'(?i)\s*(<(\?xml|!doctype|html|table)|%PDF-|(\[\s*)?\{\s*")|...PNG'
# What Excel saves after it has opened a file with the wrong separator: each line as one quoted cell.
_QUOTED_LINES = rb'"[^"\d,;]++[,;][^" ][^"]*+"(?:\s++"[^"]++")++'
_POINTS = rb"(?:[^\d\n]*\n)?(?:\([^()\n,]++, [^()\n]++\),?\s*+)++"  # (1, 2.5) on each line
_BINARY = rb"[\x01-\x08\x0e-\x19]"
_SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";", "none": ""}


def read_text(data: bytes, options: ReadOptions) -> tuple[Grid, ReadOptions, tuple[Message, ...]]:
    data, encoding, notes = _as_utf8(data, options.encoding)
    if re.match(_OTHER_FORMATS, data[:1000]) or len(re.findall(_BINARY, data[:1000])) > 2:
        raise InputError("reading.not_a_table")
    stated = re.match(rb'(?i)"?sep=([^\r\n"])"?[,;]*(?=[\r\n])', data)
    if stated:
        data = data[stated.end() :]  # its line stays, empty, so that the rows keep their numbers
    elif re.fullmatch(_QUOTED_LINES, sample := _sample(data)):
        data = data.replace(b'"', b"")
    elif re.fullmatch(_POINTS, sample):
        data = data.translate(None, b"()")
    doubts: tuple[Message, ...] = ()
    if options.separator is not None:
        separator = _SEPARATOR_NAMES.get(options.separator.lower(), options.separator)
        if re.search(r'["\r\n\ud800-\udfff]', separator):
            raise InputError("reading.bad_separator")
    elif stated and stated[1].isascii():
        separator = stated[1].decode()
    else:
        separator, doubts = _likeliest_separator(_sample(data))
    return split(data, separator), replace(options, encoding=encoding, separator=separator), notes + doubts


def _as_utf8(data: bytes, stated: str | None) -> tuple[bytes, str, tuple[Message, ...]]:
    import chardet

    window = _HEAD_BYTES if data.isascii() else len(data) + 1  # the rest of plain text has no more to tell
    found = stated or chardet.detect(data, max_bytes=window, **_DETECTION)["encoding"] or "cp932"
    encoding = stated or _READ_AS.get(found, found)
    if found == "ascii" and not stated:  # already UTF-8, so it need not be copied
        return data, encoding, ()
    try:
        text = data.decode(encoding, "replace")
    except (LookupError, ValueError):
        raise InputError("reading.unknown_encoding", encoding=encoding) from None
    cures = [Cure("reading.read_as", encoding=other) for other in ("cp932", "cp1252") if other != encoding]
    notes = []
    if (at := text.find("\ufffd")) >= 0:
        line = text.count("\n", 0, at) + 1
        notes = [Notice("reading.bytes_replaced", *cures, encoding=encoding, line=line)]
    elif not stated and not encoding.startswith("utf-8") and not data.isascii():
        notes = [Notice("reading.encoding_guessed", *cures[:1], level="remark", encoding=encoding)]
    return text.lstrip("\ufeff").encode(errors="replace"), encoding, tuple(notes)


def _sample(data: bytes) -> bytes:
    """The first lines, where the header is likely to be, and lines spread over those that follow."""
    lines = [line[:4000] for line in data[:_HEAD_BYTES].strip().splitlines()[:2000]]
    later = [lines[30 + index] for index in evenly_spaced(max(0, len(lines) - 30), 70)]
    return b"\n".join(lines[:30] + later).decode(errors="ignore").encode()


@dataclass(frozen=True)
class _Trial:
    """How well a separator splits a sample."""

    separator: str
    digits: int  # those in cells that read as values, on lines that it splits
    lines: int  # those that it splits into the usual number of cells
    headed: bool  # whether a line of words is among them
    titled: bool  # whether the line above the first values is a word that it does not split

    @classmethod
    def of(cls, sample: bytes, separator: str) -> "_Trial":
        grid = split(sample, separator)
        rows = np.arange(grid.height)
        shapes = grid.cells(rows, np.arange(min(grid.width, 50))).shapes
        digits = shapes.each(lambda form: form.count("0") * (sorts.sort_of(form) >= sorts.NUMBER))
        by_line, lengths = digits.reshape(len(rows), -1).sum(axis=1), grid.lengths(rows)
        counted = (lengths > 1) | (separator == "")
        usual = counted & (lengths == np.bincount(lengths, weights=1e-3 + (by_line > 0) * counted).argmax())
        first = int((by_line > 0).argmax())
        titled = first > 0 and lengths[first - 1] == 1 and grid.text(first - 1, 0) != ""
        return cls(separator, by_line[counted].sum(), usual.sum(), (usual & (by_line == 0)).any(), titled)


def _likeliest_separator(sample: bytes) -> tuple[str, tuple[Message, ...]]:
    """The one that leaves the most digits in cells that read as numbers or dates."""
    best = _first_among_best(
        [_Trial.of(sample, mark) for mark in _SEPARATORS if mark.encode() in sample], 0.8
    )
    marked, every = best.digits if best else 0, len(re.findall(r"\d", sample.decode()))
    # Commas and spaces also stand inside numbers, so without a header they must do better than no separator.
    trusted = best if best and marked and (best.separator != "," or best.headed) else None
    if trusted and marked >= 0.9 * every:
        return trusted.separator, ()
    whole = _Trial.of(sample, "").digits
    gaps = _first_among_best([_Trial.of(sample, gap) for gap in reversed(SPACES)], 1)
    if gaps and gaps.digits > marked and (not best or _outdoes(gaps, best, every, trusted=bool(trusted))):
        one_column = gaps.digits < whole or (gaps.digits == whole and (gaps.titled or _has_units(sample)))
        return "" if one_column else gaps.separator, ()
    if best is None or (whole > marked and not (trusted and trusted.lines > 2)):
        return "", ()
    if best.titled and not trusted and 0 < marked == whole:  # 1,5 or 1,234 under one name
        return "", (Notice("reading.commas_in_numbers", Cure("cure.separator", separator=",")),)
    return best.separator, ()


def _outdoes(gaps: _Trial, mark: _Trial, every: int, *, trusted: bool) -> bool:
    """Spaces also find digits in labels such as Lot 12, so finding more is not enough."""
    if gaps.digits > 1.5 * mark.digits and gaps.lines > 1.2 * mark.lines + 1:
        return True
    return not trusted and (not mark.digits or gaps.digits > 0.75 * every)


def _has_units(sample: bytes) -> bool:
    """Whether the lines are single values with spaces in them, such as 12 kg or Apr 2025."""
    grid = split(sample, "")
    return bool(np.mean(sorts.survey(grid, np.arange(grid.height), [0]) > sorts.NUMBER) >= 0.5)


def _first_among_best(trials: list[_Trial], share: float) -> _Trial | None:
    digits = max((trial.digits for trial in trials), default=0)
    close = [trial for trial in trials if trial.digits >= share * digits]
    lines = max((trial.lines for trial in close), default=0)
    return next((trial for trial in close if trial.lines >= share * lines > 0), None)
