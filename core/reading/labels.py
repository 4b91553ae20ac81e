"""Words that mark a row as a summary of others. They prove nothing, and only lower the proof needed."""

import re
from enum import IntEnum
from functools import lru_cache

from .vocabulary import any_of, is_one_of

SUMMARY_WORDS = rf"\b{any_of('sum', 'mean')}\b|{any_of('summary_hint')}"


class Label(IntEnum):
    NONE = 0
    HINT = 1  # East Total, Max, Slope: as likely a name
    MEAN = 2
    SUM = 3


@lru_cache(4096)
def label_of(form: str) -> Label:
    if len(form) > 60 or len(form.split()) > 3:
        return Label.NONE
    word = re.sub(r"(?<=.)\(.*\)$|[\s:.*_【】\[\]<>=()]", "", form.lower())
    if is_one_of(word, "sum", "other_sum"):
        return Label.SUM
    if is_one_of(word, "mean", "other_mean"):
        return Label.MEAN
    hinted = is_one_of(word, "statistic") or re.search(SUMMARY_WORDS, form, re.ASCII)
    return Label.HINT if hinted else Label.NONE


def build_of(form: str) -> int:
    """A code for whether a cell has letters and digits, and which first: A1 and Lot 27 are built alike."""
    runs = re.sub(r"0+", "0", re.sub(r"[^\W\d]+", "a", re.sub(r"\W", "", form)))
    return ("", "a", "0", "a0", "0a").index(runs[:2])
