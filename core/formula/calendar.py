"""The parts of a date that seasons are made from. No typed name can spell these functions."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from ..base.display import LAST_SERIAL
from ..base.serials import moments_of

MONTH, MONTH_OF_COUNT, QUARTER, WEEKDAY = "#month", "#month_of_count", "#quarter", "#weekday"
_CYCLE = 146_097  # days


def _month(serials: Any) -> Any:
    dated = np.abs(serials) <= LAST_SERIAL
    return np.where(dated, _months()[np.floor(np.where(dated, serials, 0)).astype(np.int64) % _CYCLE], np.nan)


@cache
def _months() -> Any:
    """By serial number, for the 400 years after which the calendar repeats."""
    return moments_of(np.arange(_CYCLE, 2.0 * _CYCLE)).astype("M8[M]").astype(np.int64) % 12 + 1


# Each with the same in Excel. Monday is weekday 1.
CALENDAR: dict[str, tuple[Callable[..., Any], str]] = {
    MONTH: (_month, "MONTH({0})"),
    MONTH_OF_COUNT: (lambda count: (count - 1) % 12 + 1, "(MOD({0}-1,12)+1)"),
    QUARTER: (lambda month: (month + 2) // 3, "INT(({0}+2)/3)"),
    WEEKDAY: (lambda serials: (np.floor(serials) - 2) % 7 + 1, "WEEKDAY({0},2)"),
}
