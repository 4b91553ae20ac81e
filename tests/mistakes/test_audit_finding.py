"""Each way of writing a regression is found, and refitted from the cells as Excel takes them."""

import io
import re
import zipfile

import numpy as np
import pytest
from mistakes.books import XS, YS, X, Y, calculated, made
from scipy.optimize import curve_fit

import sixfit
from sixfit.reading import package

x, y = np.array(X, float), np.array(Y)
LINE = np.polyfit(x, y, 1)[::-1]
ORIGIN = [x @ y / (x @ x)]
POSITIVE = y + 10
GROWTH = np.polyfit(x, np.log(POSITIVE), 1)[::-1]
SECOND = np.array([5, 3, 8, 1, 9, 4, 4, 7, 2, 6, 8, 3.0])
PLANE = np.linalg.lstsq(np.c_[np.ones(12), x, SECOND], y)[0]


def steps(*actions):
    return lambda m: [action(m) for action in actions]


def formula(text):
    return lambda m: m.put("E2", text)


def positive(m):
    m.down("B2", POSITIVE.tolist())


def two_columns(m):
    m.down("C1", ["Workers", *X])
    m.down("D1", ["Shifts", *SECOND])


def named(m):
    m.book.define_name("staff", f"=Data!{XS}")
    m.book.define_name("made", "=OFFSET(Data!$B$2,0,0,COUNT(Data!$B:$B),1)")
    m.book.define_name("rate", "=SLOPE(made,staff)")
    m.put("E2", "=2*rate")


def in_table(m):
    m.sheet.add_table("A1:B13", {"name": "Runs", "columns": [{"header": "Workers"}, {"header": "Output"}]})
    m.put("E2", "=SLOPE(Runs[Output],Runs[[#Data],[Workers]])")


def in_rows(m):
    m.across("D20", X)
    m.across("D21", Y)
    m.array("D23:F23", "=LINEST(D21:O21,D20:O20^{1;2})")


def matrices(m):
    m.down("C2", [1] * 12)
    m.down("D2", X)
    m.array("F2:G3", "=MMULT(TRANSPOSE(C2:D13),C2:D13)")
    m.array("F5:G6", "=MINVERSE(F2:G3)")
    m.array("I2:I3", "=MMULT(F5:G6,MMULT(TRANSPOSE(C2:D13),B2:B13))")


def covariance(m):
    m.down("E2", [f"=COVARIANCE.S({YS},{XS})", f"=STDEV({XS})", "=E2/E3^2"])


def hidden(m):
    m.sheet.set_row(4, options={"hidden": True})
    m.chart()


def with_gaps(m):
    m.put("B4", None)
    m.put("A6", "lost")
    m.put("E2", "=INTERCEPT(B:B,A:A)")


def report_elsewhere(m):
    m.down("D20", X)
    m.down("A2", [None] * 12)
    m.report(x, y, japanese=True)


def without(*rows):
    return np.polyfit(np.delete(x, rows), np.delete(y, rows), 1)[::-1]


def saturation(x, a, b):
    return a * (1 - np.exp(-b * x)) - 9


