"""Phones and laptops in real Chromium, and what every screen on them is held to."""

import os
import re
import shutil
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from axe_playwright_python.base import AXE_SCRIPT, AxeResults
from playwright.sync_api import expect, sync_playwright

# The headless shell is Chromium without a window's own interface, and opens pages twice as fast.
PROGRAMS = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"]
CHROMIUM = next(filter(None, map(shutil.which, PROGRAMS)), None)
PHONE, LAPTOP = {"width": 360, "height": 640}, {"width": 1280, "height": 800}
# A name for loopback that the browser does not trust, as it does not trust a Wi-Fi address.
WIFI_NAME = "laptop.test"
WCAG_AA = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]
# The rules of those that a theme can change.
ABOUT_COLOUR = ["color-contrast", "link-in-text-block"]
# Chromium reads only the last --disable-features, so this repeats Playwright's list. The last line
# is work for each new window that no page needs: the address bar's pop-ups, and a spare process.
FEATURES_OFF = """
    AvoidUnnecessaryBeforeUnloadCheckSync DestroyProfileOnBrowserClose HttpsUpgrades
    HttpsFirstBalancedModeAutoEnable LensOverlay MediaRouter PaintHolding
    SuppressFullscreenFromUnfocusedView ThirdPartyStoragePartitioning
    AvoidCorsURLLoaderRestartOnRedirect OptimizationHints NetworkTimeServiceQuerying AimEnabled
    PreconnectToSearch
    WebUIOmniboxPopup WebUIOmniboxAimPopup SpareRendererForSitePerProcess
"""

expect.set_options(timeout=20_000)


