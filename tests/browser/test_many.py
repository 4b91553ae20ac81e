"""A planner's whole task: from one table of all products to a forecast for each, and the downloads."""

import numpy as np
import openpyxl
from playwright.sync_api import expect

SEASON = [0, 90, -40, 10, 30, -20, 0, 60, -70, 20, 0, 120]
LEVELS = {"tea": 300, "cocoa": 900, "coffee": 1500}


def test_products_are_split_given_seasons_and_forecast(visit, tmp_path):
    noise = np.random.default_rng(0).integers(-3, 4, (3, 36))
    rows = (
        f"{2022 + k // 12}-{k % 12 + 1:02}\t{name}\t{level + 2 * k + SEASON[k % 12] + errors[k]}\n"
        for (name, level), errors in zip(LEVELS.items(), noise, strict=True)
        for k in range(36)
    )
    driver = visit()
    expect(driver.page.get_by_text("For each", exact=True)).to_have_count(0)
    driver.paste("month\titem\tsales\n" + "".join(rows))
    driver.press("Fit for each “item”")
    expect(driver.results).to_contain_text("The series really differ")
    expect(driver.results).to_contain_text("tea: The same months are high or low")
    expect(driver.page.locator("tr[data-method=matrix]")).to_be_in_viewport(ratio=1)

    driver.page.locator(".st-key-series_table").click(position={"x": 25, "y": 78})
    expect(driver.page.locator(".st-key-series input")).to_have_value("cocoa")
    driver.press("Add month effects")
    driver.press("Predict")
    driver.fill(driver.page.locator(".st-key-ahead input"), "2")
    copied = [line.split("\t") for line in driver.copy("predictions").splitlines()[1:]]
    assert [cells[:2] for cells in copied] == [[name, f"2025-0{k}"] for name in LEVELS for k in (1, 2)]
    wanted = [level + 2 * (36 + k) + SEASON[k] for level in LEVELS.values() for k in (0, 1)]
    np.testing.assert_allclose([float(cells[2]) for cells in copied], wanted, atol=6)

    driver.press("Export")
    book = openpyxl.load_workbook(driver.download("download-xlsx", tmp_path), data_only=True)
    found = [row[1:3] for row in book["Summary"].iter_rows(values_only=True) if row[0] in LEVELS]
    np.testing.assert_allclose(np.ravel(found), wanted, atol=6)
    assert "Series “cocoa”" in driver.download("download-html", tmp_path).read_text(encoding="utf-8")
