"""No tap is lost and nothing stale looks fresh: at 600 ms, with replies lost, and offline."""

import re
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tests.browser.chromium import (
    adjust,
    button,
    cards,
    follow,
    link,
    look,
    panel,
    row,
    slow_down,
    stop_the_clock,
    unfold,
)
from tests.browser.party import ANSELM, Party, opened
from tests.servers import WREN, Visitor, eventually


@pytest.fixture
def party(devices):
    return Party(devices, sheets=(f"{WREN}\nWounds 0/9", ANSELM))


def lose_replies(page, pattern, times=1):
    page.route(pattern, lambda route: (route.fetch(), route.abort()), times=times)


def lose_beacons(page):
    """A route of Playwright's misses what a closing tab sends."""
    page.evaluate("() => { navigator.sendBeacon = () => true }")


@contextmanager
def held_back(page, pattern):
    """The next such request stays on its way until the block ends."""
    held = []
    page.route(pattern, lambda route: held.append(route))
    yield
    # Playwright hears of a request only while it is waiting for something.
    eventually(lambda: page.evaluate("true") and held)[0].continue_()
    page.unroute(pattern)


def tap_quickly(target, times):
    """One run of taps, however slow the machine."""
    stop_the_clock(target.page)
    target.click(click_count=times)
    target.page.clock.resume()


def wounds(party):
    lines = party.gm.export(party.campaign)["ledger"]
    return [line["amount"] for line in lines if line["kind"] == "adjusted"]


@pytest.mark.parametrize("trouble", ["slow", "lost replies", "offline", "leaving"])
def test_five_quick_taps_make_one_line(party, trouble):
    page = party.pats_phone
    number = button(page, "Change Wounds")
    set_offline = slow_down(page)
    if trouble == "lost replies":
        lose_replies(page, "**/adjust/", times=2)
    set_offline(trouble == "offline")
    tap_quickly(button(page, "One more Wounds"), 5)
    expect(number).to_contain_text("5/9")
    if trouble == "offline":
        page.wait_for_event("requestfailed", lambda request: "adjust" in request.url)
        expect(page.locator(".pool")).to_have_attribute("data-waiting", "")
        set_offline(False)
    if trouble == "leaving":
        page.reload()
    expect(page.locator(".pool")).to_have_attribute("data-balance", "5")
    expect(page.locator("[data-waiting]")).to_have_count(0)
    expect(number).to_contain_text("5/9")
    assert wounds(party) == [5]


def test_a_roll_says_that_it_is_on_its_way_and_can_be_retried(party):
    party.pat.roll(party.wren, faces=[1, 2])
    page, tray = party.pats_phone, party.pats_phone.locator(".tray")
    set_offline = slow_down(page)
    with held_back(page, "**/roll/"):
        button(page, "Roll Nimble").tap()
        expect(page.get_by_text("Rolling…")).to_be_visible()
        assert (
            page.locator("#pending p").bounding_box()
            == page.locator(".tray .landing").bounding_box()
        )
    expect(cards(page)).to_have_count(2)

    adjust(page).get_by_label("Label").fill("Offline")
    set_offline(True)
    button(page, "Roll Tough").tap()
    expect(tray).to_contain_text("No answer yet.")
    look(page, "no-answer")
    set_offline(False)
    button(tray, "Retry").tap()
    expect(tray).to_contain_text("Offline")
    expect(page.get_by_placeholder("Label")).to_be_empty()
    assert len(party.rolls()) == 3


def test_retrying_a_roll_whose_reply_was_lost_does_not_make_it_again(devices, party):
    page = devices.phone(party.pat)
    page.route_web_socket("**/live/", lambda socket: None)
    page.route("**/feed/*", lambda route: route.abort())
    lose_replies(page, "**/roll/")
    page.goto(party.sheet_path)
    adjust(page).get_by_label("Label").fill("Only once")
    button(page, "Roll Nimble").tap()
    button(page, "Retry").tap()
    expect(page.locator("#tray")).to_contain_text("Only once")
    assert len(party.rolls()) == 1