CURVE = curve_fit(saturation, x, y, (300, 0.01), xtol=1e-14, ftol=1e-14)[0]
CASES = {
    "nested": (formula(f"=IFERROR(ROUND(2*STEYX({YS},{XS}),2),0)"), "function", LINE),
    "forecast": (formula(f"=FORECAST.LINEAR(30,{YS},{XS})"), "function", LINE),
    "origin": (formula(f"=TREND({YS},{XS},30,FALSE)"), "function", ORIGIN),
    "no x": (formula(f"=INDEX(LINEST({YS},,,TRUE),1,1)"), "function", np.polyfit(range(1, 13), y, 1)[::-1]),
    "cubic": (
        lambda m: m.array("E2:H2", f"=LINEST({YS},{XS}^{{1,2,3}})"),
        "function",
        np.polyfit(x, y, 3)[::-1],
    ),
    "logest": (
        steps(positive, formula(f"=GROWTH({YS},{XS},30)")),
        "function",
        [np.exp(GROWTH[0]), GROWTH[1]],
    ),
    "two x": (steps(two_columns, lambda m: m.array("F2:H2", "=LINEST(B2:B13,C2:D13)")), "function", PLANE),
    "if": (lambda m: m.array("E2:E2", f'=SLOPE(IF({XS}>3,{YS},""),{XS})'), "function", without(0, 1)),
    "gaps": (with_gaps, "function", without(2, 4)),
    "names": (named, "function", LINE),
    "table": (in_table, "function", LINE),
    "rows": (in_rows, "function", np.polyfit(x, y, 2)[::-1]),
    "covariance": (covariance, "function", LINE),
    "matrices": (matrices, "function", LINE),
    "set intercept": (lambda m: m.chart(intercept=-5), "trendline", [-5, x @ (y + 5) / (x @ x)]),
    "log": (lambda m: m.chart(type="log"), "trendline", np.polyfit(np.log(x), y, 1)[::-1]),
    "exp": (
        steps(positive, lambda m: m.chart(type="exponential")),
        "trendline",
        [np.exp(GROWTH[0]), GROWTH[1]],
    ),
    "date axis": (lambda m: m.chart("line", dates=True), "trendline", LINE),
    "hidden": (hidden, "trendline", without(3)),
    "areas": (
        lambda m: m.chart(x="=(Data!$A$2:$A$4,Data!$A$6:$A$13)", y="=(Data!$B$2:$B$4,Data!$B$6:$B$13)"),
        "trendline",
        without(3),
    ),
    "linked chart": (lambda m: linked_chart(m), "trendline", LINE),
    "report": (steps(two_columns, lambda m: m.report(np.c_[x, SECOND], y, ("a", "b"))), "toolpak", PLANE),
    "report elsewhere": (report_elsewhere, "toolpak", LINE),
    "report through 0": (lambda m: m.report(x, y, intercept=False), "toolpak", ORIGIN),
    "solver": (lambda m: m.solver(LINE[::-1]), "solver", LINE),
    "rmse": (lambda m: m.solver(LINE[::-1], objective="=SQRT(SUMXMY2(C2:C13,B2:B13)/12)"), "solver", LINE),
    "curve": (lambda m: m.solver(CURVE, "$G$1*(1-EXP(-$G$2*A2))-9"), "solver", CURVE),
}


def linked_chart(m):
    chart = m.book.add_chart({"type": "scatter"})
    copies = {"categories_data": X, "values_data": Y}
    ranges = {"categories": "='[1]Old data'!$A$1:$A$12", "values": "='[1]Old data'!$B$1:$B$12"}
    chart.add_series(ranges | copies | {"trendline": {"type": "linear"}})
    m.book.add_chartsheet("Chart").set_chart(chart)


@pytest.fixture(scope="module")
def books(tmp_path_factory):
    return calculated({name: case[0] for name, case in CASES.items()}, tmp_path_factory.mktemp("found"))


@pytest.mark.parametrize("name", CASES)
def test_found_and_sound(books, name):
    _, kind, coefficients = CASES[name]
    audit = sixfit.check(books[name])
    (regression,) = audit.regressions
    assert regression.kind == kind
    assert regression.coefficients == pytest.approx(list(coefficients), rel=1e-5 if name == "curve" else 1e-9)
    assert [finding.code for finding in audit.findings if finding.level != "note"] == []
    assert audit.unchecked == []


def edited(data, changes):
    """`changes` give each part's new text from its old."""
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(file := io.BytesIO(), "w", 8) as new:
        for name in {*old.namelist(), *changes}:
            text = old.read(name).decode() if name in old.namelist() else ""
            new.writestr(name, changes.get(name, str)(text))
    return file.getvalue()


SHEET = "xl/worksheets/sheet1.xml"


def test_shared_formulas_move_with_their_cells():
    def shared(xml):
        xml = re.sub("<f>SLOPE.*?</f>", '<f t="shared" si="0"/>', xml)
        return xml.replace('si="0"/>', 'ref="E7:E13" si="0">SLOPE(B2:B7,A2:A7)</f>', 1)

    audit = sixfit.check(edited(made(lambda m: m.fill("E7", "=SLOPE(B2:B7,A2:A7)", 7)), {SHEET: shared}))
    slopes = [np.polyfit(x[start : start + 6], y[start : start + 6], 1)[0] for start in range(7)]
    assert [regression.coefficients[1] for regression in audit.regressions] == pytest.approx(slopes)
    assert audit.summary.text() == "1 regression found in this workbook, none with a mistake."


