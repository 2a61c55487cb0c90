"""Double taps, Back, second tabs, and things that move."""

import pytest
from playwright.sync_api import expect

from tests.browser.chromium import (
    adjust,
    button,
    cards,
    finger_over,
    follow,
    link,
    look,
    picture,
    row,
    stop_the_clock,
    tool,
)
from tests.browser.party import opened


def test_a_button_that_slides_into_anothers_place_does_nothing(party):
    first, second = (party.gm.paste(party.campaign, f"{name} (NPC)\nTough 3") for name in "BA")
    party.gm.api("POST", f"/characters/{first['id']}/stage", {"on_stage": True})
    page = party.gm_screen
    stop_the_clock(page)
    click = finger_over(button(row(page, "B"), "Roll"))
    party.gm.api("POST", f"/characters/{second['id']}/stage", {"on_stage": True})
    expect(button(row(page, "A"), "Roll")).to_be_disabled()
    click()
    page.clock.resume()
    button(row(page, "B"), "Roll").click()
    expect(cards(page)).to_have_count(1)
    assert [one["character_name"] for one in party.rolls()] == ["B"]


def test_a_double_tap_neither_enters_a_face_nor_spends_under_the_pad(party):
    party.pat.roll(party.wren, faces=[2, 3])
    page, karma = party.pats_phone, party.karma()
    adjust(page).get_by_label("Real dice").check()
    stop_the_clock(page)
    button(page, "Roll Nimble").tap()
    finger_over(button(page, "Face 2"))()
    expect(page.locator("#pad-progress")).to_have_text("Tap the face of die 1 of 2.")
    button(page, "Cancel").tap()
    expect(button(page, "Spend")).to_be_disabled()
    finger_over(button(page, "Spend"))()
    page.clock.resume()
    expect(button(page, "Spend")).to_be_enabled()
    assert party.karma() == karma


def test_a_form_tapped_twice_is_sent_once(party):
    page = party.devices.phone()
    page.goto(f"/join/{party.campaign['invite_code']}/")
    page.get_by_label("Your name").fill("Sam")
    with page.expect_navigation():
        held_back = button(page, "Join").evaluate("""join => {
            const held = [];
            addEventListener("submit", (event) => held.push(event.defaultPrevented));
            join.click(), join.click();
            return held;
        }""")
    assert held_back == [False, True]
    page.go_back()
    expect(page.get_by_role("heading", name="The Salt Road")).to_be_visible()
    expect(page.get_by_label("Your name")).to_have_count(0)


def test_a_page_from_before_signing_in_still_works(devices):
    page = devices.phone()
    page.goto("/")
    older = page.context.new_page()
    older.goto("/")
    for tab in (page, older):
        follow(button(tab, "Try the demo"))
        expect(tab.get_by_role("log")).to_be_attached()


def test_a_half_built_character_waits_while_another_is_pasted(party):
    page = party.devices.laptop(party.pat)
    page.goto(f"{party.path}characters/new/")
    page.get_by_label("Name", exact=True).first.press_sequentially("Ada")
    follow(link(page, "Paste"))
    page.get_by_label("Stat block").press_sequentially("Wren")
    follow(button(page, "Read it"))
    follow(button(page, "Create character"))
    expect(page.get_by_label("Add another with the same name")).to_be_focused()
    look(page, "namesake")
    follow(link(page, "Build"))
    expect(page.get_by_label("Name", exact=True).first).to_have_value("Ada")


def test_another_tab_raises_secrecy_and_never_lowers_it(party):
    first = party.pats_phone
    second = opened(first.context.new_page(), party.sheet_path)
    with first.expect_response("**/habits/secrecy/"):
        adjust(first).get_by_label("Secrecy").select_option("private")
    expect(second.locator("#adjusted")).to_contain_text("private")
    with first.expect_response("**/habits/secrecy/"):
        first.get_by_label("Secrecy").select_option("public")
    button(second, "Roll Nimble").tap()
    expect(cards(second)).to_contain_text("private")


@pytest.mark.parametrize(
    ("name", "field"), [("Test with no sheet", "Label"), ("Plain dice", "Dice")]
)
def test_the_gm_screen_remembers_secrecy(party, name, field):
    page = party.gm_screen
    with page.expect_response("**/habits/secrecy/"):
        adjust(page).get_by_label("Secrecy").select_option("blind")
    follow(link(page, "Log"))
    page.go_back()
    dialog = tool(page, name)
    dialog.get_by_label(field, exact=True).fill("d6")
    button(dialog, "Roll").click()
    expect(cards(page)).to_contain_text("blind")
    expect(dialog).to_have_count(0)


def test_a_phone_shows_anothers_roll_while_the_log_is_out_of_sight(party):
    page, news = party.pats_phone, party.pats_phone.locator("#news p")
    stop_the_clock(page)
    party.pat.roll(party.wren, label="Mine")
    expect(cards(page, "Mine")).to_be_attached()
    expect(news).to_be_hidden()
    party.olu.roll(party.anselm, trait="Tough", label="Hold the great door shut", faces=[4, 5])
    expect(news).to_have_attribute("data-text", "Anselm: Failure · Hold the great door shut")
    picture(page, "news")
    party.olu.roll(party.anselm, trait="Tough", label="Steal", visibility="private")
    expect(news).to_have_attribute("data-text", "Anselm rolled in secret")


def test_a_label_survives_being_made_a_gm(party):
    page, people = party.pats_phone, party.devices.laptop(party.gm)
    adjust(page).get_by_label("Label").fill("Half a tho")
    people.goto(f"{party.path}people/")
    button(people.get_by_role("listitem").filter(has_text="Pat"), "Make").click()
    expect(link(page, "GM screen")).to_be_visible()
    expect(page.get_by_placeholder("Label")).to_have_value("Half a tho")
