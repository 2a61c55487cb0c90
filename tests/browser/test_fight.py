"""A GM runs five raiders against five players from one page."""

import pytest
from playwright.sync_api import expect

from tests.browser.chromium import (
    PHONE,
    aim,
    button,
    cards,
    finger_over,
    look,
    more,
    row,
    slow_down,
    stop_the_clock,
    unfold,
)
from tests.browser.party import opened
from tests.fight import HEROES, RAIDERS, Fight

PLACES = """() => [scrollY, ...[...document.querySelectorAll(".rolls button, .state button")]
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


@pytest.mark.parametrize(
    ("system", "trait", "choice", "told"),
    [
        ("five-by-five", "Tough", "+ Swords 1", "+ Swords 1"),
        ("dicex", "Attack", "Odo", "→ Odo"),
    ],
)
def test_a_round_takes_five_clicks_and_moves_nothing(devices, system, trait, choice, told):
    fight = Fight(devices.url, system)
    page = screen_of(devices, fight)
    for name in RAIDERS:
        if system == "dicex":
            aim(row(page, name), choice)
        else:
            row(page, name).get_by_role("combobox").select_option(label=choice)
        button(row(page, name), f"Roll {trait}").click()
    expect(cards(page, told)).to_have_count(5)

    page.reload()
    slow_down(page)
    places = page.evaluate(PLACES)
    page.locator("#next-roll").get_by_label("Label").fill("Charge")
    for name in RAIDERS:
        button(row(page, name), f"Roll {trait}").click(**IN_PLACE)
    button(page, "One more Wounds for Raider 5").click(click_count=3, **IN_PLACE)
    expect(cards(page, told)).to_have_count(10)
    expect(cards(page, "Charge")).to_contain_text(["Raider 1"])
    expect(row(page, "Raider 5")).to_contain_text("Wounds down")
    assert page.evaluate(PLACES) == places
    for part in (*(row(page, name) for name in HEROES + RAIDERS), cards(page).first):
        expect(part).to_be_in_viewport(ratio=1)
    look(page, f"fight-{system}")

    phone = opened(devices.phone(fight.gm), f"{fight.path}screen/")
    assert phone.evaluate("document.documentElement.scrollHeight") <= 4 * PHONE["height"]
    for name in ("Wren", "Raider 5"):
        button(row(phone, name), f"Roll {trait}").tap()
        expect(cards(phone).first.locator(".about b").first).to_have_text(name)
        expect(cards(phone).first.locator(".result")).to_be_in_viewport(ratio=1)
    look(phone, f"fight-{system}")


def test_asking_everyone_takes_two_clicks_and_a_round_needs_no_mouse(devices, fight):
    page = screen_of(devices, fight)
    tool = unfold(page, "Ask for a roll")
    button(tool, "Everyone").click()
    expect(tool.get_by_label("What for")).to_be_focused()
    page.keyboard.type("Duck\n")
    expect(page.locator(".request-group li")).to_have_count(len(HEROES))
    button(row(page, RAIDERS[0]), "Roll Tough").focus()
    for rolled, name in enumerate(RAIDERS, start=1):
        page.keyboard.press("Enter")
        expect(cards(page)).to_have_count(rolled)
        expect(cards(page).first).to_contain_text(name)
        page.keyboard.press("ArrowDown")


def test_real_dice_karma_and_a_typed_pool(devices, fight):
    page = screen_of(devices, fight)
    raider = row(page, "Raider 1")
    page.get_by_label("Real dice").check()
    button(page.locator("#next-roll"), "Easier").click()
    button(raider, "Roll Tough").click()
    for face in (2, 3):
        button(page, f"Face {face}").click()
    button(raider, "Spend 2 Karma").click()
    expect(cards(page)).to_contain_text(["Success bought up for 2 Karma; needed 4 or less"])
    expect(page.locator("#id_modifier")).to_have_value("0")

    button(raider, "Change Wounds").click()
    page.keyboard.type("many\n")
    expect(page.locator("#pool-entry")).to_contain_text("Type +2")
    page.get_by_label("Change, or new value").fill("2")
    page.locator("#pool-entry").get_by_label("Reason (optional)").fill("An arrow")
    look(page, "pool-entry")
    page.keyboard.press("Enter")
    expect(raider).to_contain_text("2/3")
    expect(page.locator("#pool-entry")).to_be_hidden()
    assert fight.gm.export(fight.campaign)["ledger"][-1]["reason"] == "An arrow"


def test_an_offer_shows_until_it_lapses_or_is_out_of_reach(devices, fight):
    page = screen_of(devices, fight)
    for name in ("Wren", "Bram"):
        fight.roll(name, faces=[2, 4])
        expect(cards(page, name)).to_contain_text("can buy for 2")
    fight.roll("Wren", faces=[6, 1])
    button(page, "One less Karma for Bram").click(click_count=2)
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
    button(page, "Fumble").click()
    expect(cards(page)).to_contain_text("Ruled a fumble. Drops the lamp. Earned")
    expect(more(cards(page)).get_by_label("Note for the ruling")).to_have_value("")
    button(tools, "Void").click()
    expect(cards(page)).to_contain_text("Drops the lamp. Voided. Wrong Trait.")


def test_npcs_come_and_go_in_numbers(devices, fight):
    page = screen_of(devices, fight)
    on_stage = page.locator("#stage-rows").get_by_role("link")
    for name in ("Raider 2", "Raider 4"):
        button(page, f"One more Wounds for {name}").click(click_count=3)
        expect(row(page, name)).to_contain_text("down")
    button(page, "Tick those down").click()
    button(page, "Clear away").click()
    expect(on_stage).to_have_text(["Raider 1", "Raider 3", "Raider 5"])

    wings = unfold(page, "Off stage (11)")
    for search, name in (("VILLAGER 3", "Villager 3"), ("ger 7", "Villager 7")):
        wings.get_by_label("Search").fill(search)
        expect(row(page, "Villager 1")).to_have_count(0)
        wings.get_by_label(f"Tick {name}").check()
    look(page, "off-stage")
    button(wings, "Put on stage").click()
    expect(on_stage).to_have_count(5)

    menu = more(row(page, "Raider 1"))
    menu.get_by_label("Copies").fill("2")
    look(page, "row-menu")
    button(menu, "Duplicate").click()
    expect(on_stage).to_contain_text(["Villager 3", "Villager 7", "Raider 2", "Raider 4"])
    button(more(row(page, "Odo")), "Make an NPC").click()
    expect(page.locator("#party-rows").get_by_role("link")).to_have_count(4)


def test_a_group_test(devices, fight):
    page = screen_of(devices, fight)
    asking = unfold(page, "Ask for a roll")
    asking.get_by_label("Wren").check()
    button(asking, "All NPCs").click()
    asking.get_by_label("What for").fill("Keep your feet")
    look(page, "asking")
    button(asking, "Ask").click()
    picks = {"name": "Picks", "modifier": 1}
    fight.gm.api("POST", f"/characters/{fight.cast['Raider 1']['id']}/tags", picks)
    page.get_by_label("Picks").check()
    button(page, "Roll Quick for all NPCs").click()
    expect(cards(page, "with Picks")).to_have_count(1)
    expect(page.get_by_label("Picks")).not_to_be_checked()
    expect(cards(page, "Keep your feet")).to_have_count(5)
    passed = sum(roll["outcome"] != "failure" for roll in fight.rolls())
    expect(page.locator(".tally")).to_have_text(f"{passed} of 6")
    look(page, "group-test")

    slow_down(page)
    button(page, "Ask again").dblclick()
    expect(page.locator(".request-group")).to_have_count(2)
    button(page, "Withdraw").first.click()
    expect(page.locator(".request-group")).to_have_count(1)
    expect(page.locator(".tally")).to_have_text(f"{passed} of 6")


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


def test_a_split_from_the_row(devices):
    fight = Fight(devices.url, "dicex")
    page = screen_of(devices, fight)
    button(row(page, "Wren"), "Split Defence").click()
    split = page.locator("#editor")
    for name in ("Raider 1", "Raider 2"):
        split.get_by_label(name).fill("1")
    look(page, "row-split")
    button(split, "Split evenly").click()
    expect(row(page, "Wren")).to_contain_text("5 vs Raider 1, 4 vs Raider 2")
    aim(row(page, "Raider 3"), "Wren")
    expect(row(page, "Raider 3")).to_contain_text("share 0")
    page.locator("#next-roll").get_by_label("Difficulty").fill("99")
    button(row(page, "Raider 3"), "Roll Wits").click()
    expect(cards(page)).to_contain_text(["needed 99 or more"])
    button(row(page, "Raider 3"), "Roll Attack").click()
    expect(cards(page).first).to_contain_text("needed 0 or more")
