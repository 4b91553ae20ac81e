"""The dashboard as a user works it, for the browser tests and the benchmark."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager

from playwright.sync_api import expect

SIXFIT = shutil.which("sixfit", path=os.path.dirname(sys.executable))


def find_chromium():
    return next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)


@contextmanager
def serving(folder, command=(SIXFIT, "--port")):
    """Runs a server on a free port, with `folder` as its working and temporary directory."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    environment = os.environ | {"STREAMLIT_SERVER_HEADLESS": "true", "TMPDIR": str(folder)}
    with subprocess.Popen(
        [*command, str(port)], cwd=folder, env=environment, stdout=subprocess.DEVNULL
    ) as process:
        try:
            for _ in range(600):
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                assert process.poll() is None, "the server did not start"
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}", process
        finally:
            process.kill()


class Driver:
    def __init__(self, browser, address, **options):
        options = {"viewport": {"width": 1366, "height": 768}, "locale": "en-US"} | options
        options["permissions"] = ["clipboard-read", "clipboard-write"]
        self.page = browser.new_context(**options).new_page()
        self.foreign_requests = []
        self.page.on(
            "request",
            lambda request: (
                request.url.startswith((address, "data:", "blob:"))
                or self.foreign_requests.append(request.url)
            ),
        )
        self.page.goto(address)
        self.results = self.page.locator(".st-key-results")
        self.equation = self.page.locator(".equation")
        expect(self.equation).to_be_visible(timeout=60_000)
        self.settle()

    def settle(self):
        """Waits until the script has run and stayed idle."""
        idle = self.page.locator('[data-test-script-state="notRunning"]')
        for _ in range(2):
            self.page.wait_for_timeout(150)
            idle.wait_for(timeout=120_000)

    def fill(self, box, text):
        box.fill(text)
        box.blur()
        self.settle()

    def paste(self, text):
        self.fill(self.page.locator(".st-key-paste textarea"), text)

    def upload(self, name, contents):
        file = {"name": name, "mimeType": "application/octet-stream", "buffer": contents}
        self.page.locator("input[type=file]").set_input_files(file)
        self.settle()

    def press(self, text):
        """A button, a view's name or a language."""
        self.page.locator("button:visible").filter(has=self.page.get_by_text(text, exact=True)).first.click()
        self.settle()

    def click(self, text):
        """An expander, a toggle or a tick box, by its label."""
        self.page.get_by_text(text, exact=True).first.click()
        self.settle()

    def choose(self, label, option):
        box = self.page.get_by_test_id("stSelectbox").filter(has=self.page.get_by_text(label, exact=True))
        box.get_by_role("combobox").click()
        box.get_by_role("combobox").fill(option)
        self.page.get_by_role("option", name=option, exact=True).click()
        self.settle()

    def copy(self, name):
        """Presses a table's copy button, and gives the clipboard's text."""
        button = self.page.locator(f".st-key-copy-{name} button:visible")
        self.page.evaluate("navigator.clipboard.writeText('')")
        button.click()
        self.page.wait_for_function("!document.querySelector('[data-copied=soon]')")
        self.settle()
        return self.clipboard()

    def copy_code(self, box):
        box.hover()
        box.get_by_role("button").click()
        return self.clipboard()

    def clipboard(self):
        return self.page.evaluate("navigator.clipboard.readText()")

    def download(self, key, folder):
        """Presses a download button, and gives the file."""
        with self.page.expect_download() as download:
            self.page.locator(f".st-key-{key} button:visible").click()
        download.value.save_as(file := folder / download.value.suggested_filename)
        return file

    def methods(self):
        """Each method's cells in the comparison."""
        rows = self.page.locator("tr[data-method]").all()
        return {row.get_attribute("data-method"): row.locator("td").all_inner_texts() for row in rows}