@contextmanager
def launched():
    with sync_playwright() as playwright:
        rules = (
            f"--host-resolver-rules=MAP {WIFI_NAME} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        )
        features = f"--disable-features={','.join(FEATURES_OFF.split())}"
        # With no graphics card, Chromium would emulate one.
        drawing = ["--disable-gpu", "--disable-software-rasterizer"]
        yield playwright.chromium.launch(
            executable_path=CHROMIUM, args=[rules, "--no-proxy-server", features, *drawing]
        )


class Devices:
    """Each is a browser of its own. A script error or a blocked resource on any fails the test."""

    def __init__(self, browser, url):
        self.browser, self.url, self.contexts, self.errors = browser, url, [], []

    def __enter__(self):
        return self

    def __exit__(self, *error):
        for context in self.contexts:
            context.close()
        assert not self.errors

    def phone(self, visitor=None, **options):
        return self._open(visitor, is_mobile=True, has_touch=True, **{"viewport": PHONE} | options)

    def laptop(self, visitor=None, **options):
        return self._open(visitor, viewport=LAPTOP, **options)

    def _open(self, visitor, **options):
        context = self.browser.new_context(**{"base_url": self.url} | options)
        self.contexts.append(context)
        if visitor:
            cookies = visitor.http.cookies.items()
            context.add_cookies([{"name": n, "value": v, "url": self.url} for n, v in cookies])
        page = context.new_page()
        page.on("pageerror", lambda error: self.errors.append(error.stack))
        page.on("console", lambda m: "Content Security" in m.text and self.errors.append(m.text))
        page.on("dialog", lambda dialog: dialog.accept())
        return page


def button(scope, start):
    return scope.get_by_role("button", name=re.compile(f"^{re.escape(start)}"))


def link(scope, name):
    return scope.get_by_role("link", name=name, exact=True)


def follow(target):
    """Use a link or a button that leads to another page, and wait for that page's scripts."""
    with target.page.expect_navigation():
        target.click()


def cards(page, text=None):
    return page.get_by_role("log").locator("article", has_text=text)


def unfold(page, name):
    page.locator("summary", has_text=name).click()
    return page.locator("details[open]", has_text=name)


def adjust(page):
    """The choices for the next roll, opened."""
    if page.locator("#adjust").is_hidden():
        button(page, "Adjust").click()
    return page.locator("#adjust")


def in_the_menu(page, name):
    page.locator(".top summary").click()
    return link(page.locator(".top .menu"), name)


def tool(page, name):
    """Open one of the tools of the GM's screen, wherever it is kept."""
    opener = page.locator("#scene button", has_text=name)
    if opener.is_hidden():
        page.locator("#more-tools summary").click()
    opener.click()
    return page.locator("dialog[open]")


def panel(page, name):
    """Choose a character on the GM's screen."""
    if page.locator("#panel .back").is_visible():
        button(page, "Back to the roster").click()
    row(page, name).locator(".who").click()
    expect(page.locator("#panel[aria-busy=false] h2")).to_have_text(name)
    return page.locator("#panel")


def more(scope):
    """Open a roll of the log, or the More of the panel."""
    page = scope.page
    (
        button(scope, "More for") if scope.get_attribute("id") == "panel" else scope.locator("a")
    ).click()
    expect(page.locator("#editor")).to_be_visible()
    return page.locator("#editor")


def notes_of(page, name):
    """Open a character's notes from the GM's screen."""
    button(more(panel(page, name)), "Edit notes").click()
    return page.locator("#editor textarea")


def select(page, *names):
    button(page, "Select several").click()
    for name in names:
        page.get_by_label(f"Select {name}", exact=True).check()
    return page.get_by_role("toolbar")


def aim(scope, name):
    """Pick whom to aim at on a sheet, a foe's row or the panel."""
    shown = button(scope, "Aim of")
    page = shown.page
    (button(adjust(page), "Aim at") if scope is page and shown.is_hidden() else shown).click()
    button(page.locator("#editor"), name).click()
    expect(shown).to_contain_text(name)


def row(page, name):
    return page.get_by_role("group", name=name, exact=True)


def stop_the_clock(page):
    """A guard then lasts until the test ends it, however slow the machine."""
    page.clock.install()
    page.clock.pause_at(page.evaluate("Date.now() / 1000 + 15"))


def finger_over(target):
    """Returns a tap on the place where this is now. It lands on whatever is there by then.

    Playwright's own tap waits for one element to be ready, and a hurried finger does not.
    """
    page = target.page
    target.scroll_into_view_if_needed()
    box = target.bounding_box()
    press = page.touchscreen.tap if page.evaluate("navigator.maxTouchPoints") else page.mouse.click
    return partial(press, box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


def slow_down(page, latency=600):
    """Delay each request by so many milliseconds. Returns a switch that takes this link offline."""
    session = page.context.new_cdp_session(page)
    session.send("Network.enable")
    link = {"latency": latency, "downloadThroughput": -1, "uploadThroughput": -1}

    def set_offline(offline):
        session.send("Network.emulateNetworkConditions", link | {"offline": offline})

    set_offline(False)
    return set_offline


def expect_live(page):
    expect(page.locator("#connection")).to_have_attribute("data-state", "live")


def picture(page, name):
    """Kept only if SCREENSHOTS names a folder."""
    if folder := os.environ.get("SCREENSHOTS"):
        path = Path(folder, f"{name}-{page.viewport_size['width']}.png")
        whole = not page.locator("dialog[open]").count()
        page.screenshot(path=path, full_page=whole, animations="disabled")


# Only the violations come back, since what passed is large and slow to send.
VIOLATIONS = """async ([exclude, runOnly]) => {
  for (const one of document.getAnimations()) one.transitionProperty && one.finish();
  // No rule here reads style sheets or media files, which axe would otherwise fetch again.
  const options = { runOnly, resultTypes: ["violations"], preload: false };
  // What lies under a bar that stays at the window's edge can be scrolled clear of it.
  const stays = (part) => ["sticky", "fixed"].includes(getComputedStyle(part).position);
  const bars = [...document.querySelectorAll(":not(dialog, .notices, .toasts)")].filter(stays);
  const styles = bars.map((bar) => bar.style.cssText);
  for (const bar of bars) Object.assign(bar.style, { position: "relative", inset: "auto" });
  // A card that is far out of sight has no true size until it is scrolled to.
  const cards = [...document.querySelectorAll("#log > article")];
  for (const card of cards) card.style.contentVisibility = "visible";
  const { violations } = await axe.run({ exclude }, options);
  for (const [place, bar] of bars.entries()) bar.style.cssText = styles[place];
  for (const card of cards) card.style.contentVisibility = "";
  return violations;
}"""


def look(page, name, without=()):
    """WCAG 2.2 AA in both themes, and no sideways scroll."""
    width = page.viewport_size["width"]
    # A fold that has just opened is dim until it has been fetched.
    expect(page.locator("[data-stale][open]")).to_have_count(0)
    for theme, rules in (("dark", ABOUT_COLOUR), ("light", WCAG_AA)):
        page.emulate_media(color_scheme=theme)
        picture(page, f"{name}-{theme}")
        if not page.evaluate("Boolean(window.axe?.run)"):
            page.evaluate(AXE_SCRIPT)
        found = AxeResults({"violations": page.evaluate(VIOLATIONS, [list(without), rules])})
        assert not found.violations_count, f"{name}, {theme}: {found.generate_report()}"
    assert page.evaluate("document.documentElement.scrollWidth") <= width, name


OVERHANGING = """(width) => [...document.querySelectorAll("main :not(.sr)")]
  .filter((one) => one.getBoundingClientRect().left + one.scrollWidth > width + 1)
  .map((one) => `${one.parentElement.className} > ${one.tagName}.${one.className}`).slice(-9)"""


def fits_with_large_text(page, name):
    """No sideways scroll with the browser's text size doubled."""
    session = page.context.new_cdp_session(page)
    session.send("Page.setFontSizes", {"fontSizes": {"standard": 32, "fixed": 26}})
    page.wait_for_function("() => getComputedStyle(document.body).fontSize === '32px'")
    width, over = (
        page.evaluate("document.documentElement.scrollWidth"),
        page.evaluate(OVERHANGING, page.viewport_size["width"]),
    )
    picture(page, f"{name}-large")
    session.send("Page.setFontSizes", {"fontSizes": {"standard": 16, "fixed": 13}})
    session.detach()
    assert width <= page.viewport_size["width"], f"{name}: {over}"


# What a pointer can use, less what Tab has reached. Arrow keys move within a group of radios.
UNREACHED = """() => [...(document.querySelector("dialog[open]") ?? document)
    .querySelectorAll("a[href], button, input, select, textarea, summary")]
  .filter((one) => one.checkVisibility({ visibilityProperty: true }))
  .filter((one) => !one.disabled && !one.ariaHidden && !one.closest("[inert]"))
  .filter((one) => !reached.has(one.type === "radio" ? one.name : one))
  .map((one) => one.outerHTML.slice(0, 120))"""
# Each Tab notes where the one before it led. Once the focus has left the page, the rest do nothing.
START_ROUND = """() => {
  const round = (window.tabRound = { presses: 0, over: false, listening: new AbortController() });
  round.note = () => {
    const one = document.activeElement;
    reached.add(one.type === "radio" ? one.name : one);
    return (round.over ||= one === document.body);
  };
  const hear = (event) => round.presses++ && round.note() && event.preventDefault();
  addEventListener("keydown", hear, { capture: true, signal: round.listening.signal });
}"""
# One call sends them all, since a call costs more than a key does.
TEN_TABS = "+".join(["Tab"] * 10)


def tab_through(page, name):
    """Tab reaches every control, and then leaves the page."""
    page.evaluate("window.reached = new Set()")
    # Twice to the end, since the first round starts wherever the focus is.
    for _ in range(2):
        page.evaluate(START_ROUND)
        ends = (
            page.keyboard.press(TEN_TABS) or page.evaluate("tabRound.note()") for _ in range(50)
        )
        assert any(ends), name
        page.evaluate("tabRound.listening.abort()")
        if not page.evaluate(UNREACHED):
            return
    assert page.evaluate(UNREACHED) == [], name
