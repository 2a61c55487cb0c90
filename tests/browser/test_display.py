"""The table's display on a TV of any shape: all of it shows, and its arrows point the right way."""

from playwright.sync_api import expect

from tests.browser.chromium import picture
from tests.browser.party import opened
from tests.fight import HEROES, RAIDERS, Fight

SCREENS = [(1920, 1080), (1280, 720), (1024, 768), (1080, 1920)]
LONG_NAME = "Hildegard von Bingen und zu Hohenlohe-Langenburg, Keeper of the Seventh Seal"

# What reaches out of the window, its own part of the board, or a parent that clips. A name that
# ends in "…" on purpose is written in full on its own portrait.
CUT_OFF = """async () => {
  await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
  for (const animation of document.getAnimations()) animation.finish();
  const isWithin = (box, frame) => box.left >= frame.left - 2 && box.right <= frame.right + 2
    && box.top >= frame.top - 2 && box.bottom <= frame.bottom + 2;
  const isFrame = (one) =>
    one.matches("[data-fit]") || getComputedStyle(one).overflow !== "visible";
  const isCutOff = (part) => {
    const frames = [new DOMRect(0, 0, innerWidth, innerHeight)];
    for (let one = part.parentElement; one; one = one.parentElement)
      if (isFrame(one)) frames.push(one.getBoundingClientRect());
    return !frames.every((frame) => isWithin(part.getBoundingClientRect(), frame));
  };
  return [...document.querySelectorAll("#board *:not(.sr, .arrows, .invite svg *)")]
    .filter((part) => part.getClientRects().length && isCutOff(part))
    .map((part) => part.outerHTML.slice(0, 100));
}"""
# For each arrow, the names of the portraits that are nearest to its start and to its end.
ARROWS = """() => [...document.querySelectorAll(".arrows path")].map((path) =>
  [0, path.getTotalLength()].map((length) => {
    const { x, y } = path.getPointAtLength(length);
    const distance = (figure) => {
      const box = figure.querySelector(".face").getBoundingClientRect();
      return Math.hypot(box.x + box.width / 2 - x, box.y + box.height / 2 - y);
    };
    const figures = [...document.querySelectorAll(".cast li")];
    return figures.sort((a, b) => distance(a) - distance(b))[0].querySelector("b").textContent;
  }))"""


def display_of(devices, fight, variant=""):
    address = fight.gm.api("POST", f"/campaigns/{fight.campaign['id']}/display")["url"]
    return opened(devices.laptop(), address + variant)


def shows_whole(page, name):
    # The first look is at the size that it had, so that an update is tried as well as a resize.
    assert page.evaluate(CUT_OFF) == [], name
    for width, height in SCREENS:
        page.set_viewport_size({"width": width, "height": height})
        assert page.evaluate(CUT_OFF) == [], (name, width, height)
        picture(page, f"display-{name}")


def test_nothing_is_cut_off(devices):
    fight = Fight(devices.url, off_stage=0)
    gm, api = fight.gm, f"/campaigns/{fight.campaign['id']}"
    page = display_of(devices, fight)
    shows_whole(page, "no-scene")

    gm.api("PATCH", api, {"show_harm": True})
    gm.api("POST", f"{api}/scene", {})
    for hero, raider in zip(HEROES, RAIDERS, strict=True):
        fight.roll(raider, trait="Tough", at=fight.cast[hero]["id"])
        fight.roll(hero, faces=[2, 4], at=fight.cast[raider]["id"])
    expect(page.locator(".arrows path")).to_have_count(10)
    shows_whole(page, "five-against-five")

    wordy = gm.paste(fight.campaign, f"{LONG_NAME}\nNimble 3")
    gm.post(f"{fight.path}display/", invite="show")
    asked = [fight.cast[hero]["id"] for hero in HEROES]
    gm.post(f"{fight.path}requests/", characters=asked, label="Duck " * 24, visibility="public")
    fight.roll("Raider 2", trait="Tough", at=wordy["id"])
    gm.roll(wordy, faces=[2, 4], label="Ж" * 120, at=fight.cast["Raider 2"]["id"])
    expect(page.locator(".last")).to_contain_text(LONG_NAME)
    expect(page.locator("#invite, #request-group")).to_have_count(2)
    shows_whole(page, "wordy")

    raider = fight.cast["Raider 1"]["id"]
    for _ in range(2):
        gm.post(f"/characters/{raider}/duplicate/", copies=15, on_stage="on")
    everyone = [one["id"] for one in gm.api("GET", f"{api}/characters")]
    gm.post(f"{fight.path}requests/", characters=everyone, label="Run", visibility="public")
    gm.api("POST", f"{api}/dice", {"dice": "33d6"})
    expect(page.locator(".last .die")).to_have_count(33)
    expect(page.locator(".cast li, #request-group li")).to_have_count(2 * 41)
    shows_whole(page, "crowd")
    shows_whole(display_of(devices, fight, "?overlay"), "overlay")


def test_an_arrow_goes_from_the_roller_to_whom_they_aim_at(devices):
    fight = Fight(devices.url, off_stage=0)
    fight.gm.api("POST", f"/campaigns/{fight.campaign['id']}/scene", {})
    page = display_of(devices, fight)
    aims = [["Wren", "Raider 4"], ["Odo", "Bram"], ["Raider 1", "Ysolde"]]
    for roller, other in aims:
        fight.roll(roller, trait="Tough", at=fight.cast[other]["id"])
    expect(page.locator(".arrows path")).to_have_count(3)
    assert page.evaluate(ARROWS) == aims
