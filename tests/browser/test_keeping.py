"""Work outlasts the page, for its own tab alone."""

from driver import SIXFIT, Driver, serving
from playwright.sync_api import expect

TABLE = "dose\tresponse\n1\t3\n2\t5\n3\t7\n4\t30\n5\t11\n"
EXAMPLE = "y = 12.571x + 15.238"


def work(driver):
    driver.paste(TABLE)
    driver.page.locator(".mark-symbol.role-mark path").nth(3).click()
    expect(driver.equation).to_have_text("y = 2x + 1")
    driver.press("Predict")
    driver.fill(driver.results.locator("textarea"), "4.25")


def assert_work_is_there(driver):
    expect(driver.equation).to_have_text("y = 2x + 1")
    expect(driver.results.locator("textarea")).to_have_value("4.25")
    expect(driver.results).to_contain_text("9.5")
    expect(driver.page.locator(".st-key-paste textarea")).to_have_value(TABLE)


def test_work_survives_a_reload_for_this_tab_alone_until_it_starts_over(visit):
    driver = visit()
    work(driver)
    driver.press("日本語")
    for _ in range(2):
        driver.page.reload()
        assert_work_is_there(driver)
    expect(driver.results).to_contain_text("行を使用")

    secret = driver.page.evaluate("sessionStorage.sixfit")
    assert secret not in driver.page.url
    for storage in ("", f"sessionStorage.sixfit = '{secret}'"):  # a new tab, and a duplicated one
        other = driver.page.context.new_page()
        other.add_init_script(storage)
        other.goto(driver.page.url)
        other.wait_for_function(
            "secret => sessionStorage.sixfit && sessionStorage.sixfit !== secret", arg=secret
        )
        expect(other.locator(".equation")).to_have_text(EXAMPLE)
        other.close()

    with driver.page.expect_navigation():
        driver.page.get_by_text("最初からやり直す").click()
    expect(driver.equation).to_have_text(EXAMPLE)
    driver.page.evaluate("secret => { sessionStorage.sixfit = secret; }", secret)
    driver.page.reload()
    expect(driver.equation).to_have_text(EXAMPLE)
    driver.settle()
    expect(driver.page.locator(".st-key-paste textarea")).to_have_value("")


def test_work_survives_a_reload_while_the_page_before_still_holds_its_lock(visit):
    driver = visit()
    work(driver)
    lingering = driver.page.context.new_page()
    lingering.goto(f"{driver.page.url.rstrip('/')}/_stcore/health")
    hold = "secret => { navigator.locks.request(secret, { steal: true }, () => new Promise(() => {})); }"
    lingering.evaluate(hold, driver.page.evaluate("sessionStorage.sixfit"))
    driver.page.reload()
    assert_work_is_there(driver)


def test_work_survives_the_end_of_its_session(browser, tmp_path, monkeypatch):
    monkeypatch.setenv("STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL", "0")
    with serving(tmp_path, (SIXFIT, "--port")) as (address, _):
        driver = Driver(browser, address)
        driver.page.add_init_script(
            "window.WebSocket = class extends WebSocket {"
            " constructor(...given) { super(...given); (window.sockets ??= []).push(this); } }"
        )
        driver.page.reload()
        driver.upload("kept.csv", b"a,b\n1,4\n2,7\n4,13\n")
        work(driver)
        driver.page.evaluate("sockets[0].close()")
        driver.page.wait_for_function("sockets.length > 1")
        driver.settle()
        driver.press("Safety stock")
        driver.press("y from x")
        assert_work_is_there(driver)
        driver.choose("Data", "kept.csv")
        expect(driver.equation).to_have_text("y = 3x + 1")
        driver.page.context.close()
