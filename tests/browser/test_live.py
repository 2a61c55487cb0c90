"""A GM and two players at once."""

import re
import signal

from playwright.sync_api import expect

from rolls.pages.feed import LIVE_CARDS
from tests.browser.chromium import adjust, button, cards, expect_live, follow, look, more, unfold
from tests.browser.party import opened
from tests.servers import QuickServer


def test_an_update_leaves_typing_focus_and_skill_alone(party):
    gm, pat, olu = party.gm_screen, party.pats_phone, party.olus_phone
    party.pat.roll(party.wren, faces=[2, 3])
    more(cards(gm)).get_by_label("Reason for voiding").press_sequentially("Wrong Tr")
    pat.get_by_label("Lockpicking").check()
    adjust(pat).get_by_label("Label").press_sequentially("Pick the lo")

    button(olu, "Roll Learned").tap()
    party.pat.api("POST", f"/rolls/{cards(gm).last.get_attribute('id')[5:]}/spend")
    for page in (gm, pat, olu):
        expect(cards(page)).to_contain_text(["Anselm", "bought up for 2 Karma"])
    expect(gm.locator(".row").first).to_contain_text("3 Karma")

    pat.keyboard.type("ck")
    gm.keyboard.type("ait")
    expect(pat.get_by_placeholder("Label")).to_have_value("Pick the lock")
    expect(pat.get_by_label("Lockpicking")).to_be_checked()
    expect(button(pat, "Roll Nimble")).to_contain_text("8 or less")
    expect(gm.get_by_label("Reason for voiding")).to_have_value("Wrong Trait")


def test_a_blind_roll_reaches_no_player_until_it_is_revealed(party):
    gm, pat, olu = party.gm_screen, party.pats_phone, party.olus_phone
    adjust(pat).get_by_label("Secrecy").select_option("blind")
    adjust(pat).get_by_label("Label").fill("Listen at the door")
    button(pat, "Roll Trouble").tap()
    expect(cards(gm)).to_contain_text("Listen at the door")
    for page in (pat, olu):
        expect(cards(page)).to_contain_text("Wren rolled in secret")
        assert "Listen at the door" not in page.content()
    assert party.karma() == 5

    button(more(cards(gm)), "Reveal").click()
    for page in (pat, olu):
        expect(cards(page)).to_contain_text("Listen at the door")
    assert party.karma() > 5


def test_pages_catch_up_after_a_restart(server, party):
    pages = party.gm_screen, party.pats_phone, party.olus_phone
    old = party.pat.roll(party.wren, label="Before", faces=[6, 1])
    expect(cards(party.pats_phone)).to_have_count(1)
    adjust(party.pats_phone).get_by_label("Label").fill("Half typ")
    server.stop(signal.SIGKILL)
    for page in pages:
        expect(page.locator("#connection")).to_have_text("Reconnecting…")
    look(party.pats_phone, "reconnecting")

    with QuickServer(server.folder) as unseen:
        gm = party.gm.at(unseen.url)
        gm.api("POST", f"/rolls/{old['id']}/void")
        for label in ("First", "Second"):
            gm.roll(party.wren, label=label)
    server.start()
    for page in pages:
        expect_live(page)
        expect(cards(page).locator("q")).to_have_text(["Second", "First", "Before"])
        expect(cards(page).last).to_contain_text("voided")
    expect(party.pats_phone.get_by_placeholder("Label")).to_have_value("Half typ")


def test_a_socket_that_dies_silently_is_noticed(devices, party):
    page, sockets = devices.phone(party.pat), []

    def greet_and_fall_silent(socket):
        sockets.append(socket)
        socket.connect_to_server() if len(sockets) > 1 else socket.send('{"revision": 0}')

    page.clock.install()
    page.route_web_socket("**/live/", greet_and_fall_silent)
    opened(page, party.sheet_path)
    page.wait_for_load_state("networkidle")
    party.pat.roll(party.wren)
    expect(cards(page)).to_have_count(0)
    page.clock.fast_forward(26_000)
    expect(cards(page)).to_have_count(1)
    expect_live(page)
    assert len(sockets) == 2


def test_with_websockets_blocked_it_polls(devices, party):
    page = devices.phone(party.pat)
    page.route_web_socket("**/live/", lambda socket: socket.close())
    page.goto(party.sheet_path)
    expect(page.locator("#connection")).to_contain_text("Checking every 5 seconds")
    party.olu.roll(party.anselm, trait="Tough")
    expect(cards(page)).to_contain_text("Anselm")


def test_the_log_is_bounded_and_stays_still_under_a_reader(party):
    for number in range(LIVE_CARDS):
        party.olu.roll(party.anselm, trait="Tough", label=f"Roll {number}.")
    pages = party.pats_phone, party.gm_screen
    for page in pages:
        cards(page, "Roll 15.").evaluate("card => card.scrollIntoView()")
    tops = [cards(page, "Roll 15.").bounding_box()["y"] for page in pages]
    for _ in range(3):
        party.olu.roll(party.anselm, trait="Tough", label="New")
    for page, top in zip(pages, tops, strict=True):
        expect(cards(page, "New")).to_have_count(3)
        expect(cards(page)).to_have_count(LIVE_CARDS)
        assert abs(cards(page, "Roll 15.").bounding_box()["y"] - top) <= 2


def test_a_removed_member_hears_no_more(party):
    gm, pat, olu = party.gm_screen, party.pats_phone, party.olus_phone
    gm.goto(f"{party.path}people/")
    follow(button(gm, "Remove Olu"))
    expect(olu.get_by_role("heading")).to_contain_text("no longer yours to see")
    button(pat, "Roll Nimble").tap()
    expect(cards(pat)).to_have_count(1)
    expect(cards(olu)).to_have_count(0)


def test_a_login_moves_to_another_device_once(devices, party):
    old, new = party.pats_phone, devices.laptop()
    old.goto("/account/")
    follow(button(old, "Use another device"))
    address = old.get_by_label("Sign-in link").input_value()
    look(old, "device-link")
    new.goto(address)
    follow(button(new, "Sign in as Pat"))
    expect(new.get_by_role("link", name="Play Wren")).to_be_visible()
    old.goto(address)
    expect(old.get_by_role("heading")).to_have_text("This link has expired")


def test_a_bystander_gets_a_roll_without_asking(devices, party):
    party.pat.roll(party.wren, label="Starts the session")
    page, asked = devices.phone(party.olu), []
    opened(page, f"/characters/{party.anselm['id']}/").wait_for_load_state("networkidle")
    page.on("request", lambda request: asked.append(request.url))
    party.pat.roll(party.wren, label="<b>Pushed</b>")
    expect(cards(page).first).to_contain_text("<b>Pushed</b>")
    expect(page.locator("#news p")).to_have_attribute("data-text", re.compile("Wren"))
    assert asked == []
    pushed = cards(page).first.inner_text()
    page.reload()
    assert cards(page).first.inner_text() == pushed


def test_a_closed_fold_catches_up_when_it_opens(party):
    page = party.pats_phone
    party.pat.roll(party.wren, faces=[3, 3], label="Lucky")
    expect(cards(page, "Lucky")).to_be_attached()
    ledger = unfold(page, "Ledger")
    expect(ledger).to_contain_text("Doubles: Lucky")
    expect(ledger).not_to_have_attribute("data-stale", "")
    party.pat.roll(party.wren, faces=[4, 4], label="Again")
    expect(ledger).to_contain_text("Doubles: Again")
