import io
import socket
from urllib.parse import urlsplit

import oracle
import pytest
from openpyxl import Workbook
from playwright.sync_api import expect

from sixfit.analysis.examples import EXAMPLES


def assert_six_right(driver, x, y):
    intercept, slope = map(float, oracle.polynomial(x, y)[0])
    expect(driver.page.locator("tr.referee")).to_contain_text(f"{slope:.15g}")
    methods = driver.methods()
    assert len(methods) == 6
    for cells in methods.values():
        assert [float(cell) for cell in cells[:2]] == pytest.approx([slope, intercept], rel=1e-8)
        assert float(cells[2]) >= 8


def test_the_worked_example_is_answered_without_scrolling(visit):
    driver = visit()
    expect(driver.equation).to_have_text("y = 12.571x + 15.238")
    expect(driver.results).to_contain_text("All six methods agree")
    assert_six_right(driver, [4, 5, 9], [60, 85, 127])
    for part in (".st-key-paste", ".st-key-upload", ".verdict", ".vega-embed", "table.methods"):
        expect(driver.page.locator(part)).to_be_in_viewport(ratio=1)


def test_paste_upload_and_switch_language(visit):
    driver = visit()
    pasted = [1.5, 2.25, 3, 4.75], [23.4, 31.05, 40.2, 49]
    driver.paste("dose\tresponse\n1,5\t23,4\n2,25\t31,05\n3\t40,2\n4,75\t49\n")
    assert_six_right(driver, *pasted)

    driver.upload("気温.csv", "気温,販売数\n22.1,118\n25.4,152\n27,171\n29.8,214\n合計,655\n".encode("cp932"))
    assert_six_right(driver, [22.1, 25.4, 27, 29.8], [118, 152, 171, 214])
    driver.click("4 rows used, 1 left out")
    expect(driver.page.locator(".account td").first).to_have_text("6")

    book, file = Workbook(), io.BytesIO()
    for row in [("a", "b", "c"), (1, 7, 3), (2, 5, 8), (4, 2, 9), (7, 1, 20)]:
        book.active.append(row)
    book.save(file)
    driver.upload("book.xlsx", file.getvalue())
    assert_six_right(driver, [1, 2, 4, 7], [7, 5, 2, 1])
    driver.choose("y", "c")
    driver.choose("x", "c")  # swaps the two
    driver.press("日本語")
    driver.press("統計量")
    driver.press("結果")
    expect(driver.results).to_contain_text("6 つの方法すべて")
    assert_six_right(driver, [3, 8, 9, 20], [1, 2, 4, 7])
    driver.choose("データ", "貼り付けた表")
    assert_six_right(driver, *pasted)


def test_a_real_paste_replaces_the_last_and_is_fitted_at_once(visit):
    driver = visit()
    for slope, count in [(2, 3), (3, 4), (4, 100_000)]:  # the last is too long for the box
        text = "x\ty\n" + "".join(f"{k}\t{slope * k + 1}\n" for k in range(count))
        driver.page.evaluate("text => navigator.clipboard.writeText(text)", text)
        driver.page.locator(".st-key-paste textarea").press("ControlOrMeta+v")
        expect(driver.equation).to_have_text(f"y = {slope}x + 1")
        expect(driver.results).to_contain_text(f"{count:,} rows used")
        driver.settle()


def test_a_narrow_window_shows_the_answer_too(visit):
    driver = visit(viewport={"width": 420, "height": 800})
    expect(driver.equation).to_be_in_viewport(ratio=1)
    expect(driver.page.locator(".verdict")).to_be_in_viewport(ratio=1)


def test_chart_subtitles_are_light_in_the_dark_theme(visit):
    driver = visit(color_scheme="dark")
    driver.choose("Data", "Example: monthly shipments")
    driver.press("Diagnose")
    ink = driver.equation.evaluate("text => getComputedStyle(text).color")
    expect(driver.page.locator(".role-title-subtitle text").first).to_have_css("fill", ink)


def test_streamlit_speaks_japanese_too(visit, tmp_path):
    driver = visit(locale="ja-JP")
    driver.paste("a,b,c,d\n1,2,4,1\n2,5,3,7\n3,6,9,2\n")
    driver.click("列の追加・重み・切片")
    expect(driver.page.get_by_role("combobox", name="重み")).to_have_value("なし")
    driver.page.get_by_test_id("stMultiSelect").locator("input").first.click()
    expect(driver.page.get_by_role("option").first).to_have_text("すべて選択")
    driver.page.keyboard.press("Escape")
    driver.upload("paper.pdf", b"%PDF-1.7\n1 0 obj\n")
    expect(driver.page.locator(".note.error")).to_contain_text("CSV")
    with open(large := tmp_path / "large.csv", "wb") as file:
        file.truncate(210 * 2**20)
    driver.page.locator("input[type=file]").set_input_files(large)
    expect(driver.page.locator('.st-key-upload [aria-invalid="true"]')).to_be_visible()
    said = driver.page.locator(".st-key-upload").evaluate("box => getComputedStyle(box, '::after').content")
    assert "200 MB を超える" in said


def test_every_example_in_a_japanese_browser(visit):
    driver = visit(locale="ja-JP")
    expect(driver.results).to_contain_text("処理量")
    equations = set()
    for example in EXAMPLES:
        driver.choose("データ", example.title.text("ja"))
        equations.add(driver.equation.inner_text())
        if example.id == "timestamps":
            expect(driver.page.locator(".verdict")).to_contain_text("1,700,000,000 を引いて")
            expect(driver.page.locator('[data-method="matrix"] .wrong')).to_have_count(2)
    assert len(equations) == len(EXAMPLES)


def test_bad_input_names_the_cause_and_stays(visit):
    driver = visit()
    for text, cause in [
        ("x,y\n1,2", "at least 2 rows"),
        ("x,y\n1,2\n1,3", "not vary"),
        ("a,b\nc,d", "numbers"),
    ]:
        driver.paste(text)
        expect(driver.page.locator(".note.error")).to_contain_text(cause)
        expect(driver.page.locator(".st-key-paste textarea")).to_have_value(text)
    driver.upload("empty.csv", b"")
    expect(driver.page.locator(".note.error")).to_contain_text("nothing to read")


def test_a_header_stays_text(visit):
    driver = visit()
    name = "<b>*a*</b> $x$ :red[q] -> a.b[0]"
    driver.paste(f"{name}\ty\n1\t3\n2\t5\n4\t10\n")
    expect(driver.page.locator(".names")).to_contain_text(name)
    expect(driver.page.locator(".vega-embed")).to_contain_text(name)
    expect(driver.page.locator(".mark-symbol.role-mark path")).to_have_count(3)
    driver.press("Predict")
    assert name in driver.results.get_by_test_id("stTextArea").inner_text().replace("\u2060", "")


def test_the_server_listens_on_loopback_alone(server):
    with socket.socket() as other:
        # Were the server on every interface, this second loopback address would be taken too.
        other.bind(("127.0.0.2", urlsplit(server).port))
        assert other.getsockname()[0] == "127.0.0.2"
