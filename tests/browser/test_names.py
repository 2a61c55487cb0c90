"""A GM names a running scene for the players."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.chromium import button, look, tool
from tests.browser.party import opened


@pytest.mark.parametrize("device", ["laptop", "phone"])
def test_players_see_a_scenes_name_once_a_gm_gives_it(devices, party, device):
    prepared = {"name": "The abbot betrays them", "scene_name": "The abbey"}
    party.gm.api("POST", f"{party.path}encounters", prepared)
    page = opened(getattr(devices, device)(party.gm), f"{party.path}screen/")
    line, editor = (
        opened(party.pats_phone, party.path).locator("#scene-line"),
        page.locator("#editor"),
    )
    button(page, "Start a scene").click()
    expect(editor).to_contain_text("Players see The abbey")
    look(page, "starting-named")
    button(editor, "Start The abbot").click()
    expect(line).to_contain_text("The abbey")
    tool(page, "Name the scene")
    editor.get_by_label("The name that players see").fill("Vespers")
    look(page, "naming")
    button(editor, "Save").click()
    expect(line).to_contain_text("Vespers")
    expect(page.locator("#scene")).to_contain_text(
        re.compile("The abbot betrays them.*Players see Vespers", re.S)
    )
    look(page, "named")
