"""Changing the rules, and playing them."""

import re

from playwright.sync_api import expect

from tests.browser.chromium import (
    adjust,
    aim,
    button,
    cards,
    finger_over,
    follow,
    in_the_menu,
    link,
    look,
    panel,
    row,
    slow_down,
)
from tests.browser.party import Party


def enter(page, *faces):
    for face in faces:
        page.locator("#dice-pad").get_by_label(f"Face {face}", exact=True).click()


def test_a_visitor_changes_two_cells_and_a_friend_plays_the_link(devices):
    page, friend = devices.laptop(), devices.phone()
    page.goto("/workshop/")
    page.get_by_label("Trait 5, no Skill").select_option("8")
    page.get_by_label("Trait 4, no Skill").select_option("6")
    expect(page.get_by_role("status").filter(has_text="Trait 4")).to_contain_text("of 8, and not 5")
    expect(page).to_have_url(re.compile(r"/workshop/\?system=five-by-five&t40=6&t50=8$"))
    look(page, "workshop")

    slow_down(friend, 200)
    friend.goto(page.url)
    expect(friend.get_by_label("Trait 5, no Skill")).to_have_value("8")
    look(friend, "workshop")
    follow(button(friend, "Play this"))
    follow(friend.locator("button.primary"))
    expect(button(friend, "Roll ").first).to_contain_text("8 or less")
    button(friend, "Roll ").first.tap()
    expect(friend.locator("#tray")).to_contain_text("needed 8 or less")


def test_a_bad_value_gets_a_message_beside_it_as_it_is_typed(devices):
    page = devices.phone()
    page.goto("/workshop/?system=rollover")
    dice = page.get_by_label("Dice, to add")
    dice.fill("2d6+1")
    expect(page.locator("#problem-dice")).to_contain_text("up to 10 dice")
    dice.fill("d20")
    expect(page.locator(".headline")).to_contain_text("1D20+10 succeeds 50.0%")
    expect(page.locator("#problem-dice")).to_be_empty()
    expect(dice).to_be_focused()
    look(page, "workshop-d20")


def test_a_second_try_on_a_slow_link_with_a_double_tap_and_with_real_dice(party):
    gm, phone = party.gm_screen, party.pats_phone
    follow(in_the_menu(gm, "Rules and odds"))
    follow(link(gm, "Change the rules"))
    gm.get_by_label("Karma buys").select_option("both")
    expect(gm.locator("#outcome")).to_contain_text("a second try as well")
    look(gm, "campaign-workshop")
    follow(button(gm, "Apply to the campaign"))
    look(gm, "own-rules")
    expect(phone.locator("#new-rules")).to_be_visible()
    look(phone, "new-rules")

    party.pat.roll(party.wren, faces=[2, 3])
    again = button(phone, "Spend 1 Karma to roll again")
    expect(again).to_be_visible()
    expect(phone.locator("#new-rules")).to_be_hidden()
    look(phone, "two-offers")
    slow_down(phone)
    with phone.expect_request(lambda request: "reroll=" in (request.post_data or "")) as sent:
        tap = finger_over(again)
        tap()
        tap()
    assert sent.value.headers["hx-request"] == "true"
    expect(phone.locator("#tray")).to_contain_text("second try")
    first, second = party.rolls()
    assert party.karma() == 4 + second.get("karma_earned", 0)
    assert (first["rerolled"], second["reroll_of"]) == (True, 0)

    party.pat.roll(party.wren, faces=[4, 5])
    adjust(phone).get_by_label("Real dice").check()
    again.tap()
    enter(phone, 1, 4)
    expect(phone.locator("#tray")).to_contain_text("Critical success")
    look(phone, "second-try")


def test_a_scene_of_d20_and_stat(devices):
    sheets = ("Ilse\nAttack 3, Defence 13\nWounds 0/5", "Marlo\nAttack 2, Defence 12")
    party = Party(devices, "rollover", sheets)
    path = f"/campaigns/{party.campaign['id']}"
    party.gm.api("PATCH", path, {"rules": {"dice": "1D20"}, "open_rolls": True})
    guard = party.gm.paste(party.campaign, "Guard\nAttack 99, Defence 14\nWounds 0/20\nNPC: yes")
    party.gm.api("POST", f"/characters/{guard['id']}/stage", {"on_stage": True})
    party.gm.api("POST", f"{path}/scene", {})
    gm, phone = party.gm_screen, party.pats_phone

    aim(phone, "Guard")
    expect(button(phone, "Roll Attack")).to_contain_text(re.compile(r"1D20\+3\s+50%"))
    adjust(phone).get_by_label("Real dice").check()
    button(phone, "Roll Attack").tap()
    look(phone, "d20-pad")
    enter(phone, 17)
    expect(phone.locator("#tray")).to_contain_text("Hits by 6")
    button(row(gm, "Guard"), "Apply").first.click()

    aim(row(gm, "Guard"), "Ilse")
    button(panel(gm, "Guard"), "Roll Attack").click()
    button(phone, "Take").first.tap()
    expect(cards(gm, "applied")).to_have_count(2)
    button(gm, "Next round").click()
    expect(phone.locator("#aiming")).to_contain_text("Round 2")
