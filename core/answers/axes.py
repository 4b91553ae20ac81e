"""Whether a column's values suit a logarithmic axis, and whether they are concentrations or doses."""

import re
import unicodedata

from ..problem.data import Variable

_DECADES = 30.0  # the ratio of the largest value to the least above 0
_AMOUNT = re.compile(
    r"(?<![a-z])(conc|concn|concentration|std|standard|nominal|pp[mbt]|(?-i:[mμunp]M)"
    r"|([mμunp]?(g|mol)|m?I?U) ?/ ?([mμud]?l|k?g))(?![a-z])|濃度|標準液",
    re.IGNORECASE,
)
_DOSE = re.compile(r"(?<![a-z])dos(es?|age)(?![a-z])|用量|投与量", re.IGNORECASE)


def least_positive(variable: Variable) -> float | None:
    """None unless the values can stand on a log axis. A zero can: it is drawn at the axis' end."""
    (low, high), values = variable.extent, variable.values
    if variable.kind != "number" or low < 0 or high <= 0:
        return None
    return low or float(values[values > 0].min())


def spans_decades(variable: Variable) -> bool:
    least = least_positive(variable)
    return least is not None and variable.extent[1] > _DECADES * least


def is_amount(variable: Variable) -> bool:
    """One that is measured, as a dose is not."""
    return bool(_AMOUNT.search(unicodedata.normalize("NFKC", variable.name))) and not _is_dose(variable)


def is_dose_series(variable: Variable) -> bool:
    return (is_amount(variable) or _is_dose(variable)) and spans_decades(variable)


def _is_dose(variable: Variable) -> bool:
    return bool(_DOSE.search(variable.name))
