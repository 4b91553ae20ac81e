"""From E = Σ(y − ax − b)² to a and b, each step as LaTeX in symbols and in the data's numbers."""

import re
from dataclasses import dataclass
from decimal import Decimal, localcontext

from ..base.display import rounded
from ..base.messages import Message
from .subject import Subject

DIGITS = 8
# A sum this far below its terms is an exact 0 that rounding left crumbs of.
_CRUMB = Decimal("1e-40")
_BY_A, _BY_B = r"\frac{\partial E}{\partial a}", r"\frac{\partial E}{\partial b}"


@dataclass(frozen=True)
class Sums:
    """Over every row, with x measured from the subject's origin."""

    n: Decimal
    x: Decimal
    y: Decimal
    xx: Decimal
    xy: Decimal
    yy: Decimal


@dataclass(frozen=True)
class Step:
    title: Message
    symbols: str
    numbers: str


def sums_of(subject: Subject) -> Sums:
    exact = subject.comparison.fit.exact
    (n, x), (_, xx) = exact.gram
    (b, a), origin, yy = exact.coefficients, Decimal(repr(subject.origin)), exact.y_squares
    with localcontext(exact.context):
        x, xx, b = x - n * origin, xx - 2 * origin * x + n * origin**2, b + a * origin
        # The exact solution satisfies the normal equations, so they give the sums with y back.
        y, xy = a * x + b * n, a * xx + b * x
        x = x if subject.x_mean else Decimal()
        y = y if subject.y_mean else Decimal()
        xy = xy if xy * xy > _CRUMB * xx * yy else Decimal()
    return Sums(n, x, y, xx, xy, yy)


def derivation(subject: Subject) -> list[Step]:
    sums = sums_of(subject)
    return [*_to_normal_equations(sums), _from_sums(subject, sums), _from_covariance(subject)]


def _to_normal_equations(s: Sums) -> list[Step]:
    squared = (s.xx, "a^2"), (2 * s.x, "ab"), (s.n, "b^2")
    expanded = _polynomial(*squared, (-2 * s.xy, "a"), (-2 * s.y, "b"), (s.yy, ""))
    return [
        Step(
            Message("learn.step_error"),
            r"E = \sum (y - ax - b)^2",
            f"E = {expanded}",
        ),
        Step(
            Message("learn.step_derivatives"),
            _aligned(rf"{_BY_A} &= -2 \sum x\,(y - ax - b) = 0", rf"{_BY_B} &= -2 \sum (y - ax - b) = 0"),
            _aligned(
                rf"{_BY_A} &= {_polynomial((2 * s.xx, 'a'), (2 * s.x, 'b'), (-2 * s.xy, ''))} = 0",
                rf"{_BY_B} &= {_polynomial((2 * s.x, 'a'), (2 * s.n, 'b'), (-2 * s.y, ''))} = 0",
            ),
        ),
        Step(
            Message("learn.step_normal"),
            _aligned(r"a \sum x^2 + b \sum x &= \sum xy", r"a \sum x + b\,n &= \sum y"),
            _aligned(
                f"{_polynomial((s.xx, 'a'), (s.x, 'b'))} &= {_number(s.xy)}",
                f"{_polynomial((s.x, 'a'), (s.n, 'b'))} &= {_number(s.y)}",
            ),
        ),
    ]


def _from_sums(subject: Subject, sums: Sums) -> Step:
    n, x, y, xx, xy = map(_factor, (sums.n, sums.x, sums.y, sums.xx, sums.xy))
    a, b = subject.best
    return Step(
        Message("learn.step_sums"),
        _aligned(
            r"a &= \frac{n \sum xy - \sum x \sum y}{n \sum x^2 - (\sum x)^2}",
            r"b &= \frac{\sum y - a \sum x}{n}",
        ),
        _aligned(
            rf"a &= \frac{{{n} \times {xy} - {x} \times {y}}}{{{n} \times {xx} - {x}^2}} = {_number(a)}",
            rf"b &= \frac{{{y} - {_factor(a)} \times {x}}}{{{n}}} = {_number(b)}",
        ),
    )


def _from_covariance(subject: Subject) -> Step:
    a, b = subject.best
    variance = subject.x_variation / subject.n
    return Step(
        Message("learn.step_covariance"),
        _aligned(
            r"a &= \frac{\mathrm{Cov}(x, y)}{\mathrm{Var}(x)}"
            r" = \frac{\frac1n \sum (x - \bar x)(y - \bar y)}{\frac1n \sum (x - \bar x)^2}",
            r"b &= \bar y - a \bar x",
        ),
        _aligned(
            rf"a &= \frac{{{_number(a * variance)}}}{{{_number(variance)}}} = {_number(a)}",
            rf"b &= {_number(subject.y_mean)} - {_factor(a)} \times {_factor(subject.x_mean)} = {_number(b)}",
        ),
    )


def _aligned(*lines: str) -> str:
    return r"\begin{aligned}" + r" \\[0.6em] ".join(lines) + r"\end{aligned}"


def _number(value: Decimal | float) -> str:
    return re.sub(r"E(.+)", lambda power: rf" \cdot 10^{{{int(power[1])}}}", rounded(value, DIGITS))


def _factor(value: Decimal | float) -> str:
    text = _number(value)
    return f"({text})" if value < 0 or "^" in text else text


def _polynomial(*terms: tuple[Decimal, str]) -> str:
    """A term that is 0 stays, so that the numbers line up with the symbols."""
    text = " ".join(f"{'-' if value < 0 else '+'} {_number(abs(value))}{symbol}" for value, symbol in terms)
    return text.removeprefix("+ ")
