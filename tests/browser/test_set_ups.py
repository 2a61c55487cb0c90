"""Browsers as people set them up: translated, with large text, forced dark, no storage, or old."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.chromium import adjust, button, cards, panel, picture, row
from tests.browser.party import ANSELM, Party, opened
from tests.fight import Fight
from tests.servers import ROOT, WREN

# As Chrome does it: each text gives way to two <font>s, now and whenever the page changes.
TRANSLATE = """() => {
  const translate = () => {
    const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), found = [];
    while (walker.nextNode()) found.push(walker.currentNode);
    for (const text of found.filter(({ data }) => /[a-z]/.test(data))) {
      const parent = text.parentElement;
      if (!parent.translate || parent.matches("font, script, textarea")) continue;
      const font = Object.assign(document.createElement("font"), { innerHTML: "<font></font>" });
      font.firstChild.textContent = text.data.toUpperCase();
      text.replaceWith(font);
    }
  };
  translate();
  new MutationObserver(translate).observe(document.body, { childList: true, subtree: true });
}"""
NO_STORAGE = {
    "full": "Storage.prototype.setItem = () => { throw new DOMException('Full') }",
    "refused": """for (const name of ["localStorage", "sessionStorage"]) {
      Object.defineProperty(window, name, { get() { throw new DOMException("Refused") } });
    }""",
}
# What iOS 15.0 lacks. Its policy on sockets also makes opening one throw.
IOS_15 = """
  for (const [owner, names] of [
    [AbortSignal, "timeout any"], [Array.prototype, "at findLast findLastIndex toSorted"],
    [Object, "hasOwn groupBy"], [window, "BroadcastChannel structuredClone"],
    [HTMLDialogElement.prototype, "showModal close open"], [SubmitEvent.prototype, "submitter"],
    [HTMLFormElement.prototype, "requestSubmit"], [Element.prototype, "role"],
  ]) for (const name of names.split(" ")) delete owner[name];
