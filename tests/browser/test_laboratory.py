"""Three jobs of a laboratory, from the paste to the downloads."""

import openpyxl
from playwright.sync_api import expect

CALIBRATION = (
    "Vial\tName\tConc\tArea\tDil\n1\tCal1\t1\t52\t\n2\tCal1\t1\t49\t\n3\tCal2\t5\t254\t\n4\tCal2\t5\t243\t\n"
    "5\tCal3\t20\t1021\t\n6\tCal3\t20\t978\t\n7\tCal4\t100\t5130\t\n8\tCal4\t100\t4850\t\n9\tCal5\t500\t24100\t\n"
    "10\tCal5\t500\t25800\t\n11\tQC\t50\t2530\t\n12\tA-1\t\t760\t10\n13\tA-1\t\t790\t10\n14\tB-2\t\t9\t1\n"
)
PENDULUM = "L\tT2\tSD\n0.2\t0.84\t0.04\n0.4\t1.58\t0.05\n0.6\t2.46\t0.06\n0.8\t3.15\t0.07\n1.0\t4.08\t0.08\n"


def test_an_elisa_leads_with_its_parameters_and_its_figure_travels(visit, tmp_path):
    user = visit()
    user.choose("Data", "Example: an ELISA plate")
    expect(user.page.locator(".st-key-estimates tr", has_text="EC50")).to_contain_text("207.3 ± 4.7")
    expect(user.page.locator("tr[data-method=solver]")).to_be_in_viewport()
    user.click("Figure: log axis, titles and more")
    user.click("Residuals beneath")
    user.fill(user.page.get_by_label("Title", exact=True), "IL-6, plate 1")
    user.press("Export")
    picture = user.download("download-svg", tmp_path).read_text("utf-8")
    assert all(words in picture for words in ("IL-6, plate 1", "symlog", "Residual"))
    user.press("日本語")
    assert "ヒル係数" in user.download("download-html", tmp_path).read_text("utf-8")


def test_a_calibration_is_weighted_diluted_and_validated(visit, tmp_path):
    user = visit()
    user.paste(CALIBRATION)
    user.press("Predict")
    user.press("x from y")
    user.choose("Dilution", "Dil")
    user.click("More columns, weights, intercept")
    user.choose("Weights", "1/x²")
    user.press("Calibration")
    expect(user.results.locator("tr", has_text="in use")).to_contain_text("1/x²")
    expect(user.results).to_contain_text("Limit of quantitation")
    user.press("x from y")
    expect(user.results.locator("tr", has_text="A-1")).to_contain_text("155.")
    expect(user.results.locator("tr", has_text="B-2")).to_contain_text("< LOQ")
    user.press("Export")
    book = openpyxl.load_workbook(user.download("download-xlsx", tmp_path), data_only=True)
    assert "QC samples" in [row[0] for row in book["Results"].values]


def test_a_pendulum_gives_g_from_its_error_bars(visit):
    user = visit()
    user.paste(PENDULUM)
    user.click("More columns, weights, intercept")
    user.choose("Weights", "Error bars (σ): SD")
    expect(user.page.locator(".headline")).to_contain_text("χ²/df")
    user.press("Predict")
    user.press("Derived results")
    user.fill(user.results.locator("textarea"), "g = 4*PI()^2/slope")
    user.press("Fit")
    expect(user.page.locator(".st-key-estimates tr").last).to_contain_text("9.88 ± 0.23")
