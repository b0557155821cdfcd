"""Headless Chromium that can resolve no name but the ones that tests map to loopback."""

import shutil

from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys

from harness import eventually

FLAGS = [
    "--headless",
    # Chromium's sandbox cannot start as root, or in most containers.
    "--no-sandbox",
    "--disable-dev-shm-usage",
    "--disable-gpu",
    "--hide-scrollbars",
    "--disable-background-networking",
    "--disable-component-update",
    "--no-proxy-server",
    "--host-resolver-rules=MAP rebound.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


def program(name):
    path = shutil.which(name)
    assert path, f"{name} is not installed; tests/guardrails/apt.txt lists the packages"
    return path


class Browser(webdriver.Chrome):
    def __init__(self):
        options = webdriver.ChromeOptions()
        options.binary_location = program("chromium")
        options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
        for flag in FLAGS:
            options.add_argument(flag)
        # Given a driver, Selenium does not go looking for one.
        super().__init__(options, webdriver.ChromeService(program("chromedriver")))

    def resize(self, width, height, scale=1):
        metrics = {"width": width, "height": height, "deviceScaleFactor": scale, "mobile": False}
        self.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)

    def all(self, selector):
        return self.find_elements(By.CSS_SELECTOR, selector)

    def one(self, selector, text=""):
        """Waits for an element that is shown and has this text."""
        script = """return [...document.querySelectorAll(arguments[0])]
            .find((node) => node.checkVisibility() &&
                (node.innerText ?? "").includes(arguments[1]))"""
        return eventually(lambda: self.execute_script(script, selector, text), (selector, text))

    def wait_for_none(self, selector):
        eventually(lambda: not self.all(selector), f"no {selector}")

    def press(self, *keys):
        webdriver.ActionChains(self, duration=0).send_keys(*keys).perform()

    def tab_to(self, text):
        for _ in range(30):
            self.press(Keys.TAB)
            if self.switch_to.active_element.text == text:
                return
        raise AssertionError(f"the Tab key never reaches {text}")

    def sign_in(self, operator, name="Ada", token=None):
        self.get(operator.sidecar.control_url + "/console")
        self.one("#name").send_keys(name)
        self.one("#token").send_keys(token or operator.token, Keys.ENTER)

    def visit(self, page):
        self.one("nav a", page).click()
        self.one("h1", page)

    def complaints(self):
        """What the browser has logged as an error since this was last called."""
        return [line["message"] for line in self.get_log("browser") if line["level"] == "SEVERE"]
