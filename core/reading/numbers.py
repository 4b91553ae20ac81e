"""A column of numbers: its decimal mark and unit are decided once, for all its cells."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from ..base.arrays import Floats, Integers, evenly_spaced
from ..base.decimals import printed_tails, typed_tails
from ..base.display import in_full
from ..base.messages import Message
from ..base.notices import Cure, Notice
from . import arrow
from .grid import Cells
from .number_grammar import NumberForm, is_flag, measure_of, number_form
from .options import DecimalMark, Habits
from .shapes import Group, Shapes

_NINES = [float("9" * whole + "." + "9" * decimals) for whole in range(1, 9) for decimals in range(4)]
# 9.99 and 99.9 are prices and percentages, and -9 and -9.9 temperatures.
_MISSING_CODES = [code for code in _NINES if code > 99.9] + [-code for code in _NINES if code > 9.9]
_MISSING_CODES += [-777, -7777, -888, -8888, -32768, 9.9e37, 9.91e37, -9.9e37]  # the last are SCPI's


@dataclass(frozen=True)
class NumberStyle:
    mark: DecimalMark = "."
    unit: str = ""
    currency: str = ""
    implied: str = ""  # the unit of a bare number, if the header gives one
    flags: bool = False  # whether a letter after a number only marks it
    # If they come round, as hours and years of two digits do: the first that they stand for, and the round.
    earliest: int = 0
    cycle: int = 0

    def accepts(self, form: str) -> NumberForm | None:
        number = number_form(form)
        if number is None or not number.reads_with(self.mark):
            return None
        if self.currency and number.currency not in ("", self.currency):
            return None
        if not (scale := self.scale(number.unit)):
            return None
        power = round(math.log10(scale))  # a power of ten only moves the point, and so loses no digit
        exact = Fraction(10) ** power == scale and not number.larger
        return replace(number, power=number.power + power) if exact else replace(number, factor=float(scale))

    def scale(self, unit: str) -> Fraction | None:
        """What turns a number in `unit` into one in the column's, if anything does."""
        unit = unit or self.implied
        (base, size), (own_base, own_size) = measure_of(unit), measure_of(self.unit)
        # A bare number beside 3万円 is on another scale, where one beside 12 kg is not.
        in_multiples = re.match("[百千万億兆]|M$", self.unit)
        if unit == "M" and self.unit in ("k", "K"):  # alone it is as likely molar
            return Fraction(1000)
        if base == own_base:
            return size / own_size
        flagged = is_flag(unit) and self.flags
        return Fraction(1) if flagged or not (unit or in_multiples) else None

    def read(self, cells: Cells) -> Floats:
        if (self.mark, self.unit) == (".", "") and cells.plain is not None:
            values = cells.plain.copy()
        else:
            values = np.full(len(cells), np.nan)
            for number, group in cells.shapes.groups(self.accepts):
                values[group.rows] = _values(number, group, self.mark)
        values = cells.with_stored(values)
        values[np.isinf(values)] = np.nan
        if self.cycle:
            values = np.where(
                values < self.cycle, self.earliest + (values - self.earliest) % self.cycle, values
            )
        return values

    def tails(self, cells: Cells, values: Floats) -> Floats | None:
        """How far each typed decimal lies from its float, if any has more digits than a float prints."""
        known = np.nan_to_num(values)
        tails, longest = np.zeros(len(cells)) if cells.stored is None else printed_tails(known), 0
        for number, group in cells.shapes.groups(self.accepts):
            digits, places = _decimals(number, group, self.mark)
            if (kept := known[group.rows] != 0).any() and number.factor == 1:
                rows = group.rows[kept]
                tails[rows] = typed_tails(np.abs(known[rows]), digits[kept], places[kept])
                longest = max(longest, digits[kept].max())
        return tails if longest >= 10**15 else None


