"""How people in a locale, such as "de-CH", write numbers."""

from functools import cache


@cache
def decimal_mark(locale: str | None) -> str:
    """A point, unless the locale is known to use a comma."""
    if not locale:
        return "."
    from babel import Locale, UnknownLocaleError
    from babel.numbers import get_decimal_symbol

    try:
        return "," if get_decimal_symbol(Locale.parse(locale.replace("-", "_"))) == "," else "."
    except (UnknownLocaleError, ValueError):
        return "."
