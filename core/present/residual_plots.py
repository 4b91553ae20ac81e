"""The four diagnostic charts, as Vega-Lite. Fields have fixed names, and each point carries its row."""

from collections.abc import Sequence
from functools import cache

import altair as alt
import numpy as np

from ..answers.diagnostics.diagnosis import Diagnosis
from ..base.arrays import Floats, Integers, evenly_spaced
from ..base.display import rounded
from ..base.messages import Message, Translator
from ..problem.data import Variable
from .charts import MOST_POINTS, MUTED_COLOUR, POINT_COLOUR, SECOND_COLOUR, Spec, axis, plotted

_EXTREMES = 50  # rows kept at each end of each measure when a chart is thinned
_MOST_LABELS = 6


def diagnostic_charts(diagnosis: Diagnosis, t: Translator, named_rows: Sequence[int] = ()) -> list[Spec]:
    """Residuals against fitted values and row order, normal quantiles, and influence; none without a σ."""
    from scipy.special import ndtri

    fit = diagnosis.fit
    if not fit.residual_sd:
        return []
    drawn, weights = _drawn_rows(diagnosis, named_rows), fit.problem.weights

    def measure(name: str, values: Floats) -> Variable:
        return Variable(t(diagnosis.name_of(name)), values[drawn])

    residual = measure("residual", diagnosis.residual)
    if weights is not None:
        residual = measure("weighted_residual", diagnosis.residual * np.sqrt(weights))
    row = Variable(t("tables.row"), diagnosis.rows[drawn].astype(np.float64))
    standard = measure("standardised", diagnosis.standardised)
    ordered = np.sort(diagnosis.standardised[np.isfinite(diagnosis.standardised)])
    ranks = np.empty(len(drawn))
    order = np.argsort(standard.values)
    first = ordered.searchsorted(standard.values[order])
    # Equal residuals take successive ranks.
    ranks[order] = first + np.arange(len(first)) - first.searchsorted(first)
    quantile = Variable(t("diagnostics.normal_quantile"), ndtri((ranks + 0.5) / len(ordered)))
    reach = float(np.nanmax(quantile.values))
    distance = measure("cooks_distance", diagnosis.cooks_distance)
    # A row with leverage 1 has no distance, yet it has the most influence, so it is drawn on top.
    top = 1.2 * float(np.nanmax(distance.values, initial=1.0))
    heights = Variable(distance.name, np.nan_to_num(distance.values, nan=top))

    named = diagnosis.named_rows[:_MOST_LABELS]
    details = [{"row": number, "named": number in named} for number in diagnosis.rows[drawn].tolist()]
    level: list[Spec] = [{"y": 0}]
    diagonal = [{"x": end, "y": end} for end in (-reach, reach)]
    charts = {
        "against_fitted": _chart(measure("fitted", diagnosis.fitted), residual, details, level, t),
        "against_order": _chart(row, residual, details, level, t, whole_x=True),
        "quantiles": _chart(quantile, standard, details, diagonal, t),
        "influence": _chart(measure("leverage", diagnosis.leverage), heights, details, level, t, distance),
    }
    return [
        chart | {"title": {"text": t(f"diagnostics.{name}"), "subtitle": t(f"diagnostics.{name}_hint")}}
        for name, chart in charts.items()
    ]


def thinning_note(diagnosis: Diagnosis) -> list[Message]:
    total = diagnosis.fit.n
    return [Message("diagnostics.thinned", count=MOST_POINTS, total=total)] if total > MOST_POINTS else []


def _drawn_rows(diagnosis: Diagnosis, named_rows: Sequence[int]) -> Integers:
    rows = diagnosis.fit.n
    if rows <= MOST_POINTS:
        return np.arange(rows)
    standard = diagnosis.standardised
    measures = (standard, -standard, diagnosis.leverage, diagnosis.cooks_distance)
    extremes = [np.argpartition(values, -_EXTREMES)[-_EXTREMES:] for values in measures]
    ends = np.array([diagnosis.fitted.argmin(), diagnosis.fitted.argmax()])
    even = evenly_spaced(rows, MOST_POINTS - len(measures) * _EXTREMES)
    return np.unique(
        np.concatenate([even, ends, *extremes, np.flatnonzero(np.isin(diagnosis.rows, named_rows))])
    )


def _chart(
    x: Variable,
    y: Variable,
    details: list[Spec],
    guide: list[Spec],
    t: Translator,
    told: Variable | None = None,
    whole_x: bool = False,
) -> Spec:
    """`guide` is a level or a line's two ends. The tooltip gives `told` in place of y."""
    columns = zip(
        details, plotted(x.values, x), plotted(y.values, y), (told or y).values.tolist(), strict=True
    )
    points = [
        detail | {"x": across, "y": up, "x_text": rounded(across), "y_text": rounded(value)}
        for detail, across, up, value in columns
    ]
    level, line, dots, labels = _layers()
    across, up = axis("x", x), axis("y", y)
    across["axis"] |= {"tickMinStep": 1} if whole_x else {}
    tooltip = [
        {"field": field, "title": title}
        for field, title in (("row", t("tables.row")), ("x_text", x.name), ("y_text", y.name))
        if not (whole_x and field == "x_text")
    ]
    both = {"x": across, "y": up}
    return {
        "layer": [
            line | {"encoding": both} if len(guide) > 1 else level | {"encoding": {"y": up}},
            dots | {"encoding": dots["encoding"] | both | {"tooltip": tooltip}},
            labels | {"encoding": labels["encoding"] | both},
        ],
        "params": [
            {"name": "point_size", "value": 55 if len(points) <= 60 else 25 if len(points) <= 600 else 10}
        ],
        "datasets": {"guide": guide, "points": points},
    }


@cache
def _layers() -> list[Spec]:
    guide, points = alt.Chart(alt.NamedData("guide")), alt.Chart(alt.NamedData("points"))
    colour = alt.when("datum.named").then(alt.value(SECOND_COLOUR)).otherwise(alt.value(POINT_COLOUR))
    size = alt.expr("datum.named ? 70 : point_size")
    layers: list[Spec] = alt.layer(
        guide.mark_rule(color=MUTED_COLOUR, strokeDash=[5, 4]),
        guide.mark_line(color=MUTED_COLOUR, strokeDash=[5, 4], strokeWidth=1),
        points.mark_point(filled=True, size=size, opacity=0.8, cursor="pointer").encode(color=colour),
        points.mark_text(align="right", dx=-7, fontWeight="bold", color=SECOND_COLOUR)
        .encode(text="row:N")
        .transform_filter("datum.named"),
    ).to_dict(validate=False)["layer"]
    return layers
