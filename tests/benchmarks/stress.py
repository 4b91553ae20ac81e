"""Scale and steadiness, on Linux: ten million rows, each limit, and ten sessions at once."""

import io
import os
import re
import subprocess
import sys
import time
from pathlib import Path

import xlsxwriter
from playwright.sync_api import expect, sync_playwright

from ..driver import SIXFIT, Driver, find_chromium, serving
from .timing import MILLION, frame

# A small parent starts the command, since a child's peak memory counts from its parent's.
PEAK = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, capture_output=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def run(folder):
    _growth(folder / "table.csv")
    _limits(folder / "table")
    _sessions(folder)


def _sessions(folder, turns=24):
    """Each uploads a table, groups and a workbook by turns, and now and then reloads."""
    with sync_playwright() as playwright, serving(folder) as (address, server):
        browser = playwright.chromium.launch(executable_path=find_chromium())
        drivers = [Driver(browser, address) for _ in range(10)]
        for turn in range(turns):
            make = (_table, _groups, _workbook)[turn % 3]
            slopes = dict(enumerate(drivers, 2 + 10 * turn))
            for slope, driver in slopes.items():
                file = {"name": make.__name__, "mimeType": "application/octet-stream", "buffer": make(slope)}
                driver.page.set_input_files("input[type=file]", file)
            for driver in drivers if make is _groups else ():
                driver.page.get_by_role("button", name="Fit for each").click(timeout=120_000)
            _expect_each(slopes)
            if turn % 4 == 3:
                for driver in drivers:
                    driver.page.reload()
                _expect_each(slopes)
                resident = re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{server.pid}/status").read_text())[1]
                print(f"  {10 * turn + 10} uploads, each right: server at {int(resident) / 1024:.0f} MB")
        print(f"  files left in the server's folder: {os.listdir(folder)}")


def _expect_each(slopes):
    for slope, driver in slopes.items():
        expect(driver.equation).to_have_text(f"y = {slope}x", timeout=120_000)


def _table(slope):
    return ("x,y\n" + "".join(f"{k},{slope * k}\n" for k in range(50_000))).encode()


def _groups(slope, count=20, rows=500):
    lines = (f"s{group:02},{k},{slope * (1 + group) * k}\n" for group in range(count) for k in range(rows))
    return ("shop,x,y\n" + "".join(lines)).encode()


def _workbook(slope, rows=2000, formula="=SLOPE(B2:B{0},A2:A{0})"):
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        sheet.write_column("A1", ["x", *range(rows)])
        sheet.write_column("B1", ["y", *range(0, slope * rows, slope)])
        sheet.write_formula("D1", formula.format(rows + 1), value=slope)
    return file.getvalue()


def _limits(file):
    """How soon each input past a limit is answered, and with what."""
    fit, nested = ["fit", file, "--x", "x", "--y", "y"], "=" + "SLOPE(B2:B{0},A2:A{0})+" * 300 + "1"
    for title, contents, words in [
        ("200,000 series", _groups(2, 200_000, 3), [*fit, "--by", "shop"]),
        ("6,000 curves", _groups(2, 6000, 5), [*fit, "--by", "shop", "--model", "a*x/(b+x)"]),
        ("200,000 categories", _groups(2, 200_000, 3), [*fit, "--x", "shop"]),
        ("a million periods ahead", _table(2), [*fit, "--ahead", "1000000"]),
        ("a condition of 100,000 characters", _table(2), [*fit, "--where", "[x]+" * 25_000 + "1>0"]),
        ("300 regressions in one formula", _workbook(2, formula=nested), ["check", file]),
    ]:
        file.write_bytes(contents)
        began = time.perf_counter()
        done = subprocess.run([SIXFIT, *words], capture_output=True, text=True, check=False)
        print(f"  {title}: {time.perf_counter() - began:.1f} s, {(done.stderr or done.stdout)[:150].strip()}")
    file.unlink()


def _growth(file):
    header, rows = frame(MILLION).to_csv(index=False).split("\n", 1)
    for millions in (1, 10):
        file.write_text(f"{header}\n{rows * millions}")
        began = time.perf_counter()
        peak = subprocess.check_output(
            [sys.executable, "-c", PEAK, SIXFIT, "fit", file, "--x", "x", "--y", "y"]
        )
        print(f"  {millions}M rows: {time.perf_counter() - began:.2f} s, {int(peak) / 1024:.0f} MB at peak")
    file.unlink()