def test_a_roll_that_arrives_without_its_reply_needs_no_retry(party):
    page = party.pats_phone
    lose_replies(page, "**/roll/")
    lose_replies(page, "**/dice/")
    adjust(page).get_by_label("Label").fill("Only once")
    button(page, "Roll Nimble").tap()
    expect(page.locator("#tray")).to_be_visible()
    expect(page.locator("#tray")).to_contain_text("Only once")
    expect(page.get_by_placeholder("Label")).to_be_empty()
    unfold(page, "Plain dice").get_by_label("Dice").fill("d20")
    for rolled in (2, 3):
        button(page, "Roll these dice").tap()
        expect(cards(page)).to_have_count(rolled)
        expect(page.locator("#tray .result")).to_be_in_viewport(ratio=1)
    expect(button(page, "Retry")).to_have_count(0)


def test_one_roll_landing_is_not_taken_for_another(party):
    page = party.pats_phone
    with held_back(page, "**/roll/"):
        button(page, "Roll Nimble").tap()
        party.pat.roll(party.wren, trait="Tough")
        expect(cards(page)).to_have_count(1)
        expect(page.get_by_text("Rolling…")).to_be_visible()
    expect(page.locator("#tray")).to_contain_text("Nimble 4")
    expect(page.get_by_text("Rolling…")).to_have_count(0)


def test_a_typed_value_waits_for_the_taps_before_it(party):
    page = party.pats_phone
    page.route("**/adjust/", lambda route: route.abort(), times=1)
    tap_quickly(button(page, "One more Wounds"), 3)
    button(page, "Change Wounds").tap()
    page.keyboard.type("5\n")
    expect(page.locator(".pool")).to_have_attribute("data-balance", "5")
    assert wounds(party) == [3, 2]


def test_a_spend_waits_for_the_link_and_happens_once(party):
    party.pat.roll(party.wren, faces=[2, 3])
    page = party.pats_phone
    lose_replies(page, "**/spend/")
    page.context.set_offline(True)
    button(page, "Spend").tap()
    expect(page.get_by_text("Not saved yet")).to_be_visible()
    look(page, "waiting")
    page.context.set_offline(False)
    expect(page.locator("#tray")).to_contain_text("3 Karma left")
    expect(page.get_by_text("Not saved yet")).to_have_count(0)
    expect(page.get_by_role("alert")).to_be_empty()


def test_taps_made_offline_stop_at_the_limit_and_say_so(devices):
    party = Party(devices, sheets=(f"{WREN}\nWounds 1/3", ANSELM))
    page = party.pats_phone
    page.context.set_offline(True)
    tap_quickly(button(page, "One more Wounds"), 2)
    party.gm.api("POST", f"/characters/{party.wren['id']}/pools", {"name": "Wounds", "change": 1})
    page.context.set_offline(False)
    expect(page.locator("#notice")).to_contain_text("+1 Wounds, which is all the pool allowed")
    expect(page.locator(".pool")).to_have_attribute("data-balance", "3")
    assert wounds(party) == [1, 1]


@pytest.mark.parametrize(("status", "kind"), [(404, "plain"), (404, "html"), (200, "html")])
def test_taps_outlive_a_proxys_page_and_their_tab(party, status, kind):
    page, context = party.pats_phone, party.pats_phone.context
    proxy = {"status": status, "content_type": f"text/{kind}", "body": "No tunnel"}
    page.route("**/tunnel", lambda route: route.fulfill(**proxy))
    # To another address, since a route lets a request through as its tab closes.
    page.evaluate("""() => {
      const { open } = XMLHttpRequest.prototype;
      XMLHttpRequest.prototype.open = function (method) { open.call(this, method, "/tunnel") };
    }""")
    lose_beacons(page)
    tap_quickly(button(page, "One more Wounds"), 2)
    expect(page.get_by_text("Not saved yet")).to_be_visible()
    party.gm.roll(party.wren)
    expect(page.locator("#connection")).to_have_text("Reconnecting…")
    expect(button(page, "Change Wounds")).to_contain_text("2/9")
    page.close()
    assert wounds(party) == []
    for tab in (context.new_page(), context.new_page()):
        tab.goto("/rules/")
    assert eventually(lambda: tab.evaluate("true") and wounds(party)) == [2]