"""
# Of a picture's pixels, at places given in quarters of its width and height.
LIGHTNESS = """async ([bytes, places]) => {
  const picture = await createImageBitmap(new Blob([new Uint8Array(bytes)]));
  const { width, height } = picture, canvas = new OffscreenCanvas(width, height).getContext("2d");
  canvas.drawImage(picture, 0, 0);
  return places.map(([x, y]) => canvas.getImageData(width * x / 4, height * y / 4, 1, 1).data[1]);
}"""


def test_a_translated_screen_ticks_the_fallen_and_stays_live(devices):
    fight = Fight(devices.url, off_stage=0)
    page = opened(devices.laptop(fight.gm), f"{fight.path}screen/")
    page.evaluate(TRANSLATE)
    button(panel(page, "Raider 2"), "One more Wounds").click(click_count=3)
    expect(row(page, "Raider 2")).to_contain_text("DOWN")
    button(page, "SELECT SEVERAL").click()
    button(page, "FOES THAT ARE DOWN").click()
    expect(page.locator("[form=staging]:checked")).to_have_accessible_name("Select Raider 2")
    fight.roll("Wren", label="Leap", faces=[2, 4])
    expect(cards(page)).to_contain_text(re.compile("Wren.*Leap.*Nimble.*CAN BUY.*FAILURE", re.S))
    button(row(page, "Raider 1"), "ROLL Tough").click()
    expect(cards(page)).to_have_count(2)


@pytest.mark.parametrize("trouble", [*NO_STORAGE, "iOS 15"])
def test_a_page_still_rolls_taps_and_types(devices, trouble):
    party = Party(devices, sheets=(f"{WREN}\nWounds 0/9", ANSELM))
    page = devices.phone(party.pat)
    page.add_init_script(NO_STORAGE.get(trouble, IOS_15))
    opened(page, party.sheet_path)
    adjust(page).get_by_label("Secrecy").select_option("private")
    page.get_by_label("Real dice").check()
    adjust(page).get_by_label("Label").fill("Leap")
    for name in ("Roll Nimble", "Face 2", "Face 3", "Spend 2 Karma", "One more Wounds"):
        button(page, name).tap()
    expect(cards(page, "Leap")).to_contain_text(re.compile("bought up.*private", re.S))
    expect(page.locator(".pool")).to_have_attribute("data-balance", "1")
    button(page, "Edit notes").tap()
    page.get_by_label("Notes", exact=True).fill("Owes money")
    button(page, "Save notes").tap()
    expect(page.locator("#about")).to_contain_text("Owes money")
    expect(page.locator("#editor")).to_be_hidden()


def test_no_style_depends_on_what_old_browsers_drop():
    for sheet in (ROOT / "static/css").glob("*.css"):
        css = re.sub(r"/\*.*?\*/|@supports [^{]*\{.*?\n\}", "", sheet.read_text(), flags=re.S)
        assert not re.findall(r"\d[dsl]v[hw]|color-mix|[ {](?:rotate|scale|translate):", css)
        for selectors in re.findall(r"([^{}]*:has\([^{}]*)\{", css):
            marked = selectors.replace(":has(", "HAS(")
            while "(" in marked:
                marked = re.sub(r"\(([^()]*)\)", lambda inner: inner[1].replace(",", ""), marked)
            assert all("HAS" in one for one in marked.split(",")), selectors


def test_a_tap_that_claims_to_be_a_mouse_opens_no_keyboard(devices, party):
    page = opened(devices.phone(party.gm), f"{party.path}screen/")
    button(page, "Ask for a roll").evaluate("""(tool) => {
        const tap = { bubbles: true, detail: 1, pointerType: "mouse" };
        tool.dispatchEvent(new PointerEvent("click", tap));
        return new Promise((later) => setTimeout(later));
    }""")
    expect(page.get_by_label("What for")).to_be_visible()
    expect(page.get_by_label("What for")).not_to_be_focused()


def test_the_play_page_names_every_script_that_it_loads(devices, party):
    """An import that it did not name would be fetched a round trip later."""
    page, loaded = devices.phone(party.pat), []
    page.on("request", lambda request: loaded.append(request.url))
    opened(page, party.sheet_path)
    named = page.evaluate("[...document.scripts].map(({ src }) => src).filter(Boolean)")
    assert sorted(url for url in loaded if url.endswith(".js")) == sorted(named)
    # A browser fetches six files at a time from one host, so this is at most four round trips.
    assert len([url for url in loaded if url.endswith((".js", ".css"))]) <= 4 * 6


def test_a_forced_dark_theme_leaves_the_pips_readable(party):
    party.pat.roll(party.wren, faces=[5, 1])
    page = party.pats_phone
    page.context.new_cdp_session(page).send("Emulation.setAutoDarkModeOverride", {"enabled": True})
    picture(page, "forced-dark")
    shot = page.locator("#tray .die").first.screenshot(animations="disabled")
    middle, corner, face = page.evaluate(LIGHTNESS, [list(shot), [[2, 2], [1, 1], [2, 1]]])
    assert min(abs(middle - face), abs(corner - face)) > 120


def test_what_is_scrolled_to_as_a_reply_lands_takes_a_tap(devices):
    party = Party(devices, sheets=(f"{WREN}\nWounds 0/9", ANSELM))
    page = opened(devices.phone(party.pat), party.sheet_path)
    adjust(page).get_by_label("Real dice").check()
    page.evaluate("""() => addEventListener("htmx:afterSwap", ({ detail }) => {
      if (!detail.xhr.responseURL.endsWith("/spend/")) return;
      const more = document.querySelector(".pool button:last-child");
      queueMicrotask(() => scrollBy(0, more.getBoundingClientRect().top - 324));
      setTimeout(() => more.click(), 300);
    })""")
    for name in ("Roll Nimble", "Face 2", "Face 3", "Spend 2 Karma"):
        button(page, name).tap()
    expect(page.locator(".pool")).to_have_attribute("data-balance", "1", timeout=6000)
