"""Whether a column's values suit a logarithmic axis."""

from ..problem.data import Variable

_DECADES = 30.0  # the ratio of the largest value to the least above 0


def least_positive(variable: Variable) -> float | None:
    """None unless the values can stand on a log axis. A zero can: it is drawn at the axis' end."""
    (low, high), values = variable.extent, variable.values
    if variable.kind != "number" or low < 0 or high <= 0:
        return None
    return low or float(values[values > 0].min())


def spans_decades(variable: Variable) -> bool:
    least = least_positive(variable)
    return least is not None and variable.extent[1] > _DECADES * least
