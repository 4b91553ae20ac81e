"""The Data view and the chart, worked with the mouse and the keys. Each step reads the fit that it gives."""

import io

from openpyxl import Workbook
from playwright.sync_api import expect

LINE = "x\ty\n1\t3\n2\t5\n3\t7\n4\t30\n5\t11\n6\t13\n"
BLOCKS = "x\ty\t\tt\tv\n1\t3\t\t1\t10\n2\t5\t\t2\t7\n3\t7\t\t3\t4\n4\t9\t\t4\t50\n"
LOTS = "lot\tL\tten\nA\t1\t20\nB\t1\t10\nA\t4\t40\nB\t4\t20\nA\t9\t60\nB\t9\t30\nB\t16\t-1\n"


def in_data(visit, text, **options):
    driver = visit(**options)
    driver.paste(text)
    driver.press("データ" if options else "Data")
    return driver


def cell(driver, address):
    return driver.page.locator(f'td[data-cell="{address}"]')


def reads(driver, equation):
    expect(driver.equation).to_have_text(equation)
    driver.settle()


def keys(driver, *names):
    for name in names:
        driver.page.keyboard.press(name)


def enter(driver, label, text):
    box = driver.page.get_by_role("textbox", name=label, exact=True).last
    box.fill(text)
    box.press("Enter")
    driver.settle()


def test_a_range_is_chosen_by_mouse_by_keys_and_by_name(visit):
    driver = in_data(visit, BLOCKS)
    cell(driver, "D1").drag_to(cell(driver, "E4"))
    driver.press("Use D1:E4 as the table")
    reads(driver, "y = −3x + 13")
    expect(cell(driver, "A2")).to_contain_class("unused")
    keys(driver, "Control+Home", "Shift+ArrowRight", *["Shift+ArrowDown"] * 4, "Enter")
    reads(driver, "y = 2x + 1")
    enter(driver, "Name box", "d4:e5")
    reads(driver, "y = 46x − 134")
    enter(driver, "Name box", "X1:Y9")
    expect(driver.page.get_by_role("alert")).to_contain_text("X1:Y9")
    expect(cell(driver, "E5")).to_have_text("50")
    driver.press("Undo")
    reads(driver, "y = 46x − 134")


def test_edits_are_marked_undone_and_never_lost(visit):
    driver = in_data(visit, "x;y\n1;1.000,5\n2;2.000,5\n3;9,5\n", locale="ja-JP")
    cell(driver, "B4").click()
    # With no pause for the server: two cells of a new row follow the correction.
    driver.page.keyboard.type("3.000,5\n4.000,5")
    keys(driver, "ArrowLeft")
    driver.page.keyboard.type("4\n")
    reads(driver, "y = 1000x + 0.5")
    expect(driver.page.locator("td.edited")).to_have_text(["3.000,5", "4", "4.000,5"])
    assert driver.copy("data").splitlines()[3:] == ["3\t3000,5", "4\t4000,5"]
    driver.press("English")
    driver.choose("Data", "Example: a saturation curve")
    driver.choose("Data", "Pasted table")
    reads(driver, "y = 1000x + 0.5")
    cell(driver, "A1").click()
    keys(driver, *["Control+z"] * 3)
    reads(driver, "y = −495.5x + 1994.5")
    driver.press("↷ Redo")
    reads(driver, "y = 1000x + 0.5")


def test_filters_calculated_columns_roles_and_the_missing_value(visit):
    driver = in_data(visit, LOTS)
    enter(driver, "Value that means “missing”", "-1")
    enter(driver, "Calculated column", "T2=([tenn]/10)^2")
    expect(driver.page.get_by_role("alert")).to_contain_text("“tenn”")
    driver.fill(driver.page.get_by_role("textbox", name="Calculated column").first, "T2=([ten]/10)^2")
    driver.page.get_by_role("button", name="T2", exact=True).click()
    driver.press("Use as y")
    reads(driver, "y = 2.5x")
    driver.page.get_by_role("button", name="lot", exact=True).click()
    driver.page.get_by_role("checkbox", name="B", exact=True).uncheck()
    reads(driver, "y = 4x")
    keys(driver, "Escape")
    expect(driver.page.locator("td.reason").first).to_have_text('Filtered out by [lot]="A".')
    driver.fill(driver.page.get_by_role("textbox", name="Filter").first, '[lot]="B"')
    reads(driver, "y = x")


