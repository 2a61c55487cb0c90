"""What docs/architecture.md promises under "Adding a system", tried with a d20 system."""

import pytest
from django.core.management import call_command

from characters.models import Campaign
from rolls.discord.messages import next_message
from tests import toy
from tests.cast import text_of
from tests.factories import CharacterFactory


@pytest.fixture
def hero(table, monkeypatch):
    toy.install(monkeypatch.setitem)
    table.gm.post("new-campaign", name="The Crypt", system=toy.KEY)
    gm = Campaign.objects.get(system=toy.KEY).members.get()
    return CharacterFactory(member=gm, text="Ilse\nMight 3\nWounds 0/4")


def roll(table, hero, **body):
    return table.gm.api("POST", f"/characters/{hero.pk}/rolls", {"trait": "Might"} | body)


def test_the_api_rolls_it_and_gives_its_odds(table, hero):
    made = roll(table, hero, modifier=2, difficulty=20, faces=[17]).json()
    assert (made["result"], made["outcome"], made["level"]) == (22, "success", 2)
    assert roll(table, hero, modifier=6).json()["detail"] == "A bonus runs from -5 to 5."
    assert roll(table, hero, shift=1).json()["detail"] == "Twenty has no shift."
    odds = table.visitor.api("GET", f"/odds?system={toy.KEY}&value=3&difficulty=19")
    assert odds.json() == {"chance": "1/4"}


def test_its_pages_speak_its_words(table, hero, admin_client):
    roll(table, hero, modifier=2, difficulty=20, faces=[17])
    gm, campaign = table.gm, hero.campaign
    card = "Might 3, bonus +2 · 17 + 5 = 22 real dice Success by 2"
    for route, of in [("sheet", hero), ("screen", campaign), ("log", campaign)]:
        assert card in gm.reads(route, of)
    for page in (gm.reads("sheet", hero), text_of(gm.opens(hero.rolls.get()))):
        assert "17 + 5 = 22 Success by 2 needed 20 or more" in page
    assert "Roll Might 3 1D20+3" in gm.reads("sheet", hero)
    assert "Roll a D20 and add the ability." in gm.reads("print", hero)
    assert "ability" in gm.reads("build", campaign)
    assert "1D20+5" in gm.reads("log-csv", campaign)
    assert "17 + 5 = 22" in next_message(campaign.pk, 0, 99)[0]
    assert "Used most: Might" in gm.reads("recap", campaign, statistics=1)
    assert "The D20 was thrown" in gm.reads("luck", campaign)
    assert "Might" in text_of(admin_client.get(f"/admin/characters/character/{hero.pk}/change/"))


def test_it_goes_through_a_file_and_needs_no_migration(table, hero):
    roll(table, hero, difficulty=20, faces=[17])
    file = table.gm.get("export-campaign", hero.campaign).getvalue()
    copy = table.gm.api("POST", "/campaigns/import", file).json()
    assert Campaign.objects.get(pk=copy["id"]).rolls.get().chance == 0.2
    call_command("makemigrations", check=True, dry_run=True, verbosity=0)
