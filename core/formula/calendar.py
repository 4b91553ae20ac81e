"""The parts of a date that seasons are made from. No typed name can spell these functions."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..base.serials import moments_of

MONTH, MONTH_OF_COUNT, QUARTER, WEEKDAY = "#month", "#month_of_count", "#quarter", "#weekday"
_LAST_SERIAL = 2_958_465


def _month(serials: Any) -> Any:
    dated = np.abs(serials) <= _LAST_SERIAL
    months = moments_of(np.where(dated, serials, 0.0)).astype("M8[M]").astype(np.int64)
    return np.where(dated, months % 12 + 1, np.nan)


# Each with the same in Excel. Monday is weekday 1.
CALENDAR: dict[str, tuple[Callable[..., Any], str]] = {
    MONTH: (_month, "MONTH({0})"),
    MONTH_OF_COUNT: (lambda count: (count - 1) % 12 + 1, "(MOD({0}-1,12)+1)"),
    QUARTER: (lambda month: (month + 2) // 3, "INT(({0}+2)/3)"),
    WEEKDAY: (lambda serials: (np.floor(serials) - 2) % 7 + 1, "WEEKDAY({0},2)"),
}
