"""Check my Excel, from the upload to the report."""

from mistakes.books import X, Y, made
from playwright.sync_api import expect


def test_the_example_from_its_summary_to_its_report(visit, tmp_path):
    driver = visit()
    driver.choose("Data", "Example: a workbook with mistakes")
    expect(driver.results).to_contain_text("3 regressions found in this workbook, 2 with a mistake.")
    expect(driver.equation).to_have_text("y = 17.916x + 401.55")

    driver.press("See the check")
    expect(driver.page.locator(".finding").nth(1)).to_contain_text("Mistake in Sales!E3:E7")
    fix = "=FORECAST(D3,$B$2:$B$13,$A$2:$A$13)"
    assert driver.copy_code(driver.page.get_by_test_id("stCode").nth(1)) == fix
    assert fix in driver.download("check_report", tmp_path).read_text(encoding="utf-8")

    driver.choose("Open a regression in every view", "3. SLOPE in Output!E1")
    expect(driver.equation).to_have_text("y = 12.647x + 14.961")
    assert len(driver.methods()) == 6


def test_ranges_that_lie_apart_open_as_a_copy(visit):
    def build(maker):
        maker.down("D30", [2 * y for y in Y])
        maker.down("G1", ["Years", *[2000 + x for x in X]])
        maker.chart(y="$D$30:$D$41")
        maker.chart(x="$G$2:$G$13", at="K20")

    driver = visit(locale="ja-JP")
    driver.upload("book.xlsx", made(build))
    expect(driver.page.locator(".names")).to_contain_text("Years")  # not the guess, Workers
    driver.press("チェック結果を見る")
    driver.choose("回帰を選んで各画面で開く", "1. Data!K2 の近似曲線")
    expect(driver.equation).to_have_text("y = 4.9562x − 15.218")
    expect(driver.results).to_contain_text("このブックで回帰を 2 件見つけました（誤りなし）。")
