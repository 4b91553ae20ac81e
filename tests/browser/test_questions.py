import pytest
from playwright.sync_api import expect

TABLE = "Orders\tHours\n12\t30\n15\t41\n9\t25\n20\t52\n56\t148\n"


@pytest.mark.parametrize(
    ("locale", "question", "button"),
    [
        ("en-US", "With it the slope is 2.64; without it, 2.55.", "Fit it as data"),
        ("ja-JP", "傾きは、含めると 2.64、除くと 2.55 です。", "データとして使う"),
    ],
)
def test_a_question_has_both_answers_and_a_button(visit, locale, question, button):
    driver = visit(locale=locale)
    driver.paste(TABLE)
    expect(driver.page.get_by_text(question)).to_be_in_viewport()
    expect(driver.equation).to_contain_text("2.54")
    driver.press(button)
    expect(driver.equation).to_contain_text("2.63")
    expect(driver.page.get_by_text(question)).to_have_count(0)
