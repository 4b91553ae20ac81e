"""Each fault is told with the right value and a formula that gives it, and no sound look-alike is."""

import io
import json

import numpy as np
import openpyxl
import pytest
from mistakes.books import XS, YS, X, Y, calculated, made
from mistakes.test_audit_finding import edited, formula, steps

import sixfit
from sixfit.cli import main
from sixfit.mistakes.audit import windows

x, y = np.array(X, float), np.array(Y)
SLOPE, INTERCEPT = np.polyfit(x, y, 1)
YEARS = np.arange(2001.0, 2013)


def column(address, values):
    return lambda m: m.down(address, list(values))


def fill(address, text, count, across=False):
    return lambda m: m.fill(address, text, count, across)


def chart(*arguments, **options):
    return lambda m: m.chart(*arguments, **options)


def typed(values, address="A14"):
    return lambda m: m.across(address, values)


def far_matrices(m):
    m.down("C2", [1] * 12)
    m.down("D2", (x + 20_000).tolist())
    m.fill("E2", "=D2^2", 12)
    m.array("G2:G4", "=MMULT(MINVERSE(MMULT(TRANSPOSE(C2:E13),C2:E13)),MMULT(TRANSPOSE(C2:E13),B2:B13))")


new_x = column("D2", [30, 35, 40])
SUMS = typed([f"=SUM({XS})", f"=SUM({YS})"])
FAULTS = {  # the workbook, then the finding's code, level, cells and right value
    "slid": (
        steps(new_x, fill("E2", "=FORECAST(D2,B2:B13,A2:A13)", 3)),
        "slid_range",
        "mistake",
        "E3:E4",
        None,
    ),
    "half anchored": (
        steps(new_x, fill("E2", f"=FORECAST(D2,B2:B13,{XS})", 3)),
        "slid_range",
        "mistake",
        "E3:E4",
        None,
    ),
    "copied": (
        column("E2", ["=SLOPE(B2:B13,A2:A13)", "=INTERCEPT(B3:B14,A3:A14)"]),
        "slid_range",
        "mistake",
        "E3",
        INTERCEPT,
    ),
    "own forecasts": (
        steps(column("A14", [30, 32, 34]), fill("B14", "=FORECAST(A14,B2:B13,A2:A13)", 3)),
        "slid_range",
        "doubt",
        "B15:B16",
        None,
    ),
    "sideways": (
        steps(column("C2", 2 * y), fill("B15", "=SLOPE(B2:B13,A2:A13)", 2, True)),
        "slid_range",
        "doubt",
        "C15",
        2 * SLOPE,
    ),
    "total": (steps(SUMS, formula("=SLOPE(B2:B14,A2:A14)")), "total_in_range", "mistake", "E2", SLOPE),
    "typed total": (
        steps(typed([x.sum(), y.sum()]), formula("=SLOPE(B2:B14,A2:A14)")),
        "total_in_range",
        "mistake",
        "E2",
        SLOPE,
    ),
    "mean and sd": (
        steps(
            typed(["MEAN", f"=AVERAGE({YS})"]),
            typed(["SD", f"=STDEV({YS})"], "A15"),
            chart(x="$A$2:$A$15", y="$B$2:$B$15"),
        ),
        "total_in_range",
        "mistake",
        "K2",
        SLOPE,
    ),
    "labelled": (
        steps(
            column("C2", X),
            column("D2", Y),
            column("B2", [*"abcdefghijkl", "標準偏差"]),
            typed(np.std([X, Y], axis=1, ddof=1).round(2).tolist(), "C14"),
            formula("=SLOPE(D2:D14,C2:C14)"),
        ),
        "total_in_range",
        "mistake",
        "E2",
        SLOPE,
    ),
    "unequal": (formula("=SLOPE(B2:B13,A2:A12)"), "offset_range", "mistake", "E2", SLOPE),
    "header in one": (formula("=SLOPE(B1:B12,A2:A13)"), "offset_range", "mistake", "E2", SLOPE),
    "offset": (formula("=SLOPE(B3:B13,A2:A12)"), "offset_range", "doubt", "E2", SLOPE),
    "unequal chart": (chart(y="$B$2:$B$9"), "offset_range", "doubt", "K2", SLOPE),
    "short": (formula("=SLOPE(B2:B11,A2:A11)"), "short_range", "doubt", "E2", SLOPE),
    "halves": (
        column("E2", ["=SLOPE(B2:B11,A2:A11)", f"=INTERCEPT({YS},{XS})"]),
        "short_range",
        "mistake",
        "E2",
        SLOPE,
    ),
    "text": (
        steps(column("B13", ["61.2"]), formula(f"=SLOPE({YS},{XS})")),
        "text_in_range",
        "mistake",
        "E2",
        SLOPE,
    ),
    "text as zero": (steps(column("B13", ["61.2"]), chart()), "text_in_range", "mistake", "K2", SLOPE),
    "text for x": (steps(column("A5", ["8"]), chart()), "text_in_range", "mistake", "K2", SLOPE),
    "header on chart": (chart(x="$A$1:$A$13", y="$B$1:$B$13"), "text_in_range", "doubt", "K2", SLOPE),
    "swapped": (
        steps(chart(), column("D2", [32]), formula(f"=FORECAST(D2,{XS},{YS})")),
        "swapped",
        "mistake",
        "E2",
        INTERCEPT + 32 * SLOPE,
    ),
    "swapped years": (
        steps(column("A2", YEARS), formula(f"=FORECAST(2014,{XS},{YS})")),
        "swapped",
        "mistake",
        "E2",
        np.polyval(np.polyfit(YEARS, y, 1), 2014),
    ),
    "period for years": (
        steps(column("A2", YEARS), column("E2", [f"=FORECAST({new},{YS},{XS})" for new in (13, 2013)])),
        "period_number",
        "mistake",
        "E2",
        np.polyval(np.polyfit(YEARS, y, 1), 2013),
    ),
    "periods for months": (
        steps(
            column("A2", [45292 + round(30.44 * month) for month in range(12)]),
            column("D2", [13, 14, 15]),
            fill("E2", f"=TREND({YS},{XS},D2)", 3),
        ),
        "period_number",
        "mistake",
        "E2:E4",
        None,
    ),
    "order": (
        steps(new_x, formula(f"=FORECAST({YS},{XS},D2)")),
        "argument_order",
        "mistake",
        "E2",
        INTERCEPT + 30 * SLOPE,
    ),
    "line chart": (chart("line"), "line_chart", "mistake", "K2", SLOPE),
    "steps of ten": (
        steps(column("A2", range(0, 120, 10)), chart("column")),
        "line_chart",
        "doubt",
        "K2",
        np.polyfit(range(0, 120, 10), y, 1)[0],
    ),
    "retyped": (
        steps(chart(), formula(f"={SLOPE:.4f}*30{INTERCEPT:+.4f}")),
        "retyped",
        "note",
        "E2",
        INTERCEPT + 30 * SLOPE,
    ),
    "few digits": (
        steps(
            column("A2", 9000 * x),
            chart(),
            formula("=(40-G2)/G1"),
            column("G1", [0.0003, round(INTERCEPT, 4)]),
        ),
        "retyped",
        "mistake",
        "E2",
        9000 * (40 - INTERCEPT) / SLOPE,
    ),
    "sign": (
        steps(chart(), new_x, formula(f"=(D2{INTERCEPT:+.4f})/{SLOPE:.4f}")),
        "retyped",
        "mistake",
        "E2",
        (30 - INTERCEPT) / SLOPE,
    ),
    "mistyped": (
        steps(chart(), new_x, formula(f"={SLOPE:.4f}*D2-6.7089")),
        "retyped",
        "doubt",
        "E2",
        INTERCEPT + 30 * SLOPE,
    ),
    "left behind": (
        steps(chart(), new_x, formula("=2.3816*D2-6.9127")),
        "stale",
        "doubt",
        "E2",
        INTERCEPT + 30 * SLOPE,
    ),
    "stale report": (lambda m: m.report(x, y + (x == 20) * 3), "stale", "doubt", "B17", SLOPE),
    "covar by var": (formula(f"=COVAR({XS},{YS})/VAR({XS})"), "covar_by_var", "mistake", "E2", SLOPE),
    "held at 0": (
        lambda m: m.solver([x @ y / (x @ x), 0], neg=1),
        "solver_short",
        "mistake",
        "H1",
        np.polyfit(x, y, 1, full=True)[1][0],
    ),
    "stopped short": (
        lambda m: m.solver([2.4, -6]),
        "solver_short",
        "mistake",
        "H1",
        np.polyfit(x, y, 1, full=True)[1][0],
    ),
    "digits": (far_matrices, "digits_lost", None, "G2", None),
}
SOUND = {
    "anchored": steps(new_x, fill("E2", f"=FORECAST(D2,{YS},{XS})", 3)),
    "rolling": fill("E6", "=SLOPE(B2:B6,A2:A6)", 8),
    "rolling off the end": fill("E2", "=SLOPE(B2:B6,A2:A6)", 11),
    "rolling on a fixed x": fill("E6", "=FORECAST(10,B2:B6,$A$2:$A$6)", 8),
    "expanding": fill("E4", "=SLOPE(B$2:B4,A$2:A4)", 10),
    "expanding forecasts": steps(column("A14", [30, 32]), fill("B14", "=FORECAST(A14,B$2:B13,A$2:A13)", 2)),
    "total left out": steps(SUMS, formula("=SLOPE(B2:B13,A2:A13)")),
    "a mean fills a gap": steps(column("B6", ["=AVERAGE(B2:B5)"]), formula(f"=SLOPE({YS},{XS})")),
    "running total": steps(fill("C2", "=SUM(B$2:B2)", 12), formula(f"=SLOPE(C2:C13,{XS})")),
    "stacked groups": steps(column("A11", X[:3]), chart(x="$A$2:$A$10", y="$B$2:$B$10")),
    "labelled groups": steps(column("C2", "aaaaaaaaaabb"), formula("=SLOPE(B2:B11,A2:A11)")),
    "groups with their own formulas": steps(
        column("A16", X),
        column("B16", 2 * y),
        formula("=SLOPE(B2:B13,A2:A13)"),
        column("E16", ["=SLOPE(B16:B27,A16:A27)"]),
    ),
    "saturated end": steps(column("B12", [49.1, 49.3]), formula("=SLOPE(B2:B10,A2:A10)")),
    "pasted forecasts": steps(typed([30, INTERCEPT + 30 * SLOPE]), formula(f"=SLOPE({YS},{XS})")),
    "a range of new x": steps(new_x, fill("E2", f"=FORECAST($D$2:$D$4,{YS},{XS})", 3)),
    "zero dropped": steps(column("A2", [0]), formula("=SLOPE(B3:B13,A3:A13)")),
    "training rows": lambda m: m.report(x[:8], y[:8]),
    "own past": formula("=SLOPE(B3:B13,B2:B12)"),
    "inverse calibration": steps(
        chart(), column("D2", [12.5, 30.2]), fill("E2", f"=FORECAST(D2,{XS},{YS})", 2)
    ),
    "a round target": steps(chart(), formula(f"=FORECAST(50,{XS},{YS})")),
    "report on other columns": steps(
        column("C2", y**2), formula(f"=SLOPE(C2:C13,{XS})"), lambda m: m.report(x, y)
    ),
    "the line at x = 0": steps(column("A2", YEARS), formula(f"=FORECAST(0,{YS},{XS})")),
    "theory": steps(chart(), fill("C2", "=2.5*A2-8", 12)),
    "months on a line chart": steps(
        column("A2", [45292 + round(30.44 * month) for month in range(12)]),
        chart("line", display_equation=False),
    ),
    "quarters on a line chart": steps(column("A2", [1, 2, 3, 4] * 3), chart("line")),
    "divisors put right": formula(f"=COVAR({XS},{YS})/VAR({XS})*12/11"),
}


