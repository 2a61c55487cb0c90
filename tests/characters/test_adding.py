"""What building, pasting and uploading have in common."""

import re

import pytest

from characters.models import Character
from tests.cast import text_of
from tests.characters.test_sheets import typed
from tests.forms import paste_and_create


def build(table, name, namesakes=""):
    return table.player.post("build", table.campaign, namesakes=namesakes, **typed(name))


def paste(table, name, namesakes=""):
    ticked = {"one-namesakes": namesakes}
    return paste_and_create(table.player, table.campaign, f"{name}\nTall 2", **ticked)


def test_add_an_npc_holds_on_every_tab(table):
    page = table.gm.get("build", table.campaign, cast="npc").text
    tabs = re.findall(r'href="([^"]+)"', re.search("Ways to add.*?</nav>", page, re.S)[0])
    chosen = [table.gm.client.get(tab).context["form"]["cast"].value() for tab in tabs]
    assert chosen == ["npc"] * 3


@pytest.mark.parametrize("way", [build, paste])
def test_a_name_in_use_is_queried_once(table, way):
    asked = way(table, "wren")
    assert "already has wren" in text_of(asked)
    assert re.search('type="checkbox" name="(one-)?namesakes"', asked.text)
    assert Character.objects.count() == 3
    way(table, "wren", namesakes="on")
    assert Character.objects.count() == 4


@pytest.mark.parametrize("way", [build, paste])
def test_a_player_cannot_fish_for_an_npcs_name(table, way):
    assert way(table, "Ogre").status_code == 302