def test_waiting_taps_are_sent_for_their_own_user_alone(party):
    page, context = party.pats_phone, party.pats_phone.context
    pat = context.cookies()
    context.add_cookies(
        [{"name": n, "value": v, "url": party.gm.url} for n, v in party.gm.http.cookies.items()]
    )
    with page.expect_navigation():
        button(page, "One more Wounds").tap()
    expect(link(page, "GM screen")).to_be_visible()
    expect(button(page, "Change Wounds")).to_contain_text("0/9")
    assert wounds(party) == []
    context.add_cookies(pat)
    page.reload()
    expect(page.locator(".pool")).to_have_attribute("data-balance", "1")


def test_an_unanswered_roll_does_not_outlive_its_page(party):
    page = party.pats_phone
    page.route("**/roll/", lambda route: route.abort(), times=1)
    adjust(page).get_by_label("Label").fill("Too late")
    button(page, "Roll Nimble").tap()
    expect(button(page, "Retry")).to_be_visible()
    opened(page, party.sheet_path).wait_for_load_state("networkidle")
    expect(page.get_by_placeholder("Label")).to_have_value("Too late")
    assert party.rolls() == []


def test_five_by_five_needs_no_round_trip_and_dicex_dims(devices, party):
    party.pat.api("POST", f"/characters/{party.wren['id']}/tags", {"name": "Picks", "modifier": 2})
    page, nimble = party.pats_phone, button(party.pats_phone, "Roll Nimble")
    page.context.set_offline(True)
    page.get_by_label("Lockpicking").check()
    page.get_by_label("Picks 2 easier").check()
    button(adjust(page), "Harder").tap()
    expect(nimble).to_contain_text("10 or less 67%")
    expect(button(page, "Roll Unskilled")).to_contain_text("2 or less 33%")

    page = Party(devices, "dicex", ("Ilse\nAttack 9", "Marlo\nDefence 3")).pats_phone
    page.context.set_offline(True)
    page.get_by_label("Difficulty").fill("11")
    expect(page.locator(".odds")).to_have_css("opacity", "0.35")
    page.context.set_offline(False)
    expect(page.locator(".odds")).to_contain_text("50%")
    expect(page.locator(".odds")).to_have_css("opacity", "1")


def test_private_chosen_offline_holds_on_the_next_page(party):
    page = party.pats_phone
    page.route("**/habits/secrecy/", lambda route: route.abort())
    adjust(page).get_by_label("Secrecy").select_option("private")
    expect(page.locator("#adjusted")).to_contain_text("private")
    expect(page.get_by_text("Not saved yet")).to_be_visible()
    follow(link(page, "Table"))
    follow(link(page, "Sheet"))
    button(page, "Roll Nimble").tap()
    expect(cards(page)).to_contain_text(["private"])
    with page.expect_response("**/habits/secrecy/"):
        page.unroute("**/habits/secrecy/")
    assert eventually(lambda: '"private" selected' in party.pat.http.get(party.sheet_path).text)


def test_one_claim_moves_no_other_claim_button(devices, party):
    text = "\n\n".join(f"Name: {name}\nConcept: {'A wanderer, ' * 4}\nKind 3" for name in "ABC")
    party.gm.post(f"{party.path}characters/paste/", text=text, cast="claimable", save="")
    first, second = (
        opened(devices.phone(Visitor(devices.url).join(party.campaign)), party.path) for _ in "12"
    )
    place = button(second, "Claim C").bounding_box()
    follow(button(first, "Claim A"))
    expect(button(second, "Claim A")).to_have_count(0)
    assert button(second, "Claim C").bounding_box() == place
    look(first, "just-claimed")
    follow(button(first, "Release A"))
    expect(button(second, "Claim A")).to_be_visible()