@pytest.fixture(scope="module")
def books(tmp_path_factory):
    return calculated(
        {name: case[0] for name, case in FAULTS.items()} | SOUND, tmp_path_factory.mktemp("judged")
    )


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault(books, name):
    _, code, level, cells, right = FAULTS[name]
    audit = sixfit.check(books[name])
    (finding,) = (each for each in audit.to_dict("ja")["findings"] if each["code"] != "rounded")
    assert (finding["code"], finding["level"], finding["cells"]) == (code, level or finding["level"], cells)
    assert finding["right"] == pytest.approx(right or finding["right"], rel=1e-9)
    assert finding["value"] != finding["right"]
    assert finding["fix"].startswith("=")


@pytest.mark.parametrize("name", SOUND)
def test_no_false_alarm(books, name):
    audit = sixfit.check(books[name])
    assert audit.regressions
    assert [finding.message.text() for finding in audit.findings] == []


def test_each_fix_gives_the_right_value_in_libreoffice(books, tmp_path):
    findings = {name: sixfit.check(books[name]).findings[0] for name in FAULTS}
    findings = {name: finding for name, finding in findings.items() if finding.correction.in_place}

    def fixed(name):
        finding = findings[name]
        return steps(FAULTS[name][0], fill(finding.place.address, finding.fix, len(set(finding.places))))

    for name, data in calculated({name: fixed(name) for name in findings}, tmp_path).items():
        audit, difference = sixfit.check(data), findings[name].correction.difference
        cell = findings[name].place.at("Data", difference.quantity.values["cell"])
        assert audit.regressions[0].book.value(cell) == pytest.approx(difference.right, rel=1e-9), name
        assert name == "text" or [each.code for each in audit.findings if each.level != "note"] == [], name


