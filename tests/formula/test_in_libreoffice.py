"""Exported text must give our numbers in a real spreadsheet, also over a range inside an array formula."""

import numpy as np
import xlsxwriter
from office import convert

from sixfit.formula import PRESETS, derivative, evaluate, parse, to_excel
from sixfit.formula.functions import FUNCTIONS

X = np.array([0.2, 0.5, 0.9])
TEXTS = [
    *PRESETS.values(),
    *(f"a*{name}(x+{int(name == 'ACOSH')})" for name, f in FUNCTIONS.items() if 1 in f.arguments),
    *["NORM.DIST(x,a,a/2,TRUE)", "NORM.DIST(x,a,a/2,FALSE)", "a*ERF(x)+ERFC(a-x)", "a*(x*3=0.6)"],
    *["IF(AND(x>0.3,x<=0.5),a*x,a^2)", "a*OR(x<0.3,NOT(x<0.9))", "IF(x>0.2,a*LN(x-0.2),0)"],
    *["a*-x^2", "-(x^2)*a", "a^x^2", "a*x^-2", "a*x%", "MAX(a,x)-MIN(x,0.4)", "SQRT(a*(x-0.2))"],
]


def test_formulas_and_derivatives_recalculate_to_the_same_numbers(tmp_path):
    expected = []
    with xlsxwriter.Workbook(tmp_path / "book.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, X)
        for formula in map(parse, TEXTS):
            cells = dict.fromkeys(formula.parameters, "0.7") | {"x": "$A$1:$C$1"}
            for node in (formula.tree, derivative(formula.tree, formula.parameters[0])):
                values = evaluate(node, dict.fromkeys(formula.parameters, 0.7) | {"x": X})
                expected.append(np.broadcast_to(values, 3))
                row = len(expected)
                sheet.write_array_formula(row, 0, row, 2, f"{{={to_excel(node, cells)}}}", None, "")
    found = np.loadtxt(*convert([tmp_path / "book.xlsx"], "csv"), delimiter=",", skiprows=1)
    np.testing.assert_allclose(found, expected, rtol=1e-12, atol=1e-14)
