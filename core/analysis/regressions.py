"""A regression that was found in a workbook, as the analysis that fits the same cells in every view."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from ..base.display import in_full
from ..base.errors import InputError
from ..base.tabular import Tabular
from ..mistakes.audit import Audit, Regression
from ..mistakes.audit.book.places import Area
from ..mistakes.audit.book.tree import Call, Node, Ref, bare
from ..problem.model import Model, x_symbols
from ..problem.posing import pose
from ..reading import read_table
from .choices import Analysis
from .preparing import columns_of

_BY_LOGARITHMS = {(True, False): "log", (False, True): "exp", (True, True): "power"}
_MOST_TRIED = 5


def first_in_place(audit: Audit, data: bytes) -> tuple[Regression, Analysis] | None:
    """The first regression that can be fitted on the workbook's own cells."""
    for run in audit.runs[:_MOST_TRIED]:
        if analysis := in_place(run[0], data):
            return run[0], analysis
    return None


def in_place(regression: Regression, data: bytes) -> Analysis | None:
    """None unless x and y are cells side by side in the workbook `data`, or their logarithms."""
    if analysis := _on_its_cells(regression):
        with suppress(InputError):
            table = read_table(data, analysis.reading, analysis.named_columns)
            columns = columns_of(table, analysis)
            analysis = replace(analysis, exclude=analysis.exclude & set(table.rows.tolist()))
            pose(columns, analysis.checked_model(), analysis.exclude)
            return analysis.naming(columns)
    return None


def as_table(regression: Regression) -> tuple[str, Analysis] | None:
    """Its points as text, for ranges that lie apart or are worked out in the formula."""
    if (points := regression.points) is None:
        return None
    names, columns = [*regression.x_names, regression.y_name], [*points.x, points.y]
    if len(set(names)) < len(names) or any(name.isdecimal() for name in names):
        names = [*x_symbols(len(points.x)), "y"]
    analysis = Analysis(header_row=1, keep_totals=True, x=tuple(names[:-1]), y=(names[-1],))
    if regression.weights is not None:
        names, columns = [*names, "weight"], [*columns, regression.weights]
        analysis = replace(analysis, weights="weight")
    table = Tabular(names, np.array(columns).T[points.used].tolist())
    return table.delimited("en"), _with_model(analysis, regression.model)


def _on_its_cells(regression: Regression) -> Analysis | None:
    use, y, across = regression.uses[0], regression.y_line, regression.across
    counted = use.x is None or bool(regression.points and regression.points.counted)
    (x_logged, x_node), (y_logged, y_node) = _unlogged(None if counted else use.x), _unlogged(use.y)
    x = [] if counted else _x_areas(regression, x_node)
    if y is None or regression.weights is not None or not (counted or x):
        return None
    span = y.span(across)
    if any((area.sheet, area.span(across)) != (y.sheet, span) for area in x):
        return None
    if regression.y.computed and not isinstance(y_node, Ref):
        return None
    model, lines = regression.model, [line for area in x for line in area.span(not across)]
    if name := _BY_LOGARITHMS.get((x_logged, y_logged)):
        if model.name != "linear":
            return None
        model = replace(model, name=name)
    own = y.span(not across).start
    shown = [own, *lines]
    if counted and (labels := regression.x_lines) and (labels.sheet, labels.span(across)) == (y.sheet, span):
        shown.append(labels.span(not across).start)  # so that the user can take them as x
    first, last = min(shown), max(shown)
    header = next((at for at in (span.start, span.start - 1) if _is_text(regression, y, at)), None)
    whole = y.over(range(first, last + 1), not across)
    whole = whole.over(range(span.start if header is None else header, span.stop), across)
    analysis = Analysis(
        sheet=y.sheet,
        cells=whole.address,
        layout="rows" if across else None,
        header_row=0 if header is None else header + 1,
        exclude=frozenset((np.flatnonzero(regression.hidden) + span.start + 1).tolist()),
        x=tuple(str(line - first + 1) for line in lines),
        against_order=counted,
        y=(str(own - first + 1),),
    )
    return _with_model(analysis, model)


def _with_model(analysis: Analysis, model: Model) -> Analysis:
    return replace(
        analysis,
        model=model.name,
        intercept=model.intercept,
        intercept_at=None if model.intercept_at is None else in_full(model.intercept_at),
        start=tuple((name, in_full(value)) for name, value in model.start.items()),
        bounds=tuple((name, ":".join(map(_end, ends))) for name, ends in model.bounds.items()),
    )


def _unlogged(node: Node) -> tuple[bool, Node]:
    match bare(node):
        case Call("LN", (inner,)):
            return True, bare(inner)
    return False, bare(node)


def _x_areas(regression: Regression, node: Node) -> list[Area]:
    if isinstance(node, Call) and node.function == "HSTACK":
        parts = node.arguments
        areas = [part.area(regression.place) for part in parts if isinstance(part, Ref)]
        return areas if len(areas) == len(parts) else []
    plain = isinstance(node, Ref) or not (regression.x and regression.x.computed)
    return [regression.x_lines] if regression.x_lines and plain else []


def _is_text(regression: Regression, y: Area, position: int) -> bool:
    cell = y.over(range(position, position + 1), regression.across).first
    return isinstance(regression.book.value(cell), str)


def _end(value: float) -> str:
    return in_full(value) if np.isfinite(value) else ""
