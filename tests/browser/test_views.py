import io
import shlex

import pytest
from openpyxl import Workbook, load_workbook
from playwright.sync_api import expect

import sixfit
from sixfit.export.workbook import workbook
from sixfit.fitting.equation import equation, plain

LINE = "x\ty\n1\t3\n2\t5\n3\t7\n4\t30\n5\t11\n6\t13\n"


def test_a_click_leaves_a_row_out_and_puts_it_back(visit):
    driver = visit()
    driver.paste(LINE)
    before, points = driver.equation.inner_text(), driver.page.locator(".mark-symbol.role-mark path")
    points.nth(3).click()
    expect(driver.equation).to_have_text("y = 2x + 1")
    expect(driver.results).to_contain_text(f"You left out row 5. Before: {before}")
    driver.settle()
    expect(points).to_have_count(6)
    driver.page.locator('.mark-symbol.role-mark path[fill="#999999"]').click()
    expect(driver.equation).to_have_text(before)
    driver.press("Diagnose")
    expect(points).to_have_count(24)
    points.nth(3).click()
    expect(driver.equation).to_have_text("y = 2x + 1")
    driver.press("Put all rows back")
    expect(driver.equation).to_have_text(before)


def test_a_refusal_offers_its_cures(visit):
    driver = visit()
    driver.paste("day\tcases\n1\t64\n2\t32\n3\t16\n4\t8\n9\t0\n")
    driver.choose("Model", "Exponential")
    expect(driver.page.locator(".note.error")).to_contain_text("row 6")
    driver.press("Leave that row out")
    expect(driver.equation).to_have_text("y = 128e−0.69315x")
    driver.press("Put all rows back")
    driver.press("Fit y itself")
    expect(driver.results).to_contain_text("5 rows used")
    expect(driver.page.get_by_label("Formula, as in Excel", exact=True)).to_have_value("a*EXP(b*x)")


def test_a_typed_formula_with_a_held_parameter(visit):
    driver = visit()
    driver.paste("x\ty\n1\t4\n2\t6\n4\t8\n10\t10\n")
    driver.choose("Model", "Type a formula…")
    formula = driver.page.get_by_label("Formula, as in Excel", exact=True)
    driver.fill(formula, "a*e^x")
    expect(driver.page.locator(".note.error")).to_contain_text("EXP")
    driver.fill(formula, "v*x/(k+x)")
    expect(driver.equation).to_have_text("y = 12*x/(2+x)")
    expect(driver.page.locator(".katex")).to_be_visible()
    driver.click("Starting values and bounds (optional)")
    driver.fill(driver.page.get_by_label("k", exact=True), "3")
    driver.click("Hold k at this value")
    expect(driver.equation).to_contain_text("*x/(3+x)")


def test_dates_go_in_and_come_out_as_dates(visit):
    driver = visit()
    driver.paste("day\tstock\n2025/4/1\t10\n2025/4/3\t14\n2025/4/6\t20\n")
    driver.press("Predict")
    driver.fill(driver.results.locator("textarea"), "2025/4/11")
    expect(driver.results.locator("tbody td").nth(0)).to_have_text("2025-04-11")
    expect(driver.results.locator("tbody td").nth(1)).to_have_text("30")
    expect(driver.results).to_contain_text("outside the data")
    driver.press("x from y")
    driver.fill(driver.results.locator("textarea"), "A\t15\nA\t17")
    expect(driver.results.locator("tbody tr")).to_have_text("A1622025-04-042025-04-042025-04-0415, 17")
    driver.press("Safety stock")
    expect(driver.results).to_contain_text("8.278915")
    driver.press("Export")
    command = shlex.split(driver.results.locator("code").inner_text())
    assert " ".join(command[3:9]) == "--x day --y stock --predict 2025/4/11"