def test_people_is_live_and_a_former_gms_page_empties(devices, party):
    people = opened(devices.laptop(party.gm), f"{party.path}people/")
    sam = Visitor(devices.url).join(party.campaign, "Sam")
    follow(button(people, "Make GM : Sam"))
    party.pat.roll(party.wren, visibility="blind", label="The plot")
    pages = [opened(devices.laptop(sam), f"{party.path}{page}/") for page in ("screen", "log")]
    follow(button(people, "Make player : Sam"))
    for page in pages:
        expect(page.get_by_text("The plot")).to_have_count(0)
    expect(link(pages[0], "Your campaigns")).to_be_visible()
    look(pages[0], "shut-out")
    asked = []
    pages[0].on("request", lambda request: asked.append(request.url))
    party.pat.roll(party.wren)
    pages[0].wait_for_timeout(6000)
    assert asked == []


def saved_secrecy(party):
    return re.search(
        r'"(public|private|blind)" selected', party.pat.http.get(party.sheet_path).text
    )[1]


def come_back(page):
    page.context.set_offline(False)
    expect(page.get_by_text("Not saved yet")).to_have_count(0)


def test_a_waiting_choice_never_undoes_a_more_secret_one(party):
    party.pat.post(f"{party.path}habits/secrecy/", visibility="private")
    first, context = party.pats_phone, party.pats_phone.context
    second = opened(context.new_page(), party.sheet_path)
    context.set_offline(True)
    for tab, choice in ((first, "public"), (second, "blind")):
        adjust(tab).get_by_label("Secrecy").select_option(choice)
        expect(first.locator("#id_visibility")).to_have_value(choice)
    expect(second.get_by_text("Not saved yet")).to_be_visible()
    come_back(second)
    come_back(first)
    assert saved_secrecy(party) == "blind"

    second.close()
    first.route("**/habits/secrecy/", lambda route: route.abort())
    lose_beacons(first)
    first.locator("#id_visibility").select_option("private")
    first.close()
    later = context.new_page()
    with later.expect_response("**/habits/secrecy/"):
        later.goto("/rules/")
    assert saved_secrecy(party) == "blind"


def test_two_hits_typed_offline_both_count_and_show_no_wrong_number(party):
    page = party.pats_phone
    page.context.set_offline(True)
    for _ in range(2):
        button(page, "Change Wounds").tap()
        expect(page.locator("#entry")).to_have_value("")
        page.keyboard.type("+3\n")
        expect(page.locator("#pool-entry")).to_be_hidden()
    button(page, "One more Wounds").tap()
    expect(button(page, "Change Wounds")).to_contain_text("…/9")
    come_back(page)
    expect(button(page, "Change Wounds")).to_contain_text("7/9")
    assert wounds(party) == [3, 3, 1]


def test_discarding_in_one_tab_stops_the_tab_that_tapped(party):
    first = party.pats_phone
    second = opened(first.context.new_page(), party.sheet_path)
    second.on("dialog", lambda dialog: dialog.accept())
    first.context.set_offline(True)
    button(first, "One more Wounds").tap()
    button(second, "Discard").tap()
    expect(button(first, "Change Wounds")).to_contain_text("0/9")
    come_back(first)
    assert wounds(party) == []


def test_a_late_reply_leaves_the_next_pools_dialog_open(party):
    page, held = party.gm_screen, []
    page.route("**/adjust/", lambda route: held.append(route), times=1)
    button(panel(page, "Wren"), "Change Wounds").click()
    page.keyboard.type("+3\n")
    page.keyboard.press("Escape")
    button(panel(page, "Anselm"), "Change Karma").click()
    held[0].continue_()
    expect(row(page, "Wren")).to_contain_text("3/9")
    expect(page.locator("#pool-entry")).to_be_visible()
