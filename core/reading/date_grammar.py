"""How a date or time may be written. The patterns are matched against shapes, where every digit is 0."""

import re
from dataclasses import dataclass
from functools import lru_cache

from .vocabulary import WORDS, any_of

_MONTHS = {
    name[:length]: month
    for names in WORDS["month_names"]
    for month, name in enumerate(names.split(), 1)
    for length in (3, 4, None)
    if name[:length] != "jui"
}
_YEAR_BEFORE_ERA: dict[str, int] = WORDS["eras"]
ERA_STARTS = sorted(set(_YEAR_BEFORE_ERA.values()))

_ERA = rf"(?P<era>{'|'.join(_YEAR_BEFORE_ERA)})\.? ?(?:(?P<year>00?)|元)"
_NAME = r"(?P<name>[^\W\d_]{3,10})\.?"
_DAY = r"(?P<day>00?)(?:st|nd|rd|th|er|\.)?"
_KANJI_MONTH = r" ?(?P<month>00?) ?月(?:[度分末]| ?(?P<day>00?) ?日)?"
# `first`, `second` and `third` are the fields whose order the column must settle.
_DATES = (
    r"(?P<year>0000)([-/.]) ?(?P<month>00?)\2 ?(?P<day>00?)\.?",
    r"(?P<first>00?)(?P<mark>[-/.]) ?(?P<second>00?)(?P=mark) ?(?:(?P<year>0000)|(?P<third>00|(?<=/)0))",
    r"(?P<first>00?)(?P<mark>/|\.(?=00?\.))(?P<second>00?)\.?",
    r"(?P<year>0000)(?:[-/]|-?m)(?P<month>00?)",
    r"(?P<month>00?)[-/](?P<year>0000)",
    r"(?:(?P<year>0000)[/年 ] *)?(?P<month>00?)月? ?(?P<span>[-~〜]) ?00?(?:\.|月期?)",  # read as its first
    rf"{_ERA} ?年 ?(?P<month>00?)月? ?(?P<span>[-~〜]) ?00?月期?",
    rf"(?:(?P<year>0000) )?{_NAME}(?P<span>-)(?:mar|jun|sep|dec)",
    rf"{_NAME}(?P<span>-)(?:mar|jun|sep|dec) (?P<year>0000)",
    r"(?P<year>0000)[-/ ]?q(?P<quarter>0)",
    r"(?P<year>0000)年 ?第(?P<quarter>0)四半期",
    r"q(?P<quarter>0)[-/ ]?'?(?P<year>0000|(?<!0)00)",
    r"(?P<quarter>0)q[-/ ']?(?P<year>0000|00)",
    rf"(?:(?P<year>0000|00) ?年)?{_KANJI_MONTH}",
    rf"{_ERA} ?年(?:度|{_KANJI_MONTH})?",
    rf"{_ERA}[-/.](?P<month>00?)(?:[-/.](?P<day>00?))?",
    rf"{_DAY}[-/ ]?(?:de |of )?{_NAME}(?:,?[-/ ]?(?:de )?(?P<year>0000|00))?",
    rf"{_NAME}[-/ ]{_DAY}(?:, ?|[-/ ])(?P<year>0000|00)",
    rf"{_NAME}(?:,?[-/ ]?(?P<year>0000)|(?:[-/]| ?')(?P<year_or_day>00)|[- ]{_DAY})?",
    rf"(?P<year>0000)[-/ ]{_NAME}(?:[-/ ]{_DAY})?",
    r"(?P<year>0000)(?P<month>00)(?P<day>00)",  # before a time; alone it is a number
)
_BESIDE = (  # a weekday, or a flag
    r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6}\.?,? "
    r"| ?\((?:[月火水木金土日]|[a-z]{3})\)| ?[月火水木金土日]曜日?"
    rf"|(?: ?{any_of('flag_after')}| [pr]|(?<=月)[pr]|[¹²³⁴-⁹]+)$"
)
_CLOCK = (
    r"(?<![0:])(?P<minus>^-)?(?P<half>午前|午後)? ?(?P<hour>0{1,5})"
    r"(?:(?::|時|時間)(?P<minute>00?)分?|(?(half)時|(?:(?= [ap]\.?m\.?$)|(?<=日0)時|(?<=日00)時)))"
    r"(?::?(?P<seconds>00?)秒?)?(?:[.,](?P<fraction>0{1,9}))? ?(?P<meridiem>[ap]\.?m\.?)?"
    r" ?(?:z|utc|gmt|jst)?(?:(?P<zone>[-+])(?P<zone_hour>00)(?::?(?P<zone_minute>00))?)?$"
)
_WORDED = ("mark", "era", "name", "minus", "half", "meridiem", "zone", "span")
_LONGEST = 60


@dataclass(frozen=True)
class DateForm:
    spans: dict[str, tuple[int, int]]  # where each field's digits lie
    words: dict[str, str]
    month: int  # the one that is named, or 0
    year_before_era: int


@lru_cache(4096)
def date_form(form: str) -> DateForm | None:
    text = form.lower()
    could_be = "0" in text or "元年" in text or re.split(r"[\W¹²³⁴-⁹]", text)[0] in _MONTHS
    if not could_be or len(text) != len(form) or len(text) > _LONGEST or "0 pM" in form:
        return None
    text = re.sub(_BESIDE, lambda found: " " * len(found[0]), text).rstrip()
    clock = re.search(_CLOCK, text)
    if clock:
        text = re.sub(r"(?<=0)[t_]$|,? *$", "", text[: clock.start()])
    matches = [clock] if clock else []
    if text.strip():
        if not (date := _date(text)):
            return None
        matches.append(date)
    found = [(key, match) for match in matches for key, value in match.groupdict().items() if value]
    spans = {key: match.span(key) for key, match in found if key not in _WORDED}
    words = {key: match[key] for key, match in found if key in _WORDED}
    return DateForm(
        spans, words, _MONTHS.get(words.get("name", ""), 0), _YEAR_BEFORE_ERA.get(words.get("era", ""), 0)
    )


def months_in(form: str) -> int:
    """How long a period this shape names: 12 for a year, 0 for a day or less, and -1 if it is no date."""
    if not (date := date_form(form)):
        return -1
    if date.spans.keys() & {"day", "first", "hour", "year_or_day"}:
        return 0
    if "quarter" in date.spans or "span" in date.words:
        return 3
    return 1 if date.month or "month" in date.spans else 12


def _date(text: str) -> re.Match[str] | None:
    start, stop = len(text) - len(text.lstrip()), len(text.rstrip())
    for pattern in _DATES:
        match = re.compile(pattern).fullmatch(text, start, stop)
        if match and match.groupdict().get("name", "may") in _MONTHS:
            return match
    return None
