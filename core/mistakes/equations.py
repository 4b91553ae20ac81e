"""A trendline's label as a claim. Copying flattens its exponents, so some labels read two ways."""

import re

from ..problem.model import POLYNOMIALS
from .claims import NUMBER, UNSIGNED, Claim, Typed

_FACTOR = rf"[+-]?(?:{UNSIGNED})?"
_EXPONENTIAL = re.compile(rf"({_FACTOR})(?:e\^?|(?i:exp))[({{]?({_FACTOR})[xX][)}}]?")
_POWER = re.compile(rf"({_FACTOR})[xX]\^?[({{]?({NUMBER})[)}}]?")
_TERM = re.compile(
    rf"([+-](?:{UNSIGNED})?)(?:(?P<log>(?:ln|log|log10)\(?x\)?)|(?P<x>x)(?:\^?(?P<order>[0-9]{{1,2}}))?)?",
    re.IGNORECASE,
)
_ZERO = Typed.of("0", implied=True)


def equation_claims(right_side: str) -> list[Claim]:
    """The likelier reading first."""
    text = re.sub(r"[\s*×·]", "", right_side)
    if re.search(r"[0-9.]\s+[0-9.]", right_side):
        return []
    claims = []
    # No exponent has a leading zero, so 3e-05x is E notation.
    if (parts := _EXPONENTIAL.fullmatch(text)) and not re.match(r"[+-]?0[0-9]", parts[2]):
        claims.append(Claim((_factor(parts[1]), _factor(parts[2])), model="exp"))
    is_sum = re.search(r"[xX]\s+[+-]|[xX][+-]\s|[xX]\+", right_side)
    if (parts := _POWER.fullmatch(text)) and not is_sum:
        claims.append(Claim((_factor(parts[1]), Typed.of(parts[2])), model="power"))
    return claims + _sum_claims(text if text.startswith(("+", "-")) else f"+{text}")


def _sum_claims(text: str) -> list[Claim]:
    matches = list(_TERM.finditer(text))
    if "".join(match[0] for match in matches) != text or any(len(match[0]) == 1 for match in matches):
        return []
    terms = {_term_name(match): _factor(match[1]) for match in matches}
    if len(terms) < len(matches):
        return []
    constant = terms.pop("intercept", _ZERO)
    if "log" in terms:
        return [Claim((constant, terms["log"]), model="log")] if len(terms) == 1 else []
    if "x1" in terms and len(terms) > 1 and "^" not in text:  # several x columns
        return [Claim((constant, *terms.values()), ("intercept", *terms))]
    powers = {int(name[1:] or 1): number for name, number in terms.items()}
    order = max(powers, default=1)
    model = "linear" if order == 1 else f"poly{order}"
    if 0 in powers or len(powers) < len(terms) or (order > 1 and model not in POLYNOMIALS):
        return []
    return [Claim((constant, *(powers.get(k, _ZERO) for k in range(1, order + 1))), model=model)]


def _term_name(term: re.Match[str]) -> str:
    if term["x"]:
        return f"x{term['order'] or ''}"
    return "log" if term["log"] else "intercept"


def _factor(text: str) -> Typed:
    return Typed.of(f"{text}1", implied=True) if text in ("", "+", "-") else Typed.of(text)