SECOND = column("C2", [*(2 * y), "=SUM(C2:C13)"])
LINE = {"E2": SLOPE, "E3": INTERCEPT}
NEIGHBOURS = {  # the workbook, each finding's cells, and the right values
    "slope over intercept": (
        steps(SUMS, column("E2", ["=SLOPE(B2:B14,A2:A14)", "=INTERCEPT(B2:B14,A2:A14)"])),
        {"E2", "E3"},
        LINE,
    ),
    "copied twice": (
        column("E1", ["=RSQ(B2:B13,A2:A13)", "=SLOPE(B3:B14,A3:A14)", "=INTERCEPT(B4:B15,A4:A15)"]),
        {"E2", "E3"},
        LINE,
    ),
    "a slope for each column": (
        steps(SUMS, SECOND, fill("B16", "=SLOPE(B2:B14,$A2:$A14)", 2, True)),
        {"B16:C16"},
        {"B16": SLOPE, "C16": 2 * SLOPE},
    ),
    "a covariance for each column": (
        steps(SECOND, fill("B16", f"=COVAR(B2:B13,{XS})/VAR({XS})", 2, True)),
        {"B16", "C16"},
        {"B16": SLOPE, "C16": 2 * SLOPE},
    ),
    "both filled sideways": (
        steps(
            SECOND,
            fill("B16", "=SLOPE(B$2:B$13,A$2:A$13)", 2, True),
            fill("B17", "=INTERCEPT(B$2:B$13,A$2:A$13)", 2, True),
        ),
        {"C16", "C17"},
        {"C16": 2 * SLOPE, "C17": 2 * INTERCEPT},
    ),
    "each its own new x": (
        column("E2", [f"=FORECAST({YS},{XS},{new})" for new in (30, 35)]),
        {"E2", "E3"},
        {"E2": INTERCEPT + 30 * SLOPE, "E3": INTERCEPT + 35 * SLOPE},
    ),
    "typed anew": (
        steps(chart(), column("E2", [f"={SLOPE:.4f}*{new}{INTERCEPT:+.4f}" for new in (30, 35)])),
        {"E2", "E3"},
        {"E2": INTERCEPT + 30 * SLOPE, "E3": INTERCEPT + 35 * SLOPE},
    ),
}


