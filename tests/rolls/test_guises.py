"""What a renamed NPC keeps, and for whom. That players cannot link its names is in test_secrets."""

import pytest
from django.core.management.color import no_style
from django.db import connection

from characters.actions import looks
from characters.actions.editing import copy_npc
from characters.actions.stage import make_npc, set_on_stage
from characters.models import Character
from rolls.actions import aiming, combat
from rolls.actions.orders import Terms
from rolls.actions.requests import request_rolls
from rolls.actions.rulings import void_roll
from rolls.archive.reading import read_campaign
from rolls.archive.restore import import_campaign
from rolls.models import Share
from rolls.visibility import Viewer, may_see_portrait
from tests.cast import Table, export_campaign
from tests.factories import CharacterFactory
from tests.moves import rename
from tests.pictures import BLUE, give_portrait


@pytest.fixture
def ogre(table):
    """On stage, with a portrait and a roll."""
    set_on_stage(table.gm.member, table.npc, True)
    give_portrait(table.gm, table.npc)
    table.roll(1, 2, who=table.npc)
    table.npc.refresh_from_db()
    return table.npc


def face(character):
    return character.public_id, character.colour, character.portrait_id


def faces_on_cards(campaign_id):
    table = Viewer(campaign_id)
    cards = table.cards(list(table.rolls().order_by("position")))
    return [(card.character_id, card.colour, card.portrait_id) for card in cards]


def test_each_name_keeps_its_id_and_its_face(table, ogre):
    first = face(ogre)
    rename(table, ogre, "Duke")
    assert ogre.portrait_id is None
    give_portrait(table.gm, ogre, BLUE)
    table.roll(1, 2, who=ogre)
    second = face(ogre)
    assert not set(enumerate(first)) & set(enumerate(second))
    for name, expected in (("Ogre", first), ("Duke", second)):
        rename(table, ogre, name)
        looks.delete_unused_portraits()
        assert face(ogre) == expected
        assert faces_on_cards(table.campaign.pk) == [first, second]
    assert table.player.get("portrait", first[2], "small").status_code == 200
    assert table.outsider.get("portrait", first[2], "small").status_code == 404


def test_a_name_that_players_never_met_is_simply_corrected(table):
    give_portrait(table.gm, table.npc)
    table.npc.refresh_from_db()
    before = face(table.npc)
    rename(table, table.npc, "Troll")
    assert face(table.npc) == before


def test_a_portrait_given_in_secret_goes_with_the_new_name(table, ogre):
    set_on_stage(table.gm.member, ogre, False)
    give_portrait(table.gm, ogre, BLUE)
    rename(table, ogre, "Duke")
    assert not may_see_portrait(ogre.portrait_id, table.player.user.pk)
    set_on_stage(table.gm.member, ogre, True)
    assert may_see_portrait(ogre.portrait_id, table.player.user.pk)
    assert faces_on_cards(table.campaign.pk)[0][2] is None


def test_a_gm_can_keep_the_portrait_after_correcting_a_name(table, ogre):
    digest = ogre.portrait_id
    rename(table, ogre, "Ogress")
    assert "Use the portrait of Ogre" in table.gm.reads("edit-looks", ogre)
    table.gm.post("edit-looks", ogre, guise=ogre.guises.get(name="Ogre").pk)
    ogre.refresh_from_db()
    assert ogre.portrait_id == digest


def test_a_shared_roll_opens_only_the_portrait_on_it(table, ogre):
    Share.objects.create(roll=ogre.rolls.get(), code="his")
    old = ogre.portrait_id
    rename(table, ogre, "Duke")
    give_portrait(table.gm, ogre, BLUE)
    ogre.refresh_from_db()
    assert [may_see_portrait(one, None, "his") for one in (old, ogre.portrait_id)] == [True, False]


