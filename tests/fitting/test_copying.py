"""The formula to copy, filled in beside tables in every form and worked out by LibreOffice."""

import io
import random
from datetime import date, datetime, time, timedelta

import numpy as np
import openpyxl
import pytest
from office import recalculate
from openpyxl.formula.translate import Translator
from openpyxl.utils.datetime import CALENDAR_MAC_1904, to_excel

import sixfit
from sixfit.fitting.copying import formula_to_copy
from sixfit.fitting.estimators import fit_problem
from sixfit.problem.choosing import choose
from sixfit.problem.model import Model
from sixfit.problem.posing import pose
from sixfit.reading import read_table

WIDE_DIGITS = str.maketrans("0123456789", "０１２３４５６７８９")


def month(step):
    return date(2018 + (step + 9) // 12, (step + 9) % 12 + 1, 1)


def day(step):
    return date(2019, 4, 14) + timedelta(step)


def clock(step):
    return datetime(2024, 5, 1, 22, 30) + timedelta(minutes=13 * step)


def era(when):
    return f"令和{when.year - 2018}" if when >= date(2019, 5, 1) else f"平成{when.year - 1988}"


# For the x at each step: what its cell holds, and, if that is not the same, what a copy of the cell shows.
FORMS = {
    "number": lambda k: 1.5 * k + 2,
    "percent": lambda k: ((k + 1) / 100, f"{k + 1}%"),
    "number as text": lambda k: f"{k + 1}.5",
    "unit": lambda k: f"{k + 1}.5 kg",
    "unit with a digit": lambda k: f"{k + 1} m2",
    "unit as a format": lambda k: (k + 1.5, f"{k + 1.5} kg"),
    "decimal comma": lambda k: f"{k + 1},25 €",
    "yen": lambda k: f"{1200 * k + 900:,}円",
    "triangle": lambda k: f"▲{3 - k}" if k < 3 else k - 3,
    "brackets": lambda k: f"({3 - k})" if k < 3 else k - 3,
    "wide digits": lambda k: f"{k + 8}".translate(WIDE_DIGITS),
    "counter": lambda k: f"Week {k + 1}",
    "power of ten": lambda k: f"{k + 1}×10^3",
    "202404": lambda k: int(f"{month(k):%Y%m}"),
    "202404 as text": lambda k: f"{month(k):%Y%m}",
    "2025.04": lambda k: float(f"{month(k):%Y.%m}"),
    "04.2025": lambda k: f"{month(k):%m.%Y}",
    "20250401": lambda k: int(f"{day(k):%Y%m%d}"),
    "2025-04": lambda k: f"{month(k):%Y-%m}",
    "2025年4月": lambda k: f"{month(k).year}年{month(k).month}月",
    "month ends": lambda k: (month(k + 1) - timedelta(1), f"{month(k):%Y/%m}"),
    "Apr-25": lambda k: (month(k), f"{month(k):%b-%y}"),
    "quarter": lambda k: f"{2020 + k // 4}Q{k % 4 + 1}",
    "Jan": lambda k: f"{month(k):%b}",
    "4月": lambda k: f"{month(k).month}月",
    "4月 as a format": lambda k: (month(k), f"{month(k).month}月"),
    "era year": lambda k: f"{era(date(2016 + k, 6, 1))}年",
    "era month": lambda k: f"{era(month(k))}年{month(k).month}月",
    "era day": lambda k: f"{era(day(k))}年{day(k).month}月{day(k).day}日",
    "fiscal year": lambda k: f"{2010 + k}/{11 + k}",
    "date": lambda k: (day(k), f"{day(k):%m/%d/%Y}"),
    "date as text": lambda k: (f"{day(k).year}/{day(k).month}/{day(k).day}", None),
    "kanji date as text": lambda k: (f"{day(k).year}年{day(k).month}月{day(k).day}日", None),
    "day first as text": lambda k: (f"{day(k):%d.%m.%Y}", None),
    "named month": lambda k: f"{day(k):%d %B %Y}",
    "no year": lambda k: (day(k), f"{day(k).month}月{day(k).day}日"),
    "moment": lambda k: (clock(k), f"{clock(k)}"),
    "moment with T": lambda k: clock(k).isoformat(),
    "moment with a zone": lambda k: f"{clock(k).isoformat()}+09:00",
    "time": lambda k: (time(1, 2 * k), f"1:{2 * k:02d}"),
    "past midnight": lambda k: (clock(k).time(), f"{clock(k):%H:%M}"),
    "one column": None,
}
SOURCES = ("workbook", "1904", "paste")


class Sheet:
    """A table at some place on a user's sheet, with sixfit's fit of it."""

    def __init__(self, form, source, rng, steps=None):
        self.book = openpyxl.Workbook()
        if source == "1904":
            self.book.epoch = CALENDAR_MAC_1904
        if steps is None:
            steps = np.cumsum(rng.choices(rng.choice([[1], [1, 1, 2]]), k=9)) - 1
        lines = [[("when", "when"), ("sales", "sales")]]
        for step in map(int, steps):
            x, y = FORMS[form](step) if FORMS[form] else None, round(100 + 7 * step + rng.gauss(0, 2), 1)
            lines.append([x if isinstance(x, tuple) else (x, str(x)), (y, str(y))])
        if FORMS[form] is None:
            lines = [line[1:] for line in lines]
        self.across = len(lines) < 20 and FORMS[form] is not None and rng.random() < 0.3
        lines = list(zip(*lines, strict=True)) if self.across else lines
        top, left = rng.choice([(0, 0), (2, 1)])
        for row, line in enumerate(lines, top + 1):
            for column, (held, _) in enumerate(line, left + 1):
                self.book.active.cell(row, column, held)
        self.book.save(file := io.BytesIO())
        contents = file.getvalue()
        # Text that Excel would itself turn into a date cannot come from a paste of text cells.
        if source == "paste" and all(shown for line in lines for _, shown in line):
            texts = ("\t" * left + "\t".join(shown for _, shown in line) for line in lines)
            contents = ("\n" * top + "\n".join(texts)).encode()
        data = choose(read_table(contents), () if FORMS[form] is None else ["when"], "sales")
        self.fit = fit_problem(pose(data, Model(rng.choice(["linear", "poly2", "exp"]))))
        self.copied = formula_to_copy(self.fit)
        self.cells = [(30, row) if self.across else (row, 30) for row in self.fit.problem.rows.tolist()]
        first = self.book.active.cell(*self.cells[0]).coordinate
        for place in self.cells:
            cell = self.book.active.cell(*place)
            cell.value = Translator(self.copied.text, first).translate_formula(cell.coordinate)

    @property
    def fitted(self):
        return self.fit.curve.at(self.fit.problem.x_values).tolist()


def side_by_side(sheets, folder):
    """One workbook for each calendar, since LibreOffice is slow to open many."""
    books, tabs = {}, []
    for sheet in sheets:
        book = books.setdefault(sheet.book.epoch, openpyxl.Workbook())
        book.epoch = sheet.book.epoch
        tab = book.create_sheet()
        for row in sheet.book.active.iter_rows():
            for cell in (cell for cell in row if cell.value is not None):
                tab[cell.coordinate] = cell.value
        tabs.append((book.epoch, tab.title))
    results = dict(zip(books, recalculate(folder, list(books.values())), strict=True))
    return [results[epoch][title] for epoch, title in tabs]


def found(sheet, tab):
    """A result next to a date may be shown as one."""
    values = (tab.cell(*place).value for place in sheet.cells)
    return [
        to_excel(v, sheet.book.epoch) if isinstance(v, datetime | time | timedelta) else v for v in values
    ]


@pytest.fixture(scope="module")
def worked_out(tmp_path_factory):
    rng = random.Random(13)
    sheets = [(form, Sheet(form, source, rng)) for form in FORMS for source in SOURCES]
    long = Sheet("era day", "workbook", rng, np.cumsum([1 + step % 3 // 2 for step in range(150)]))
    sheets.append(("without its helper", long))
    helped = Sheet("era day", "workbook", rng, np.cumsum([1 + step % 3 // 2 for step in range(150)]))
    start = helped.book.active[helped.copied.how.values["cell"]]
    for offset, (value,) in enumerate(helped.copied.helper.rows):
        start.offset(offset).value = value
    sheets.append(("helper", helped))
    tabs = side_by_side([sheet for _, sheet in sheets], tmp_path_factory.mktemp("copied"))
    return [(form, sheet, tab) for (form, sheet), tab in zip(sheets, tabs, strict=True)]


@pytest.mark.parametrize("form", [*FORMS, "helper"])
def test_the_formula_gives_the_fitted_values(worked_out, form):
    for sheet, tab in ((sheet, tab) for name, sheet, tab in worked_out if name == form):
        assert sheet.fit.n >= 9
        assert (sheet.copied.helper is not None) == (form == "helper")
        assert found(sheet, tab) == pytest.approx(sheet.fitted, rel=1e-7), sheet.copied.text
        assert all(sheet.copied.how.text(language) for language in ("en", "ja"))


def test_without_its_helper_the_formula_gives_no_number(worked_out):
    sheet, tab = next((sheet, tab) for name, sheet, tab in worked_out if name == "without its helper")
    assert set(found(sheet, tab)) == {"#N/A"}


def copied(contents, x=None, y=None, left_out=()):
    contents = contents.encode() if isinstance(contents, str) else contents
    return formula_to_copy(fit_problem(pose(choose(read_table(contents), x, y), Model(), left_out)))


@pytest.mark.parametrize(
    ("text", "formula"),
    [
        ("x,y\n1,3\n2,5\n4,9\n", "=2*A2+1"),
        ("y\n3\n5\n7\n", "=2*ROWS(A$2:A2)+1"),
        ("x,1,2,3,4,6\ny,3,5,7,9,13\n", "=2*B1+1"),
        ("m,y\nNov,23\nDec,25\nJan,27\n", "=2*(10+ROWS(A$2:A2))+1"),
        ("m,y\nJan,3\nFeb,5\nTotal,8\nMar,7\nApr,9\n", '=2*INDEX({1,2,"",3,4},ROWS(A$2:A2))+1'),
    ],
)
def test_plain_tables_get_plain_formulas(text, formula):
    assert copied(text).text == formula


def test_it_starts_in_the_first_row_of_data_even_if_that_is_left_out():
    assert copied("x,y\n1,30\n2,5\n3,7\n4,9\n", left_out=[2]).text == "=2*A2+1"


def test_fitted_dates_count_as_the_workbook_does():
    book = openpyxl.Workbook()
    book.epoch = CALENDAR_MAC_1904
    for row in [("lot", "done"), *((lot, date(2024, 1, 2 * lot)) for lot in (1, 2, 3))]:
        book.active.append(row)
    book.save(file := io.BytesIO())
    assert copied(file.getvalue(), ["lot"], "done").text == "=2*A2+45291-1462"


def test_a_large_angle_loses_its_whole_turns():
    x = 1.7e9 + np.arange(12.0)
    assert "SIN(MOD(A2,2*PI()))" in formula_to_copy(sixfit.fit(x, 3 * np.sin(x) + 1, "a*SIN(x)+b")).text
    assert "MOD" not in formula_to_copy(sixfit.fit(x - x[0], np.sin(x), "a*SIN(x)+b")).text
