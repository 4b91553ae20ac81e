"""A chart as a picture file."""

import vl_convert

from ..analysis.results import Results
from ..base.display import rounded
from ..base.messages import Translator
from ..fitting.equation import equation, plain
from ..present.charts import Spec, fit_chart, thinning_note, title_lines
from ..present.figure import has_strip, over_strip, styled
from ..present.many_charts import chart_of_all, panels_note

_FONTS = "Arial, 'Yu Gothic', 'Hiragino Sans', 'Noto Sans CJK JP', sans-serif"
_TITLE_WIDTH = 90


def figure(results: Results, t: Translator) -> Spec:
    """The fit's chart with what it needs to stand alone: the equation, R² and the number of rows."""
    if results.many:
        subtitle = [t(note) for note in (results.many.difference, *panels_note(results)) if note]
        lines = [line for text in subtitle for line in title_lines(text, _TITLE_WIDTH)]
        name = title_lines(
            results.analysis.title or t("many.title", y=[y.name for y in results.fits.groups.ys]),
            _TITLE_WIDTH,
        )
        return chart_of_all(results, t) | {"title": {"text": name, "subtitle": lines}}
    fit, heading = results.fit, results.analysis.title
    lines = title_lines(plain(equation(fit)), _TITLE_WIDTH)
    facts = [f"R² = {rounded(fit.r_squared)}, n = {fit.n:,}", *map(t, thinning_note(fit))]
    if (weights := fit.problem.weight_variable) and not fit.problem.model.sigma:
        facts += title_lines(
            t("report.weights", weights=fit.problem.model.weight_rule or weights.name), _TITLE_WIDTH
        )
    title = {"text": lines, "subtitle": facts}
    if heading:
        title = {"text": title_lines(heading, _TITLE_WIDTH), "subtitle": [*lines, *facts]}
    return as_set_up(fit_chart(fit, t, results.shown.other_curves), results, t) | {"title": title}


def as_set_up(chart: Spec, results: Results, t: Translator) -> Spec:
    """Under the user's settings, with any strip of residuals joined on."""
    chart = styled(chart, results.fit, results.analysis)
    return over_strip(chart, [results.fit], t) if has_strip(results.fit, results.analysis) else chart


def svg(chart: Spec, height: int = 320) -> str:
    return vl_convert.vegalite_to_svg(_on_paper(chart, height), allowed_base_urls=[])


def png(chart: Spec, height: int = 320) -> bytes:
    return vl_convert.vegalite_to_png(_on_paper(chart, height), scale=2, allowed_base_urls=[])


def _on_paper(chart: Spec, height: int) -> Spec:
    config = chart.get("config", {}) | {
        "font": _FONTS,
        "axis": {"gridColor": "#e8e8e8", "labelFontSize": 12, "titleFontSize": 13},
        "title": {"anchor": "start", "frame": "group", "fontSize": 15, "subtitleFontSize": 13},
    }
    size: Spec = {} if "facet" in chart else {"width": 720, "height": height}  # each panel has its own
    if "vconcat" in chart:
        size = {"vconcat": [size | part for part in chart["vconcat"]]}
    return chart | size | {"padding": 12, "background": "white", "config": config}
