"""Tail areas and quantiles. SciPy is loaded on first use, since it is slow to import."""

from .errors import InputError


def t_p_value(t: float, df: float) -> float:
    from scipy.special import stdtr

    return float(2 * stdtr(df, -abs(t)))


def t_critical(confidence: float, df: float) -> float:
    """The t that a two-sided interval at this level reaches to."""
    from scipy.special import stdtrit

    return float(-stdtrit(df, (1 - checked_level(confidence)) / 2))


def f_p_value(f: float, numerator_df: int, denominator_df: int) -> float:
    from scipy.special import fdtrc

    return float(fdtrc(numerator_df, denominator_df, f))


def chi_square_p_value(chi_square: float, df: int) -> float:
    from scipy.special import chdtrc

    return float(chdtrc(df, chi_square))


def checked_level(level: float) -> float:
    if not 0 < level < 1:
        raise InputError("input.bad_level", given=float(level))
    return level
