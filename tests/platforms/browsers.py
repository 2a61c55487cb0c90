"""An evening in WebKit and Firefox. Needs WebKitWebDriver, Firefox, geckodriver and a display."""

import os
import shutil
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

from selenium import webdriver
from selenium.common.exceptions import TimeoutException, WebDriverException
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.wait import WebDriverWait

from tests.servers import WREN, QuickServer, Visitor

PHONE, LAPTOP = (360, 740), (1280, 900)


def webkit(folder):
    # Without this, the browser's own toolbar keeps its window wider than a phone.
    (folder / "gtk-3.0").mkdir(exist_ok=True)
    (folder / "gtk-3.0/gtk.css").write_text("* { min-width: 0; padding: 0; margin: 0 }")
    options = webdriver.WebKitGTKOptions()
    options.binary_location = str(next(Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser")))
    options.add_argument("--automation")
    env = os.environ | {"XDG_CONFIG_HOME": str(folder)}
    service = webdriver.WebKitGTKService(shutil.which("WebKitWebDriver"), env=env)
    driver = webdriver.WebKitGTK(options=options, service=service)
    return driver, driver.set_window_size


def firefox(folder):
    options = webdriver.FirefoxOptions()
    options.binary_location = shutil.which("firefox-esr") or shutil.which("firefox")
    options.add_argument("-headless")
    options.enable_bidi = True
    options.set_preference("network.dns.disabled", True)
    driver = webdriver.Firefox(options, webdriver.FirefoxService(shutil.which("geckodriver")))

    def resize(width, height):
        size = {"width": width, "height": height}
        driver.browsing_context.set_viewport(driver.current_window_handle, viewport=size)

    return driver, resize


class Window:
    def __init__(self, browser, folder, size):
        (self.driver, resize), self.name = browser(folder), browser.__name__
        resize(*size)

    def until(self, check):
        # An update may replace an element between finding it and using it.
        waiting = WebDriverWait(self.driver, 30, 0.1, ignored_exceptions=[WebDriverException])
        try:
            return waiting.until(lambda driver: check())
        except TimeoutException as error:
            self.picture("stuck")
            check()
            raise AssertionError(self.driver.find_element(By.TAG_NAME, "body").text) from error

    def shows(self, text, where="body"):
        self.until(lambda: text in self.driver.find_element(By.CSS_SELECTOR, where).text)

    def type(self, name, text):
        field = self.until(lambda: self.driver.find_element(By.NAME, name))
        field.send_keys(text.replace("\n", Keys.RETURN))

    def press(self, text):
        path = f"//button[starts-with(normalize-space(.), '{text}')]"
        path += "[not(ancestor-or-self::*[@aria-disabled])]"
        self.until(lambda: self.driver.find_element(By.XPATH, path).click() or True)

    def is_live(self, state="live"):
        self.until(lambda: self.driver.find_element(By.CSS_SELECTOR, f"[data-state={state}]"))

    def picture(self, name):
        if folder := os.environ.get("SCREENSHOTS"):
            self.driver.save_screenshot(f"{folder}/{self.name}-{name}.png")

    def look(self, name):
        self.picture(name)
        run = self.driver.execute_script
        assert run("return document.documentElement.scrollWidth <= innerWidth"), name
        typed = "select, textarea, input:is(:not([type]), [type=text], [type=number])"
        fields = f"document.querySelectorAll('{typed}')"
        sizes = run(f"return [...{fields}].map(one => parseFloat(getComputedStyle(one).fontSize))")
        assert min(sizes) >= 16, f"iOS would zoom in on {name}"


def evening(browser, folder):
    with ExitStack() as stack:
        server = stack.enter_context(QuickServer(folder))
        gail = Visitor(server.url).sign_up()
        campaign = gail.new_campaign()
        olu = Visitor(server.url).join(campaign, "Olu")
        anselm = olu.paste(campaign, "Anselm\nNimble 2")
        phone = Window(browser, folder, PHONE)
        stack.callback(phone.driver.quit)

        phone.driver.get(f"{server.url}/join/{campaign['invite_code']}/")
        phone.type("display_name", "Pat")
        phone.press("Join")
        phone.is_live()
        phone.driver.get(f"{server.url}/campaigns/{campaign['id']}/characters/paste/")
        phone.type("text", WREN)
        phone.press("Read it")
        phone.press("Create character")
        phone.is_live()
        phone.press("Roll Nimble")
        phone.shows("Nimble 4", "#tray")
        wren = {"id": phone.driver.current_url.split("/")[-2]}
        gail.roll(wren, faces=[2, 3], label="Pick the lock")
        phone.shows("Pick the lock", "#tray")
        phone.look("failure")
        phone.press("Spend 2 Karma")
        phone.shows("bought up for 2 Karma", "#tray")
        olu.roll(anselm, label="Pushed")
        phone.shows("Pushed", "#log")

        screen = Window(browser, folder, LAPTOP)
        stack.callback(screen.driver.quit)
        screen.driver.get(f"{server.url}/rules/")
        for name, value in gail.http.cookies.items():
            screen.driver.add_cookie({"name": name, "value": value, "path": "/"})
        screen.driver.get(f"{server.url}/campaigns/{campaign['id']}/screen/")
        screen.is_live()
        screen.driver.find_element(By.CSS_SELECTOR, "[role=group][aria-label=Wren] .who").click()
        screen.press("Roll Tough")
        phone.shows("Tough 2", "#tray")
        screen.look("screen")

        server.stop()
        phone.shows("Reconnecting")
        server.start()
        olu.at(server.url).roll(anselm, label="After the break")
        for window in (phone, screen):
            window.shows("After the break", "#log")
        print(f"{phone.name} {phone.driver.capabilities['browserVersion']} played the evening.")


if __name__ == "__main__":
    os.environ |= {"SE_OFFLINE": "true", "SE_AVOID_STATS": "true"}
    for kind in (webkit, firefox):
        with TemporaryDirectory(ignore_cleanup_errors=True) as temporary:
            evening(kind, Path(temporary))
