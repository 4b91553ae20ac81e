"""A calculated column is a formula in the workbook, which LibreOffice works out to our values."""

import io

import openpyxl
import pytest
from office import recalculate

from sixfit.analysis.opening import open_table
from sixfit.analysis.results import run
from sixfit.export.workbook import workbook

TABLE = "lot,L,ten,blank\n<v1.0,1,20,0.5\n{B},4,40,\n=1+1,9,61,0\nA,16,,1\nA,25,99,n.d.\n"
CALCULATED = (
    ("T", "[ten]/10"),
    ("T2", 'T^2-IF(AND(ISNUMBER([blank]),[L]>0),[blank],0)+IF([lot]="{B}",[L],0)+([blank]=0)+([blank]="")'),
)


def results_of(contents, **choices):
    return run(*open_table(contents, choices))


def test_a_calculated_column_follows_its_inputs(tmp_path):
    choices = {"calculated": CALCULATED, "x": ("L",), "y": "T2"}
    exported = workbook(results_of(TABLE.encode(), **choices))
    cached = list(openpyxl.load_workbook(io.BytesIO(exported), data_only=True)["Data"].values)
    assert cached[0] == ("L", "T2", "ten", "blank", "lot")
    assert [row[1] for row in cached[1:]] == pytest.approx([3.5, 21, 38.21, 98.01])
    assert [row[4] for row in cached[1:]] == ["<v1.0", "{B}", "=1+1", "A"]
    assert results_of(exported).problem.y.values == pytest.approx([3.5, 21, 38.21, 98.01])

    book = openpyxl.load_workbook(io.BytesIO(exported))
    book["Data"]["C2"], book["Data"]["D3"] = 30, '=""'  # openpyxl would drop the empty text
    (changed,) = recalculate(tmp_path, [book])
    assert [cell.value for cell in changed["Data"]["B"][1:]] == pytest.approx([8.5, 21, 38.21, 98.01])
    slope = results_of(TABLE.replace(",20,", ",30,").encode(), **choices).fit.coefficients[1]
    assert pytest.approx(slope) in [value for row in changed["Summary"].values for value in row]


def test_a_calculated_category_is_exported_as_its_values():
    data, calculated = b"x,y\n1,2\n2,4\n3,16\n4,18\n5,21\n", (("side", 'IF([x]<3,"early","late")'),)
    exported = workbook(results_of(data, calculated=calculated, x=("x", "side"), y="y"))
    assert [row[1] for row in openpyxl.load_workbook(io.BytesIO(exported))["Data"].values][1:] == [
        0,
        0,
        1,
        1,
        1,
    ]
