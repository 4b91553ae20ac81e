"""Why a formula cannot be fitted to these data at all."""

import math
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from ...base.arrays import Floats, Mask
from ...base.display import in_full
from ...base.errors import InputError
from ...base.messages import Message
from ...formula import Binary, Call, Negate, Node, Number, evaluate, names, to_excel
from ...formula.tree import children, walk
from .curve import Curve
from .rows import Rows


def check_settings(
    parameters: Sequence[str], start: Mapping[str, float], bounds: Mapping[str, tuple[float, float]]
) -> None:
    for name in (*start, *bounds):
        if name not in parameters:
            raise InputError("nonlinear.unknown_parameter", name=name, parameters=list(parameters))
    for name, (lower, upper) in bounds.items():
        if not lower <= upper or lower == math.inf or upper == -math.inf:
            raise InputError("nonlinear.empty_bounds", name=name)
    for name, value in start.items():
        lower, upper = bounds.get(name, (-math.inf, math.inf))
        if not math.isfinite(value):
            raise InputError("nonlinear.start_not_a_number", name=name)
        if not lower <= value <= upper:
            bound = in_full(lower if value < lower else upper)
            raise InputError("nonlinear.start_out_of_bounds", name=name, value=in_full(value), bound=bound)


def check_domain(tree: Node, rows: Rows) -> None:
    """Refuse a part that fails whatever the parameters are, the innermost first."""
    for node in _always_needed(tree):
        known = node
        if isinstance(node, Binary) and node.operator == "/" and not rows.x.keys() >= set(names(node)):
            known = Binary("/", Number(0.0), node.right)
        if _is_fitted_power(node, rows):
            known = Call("SQRT", children(node)[:1])
        if rows.x.keys() >= set(names(known)):
            failed = np.broadcast_to(~np.isfinite(evaluate(known, rows.x)), len(rows))
            if failed.any():
                where = _where(rows, failed)
                general = InputError("nonlinear.undefined_part", part=to_excel(node), where=where)
                raise _negated_base(node, where) or general


def _always_needed(node: Node) -> Iterator[Node]:
    """A branch of IF may fail in the rows that take the other."""
    parts = children(node)
    for part in parts[:1] if isinstance(node, Call) and node.function == "IF" else reversed(parts):
        yield from _always_needed(part)
    yield node


def never_finite(curve: Curve, rows: Rows, points: Floats) -> InputError:
    """The error for a formula that failed at every point tried. It names the row that fails most."""
    failures = (~np.isfinite(curve.fitted(np.nan_to_num(points, nan=1.0), rows))).sum(axis=0)
    where = _where(rows, failures == failures.max())
    reasons = (_negated_base(node, where) for node in walk(curve.tree))
    return next(filter(None, reasons), InputError("nonlinear.undefined", where=where))


def _negated_base(node: Node, where: str) -> InputError | None:
    """The error for -x^b, whose minus Excel applies first, unless b is a whole number."""
    match node:
        case Binary("^", Negate(base), exponent) if not isinstance(exponent, Number) or exponent.value % 1:
            other = to_excel(Negate(Binary("^", base, exponent)))
            return InputError("nonlinear.negative_base", where=where, read=to_excel(node), other=other)
    return None


def zero_bases(tree: Node, rows: Rows) -> Iterator[Message]:
    """A power of 0 keeps its exponent above 0, which stops a falling curve from converging."""
    for node in walk(tree):
        if _is_fitted_power(node, rows):
            zero = np.broadcast_to(evaluate(children(node)[0], rows.x) == 0, len(rows))
            if zero.any():
                yield Message("nonlinear.zero_base", part=to_excel(node), where=_where(rows, zero))


def far_from_zero(rows: Rows) -> Iterator[Message]:
    """Measured from x = 0, a curve on dates can need a multiplier that no float holds."""
    for name, x in rows.x.items():
        if np.abs(x).min() > np.ptp(x):
            first = float(x[np.abs(x).argmin()])
            shifted = f"({name}{'-' if first > 0 else '+'}{in_full(abs(first))})"
            yield Message("nonlinear.far_from_zero", shifted=shifted, scaled=f"({name}/{in_full(first)})")


def _is_fitted_power(node: Node, rows: Rows) -> bool:
    """Whether this is a power of known numbers, with a parameter in its exponent."""
    if not isinstance(node, Binary) or node.operator != "^":
        return False
    return rows.x.keys() >= set(names(node.left)) and not rows.x.keys() >= set(names(node.right))


def _where(rows: Rows, failed: Mask) -> str:
    return ", ".join(f"{name} = {in_full(column[failed.argmax()])}" for name, column in rows.x.items())
