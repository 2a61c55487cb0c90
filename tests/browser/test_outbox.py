"""htmx sends each change, and the outbox sees that none is lost, doubled or held up by another."""

import pytest
from playwright.sync_api import expect

from tests.browser.chromium import (
    adjust,
    button,
    cards,
    expect_live,
    look,
    more,
    notes_of,
    panel,
    row,
    tool,
)
from tests.browser.party import ANSELM, Party, opened
from tests.browser.test_poor_wifi import held_back, wounds
from tests.servers import WREN, eventually

# The element that each of htmx's POST requests came from.
NOTE_SOURCES = """() => {
  window.sources = [];
  addEventListener("htmx:beforeSend", ({ target, detail }) => {
    if (detail.requestConfig.verb === "post") sources.push(target.id);
  });
}"""


@pytest.fixture
def party(devices):
    return Party(devices, sheets=(f"{WREN}\nWounds 0/9", ANSELM))


def test_a_roll_a_spend_and_its_undo_need_only_their_own_replies(party):
    party.pat.roll(party.wren, faces=[2, 3])
    page, tray = party.pats_phone, party.pats_phone.locator("#tray")
    page.route("**/feed/*", lambda route: route.abort())
    page.evaluate(NOTE_SOURCES)
    button(page, "Spend 2 Karma").tap()
    expect(tray).to_contain_text("bought up for 2 Karma")
    expect(page.locator(".balance").first).to_contain_text("3")
    button(tray, "Undo").tap()
    expect(button(page, "Spend 2 Karma")).to_be_visible()
    button(page, "Roll Tough").tap()
    expect(tray).to_contain_text("Tough")
    assert page.evaluate("sources") == ["spend", "undo", "rolling"]


def test_a_spend_that_waited_shows_on_no_other_sheet(devices, party):
    party.pat.roll(party.wren, faces=[2, 3])
    page = devices.laptop(party.gm)
    page.goto(party.sheet_path)
    page.route("**/spend/", lambda route: route.abort())
    page.evaluate("() => { navigator.sendBeacon = () => true }")
    button(page, "Spend").click()
    expect(page.get_by_text("Not saved yet")).to_be_visible()
    page.goto(f"/characters/{party.anselm['id']}/")
    with page.expect_response("**/spend/"):
        page.unroute("**/spend/")
    expect(page.get_by_text("Not saved yet")).to_have_count(0)
    expect(page.locator("#heading")).to_contain_text("Anselm")
    expect(page.locator("#tray .result, #notice *")).to_have_count(0)
    assert party.karma() == 3


def test_a_closing_tab_still_sends_its_taps(party):
    page = party.pats_phone
    page.clock.install()
    page.clock.pause_at(page.evaluate("Date.now() / 1000 + 15"))
    button(page, "One more Wounds").click(click_count=2)
    page.goto("about:blank")
    assert eventually(lambda: wounds(party)) == [2]


@pytest.mark.parametrize("fault", ["a proxy's 502", "no reply"])
def test_one_change_that_never_gets_through_holds_up_no_other(party, fault):
    def fail(route):
        # The server makes the change, and its reply is what does not arrive.
        route.fetch()
        return route.abort() if fault == "no reply" else route.fulfill(status=502)

    page, wren = party.gm_screen, panel(party.gm_screen, "Wren")
    page.route(f"**{wren.locator('.pool').first.get_attribute('data-pool')}", fail)
    button(wren, "One more Wounds").click()
    expect(page.get_by_text("Not saved yet")).to_be_visible()
    button(panel(page, "Anselm"), "One more Karma").click()
    expect(row(page, "Anselm")).to_contain_text("2 Karma")
    expect(page.locator("#failed")).to_contain_text("Wounds for Wren")
    page.unroute_all()
    button(page, "Try again").click()
    expect(page.locator("#notice")).to_contain_text("Wren: +1 Wounds")
    expect(page.locator("#failed, #waiting")).to_have_text(["", ""])
    assert wounds(party) == [1, 1]


def test_a_link_that_is_down_sets_nothing_aside(party):
    page = party.gm_screen
    wren = panel(page, "Wren")
    page.context.set_offline(True)
    for name in ("Wounds", "Karma"):
        button(wren, f"One more {name}").click()
    for _ in range(4):
        page.wait_for_event("requestfailed", lambda request: "adjust" in request.url)
    page.context.set_offline(False)
    expect(page.get_by_text("Not saved yet")).to_have_count(0)
    assert (wounds(party), page.locator("#failed").text_content()) == ([1, 1], "")


@pytest.mark.parametrize(("choice", "karma"), [("Try again", 3), ("Discard", 5)])
def test_a_change_that_breaks_the_server_waits_for_its_user(party, choice, karma):
    party.pat.roll(party.wren, faces=[2, 3])
    page = party.pats_phone
    break_once(page, "**/spend/")
    button(page, "Spend").tap()
    expect(page.locator("#failed")).to_contain_text("Spend 2 Karma to succeed Something broke.")
    look(page, "set-aside")
    page.reload()
    expect_live(page)
    assert party.karma() == 5
    button(page.locator("#failed"), choice).tap()
    expect(page.locator("#failed")).to_be_empty()
    expect(page.locator(".balance").first).to_contain_text(str(karma))
    assert party.karma() == karma