def test_a_reading_can_be_overruled(visit):
    driver = visit()
    driver.paste("x\ty\n1\t1,250\n2\t2,500\n3\t3,750\n")
    expect(driver.equation).to_have_text("y = 1250x")
    driver.click("How the table was read")
    expect(driver.page.get_by_role("combobox", name="Separator")).to_have_value("Tab (automatic)")
    driver.choose("Decimal mark", "Comma")
    expect(driver.equation).to_have_text("y = 1.25x")
    driver.paste("x\ty\n1\t1.125\n2\t2.250\n3\t3.375\n")
    expect(driver.equation).to_have_text("y = 1.125x")


def test_each_sheet_has_its_own_settings_and_a_large_workbook_stays_built(visit):
    book, file = Workbook(), io.BytesIO()
    for sheet, count in [(book.active, 3), (book.create_sheet("Long"), 5001)]:
        for row in [("x", "y"), *((k, 2 * k + 7) for k in range(1, count + 1))]:
            sheet.append(row)
    book.save(file)
    driver = visit()
    driver.upload("book.xlsx", file.getvalue())
    driver.choose("Model", "Power")
    driver.choose("Sheet", "Long")
    expect(driver.equation).to_have_text("y = 2x + 7")
    driver.press("Build the workbook")
    driver.press("Export")
    expect(driver.results).to_contain_text("next month")
    expect(driver.results).to_contain_text("Download the workbook")


@pytest.mark.parametrize("language", ["English", "日本語"])
def test_every_view_and_download(visit, language, tmp_path):
    driver = visit()
    driver.press(language)
    views = driver.page.locator(".st-key-view button")
    for index, shows in enumerate(
        ["15.238", "65.52", "AVERAGE(", "27.62426", "y = ", "y = ", "y = ", "a", "sixfit fit"]
    ):
        views.nth(index).click()
        driver.settle()
        expect(driver.results).to_contain_text(shows)
        expect(driver.page.get_by_test_id("stException")).to_have_count(0)
    for suffix, start in [("xlsx", b"PK"), ("html", b"<!DOCTYPE"), ("png", b"\x89PNG"), ("svg", b"<svg")]:
        with driver.page.expect_download() as download:
            driver.page.locator(f".st-key-download-{suffix} button:visible").click()
        download.value.save_as(file := tmp_path / f"file.{suffix}")
        assert file.read_bytes().startswith(start)
    assert load_workbook(tmp_path / "file.xlsx").worksheets[0]["B4"].value == 127


def test_a_million_rows(visit):
    driver = visit()
    rows = "".join(f"{k},{3 * k + 2 + (1, -1, -1, 1)[k % 4]}\n" for k in range(1_000_000))
    driver.upload("large.csv", f"x,y\n{rows}".encode())
    expect(driver.results).to_contain_text("1,000,000 rows used")
    expect(driver.equation).to_have_text("y = 3x + 2")
    expect(driver.results).to_contain_text("The fit uses every row")


def test_sessions_see_only_their_own_data(visit):
    drivers = [visit() for _ in range(3)]
    for slope, driver in enumerate(drivers, 2):
        driver.upload("same name.csv", f"x,y\n1,{slope}\n2,{2 * slope}\n5,{5 * slope}\n".encode())
    for slope, driver in enumerate(drivers, 2):
        driver.press("Statistics")
        expect(driver.equation).to_have_text(f"y = {slope}x")


@pytest.mark.parametrize(
    "settings",
    [
        {"intercept_at": 2.5},
        {"model": "a*x1^b+c*x2", "fixed": {"c": 0.5}, "bounds": {"b": (None, 0.75)}},
    ],
)
def test_an_exported_workbook_opens_with_its_model(visit, settings):
    x, y = [[1, 2], [2, 1], [3, 5], [4, 3], [6, 9]], [5, 7.5, 8, 12, 19]
    comparison = sixfit.compare(x, y, weights=[1, 2, 1, 0.5, 3], **settings)
    driver = visit()
    driver.upload("book.xlsx", workbook(comparison))
    expect(driver.equation).to_have_text(plain(equation(comparison.fit)))
