"""A method's description as a sheet of the workbook, with its remarks, its steps and Solver's model."""

import math
from dataclasses import replace

import numpy as np

from ...base.arrays import Floats
from ...base.messages import Message
from ...formula import Name
from ...methods.referee import MethodResult
from ...present.spelling import formula_with
from ...present.tables import method_remarks
from ...sheets import Sheet
from ...sheets.cells import Area, Cell, Error
from ...sheets.source import columns_of
from .book import Book, Page
from .data_sheet import kind_of

_SPARE_ROWS = 50
_MOST_ROWS, _MOST_COLUMNS = 1000, 16  # for a formula in each row
_LONGEST_QUOTED = 150
_SAFE_EXPONENT = 140  # past this, squares leave a cell's range
_NO_LIMIT = 2_147_483_647
# Solver's options as Excel saves them, where 1 is on and 2 is off.
_SOLVER_OPTIONS = {
    "typ": 2,  # minimise
    "val": 0,
    "eng": 1,  # GRG Nonlinear
    "lin": 2,
    "neg": 2,  # negative values are allowed
    "pre": 0.000001,
    "drv": 2,  # central differences
    "est": 1,
    "nwt": 1,
    "scl": 1,  # automatic scaling
    "msl": 2,
    "ssz": 100,
    "rsd": 0,
    "rbv": 1,
    "tim": _NO_LIMIT,
    "itr": _NO_LIMIT,
    "nod": _NO_LIMIT,
    "mip": _NO_LIMIT,
    "tol": 0.01,
    "rlx": 2,
    "sho": 2,
    "mrt": 0.075,
    "mni": 30,
    "ver": 3,
}


def method_page(
    method: str, title: str, sheet: Sheet, result: MethodResult, status: Cell, decimal: str
) -> Page:
    page = Page(title.replace(" / ", "-"), guarded=_may_show_errors(sheet, result))
    page.line(title, style="title")
    page.status(status)
    if any(cell.array for cell in sheet.cells.values()):
        page.start_arrays()
    page.cells |= sheet.cells
    page.next_row = sheet.next_row + 1
    page.note_columns = 5
    if isinstance(objective := sheet.solver.get("opt"), Area):
        total = sheet.cells[objective.row, objective.column].value
        # Solver knows an error value for what it is, but is not made for text in its objective.
        if isinstance(total, float) and total < 10.0 ** (2 * _SAFE_EXPONENT):
            page.unguarded.add(objective)

    told = [sheet.warning] if sheet.warning and sheet.warning is not result.reason else []
    told += method_remarks(result)
    remarks = [Message("workbook.exported_remark", remark=remark) for remark in told]
    if method == "solver":
        remarks.append(Message("workbook.solver_ready"))
        if sheet.fit.estimator == "iterative":
            remarks.append(Message("workbook.solver_converged"))
    if result.label is not None:
        remarks.append(Message("workbook.label_exported"))
    for remark in (*remarks, *sheet.remarks):
        page.note(remark)
    page.section(Message("workbook.how_made"), style="heading")
    for number, step in enumerate(sheet.steps, 1):
        formula = step.formula if step.formula and len(step.formula) <= _LONGEST_QUOTED else ""
        page.note(
            Message("workbook.step", number=number, step=step.message, formula=formula_with(decimal, formula))
        )
    page.printed_rows = page.next_row
    _row_by_row(page, sheet)
    return page


def add_solver_model(book: Book, page: Page, sheet: Sheet) -> None:
    prefix = page.far(Area(0, 0)).partition("!")[0]
    for name, value in (_SOLVER_OPTIONS | sheet.solver).items():
        text = page.far(value) if isinstance(value, Area) else f"{value:.15f}".rstrip("0").rstrip(".")
        book.workbook.define_name(f"{prefix}!solver_{name}", f"={text}")


def _may_show_errors(sheet: Sheet, result: MethodResult) -> bool:
    """Where a method is at the end of its strength, each spreadsheet program gives up at its own point."""
    fit = sheet.fit
    errors = (cell for cell in sheet.cells.values() if isinstance(cell.value, Error))
    sizes = (max(map(abs, variable.extent)) or 1 for variable in columns_of(fit.problem).values())
    return (
        not result.agrees
        or any(abs(math.log10(size)) > _SAFE_EXPONENT for size in sizes)
        or fit.regression.rank < len(fit.problem.unknowns)
        or any(cell.value is not Error.NOT_AVAILABLE or not cell.array for cell in errors)
    )


def _decimals(values: Floats) -> int | None:
    """The same for a whole column, so that its digits line up."""
    largest = float(np.abs(values).max())
    if not 1e-3 <= largest < 1e11:
        return None
    most = max(0, 6 - math.floor(math.log10(largest)))
    return next(
        (places for places in range(most) if np.allclose(values.round(places), values, 1e-12, 0)), most
    )


def _row_by_row(page: Page, sheet: Sheet) -> None:
    """The helper columns, with spare rows that fill when rows are added to the data."""
    variables, count = columns_of(sheet.problem), sheet.problem.n
    names, room = [*variables, *sheet.helpers], count + _SPARE_ROWS
    if not sheet.helpers or count > _MOST_ROWS or len(names) > _MOST_COLUMNS:
        return
    page.start_arrays()
    page.section(Message("workbook.row_by_row"), style="heading")
    page.note(Message("workbook.row_by_row_hint", room=room))
    titles = [*(v.name for v in variables.values()), *(helper.title for helper in sheet.helpers.values())]
    header = page.line(Message("workbook.number"), *titles, style="header").at(0, -1)
    values = [[*sheet.values(Name(name)).tolist(), *[""] * _SPARE_ROWS] for name in names]
    blanks = [Cell("", kind=kind_of(variable)) for variable in variables.values()]
    blanks += [Cell("", decimals=_decimals(sheet.values(Name(name)))) for name in sheet.helpers]
    position = f"ROW()-ROW({header.absolute})"
    for index in range(room):
        number = header.at(index + 1)
        cells = {name: str(number.at(0, at)) for at, name in enumerate(names, 1)}
        formulas = [f"INDEX({sheet.source.ranges[name]},{number})" for name in variables]
        formulas += [sheet.row_formula(name, cells) for name in sheet.helpers]
        page.line(
            Cell(index + 1.0 if index < count else "", f'IF({position}>ROWS(data_y),"",{position})'),
            *(
                replace(blank, value=column[index], formula=f'IF({number}="","",{formula})')
                for blank, column, formula in zip(blanks, values, formulas, strict=True)
            ),
        )