def test_next_round_tapped_offline_does_not_take_the_fight_back(party):
    scene = f"/campaigns/{party.campaign['id']}/scene"
    party.gm.api("POST", scene, {})
    page = party.gm_screen
    page.context.set_offline(True)
    button(page, "Next round").click()
    expect(page.get_by_text("Not saved yet")).to_be_visible()
    for number in (2, 3):
        party.gm.api("PATCH", scene, {"round": number})
    page.context.set_offline(False)
    expect(page.locator("#problem")).to_contain_text("came too late. This is round 3")
    expect(page.locator("#scene")).to_contain_text("Round 3")
    tool(page, "Back a round")
    expect(page.locator("#scene")).to_contain_text("Round 2")


def test_notes_saved_again_while_the_first_save_waits(party):
    page = party.gm_screen
    page.route(
        "**/notes/", lambda route: route.abort() if route.request.post_data else route.fallback()
    )
    for text in ("One", "One, two", "One, two, three"):
        notes_of(page, "Wren").fill(text)
        button(page, "Save notes").click()
        expect(page.get_by_text("Not saved yet")).to_be_attached()
        expect(page.locator("#editor")).to_be_hidden()
    page.unroute_all()
    expect(page.get_by_text("Not saved yet")).to_have_count(0)
    assert party.gm.api("GET", f"/characters/{party.wren['id']}")["notes"] == "One, two, three"
    expect(page.locator(".clash, .complaint, #problem > *")).to_have_count(0)


def test_typing_on_while_a_save_is_on_its_way_is_no_clash(party):
    page = party.gm_screen
    notes, editor = notes_of(page, "Wren"), page.locator("#editor")
    expect(notes).to_be_visible()
    with held_back(page, "**/notes/"):
        notes.fill("One")
        button(page, "Save notes").click()
        notes.fill("One, two")
    expect(page.locator("#editor")).to_be_hidden()
    expect(notes_of(page, "Wren")).to_have_value("One, two")
    expect(editor.locator(".clash")).to_have_count(0)
    button(editor, "Save notes").click()
    expect(editor).to_be_hidden()
    assert party.gm.api("GET", f"/characters/{party.wren['id']}")["notes"] == "One, two"


def break_once(page, pattern):
    broken = {"status": 500, "headers": {"Fivefold": "1"}, "body": "Something broke."}
    page.route(pattern, lambda route: route.fulfill(**broken), times=1)


def test_a_later_choice_of_secrecy_ends_one_that_was_set_aside(party):
    party.pat.post(f"{party.path}habits/secrecy/", visibility="blind")
    page = party.pats_phone
    menu = adjust(page).get_by_label("Secrecy")
    break_once(page, "**/habits/secrecy/")
    menu.select_option("public")
    expect(page.locator("#failed")).to_contain_text("Public")
    menu.select_option("private")
    expect(page.locator("#failed")).to_be_empty()


def test_a_second_hit_does_not_take_the_place_of_one_that_was_set_aside(party):
    page = party.pats_phone
    other = opened(page.context.new_page(), party.sheet_path)
    break_once(page, "**/adjust/")
    for _ in "12":
        button(page, "Change Wounds").tap()
        page.locator("#entry").fill("+3")
        page.keyboard.press("Enter")
        expect(page.locator("#pool-entry")).to_be_hidden()
    expect(page.locator(".pool")).to_have_attribute("data-balance", "3")
    button(other, "Try again").tap()
    expect(page.locator(".pool")).to_have_attribute("data-balance", "6")
    expect(page.locator("#failed, #waiting")).to_have_text(["", ""])
    assert wounds(party) == [3, 3]


def test_a_double_tap_opens_no_dialog_later(party):
    page, held = party.gm_screen, []
    page.route(f"**{party.sheet_path}row/menu/", lambda route: held.append(route))
    button(panel(page, "Wren"), "More for").dblclick()
    expect(more(panel(page, "Anselm"))).to_contain_text("Anselm")
    with page.expect_event("requestfinished", lambda request: party.sheet_path in request.url):
        held[-1].continue_()
    expect(page.locator("#editor-title")).to_contain_text("Anselm")
    assert len(held) <= 2


def test_a_players_log_page_gains_other_players_rolls(devices, party):
    page = opened(devices.phone(party.olu), f"{party.path}log/")
    for count in (1, 2, 3):
        party.pat.roll(party.wren)
        expect(cards(page)).to_have_count(count)


def test_secrecy_that_is_chosen_on_another_device_only_ever_rises_here(party):
    page = party.pats_phone
    for chosen in ("private", "public"):
        party.pat.post(f"{party.path}habits/secrecy/", visibility=chosen)
        with page.expect_response("**/feed/*"):
            page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
        expect(page.locator("#adjusted")).to_contain_text("private")
    button(page, "Roll Nimble").tap()
    expect(cards(page)).to_contain_text(["private"])
