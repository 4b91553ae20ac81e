"""The user's own answers are in the workbook, follow its data, and come back when it is opened again."""

import io
import math

import openpyxl
import pytest
from office import edit

from sixfit.analysis.opening import open_table
from sixfit.analysis.results import run
from sixfit.answers.inversion import recoveries
from sixfit.export.workbook import workbook

LAB = (
    "Sample,conc,signal\nS0,0.5,1.2\nS1,1,2.1\nS2,2,3.9\nS3,4,8.3\nS4,8,15.8\nS5,12,22.9\n"
    "U1,,5.5\nU1,,5.9\n=U2,,11.25\n,,30\nPlan,10,\n"
)
ASKED = {"predict": ("6.5", "20"), "inverse": ("QC low\t3.1", "7"), "lead_time": 2.0, "confidence": 0.9}
CHOICES = {
    "line": {},
    "weighted quadratic": {"model": "poly2", "weights": "1/x^2", "readings": 2},
    "power": {"model": "power"},
    "saturating": {"model": "a*x/(b+x)"},
}


def results_of(contents, **choices):
    return run(*open_table(contents.encode() if isinstance(contents, str) else contents, choices))


def figures(results):
    answers, stock = results.answers, results.stock
    columns = [answers.predictions.y, *answers.predictions.ci, *answers.predictions.pi]
    columns += [answers.inverses.x, *answers.inverses.interval]
    return [*(value for column in columns for value in column), stock.with_forecast, stock.saved]


def missing_from(contents, wanted):
    sheets = openpyxl.load_workbook(io.BytesIO(contents), data_only=True)
    shown = (sheet for sheet in sheets if sheet.title in ("Summary", "Standards"))
    held = [
        value for sheet in shown for row in sheet.values for value in row if isinstance(value, int | float)
    ]
    return [value for value in wanted if not any(math.isclose(value, cell, rel_tol=1e-8) for cell in held)]


def with_recoveries(results):
    back, percent = recoveries(results.fit, list(range(results.fit.n)))
    return [*figures(results), *back, *percent]


def row_of(contents, label):
    summary = openpyxl.load_workbook(io.BytesIO(contents))["Summary"]
    return next(cell.row for cell in summary["A"] if cell.value == label)


@pytest.fixture(scope="module")
def sat(tmp_path_factory):
    """For each model, the results with a standard changed, and the workbook in which it was changed."""
    changed, sittings = {}, {}
    for name, choices in CHOICES.items():
        changed[name] = results_of(LAB.replace("4,8.3", "4,7.7"), **ASKED, **choices)
        actions = [("type", "Data", 5, 2, [[7.7]])]
        if changed[name].fit.estimator == "iterative":
            actions.append(("type", "Solver", 4, 2, [[value] for value in changed[name].fit.coefficients]))
        sittings[name] = workbook(results_of(LAB, **ASKED, **choices)), actions
    contents = sittings["line"][0]
    sittings["retyped"] = (
        contents,
        [
            ("type", "Summary", row_of(contents, "=U2"), 2, [[12.5]]),
            ("type", "Summary", row_of(contents, "Row 11") + 1, 1, [["New", 9, 3]]),
            ("type", "Summary", row_of(contents, "Service level") - 1, 2, [[4], [0.99]]),
            ("delete row", "Summary", row_of(contents, "QC low")),
        ],
    )
    saved = edit(tmp_path_factory.mktemp("answers"), sittings.values())
    return changed, dict(zip(sittings, saved, strict=True))


@pytest.mark.parametrize("name", CHOICES)
def test_every_answer_is_stored(name):
    results = results_of(LAB, **ASKED, **CHOICES[name])
    assert missing_from(workbook(results), with_recoveries(results)) == []


@pytest.mark.parametrize("name", CHOICES)
def test_every_answer_follows_an_edit_and_comes_back_with_it(sat, name):
    changed, saved = sat[0][name], sat[1][name]
    assert missing_from(saved, with_recoveries(changed)) == []
    assert figures(results_of(saved)) == pytest.approx(figures(changed), rel=1e-7)


@pytest.mark.parametrize("language", ["en", "ja"])
def test_answers_survive_two_round_trips(language):
    first = results_of(LAB, **ASKED, readings=2)
    again = results_of(workbook(results_of(workbook(first, language)), language))
    assert figures(again) == pytest.approx(figures(first), rel=1e-12)
    origins = again.answers.inverse_origins
    assert [(origin.name, origin.readings) for origin in origins[2:4]] == [
        ("U1", (5.5, 5.9)),
        ("=U2", (11.25,)),
    ]


def test_what_is_typed_in_the_workbook_comes_back(sat):
    saved = sat[1]["retyped"]
    results = results_of(saved)
    found = results.answers.inverses
    assert [origin.name for origin in results.answers.inverse_origins] == ["", "U1", "=U2", "Row 11", "New"]
    assert found.y.tolist() == pytest.approx([7, 5.7, 12.5, 30, 9])
    assert found.readings.tolist() == [1, 2, 1, 1, 3]
    assert (results.analysis.lead_time, results.analysis.service_level) == (4, 0.99)
    assert missing_from(saved, figures(results)) == []


def test_dates_to_predict_for_come_back():
    first = results_of(
        "month,sales\n202501,10\n202502,14\n202503,15\n202504,21\n202505,\n", predict=("202512",)
    )
    assert results_of(workbook(first)).answers.predictions.x[0].tolist() == [45992, 45778]


def test_a_workbook_without_questions_comes_back_without_any():
    answers = results_of(workbook(results_of("x,y\n1,2\n2,3\n4,8\n"))).answers
    assert (len(answers.predictions), answers.inverses) == (0, None)


def test_answers_past_the_live_rows_are_kept_as_values():
    first = results_of("x,y\n1,2\n2,3\n4,8\n" + "".join(f"{x},\n" for x in range(5, 1105)))
    assert results_of(workbook(first)).answers.predictions.y.tolist() == first.answers.predictions.y.tolist()


def test_the_chart_is_on_the_first_screen_and_within_the_printed_columns():
    summary = openpyxl.load_workbook(io.BytesIO(workbook(results_of(LAB, **ASKED))))["Summary"]
    anchor = summary._charts[0].anchor
    assert anchor.to.row <= 18
    assert anchor.to.col < summary.max_column <= 9
    assert summary.sheet_properties.pageSetUpPr.fitToPage
    assert summary._charts[0].display_blanks == "gap"
