"""Takes the README's pictures from the running page: `python tests/pictures.py`."""

import io
import tempfile
from pathlib import Path

from driver import Driver, find_chromium, serving
from PIL import Image
from playwright.sync_api import sync_playwright

from sixfit.base.messages import Translator

ROOT = Path(__file__).parents[1]
LOCALES = {"en": "en-US", "ja": "ja-JP"}
WIDTH = 1280


def six_methods(driver, t):
    driver.choose(t("page.source"), t("examples.timestamps"))


def check(driver, t):
    driver.choose(t("page.source"), t("examples.workbook"))
    driver.press(t("page.view_explain"))


def many_fits(driver, t):
    driver.choose(t("page.source"), t("examples.sales"))


def save(driver, height, file):
    driver.page.mouse.move(0, 0)
    driver.page.evaluate("document.activeElement.blur()")
    driver.page.wait_for_timeout(1500)  # charts are drawn after the script has run
    picture = Image.open(
        io.BytesIO(driver.page.screenshot(clip={"x": 0, "y": 0, "width": WIDTH, "height": height}))
    ).convert("RGB")
    picture.quantize(dither=Image.Dither.NONE).save(file, optimize=True)


def main():
    with tempfile.TemporaryDirectory() as folder, serving(folder) as (address, _), sync_playwright() as tools:
        browser = tools.chromium.launch(executable_path=find_chromium())
        for language, locale in LOCALES.items():
            for scene, height in ((six_methods, 711), (check, 470), (many_fits, 480)):
                driver = Driver(browser, address, locale=locale, viewport={"width": WIDTH, "height": 768})
                scene(driver, Translator(language))
                save(
                    driver, height, ROOT / f"docs/pictures/{scene.__name__.replace('_', '-')}.{language}.png"
                )
                driver.page.context.close()


if __name__ == "__main__":
    main()
