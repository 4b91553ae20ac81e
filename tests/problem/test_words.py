import sixfit
from sixfit.analysis.choices import Analysis
from sixfit.analysis.results import run
from sixfit.reading import read_table

PIPES = b'size,x,y\nPVC 5",1,2\n"PVC 5""",2,4\nPVC 5,1,10\n PVC 5 ,2,20\n"say ""hi""",3,1\n,5,1\n'


def test_a_quotation_mark_is_part_of_a_name():
    names = sixfit.read(PIPES)["size"].fillna("none").tolist()
    assert names == ['PVC 5"', 'PVC 5"', "PVC 5", "PVC 5", 'say "hi"', "none"]
    inches = run(read_table(PIPES), Analysis(x=("x",), y=("y",), where=('[size]="PVC 5"""',)))
    assert (inches.problem.n, inches.fit.coefficients[1]) == (2, 2)
