"""Text in any script stays whole and in its place, and our own words are true."""

import json
from urllib.parse import unquote

import pytest

from characters.text import isolated
from rolls.discord.messages import next_message
from tests.factories import CharacterFactory


def test_right_to_left_text_is_isolated_from_our_numbers(table):
    noa = CharacterFactory(member=table.player.member, text="נועה\nכוח 4")
    table.roll(2, 3, who=noa)
    name, trait = "\u2068נועה\u2069", "\u2068כוח\u2069 4"
    assert f"{name} {trait}" in table.other.reads("log", table.campaign)
    assert f"Built: {trait}" in table.player.reads("history", noa)
    line = next_message(table.campaign.pk, 0, 99)[0]
    assert (name in line, trait in line) == (True, True)


def test_a_users_own_marks_cannot_end_the_isolation():
    assert isolated("\u2069\u202eabc") == "\u2068\u2068\u2069\u202eabc\u2069"
    assert isolated("Zoë") == "Zoë"


@pytest.mark.parametrize(("name", "file"), [("किरण सिंह", "किरण-सिंह"), ("../A: b?", "a-b")])
def test_a_download_keeps_its_name(table, name, file):
    character = CharacterFactory(member=table.player.member, text=f"Name: {name}\nTall 2")
    assert f"{file}.json" in unquote(table.player.get("download", character)["Content-Disposition"])


def test_a_d66_says_how_it_is_read_and_travels_in_a_file(table, monkeypatch):
    monkeypatch.setattr("rolls.actions.rolling.throw", lambda dice: [3, 5])
    table.player.tap("table-dice", table.campaign, dice="/r d66 weather", visibility="public")
    assert "Pat weather D66, tens and units · 3 and 5 = 35" in table.gm.reads("log", table.campaign)
    file = json.loads(table.gm.get("export-campaign", table.campaign).getvalue())
    assert file["rolls"][-1]["faces"] == [3, 5]
    assert table.gm.api("POST", "/campaigns/import", file).status_code == 201


def test_words_that_depend_on_the_case(table):
    table.configure(doubles_earn="karma")
    assert "Doubles earn" not in table.player.reads("advance", table.hero)
    assert "A roll by an NPC" in table.player.reads("roll", table.roll(2, 3, who=table.npc))
