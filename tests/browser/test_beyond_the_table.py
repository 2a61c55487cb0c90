"""A display, a forum post, a returning guest and one person alone."""

import re
import signal

from playwright.sync_api import expect

from tests.browser.chromium import button, cards, expect_live, follow, link, look
from tests.browser.party import opened
from tests.fight import HEROES, Fight


def test_a_display_runs_through_a_restart_until_it_is_revoked(server, devices):
    fight = Fight(devices.url, off_stage=1)
    gm = devices.laptop(fight.gm)
    gm.goto(f"{fight.path}people/")
    follow(link(gm, "A display for the table"))
    follow(button(gm, "Make a display link"))
    look(gm, "display-settings")
    address = gm.get_by_label("Display link").input_value()
    tv, overlay = devices.laptop(), devices.laptop()
    for page, variant in ((tv, ""), (overlay, "?overlay")):
        page.set_viewport_size({"width": 1920, "height": 1080})
        opened(page, address + variant)

    for name in ("Bram", "Odo", "Ysolde"):
        fight.roll(name)
    asked = [fight.cast[name]["id"] for name in HEROES]
    fight.gm.post(
        f"{fight.path}requests/", characters=asked, label="Keep your feet", visibility="public"
    )
    server.stop(signal.SIGKILL)
    server.start()
    roll = fight.roll("Wren", faces=[2, 3], label="Leap the cart")
    fight.players["Wren"].api("POST", f"/rolls/{roll['id']}/spend")
    for page in (tv, overlay):
        expect(page.locator(".last")).to_contain_text("bought up for 1 Karma")
        expect(page.locator(".last .ladder")).to_be_in_viewport(ratio=1)
    for text in ("Raider 5", "Keep your feet"):
        expect(tv.get_by_text(text)).to_be_in_viewport(ratio=1)
    look(tv, "display")
    expect(overlay.locator("body")).to_have_css("background-color", "rgba(0, 0, 0, 0)")
    look(overlay, "overlay")

    follow(button(gm, "Show the invite"))
    expect(tv.locator("#invite svg")).to_be_in_viewport(ratio=1)
    look(tv, "display-invite")
    follow(button(gm, "Revoke"))
    expect(tv.locator("main")).to_have_text("This display has been switched off", timeout=3000)
    expect(overlay.locator("main")).to_have_text("")


def test_a_roll_goes_to_a_forum(devices, party):
    party.pat.roll(party.wren, visibility="private")
    party.pat.roll(party.wren, faces=[3, 4], label="Leap")
    page = party.pats_phone
    copied = cards(page).first.evaluate("""card => {
        getSelection().selectAllChildren(card);
        return getSelection().toString();
    }""")
    assert "3 × 4 = 12" in copied
    follow(cards(page).first.get_by_role("link"))
    look(page, "before-sharing")
    follow(button(page, "Share"))
    look(page, "sharing")
    address = re.search(r"url=(.*?)]", page.get_by_label("BBCode").input_value())[1]
    reader = devices.phone()
    reader.goto(address)
    expect(reader.locator("main")).to_contain_text("Real dice, entered by hand")
    look(reader, "shared")
    follow(button(page, "Revoke"))
    assert reader.reload().status == 404


def test_someone_who_comes_back_sees_where_to_start_and_what_waits(devices, party):
    party.olu.roll(party.anselm, trait="Tough", label="Seen")
    laptop = devices.laptop(party.pat)
    with laptop.expect_response("**/habits/seen/"):
        opened(laptop, party.path)
    party.gm.post(
        f"{party.path}requests/", characters=party.wren["id"], label="Duck", visibility="public"
    )
    expect(laptop).to_have_title(re.compile(r"^\(1\) The Salt Road"))
    laptop.goto("/account/")
    for label in ("First unseen", "Second unseen"):
        party.olu.roll(party.anselm, trait="Tough", label=label)
    phone = opened(devices.phone(party.pat), f"{party.path}log/")
    expect(cards(phone, "New since you last looked")).to_contain_text(["First unseen"])
    look(phone, "unseen")
    phone.reload()
    expect(cards(phone, "New since")).to_have_count(0)


def test_a_guest_on_a_new_phone_gets_their_seat_back(devices, party):
    party.pat.roll(party.wren, visibility="private", label="The plot")
    old, gm, new = party.pats_phone, party.gm_screen, devices.phone()
    new.goto(f"/join/{party.campaign['invite_code']}/")
    look(new, "i-am")
    follow(button(new, "I am Pat"))
    expect(button(gm, "Confirm Pat")).to_be_visible()
    follow(button(new, "Take that back"))
    expect(button(gm, "Confirm Pat")).to_have_count(0)
    new.get_by_label("Your name").fill("pat")
    follow(button(new, "Join"))
    look(new, "is-that-you")
    follow(button(new, "I am Pat"))
    look(new, "seat-awaited")
    expect_live(new)
    expect(new.locator("#seat-claim")).to_be_visible()
    look(gm, "seat-claim")
    button(gm, "Confirm Pat").click()
    expect(link(new, "Play Wren")).to_be_visible()
    expect(cards(new)).to_contain_text(["The plot"])
    expect(old.get_by_role("heading")).to_contain_text("no longer yours")


def test_from_the_welcome_page_to_a_first_roll(devices):
    page = devices.phone()
    page.goto("/")
    follow(link(page, "Make a character"))
    page.get_by_label("Dicex").check()
    look(page, "solo")
    follow(button(page, "On to the sheet"))
    page.get_by_label("Name", exact=True).first.fill("Ilse")
    follow(button(page, "Create character"))
    button(page, "Roll Attack").tap()
    expect(cards(page)).to_have_count(1)
    expect(page.locator("#tray .why")).to_be_in_viewport(ratio=1)
    look(page, "solo-sheet")
