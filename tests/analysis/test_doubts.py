"""A reading that the evidence leaves open is put with both its answers."""

import numpy as np
import pytest

from sixfit.analysis.choices import Analysis
from sixfit.analysis.results import run
from sixfit.reading import read_table

ROWS = [(10, 31), (20, 49), (30, 82), (60, 162)]


def results_of(text, analysis=Analysis()):  # noqa: B008
    return run(read_table(text.encode(), analysis.reading), analysis)


def csv_of(rows):
    return "x,y\n" + "".join(f"{x},{y}\n" for x, y in rows)


def questions(results):
    return [notice for notice in results.notices if notice.level == "question"]


def test_a_doubtful_total_is_put_with_both_slopes_and_its_cure_gives_the_other():
    results = results_of(csv_of(ROWS))
    slopes = {count: np.polyfit(*zip(*ROWS[:count], strict=True), 1)[0] for count in (3, 4)}
    (question,) = questions(results)
    assert question.text().endswith(f"With it the slope is {slopes[4]:.3}; without it, {slopes[3]:.3}.")
    cured = results_of(csv_of(ROWS), results.analysis.cured(question.cures[0]))
    assert ({results.problem.n, cured.problem.n}, questions(cured)) == ({3, 4}, [])
    assert cured.fit.coefficients[1] == pytest.approx(slopes[cured.problem.n])


def test_nothing_is_asked_when_the_answer_is_the_same():
    text = csv_of([(10, 20), (20, 40), (30, 60), (60, 120)])
    assert read_table(text.encode()).notes[0].level == "question"
    assert questions(results_of(text)) == []


def test_dates_that_read_two_ways():
    (question,) = questions(results_of("d,y\n03/04/2025,1\n03/05/2025,2\n03/06/2025,3\n"))
    assert question.text().endswith("Read so, the slope is 1; read the other way, 0.0328.")


def test_nobody_is_told_to_measure_near_a_total():
    rows = [(x, 3 * x + 20 + x % 3) for x in range(10, 22)]
    results = results_of(csv_of([*rows, np.sum(rows, axis=0)]), Analysis(keep_totals=True))
    told = [notice.code for notice in results.notices]
    assert ("total_decides" in told, "decides_slope" in told) == (True, False)


def test_a_typed_date_follows_the_locale():
    analysis = Analysis(predict=("01/06/2026",), locale="en-GB")
    results = results_of("d,y\n2026-01-13,1\n2026-02-13,2\n2026-03-13,4\n", analysis)
    assert results.questions.predict == [(46174,)]


def test_a_total_that_has_gone_stale_is_no_place_for_more_points(fit_json):
    result = fit_json("x,y\n1,12.3\n2,14.9\n3,18.2\n4,20.4\n5,24.1\n6,26.6\n21,110.2\n")
    assert [(note["code"], note["cures"][0]["options"]) for note in result["warnings"]] == [
        ("total_decides", ["--exclude", "8"])
    ]
