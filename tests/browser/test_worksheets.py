"""The way from the verdict and the worksheets back to Excel, in a real browser."""

from datetime import date, timedelta

from playwright.sync_api import expect


def test_a_button_cures_readings_a_second_apart(visit):
    driver = visit()
    levels = [3.1, 3.9, 5.2, 5.8, 7.1, 8.3, 8.8, 10.4, 11.9, 12.2]
    driver.paste("t\tlevel\n" + "".join(f"2025-04-13 10:00:0{s}\t{y}\n" for s, y in enumerate(levels)))
    verdict = driver.page.locator(".st-key-notice-verdict")
    verdict.get_by_role("button", name="Subtract").click()
    expect(verdict).to_contain_text("All six methods agree")


def test_a_sheet_that_is_off_says_so_and_its_cleaned_copy_is_whole(visit):
    driver = visit()
    driver.paste("t\tmass\n" + "".join(f"{1_700_000_000 + i}\t{i * i} kg\n" for i in range(29)))
    driver.press("Worksheets")
    expect(driver.results).to_contain_text("Answer (inaccurate)")
    lines = driver.copy("cleaned").splitlines()
    assert lines == ["t\tmass", *(f"{1_700_000_000 + i}\t{i * i}" for i in range(29))]


def test_the_formulas_helper_column_can_be_copied(visit):
    driver = visit()
    steps = [step + step // 5 for step in range(150)]
    days = (date(2025, 1, 1) + timedelta(step) for step in steps)
    driver.paste("日付\t売上\n" + "".join(f"令和7年{d.month}月{d.day}日\t{d.day}\n" for d in days))
    expect(driver.results).to_contain_text("pasted at C2")
    assert driver.copy("helper").split() == [str(45658 + step) for step in steps]
