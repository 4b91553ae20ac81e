"""A chart as a picture file."""

import vl_convert

from ..present.charts import Spec

_FONTS = "Arial, 'Yu Gothic', 'Hiragino Sans', 'Noto Sans CJK JP', sans-serif"


def svg(chart: Spec) -> str:
    return vl_convert.vegalite_to_svg(_on_paper(chart), allowed_base_urls=[])


def png(chart: Spec) -> bytes:
    return vl_convert.vegalite_to_png(_on_paper(chart), scale=2, allowed_base_urls=[])


def _on_paper(chart: Spec) -> Spec:
    axes = {"gridColor": "#e8e8e8", "labelFontSize": 12, "titleFontSize": 13}
    config = chart["config"] | {"font": _FONTS, "axis": axes}
    return chart | {"width": 720, "height": 320, "background": "white", "config": config}
