"""What a laboratory's headers and labels say a column or a row is."""

import re
import unicodedata
from dataclasses import replace

import numpy as np

from ..base.arrays import evenly_spaced
from ..base.errors import InputError
from ..base.notices import Cure
from .data import Data

_SIGMA = re.compile(
    r"(?<![a-z])(s\.?d|s\.?e\.?m?|st(an)?d(ard)?[ ._]*(dev\w*|err\w*)|st[ ._]?dev(\.?[sp])?|sigma"
    r"|[xy]?err(ors?|s)?|error ?bars?|unc|uncert\w*|d[ _]?y|delta[ _]?y)(?![a-z])"
    r"|^std\.?$|[ _]std$|^u\(|σ|±|\+/-|^δ"
    r"|標準偏差|誤差|不確かさ|ばらつき"
)
_OTHER_ERROR = re.compile(
    r"(?<![a-z])(var|variance|cv|rsd)(?![a-z])|(σ|sd|sigma)\^?2$|分散|変動係数|相対(標準偏差|誤差)"
)
_INVERTED = re.compile(
    r"1 ?/|\^ ?\(?[-−]|weight(?!.*(sd|err))|(?<![a-z])(w|wt|inv|inverse)(?![a-z])|重み|逆数"
)
_DILUTION = re.compile(r"(?<![a-z])(dil|diln|dilution|df)(?![a-z])|希釈")
_CONTROL = (
    r"(?i)\s*((.*[\s_(-])?(L|M|H|LLOQ|ULOQ|I)?QC([\s_\d)-].*|[LMH]|low|mid|high|[^\x00-\x7f].*)?"
    r"|quality control.*|(精度|品質)管理.*)\s*"
)
_STANDARD = re.compile(r"$|(std|stand|cal|blank|blk|zero|level|[scl] ?\d|標準|検量|ブランク)", re.IGNORECASE)
_ROWS_EXAMINED = 40


def is_sigma(header: str) -> bool:
    """Whether the column is named as a standard deviation or an error in y's own units."""
    return is_error(header) and not _OTHER_ERROR.search(_plain(header))


def is_error(header: str) -> bool:
    """Whether it is named as any measure of error, which is the reverse of a weight."""
    plain = _plain(header)
    return bool(_SIGMA.search(plain) or _OTHER_ERROR.search(plain)) and not _INVERTED.search(plain)


def check_weight_name(header: str) -> None:
    if is_sigma(header):
        raise InputError("lab.error_as_weight", Cure("lab.use_as_sigma", sigma=header), column=header)
    if is_error(header):
        raise InputError("lab.other_error_as_weight", Cure("lab.choose_sigma", sigma=...), column=header)


def is_dilution(header: str) -> bool:
    return bool(_DILUTION.search(_plain(header)))


def with_controls(data: Data) -> Data:
    """With the rows marked QC, in a column that marks others as standards: elsewhere QC may be Quebec."""
    if (table := data.table) is None or len(data.x) > 1 or data.x[0].category:
        return data
    examined = evenly_spaced(len(table.rows), _ROWS_EXAMINED).tolist()
    marked = np.zeros(len(table.rows), bool)
    for column in table.columns:
        if column.kind != "text":
            continue
        standards = sum(bool(_STANDARD.match(column.text(index).strip())) for index in examined)
        if standards >= min(3, len(examined) / 3):
            marked |= column.written_like(_CONTROL)
    return replace(data, controls=marked) if marked.any() else data


def _plain(header: str) -> str:
    return unicodedata.normalize("NFKC", header).lower().strip()
