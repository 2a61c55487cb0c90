"""Hits wait on a player's sheet and on the GM's rows, and a fight takes few clicks."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.chromium import (
    aim,
    button,
    cards,
    finger_over,
    fits_with_large_text,
    look,
    panel,
    picture,
    row,
    slow_down,
    stop_the_clock,
)
from tests.browser.party import Party, opened
from tests.browser.test_calm import CONTROLS, FOES, PARTY, Belfry
from tests.servers import Visitor

IN_PLACE = {"scroll": "none"}


@pytest.fixture
def belfry(devices):
    return Belfry(devices)


def wounds(belfry):
    return belfry.gm.api("GET", f"/characters/{belfry.party[0]['id']}")["pools"][2]["balance"]


def test_a_player_defends_takes_one_hit_and_dismisses_the_next(belfry):
    page = belfry.sheet(390, 844)
    tray = page.locator("#tray")
    expect(tray).to_contain_text(re.compile("Drowned Sailor 1 hit you.*1 more hit waits", re.S))
    assert page.evaluate(CONTROLS) <= 24
    look(page, "hit-in-the-tray")
    aim(page, "Mother Brine")

    slow_down(page)
    button(tray, "Defend").tap()
    expect(button(tray, "Defend")).to_have_attribute("aria-pressed", "true")
    picture(page, "defending")
    button(page, "Roll Nimble").tap()
    expect(tray.locator(".hit-waits")).to_contain_text(re.compile("Defence (failed|succeeded|was)"))
    expect(tray.locator(".defending")).to_have_count(0)
    expect(page.locator("#aiming")).to_contain_text("yet to act")
    look(page, "hit-defended")
    defence = belfry.gm.export({"id": belfry.path.split("/")[2]})["rolls"][-1]
    assert ("against" in defence, "at" in defence) == (True, False)

    button(tray, "Take 1").dblclick()
    expect(tray).to_contain_text("Drowned Sailor 2 hit you")
    button(tray, "More for this hit").tap()
    look(page, "hit-more")
    button(page.locator("#editor"), "Dismiss").tap()
    expect(tray).not_to_contain_text("hit you")
    expect(page.locator("#editor")).to_be_hidden()
    assert wounds(belfry) == 2


def test_a_hit_that_arrives_moves_no_karma_button_and_takes_no_tap(devices):
    party = Party(devices)
    party.gm.api("POST", f"/campaigns/{party.campaign['id']}/scene", {})
    party.pat.roll(party.wren, faces=[2, 3])
    page = party.pats_phone
    page.get_by_text("Got it").tap()
    place = button(page, "Spend").bounding_box()
    party.olu.roll(party.anselm, trait="Learned", at=party.wren["id"], faces=[6, 1])
    expect(button(page, "Take 1")).to_be_visible()
    assert button(page, "Spend").bounding_box() == place
    look(page, "hit-beside-an-offer")

    button(page, "Take 1").tap()
    party.pat.roll(party.wren, faces=[6, 1])
    expect(button(page, "Spend")).to_have_count(0)
    expect(button(page, "Take 1")).to_have_count(0)
    stop_the_clock(page)
    tap = finger_over(button(page, "More about this roll"))
    party.olu.roll(party.anselm, trait="Learned", at=party.wren["id"], faces=[6, 1])
    expect(button(page, "More for this hit")).to_be_disabled()
    tap()
    expect(page.locator("#editor")).to_be_hidden()


def test_a_hit_follows_its_player_to_other_pages(devices, belfry):
    page = opened(devices.phone(belfry.player), f"{belfry.path}log/")
    expect(page).to_have_title(re.compile(r"^\(1\)"))
    look(page, "hit-on-the-log")
    page.get_by_role("link", name="See the hit on Wren").tap()
    expect(button(page, "Take 1")).to_be_in_viewport()
    fits_with_large_text(page, "hit-in-the-tray")


@pytest.mark.parametrize("device", ["laptop", "phone"])
def test_a_foe_defends_from_the_panel_and_is_hit_from_its_row(devices, belfry, device):
    page = opened(getattr(devices, device)(belfry.gm), f"{belfry.path}screen/")
    expect(page.locator("#scene")).to_contain_text("3 hits wait")
    expect(row(page, "Wren")).to_contain_text("2 hits, first by Drowned Sailor 1")
    look(page, "hits-on-rows")
    brine = panel(page, "Mother Brine")
    button(brine, "Defend").click()
    look(page, "foe-defending")
    button(brine, "Roll Cunning").click()
    expect(brine.locator(".hit-waits")).to_contain_text("Defence")
    expect(brine.locator(".defending")).to_have_count(0)
    page.locator("#panel").press("Escape")
    expect(button(row(page, "Mother Brine"), "Roll")).to_contain_text("Tough")
    button(row(page, "Mother Brine"), "Apply 1").click()
    expect(page.locator("#scene")).to_contain_text("2 hits wait")


def test_a_prepared_fight_of_four_rounds_takes_35_clicks_at_most(devices):
    gm = Visitor(devices.url).sign_up()
    campaign = gm.new_campaign()
    api, player = f"/campaigns/{campaign['id']}", Visitor(devices.url).join(campaign, "Pat")
    party = [player.paste(campaign, re.sub(r"Wounds \d/5", "Wounds 0/30", one)) for one in PARTY]
    brine, sailor = (gm.paste(campaign, sheet) for sheet in FOES)
    cast = [{"character": brine["id"]}, {"character": sailor["id"], "copies": 4}]
    gm.api("POST", f"{api}/encounters", {"name": "The belfry", "cast": cast})
    page = devices.laptop(gm)
    page.set_viewport_size({"width": 1440, "height": 900})
    opened(page, f"{api}/screen/")
    editor, clicks = page.locator("#editor"), []

    def click(target):
        expect(target).to_be_in_viewport()
        target.click(**IN_PLACE)
        clicks.append(target)

    click(button(page, "Start a scene"))
    click(button(editor, "Start The belfry"))
    click(button(page, "Spread out"))
    click(button(row(page, "Mother Brine"), "Aim of"))
    click(button(editor, "Wren"))
    click(row(page, "Brother Anselm").locator(".who"))
    expect(page.locator("#panel[aria-busy=false] h2")).to_have_text("Brother Anselm")
    click(button(page.locator("#panel"), "Add a tag"))
    expect(editor.get_by_label("Name")).to_be_focused()
    page.keyboard.type("Inspired")
    click(button(editor, "Easier"))
    editor.get_by_label("It lasts").select_option("2")
    clicks += ["the menu", "its round"]
    click(button(editor, "Save"))

    foes = gm.api("GET", f"{api}/scene")["on_stage"]
    # Two of the party's three attacks land in each round.
    for number, struck in enumerate([(1, 1), (2, 2), (0, 3), (0, 3)], start=1):
        for hero, foe in zip(party, struck, strict=False):
            player.roll(hero, trait="Tough", at=foes[foe], faces=[6, 1])
        player.roll(party[2], trait="Tough", at=foes[0], faces=[4, 5])
        for left in (2, 1):
            expect(page.locator("#hit-count")).to_contain_text(f"{left} hit")
            click(button(page.locator("#stage-rows"), "Apply 1").first)
        expect(page.locator("#hit-count")).to_have_count(0)
        click(button(row(page, "Mother Brine"), "Roll"))
        click(button(row(page, "Every Drowned Sailor"), "Roll"))
        standing = len(party) + 1 + 4 - [1, 2, 2, 3][number - 1]
        expect(page.locator("#scene")).to_contain_text(f"{standing} of {standing} have acted")
        for hit in player.api("GET", f"{api}/hits"):
            player.api("POST", f"/rolls/{hit['id']}/apply", {"amount": 1})
        expect(page.locator("#hit-count")).to_have_count(0)
        if number < 4:
            click(button(page, "Next round"))
            expect(page.locator("#scene")).to_contain_text(f"Round {number + 1}")
    click(page.locator("#more-tools summary"))
    click(button(page, "End scene"))
    click(button(editor, "End scene"))
    expect(button(page, "Start a scene")).to_be_visible()
    expect(cards(page, "applied").first).to_be_visible()
    assert (len(clicks) <= 35, page.evaluate("scrollY")) == (True, 0), len(clicks)
