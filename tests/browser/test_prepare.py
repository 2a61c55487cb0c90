"""A GM prepares a fight, runs it twice, and plays an NPC from its row."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.chromium import (
    adjust,
    aim,
    button,
    cards,
    follow,
    link,
    look,
    notes_of,
    panel,
    row,
    slow_down,
    tool,
    unfold,
)
from tests.browser.party import opened

RAIDER = "Raider (NPC)\nA hungry deserter\nTough 3\n  Fights dirty.\nTrouble: Greedy\nWounds 0/3"


@pytest.mark.parametrize("device", ["laptop", "phone"])
def test_a_prepared_fight_starts_in_two_clicks_ends_in_two_and_runs_again(devices, party, device):
    for text in (RAIDER, "The Duke of Very Long Names (NPC)\nSly 4\nHP 9/9"):
        party.gm.paste(party.campaign, text)
    page = opened(getattr(devices, device)(party.gm), f"{party.path}screen/")
    follow(link(page, "Prepare"))
    follow(link(page, "New encounter"))
    page.get_by_label("Name").first.fill("Ambush")
    page.get_by_label("Notes for the GMs").fill("They flee when the Duke falls.")
    page.get_by_label("Names Itself").check()
    page.get_by_label("copies of Raider").fill("3")
    page.reload()
    expect(page.get_by_label("copies of Raider")).to_have_value("3")
    look(page, "encounter")
    follow(button(page, "Save"))
    look(page, "prepare")

    opened(page, f"{party.path}screen/")
    slow_down(page, 300)
    editor, stage = page.locator("#editor"), page.locator("#stage-rows").locator(".row")
    button(page, "Start a scene").click()
    expect(button(editor, "Start Ambush")).to_be_visible()
    look(page, "starting")
    button(editor, "Start Ambush").dblclick()
    expect(stage).to_have_count(4)
    expect(page.get_by_text("They flee when")).to_be_visible()
    button(panel(page, "Raider 1"), "One more Wounds").click()
    expect(panel(page, "Raider 2")).to_contain_text(
        re.compile("A hungry deserter.*Trouble: Greedy.*Tough Fights dirty.", re.S)
    )
    look(page, "playing-an-npc")
    notes_of(page, "Raider 2").fill("Called Tam. Surrendered.")
    button(editor, "Save notes").click()
    expect(page.locator("#panel")).to_contain_text("Called Tam.")
    page.locator("#panel").press("Escape")
    expect(editor).to_be_hidden()
    tool(page, "Session notes")
    editor.get_by_label("GMs' notes").fill("Tam knows the way.")
    look(page, "session-notes")
    button(editor, "Save").click()
    expect(editor).to_be_hidden()
    look(page, "prepared-fight")

    tool(page, "End scene")
    editor.get_by_label("Raider 2").uncheck()
    look(page, "ending")
    button(editor, "End scene").click()
    expect(stage).to_have_count(0)
    unfold(page, "3 off stage").get_by_label("Search").fill("tam")
    expect(page.locator("#off-stage-rows .row")).to_contain_text(["Raider 2"])
    expect(page.locator("#off-stage-rows .row")).to_have_count(1)

    button(page, "Start a scene").click()
    button(editor, "Start Ambush").click()
    expect(row(page, "Raider 1").get_by_role("img")).to_have_accessible_name("0 of 3")
    tool(page, "Reinforce")
    button(editor, "Start Ambush").click()
    expect(stage).to_have_count(7)
    tool(page, "Reinforce")
    unfold(page, "Save the stage").get_by_label("name").fill("The rout")
    page.keyboard.press("Enter")
    expect(page.locator("#notice")).to_contain_text("Raider ×6")
    assert party.gm.export(party.campaign)["sessions"][0]["notes"] == "Tam knows the way."


def test_an_npc_that_comes_out_of_a_closed_fold_keeps_its_aim(party):
    raider = party.gm.paste(party.campaign, RAIDER)
    page = party.gm_screen
    party.gm.api("POST", f"/characters/{raider['id']}/stage", {"on_stage": True})
    aim(row(page, "Raider"), "Wren")
    expect(page.locator("[data-waiting]")).to_have_count(0)
    button(row(page, "Raider"), "Roll Tough").click()
    expect(cards(page)).to_contain_text("Raider → Wren")
    expect(page.locator(f"#row-{raider['id']}")).to_have_count(1)


def test_copies_with_long_names_are_told_apart_on_rows_and_in_the_picker(party):
    for weapon in ("Halberd", "Crossbow"):
        npc = party.gm.paste(party.campaign, f"Name: Choir Trooper with {weapon} 1 (NPC)\nSly 3")
        party.gm.api("POST", f"/characters/{npc['id']}/stage", {"on_stage": True})
    button(adjust(party.pats_phone), "Aim at").tap()
    places = (party.gm_screen.locator("#stage-rows"), party.pats_phone.locator("#editor"))
    for place in places:
        name = place.get_by_text("Crossbow").first
        assert name.evaluate("(one) => one.scrollWidth <= one.clientWidth")


def test_an_adventure_is_copied_for_another_table(devices, party):
    raider = party.gm.paste(party.campaign, RAIDER)
    page = devices.phone(party.gm)
    page.goto("/campaigns/new/")
    follow(link(page, "Start from…"))
    page.get_by_label("Name").fill("Table 2")
    page.get_by_label("Also its players' characters").check()
    follow(button(page, "Create campaign"))
    follow(link(page, "GM screen"))
    expect(row(page, "Wren")).to_be_hidden()
    unfold(page, "Unclaimed (2)")
    expect(row(page, "Wren")).to_be_visible()

    later = {"name": "Sequel", "cast": [{"character": raider["id"], "copies": 2}]}
    party.gm.api("POST", f"/campaigns/{party.campaign['id']}/encounters", later)
    follow(link(page, "Prepare"))
    follow(unfold(page, "Bring over").get_by_role("link"))
    page.get_by_label("Sequel").check()
    look(page, "bring-over")
    follow(button(page, "Bring them over"))
    expect(page.get_by_text("Raider ×2")).to_be_visible()
    expect(link(page, "Raider")).to_have_count(1)
