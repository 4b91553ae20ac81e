"""How a number may be written. The patterns are matched against shapes, where every digit is 0."""

import re
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

from .options import DecimalMark
from .vocabulary import WORDS, any_of, is_one_of

_CURRENCY = any_of("currency")
_UNIT = (
    r"(?![⁰¹²³⁴-⁹¼-¾])(?:[^\W\d_]|[°℃℉‰\u3300-\u33ff]|/(?!0))"
    r"(?:[^\s0,;|()]|(?<=m)0|(?<=/s)0|(?<=\^)0){0,11}(?: [CF])?"
)
_SUPERSCRIPTS = str.maketrans("⁺⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "+-0123456789")
_POWER = (
    r"(?:[eE]|[dD](?=[-+])|(?P<ten> ?[×xX*·⋅] ?00)(?:\^|\*\*))(?P<exponent>[-+]?0{1,4})"
    r"|(?P<raised_ten> ?[×xX*·⋅] ?00)(?P<raised>[⁺⁻]?[⁰¹²³⁴-⁹]{1,2})"
)
_NUMBER = (
    r"""(?:'|=")?"""  # how spreadsheets are told to keep a number as text
    rf"(?P<before>[-+±ー▲△( ]{{0,4}}(?:(?P<currency>{_CURRENCY})[-+▲△( ]*)?)"
    rf"(?:(?P<counter>{any_of('counter')})|(?P<early_flag>{any_of('flag_before')}))?"
    rf"(?P<digits>[.,]?0(?:[0.,' ]*0)?[.,]?)(?!(?<=0 0)\))(?:{_POWER})?"
    rf"(?P<after>[ )]{{0,3}}(?:(?P<percent>%)|(?P<sign>{_CURRENCY})|(?P<unit>{_UNIT}))?[ )-]{{0,3}})"
    rf"(?P<flag> ?{any_of('flag_after')})?"
)
_TWO_TERMS = r"(0+) ?([^\W\d]+) ?(?=0)"  # 1 h 30 min, 1億2000万円
_ACCOUNTING_ZERO = rf"{_CURRENCY} *-[ ?]*|- *{_CURRENCY}"
_PREFIXES, _MULTIPLES = WORDS["prefixes"], WORDS["multiples"]
_WITH_POINT = r"(0+|0{1,3}(,000)+|00?(,00)+,000|0{1,3}([ ']000)+)(\.0*|\.(000 )+0{1,3})?|\.0+"
_SWAPPED = str.maketrans(".,", ",.")
_LONGEST = 400  # a float written out in full


@dataclass(frozen=True)
class NumberForm:
    digits: str = ""  # as written, with its marks; empty for the accounting format's zero
    start: int = 0
    exponent: tuple[int, int] = (0, 0)  # where its digits lie
    negative_exponent: bool = False
    ten_end: int = 0  # where the two digits end that must be the 10 of ×10^3
    power: int = 0  # one written in superscripts, which a shape keeps
    factor: float = 1  # into the column's unit, as from hours to minutes
    negative: bool = False
    percent: bool = False
    currency: str = ""
    unit: str = ""
    flagged: bool = False  # 12.5*, 12.5 (p)
    larger: "NumberForm | None" = None  # the term before it, in a larger unit

    def reads_with(self, mark: DecimalMark) -> bool:
        digits = self.digits if mark == "." else self.digits.translate(_SWAPPED)
        return not digits or bool(re.fullmatch(_WITH_POINT, digits))

    @property
    def two_way(self) -> bool:
        """As 1,234 and 12.345 are."""
        return self.digits[-4:] in (".000", ",000") and self.reads_with(".") and self.reads_with(",")

    def places(self) -> list[int]:
        """Where the digits lie."""
        return [self.start + at for at, character in enumerate(self.digits) if character == "0"]

    def decimals(self, mark: DecimalMark) -> int:
        return self.digits.partition(mark)[2].count("0") + 2 * self.percent - self.power


@lru_cache(256)
def measure_of(unit: str) -> tuple[str, Fraction]:
    """The unit without its prefix, and how many of that it makes: ("g", 1000) for kg."""
    for base, others in WORDS["other_units"].items():
        if size := next((size for names, size in others.items() if re.fullmatch(names, unit)), None):
            return base, Fraction(size)
    if unit[:1] in _PREFIXES and is_one_of(unit[1:], "prefixable"):
        return unit[1:].replace("l", "L"), Fraction(10) ** _PREFIXES[unit[0]]
    if (multiple := unit if unit in _MULTIPLES else re.sub("[^百千万億兆].*", "", unit)) in _MULTIPLES:
        return unit.removeprefix(multiple), Fraction(10 ** _MULTIPLES[multiple])
    return unit.replace("l", "L"), Fraction(1)


def is_flag(unit: str) -> bool:
    """Whether letters after a number may only mark it, as p does a provisional figure."""
    return is_one_of(unit, "flag_letters") and (len(unit) == 1 or measure_of(unit)[1] == 1)


@lru_cache(4096)
def number_form(form: str) -> NumberForm | None:
    if "0" not in form:
        return NumberForm() if "-" in form and re.fullmatch(_ACCOUNTING_ZERO, form) else None
    if len(form) > _LONGEST:
        return None
    if not (match := re.fullmatch(_NUMBER, form)):
        return _sum_of_terms(form)
    negative, unit = _is_negative(match), match["unit"] or ""
    a_name = not is_one_of(unit, "counted") if match["counter"] == "第" else is_one_of(unit, "naming")
    if negative is None or a_name:
        return None
    exponent = match["exponent"] or ""
    if match["currency"]:  # $5m is no length
        unit = WORDS["of_money"].get(unit.lower(), unit)
    number = NumberForm(
        digits=match["digits"],
        start=match.start("digits"),
        exponent=(match.end("exponent") - exponent.count("0"), match.end("exponent")),
        negative_exponent="-" in exponent,
        ten_end=max(0, match.end("ten"), match.end("raised_ten")),
        power=int((match["raised"] or "0").translate(_SUPERSCRIPTS)),
        negative=negative,
        percent=bool(match["percent"]),
        currency=(match["currency"] or match["sign"] or "").replace("\\", "¥"),  # one code in cp932
        unit=(match["counter"] or "").strip().lower() + unit,
        flagged=bool(match["flag"] or match["early_flag"]) or form.count(")") > form.count("("),
    )
    return number if number.reads_with(".") or number.reads_with(",") else None


def _sum_of_terms(form: str) -> NumberForm | None:
    if not (first := re.match(_TWO_TERMS, form)) or not (rest := re.fullmatch(_NUMBER, form[first.end() :])):
        return None
    unit = rest["unit"] or ""
    (base, size), (larger_base, larger_size) = measure_of(unit), measure_of(first[2])
    counts_on = larger_base == base != "" or first[2] in "千万億兆"  # but 4k7 is 4.7k
    if not counts_on or larger_size <= size or rest["digits"].strip("0.,"):
        return None
    larger = NumberForm(first[1], factor=float(larger_size / size))
    return NumberForm(rest["digits"], first.end(), unit=unit, larger=larger)


def _is_negative(match: re.Match[str]) -> bool | None:
    """None if the signs make no sense together."""
    before, after = match["before"], match["after"]
    # A dash also closes a round price: ¥1,000- and 5,- are positive.
    closes_price = match["currency"] in ("¥", "\\") or match["digits"][-1] != "0"
    minuses = sum(map(before.count, "-ー▲△")) + (after.endswith("-") and not closes_price)
    brackets = before.count("(")
    closed = after.count(")") == brackets or (not brackets and len(match["digits"]) > 2)  # 16.4) is flagged
    if minuses + before.count("+") > 1 or brackets > 1 or not closed or "--" in after:
        return None
    return bool(minuses or brackets)
