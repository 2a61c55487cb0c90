"""A GM runs five raiders against five players from one page."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.chromium import (
    adjust,
    aim,
    button,
    cards,
    finger_over,
    look,
    more,
    panel,
    row,
    select,
    slow_down,
    stop_the_clock,
    tool,
    unfold,
)
from tests.browser.party import opened
from tests.browser.test_poor_wifi import held_back
from tests.fight import HEROES, RAIDERS, Fight

PLACES = """() => [scrollY, ...[...document.querySelectorAll(".rolls button, .who")]
    .filter((one) => one.checkVisibility())
    .map((one) => one.getBoundingClientRect()).flatMap(({x, y}) => [x, y])]"""
# Playwright would scroll the page itself, whenever it has had to wait for a button.
IN_PLACE = {"scroll": "none"}


@pytest.fixture
def fight(devices):
    return Fight(devices.url)


def screen_of(devices, fight):
    page = devices.laptop(fight.gm)
    page.set_viewport_size({"width": 1440, "height": 900})
    return opened(page, f"{fight.path}screen/")


@pytest.mark.parametrize(("system", "trait"), [("five-by-five", "Tough"), ("dicex", "Attack")])
def test_a_round_takes_one_click_or_five_and_moves_nothing(devices, system, trait):
    fight = Fight(devices.url, system)
    fight.gm.api("POST", f"/campaigns/{fight.campaign['id']}/scene", {})
    page = screen_of(devices, fight)
    gang = row(page, "Every Raider")
    button(gang, "Spread out").click()
    expect(row(page, "Raider 5")).to_contain_text(HEROES[-1])
    button(gang, f"Roll {trait}").click()
    pairs = [f"{raider} → {hero}" for raider, hero in zip(RAIDERS, HEROES, strict=True)]
    expect(cards(page)).to_contain_text(pairs[::-1])

    wounds = button(panel(page, "Raider 5"), "One more Wounds")
    slow_down(page)
    adjust(page).get_by_label("Label").fill("Charge")
    button(page, "Adjust").click()
    places = page.evaluate(PLACES)
    for name in RAIDERS:
        button(row(page, name), f"Roll {trait}").click(**IN_PLACE)
    expect(cards(page)).to_have_count(10)
    expect(cards(page, "Charge")).to_contain_text(["Raider 1"])
    wounds.click(click_count=2, **IN_PLACE)
    expect(row(page, "Raider 5").get_by_role("img")).to_have_accessible_name("2 of 3")
    assert page.evaluate(PLACES) == places
    for part in (*(row(page, name) for name in HEROES + RAIDERS), cards(page).first):
        expect(part).to_be_in_viewport(ratio=0.99)
    look(page, f"fight-{system}")

    phone = opened(devices.phone(fight.gm), f"{fight.path}screen/")
    expect(row(phone, "Wren")).to_be_in_viewport(ratio=1)
    button(row(phone, "Raider 5"), f"Roll {trait}").tap()
    expect(cards(phone)).to_have_count(11)
    expect(row(phone, "Raider 5").locator(".verdict")).to_be_in_viewport(ratio=1)
    look(phone, f"fight-{system}")


def test_a_skill_that_the_panel_chose_for_all_stays_on_their_rows(devices, fight):
    page = screen_of(devices, fight)
    raider = panel(page, "Raider 2")
    raider.get_by_label("Swords").check()
    raider.get_by_label("For all 5").check()
    button(raider, "Roll Quick").click()
    expect(cards(page, "Quick 2 + Swords 1")).to_have_count(5)
    expect(raider.get_by_label("For all 5")).not_to_be_checked()
    expect(button(page.locator("#cast"), "Roll Quick 2 + Swords 1")).to_have_count(6)


def test_a_mouse_that_crosses_other_rows_rolls_for_the_one_that_it_stops_on(devices, fight):
    page = screen_of(devices, fight)
    page.set_viewport_size({"width": 1280, "height": 720})
    places = page.evaluate(PLACES)
    first, second = (button(row(page, name), "Roll").bounding_box() for name in RAIDERS[:2])
    for box in (row(page, "Wren").bounding_box(), first, second):
        page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, steps=15)
        assert page.evaluate(PLACES) == places
    page.mouse.down()
    page.mouse.up()
    expect(cards(page)).to_contain_text(["Raider 2"])


def test_the_last_panel_takes_no_roll_that_is_meant_for_the_next(devices, fight):
    page = screen_of(devices, fight)
    click = finger_over(button(panel(page, "Raider 1"), "Roll Quick"))
    with held_back(page, "**/feed/*"):
        row(page, "Raider 2").locator(".who").click()
        click()
    expect(page.locator("#panel h2")).to_have_text("Raider 2")
    page.reload()
    click()
    expect(cards(page)).to_contain_text(["Raider 2"])
    assert len(fight.rolls()) == 1


def test_asking_everyone_takes_two_clicks_and_a_round_needs_no_mouse(devices, fight):
    page = screen_of(devices, fight)
    asking = tool(page, "Ask for a roll")
    button(asking, "Everyone").click()
    expect(asking.get_by_label("What for")).to_be_focused()
    page.keyboard.type("Duck\n")
    expect(page.locator(".request-group li")).to_have_count(len(HEROES))
    button(row(page, RAIDERS[0]), "Roll Tough").focus()
    for rolled, name in enumerate(RAIDERS, start=1):
        page.keyboard.press("Enter")
        expect(cards(page)).to_have_count(rolled)
        expect(cards(page).first).to_contain_text(name)
        page.keyboard.press("ArrowDown")

    row(page, "Wren").locator(".who").focus()
    for key in ("ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#panel h2")).to_have_text("Bram")
    page.keyboard.press("Tab")
    expect(page.locator("#panel").get_by_label("Lockpicking")).to_be_focused()
    page.keyboard.press("Escape")
    expect(row(page, "Bram").locator(".who")).to_be_focused()


def test_real_dice_karma_and_a_typed_pool(devices, fight):
    page = screen_of(devices, fight)
    raider = row(page, "Raider 1")
    adjust(page).get_by_label("Real dice").check()
    button(page.locator("#next-roll"), "Easier").click()
    button(raider, "Roll Tough").click()
    for face in (2, 3):
        button(page, f"Face {face}").click()
    button(raider, "Spend 2 Karma").click()
    expect(cards(page)).to_contain_text(["Tough 3, 1 easier · 2 × 3 = 6 · bought up for 2 Karma"])
    expect(page.locator("#id_modifier")).to_have_value("0")

    button(panel(page, "Raider 1"), "Change Wounds").click()
    page.keyboard.type("many\n")
    expect(page.locator("#pool-entry")).to_contain_text("Type +2")
    page.get_by_label("Change, or new value").fill("2")
    page.locator("#pool-entry").get_by_label("Reason (optional)").fill("An arrow")
    look(page, "pool-entry")
    page.keyboard.press("Enter")
    expect(raider.get_by_role("img")).to_have_accessible_name("2 of 3")
    expect(page.locator("#pool-entry")).to_be_hidden()
    assert fight.gm.export(fight.campaign)["ledger"][-1]["reason"] == "An arrow"


def test_an_offer_shows_until_it_lapses_or_is_out_of_reach(devices, fight):
    page = screen_of(devices, fight)
    for name in ("Wren", "Bram"):
        fight.roll(name, faces=[2, 4])
        expect(cards(page, name)).to_contain_text("can buy for 2")
    fight.roll("Wren", faces=[6, 1])
    button(panel(page, "Bram"), "One less Karma").click(click_count=2)
    expect(cards(page, "can buy")).to_have_count(0)


def test_a_reason_belongs_to_one_action(devices, fight):
    fight.roll("Wren", faces=[3, 3], visibility="private")
    page = screen_of(devices, fight)
    tools = more(cards(page))
    tools.get_by_label("Reason for voiding").fill("Wrong Trait")
    tools.get_by_label("Note for the ruling").fill("Drops the lamp")
    look(page, "card-tools")
    button(page, "Reveal").click()
    expect(cards(page)).to_contain_text("revealed")
    button(more(cards(page)), "Fumble").click()
    expect(cards(page)).to_contain_text(re.compile("Drops the lamp.*Fumble", re.S))
    expect(more(cards(page)).get_by_label("Note for the ruling")).to_have_value("")
    expect(tools).to_contain_text("Ruled a fumble. Drops the lamp. Earned")
    button(tools, "Void").click()
    expect(cards(page)).to_contain_text("Drops the lamp · Wrong Trait voided")


def test_npcs_come_and_go_in_numbers(devices, fight):
    page = screen_of(devices, fight)
    on_stage = page.locator("#stage-rows .row .who .clipped")
    for name in ("Raider 2", "Raider 4"):
        button(panel(page, name), "One more Wounds").click(click_count=3)
        expect(row(page, name)).to_contain_text("down")
    button(select(page), "Foes that are down").click()
    look(page, "selecting")
    button(page, "Clear away").click()
    expect(on_stage).to_have_text(["Raider 1", "Raider 3", "Raider 5"])

    wings = unfold(page, "11 off stage")
    select(page)
    for search, name in (("VILLAGER 3", "Villager 3"), ("ger 7", "Villager 7")):
        wings.get_by_label("Search").fill(search)
        expect(row(page, "Villager 1")).to_have_count(0)
        wings.get_by_label(f"Select {name}").check()
    look(page, "off-stage")
    button(page.get_by_role("toolbar"), "Put on stage").click()
    expect(on_stage).to_have_count(5)

    menu = more(panel(page, "Raider 1"))
    menu.get_by_label("Copies").fill("2")
    look(page, "row-menu")
    button(menu, "Duplicate").click()
    expect(on_stage).to_have_text([*RAIDERS, "Villager 3", "Villager 7"])
    button(more(panel(page, "Odo")), "Make an NPC").click()
    expect(page.locator("#party-rows .row")).to_have_count(4)


def test_a_group_test(devices, fight):
    page = screen_of(devices, fight)
    asking = tool(page, "Ask for a roll")
    asking.get_by_label("Wren").check()
    button(asking, "All NPCs").click()
    asking.get_by_label("What for").fill("Keep your feet")
    look(page, "asking")
    button(asking, "Ask").click()
    picks = {"name": "Picks", "modifier": 1}
    fight.gm.api("POST", f"/characters/{fight.cast['Raider 1']['id']}/tags", picks)
    panel(page, "Raider 1").get_by_label("Picks").check()
    button(page, "Roll Quick for all NPCs").click()
    expect(cards(page, "with Picks")).to_have_count(1)
    expect(page.get_by_label("Picks")).not_to_be_checked()
    expect(cards(page, "Keep your feet")).to_have_count(5)
    passed = sum(roll["outcome"] != "failure" for roll in fight.rolls())
    expect(page.locator(".tally")).to_have_text(f"{passed} of 6 succeeded")
    look(page, "group-test")

    slow_down(page)
    button(page, "Ask again").dblclick()
    expect(page.locator(".request-group")).to_have_count(2)
    button(page, "Withdraw").first.click()
    expect(page.locator(".request-group")).to_have_count(1)
    expect(page.locator(".tally")).to_have_text(f"{passed} of 6 succeeded")


def test_a_second_tap_on_clear_leaves_the_next_request_alone(devices, fight):
    for label in ("Duck", "Jump"):
        ask = {"characters": fight.cast["Wren"]["id"], "label": label, "visibility": "public"}
        fight.gm.post(f"{fight.path}requests/", **ask)
    page = screen_of(devices, fight)
    stop_the_clock(page)
    click = finger_over(button(page, "Withdraw").first)
    click()
    expect(page.locator(".request-group")).to_have_count(1)
    expect(button(page, "Withdraw")).to_be_disabled()
    click()
    page.reload()
    expect(page.locator(".request-group")).to_contain_text("Duck")


def test_a_split_from_the_panel(devices):
    fight = Fight(devices.url, "dicex")
    page = screen_of(devices, fight)
    button(panel(page, "Wren"), "Split Defence").click()
    split = page.locator("#editor")
    for name in ("Raider 1", "Raider 2"):
        split.get_by_label(name, exact=True).fill("1")
    look(page, "row-split")
    button(split, "Split evenly").click()
    expect(page.locator("#panel")).to_contain_text("5 vs Raider 1, 4 vs Raider 2")
    aim(row(page, "Raider 3"), "Wren")
    expect(row(page, "Raider 3")).to_contain_text("share 0")
    raider = panel(page, "Raider 3")
    adjust(page).get_by_label("Difficulty").fill("99")
    expect(button(page, "Adjust")).to_contain_text("difficulty 99")
    expect(button(raider, "Roll Wits")).to_contain_text("1D6 0%")
    button(raider, "Roll Wits").click()
    expect(cards(page)).to_have_count(1)
    button(raider, "Roll Attack").click()
    expect(cards(page)).to_have_count(2)
    assert [roll["target"] for roll in fight.rolls()] == [99, 0]
