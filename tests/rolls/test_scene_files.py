"""Scenes, aims and harm in the campaign file."""

import json

import pytest

from characters.actions import scenes
from characters.actions.tags import set_tag
from characters.models import LedgerEntry
from characters.sheets.sheet import TagRow
from rolls.actions import harm, removal
from tests.cast import assert_ledgers_balance, export_campaign
from tests.rolls.test_files import without_the_mark
from tests.rolls.test_harm import balances, foe


@pytest.fixture
def played(dicex):
    """A scene that has ended, and one that is running, with all that a file must hold of them."""
    gm, npc = dicex.gm.member, foe(dicex, "Wounds 2/3 counts up")
    scenes.start_scene(gm, "First")
    dicex.roll(defender=npc.pk)
    scenes.end_scene(gm)
    scenes.start_scene(gm, "Second")
    for until in (1, 2, "scene"):
        set_tag(gm, [dicex.hero], TagRow(name=f"To {until}", modifier=1, use="always", until=until))
    hit = dicex.roll(who=npc, at=dicex.hero.pk)
    for amount in (3, 2):
        harm.apply_harm(gm, hit, amount)
    harm.undo_changes(gm, [LedgerEntry.objects.first().pk])
    scenes.go_to_round(gm, 2)
    for who in (dicex.hero, dicex.friend, npc):
        scenes.set_acted(gm, who, who == dicex.friend)
    dicex.roll(defender=npc.pk)
    dicex.roll(who=npc)
    scenes.set_acted(gm, npc, False)
    return dicex


def test_scenes_and_harm_go_into_the_campaign_file(played):
    file = export_campaign(played.campaign)
    copy = played.gm.api("POST", "/campaigns/import", file).json()["id"]
    campaign = played.gm.user.memberships.get(campaign=copy).campaign
    assert without_the_mark(export_campaign(campaign)) == without_the_mark(file)
    ilse, marlo, *_ = campaign.characters.all()
    path = f"/campaigns/{copy}/scene"
    assert played.gm.api("GET", path).json()["acted"] == [str(ilse.pk), str(marlo.pk)]
    assert list(campaign.rolls.order_by("position").values_list("opens_round", flat=True)) == [
        True,
        True,
        True,
        False,
    ]
    played.gm.api("PATCH", path, {"round": 1})
    played.gm.api("POST", f"/rolls/{campaign.rolls.exclude(applied='').get().pk}/void")
    assert (ilse.tags.count(), balances(ilse)) == (3, [0])
    removal.purge_campaign(campaign)
    assert_ledgers_balance()


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        ("scenes.0.ended_at", None, "only the last"),
        ("scenes.1.ticks.0.character", 9, "no such character"),
        ("scenes.1.round", 3, "time of its tag"),
        ("rolls.1.at", 9, "no such character to aim at"),
        ("rolls.1.at", 1, "not for a pool of whoever"),
        ("rolls.1.scene", 2, "no such scene"),
        ("rolls.1.scene", None, "needs a scene"),
    ],
)
def test_a_file_with_scenes_must_agree_with_itself(played, path, value, message):
    file = place = json.loads(export_campaign(played.campaign))
    *steps, last = (int(step) if step.isdecimal() else step for step in path.split("."))
    for step in steps:
        place = place[step]
    place[last] = value
    reply = played.gm.api("POST", "/campaigns/import", file)
    assert (reply.status_code, message in reply.text) == (422, True)
