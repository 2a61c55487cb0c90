"""A whole scene with no paper: the GM's screen, a phone and the display."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.chromium import (
    aim,
    button,
    cards,
    finger_over,
    look,
    more,
    panel,
    picture,
    row,
    select,
    slow_down,
    stop_the_clock,
    tool,
    unfold,
)
from tests.browser.party import opened
from tests.browser.test_fight import IN_PLACE, PLACES, screen_of
from tests.fight import HEROES, RAIDERS, Fight

# What lies under a notice, of the names, balances and buttons.
COVERED = """(notice) => {
  const { left, right, top, bottom } = notice.getBoundingClientRect();
  const under = [left + 4, (left + right) / 2, right - 4].flatMap((x) =>
    [top + 2, bottom - 2].map((y) =>
      document.elementsFromPoint(x, y).find((one) => !notice.contains(one))));
  return under.filter((one) => !one.closest(".top")).map((one) => one.outerHTML.slice(0, 80));
}"""


@pytest.fixture
def fight(devices):
    fight = Fight(devices.url, off_stage=0)
    fight.gm.api("PATCH", f"/campaigns/{fight.campaign['id']}", {"show_harm": True})
    return fight


def start(fight):
    fight.gm.api("POST", f"/campaigns/{fight.campaign['id']}/scene", {"name": "Ambush"})


def test_a_round_is_a_click_for_each_roll_each_hit_and_the_next(devices, fight):
    page = screen_of(devices, fight)
    phone = opened(devices.phone(fight.players["Wren"]), f"/characters/{fight.cast['Wren']['id']}/")
    button(page, "Start a scene").click()
    page.get_by_label("The name that players see").fill("Ambush")
    page.keyboard.press("Enter")
    expect(phone.locator("#aiming")).to_contain_text("Round 1 yet to act")
    expect(page.locator("#scene")).to_contain_text("Round 1")
    for hero, raider in zip(HEROES, RAIDERS, strict=True):
        aim(row(page, raider), hero)
    aim(phone, "Raider 2")
    helped = {"name": "Helped", "modifier": 1, "use": "once"}
    fight.gm.api("POST", f"/characters/{fight.cast['Raider 1']['id']}/tags", helped)
    expect(row(page, "Raider 1")).to_contain_text("Helped")

    places = page.evaluate(PLACES)
    slow_down(page, 300)
    fight.roll("Wren", at=fight.cast["Raider 2"]["id"], faces=[1, 2])
    expect(phone.locator("#aiming")).to_contain_text("has acted")
    button(more(cards(page).first), "Apply 1 to Raider 2").click(**IN_PLACE)
    for raider in RAIDERS:
        button(row(page, raider), "Roll Tough").click(**IN_PLACE)
    expect(page.locator("#scene")).to_contain_text("6 of 10 have acted")
    expect(row(page, "Raider 2").get_by_role("img")).to_have_accessible_name("1 of 3")
    look(page, "scene")
    button(page, "Next round").dblclick(**IN_PLACE)
    expect(page.locator("#scene")).to_contain_text(re.compile("Round 2 .*0 of 10", re.S))
    assert page.evaluate(PLACES) == places

    fight.roll("Raider 1", trait="Tough", at=fight.cast["Wren"]["id"], faces=[1, 2], label="Stab")
    button(more(cards(phone, "Stab")), "Apply another amount to Wren").tap()
    phone.get_by_label("Amount", exact=True).fill("11")
    look(phone, "applying")
    button(phone.locator("#editor"), "Apply").tap()
    expect(phone.locator("#notice")).to_contain_text("Now 5/5")
    assert phone.locator("#notice p").evaluate(COVERED) == []
    expect(row(page, "Raider 1")).to_contain_text("nobody")
    button(phone.locator("#notice"), "Undo").tap()
    expect(row(page, "Wren").get_by_role("img")).to_have_accessible_name("0 of 5")
    button(phone, "Wren has acted").tap()
    expect(page.locator("#scene")).to_contain_text(re.compile("Round 2 .*2 of 10", re.S))
    look(phone, "scene")
    tool(page, "End scene")
    button(page.locator("#editor"), "End scene").click()
    expect(phone.locator("#aiming")).not_to_contain_text("Round")


def test_a_roll_takes_an_aim_that_is_picked_and_not_yet_saved(devices, fight):
    page = opened(devices.phone(fight.players["Wren"]), f"/characters/{fight.cast['Wren']['id']}/")
    aim(page, "Raider 2")
    button(page, "Aim of").tap()
    expect(page.locator("#editor")).to_be_visible()
    page.route("**/aim/", lambda route: route.abort())
    button(page.locator("#editor"), "Raider 3").tap()
    button(page, "Roll Nimble").tap()
    fold = unfold(page, "Plain dice")
    fold.get_by_label("Dice").fill("d6")
    button(fold, "Roll these").tap()
    expect(cards(page, "→ Raider 3")).to_have_count(2)


def test_next_round_ignores_a_tap_that_another_gms_has_just_beaten(devices, fight):
    start(fight)
    page = screen_of(devices, fight)
    stop_the_clock(page)
    click = finger_over(button(page, "Next round"))
    fight.gm.api("PATCH", f"/campaigns/{fight.campaign['id']}/scene", {"round": 2})
    expect(page.locator("#scene")).to_contain_text("Round 2")
    click()
    page.clock.resume()
    tool(page, "Back a round")
    expect(page.locator("#scene")).to_contain_text("Round 1")


def test_selected_rows_take_harm_and_a_tag_that_runs_out(devices, fight):
    start(fight)
    page = screen_of(devices, fight)
    editor, names = page.locator("#editor"), ("Odo", "Raider 1", "Raider 3")
    expect(page.get_by_label("Select Odo")).to_be_hidden()
    button(select(page, *names), "Change a pool").click()
    expect(editor).to_contain_text("For Odo, Raider 1, Raider 3.")
    editor.get_by_label("Change by").fill("4")
    look(page, "several-pools")
    button(editor, "Save").click()
    expect(page.locator(".row.down")).to_have_count(2)
    assert page.locator("#notice p").evaluate(COVERED) == []
    button(page.locator("#notice"), "Undo").click()
    expect(page.locator(".row.down")).to_have_count(0)

    # The choice has ended with the action.
    expect(page.locator("#cast [name=characters]:checked")).to_have_count(0)
    button(select(page, *names), "Add or remove a tag").click()
    expect(editor).to_contain_text("For Odo, Raider 1, Raider 3.")
    editor.get_by_label("Name").fill("Prone")
    editor.get_by_label("It lasts").select_option("1")
    look(page, "several-tags")
    button(editor, "Save").click()
    expect(page.locator(".row", has_text="Prone")).to_have_count(3)
    button(page, "Next round").click()
    expect(page.locator("#notice")).to_have_text("Prone ended for Odo, Raider 1, Raider 3.")


def test_a_gms_phone_shows_numbers_pools_and_menus_and_answers_for_a_player(devices, fight):
    start(fight)
    name = "Goblin Skirmisher of the Deep 12"
    goblin = fight.gm.paste(fight.campaign, f"{name} (NPC)\nTough 3\nHP 7/10, Mana 4/4, Arrows 3/9")
    fight.gm.api("POST", f"/characters/{goblin['id']}/stage", {"on_stage": True})
    ask = {"characters": fight.cast["Odo"]["id"], "label": "Duck", "visibility": "public"}
    fight.gm.post(f"{fight.path}requests/", **ask)
    page = opened(devices.phone(fight.gm), f"{fight.path}screen/")
    expect(row(page, "Wren")).to_be_in_viewport(ratio=1)
    odo = panel(page, "Odo")
    aim(odo, name)
    expect(odo.get_by_text("12", exact=True)).to_be_in_viewport(ratio=1)
    odo.get_by_label("Answer Duck for them").check()
    button(odo, "Roll Nimble").tap()
    expect(cards(page)).to_contain_text(["Duck"])
    look(page, "panel")

    button(odo, "Back").tap()
    row(page, name).scroll_into_view_if_needed()
    expect(row(page, name).locator(".who").get_by_text("12", exact=True)).to_be_in_viewport(ratio=1)
    look(page, "scene-screen")
    expect(button(panel(page, name), "Change Arrows")).to_be_in_viewport(ratio=1)
    expect(more(page.locator("#panel"))).to_be_in_viewport(ratio=1)
    look(page, "row-menu")


def test_the_display_fits_six_players_and_twenty_foes(devices, fight):
    start(fight)
    fight.players["Wren"].paste(fight.campaign, f"{'Hildegard ' * 7}\nTough 3")
    fight.gm.post(
        f"/characters/{fight.cast['Raider 1']['id']}/duplicate/", copies=15, on_stage="on"
    )
    page = devices.laptop()
    page.set_viewport_size({"width": 1920, "height": 1080})
    opened(page, fight.gm.api("POST", f"/campaigns/{fight.campaign['id']}/display")["url"])
    hit = fight.roll("Wren", label="Ж" * 120, at=fight.cast["Raider 2"]["id"])
    fight.gm.api("POST", f"/rolls/{hit['id']}/apply", {"amount": 3})
    expect(page.locator(".fallen b")).to_have_text("Raider 2")
    expect(page.locator(".to-act")).to_have_count(24)
    expect(page.locator(".cast li").first).to_contain_text("→ Raider 2")
    picture(page, "display-scene")
    for part in (*page.locator(".cast li").all(), page.locator(".last .result")):
        expect(part).to_be_in_viewport(ratio=1)