def test_a_link_to_another_file_is_taken_from_its_stored_copy():
    cells = "".join(f'<row><cell r="C{row}"><v>{value}</v></cell></row>' for row, value in enumerate(Y, 1))
    copy = f'<sheetNames><sheetName val="Old"/></sheetNames><sheetData sheetId="0">{cells}</sheetData>'
    link = '<Relationship Id="L" Target="externalLinks/link.xml"/></Relationships>'
    changes = {
        "xl/externalLinks/link.xml": lambda _: f"<externalLink>{copy}</externalLink>",
        "xl/_rels/workbook.xml.rels": lambda xml: xml.replace("</Relationships>", link),
        "xl/workbook.xml": lambda xml: xml.replace("</sheets>", '</sheets><externalReference r:id="L"/>'),
    }
    formulas = [f"=SLOPE([1]Old!C1:C12,{XS})", f"=SLOPE([1]Gone!C1:C12,{XS})"]
    audit = sixfit.check(edited(made(lambda m: m.down("E2", formulas)), changes))
    assert audit.regressions[0].coefficients == pytest.approx(LINE)
    assert [(each.place.address, each.reason.code) for each in audit.unchecked] == [("E3", "no_sheet")]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (f"=SLOPE(MYMACRO({YS}),{XS})", "unknown_function"),
        (f"=SLOPE(lost,{XS})", "unknown_name"),
        (f"=SLOPE(loop,{XS})", "formula_too_long"),
        (f"=SLOPE({YS},#REF!)", "error_in_range"),
        (f"=SLOPE({YS},,)(", "formula_unread"),
        ("=SLOPE(" + "-" * 5000 + f"{YS},{XS})", "formula_too_long"),
        ("=SLOPE(G1:XFC1000000,G1:XFC1000000)", "range_too_large"),
        ("=SLOPE(G2:G13,H2:H13)", "too_few"),
        (f"=SLOPE(C2:C13,{XS})", "unsaved"),
    ],
    ids=lambda value: value[:20],
)
def test_what_cannot_be_followed_is_never_called_right(text, reason):
    def build(m):
        m.book.define_name("loop", "=loop+loop")
        m.fill("C2", "=2*B2", 12)
        m.put("E2", text)

    audit = sixfit.check(made(build))
    assert [each.reason.code for each in audit.unchecked] == [reason]
    assert (audit.regressions, audit.summary.code) == ([], "only_unchecked")


def test_a_report_without_its_data_is_not_checked():
    audit = sixfit.check(made(lambda m: m.report(SECOND, 1000 * np.sin(x))))
    assert [each.reason.code for each in audit.unchecked] == ["report_without_data"]


@pytest.mark.parametrize(
    ("spoil", "code"),
    [
        (lambda data: data[:-200], "damaged_workbook"),
        (lambda data: edited(data, {"xl/charts/chart1.xml": lambda xml: xml[:-30]}), "damaged_workbook"),
        (lambda data: edited(data, {SHEET: lambda xml: xml.replace("<v>3.1", "<v>x")}), "damaged_workbook"),
        (
            lambda data: edited(
                data,
                {SHEET: lambda xml: xml.replace('"B13"', '"XFD13"').replace('row r="13"', 'row r="99999"')},
            ),
            "sheet_too_large",
        ),
        (
            lambda data: edited(data, {"xl/charts/chart1.xml": lambda xml: xml + " " * 100_000}),
            "part_too_large",
        ),
        (lambda data: b"\xd0\xcf\x11\xe0" + data, "not_xlsx"),
        (lambda data: b"x,y\n1,2\n", "not_xlsx"),
    ],
)
def test_refusals(spoil, code, monkeypatch):
    monkeypatch.setattr(package, "_MOST_PARSED_BYTES", 100_000)
    with pytest.raises(sixfit.InputError) as refusal:
        sixfit.check(spoil(made(lambda m: m.chart())))
    assert refusal.value.message.code == code