def test_a_drag_across_the_chart_fits_that_range(visit):
    driver = visit()
    driver.paste("t\tv\n1\t9\n2\t1\n3\t7\n4\t9\n5\t11\n6\t2\n")
    before, points = driver.equation.inner_text(), driver.page.locator(".mark-symbol.role-mark path")
    first, last, mouse = points.nth(2).bounding_box(), points.nth(4).bounding_box(), driver.page.mouse
    mouse.move(first["x"] - 40, first["y"])
    mouse.down()
    mouse.move(first["x"] + 60, first["y"], steps=3)
    driver.page.wait_for_timeout(600)  # a pause is not the end of the drag
    mouse.move(last["x"] + 40, first["y"], steps=3)
    mouse.up()
    reads(driver, "y = 2x + 1")
    expect(driver.page.locator('.mark-symbol.role-mark path[fill="#999999"]')).to_have_count(3)
    driver.page.locator(".st-key-filter-0 button:visible").click()
    reads(driver, before)


def test_rows_are_left_out_and_put_back_while_the_fit_is_refused(visit):
    driver = in_data(visit, "x\ty\n1\t0\n2\t-1\n3\t8\n4\t16\n5\t32\nTotal\t55\n")
    driver.choose("Model", "Exponential")
    expect(driver.page.get_by_role("alert")).to_be_visible()
    heading = driver.page.locator('.own-sheet th[data-row="1"]')
    heading.drag_to(driver.page.locator('.own-sheet th[data-row="2"]'))
    driver.press("Leave out")
    expect(driver.equation).to_contain_text("e0.69315x")
    cell(driver, "A7").click()
    driver.press("Put back")
    keys(driver, "6", "Tab", "6", "4", "Enter")
    expect(driver.results).to_contain_text("4 rows used")
    expect(driver.equation).to_contain_text("e0.69315x")


def test_a_row_in_a_notice_leads_to_it_however_far_down(visit):
    book, file = Workbook(), io.BytesIO()
    book.active.title = "Long"
    for row in [("x", "y"), *((x, 9000 if x == 2500 else x + x % 3) for x in range(2, 3000))]:
        book.active.append(row)
    other = book.create_sheet("Short")
    for line in LINE.splitlines():
        other.append(line.split("\t"))
    book.save(file)
    driver = visit()
    driver.upload("book.xlsx", file.getvalue())
    driver.page.get_by_role("link", name="2500").click()
    expect(cell(driver, "B2500")).to_have_text("9000")
    driver.press("Leave out")
    expect(driver.results).to_contain_text("You left out row 2500")
    enter(driver, "Name box", "B1200")
    expect(driver.page.get_by_role("textbox", name="Formula bar")).to_have_value("1200")
    driver.page.mouse.move(600, 400)
    driver.page.mouse.wheel(0, 1_000_000)
    expect(driver.page.locator('.own-sheet th[data-row="3025"]')).to_be_visible()
    driver.page.locator(".own-sheet .foot").get_by_text("Short").click()
    expect(cell(driver, "B5")).to_have_text("30")


def test_a_new_column_comes_into_sight_in_the_file_s_own_spelling(visit):
    rows = (";".join(f"{row * column},5" for column in range(1, 61)) for row in (1, 2, 4, 8, 11))
    driver = in_data(visit, "\n".join([";".join(f"c{column}" for column in range(60)), *rows]))
    enter(driver, "Calculated column", "half=[c0]/2")
    expect(driver.page.locator("[data-cell=BI2]")).to_have_text("0,75")
    expect(driver.page.locator("[data-cell=BI2]")).to_be_in_viewport(ratio=1)
