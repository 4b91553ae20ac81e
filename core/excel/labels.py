"""A trendline's label, rounded and laid out as Excel's General format prints it."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal

from ..base.display import Run

_CHARACTERS = 6


@dataclass(frozen=True)
class Label:
    runs: tuple[Run, ...]
    constant: Decimal  # as printed: the intercept, or the multiplier of `exp` and `power`
    slopes: tuple[Decimal, ...]  # as printed, in ascending powers

    @property
    def text(self) -> str:
        """As it comes out when copied from the chart, with its exponents flattened."""
        return "".join(text for text, _ in self.runs)


def label_of(family: str, constant: Decimal, slopes: Sequence[float]) -> Label:
    exact = [Decimal(f"{slope:.15g}") for slope in slopes]
    if family in ("exp", "power"):
        # In an exponent the minus sign takes up one of the characters.
        multiplier, rate = general(constant), general(exact[0], _CHARACTERS - (exact[0] < 0))
        base, exponent = ("e", f"{_factor(rate)}x") if family == "exp" else ("x", rate)
        runs = ((f"y = {_factor(multiplier)}{base}", False), (exponent, True))
        return Label(runs, Decimal(multiplier), (Decimal(rate),))

    printed = [general(value) for value in (constant, *exact)]
    parts: list[Run] = []
    for order, number in reversed(list(enumerate(printed))):
        if number == "0":
            continue
        size = number.removeprefix("-")
        plus, minus = (" + ", " - ") if parts else ("", "-")
        sign = plus if size == number else minus
        variable = "ln(x)" if family == "log" else "x"
        parts.append((sign + (_factor(size) + variable if order else size), False))
        if order > 1:
            parts.append((str(order), True))
    values = [Decimal(number) for number in printed]
    return Label((("y = ", False), *(parts or [("0", False)])), values[0], tuple(values[1:]))


def general(value: Decimal, characters: int = _CHARACTERS) -> str:
    """What fits in so many characters, the point included; else one digit in E notation."""
    if not value:
        return "0"
    whole_digits = max(1, value.adjusted() + 1)
    if value.adjusted() >= 2 - characters and whole_digits <= characters:
        places = max(0, characters - 1 - whole_digits)
        number = value.quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP)
        if number.adjusted() < characters:
            return f"{number.normalize():f}"
    digit = Decimal((value.is_signed(), value.as_tuple().digits, 1 - len(value.as_tuple().digits)))
    digit = digit.quantize(Decimal(1), ROUND_HALF_UP)
    return f"{str(digit).removesuffix('0')}E{value.adjusted() + digit.adjusted():+03d}"


def _factor(number: str) -> str:
    return {"1": "", "-1": "-"}.get(number, number)
