"""What leaves the page, followed to the last step."""

import csv
import io
import json
import subprocess
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

CALIBRATION = (
    "sample\tconc\tsignal\nS1\t1\t2.1\nS2\t2\t3.9\nS3\t4\t8.3\nS4\t6\t11.8\nS5\t8\t15.8\n"
    "=1+1\t\t5.5\n007\t\t11.25\n"
)


def cells(text, separator="\t"):
    return list(csv.reader(io.StringIO(text), delimiter=separator))


def test_every_table_and_formula_copies_in_one_click(visit):
    driver = visit()
    driver.paste(CALIBRATION)
    copied = {}
    for view in ("Fit", "Worksheets", "Statistics", "Predict", "Safety stock", "Diagnose"):
        driver.press(view)
        tables = driver.results.locator("table.results:visible").count()
        buttons = driver.results.locator('[class*="st-key-copy-"]:visible').all()
        assert len(buttons) >= tables
        for name in [
            button.get_attribute("class").partition("st-key-copy-")[2].split()[0] for button in buttons
        ]:
            copied[name] = cells(driver.copy(name))
            assert len(copied[name]) > 1
        for box in driver.results.get_by_test_id("stCode").all()[:2]:
            assert driver.copy_code(box) == box.locator("code").inner_text()
    assert float(copied["methods"][1][1]) == pytest.approx(64.32 / 32.8, rel=1e-14)
    assert [row[1] for row in copied["inverse"][1:]] == ["'=1+1", "'007"]
    assert ["Observations", "5"] in copied["regression"]


def test_a_long_table_copies_whole_and_in_the_users_own_spelling(visit, tmp_path):
    driver = visit(locale="de-DE")
    driver.upload(
        "long.csv", ("x,y\n" + "".join(f"{k},{k / 2 + k % 3}\n" for k in range(1, 30_001))).encode()
    )
    driver.choose("Model", "Logarithmic")
    formula = driver.copy_code(driver.results.get_by_test_id("stCode"))
    assert ("," in formula, "." in formula) == (True, False)
    driver.press("Statistics")
    rows = cells(driver.copy("statistics-4"))
    assert (len(rows), rows[-1][1]) == (30_001, "30001")
    assert "," in rows[-1][2]
    assert cells(driver.download("csv-statistics-4", tmp_path).read_text("utf-8-sig"), ";") == rows
    driver.click("Copy with decimal commas, as in 1,5 and LOG(A2;2)")
    assert cells(driver.copy("statistics-4"))[-1][2] == rows[-1][2].replace(",", ".")


def test_the_copied_command_and_the_saved_analysis_give_the_pages_result(visit, tmp_path):
    driver = visit()
    table = "Maß (µg) $x\ty\n1,5\t4\n2\t5\n3\t7\n4\t30\n5\t11\n"
    driver.paste(table)
    driver.page.locator(".mark-symbol.role-mark path").nth(3).click()
    expect(driver.equation).to_have_text("y = 2x + 1")
    driver.press("Predict")
    driver.fill(driver.results.locator("textarea"), "1,125")
    driver.press("x from y")
    driver.fill(driver.results.locator("textarea"), "Lot A\t6")
    driver.press("Export")
    driver.download("download-table", tmp_path)
    command = driver.copy_code(driver.results.get_by_test_id("stCode"))
    result = json.loads(subprocess.check_output(f"{command} --json", shell=True, cwd=tmp_path))
    assert result["fit"]["coefficients"] == [1, 2]
    assert (result["predictions"][0]["y"], result["inverse"][0]["name"]) == (3.25, "Lot A")

    saved = driver.download("download-json", tmp_path).read_bytes()
    driver.upload("next.tsv", table.replace("30", "9").encode())
    driver.upload("analysis.json", saved)
    expect(driver.results).to_contain_text("These are other data")
    expect(driver.results).to_contain_text("5 rows used")
    driver.press("Apply them anyway")
    expect(driver.results).to_contain_text("4 rows used, 1 left out")
    driver.press("Predict")
    expect(driver.results).to_contain_text("Lot A")


@pytest.mark.parametrize("name", ["constructor", "a\x1bb\ufffe"])
def test_an_awkward_name_keeps_its_charts(visit, tmp_path, name):
    driver = visit()
    driver.upload("t.csv", f"x,{name}\n1,3\n2,5\n4,10\n".encode())
    expect(driver.page.locator(".mark-symbol.role-mark path")).to_have_count(3)
    driver.press("Export")
    assert driver.download("download-png", tmp_path).read_bytes().startswith(b"\x89PNG")
    assert (
        "y = 2.3571x + 0.5"
        in ElementTree.parse(driver.download("download-svg", tmp_path)).getroot().itertext()
    )
    assert "t.csv" in driver.download("download-html", tmp_path).read_text("utf-8")


def test_green_buttons_can_be_read_in_the_dark(visit):
    button = visit(color_scheme="dark").page.locator(".st-key-download-xlsx button:visible")
    expect(button).to_have_css("background-color", "rgb(26, 127, 75)")  # 5 to 1 under white
