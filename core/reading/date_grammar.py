"""How a date or time may be written. The patterns are matched against shapes, where every digit is 0."""

import re
from dataclasses import dataclass

_ENGLISH = "january february march april may june july august september october november december"
_OTHER_LANGUAGES = (
    "januar februar märz april mai juni juli august september oktober november dezember",
    "jänner feber mrz april mai juni juli august september oktober november dezember",
    "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
    "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
    "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre",
    "janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro",
    "januari februari maart april mei juni juli augustus september oktober november december",
    "januari februari mrt april maj juni juli augusti september oktober november december",
)
_MONTHS = {
    name[:length]: month
    for names in (*_OTHER_LANGUAGES, _ENGLISH)
    for month, name in enumerate(names.split(), 1)
    for length in (3, 4, None)
    if name[:length] != "jui"
}
_YEAR_BEFORE_ERA = {"令和": 2018, "平成": 1988, "昭和": 1925, "大正": 1911, "明治": 1867}
ERA_STARTS = sorted(_YEAR_BEFORE_ERA.values())  # each era's year 0
_YEAR_BEFORE_ERA |= {"r": 2018, "h": 1988, "s": 1925, "令": 2018, "平": 1988, "昭": 1925}

_ERA = rf"(?P<era>{'|'.join(_YEAR_BEFORE_ERA)})\.? ?(?:(?P<year>00?)|元)"
_NAME = r"(?P<name>[^\W\d_]{3,10})\.?"
_DAY = r"(?P<day>00?)(?:st|nd|rd|th|er|\.)?"
_KANJI_MONTH = r" ?(?P<month>00?) ?月(?:[度分末]| ?(?P<day>00?) ?日)?"
# `first`, `second` and `third` are the fields whose order the column must settle.
_DATES = (
    r"(?P<year>0000)([-/.]) ?(?P<month>00?)\2 ?(?P<day>00?)\.?",
    r"(?P<first>00?)(?P<mark>[-/.]) ?(?P<second>00?)(?P=mark) ?(?:(?P<year>0000)|(?P<third>00))",
    r"(?P<first>00?)(?P<mark>/|\.(?=00?\.))(?P<second>00?)\.?",
    r"(?P<year>0000)(?:[-/]|-?m)(?P<month>00?)",
    r"(?P<month>00?)[-/](?P<year>0000)",
    r"(?:(?P<year>0000)[/年 ] *)?(?P<month>00?)月? ?[-~〜] ?00?(?:\.|月期?)",  # a span of months is its first
    rf"(?P<year>0000) {_NAME}-[a-z]{{3}}",
    rf"{_NAME}-[a-z]{{3}} (?P<year>0000)",
    r"(?P<year>0000)[-/ ]?q(?P<quarter>0)",
    r"q(?P<quarter>0)[-/ ]?(?P<year>0000)",
    rf"(?:(?P<year>0000|00) ?年)?{_KANJI_MONTH}",
    rf"{_ERA} ?年(?:度|{_KANJI_MONTH})?",
    rf"{_ERA}[-/.](?P<month>00?)(?:[-/.](?P<day>00?))?",
    rf"{_DAY}[-/ ]?(?:de |of )?{_NAME}(?:,?[-/ ]?(?:de )?(?P<year>0000|00))?",
    rf"{_NAME}[-/ ]{_DAY}(?:, ?|[-/ ])(?P<year>0000|00)",
    rf"{_NAME}(?:,?[-/ ]?(?P<year>0000)|(?:[-/]| ?')(?P<year_or_day>00)|[- ]{_DAY})?",
    rf"(?P<year>0000)[-/ ]{_NAME}(?:[-/ ]{_DAY})?",
    r"(?P<year>0000)(?P<month>00)(?P<day>00)",  # before a time; alone it is a number
)
_WEEKDAY = (
    r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6}\.?,? "
    r"| ?\((?:[月火水木金土日]|[a-z]{3})\)| ?[月火水木金土日]曜日?"
)
_CLOCK = (
    r"(?<![0:])(?P<minus>^-)?(?P<half>午前|午後)? ?(?P<hour>0{1,5})(?::|時(?=0)|時間(?=0))(?P<minute>00?)分?"
    r"(?::?(?P<seconds>00?)秒?)?(?:[.,](?P<fraction>0{1,9}))? ?(?P<meridiem>[ap]\.?m\.?)?"
    r" ?(?:z|utc|gmt|jst)?(?:(?P<zone>[-+])(?P<zone_hour>00)(?::?(?P<zone_minute>00))?)?$"
)
_WORDS = ("mark", "era", "name", "minus", "half", "meridiem", "zone")
_LONGEST = 60


@dataclass(frozen=True)
class DateForm:
    spans: dict[str, tuple[int, int]]  # where each field's digits lie
    words: dict[str, str]

    @property
    def month(self) -> int:
        """The month that is named, or 0."""
        return _MONTHS.get(self.words.get("name", ""), 0)

    @property
    def year_before_era(self) -> int:
        return _YEAR_BEFORE_ERA.get(self.words.get("era", ""), 0)

    @property
    def afternoon(self) -> bool | None:
        """None on the 24-hour clock."""
        half = self.words.get("half") or self.words.get("meridiem")
        return None if half is None else half.startswith(("午後", "p"))


def date_form(form: str) -> DateForm | None:
    text = form.lower()
    if (
        len(text) != len(form)
        or len(text) > _LONGEST
        or not ("0" in text or "元年" in text or text.rstrip(".") in _MONTHS)
    ):
        return None
    text = re.sub(_WEEKDAY, lambda weekday: " " * len(weekday[0]), text)
    clock = re.search(_CLOCK, text)
    if clock:
        text = re.sub(r"(?<=0)[t_]$|,? *$", "", text[: clock.start()])
    matches = [clock] if clock else []
    if text.strip():
        if not (date := _date(text)):
            return None
        matches.append(date)
    found = [(key, match) for match in matches for key, value in match.groupdict().items() if value]
    spans = {key: match.span(key) for key, match in found if key not in _WORDS}
    return DateForm(spans, {key: match[key] for key, match in found if key in _WORDS})


def leads_a_run(text: str) -> bool:
    """Whether bare numbers may follow `text`: a year such as 平成29年度, or its month or quarter."""
    eras = "|".join(_YEAR_BEFORE_ERA)
    return bool(re.fullmatch(rf"(?:{eras})?[\d\s元]+(?:年度?|[年/][\d\s]+月?|Q\d)", text))


def _date(text: str) -> re.Match[str] | None:
    start, stop = len(text) - len(text.lstrip()), len(text.rstrip())
    for pattern in _DATES:
        match = re.compile(pattern).fullmatch(text, start, stop)
        if match and match.groupdict().get("name", "may") in _MONTHS:
            return match
    return None
