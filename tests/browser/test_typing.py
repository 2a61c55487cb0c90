"""No typing is lost, no click counts twice, and text of any direction stays in its place."""

import re

from playwright.sync_api import expect

from tests.browser.chromium import button, cards, follow, link, look, more, unfold
from tests.browser.party import Party, opened


def test_enter_in_the_builder_moves_on(party):
    page = party.devices.laptop(party.pat)
    page.goto(f"{party.path}characters/new/")
    page.get_by_label("Name", exact=True).first.fill("Ada")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Concept")).to_be_focused()


def test_a_draft_outlasts_the_login_and_goes_once_it_is_saved(party):
    page = party.devices.phone(party.pat)
    page.goto(f"{party.sheet_path}edit/")
    page.get_by_label("More for this row").first.click()
    button(page, "Move down").first.click()
    cookies = page.context.cookies()
    page.context.clear_cookies(name=re.compile("fivefold_session"))
    follow(button(page, "Save sheet"))
    expect(page.get_by_label("Username")).to_be_visible()
    page.context.add_cookies(cookies)
    page.goto(f"{party.sheet_path}edit/")
    expect(page.get_by_label("Trait name").nth(1)).to_have_value("Nimble")
    expect(page.get_by_text("what you typed earlier")).to_be_in_viewport(ratio=1)
    look(page, "draft")
    follow(button(page, "Save sheet"))
    assert party.pat.api("GET", f"/characters/{party.wren['id']}")["traits"][1]["name"] == "Nimble"
    assert page.evaluate("Object.keys(localStorage).filter(name => name.startsWith('draft'))") == []


def test_hebrew_beside_our_numbers_at_320(devices):
    party = Party(devices, sheets=("נועה\nזריזות 4, כוח 2\nSkills: שחייה 1\nKarma 3", "Al\nBig 2"))
    narrow = {"width": 320, "height": 640}
    page = opened(devices.phone(party.pat, viewport=narrow), party.sheet_path)
    party.pat.roll(party.wren, trait="זריזות", skill="שחייה", label="לקפוץ, מהר!", faces=[4, 5])
    unfold(page, "Plain dice").get_by_label("Dice").fill("2d6+1")
    button(page, "Roll these dice").tap()
    about = more(cards(page, "2D6+1")).locator(".about")
    name, dice = about.locator("b").bounding_box(), about.locator(".muted").bounding_box()
    assert name["x"] + name["width"] <= dice["x"]
    page.keyboard.press("Escape")
    look(page, "hebrew")
    follow(link(more(cards(page).last), "Its page"))
    look(page, "hebrew-roll")

    party.gm.paste(party.campaign)
    gm = devices.phone(party.gm, viewport=narrow)
    gm.goto(party.path)
    assert gm.locator(".top .tabs").evaluate("tabs => tabs.scrollWidth <= tabs.clientWidth")
