"""The page in Chromium, beside the smallest Streamlit app that fits a line."""

import sys
import time
from functools import partial
from itertools import count, cycle

from playwright.sync_api import sync_playwright

from ..driver import SIXFIT, Driver, find_chromium, serving
from .timing import MILLION, Seconds, frame, race

PEER = """
import time, numpy as np, pandas as pd, streamlit as st
st.button("again")
if file := st.file_uploader("table"):
    table = pd.read_csv(file)
    st.text(f"{len(table):,} rows used: {np.polyfit(table.x, table.y, 1)} at {time.time()}")
    if st.query_params.get("chart"):
        st.scatter_chart(table.head(2000), x="x", y="y")
"""
# A chart counts as drawn once its first point has moved from where the last table had it.
FIRST_POINT = 'document.querySelector(".mark-symbol.role-mark path")?.getAttribute("transform")'
SHOWN = f"""([text, chart, before]) => document.body.textContent.includes(text)
    && (!chart || ({FIRST_POINT} ?? before) != before)"""
# Presses a button, and gives the seconds until a frame has shown `text`; the peer's own text just changes.
PRESS = """([name, text]) => new Promise((done, fail) => {
    const now = () => text ?? document.querySelector("[data-testid=stText]").textContent;
    const before = now(), began = performance.now();
    const seconds = () => (performance.now() - began) / 1000;
    const check = () => {
        const shown = text ? document.body.textContent.includes(text) : now() != before;
        if (shown) setTimeout(() => done(seconds()));
        else seconds() > 30 ? fail(name) : requestAnimationFrame(check);
    };
    [...document.querySelectorAll("button")].find(button => button.textContent == name).click();
    requestAnimationFrame(check);
})"""
GO_TO = """(row) => new Promise((done, fail) => {
    setTimeout(() => fail(row), 30_000);
    const box = document.querySelector(".name-box"), began = performance.now();
    const check = () => document.querySelector(`[data-cell=A${row}]`)?.textContent
        ? setTimeout(() => done((performance.now() - began) / 1000)) : requestAnimationFrame(check);
    box.value = row;
    box.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter" }));
    requestAnimationFrame(check);
})"""


def timed(page, act, text, chart=False):
    page.wait_for_timeout(700)
    before, began = page.evaluate(FIRST_POINT), time.perf_counter()
    act()
    page.wait_for_function(SHOWN, arg=[text, chart, before])
    return Seconds(time.perf_counter() - began)


def run(folder):
    (folder / "peer.py").write_text(PEER)
    options = ["--server.address=127.0.0.1", "--browser.gatherUsageStats=false", "--server.port"]
    peer = [sys.executable, "-m", "streamlit", "run", "peer.py", *options]
    with (
        sync_playwright() as playwright,
        serving(folder) as (address, _),
        serving(folder, peer) as (peer_address, _),
    ):
        browser = playwright.chromium.launch(executable_path=find_chromium())
        ours = partial(_launch, browser, folder, [SIXFIT, "--port"], ".mark-symbol.role-mark path")
        race(
            "launch to a fitted chart / peer's empty page",
            ours,
            partial(_launch, browser, folder, peer, "input"),
            3,
        )
        driver, bare, charted = Driver(browser, address), browser.new_page(), browser.new_page()
        bare.goto(peer_address)
        charted.goto(f"{peer_address}?chart=1")
        for rows in (30, MILLION):
            files = {size: folder / f"{size}.csv" for size in (rows, rows + 1)}
            for size, file in files.items():
                frame(size).to_csv(file, index=False)
            ours = _uploads(driver.page, files, chart=True)
            race(f"upload, {rows:,} rows / peer without a chart", ours, _uploads(bare, files, chart=False), 6)
            race(f"upload, {rows:,} rows / peer with a chart", ours, _uploads(charted, files, chart=True), 6)
        views = _presses(driver.page, {"Statistics": "Multiple R", "Predict": "Safety stock"})
        race("switch view, 1M rows / peer's rerun", views, _presses(bare, {"again": None}), 6)
        driver.press("Fit")
        languages = _presses(driver.page, {"日本語": "正しい桁数", "English": "Correct digits"})
        race("switch language, 1M rows / peer's rerun", languages, _presses(bare, {"again": None}), 6)
        japanese = _presses(driver.page, {"日本語": "正しい桁数"})
        race("open Data, 1M rows / switch language", _opening_data(driver), japanese, 6)
        race("go to a row, 1M rows / switch language", _going_to_rows(driver), japanese, 6)
        driver.press("English")
        first_sights = {
            "Worksheets": "AVERAGE(",
            "Diagnose": "Click a point to leave its row out.",
            "Export": "next month",
        }
        for view, text in first_sights.items():
            race(f"first sight of {view}, 1M rows", _presses(driver.page, {view: text}), rounds=1)


def _launch(browser, folder, command, selector):
    with browser.new_page() as page:
        began = time.perf_counter()
        with serving(folder, command) as (address, _):
            page.goto(address)
            page.wait_for_selector(selector, state="attached")
            return Seconds(time.perf_counter() - began)


def _uploads(page, files, chart):
    turns = cycle(files.items())

    def upload():
        rows, file = next(turns)
        return timed(
            page, lambda: page.set_input_files("input[type=file]", file), f"{rows:,} rows used", chart
        )

    return upload


def _opening_data(driver):
    press = _presses(driver.page, {"Data": "Type to edit"})

    def open_data():
        driver.press("English")
        seconds = press()
        driver.press("Fit")
        return seconds

    return open_data


def _going_to_rows(driver):
    rows = count(123_457, 101_001)

    def go():
        driver.press("English")
        driver.press("Data")
        driver.page.wait_for_timeout(700)
        seconds = Seconds(driver.page.evaluate(GO_TO, next(rows)))
        driver.press("Fit")
        return seconds

    return go


def _presses(page, buttons):
    turns = cycle(buttons.items())

    def press():
        page.wait_for_timeout(700)
        return Seconds(page.evaluate(PRESS, list(next(turns))))

    return press
