"""Trendlines, on a worksheet's charts or on a chart sheet."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from ....base.errors import InputError
from ....problem.model import Model
from ....reading.package import refusing_damage
from ..book.blocks import Block, Unfollowed
from ..book.book import Book
from ..book.evaluation import evaluate
from ..book.places import LAST_ROW, Place
from ..book.tree import Node, bare
from ..regression import Chart, Regression, Unchecked, Use


def trendlines(book: Book, sheet: str) -> Iterator[Regression | Unchecked]:
    """Each stands at the cell under its chart's top left corner."""
    package = book.package
    for drawing in package.linked(book.paths[sheet], "drawings/"):
        charts = {path for path in package.linked(drawing, "charts/") if b"trendline" in package.read(path)}
        if not charts:
            continue
        links = package.links(drawing)
        for anchor in package.tree(drawing):
            for path in (links.get(chart.get("id", "")) for chart in anchor.iter("chart")):
                if path in charts:
                    with refusing_damage():
                        row, column = (int(anchor.findtext(f"from/{tag}", "0")) for tag in ("row", "col"))
                    yield from _of_chart(book, package.tree(str(path)), Place(sheet, row, column))


def _of_chart(book: Book, root: Element, place: Place) -> Iterator[Regression | Unchecked]:
    date_axes = {_setting(axis, "axId") for axis in root.iter("dateAx")}
    for plot in root.iterfind("chart/plotArea/*[ser]"):
        scatter = plot.tag in ("scatterChart", "bubbleChart")
        dated = any(axis.get("val") in date_axes for axis in plot.iterfind("axId"))
        for series in plot.iterfind("ser"):
            for trendline in series.iterfind("trendline"):
                if _setting(trendline, "trendlineType") == "movingAvg":
                    continue
                label = trendline.iterfind("trendlineLbl/tx/rich/p")
                chart = Chart(
                    has_x_values=scatter or dated,
                    dated=dated,
                    visible_only=_is_on(root, "chart/plotVisOnly"),
                    blanks_as_zeros=_setting(root, "chart/dispBlanksAs") == "zero" and plot.tag != "barChart",
                    shows_equation=_is_on(trendline, "dispEq"),
                    formatted=any(code.get("formatCode") != "General" for code in trendline.iter("numFmt")),
                    label="\n".join("".join(text.text or "" for text in line.iter("t")) for line in label),
                )
                # The first series' categories serve the whole plot.
                along = series.find("xVal") if scatter else plot.find("ser/cat")
                try:
                    y, x = (
                        _range(book, part, place)
                        for part in (series.find("yVal" if scatter else "val"), along)
                    )
                    yield Regression(book, "trendline", [Use(place, y, x)], _model(trendline), chart=chart)
                except Unfollowed as unfollowed:
                    yield Unchecked(place, unfollowed.reason)


def _setting(parent: Element, path: str) -> str | None:
    found = parent.find(path)
    return None if found is None else found.get("val", "1")


def _is_on(parent: Element, path: str) -> bool:
    return _setting(parent, path) in ("1", "true")


def _model(trendline: Element) -> Model:
    name, intercept = _setting(trendline, "trendlineType") or "linear", _setting(trendline, "intercept")
    if name == "poly":
        name += _setting(trendline, "order") or "2"
    try:
        if intercept is None or name in ("log", "power"):
            return Model(name)
        if float(intercept) == 0 and name != "exp":
            return Model(name, intercept=False)
        return Model(name, intercept_at=float(intercept))
    except (InputError, ValueError):
        raise Unfollowed("audit.unknown_trendline") from None


def _range(book: Book, source: Element | None, place: Place) -> Node:
    """The cells; where those are in another file or nowhere, the copy of them that the chart keeps."""
    if source is None:
        return None
    text = source.findtext("*/f", "").replace("[0]!", "")  # [0] is this workbook
    if text and not re.search(r"\[\d+\]|#REF!", text):
        try:
            tree = bare(book.stored_tree(text, place.sheet))
            evaluate(book, tree, place)
            return tree
        except Unfollowed:
            if source.find(".//pt") is None:
                raise
    read = float if source.find("numLit") is not None or source.find("numRef") is not None else str
    with refusing_damage():
        kept = {int(point.attrib["idx"]): point.findtext("v", "") for point in source.iter("pt")}
        count = min(max(kept, default=0), LAST_ROW) + 1
        cells = [kept.get(index, "#N/A") for index in range(count)]
        return Block.of([[None if cell.startswith("#") else read(cell)] for cell in cells])