def test_a_fix_that_is_filled_into_its_cells_leaves_each_with_its_own_right_value(tmp_path):
    mended = {}
    for name, data in calculated({name: case[0] for name, case in NEIGHBOURS.items()}, tmp_path).items():
        build, cells, _ = NEIGHBOURS[name]
        findings = sixfit.check(data).findings
        assert {each.cells for each in findings} == cells, name
        fills = (fill(each.place.address, each.fix, len(each.places), across=True) for each in findings)
        mended[name] = steps(build, *fills)
    for name, data in calculated(mended, tmp_path).items():
        sheet, right = openpyxl.load_workbook(io.BytesIO(data), data_only=True)["Data"], NEIGHBOURS[name][2]
        assert {cell: sheet[cell].value for cell in right} == pytest.approx(right, rel=1e-9), name


def test_a_label_that_was_edited_and_left_behind(books):
    def labelled(text):
        label = f"<c:trendlineLbl><c:tx><c:rich><a:p><a:r><a:t>{text}</a:t></a:r></a:p></c:rich></c:tx>"
        changes = {"xl/charts/chart1.xml": lambda xml: xml.replace("<c:trendlineLbl>", label)}
        return [finding.code for finding in sixfit.check(edited(books["theory"], changes)).findings]

    assert labelled(f"y = {SLOPE:.4f}x - {-INTERCEPT:.4f}") == labelled("Best line") == []
    assert labelled("y = 2.3816x - 6.9127") == ["stale"]