def shown_mark(shapes: Shapes) -> DecimalMark | None:
    """The decimal mark of most of the cells that can be read with only one."""
    votes = Counter[str]()
    for number, count in _numbers(shapes):
        for mark in (".", ","):
            votes[mark] += count * number.reads_with(mark)
    two_way = {form: found for form in shapes.forms if (found := number_form(form)) and found.two_way}
    for number, group in shapes.groups(two_way.get):  # no group of thousands starts with 0
        votes["." if "." in number.digits else ","] += int((group.digits([number.start]) == 0).sum())
    return None if votes["."] == votes[","] else "." if votes["."] > votes[","] else ","


def unit_in(name: str) -> str:
    """That of bare numbers, as of 500 beside 1 µM under Conc (nM)."""
    return "".join(re.findall(r"[(\[（] ?(\S+?) ?[)\]）]$", name))


def number_style(cells: Cells, name: str, habits: Habits) -> tuple[NumberStyle, list[Message]]:
    if habits.mark != "," and cells.plain is not None:  # little is open, and a sample settles it
        cells = Cells(arrow.take(cells.texts, evenly_spaced(len(cells), 1000)))
    shapes = cells.shapes
    stated = habits.options.decimal or shown_mark(shapes)
    units, currencies, bases = Counter[str](), Counter[str](), Counter[str]()
    for number, count in _numbers(shapes):  # in the order of their first cells
        units[number.unit] += count
        currencies[number.currency] += count * bool(number.currency)
    bare = units.pop("", 0) + (0 if cells.stored is None else int((~np.isnan(cells.stored)).sum()))
    for unit, count in units.items():
        bases[measure_of(unit)[0]] += count
    base, count = max(bases.items(), key=lambda item: item[1], default=("", 0))
    alike = [unit for unit in units if measure_of(unit)[0] == base]
    implied = unit_in(name) if base and measure_of(unit_in(name))[0] == base else ""
    unit = implied or (alike[0] if count >= bare and 2 * count > units.total() else "")
    flags = bare > 0 and not implied and (not unit or all(map(is_flag, alike)))
    currency = max(currencies, key=currencies.__getitem__, default="")
    # Where no cell of the file shows the mark: between semicolons, 980 and 1.250 are of one size.
    written = {number.digits for number, _ in _numbers(shapes)}
    mark = stated or habits.mark or ("," if habits.separator == ";" and {"000", "0.000"} <= written else ".")
    style = NumberStyle(mark, "" if flags else unit, currency, implied, flags)
    notes = [] if stated else list(_two_way_notes(cells, style, name, habits))
    return style, [*notes, *_style_notes(cells, style, name)]


@np.errstate(over="ignore")
def missing_codes(values: Floats) -> list[float]:
    """Loggers write -999 for a missing reading. It is no reading if it lies far from all the others."""
    low, high = np.fmin.reduce(values, initial=0), np.fmax.reduce(values, initial=0)
    if low not in _MISSING_CODES and high not in _MISSING_CODES:
        return []
    coded = np.isin(values, [code for code in _MISSING_CODES if low <= code <= high])
    others = values[~coded & ~np.isnan(values)]
    least, most = others.min(initial=np.inf), others.max(initial=-np.inf)

    def far(code: float) -> bool:
        distance = max(least - code, code - most)
        if code > 0:  # 999 is also a price
            return len(others) > 3 and distance > 5 * (most - least)
        return bool(distance > most - least or (code < -99 and least >= 0))

    return list(filter(far, np.unique(values[coded]).tolist())) if len(others) > 1 else []


@np.errstate(over="ignore")
def stray_zeros(values: Floats) -> Integers:
    """Zeros amid values that never come near zero, as a rate has on holidays."""
    zeros = np.flatnonzero(values == 0)
    amid = len(zeros) and zeros[-1] >= len(zeros) and zeros[0] < len(values) - len(zeros)
    if not amid or len(zeros) >= 0.4 * len(values):
        return zeros[:0]
    others = values[~np.isnan(values) & (values != 0)]
    return zeros if len(np.unique(others)) > 2 and others.min() > 3 * np.ptp(others) else zeros[:0]


def _numbers(shapes: Shapes) -> Iterator[tuple[NumberForm, int]]:
    for form, count in zip(shapes.forms, shapes.counts, strict=True):
        if number := number_form(form):
            yield number, count


