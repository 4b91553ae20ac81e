"""How people in a locale, such as "de-CH", write numbers and dates."""

from functools import cache
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from babel import Locale


@cache
def decimal_mark(locale: str | None) -> str:
    """A point, unless the locale is known to use a comma."""
    if (known := _known(locale)) is None:
        return "."
    from babel.numbers import get_decimal_symbol

    return "," if get_decimal_symbol(known) == "," else "."


def date_order(locale: str | None) -> Literal["mdy", "dmy", "ymd"]:
    """Month first, unless the locale is known to start otherwise."""
    first = known.date_formats["short"].pattern[0] if (known := _known(locale)) else "M"
    return "dmy" if first == "d" else "ymd" if first == "y" else "mdy"


def _known(locale: str | None) -> "Locale | None":
    if not locale:
        return None
    from babel import Locale, UnknownLocaleError

    try:
        return Locale.parse(locale.replace("-", "_"))
    except (UnknownLocaleError, ValueError):
        return None
