"""Headless Chromium, for the report's tests and its benchmark."""

import os
import shutil

from selenium import webdriver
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
    browser.get(path.as_uri())
    wait(browser, "document.querySelector('#list li') !== null")