def test_to_a_gm_it_stays_one_character_with_one_id(table, ogre):
    rename(table, ogre, "Duke")
    table.roll(1, 2, who=ogre)
    found = table.gm.api("GET", f"/campaigns/{table.campaign.pk}/rolls?character={ogre.pk}").json()
    assert [roll["character"] for roll in found["items"]] == [str(ogre.pk)] * 2
    for number in (ogre.pk, ogre.public_id):
        assert table.roll(1, 2, by=table.gm, at=number).at == ogre


def test_a_players_character_that_returns_as_an_npc_is_not_linked(table):
    table.roll(1, 2, who=table.friend)
    make_npc(table.gm.member, table.friend)
    rename(table, table.friend, "Duke")
    set_on_stage(table.gm.member, table.friend, True)
    table.roll(1, 2, who=table.friend)
    before, after = faces_on_cards(table.campaign.pk)
    assert before[0] == table.friend.pk != after[0]


def test_a_rename_from_before_guises_is_not_linked(table, ogre):
    Character.objects.filter(pk=ogre.pk).update(name="Duke")
    assert faces_on_cards(table.campaign.pk) == [(None, None, None)]
    assert (
        table.player.api("GET", f"/campaigns/{table.campaign.pk}/rolls?q=duke").json()["items"]
        == []
    )


def test_an_aim_and_a_share_do_not_follow_a_rename_on_stage(db):
    table = Table("dicex")
    set_on_stage(table.gm.member, table.npc, True)
    aiming.aim(table.player.member, table.hero, table.npc.pk)
    combat.split_defence(table.player.member, table.hero, {table.npc: 4, table.friend: 5})
    rename(table, table.npc, "Duke")
    table.hero.refresh_from_db()
    assert table.hero.last_defender is None
    assert combat.split_in_words(combat.split_of(table.hero)) == "5 vs Marlo"
    table.player.post("split", table.hero, save="", **{f"share-{table.npc.public_id}": 3})
    assert combat.split_in_words(combat.split_of(table.hero)) == "3 vs Duke"


def test_a_file_keeps_the_names_apart(table, ogre):
    rename(table, ogre, "Duke")
    table.roll(1, 2, who=ogre)
    file = read_campaign(export_campaign(table.campaign).encode(), 100)
    old, new = faces_on_cards(import_campaign(table.outsider.user, file).campaign_id)
    assert None is not old[0] != new[0]
    assert (bool(old[2]), new[2]) == (True, None)


def test_no_new_character_gets_a_guises_id_after_a_restore(table, ogre):
    rename(table, ogre, "Duke")
    counters = [{"table": Character._meta.db_table, "column": "id"}]
    with connection.cursor() as cursor:
        for sql in (
            *connection.ops.sequence_reset_by_name_sql(no_style(), counters),
            *connection.ops.sequence_reset_sql(no_style(), [Character]),
        ):
            cursor.execute(sql)
    # Earlier tests may have left a gap between the last character's id and the guise's.
    next_id = Character.objects.latest("pk").pk + 1
    ogre.guises.filter(name="Duke").update(number=next_id)
    assert CharacterFactory(member=table.gm.member, npc=True).pk == next_id + 1


def test_a_void_asks_nothing_again_of_another_name(table, ogre):
    request_rolls(table.gm.member, [ogre], Terms("Slip the poison in", 0, None, "public"))
    answer = table.roll(1, 2, who=ogre, request=ogre.requests.get().pk)
    rename(table, ogre, "Duke")
    void_roll(table.gm.member, answer)
    assert not ogre.requests.waiting().exists()


def test_a_portrait_that_was_seen_on_copies_stays_with_the_old_name(table):
    give_portrait(table.gm, table.npc)
    [copy] = copy_npc(table.gm.member, table.npc, 1, on_stage=True)
    rename(table, table.npc, "Duke")
    table.npc.refresh_from_db()
    assert (table.npc.portrait_id, bool(copy.portrait_id)) == (None, True)
