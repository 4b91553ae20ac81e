"""Words that mark a row as a summary of others. They prove nothing, and only lower the proof needed."""

import re
from enum import IntEnum

_SUM = (
    r"(?:grand|sub|sous)?-?tota(?:l|ls|le|al|ux)|sum|(?:zwischen|gesamt)?summe|(?:ins)?gesamt|somme|suma|soma"
)
_MEAN = r"averages?|avg|ave|mean|mittelwert|durchschnitt|moyenne|promedio|gemiddelde"
WORDS = rf"\b(?:{_SUM}|{_MEAN}|overall|ytd)\b|計|平[ 　]*均|総数|総額|全体|全[ 　]*国|Σ"


class Label(IntEnum):
    NONE = 0
    HINT = 1  # East Total, Max, Slope: as likely a name
    MEAN = 2
    SUM = 3


_WHOLE_LABELS = {
    Label.SUM: rf"{_SUM}|σ|.*[合小総中累集]計|(?:.*(?:[期年月週日q0]|年度))?計|総数|総額|全国|world",
    Label.MEAN: rf"{_MEAN}|[ø⌀]|.*平均値?",
    Label.HINT: (
        r"median|st(?:andar)?d?(?:dev\w*|err\w*)?|var(?:iance)?|%?(?:rsd|cv)%?|(?:min|max)(?:imum)?|mode|range"
        r"|count|n|sd|sem?|all|slope|intercept|r\^?[0²]?|rsq|r-?squared?|correl\w*"
        r"|最[大小高低]値?|中央値|標準[偏誤]差|分散|変動係数|範囲|件数|データ数|傾き|切片|相関係数|決定係数"
    ),
}


def label_of(form: str) -> Label:
    if len(form) > 60 or len(form.split()) > 3:
        return Label.NONE
    word = re.sub(r"(?<=.)\(.*\)$|[\s:.*_【】\[\]<>=()]", "", form.lower())
    for label, pattern in _WHOLE_LABELS.items():
        if re.fullmatch(pattern, word):
            return label
    return Label.HINT if re.search(WORDS, form.lower(), re.ASCII) else Label.NONE


def build_of(form: str) -> int:
    """A code for whether a cell has letters and digits, and which first: A1 and Lot 27 are built alike."""
    runs = re.sub(r"0+", "0", re.sub(r"[^\W\d]+", "a", re.sub(r"\W", "", form)))
    return ("", "a", "0", "a0", "0a").index(runs[:2])
