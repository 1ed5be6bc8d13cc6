"""Headless Chromium, for the report's tests and its benchmark."""

import base64
import os
import shutil
from contextlib import contextmanager
from xml.etree import ElementTree

from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait

FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --mute-audio --window-size=1366,900"
)


def installed():
    return shutil.which("chromium") and shutil.which("chromedriver")


def start(profile):
    """Given both programs' paths, Selenium downloads nothing."""
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in [*FLAGS.split(), f"--user-data-dir={profile}", *["--no-sandbox"] * (os.geteuid() == 0)]:
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    return webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver")))


def wait(browser, condition):
    """Until a JavaScript expression is true."""
    WebDriverWait(browser, 60, 0.02).until(lambda _: browser.execute_script(f"return {condition}"))


def open_page(browser, path):
    """Open a report, and wait for its list of utterances if it has one."""
    browser.get(path.as_uri())
    wait(browser, "!document.querySelector('#list:empty')")


class Page:
    def __init__(self, browser, path):
        self.browser, self.wait = browser, lambda condition: wait(browser, condition)
        browser.get("about:blank")
        for log in ("browser", "performance"):
            browser.get_log(log)
        open_page(browser, path)

    def find(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map((found) => found.textContent)"
        return self.browser.execute_script(script, selector)

    def change(self, action):
        """Act, and wait for the list to be drawn anew."""
        self.browser.execute_script("document.getElementById('list').innerHTML = '<p>'")
        action()
        self.wait("!document.querySelector('#list > p')")

    def choose(self, control, label):
        self.change(lambda: Select(self.find(f"[name={control}]")).select_by_visible_text(label))

    def search(self, query):
        script = "const box = document.forms[0].search; box.value = arguments[0]; box.oninput()"
        self.change(lambda: self.browser.execute_script(script, query))

    def line(self, number):
        """Line 1 is the reference, 2 is cell A and 3 is cell B."""
        words = self.texts(f"#list .words > div:not(.lines) > :nth-child({number}):not(.D)")
        return list(filter(None, words))

    @contextmanager
    def narrowed(self, width):
        """Show the page on a screen that is `width` pixels wide."""
        metrics = {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": False}
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
        try:
            yield
        finally:
            self.browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})

    def table(self, name):
        """Return a table's rows, each as a dict from its headings to its texts."""
        headings, texts = (self.texts(f"[id='table-{name}'] {tag}") for tag in ("th", "td"))
        starts = range(0, len(texts), len(headings))
        return [dict(zip(headings, texts[at : at + len(headings)], strict=True)) for at in starts]

    def note(self, figure):
        """Return the note below the table or plot with this id."""
        (note,) = self.texts(f"[id='{figure}'] .note")
        return note

    def plot(self, name):
        """Return the SVG that the page shows under this name."""
        source = self.find(f"[id='figure-{name}'] img").get_property("src")
        return ElementTree.fromstring(base64.b64decode(source.partition(",")[2]))

    def labels(self, name):
        return [text.text for text in self.plot(name).iterfind(".//{*}text")]

    def value(self, expression):
        return self.browser.execute_script(f"return {expression}")