def _example(cells: Cells, style: NumberStyle, telling: Callable[[NumberForm], object]) -> dict[str, str]:
    """A cell of a `telling` form, as written and as read. Empty if there is none."""
    forms = {
        form: number for form in cells.shapes.forms if (number := style.accepts(form)) and telling(number)
    }
    for number, group in cells.shapes.groups(forms.get):
        value = _values(number, group, style.mark)[0]
        return {"text": cells.texts[group.rows[0]].as_py(), "value": in_full(value)}
    return {}


def _two_way_notes(cells: Cells, style: NumberStyle, name: str, habits: Habits) -> Iterator[Message]:
    # 1.234 is doubted only where something hints at points between thousands.
    whole = any(number.digits.strip("0") == "" for number, _ in _numbers(cells.shapes))
    doubt_points = style.mark == "," or habits.separator == ";" or (whole and habits.separator != ",")
    cell = _example(cells, style, lambda number: number.two_way and ("," in number.digits or doubt_points))
    if cell:
        text, value, other = cell["text"], cell["value"], "," if style.mark == "." else "."
        as_read = Cure(Message("reading.as_read", value=value), decimal=style.mark)
        cures = Cure("cure.decimal", decimal=other), as_read
        yield Notice("reading.two_way_number", *cures, column=name, text=text, value=value, other=other)


def _style_notes(cells: Cells, style: NumberStyle, name: str) -> Iterator[Message]:
    accepted = [number for form in cells.shapes.forms if (number := style.accepts(form))]
    if any(not number.digits for number in accepted):
        yield Message("reading.accounting_zero", column=name)
    if len({number.percent for number in accepted if number.digits}) > 1:
        yield Message("reading.some_percent", column=name)
    changes: dict[str, Callable[[NumberForm], object]] = {
        "reading.flags_dropped": lambda number: number.flagged or (style.flags and is_flag(number.unit)),
        "reading.units_converted": lambda number: number.larger or style.scale(number.unit) != 1,
        "reading.unit_dropped": lambda number: style.unit and number.unit == style.unit,
    }
    for key, telling in changes.items():
        if any(map(telling, accepted)):
            yield Message(key, column=name, **_example(cells, style, telling))
            return


def _values(number: NumberForm, group: Group, mark: DecimalMark) -> Floats:
    """Each cell respelled as a plain number, which Arrow then rounds correctly."""
    places, exponent = number.places(), range(*number.exponent)
    whole = len(places) - number.decimals(mark)
    digits = "0" * -whole + "#" * len(places) + "0" * (whole - len(places))
    template = f"{'-' * number.negative}0{digits[: max(whole, 0)]}.{digits[max(whole, 0) :]}"
    if exponent:
        template += "e" + "-" * number.negative_exponent + "#" * len(exponent)
    pattern = np.frombuffer(template.encode(), np.uint8)
    plain = np.tile(pattern, (len(group.rows), 1))
    plain[:, pattern == ord("#")] = group.digits([*places, *exponent]) | ord("0")
    values = arrow.to_floats(arrow.strings(plain.ravel(), np.arange(0, plain.size + 1, len(pattern))))
    if ("," if mark == "." else ".") in number.digits:  # 0,123 is not 123
        values = np.where(group.digits([number.start])[:, 0] == 0, np.nan, values)
    if number.ten_end:
        values = np.where(group.integers(number.ten_end - 2, number.ten_end) == 10, values, np.nan)
    return (values + _values(number.larger, group, mark) if number.larger else values) * number.factor


def _decimals(number: NumberForm, group: Group, mark: DecimalMark) -> tuple[Integers, Integers]:
    """Each cell as digits × 10^-places, cut to 18 significant digits."""
    digits = np.zeros(len(group.rows), np.int64)
    exponent = group.integers(*number.exponent)
    places = number.decimals(mark) + (exponent if number.negative_exponent else -exponent)
    for count, digit in enumerate(np.ascontiguousarray(group.digits(number.places()).T)):
        if count < 18:
            digits = digits * 10 + digit
        else:
            full = digits >= 10**17
            digits, places = np.where(full, digits, digits * 10 + digit), places - full
    return digits, places
