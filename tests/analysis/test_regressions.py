"""A regression opens with the same fit that the check gave it."""

import pytest
from mistakes.books import made
from mistakes.test_audit_finding import CASES

import sixfit
from sixfit.analysis.regressions import as_table, in_place
from sixfit.analysis.results import run
from sixfit.reading import read_table

APART = ["if", "areas", "linked chart", "report elsewhere"]


@pytest.mark.parametrize(
    "name", [*APART, "origin", "no x", "logest", "two x", "gaps", "rows", "hidden", "set intercept"]
)
def test_the_same_fit(name):
    data = made(CASES[name][0])
    (regression,) = sixfit.check(data).regressions
    analysis = in_place(regression, data)
    assert (analysis is None) == (name in APART)
    if analysis is None:
        text, analysis = as_table(regression)
        data = text.encode()
    fit = run(read_table(data, analysis.reading, analysis.named_columns), analysis).fit
    assert fit.coefficients == pytest.approx(regression.coefficients, rel=1e-13)
