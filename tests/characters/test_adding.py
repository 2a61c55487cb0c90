"""What building, pasting and uploading have in common."""

import re

import pytest

from characters.models import Character
from tests.cast import text_of
from tests.characters.test_sheets import typed

WAYS = {"build": lambda name: typed(name), "paste": lambda name: {"text": f"{name}\nTall 2"}}


def test_add_an_npc_holds_on_every_tab(table):
    page = table.gm.get("build", table.campaign, cast="npc").text
    tabs = re.findall(r'href="([^"]+)"', re.search("Ways to add.*?</nav>", page, re.S)[0])
    chosen = [table.gm.client.get(tab).context["form"]["cast"].value() for tab in tabs]
    assert chosen == ["npc"] * 3


@pytest.mark.parametrize("way", WAYS)
def test_a_name_in_use_is_queried_once(table, way):
    asked = table.player.post(way, table.campaign, **WAYS[way]("wren"))
    assert "already has wren" in text_of(asked)
    assert 'type="checkbox" name="namesakes"' in asked.text
    assert Character.objects.count() == 3
    table.player.post(way, table.campaign, namesakes="on", **WAYS[way]("wren"))
    assert Character.objects.count() == 4


@pytest.mark.parametrize("way", WAYS)
def test_a_player_cannot_fish_for_an_npcs_name(table, way):
    assert table.player.post(way, table.campaign, **WAYS[way]("Ogre")).status_code == 302