def test_a_result_that_was_not_recalculated(books):
    changes = {"xl/worksheets/sheet1.xml": lambda xml: xml.replace("<v>61.2</v>", "<v>66.2</v>")}
    assert [finding.code for finding in sixfit.check(edited(books["anchored"], changes)).findings] == [
        "stale"
    ]


def test_the_command(books, tmp_path, capsys):
    (book := tmp_path / "book.xlsx").write_bytes(books["slid"])
    report = tmp_path / "report.html"
    assert main(["check", str(book), "--json", "--html", str(report)]) == 1
    (finding,) = json.loads(capsys.readouterr().out)["findings"]
    assert (finding["cell"], finding["fix"]) == ("E3", f"=FORECAST(D3,{YS},{XS})")
    assert finding["fix"] in report.read_text(encoding="utf-8")
    assert main(["check", str(book), "--html", str(book)]) == 2
    assert book.read_bytes() == books["slid"]

    book.write_bytes(books["anchored"])
    assert main(["check", str(book), "--lang", "ja"]) == 0
    assert capsys.readouterr().out.startswith("このブックで回帰を 1 件見つけました（誤りなし）。")


@pytest.mark.parametrize("options", [[], ["--model", "poly3"], ["--weights", "1/x", "--lang", "ja"]])
def test_an_exported_workbook_is_clean(options, tmp_path):
    (table := tmp_path / "table.csv").write_text(
        "x,y\n" + "".join(f"{a},{b}\n" for a, b in zip(X, Y, strict=True))
    )
    book = tmp_path / "out.xlsx"
    assert main(["fit", str(table), "--xlsx", str(book), *options]) == 0
    audit = sixfit.check(book)
    assert {"function", "solver"} <= {regression.kind for regression in audit.regressions}
    assert (audit.findings, audit.unchecked) == ([], [])


def test_a_slid_run_is_blamed_and_not_the_sound_formula_on_its_first_ranges(tmp_path):
    build = steps(new_x, formula(f"=SLOPE({YS},{XS})"), fill("F2", "=FORECAST(D2,B2:B13,A2:A13)", 3))
    audit = sixfit.check(calculated({"book": build}, tmp_path)["book"])
    assert {run[0].place.address: audit.level_of(run) for run in audit.runs} == {"E2": None, "F3": "mistake"}


@pytest.mark.parametrize("function", ["SLOPE(B2:B5,A2:A5)", "INDEX(LOGEST(B2:B5,A2:A5),1)"])
def test_every_rolling_window_is_listed_with_its_own_fit(function, monkeypatch):
    """The first windows have no logarithm, and the batches end in mid-run."""
    monkeypatch.setattr(windows, "_POINTS_AT_ONCE", 10)
    listed = sixfit.check(made(fill("E5", f"={function}", 9))).to_dict()["regressions"]
    assert [entry["cell"] for entry in listed] == [f"E{row}" for row in range(5, 14)]
    for start, entry in enumerate(listed):
        own_x, own_y = x[start : start + 4], y[start : start + 4]
        if "SLOPE" in function:
            expected = np.polyfit(own_x, own_y, 1)[::-1]
        elif own_y.min() > 0:
            rate, logarithm = np.polyfit(own_x, np.log(own_y), 1)
            expected = [np.exp(logarithm), rate]
        else:
            assert (entry["n"], entry["coefficients"]) == (None, None)
            continue
        assert (entry["n"], entry["coefficients"]) == (4, pytest.approx(expected, rel=1e-11))
